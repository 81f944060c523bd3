// Collects the numeric limits that invariants such as `age >= 18` put on attributes.
import type { Feature } from '../../../../metamodel/elements.js';
import type { Rule } from '../../../engine/constraints/constraint-registry.js';
import { splitClause } from '../quantifiers/clauses.js';

/** Inclusive limits, which may be infinite. */
export interface NumericLimits {
  readonly min: number;
  readonly max: number;
}

export const NO_LIMITS: NumericLimits = { min: -Infinity, max: Infinity };

/**
 * Returns the range of each attribute that `invariants` compare with an Integer literal unconditionally, for every
 * object that has the attribute. For example, `inv: age >= 18` gives `age` the minimum 18.
 */
export function collectAttributeLimits(invariants: readonly Rule[]): Map<Feature, NumericLimits> {
  const limits = new Map<Feature, NumericLimits>();
  for (const rule of invariants.filter(({ isExistential }) => !isExistential)) {
    const clauses = splitClause({ quantifiers: [], body: rule.getTypedBody().condition, expected: true });
    for (const { quantifiers, body, expected } of clauses) {
      if (quantifiers.length > 0 || expected !== true || body.kind !== 'call' || !/^([<>]=?|=)$/.test(body.name))
        continue;
      const isReversed = body.operands[0].kind === 'literal';
      const [read, literal] = isReversed ? body.operands.toReversed() : body.operands;
      if (read.kind !== 'feature' || read.source.kind !== 'variable' || read.feature.owner !== rule.context) continue;
      if (literal.kind !== 'literal' || !Number.isInteger(literal.value)) continue;
      const [limit, gap] = [literal.value as number, Number(!body.name.endsWith('='))];
      const [isLower, isUpper] = (isReversed ? ['<', '>'] : ['>', '<']).map((sign) =>
        [sign, '='].includes(body.name[0]),
      );
      const { min, max } = limits.get(read.feature) ?? NO_LIMITS;
      limits.set(read.feature, {
        min: isLower ? Math.max(min, limit + gap) : min,
        max: isUpper ? Math.min(max, limit - gap) : max,
      });
    }
  }
  return limits;
}
