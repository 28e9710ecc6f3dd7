import type { RootedChain } from '../model/library.ts';
import { chainOf, type Expression, type Lambda, type Link } from '../syntax/expression.ts';
import { onlyLogs } from '../syntax/flow.ts';
import { lookUp, type Scope } from '../syntax/scope.ts';
import type { Analysis, FileContext } from './analysis.ts';
import { type Callee, findCallee, rootOf } from './callees.ts';
import { kindOf } from './kinds.ts';
import type { Match } from './matcher.ts';
import { takesFailedCheck } from './never-run.ts';
import { convertsArgument, type RecordedVariables, RUNS_CALLBACK } from './recorded.ts';
import { countsNone } from './vacuous.ts';

export interface Frame {
  scope: Scope;
  found: Analysis;
  /** Inside a mock's callback, where whatever is stored comes from the mock's arguments. */
  isCapturing?: boolean;
  /** A `throw` here is a way to write `fail()`. */
  throwFails?: boolean;
  /** The test itself, outside its callbacks and helpers. */
  test?: Lambda;
}

/** The walk over all other code, which a chain's arguments lead back into. */
export interface Walker {
  visit(expression: Expression, frame: Frame): boolean;
  visitCallback(lambda: Lambda, frame: Frame, receivesRecorded: boolean, isCapturing: boolean): boolean;
  analyse(lambda: Lambda, outer: Scope, name: string, recordedArguments: boolean[]): Analysis;
}

/** What walking a chain's calls has shown. */
interface Walked {
  isRecorded: boolean;
  subjectIsRecorded?: boolean;
  /** A same-file helper in it has checks of its own. */
  helperChecks?: boolean;
}

const COUNTS_CHECKS = /^(?:assertions|hasAssertions|plan)$/;
const STORES = /^(push|set|add|put|increment|getAndIncrement)/i;

/** Reads a chain of calls as a check, a stub, a call to a helper, or none of these. */
export class ChainReader {
  constructor(
    private readonly file: FileContext,
    private readonly recorded: RecordedVariables,
    private readonly walker: Walker,
  ) {}

  /** Returns whether the chain's value is one that a mock recorded. */
  visit(expression: Expression, frame: Frame, isDiscarded: boolean): boolean {
    const { found, scope } = frame;
    const { links: written, head } = chainOf(expression);
    const last = written.at(-1);
    const [handler] = last?.name === 'catch' ? (last.call?.args ?? []) : [];
    // A promise's `catch` takes the failures of all that comes before it.
    if (handler && onlyLogs(handler) && last?.call?.callee.kind === 'member') {
      const { object } = last.call.callee;
      found.unheeded(() => this.walker.visit(object, frame));
      return false;
    }

    found.countsChecks ||= written.length === 2 && COUNTS_CHECKS.test(last?.name ?? '') && !!last?.call;
    const chain = rootOf(written, scope, this.file.rules.packageRoots);
    const { links } = chain;
    const match = this.file.match(chain);
    const callee = findCallee(chain, scope, this.file.unit);
    found.untouched.delete(chain.variable);
    found.stubs.noteChain(links, scope);
    if (
      isDiscarded &&
      last?.call?.form !== 'awaited' &&
      (match.isDetached || onlyStarts(last, callee)) &&
      found.endsWithout(expression, frame.test)
    ) {
      found.unheeded(() => this.walker.visit(expression, frame));
      return false;
    }
    const checksBefore = found.probes.length;
    const callsBefore = found.calls.length;
    const { isRecorded, subjectIsRecorded, helperChecks } = this.visitLinks(chain, head, match, callee, frame);
    this.noteCaptures(chain, match, frame);

    const probe = { scope, chain, library: match.library, at: match.at };
    const library = match.library?.name ?? '';
    // What follows a helper that starts a check only finishes it; a helper may also share a library's name.
    const isHelpers =
      callee && (helperChecks === true || callee.link === last || (callee.link === links[0] && match.at === 0));
    if (this.file.isAssertion(links) && !helperChecks)
      found.add(expression, 'outcome', 'configured', { ...probe, at: links.length - 1 });
    else if (isDiscarded && match.asStatement && !callee)
      found.add(expression, 'outcome', match.asStatement, { ...probe, at: links.length - 1 });
    else if (match.role === 'opaque') found.addCall({ name: links[match.at]?.name ?? '', isOpaque: true }, expression);
    else if (match.role === 'implied') found.imply(expression, library, probe);
    else if (match.role && !isHelpers) {
      const kind = kindOf(match, links, head, {
        isDiscarded,
        isForegone:
          (match.catches && this.swallows(links, found, checksBefore)) ||
          (match.role === 'outcome' && found.stubs.areAllLaidDown(links, match.at, scope)),
        holdsChecks: found.probes.length > checksBefore,
        isRecorded: isRecorded || subjectIsRecorded === true,
        isJustBuilt: (name) => this.recorded.holdsBuilt(lookUp(scope, name)),
      });
      // What it was meant to check is the code under test, and no helper.
      if (kind === 'vacuous') found.calls.length = callsBefore;
      const never = kind === 'interaction' && (match.saysNever || countsNone(links));
      if (kind) found.add(expression, kind, library, { ...probe, isVerification: match.role === 'interaction' }, never);
    }
    return isRecorded;
  }

