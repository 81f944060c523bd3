// Selects rules by name, for the options `only` and `ignore`.
import type { Problem } from '../../../metamodel/support/ocl-error.js';
import { formatSuggestion } from '../../../metamodel/support/text-formatting.js';

/** Options that select rules. A pattern is a rule's name, in which `*` stands for any text. */
export interface RuleSelection {
  /**
   * If not empty, only the rules that match one of these patterns are checked. Structural checks, such as
   * multiplicities, always run.
   */
  readonly only?: readonly string[];
  /** The rules that match one of these patterns are neither checked nor listed as unchecked. */
  readonly ignore?: readonly string[];
}

/** Returns whether `pattern` matches all of the rule name `name`. `Class::rule` also matches `package::Class::rule`. */
export function matchesRuleName(pattern: string, name: string): boolean {
  const parts = pattern.split('*');
  if (matchesParts(parts, name)) return true;
  const separatorIndex = name.indexOf('::');
  return pattern.includes('::') && separatorIndex >= 0 && matchesRuleName(pattern, name.slice(separatorIndex + 2));
}

/**
 * Returns whether `text` matches a wildcard pattern, given as the literal pieces between its `*`s. Taking the leftmost
 * occurrence of each piece is always right, so no backtracking is needed.
 */
function matchesParts([prefix, ...rest]: readonly string[], text: string): boolean {
  const suffix = rest.pop();
  if (suffix === undefined) return text === prefix;
  let offset = text.startsWith(prefix) ? prefix.length : Infinity;
  for (const part of rest) offset = text.includes(part, offset) ? text.indexOf(part, offset) + part.length : Infinity;
  return offset + suffix.length <= text.length && text.endsWith(suffix);
}

export function isRuleSelected(name: string, { only = [], ignore = [] }: RuleSelection): boolean {
  const isMatch = (pattern: string): boolean => matchesRuleName(pattern, name);
  return (only.length === 0 || only.some(isMatch)) && !ignore.some(isMatch);
}

/** Returns an error for each pattern that matches none of the names that `listRuleNames` returns. */
export function collectPatternErrors(selection: RuleSelection, listRuleNames: () => readonly string[]): Problem[] {
  const patterns = (['only', 'ignore'] as const).flatMap((option) => {
    const value = selection[option] ?? [];
    if (!Array.isArray(value) || value.some((pattern) => typeof pattern !== 'string'))
      throw new TypeError(`\`${option}\` must be an array of rule names or patterns.`);
    return (value as string[]).map((pattern) => ({ option, pattern }));
  });
  const names = patterns.length > 0 ? listRuleNames() : [];
  return patterns
    .filter(({ pattern }) => !names.some((name) => matchesRuleName(pattern, name)))
    .map(({ option, pattern }) => ({
      message: `The ${option} pattern '${pattern}' matches no rule.${suggestPattern(pattern, names)}`,
    }));
}

export function suggestPattern(pattern: string, names: readonly string[]): string {
  const completedName = names.find((name) => name.split('::').includes(pattern));
  if (completedName)
    return ` Did you mean '${completedName.endsWith(`::${pattern}`) ? completedName : `${pattern}::*`}'?`;
  return formatSuggestion(pattern, [...names, ...names.map((name) => name.replace(/::[^:]*$/, '::*'))]);
}
