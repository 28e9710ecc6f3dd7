/** The words in which a refusal is spoken of. */
import { wordsIn } from '../support/words.ts';

const DENIAL =
  /\b(?:reject|den[yi]|refus|forbid|block|prevent|prohibit|disallow|unauth|throw|fail|cannot|can ?t\b|40[139]\b|429\b)|\b(?:not|never|no|n t) (?:\w+ )?(?:allow|accept|permit|grant|authenticat|authoris|authoriz|access|able|log ?in|leak|expos|valid)/;

/** "Does not throw" promises the opposite. */
const NEGATED = /\b(?:not?|never|n ?t|without|doesnt) (?:be |\w+ly )?(?:reject|den[yi]|block|prevent|throw|fail)\w*/g;

export const speaksOfDenial = (title: string): boolean => DENIAL.test(wordsIn(title).replace(NEGATED, ''));

/** These say "refused" whatever the condition is. */
export const REFUSAL =
  /\b(?:401|403|429|unauth(?:ori[sz]ed|enticated)|forbid(?:den)?|den(?:y|ied)|not (?:allowed|permitted|authori[sz]ed|authenticated)|too many (?:requests|attempts)|(?:authentication|authori[sz]ation|credentials?|security|account|session|csrf|signature|token) (?:exception|error)|(?:invalid|bad|incorrect|wrong|expired) (?:token|signature|session|credentials?|password|grant|client|origin)|(?:token|signature|session) (?:\w+ )?(?:expired|invalid|mismatched))\b|\bredirect\b.{0,40}\b(?:log ?in|sign ?in)\b/;

export const SECURITY =
  /\b(?:auth(?:[nzc]|entic\w+|ori[sz]\w+|orit\w+)?|log(?:ged)? ?in|sign(?:ed)? ?in|passwords?|credentials?|secret|(?<!cancellation )tokens?|jw[tk]s?|sessions?|api key|mfa|otp|permi(?:t\w*|ssions?)|roles?|admin|owner|tenant|scopes?|access|allowed|privileges?|csrf|origin|signature|expire[sd]|revoked|locked|banned|blocked|guard|policy|secur\w+|trusted|traversal|attempts|rate ?limit\w*|hits|acl|nonce|audience|issuer)\b/;
