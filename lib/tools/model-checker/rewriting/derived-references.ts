// Evaluates the derived references that appear as edges in Henshin rules. States do not store their values, so each is
// computed from its OCL derivation.
import type { Feature } from '../../../../metamodel/elements.js';
import { isComputedInJava } from '../../../../metamodel/java-features.js';
import { createProblem } from '../../../../metamodel/support/diagnostics.js';
import { OclError } from '../../../../metamodel/support/ocl-error.js';
import { Collection } from '../../../../metamodel/values.js';
import { flattenPatterns, flattenRules, type Edge, type Rule } from '../../../../xmi/henshin/rule.js';
import type { ConstraintRegistry } from '../../../engine/constraints/constraint-registry.js';
import { checkQuery } from '../../../engine/evaluation/query.js';
import type { Dialect } from '../../../ocl/stdlib/dialect.js';
import type { Expr } from '../../../ocl/type-checker/typed-tree.js';
import { GraphSession } from '../checking/graph-session.js';
import type { PreservedOrder } from '../checking/order-analysis.js';
import { insertOrderGuards } from '../checking/order-guard.js';
import type { Graph } from '../graph/graph.js';
import type { InitialGraph } from '../graph/initial-graph.js';

/** Returns the distinct targets of a derived reference for the object `source`. */
export type TargetReader = (graph: Graph, source: number) => readonly number[];

/** Whether the value of `feature` is computed for some class, by the metamodel or by a Complete OCL document. */
export function isDerivedFeature({ members }: ConstraintRegistry, feature: Feature): boolean {
  if (feature.derivation || isComputedInJava(feature)) return true;
  return feature.owner.descendants.some((type) => members.findDerivation(feature, type) !== undefined);
}

/** Maps each edge of `rules` whose reference is derived to the type-checked OCL expression `self.reference`. */
export function buildDerivedEdgeReads(registry: ConstraintRegistry, rules: readonly Rule[]): Map<Edge, Expr> {
  const edges = rules
    .flatMap(flattenRules)
    .flatMap(({ lhs }) => flattenPatterns(lhs))
    .flatMap((pattern) => pattern.edges.filter(({ isDerived }) => isDerived));
  const checkRead = ({ name, owner }: Feature): Expr =>
    checkQuery(registry, `self._'${name}'`, { self: { name: 'self', type: owner } }).expr;
  return new Map(edges.map((edge) => [edge, checkRead(edge.feature)]));
}

/**
 * Compiles, for each rule edge in `reads`, the OCL read of its derived reference to a function that returns the targets
 * for a source object. That function throws an `OclError` if the derivation evaluates to `invalid`.
 */
export function createTargetReaders(
  reads: ReadonlyMap<Edge, Expr>,
  initial: InitialGraph,
  dialect: Dialect,
  preservedOrder: PreservedOrder,
): Map<Edge, TargetReader> {
  // The last argument evaluates temporal operators. It is never called, because a derivation cannot contain any.
  const session = new GraphSession(initial, dialect, () => false);
  const createReader = ({ feature, location }: Edge, read: Expr): TargetReader => {
    const guardedRead = insertOrderGuards(read, preservedOrder, true);
    return (graph, source) => {
      session.graph = graph;
      const value = session.createEvaluator(guardedRead, [source])();
      if (value === undefined) {
        const message = `The derived reference '${feature.name}' is invalid for ${session.getObjectName(source)}.`;
        throw new OclError(createProblem(location, message));
      }
      const targets = value instanceof Collection ? [...new Set(value.items)] : [value];
      return targets.filter((target): target is number => typeof target === 'number');
    };
  };
  return new Map([...reads].map(([edge, read]) => [edge, createReader(edge, read)]));
}
