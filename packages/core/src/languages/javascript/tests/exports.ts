/** What a module offers to test files: helpers, and functions that declare tests. */
import type { Export } from '../../../model/facts.ts';
import type { TestUnit } from '../../../model/test-unit.ts';
import type { Expression, Lambda } from '../../../syntax/expression.ts';
import type { Module } from '../../../syntax/module.ts';
import type { Scope } from '../../../syntax/scope.ts';
import type { RunnerRecogniser } from './runner-calls.ts';
import { failureExpectedBy, type Runner } from './runner.ts';

export function collectExports(module: Module, scope: Scope, recogniser: RunnerRecogniser, unit: TestUnit): void {
  const madeBy = (factory: Lambda): Runner | undefined => {
    const made = recogniser.madeBy(factory, scope);
    return (made?.forwarding ?? made?.members) ? made : undefined;
  };
  const add = (name: string, written: Expression): void => {
    const variable = written.kind === 'name' ? scope.variables.get(written.name) : undefined;
    const value = variable?.value ?? written;
    const runner =
      value.kind === 'lambda'
        ? (recogniser.forwardedTo(value, scope) ?? madeBy(value) ?? recogniser.wrappedBy(value, scope))
        : recogniser.resolve(written, scope);
    if (runner && runner.declares !== 'namespace') unit.exports[name] = exportOf(runner, runner.declares);
    for (const [key, member] of runner?.members ?? [])
      if (member.declares !== 'namespace') unit.exports[`${name}.${key}`] = exportOf(member, member.declares);
    if (value.kind === 'lambda') unit.routines.push({ name, lambda: value, scope });
    // Methods of an exported object or class, as page objects have them.
    else if (value.kind === 'group')
      for (const item of value.items)
        if (item.kind === 'property' && item.value.kind === 'lambda')
          unit.routines.push({ name: item.name, lambda: item.value, scope });
  };
  for (const { from, isForEffect } of module.imports) if (isForEffect) (unit.runs ??= []).push(from);
  for (const { name, value, imported } of module.exports) {
    if (value) add(name, value);
    else if (imported && name === '*') unit.wildcards.push(imported.from);
    else if (imported) unit.exports[name] = imported;
  }
}

function exportOf(runner: Runner, declares: 'test' | 'suite'): Export {
  const { wrapper, modifiers } = runner;
  const expectsFailure = failureExpectedBy(runner);
  const forwarding = runner.forwarding ?? (expectsFailure && { suites: [], args: [[{ at: 0 }]], expectsFailure });
  return { ...(wrapper ?? { declares, skips: modifiers.length === 1 && modifiers[0] === 'skip' }), forwarding };
}
