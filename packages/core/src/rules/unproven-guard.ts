import { changeText, unnoticed } from '../evidence/defence.ts';
import { nameOf } from '../languages/index.ts';
import { namesRule } from '../support/rule-names.ts';
import { type Rule, securityTests } from './rule.ts';
import { undefendedGuards } from './undefended-guard.ts';

const MOST_NAMED = 3;

export const unprovenGuard: Rule = {
  id: 'guard/unproven',
  level: 'warning',
  priority: 'high',
  title: 'Guard that no test defends',
  meaning:
    'Tests reach this guard, and none fails when it lets everybody through: it never refuses in them, an earlier guard stops them first, or they do not check its refusal.',
  remedy:
    'Add a test in which this guard alone must refuse. If another check always refuses the same, the guard may be redundant.',
  find(evidence) {
    if (evidence.experiments) return undefendedGuards(evidence, unprovenGuard.id);
    const security = new Map(evidence.guards ? securityTests(evidence).map((entry) => [entry.test.id, entry]) : []);
    // A test that could not be classified may be the security test that noticed.
    const unclassified = new Set(
      evidence.entries.flatMap(({ test, classification }) => (classification.kind === 'unclassified' ? test.id : [])),
    );
    return (evidence.guards ?? []).flatMap((guard) => {
      const trial = unnoticed(guard, (id) => security.has(id));
      if (!trial || trial.killedBy.some((id) => unclassified.has(id))) return [];
      const { file, line, code, key } = guard;
      const tests = trial.reachedBy.flatMap((id) => security.get(id) ?? []).sort((a, b) => a.test.line - b.test.line);
      const names =
        tests
          .slice(0, MOST_NAMED)
          .map(({ test }) => nameOf(test))
          .join(', ') + (tests.length > MOST_NAMED ? ', …' : '');
      const passing =
        tests.length === 1
          ? 'the one security test that reaches it still passes'
          : `the ${tests.length} security tests that reach it all still pass`;
      const others = trial.killedBy.length > 0 ? ' Only tests that are not counted as security tests notice.' : '';
      const accepted = tests.every((entry) => entry.accepted?.some((name) => namesRule(name, unprovenGuard.id)));
      const message = `${code ? `\`${code}\`` : 'This guard'} ${changeText(trial)}, and ${passing} (${names}).${others}`;
      return { file, line, identity: key, message, accepted: accepted || undefined };
    });
  },
};
