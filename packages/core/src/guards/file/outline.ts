/** Reduces a module of production code to what the search for guards needs of it. */
import type { FunctionOutline, Marking, Outline, Term, TypeOutline } from '../../model/outline.ts';
import type { WebSupport } from '../../model/wiring.ts';
import { unique } from '../../support/collections.ts';
import { LineIndex } from '../../support/lines.ts';
import { wordsIn } from '../../support/words.ts';
import { childrenOf, type Decorator, type Expression, type Lambda, type Span } from '../../syntax/expression.ts';
import { allTypes, byStart, type Module, type Routine, type TypeDeclaration } from '../../syntax/module.ts';
import { CHECKS, INTERCEPTS, REFUSES } from '../../vocabulary/guards.ts';
import { digestOf, onOneLine } from '../spelling.ts';
import { leaves, logs, nameOfCall, statementsOf, valueOf } from './refusal.ts';
import { SiteFinder } from './sites.ts';
import { TermWriter } from './terms.ts';

/** A function or a value of this size is kept, as it may give a path or a guard. */
const SHORT = 500;
const LONGEST_VALUE = 6000;
const ACTS =
  /^(?:save|create|update|delete|remove|insert|put|send|write|set|add|store|upsert|replace|publish|exec\w*|commit|run|process|handle|revoke|cancel|import|register)\b/;

/** Whether code does nothing but look things up, and leave. */
function onlyChecks(node: Expression): boolean {
  if (node.kind === 'binding' && !node.declares)
    return node.targets.every(({ name }) => !name.includes('.')) && childrenOf(node).every(onlyChecks);
  if (node.kind === 'call' && ACTS.test(wordsIn(nameOfCall(node)))) return false;
  // What a branch does before it leaves is a part of its refusal.
  if (node.kind === 'conditional')
    return [node.then, node.otherwise].every(
      (branch) =>
        !branch || leaves(statementsOf(branch).at(-1)) || statementsOf(branch).length === 1 || onlyChecks(branch),
    );
  const value = node.kind === 'group' && node.role === 'statement' ? valueOf(node) : undefined;
  if (value?.kind === 'call') return logs(node) || CHECKS.test(wordsIn(nameOfCall(value)));
  return childrenOf(node).every(onlyChecks);
}

class Outliner {
  private readonly functions: FunctionOutline[] = [];
  private readonly indexes = new Map<Lambda, number>();
  private readonly terms: TermWriter;
  private readonly finder: SiteFinder;
  private readonly constants = new Map<string, Expression>();
  private isSettingUp = false;

  constructor(
    private readonly text: string,
    private readonly web: WebSupport,
  ) {
    const lines = new LineIndex(text);
    this.terms = new TermWriter(text, lines, (lambda, name = '') =>
      this.addFunction(lambda, lambda, { name, isNested: true }, lambda.decorators),
    );
    this.finder = new SiteFinder(text, lines, (name) => this.constants.get(name));
  }

  read(module: Module): Omit<Outline, 'file' | 'language'> {
    const { finder, terms } = this;
    const declared = allTypes(module);
    const loose = [...module.statements, ...module.fields.map(({ binding }) => binding)].sort(byStart);
    const fields = declared.flatMap((type) => type.fields.map(({ binding }) => binding));
    for (const each of [...fields, ...loose])
      if (each.kind === 'binding' && each.value && each.value.kind !== 'lambda' && each.targets.length === 1)
        this.constants.set(each.targets[0]?.name ?? '', each.value);
    const types = declared.map((type) => this.typeOf(type));
    const named = module.routines.map((routine): Term[] => {
      const { name, receiver, start } = routine;
      const index = this.addRoutine(
        routine,
        receiver,
        declared.find((type) => type.name === receiver),
      );
      const position = terms.positionOf(start);
      return receiver === undefined
        ? [
            {
              ...position,
              is: 'binding',
              targets: [{ name }],
              declares: true,
              value: { ...position, is: 'function', index },
            },
          ]
        : [];
    });
    finder.read({ parameters: [], body: loose }, '', new Map());
    const setsUp =
      loose.some((each) => this.setsUp(each)) ||
      module.routines.some(({ decorators }) => decorators.some((each) => this.setsUp(each)));
    const kept = loose.filter((each) => setsUp || each.kind === 'binding' || valueOf(each)?.kind === 'binding');
    this.isSettingUp = setsUp;
    const statements = [...kept.flatMap((each) => this.valueTerm(each) ?? []), ...named.flat()];
    const exports = module.exports.map(({ name, value, imported }) => ({
      name,
      imported,
      value: value && this.valueTerm(value),
    }));
    const { sites, calls, refusals, pathTests, callbacks } = finder.found;
    return {
      namespace: module.namespace,
      imports: module.imports.map(({ from, name, local, isStatic }) => ({ from, name, local, isStatic })),
      exports,
      statements: statements.sort((a, b) => a.at - b.at),
      setsUp: setsUp || undefined,
      functions: this.functions,
      types,
      sites: sites.sort((a, b) => a.at - b.at),
      calls: calls.sort((a, b) => a.at - b.at),
      refusals: refusals.sort((a, b) => a - b),
      pathTests: pathTests.sort((a, b) => a.at - b.at),
      callbacks: unique(callbacks),
      refusingConstants: this.refusingConstants(),
    };
  }

