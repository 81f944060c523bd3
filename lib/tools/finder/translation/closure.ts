// Translates OCL's `closure` iterator as reachability in a graph whose edges each exist under a SAT literal.
import { isOrdered } from '../../../../metamodel/types.js';
import type { Value } from '../../../../metamodel/values.js';
import { getCollectionType } from '../../../ocl/type-checker/builders.js';
import type { ExprOf } from '../../../ocl/type-checker/typed-tree.js';
import { FALSE, not, ResourceLimitError, TRUE, type Lit } from '../logic/circuit.js';
import { areAllOneHot } from '../terms/equality.js';
import { flattenCases, restrictCases } from '../terms/merge.js';
import { sortCases } from '../terms/numbers.js';
import {
  createCollection,
  createConstant,
  failIf,
  getCaseKey,
  encodeIsValue,
  mergeCasesByValue,
  UntranslatableError,
  type Case,
  type CollectionTerm,
  type GuardedTerm,
  type Term,
  type TermCircuit,
} from '../terms/term.js';
import { extendBindings, type Bindings, type Translator } from './translator.js';

const MAX_REACHABLE_VALUES = 2_000;

interface GraphNode {
  readonly value: Value;
  readonly successors: readonly Case[];
  readonly invalid: Lit;
}

export function translateClosure(
  translator: Translator,
  expr: ExprOf<'iteration'>,
  source: CollectionTerm,
  bindings: Bindings,
): Term {
  const { circuit } = translator;
  const starts = getDefinedValues(circuit, source.items);
  const nodesByKey = new Map<unknown, GraphNode>();
  for (const pending = [...starts]; pending.length > 0;) {
    const value = pending.pop()!.value as Value;
    if (nodesByKey.has(getCaseKey(value))) continue;
    if (nodesByKey.size >= MAX_REACHABLE_VALUES)
      throw new ResourceLimitError('size', `A closure may reach more than ${MAX_REACHABLE_VALUES} values.`);
    const body = translator.translateTerm(
      expr.body,
      extendBindings(bindings, expr.variable, createConstant(value)),
      true,
    );
    const successors = getDefinedValues(
      circuit,
      body.form === 'collection' ? restrictCases(circuit, not(body.isNull), body.items) : [{ when: TRUE, value: body }],
    );
    nodesByKey.set(getCaseKey(value), { value, successors, invalid: encodeIsValue(body, undefined) });
    pending.push(...successors);
  }
  const nodes = sortCases([...nodesByKey.values()]);
  const nodeIndexes = new Map(nodes.map(({ value }, index) => [getCaseKey(value), index]));
  const toAdjacencyRow = (cases: readonly Case[]): AdjacencyRow =>
    new Map(cases.map(({ when, value }) => [nodeIndexes.get(getCaseKey(value))!, when]));
  const rows = nodes.map(({ successors }) => toAdjacencyRow(successors));
  const reached = encodeReachability(circuit, rows, toAdjacencyRow(starts));
  const items = nodes.map(({ value }, index) => ({ when: reached[index], value: createConstant(value) }));
  const invalid = circuit.orAll(items.map(({ when }, index) => circuit.and(when, nodes[index].invalid)));
  const kind = getCollectionType(expr).collection;
  return failIf(circuit, invalid, createCollection(circuit, kind, items, isOrdered(kind)));
}

function getDefinedValues(circuit: TermCircuit, items: readonly GuardedTerm[]): Case[] {
  if (!areAllOneHot(items))
    throw new UntranslatableError("a 'closure' over collections, tuples or Integers of a wide range");
  return mergeCasesByValue(circuit, flattenCases(circuit, items)).filter(
    ({ value }) => value !== null && value !== undefined,
  );
}

/**
 * The outgoing edges of one graph node: maps the index of each target node to the literal that is true if the edge
 * exists.
 */
type AdjacencyRow = Map<number, Lit>;

/**
 * Returns, for each node of the graph with the adjacency `rows`, the condition that it is a start node or is reachable
 * from one. `startRow` maps a node index to the condition that it is a start node.
 */
function encodeReachability(circuit: TermCircuit, rows: AdjacencyRow[], startRow: AdjacencyRow): Lit[] {
  const order = sortTopologically(rows);
  if (!order) {
    const paths = computeTransitiveClosure(circuit, rows);
    return rows.map((_, to) =>
      circuit.orAll(
        [...startRow].map(([from, when]) => (from === to ? when : circuit.and(when, paths[from].get(to) ?? FALSE))),
      ),
    );
  }
  const reached = rows.map((_, index) => startRow.get(index) ?? FALSE);
  for (const from of order)
    for (const [to, when] of rows[from]) reached[to] = circuit.or(reached[to], circuit.and(reached[from], when));
  return reached;
}

/** Returns the node indexes in topological order, or `undefined` if the graph has a cycle. */
function sortTopologically(rows: readonly AdjacencyRow[]): number[] | undefined {
  const inDegrees = rows.map(() => 0);
  for (const row of rows) for (const to of row.keys()) inDegrees[to]++;
  const order = [...rows.keys()].filter((index) => inDegrees[index] === 0);
  for (const from of order) for (const to of rows[from].keys()) if (--inDegrees[to] === 0) order.push(to);
  return order.length === rows.length ? order : undefined;
}

const closureCache = new WeakMap<TermCircuit, Map<string, AdjacencyRow[]>>();

/**
 * Computes the transitive closure of the adjacency `rows` with Warshall's algorithm. The result is cached, because an
 * invariant that uses `closure` is translated once per object, each time with the same graph.
 */
function computeTransitiveClosure(circuit: TermCircuit, rows: AdjacencyRow[]): AdjacencyRow[] {
  if (!closureCache.has(circuit)) closureCache.set(circuit, new Map());
  const [cache, key] = [closureCache.get(circuit)!, rows.map((row) => [...row].join()).join(';')];
  if (cache.has(key)) return cache.get(key)!;
  rows.forEach((middleRow, middle) => {
    rows.forEach((row, from) => {
      const toMiddle = row.get(middle);
      if (toMiddle === undefined || from === middle) return;
      circuit.checkDeadline();
      for (const [to, when] of middleRow) {
        if (to !== middle && to !== from) row.set(to, circuit.or(row.get(to) ?? FALSE, circuit.and(toMiddle, when)));
      }
    });
  });
  cache.set(key, rows);
  return rows;
}
