/** Which decorators, annotations and dependencies are guards or exemptions, the project's own among them. */
import type { Marking, Outline, ParameterOutline, Term } from '../model/outline.ts';
import type { Framework, FunctionRef, Protection, TypeRef, Use, Value, Web, Where } from '../model/wiring.ts';
import { memoize, once, unique } from '../support/collections.ts';
import { namesIn, printed, together } from '../support/values.ts';
import { wordsIn } from '../support/words.ts';
import { EXEMPTS, TAKES_CALLBACK } from '../vocabulary/guards.ts';
import { Declared, writtenNames } from './declared.ts';
import type { Program } from './program.ts';
import { isLibraryGuard, type Refusing } from './refusing.ts';

const DEEPEST = 6;

function namesInTerms(terms: readonly Term[]): string[] {
  return terms.flatMap((term): string[] => {
    if (term.is === 'name') return /^[A-Z][A-Z_\d]+$/.test(term.name) ? [term.name] : [];
    if (term.is === 'text') return [term.text];
    if (term.is === 'member') return [term.name];
    return namesInTerms(term.is === 'call' ? term.args : 'items' in term ? term.items : []);
  });
}

export class Markings {
  constructor(
    private readonly program: Program,
    private readonly refusing: Refusing,
    private readonly frameworks: readonly Framework[],
    private readonly web: Web,
    private readonly declared: Declared,
  ) {}

  /** The names that are read by types which run before handlers and can refuse. */
  private readonly intercepted = once(
    () =>
      new Set(
        this.program.files
          .flatMap(this.program.typesIn)
          .flatMap((ref) =>
            ref.type.mentions && this.refusing.typeCanRefuse(ref)
              ? ref.type.mentions.filter((name) => name !== ref.type.name)
              : [],
          ),
      ),
  );

  protectionOf(declaration: FunctionRef | TypeRef): Protection {
    return this.protections('routine' in declaration ? declaration.routine : declaration.type)(declaration.file);
  }

  private readonly protections = memoize((declared: FunctionRef['routine'] | TypeRef['type']) =>
    memoize((file: Outline): Protection => {
      const isFunction = 'parameters' in declared;
      const within = [isFunction && declared.owner, declared.name].filter(Boolean).join('.');
      const parameters = isFunction ? declared.parameters.flat() : [];
      // An annotation on an annotation, or on its filter, is a part of its definition.
      if (
        !isFunction &&
        (this.isMarkingType({ file, type: declared }) || declared.markings.some(({ name }) => name === 'Provider'))
      )
        return together([]);
      return together([
        ...[...(declared.markings ?? []), ...parameters.flatMap(({ markings = [] }) => markings)].map((marking) =>
          this.ofMarking(marking, file, within),
        ),
        ...parameters.map((parameter) => ({
          uses: this.dependenciesOf(parameter, { ...declared, file }, within),
          exemptions: [],
        })),
      ]);
    }),
  );

  private isMarkingType({ type }: TypeRef): boolean {
    return type.markings.some(({ name }) => /^(?:Retention|Target|AttributeUsage)$/.test(name));
  }

  private isDependency(name: string): boolean {
    return this.frameworks.some(({ dependency }) => dependency?.test(name));
  }

  /** A parameter whose default, or whose type's alias, names a function that runs first. */
  private dependenciesOf(
    { value, type, line, at }: ParameterOutline,
    { file, ...position }: Where,
    within: string,
  ): Use[] {
    if (!this.frameworks.some(({ dependency }) => dependency)) return [];
    if (value?.is === 'call' && this.isDependency(writtenNames(value).at(-1) ?? ''))
      return this.declared.useOf(this.web.evaluate(value, file), 'middleware', within);
    const alias =
      type && this.web.evaluate({ is: 'name', name: type, line: line ?? position.line, at: at ?? position.at }, file);
    return alias && alias.value.kind === 'foreign' && this.isDependency(namesIn(alias.value).at(-1) ?? '')
      ? this.declared.useOf(alias, 'middleware', within)
      : [];
  }