  private refusingConstants(): string[] | undefined {
    const names = [...this.constants].flatMap(([name, value]) =>
      value.kind === 'call' &&
      /error|exception/i.test(nameOfCall(value)) &&
      REFUSES.test(this.finder.reader.wordsOf(value))
        ? name
        : [],
    );
    return names.length > 0 ? names : undefined;
  }

  private setsUp({ start, end }: Span): boolean {
    return this.web.setUp.test(this.text.slice(start, end));
  }

  /** Large tables of data are left out. */
  private valueTerm(value: Expression): Term | undefined {
    const isWorthIt =
      value.kind === 'name' ||
      value.end - value.start < LONGEST_VALUE ||
      this.setsUp(value) ||
      /=>|\bfunc(?:tion)?\b/.test(this.text.slice(value.start, value.end));
    return isWorthIt ? this.terms.one(value) : undefined;
  }

  private markingsOf(decorators: readonly Decorator[] = []): Marking[] {
    return decorators.map((decorator) => {
      const { start, end, name, args, value } = decorator;
      const text = onOneLine(this.text.slice(start, end));
      // Documentation takes most of the room, and guards nothing.
      const isKept = end - start < SHORT * 2 || this.setsUp(decorator);
      return {
        ...this.terms.positionOf(start),
        name,
        text: isKept ? text : name,
        args: isKept ? this.terms.all(args) : [],
        value: isKept && value ? this.terms.one(value) : undefined,
      };
    });
  }

