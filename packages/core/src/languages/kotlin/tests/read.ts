/** The functions and specs of a Kotlin module that may be tests, hooks or helpers. */
import type { Imports } from '../../../model/facts.ts';
import type { TestUnit } from '../../../model/test-unit.ts';
import { once, ownValue } from '../../../support/collections.ts';
import { lastPart } from '../../../support/text.ts';
import { type Binding, chainOf, type Decorator, type Expression, type Lambda } from '../../../syntax/expression.ts';
import {
  type ImportedName,
  type Members,
  membersOf,
  type Module,
  type Routine,
  type TypeDeclaration,
} from '../../../syntax/module.ts';
import { isCapitalised, openScope } from '../../../syntax/scope.ts';
import { javaConventions } from '../../java/tests/conventions.ts';
import type { SourceFile } from '../../language.ts';
import { TOP_LEVEL } from '../../shared/tests/class-helpers.ts';
import { addSpecs } from '../../shared/tests/spec-tree.ts';
import { type OpenType, UnitBuilder } from '../../shared/tests/unit-builder.ts';
import { textOf } from '../../shared/tree.ts';
import { codeOf } from '../repair.ts';
import { kotestReader, tagsIn } from './kotest.ts';
import { respell } from './respell.ts';

/** Types whose extension functions can declare tests, and the functions that make a set of tests. */
const SPEC_RECEIVER = /(?:Spec|Scope|Suite|Root|Dsl|ContextBuilder)$/;
const SPEC_FACTORY = /^(?:[a-z]+Spec|rootContext)$/;

const CONVENTIONS = { ...javaConventions, plain: [...javaConventions.plain, 'Suppress', 'Throws', 'OptIn', 'Jvm*'] };

export function readTests(module: Module, { text }: SourceFile): TestUnit {
  respell(module, text);
  return new KotlinTests(module, text).read();
}

/** JUnit's `@Tags` holds repeated `Tag`s, and Kotest's holds their names. */
function unwrapped(decorators: readonly Decorator[], imports: Imports): Decorator[] {
  const qualified = ownValue(imports.types, 'Tag');
  return decorators.flatMap((decorator): Decorator | Decorator[] =>
    decorator.name !== 'Tags'
      ? decorator
      : decorator.args
          .map((argument) => (argument.kind === 'property' ? argument.value : argument))
          .flatMap((argument) => (argument.kind === 'group' ? argument.items : argument))
          .map((tag) => ({
            start: tag.start,
            end: tag.end,
            name: 'Tag',
            qualified,
            args: tag.kind === 'call' ? tag.args : [tag],
          })),
  );
}

class KotlinTests {
  private readonly builder = new UnitBuilder(CONVENTIONS);

  constructor(
    private readonly module: Module,
    private readonly text: string,
  ) {}

  read(): TestUnit {
    this.builder.imports.statics.push(this.inPackage(TOP_LEVEL));
    for (const imported of this.module.imports) this.addImport(imported);
    this.addMembers(this.module, undefined);
    return { ...this.builder.finish(this.text), lostAt: this.lostTest() };
  }

