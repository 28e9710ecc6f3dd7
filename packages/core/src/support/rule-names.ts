/** How people may name a rule. */
import { RULE_IDS, type RuleName } from '../model/finding.ts';

export function isRuleName(name: string): boolean {
  return name === 'security-test' || /^security\/[\w-]+$/.test(name) || RULE_IDS.some((id) => namesRule(name, id));
}

export function namesRule(name: RuleName, rule: string): boolean {
  return name === rule || rule.endsWith(`/${name}`);
}
