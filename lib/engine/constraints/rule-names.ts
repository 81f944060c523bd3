import { getQualifiedName, type Class } from '../../../metamodel/elements.js';
import { getOrCompute } from '../../../metamodel/support/cache.js';

interface NamedRule {
  readonly name: string;
  readonly context?: Class;
}

/**
 * Renames `Class::rule` to `package::Class::rule` in `lists` if same-named classes of different packages both have a
 * rule with that name.
 */
export function qualifyAmbiguousNames(...lists: NamedRule[][]): void {
  const contextsByName = new Map<string, Set<Class>>();
  for (const { name, context } of lists.flat())
    if (context) getOrCompute(contextsByName, name, () => new Set()).add(context);
  for (const rules of lists) {
    for (const [index, rule] of rules.entries()) {
      if (!rule.context?.package || contextsByName.get(rule.name)!.size === 1) continue;
      rules[index] = { ...rule, name: `${getQualifiedName(rule.context.package)}::${rule.name}` };
    }
  }
}