  /** Where a test stands that the module does not show. */
  private lostTest(): number | undefined {
    const { text } = this;
    const { candidates } = this.builder.unit;
    const isLost = (at: number): boolean => !candidates.some(({ start, end }) => start <= at && at < end);
    const declaring = this.module.unread?.find((span) => isLost(span.start) && /[{@]/.test(textOf(text, span)));
    const marks = (code: string): number[] =>
      Array.from(code.matchAll(/@(?:Parameterized)?Test\b(?![^{=]*\bannotation class\b)/g), ({ index }) => index);
    return declaring?.start ?? (marks(text).some(isLost) ? marks(codeOf(text)).find(isLost) : undefined);
  }

  /** Top-level functions are members of one class for each package, which all its files add to. */
  private readonly topLevel = once((): OpenType => {
    const {
      builder,
      module: { namespace },
    } = this;
    const head = { fqcn: this.inPackage(TOP_LEVEL), name: TOP_LEVEL, namespace, bases: [], isPartial: true as const };
    const type = builder.openType({ start: 0, end: this.text.length }, head, []);
    builder.fileScope.methods = new Map();
    return { ...type, scope: builder.fileScope };
  });

  private inPackage(name: string): string {
    const { namespace } = this.module;
    return namespace ? `${namespace}.${name}` : name;
  }

  private addImport({ from, name, local = name }: ImportedName): void {
    const { imports, fileScope } = this.builder;
    const owner = isCapitalised(lastPart(from)) ? from : `${from}.${TOP_LEVEL}`;
    if (name === '*') {
      imports.open.push(from);
      imports.statics.push(owner);
    } else if (!isCapitalised(name))
      fileScope.variables.set(local, { scope: fileScope, imported: { from: owner, name } });
    else if (/\p{Ll}/u.test(name)) imports.types[local] = from ? `${from}.${name}` : name;
    else (imports.constants ??= {})[local] = owner;
  }

  private addMembers(members: Members, outer: OpenType | undefined): void {
    for (const member of membersOf(members)) {
      if (member.kind === 'type') {
        this.addType(member, outer);
        continue;
      }
      const type = outer ?? this.topLevel();
      if (member.kind === 'field') this.addProperty(member.binding, type);
      else if (member.kind === 'function') this.addFunction(member, type);
      else if (member.kind === 'initializer') this.addSpecs(member.lambda, type);
      else if (member.kind === 'getter')
        this.builder.unit.routines.push({
          name: member.name,
          type: type.index,
          isExtension: true,
          lambda: member.lambda,
          scope: type.scope,
        });
    }
  }

  private addType(declared: TypeDeclaration, outer: OpenType | undefined): void {
    const { name, namespace, modifiers, bases } = declared;
    const head = {
      name,
      namespace,
      bases: bases.map((base) => base.name),
      fqcn: outer ? `${outer.facts.fqcn}.${name}` : this.inPackage(name),
      isAbstract:
        declared.form === 'interface' || modifiers.includes('abstract') || modifiers.includes('sealed') || undefined,
      isInner: modifiers.includes('inner') || undefined,
    };
    const type = this.builder.openType(declared, head, unwrapped(declared.decorators, this.builder.imports), outer);
    this.addMembers(declared, type);
    for (const argument of bases.flatMap(({ args }) => args)) {
      const value = argument.kind === 'property' ? argument.value : argument;
      if (value.kind === 'lambda') this.addSpecs(value, type);
    }
  }

  private addFunction(routine: Routine, type: OpenType): void {
    const { lambda, receiver, returns, modifiers } = routine;
    if ((SPEC_RECEIVER.test(receiver ?? '') || callsFactory(lambda.body[0])) && this.addSpecs(lambda, type, true))
      return;
    const isPrivate = modifiers.includes('private');
    const isPublicVoid = (returns ?? receiver) === undefined && !isPrivate && type.facts.name !== TOP_LEVEL;
    this.builder.addMethod(type, {
      ...routine,
      decorators: unwrapped(routine.decorators, this.builder.imports),
      isPrivate,
      isPublicVoid,
      isOverride: isPublicVoid && modifiers.includes('override'),
      isExtension: receiver !== undefined || undefined,
    });
  }

  private addProperty(field: Binding, type: OpenType): void {
    const { value } = field;
    const isText = value?.kind === 'literal' && value.isString;
    this.builder.addField(type, isText ? { ...field, type: 'String' } : field);
    if (callsFactory(value)) this.addSpecs({ ...field, kind: 'lambda', parameters: [], body: [field] }, type, true);
  }

  /** Whether the code declares any tests. Only its class's bases tell if those are run. */
  private addSpecs(code: Lambda, type: OpenType, detached?: true): boolean {
    const { unit } = this.builder;
    const before = unit.candidates.length;
    if (detached ?? type.facts.bases.length > 0) {
      const scope = openScope(type.scope, code.body);
      const statements = code.body.map((each) => (each.kind === 'group' && each.items[0]) || each);
      const tags = statements.flatMap((each) =>
        each.kind === 'call' && chainOf(each).links[0]?.name === 'tags' ? tagsIn(each, scope) : [],
      );
      const home = { fqcn: type.facts.fqcn, container: type, type: type.index, titles: [], tags, detached };
      addSpecs(unit, kotestReader(this.text), code.body, scope, home);
    }
    if (unit.candidates.length === before && !detached) this.builder.addInitializer(type, code);
    return unit.candidates.length > before;
  }
}

function callsFactory(expression: Expression | undefined): boolean {
  const call = expression?.kind === 'group' ? expression.items[0] : expression;
  return call?.kind === 'call' && call.callee.kind === 'name' && SPEC_FACTORY.test(call.callee.name);
}
