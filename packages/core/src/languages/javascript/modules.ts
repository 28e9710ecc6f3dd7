/** What a module takes from other files and offers to them. */
import type * as Babel from '@babel/types';
import type { Export } from '../../model/facts.ts';
import type { Scope } from '../../model/scope.ts';
import type { SourceUnit } from '../../model/source-unit.ts';
import { childrenOf, type Expression } from '../../model/syntax.ts';
import { keyName, targetsOf } from './lower.ts';
import type { Runner, RunnerRecogniser } from './runner-calls.ts';

export function declareImports({ body }: Babel.Program, scope: Scope): void {
  for (const node of body) {
    if (node.type === 'TSImportEqualsDeclaration' && node.moduleReference.type === 'TSExternalModuleReference')
      scope.variables.set(node.id.name, {
        scope,
        imported: { from: node.moduleReference.expression.value, name: '*' },
      });
    if (node.type !== 'ImportDeclaration') continue;
    for (const specifier of node.specifiers) {
      const name =
        specifier.type === 'ImportSpecifier'
          ? keyName(specifier.imported)
          : specifier.type === 'ImportDefaultSpecifier'
            ? 'default'
            : '*';
      scope.variables.set(specifier.local.name, { scope, imported: { from: node.source.value, name } });
    }
  }
}

export function collectExports(
  program: Babel.Program,
  body: Expression[],
  scope: Scope,
  recogniser: RunnerRecogniser,
  unit: SourceUnit,
): void {
  const add = (name: string, written: Expression): void => {
    const variable = written.kind === 'name' ? scope.variables.get(written.name) : undefined;
    const value = variable?.value ?? written;
    const runner =
      value.kind === 'lambda'
        ? (recogniser.forwardedTo(value, scope) ?? recogniser.wrappedBy(value, scope))
        : recogniser.resolve(written, scope);
    if (runner && runner.declares !== 'namespace') unit.exports[name] = exportOf(runner, runner.declares);
    if (value.kind === 'lambda') unit.routines.push({ name, lambda: value, scope });
    // Methods of an exported object or class, as page objects have them.
    else if (value.kind === 'group')
      for (const item of value.items)
        if (item.kind === 'property' && item.value.kind === 'lambda')
          unit.routines.push({ name: item.name, lambda: item.value, scope });
  };
  const addLocal = (name: string, local: string): void => {
    add(name, { kind: 'name', start: 0, end: 0, name: local });
  };

  for (const node of program.body) {
    if (node.type === 'ExportAllDeclaration') unit.wildcards.push(node.source.value);
    else if (node.type === 'ImportDeclaration' && node.specifiers.length === 0)
      (unit.runs ??= []).push(node.source.value);
    else if (node.type === 'ExportDefaultDeclaration') {
      const { declaration } = node;
      const local = declaration.type === 'FunctionDeclaration' ? declaration.id : declaration;
      addLocal('default', local?.type === 'Identifier' ? local.name : 'default');
    } else if (node.type === 'ExportNamedDeclaration') {
      const { declaration, source } = node;
      const patterns =
        declaration?.type === 'VariableDeclaration'
          ? declaration.declarations.map(({ id }) => id)
          : [declaration && 'id' in declaration ? declaration.id : undefined];
      for (const { name } of patterns.flatMap((pattern) => targetsOf(pattern))) addLocal(name, name);
      for (const specifier of node.specifiers) {
        if (specifier.type !== 'ExportSpecifier') continue;
        if (source) unit.exports[keyName(specifier.exported)] = { from: source.value, name: specifier.local.name };
        else addLocal(keyName(specifier.exported), specifier.local.name);
      }
    }
  }

  for (const item of body.flatMap((statement) => (statement.kind === 'group' ? statement.items : []))) {
    if (item.kind !== 'binding' || !item.value) continue;
    const target = /^(?:module\.)?exports(?:\.(\w+))?$/.exec(item.targets[0]?.name ?? '');
    if (!target) continue;
    add(target[1] ?? 'default', item.value);
    if (!target[1])
      for (const member of childrenOf(item.value)) if (member.kind === 'property') add(member.name, member.value);
  }
}

function exportOf({ wrapper, modifiers, title }: Runner, declares: 'test' | 'suite'): Export {
  return { ...(wrapper ?? { declares, skips: modifiers.length === 1 && modifiers[0] === 'skip' }), title };
}