  private typeOf(type: TypeDeclaration): TypeOutline {
    const { name, start, end, bases, decorators, modifiers } = type;
    const code = this.text.slice(start, end);
    const headAt = decorators.at(-1)?.end ?? start;
    const head = wordsIn([name, ...bases.map((base) => base.name), ...decorators.map((each) => each.name)].join(' '));
    const isThrown = /\b(?:exception|error)\b/.test(head);
    return {
      ...this.terms.positionOf(start),
      name,
      end,
      isAbstract: modifiers.includes('abstract') || type.form === 'interface' || undefined,
      bases: bases.map((base) => ({
        ...this.terms.positionOf(Math.max(headAt, this.text.indexOf(base.name.replace(/`.*/, ''), headAt))),
        name: base.name.replace(/`.*/, ''),
      })),
      markings: this.markingsOf(decorators),
      fields: type.fields.map(({ binding: { targets, type: declared, value }, start: at }) => ({
        ...this.terms.positionOf(at),
        name: targets[0]?.name ?? '',
        type: declared,
        value: value && this.valueTerm(value),
      })),
      methods: this.methodsOf(type),
      isRefusal:
        (isThrown &&
          code.length < SHORT * 4 &&
          (REFUSES.test(head) ||
            /\b(?:40[13]|429|UNAUTHORIZED|FORBIDDEN|Unauthorized|Forbidden)\b|_40[13]_/.test(code)) &&
          !/\b(?:40[04]|500|BAD_REQUEST|NOT_FOUND)\b/.test(code)) ||
        undefined,
      mentions: INTERCEPTS.test(head) ? unique(code.match(/\b[A-Z]\w{2,}|(?<=['"])\w+(?=['"])/g) ?? []) : undefined,
    };
  }

  private methodsOf(type: TypeDeclaration): number[] {
    this.finder.read(
      { parameters: [], body: type.fields.map(({ binding }) => binding).filter(({ value }) => value) },
      type.name,
      new Map(),
    );
    return type.routines
      .filter(({ decorators }) => !decorators.some(({ name }) => this.web.marksTest?.test(name)))
      .map((routine) => this.addRoutine(routine, type.name, type));
  }

  private addRoutine(routine: Routine, owner: string | undefined, type: TypeDeclaration | undefined): number {
    const { name, kind, lambda, decorators, modifiers, receiver } = routine;
    const fields = new Map(
      type?.fields.flatMap(({ binding }) => binding.targets.map((target) => [target.name, binding.type] as const)),
    );
    this.finder.read(lambda, [owner, name].filter(Boolean).join('.'), fields);
    const head = {
      name,
      owner,
      returns: /^\(?\*?(?:\w+\.)?([A-Z]\w*)(?:,|$)/.exec(routine.returns ?? '')?.[1],
      isConstructor: kind === 'constructor' || undefined,
      isExtension: (receiver !== undefined && !this.web.sharesFolder) || undefined,
      isPublic: (kind === 'function' && modifiers.includes('public') && !modifiers.includes('static')) || undefined,
    };
    return this.addFunction(lambda, routine, head, decorators);
  }

  private addFunction(
    lambda: Lambda,
    span: Span,
    head: Pick<FunctionOutline, 'name' | 'isNested'>,
    decorators: readonly Decorator[] = [],
  ): number {
    const known = this.indexes.get(lambda);
    if (known !== undefined) return known;
    const { body } = lambda;
    const code = this.text.slice(body[0]?.start ?? lambda.end, lambda.end);
    // A callback of a builder shows nothing by itself, and one of a router only in its parameter.
    const isOfBuilder =
      head.isNested === true &&
      (this.web.sharesTypes
        ? this.isSettingUp
        : this.web.setUp.test(
            lambda.parameters
              .flat()
              .map(({ type = '' }) => type)
              .join(),
          ));
    const setsUp = isOfBuilder || this.setsUp({ start: decorators.at(-1)?.end ?? span.start, end: span.end });
    const last = body.at(-1);
    const isShort = code.length < SHORT && (leaves(last) || body.length < 3 || 'isConstructor' in head);
    const isStraight = body.length > 0 && code.length < SHORT && body.every(({ kind }) => kind !== 'conditional');
    const routine: FunctionOutline = {
      ...this.terms.positionOf(span.start),
      ...head,
      end: span.end,
      parameters: [],
      setsUp: setsUp || undefined,
      onlyChecks: (code.length < SHORT * 4 && !ACTS.test(wordsIn(head.name)) && body.every(onlyChecks)) || undefined,
      alwaysRefuses:
        (isStraight && this.finder.reader.endingOf(body, () => undefined)?.says === 'refuses') || undefined,
      returnsHandler: (leaves(last) && !!last && holdsFunction(last)) || undefined,
      isAsync: (lambda.isAsync && !lambda.isDecorated && decorators.length === 0) || undefined,
      givesVerdict: (leaves(last) && /^(?:true|false|null)$/.test(textOfLiteral(valueOf(last)))) || undefined,
      callsNext: /\bnext\(\)/.test(code) || undefined,
      mayThrow: /\b(?:throw|raise|panic|abort|assert)/i.test(code) || undefined,
      digest: digestOf(code.replace(/\s+/g, '')),
    };
    const index = this.functions.push(routine) - 1;
    this.indexes.set(lambda, index);
    routine.parameters = lambda.parameters.map((names) =>
      names.map(({ decorators: own, value, start, ...target }) => ({
        ...target,
        ...(start !== undefined && this.terms.positionOf(start)),
        value: value && this.terms.one(value),
        markings: own?.length ? this.markingsOf(own) : undefined,
      })),
    );
    if (decorators.length > 0) routine.markings = this.markingsOf(decorators);
    const outer = this.isSettingUp;
    this.isSettingUp = setsUp;
    if (setsUp || isShort) routine.body = this.terms.all(body);
    this.isSettingUp = outer;
    return index;
  }
}

export const outlineOf = (module: Module, text: string, web: WebSupport): Omit<Outline, 'file' | 'language'> =>
  new Outliner(text, web).read(module);

const holdsFunction = (node: Expression): boolean => node.kind === 'lambda' || childrenOf(node).some(holdsFunction);

const textOfLiteral = (node: Expression | undefined): string => (node?.kind === 'literal' ? node.text : '');
