/** What the name of a mocked call, and that of the test, say of the call's part. */
import { wordsIn } from '../support/words.ts';

const GRANTS_OR_DENIES =
  /^(?:next|do ?filter|proceed|commence|forward|redirect|send (?:error|redirect|status)|(?:set )?status|abort|close|disconnect|destroy|terminate|kill|error|fail|failure|login$|consent$)\b|\b(?:den(?:y|ied)|reject\w*|refus\w+|forbid\w*|unauthori[sz]ed)\b/;
/** Such a call is the decision, unless the code only hands the work on. */
const CHANGES_ACCESS =
  /\b(?:challenge|revoke|invalidate|evict|expire|(?:un)?lock|block|ban|disable|(?:log|sign) ?out|sign ?in|grant|delete|remove|clear|on \w* ?(?:failure|success|error))\b/;
/** What matters of such a call is what the code makes of the answer. */
const ASKS =
  /^(?:get|find|load|read|fetch|lookup|resolve|query|is|has|can|exists?|check|verify|validate|matches|compare|authenticate|authorize|en(?:code|crypt)|de(?:code|crypt)|hash|generate|convert|parse)\b/;
/** A callback through which the code gives its result. */
const ANSWERS = /^(?:on|callback|cb|done|json|send|end|write|emit)\b/;
const PROMISES_CALL = /\b(?:calls?|called|calling|invoke[sd]?|delegates?|use[sd]|pass(?:es)? (?:on|through))\b/;

const wordsOf = (name: string): string => wordsIn(name).replace(/^(?:mock|spy|fake|stub) /, '');
export type CallPart = 'asks' | 'decides' | 'changes-access' | 'answers' | 'sets' | undefined;

export function partOf(callee: string): CallPart {
  const words = wordsOf(callee);
  if (ASKS.test(words)) return 'asks';
  if (GRANTS_OR_DENIES.test(words)) return 'decides';
  if (CHANGES_ACCESS.test(words)) return 'changes-access';
  if (ANSWERS.test(words)) return 'answers';
  return /^(?:set|reset|update)\b/.test(words) ? 'sets' : undefined;
}

/** "Calls the validator" promises less than "logs the user out". */
export function promisesOnlyCall(title: string): boolean {
  const words = wordsOf(title);
  return PROMISES_CALL.test(words) && !/\b(?:not|never|no|only)\b/.test(words);
}
