// Collects the literals, regular expressions and String operations that constraints use with each attribute. The finder
// derives from them which values to try for the attribute, such as 17, 18 and 19 for `age >= 18`.
import type { Feature } from '../../../../metamodel/elements.js';
import { STRING } from '../../../../metamodel/types.js';
import type { Value } from '../../../../metamodel/values.js';
import { isNumeric } from '../../../ocl/runtime/numbers.js';
import { forEachChild } from '../../../ocl/type-checker/traversal.js';
import type { Expr, Routine } from '../../../ocl/type-checker/typed-tree.js';

/**
 * The literals, regular expressions and String operations that occur in the constraints that read the attributes
 * `features`. Attributes share one `Hints` if they occur in the same constraint and have the same kind of type (number,
 * String, etc.), since the constraint may compare them.
 */
export interface Hints {
  readonly features: Set<Feature>;
  readonly literals: Set<Value>;
  readonly patterns: Set<string>;
  /** The names of the operations, such as `size` or `toUpper`, that the constraints call on Strings. */
  readonly stringOperations: Set<string>;
}

const createEmptyHints = (): Hints => ({
  features: new Set(),
  literals: new Set(),
  patterns: new Set(),
  stringOperations: new Set(),
});

function getSort({ type }: Feature): string | undefined {
  if (type?.kind === 'class') return undefined;
  const primitive = type?.kind === 'datatype' ? type.primitive : 'other';
  return ['Integer', 'UnlimitedNatural', 'Real', 'ExactReal'].includes(primitive) ? 'number' : primitive;
}

/**
 * Maps each attribute that `expressions` read to the literals, regular expressions and String operations that are used
 * together with it.
 */
export function collectHintsByFeature(expressions: readonly Expr[]): Map<Feature, Hints> {
  const byFeature = new Map<Feature, Hints>();
  for (const expressionHints of expressions.map(collectHints)) {
    const features = [...expressionHints.features].filter(getSort);
    for (const sort of new Set(features.map(getSort))) {
      const sameSortFeatures = features.filter((feature) => getSort(feature) === sort);
      const sources = [
        { ...expressionHints, features: new Set(sameSortFeatures) },
        ...new Set(sameSortFeatures.flatMap((feature) => byFeature.get(feature) ?? [])),
      ];
      const mergeSets = <T>(getSet: (hints: Hints) => Set<T>): Set<T> =>
        new Set(sources.flatMap((source) => [...getSet(source)]));
      const merged: Hints = {
        features: mergeSets((source) => source.features),
        literals: mergeSets((source) => source.literals),
        patterns: mergeSets((source) => source.patterns),
        stringOperations: mergeSets((source) => source.stringOperations),
      };
      for (const feature of merged.features) byFeature.set(feature, merged);
    }
  }
  return byFeature;
}

export function getFeatureHints(feature: Feature, hints: ReadonlyMap<Feature, Hints>): Hints | undefined {
  const facets = feature.type?.kind === 'datatype' ? feature.type.facets : undefined;
  if (!facets) return hints.get(feature);
  const base = hints.get(feature) ?? { ...createEmptyHints(), features: new Set([feature]) };
  const { patterns = [], enumeration = [], ...limits } = facets;
  return {
    features: base.features,
    literals: new Set([...base.literals, ...enumeration, ...Object.values(limits).filter((limit) => limit != null)]),
    patterns: new Set([...base.patterns, ...patterns]),
    stringOperations: new Set([...base.stringOperations, 'size']),
  };
}

function collectHints(root: Expr): Hints {
  const hints = createEmptyHints();
  const visited = new Set<Routine>();
  const visitExpression = (expr: Expr): void => {
    if (expr.kind === 'feature') hints.features.add(expr.feature);
    else if (expr.kind === 'literal') {
      if (typeof expr.value === 'string' || (expr.value != null && isNumeric(expr.value)))
        hints.literals.add(expr.value);
    } else if (expr.kind === 'invoke' && !visited.has(expr.routine) && !expr.routine.isAbstract) {
      visited.add(expr.routine);
      pending.push(expr.routine.getBody());
    } else if (expr.kind === 'iteration' && expr.iterator === 'sortedBy' && expr.body.type === STRING) {
      hints.stringOperations.add('<');
    } else if (expr.kind === 'call' && expr.name === '-' && expr.operands.length === 1) {
      const [operand] = expr.operands;
      if (operand.kind === 'literal' && typeof operand.value === 'number') hints.literals.add(0 - operand.value);
    } else if (expr.kind === 'call' && expr.operands[0].type === STRING) {
      hints.stringOperations.add(expr.name);
      const pattern = expr.operands[1];
      if (expr.name === 'matches' && pattern.kind === 'literal' && typeof pattern.value === 'string') {
        hints.patterns.add(pattern.value);
        return visitExpression(expr.operands[0]);
      }
    }
    forEachChild(expr, visitExpression);
  };
  const pending = [root];
  for (const expr of pending) visitExpression(expr);
  return hints;
}
