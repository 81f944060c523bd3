import type { Problem } from '../../../../metamodel/support/ocl-error.js';
import { findRuleLevel } from '../../../engine/validation/rule-levels.js';
import { matchesRuleName, suggestPattern, type RuleSelection } from '../../../engine/validation/rule-selection.js';
import type { ConfiguredOptions } from './apply-config.js';

/** The result of matching the name patterns in a configuration's `rules` setting against a model's constraints. */
export interface ResolvedRuleSettings {
  /** The names of the constraints that the configuration turns `off`. */
  readonly disabledNames: readonly string[];
  /** An error for each pattern that matches no rule. */
  readonly errors: readonly Problem[];
}

export function resolveRuleSettings(
  { rules = [], usesProjectRules, only }: ConfiguredOptions & RuleSelection,
  listNames: () => readonly string[],
): ResolvedRuleSettings {
  const names = rules.length > 0 ? listNames() : [];
  const errors = (usesProjectRules ? rules : [])
    .filter(({ pattern }) => !names.some((name) => matchesRuleName(pattern, name)))
    .map(({ pattern, position }) => ({
      ...position,
      message: `The pattern '${pattern}' matches no rule.${suggestPattern(pattern, names)}`,
    }));
  return { disabledNames: names.filter((name) => findRuleLevel({ rules, only }, name) === 'off'), errors };
}
