// Applies the `rules` setting of a project's configuration file, which turns constraints off or overrides their
// severity. It changes the `ConstraintRegistry`, so it affects every command and not only validation.
import { INTEGER } from '../../../metamodel/types.js';
import { buildLiteral } from '../../ocl/type-checker/builders.js';
import { computeOnce } from '../../ocl/type-checker/routines.js';
import type { ConstraintRegistry, Rule } from '../constraints/constraint-registry.js';
import { matchesRuleName } from './rule-selection.js';

export type RuleLevel = 'error' | 'warning' | 'info' | 'off';

export interface RuleLevels {
  /**
   * Pairs of a rule name pattern, such as `Book::*`, and the severity (or `off`) for the rules that match it. If
   * several patterns match a rule, the last one applies.
   */
  readonly rules?: readonly { readonly pattern: string; readonly level: RuleLevel }[];
  /**
   * The patterns of the `only` option, which selects the rules to check. A rule that is listed here by its exact name
   * is checked even if `rules` sets it to `off`.
   */
  readonly only?: readonly string[];
}

/** The Integer that a constraint's severity expression yields for each severity, following Eclipse's convention. */
const SEVERITY_VALUES = { error: -1, warning: 1, info: 0 } as const;

export function findRuleLevel({ rules = [], only = [] }: RuleLevels, name: string): RuleLevel | undefined {
  const level = rules.findLast(({ pattern }) => matchesRuleName(pattern, name))?.level;
  return level === 'off' && only.includes(name) ? undefined : level;
}

/**
 * Removes from `registry` the constraints that `levels` sets to `off`, and overrides the severity of those that it sets
 * to `error`, `warning` or `info`.
 */
export function applyRuleLevels(registry: ConstraintRegistry, levels: RuleLevels): void {
  function removeDisabled(constraints: { readonly name: string }[]): void {
    for (const constraint of constraints.splice(0)) {
      if (findRuleLevel(levels, constraint.name) === 'off') registry.disabledNames.push(constraint.name);
      else constraints.push(constraint);
    }
  }
  function replaceSeverities<T extends Rule>(rules: T[]): void {
    for (const [index, rule] of rules.entries()) {
      const level = findRuleLevel(levels, rule.name);
      if (!level || level === 'off') continue;
      const severity = buildLiteral(SEVERITY_VALUES[level], INTEGER);
      rules[index] = { ...rule, getTypedBody: computeOnce(() => ({ ...rule.getTypedBody(), severity })) };
    }
  }
  [registry.invariants, registry.conditions, registry.unchecked].forEach(removeDisabled);
  [registry.invariants, registry.conditions].forEach(replaceSeverities);
}