  /** Voids the checks in a callback whose failure is expected. Returns whether the callback ends in one, and so is meant to throw nothing else. */
  private swallows(links: readonly Link[], found: Analysis, first: number): boolean {
    const { failures } = this.file.rules;
    const inner = found.probes.slice(first).filter(({ check }) => !check.via);
    const [callback, ...others] = links
      .flatMap(({ call }) => call?.args ?? [])
      .filter((each) => each.kind === 'lambda');
    if (inner.length === 0 || others.length > 0 || !failures || !takesFailedCheck(links, failures)) return false;
    for (const { check } of inner) check.kind = 'vacuous';
    const last = callback?.body.at(-1);
    return !!last && !found.probes.at(-1)?.check.via && (found.spans.at(-1)?.start ?? 0) >= last.start;
  }

  private visitLinks(
    chain: RootedChain,
    head: Expression | undefined,
    match: Match,
    callee: Callee | undefined,
    frame: Frame,
  ): Walked {
    const { links, variable } = chain;
    const isStubbing = match.role === 'stubbing' || match.role === 'implied';
    const walked: Walked = { isRecorded: head ? this.walker.visit(head, frame) : this.recorded.has(variable) };
    walked.isRecorded ||= match.isRecorded || this.recorded.isNamedAsRecord(links, variable);
    for (const [index, link] of links.entries()) {
      const { call } = link;
      if (!call) continue;
      const receivesRecorded =
        walked.isRecorded || walked.subjectIsRecorded === true || isStubbing || match.role === 'interaction';
      for (const argument of call.args)
        if (argument.kind === 'lambda' && !match.role) this.recorded.noteSpy(argument, link, frame.scope);
      const before = frame.found.probes.length;
      const recordedArguments = call.args.map((argument) =>
        argument.kind === 'lambda'
          ? this.walker.visitCallback(argument, frame, receivesRecorded, isStubbing || frame.isCapturing === true)
          : this.walker.visit(argument, frame),
      );
      if (link.name === 'catch') frame.found.guardFrom(before);
      const takesRecorded = recordedArguments.includes(true);
      if (match.role && index >= match.at) walked.subjectIsRecorded ??= takesRecorded;
      if (walked.isRecorded) this.recorded.declareOutArguments(call, frame.scope);

      if (callee?.link === link) {
        const inner = this.walker.analyse(callee.lambda, callee.scope, link.name, recordedArguments);
        frame.found.inline(inner, callee.lambda, link.name, call, frame.scope);
        walked.helperChecks = inner.probes.length > 0;
        walked.isRecorded = inner.returnsRecorded;
        continue;
      }
      if (walked.isRecorded && !match.role && (index === 0 || RUNS_CALLBACK.test(link.name))) walked.isRecorded = false;
      else if (takesRecorded && convertsArgument(links, index, variable)) walked.isRecorded = true;
      if (!match.role) frame.found.addForeignCall(chain, index, frame.scope, takesRecorded);
    }
    return walked;
  }

  private noteCaptures({ links, variable }: RootedChain, { fills }: Match, { scope, isCapturing }: Frame): void {
    const [first, second] = links;
    const [argument] = (second ?? first)?.call?.args ?? [];
    if (fills === 'receiver' || (isCapturing && second?.call && STORES.test(second.name)))
      this.recorded.capture(variable);
    else if (fills === 'argument' && argument?.kind === 'name') this.recorded.capture(lookUp(scope, argument.name));
  }
}

/** Whether the call starts asynchronous code, and returns before that ends. */
function onlyStarts(link: Link | undefined, callee: Callee | undefined): boolean {
  const started = callee && callee.link === link ? [callee.lambda] : link?.name === 'forEach' ? link.call?.args : [];
  return started?.some((each) => each.kind === 'lambda' && each.isAsync && !each.isDecorated) ?? false;
}
