/** The methods of a C# module that may be tests, hooks or helpers. */
import type { TypeFacts } from '../../../model/facts.ts';
import type { TestUnit } from '../../../model/test-unit.ts';
import {
  type ImportedName,
  membersOf,
  type Module,
  type Routine,
  type TypeDeclaration,
} from '../../../syntax/module.ts';
import type { SourceFile } from '../../language.ts';
import { voidAllSwallowed } from '../../shared/tests/swallowing.ts';
import { argumentFacts, type OpenType, UnitBuilder, type WrittenMethod } from '../../shared/tests/unit-builder.ts';
import { simpleTypeName } from '../../shared/tree.ts';
import { dotted } from '../names.ts';
import { csharpConventions } from './conventions.ts';
import { outwards } from './naming.ts';

/** The head of a `catch` that takes a failed check. */
const TAKES_FAILURES = /^catch\s*(?:\(\s*(?:[\w.]+\.)?(?:|Xunit|Assertion|AssertFailed)Exception(?:\s+\w+)?\s*\))?\s*$/;

function addImport(
  { imports, unit }: UnitBuilder,
  { from, name, local, isStatic, isGlobal, within = '' }: ImportedName,
): void {
  const into = isGlobal ? (unit.globalImports ??= { types: {}, open: [], statics: [] }) : imports;
  if (local) into.types[local] = dotted(from, name);
  // Inside a namespace, the name may be relative to it.
  else into.open.push(...outwards(within).map((outer) => dotted(outer, from)));
  if (isStatic) into.statics.push(from);
}

function methodOf(routine: Routine, { isPartial }: TypeFacts): WrittenMethod {
  const { modifiers, receiver, returns } = routine;
  return {
    ...routine,
    // Another part of a partial class can call a private method.
    isPrivate: modifiers.includes('private') && !isPartial,
    isOverride: modifiers.includes('override') && modifiers.includes('public'),
    isExtension: receiver !== undefined || undefined,
    givesValue: (returns !== undefined && !/\b(?:Task|ValueTask)$/.test(returns)) || undefined,
  };
}

function addType(builder: UnitBuilder, declared: TypeDeclaration, outer?: OpenType): void {
  const { name, namespace, arity, modifiers, bases } = declared;
  const head = {
    fqcn: dotted(outer?.facts.fqcn ?? namespace, name),
    name,
    namespace,
    arity,
    bases: bases.map((base) => base.name),
    isPartial: modifiers.includes('partial') || undefined,
    isAbstract: modifiers.includes('abstract') || declared.form === 'interface' || undefined,
    baseArguments: name.endsWith('Attribute') ? argumentFacts(bases[0]?.args ?? []) : undefined,
  };
  const type = builder.openType(declared, head, declared.decorators, outer);
  const { scope } = type;
  for (const member of membersOf(declared)) {
    if (member.kind === 'type') addType(builder, member, type);
    else if (member.kind === 'field') builder.addField(type, member.binding);
    else if (member.kind === 'constructor') builder.addInitializer(type, member.lambda);
    else if (member.kind === 'function') builder.addMethod(type, methodOf(member, type.facts));
    else {
      scope.variables.set(member.name, { scope, type: simpleTypeName(member.returns ?? '') });
      if (/^(?:TheoryData|IEnumerable|object\b)/.test(member.returns ?? ''))
        builder.providers.set(member.name, member.lambda);
    }
  }
}

export function readTests(module: Module, { text }: SourceFile): TestUnit {
  voidAllSwallowed(module, text, TAKES_FAILURES);
  const builder = new UnitBuilder(csharpConventions);
  for (const imported of module.imports) addImport(builder, imported);
  for (const type of module.types) addType(builder, type);
  return builder.finish(text);
}