  private ofMarking(marking: Marking, file: Outline, within: string): Protection {
    const { name, text, line, at, value: term } = marking;
    if (term && this.isDependency(name))
      return { uses: this.declared.useOf(this.web.evaluate(term, file), 'middleware', within), exemptions: [] };
    const known = this.declared.exemptionsIn(text);
    if (known.length > 0) return { uses: [], exemptions: known };
    const { isGuard, marks = [], ...definition } = this.meaningOf(marking, file, 0);
    const isRead = marks.some((mark) => this.intercepted().has(mark));
    const said = this.refusing.named([name]);
    if (said === undefined && isRead && !isGuard && EXEMPTS.test(wordsIn(name)))
      return {
        uses: [],
        exemptions: [
          {
            text,
            lifts: ({ mentions }) =>
              /^(?:is )?(?:public|anonymous|allow anonymous|skip|no|unsecured|unprotected|unauthenticated)\b/.test(
                wordsIn(name),
              ) && marks.some((mark) => mentions?.includes(mark)),
          },
        ],
      };
    const uses =
      (said ?? (isGuard || isRead))
        ? [
            this.declared.declare({
              file,
              line,
              at,
              kind: 'annotation',
              text,
              within,
              ...definition,
              marks: !isGuard && said === undefined && term ? marks : undefined,
            }),
          ]
        : [];
    return { uses, exemptions: [] };
  }

  /** The guards that NestJS's `applyDecorators` joins into one. */
  private partsOf(made: Value): string | undefined {
    const step = made.kind === 'foreign' ? made.steps.at(-1) : undefined;
    const parts =
      step?.name === 'applyDecorators' ? step.args?.filter(({ value }) => this.declared.canRefuse(value)) : [];
    return parts?.length ? parts.map(({ term }) => printed(term)).join(', ') : undefined;
  }

  /** `marks` are the names by which an interceptor may look for one of the project's own. */
  private meaningOf(
    marking: Marking,
    file: Outline,
    depth: number,
  ): Pick<Use, 'digest' | 'mentions' | 'reach' | 'parts'> & { isGuard: boolean; marks?: string[] } {
    const { name, value: term } = marking;
    const framework = this.frameworks.find(({ guards }) => guards?.test(name));
    if (framework) {
      const args = framework.isGuard ? marking.args.map((each) => this.web.evaluate(each, file)) : [];
      return {
        isGuard: framework.isGuard?.(marking, args, this.web, file) ?? true,
        mentions: args.flatMap((each) => this.declared.definitionOf(each.value, each.term).mentions ?? []),
        reach: framework.reachOf?.(marking, args),
      };
    }
    if (term) {
      const callee = term.is === 'call' ? term.callee : term;
      const owner = callee.is === 'member' ? this.web.evaluate(callee.object, file).value : undefined;
      const { value } = this.web.evaluate(callee, file);
      // `@auth.error_handler` gives a library a function to call, and guards nothing.
      if (owner?.kind === 'router' || (owner?.kind === 'foreign' && TAKES_CALLBACK.test(wordsIn(name))))
        return { isGuard: false };
      if (value.kind === 'foreign' && !value.steps.some(({ args }) => args))
        return { isGuard: isLibraryGuard([name]) || isLibraryGuard(namesIn(value).slice(-2)) };
      const made = this.web.evaluate(term, file).value;
      const marks = unique([name, ...(value.kind === 'function' ? namesInTerms(value.routine.body ?? []) : [])]);
      return {
        isGuard: this.declared.canRefuse(made),
        marks,
        parts: this.partsOf(made),
        ...this.declared.definitionOf(term.is === 'call' ? made : value, term),
      };
    }
    const [type] = [...this.program.typesNamed(`${name}Attribute`, file), ...this.program.typesNamed(name, file)];
    if (!type || depth > DEEPEST)
      return {
        isGuard:
          !type &&
          this.frameworks.length > 0 &&
          /^requires? (?:\w+ )?(?:permissions?|roles?|authentication|scopes?)$|^(?:permissions?|roles?) (?:required|allowed)$/.test(
            wordsIn(name),
          ),
      };
    const lineage = this.program.lineage(type);
    const isGuard =
      this.refusing.typeCanRefuse(type) ||
      lineage.some((each) =>
        each.type.bases.some((base) =>
          this.frameworks.some(
            ({ guards }) => guards?.test(base.name.replace(/Attribute$/, '')) === true && !/Filter/.test(base.name),
          ),
        ),
      ) ||
      // It hands the work to a filter that stands beside it.
      (lineage.some((each) => each.type.bases.some((base) => /Filter\w*Attribute$|FilterFactory$/.test(base.name))) &&
        this.program.typesIn(type.file).some(this.refusing.typeCanRefuse)) ||
      type.type.markings.some((each) => each.name !== name && this.meaningOf(each, type.file, depth + 1).isGuard);
    return { isGuard, marks: [type.type.name] };
  }
}
