/** The methods of a Java module that may be tests, hooks or helpers. */
import type { TestUnit } from '../../../model/test-unit.ts';
import { callOf, memberOf } from '../../../syntax/builders.ts';
import { type Decorator, group } from '../../../syntax/expression.ts';
import {
  type Field,
  type ImportedName,
  membersOf,
  type Module,
  type Routine,
  type TypeDeclaration,
} from '../../../syntax/module.ts';
import { isCapitalised } from '../../../syntax/scope.ts';
import type { SourceFile } from '../../language.ts';
import { voidAllSwallowed } from '../../shared/tests/swallowing.ts';
import { type OpenType, UnitBuilder, type WrittenMethod } from '../../shared/tests/unit-builder.ts';
import { javaConventions } from './conventions.ts';

/** In the head of a `catch` that takes a failed check. */
const TAKES_FAILURES = /\b(?:Throwable|(?:Assertion(?:Failed)?)?Error)\b/;

/** `@Tags` only holds repeated `@Tag`s. */
const unwrapped = (decorators: readonly Decorator[]): Decorator[] =>
  decorators.flatMap((each) => (each.name === 'Tags' ? unwrapped(each.nested ?? []) : each));

function addImport({ imports, fileScope }: UnitBuilder, { from, name, isStatic }: ImportedName): void {
  // A static import brings in nested types as well as members.
  if (name === '*') {
    imports.open.push(from);
    if (isStatic) imports.statics.push(from);
    return;
  }
  if (!isStatic || isCapitalised(name)) imports.types[name] = from ? `${from}.${name}` : name;
  if (isStatic) fileScope.variables.set(name, { scope: fileScope, imported: { from, name } });
  if (isStatic && /^\p{Lu}[^\p{Ll}]*$/u.test(name)) (imports.constants ??= {})[name] = from;
}

function methodOf(routine: Routine): WrittenMethod {
  const { modifiers, returns, decorators } = routine;
  const isPublicVoid = modifiers.includes('public') && !modifiers.includes('static') && returns === undefined;
  return {
    ...routine,
    decorators: unwrapped(decorators),
    isPrivate: modifiers.includes('private'),
    isPublicVoid,
    isOverride: isPublicVoid && decorators.some(({ name }) => name === 'Override'),
  };
}

/** ArchUnit runs a field that holds a rule as a test, which checks the rule. */
function ruleOf({ start, end, decorators, binding }: Field): WrittenMethod | undefined {
  const { value, targets, type = '' } = binding;
  if (!value || /^Arch(Tests|Rules)$/.test(type) || !decorators.some(({ name }) => name === 'ArchTest'))
    return undefined;
  const check = group('statement', binding, [callOf(binding, memberOf(binding, value, 'check'), [value])]);
  return {
    start,
    end,
    name: targets[0]?.name ?? '',
    nameStart: binding.start,
    decorators: unwrapped(decorators),
    lambda: { kind: 'lambda', start: value.start, end: binding.end, parameters: [], body: [check] },
    isPrivate: false,
    isOverride: false,
  };
}

function addType(builder: UnitBuilder, declared: TypeDeclaration, outer?: OpenType): void {
  const { name, namespace, modifiers, form } = declared;
  const head = {
    fqcn: [outer?.facts.fqcn ?? namespace, name].filter(Boolean).join('.'),
    name,
    namespace,
    bases: declared.bases.map((base) => base.name),
    isAbstract: modifiers.includes('abstract') || form === 'interface' || undefined,
    isInner: (outer && form === 'class' && !modifiers.includes('static')) || undefined,
  };
  const type = builder.openType(declared, head, unwrapped(declared.decorators), outer);
  for (const member of membersOf(declared)) {
    if (member.kind === 'type') addType(builder, member, type);
    else if (member.kind === 'constructor') builder.addInitializer(type, member.lambda);
    else if (member.kind === 'function') builder.addMethod(type, methodOf(member));
    else if (member.kind === 'field') {
      builder.addField(type, member.binding);
      const rule = ruleOf(member);
      if (rule) builder.addMethod(type, rule);
    }
  }
}

export function readTests(module: Module, { text }: SourceFile): TestUnit {
  voidAllSwallowed(module, text, TAKES_FAILURES);
  const builder = new UnitBuilder(javaConventions);
  for (const imported of module.imports) addImport(builder, imported);
  for (const type of module.types) addType(builder, type);
  return builder.finish(text);
}
