import type { CollectionType, MapType, TupleType, Type } from '../../../../metamodel/elements.js';
import { ANY } from '../../../../metamodel/types.js';
import { BoxedObject, Collection, MapValue, Tuple, type Outcome, type Value } from '../../../../metamodel/values.js';
import { recursionState, runWithDeepRecursion } from '../../../ocl/runtime/deep-recursion.js';
import { serializeKey } from '../../../ocl/runtime/equality.js';
import { createMap, getMapEntries } from '../../../ocl/runtime/maps.js';
import type { Dialect } from '../../../ocl/stdlib/dialect.js';
import { getFreeVariables } from '../../../ocl/type-checker/traversal.js';
import type { Expr, ExprOf, Variable } from '../../../ocl/type-checker/typed-tree.js';
import type { Graph } from '../graph/graph.js';
import type { InitialGraph } from '../graph/initial-graph.js';
import type { Budget } from '../space/budget.js';
import { StateSpace, type Action } from '../space/state-space.js';
import { GraphSession } from './graph-session.js';
import { createPathQuery, PathSearch, type StateRole } from './path-search.js';
import { SearchRegion } from './search-region.js';

export interface TrackedValues {
  /**
   * The ids, in the current state and in ascending order, of the objects that the formula's variables refer to. Ids
   * below `fixedObjectCount` are omitted, because state canonicalization never renumbers those objects.
   */
  readonly trackedObjects: number[];
  /**
   * The values of the formula's variables, with each object `trackedObjects[i]` renumbered to `fixedObjectCount + i`.
   * Canonicalization preserves those ids, so the values stay valid in all successor states.
   */
  readonly values: readonly Outcome[];
}

export function trackObjects(
  values: readonly Outcome[],
  types: readonly Type[],
  fixedObjectCount: number,
): TrackedValues {
  const dynamicObjects = new Set<number>();
  const mapValues = (mapObject: (object: number) => number): Outcome[] =>
    values.map((value, index) =>
      value === undefined
        ? value
        : mapObjects(value, types[index], (object) => (object < fixedObjectCount ? object : mapObject(object))),
    );
  mapValues((object) => (dynamicObjects.add(object), object));
  const trackedObjects = [...dynamicObjects].sort((a, b) => a - b);
  return {
    trackedObjects,
    values:
      trackedObjects.length === 0 ? values : mapValues((object) => fixedObjectCount + trackedObjects.indexOf(object)),
  };
}

function mapObjects(value: Value, type: Type, mapObject: (object: number) => number): Value {
  if (typeof value === 'number') return type.kind === 'class' ? mapObject(value) : value;
  if (value instanceof BoxedObject) return new BoxedObject(mapObject(value.object as number));
  const mapPart = (inner: Value, innerType: Type | undefined): Value => mapObjects(inner, innerType ?? ANY, mapObject);
  if (value instanceof Collection) {
    return new Collection(
      value.kind,
      value.items.map((item: Value) => mapPart(item, (type as CollectionType).element)),
    );
  }
  if (value instanceof Tuple) {
    return new Tuple(
      value.names,
      value.values.map((partValue, index) => mapPart(partValue, (type as Partial<TupleType>).parts?.[index].type)),
    );
  }
  if (!(value instanceof MapValue)) return value;
  return createMap(
    getMapEntries(value).map(([key, partValue]) => [
      mapPart(key, (type as MapType).key),
      mapPart(partValue, (type as MapType).value),
    ]),
  );
}

type Temporal = ExprOf<'temporal'>;

export type Environment = ReadonlyMap<Variable, Outcome>;

/**
 * The working storage for evaluating one temporal operator of a formula. Evaluations of the same operator never nest,
 * so they all share one `graph` to decode states into and one `region` to hold the search queue.
 */
interface OperatorContext {
  readonly variables: readonly Variable[];
  /** The path searches for this operator, with their cached results, keyed by the values of its free `variables`. */
  readonly searches: Map<string, PathSearch>;
  readonly graph: Graph;
  readonly region: SearchRegion;
}

/** A temporal operator bound to variable values and to a start state. */
export interface OperatorInstance {
  readonly search: PathSearch;
  /**
   * The id, in `search.space`, of the state in which the temporal operator is evaluated. Storing a state renumbers its
   * objects for symmetry reduction; `trackedObjects` has the original ids of the objects that the operator's free
   * variables hold.
   */
  readonly state: number;
  readonly trackedObjects: readonly number[];
}

const MAX_CACHED_SEARCHES = 50_000;

/** Evaluates formulas of cOCL (OCL extended with CTL operators), exploring the state space on demand. */
export class TemporalChecker {
  readonly session: GraphSession;
  /**
   * The state spaces, indexed by the number of objects that they exempt from symmetry reduction. In
   * `Box.allInstances()->forAll(b | Always Globally b.isOpen)`, `b` must denote the same object in every state, so the
   * operator is evaluated in `spaces[1]`.
   */
  private readonly spaces: StateSpace[] = [];
  private readonly operatorContexts = new Map<Temporal, OperatorContext>();
  /**
   * The stored state that `session.graph` was decoded from, if any. A nested temporal operator starts from it without
   * canonicalizing the graph again.
   */
  private loadedState: { space: StateSpace; state: number } | undefined;

  constructor(
    readonly initial: InitialGraph,
    private readonly actions: readonly Action[],
    dialect: Dialect,
    readonly budget: Budget,
  ) {
    this.session = new GraphSession(initial, dialect, (formula, values) => this.evaluateTemporal(formula, values));
    this.getSpace(0).internState(initial.graph, []);
  }

  getSpace(trackedObjectCount: number): StateSpace {
    return (this.spaces[trackedObjectCount] ??= new StateSpace(
      this.initial.graph,
      this.actions,
      trackedObjectCount,
      this.budget,
    ));
  }

  evaluateExpr(expr: Expr, environment: Environment, graph: Graph): Outcome {
    return this.runInGraph(
      graph,
      undefined,
      this.session.createEvaluator(expr, getFreeVariableValues(expr, environment)),
    );
  }

  instantiateOperator(formula: Temporal, environment: Environment, graph: Graph): OperatorInstance {
    return this.runInGraph(graph, undefined, () =>
      this.resolveInstance(formula, getFreeVariableValues(formula, environment)),
    );
  }

  private evaluateTemporal(formula: Temporal, values: readonly Outcome[]): boolean {
    const { search, state } = this.resolveInstance(formula, values);
    const hasPath =
      formula.operator === 'Next'
        ? search.findGoalSuccessor(state) !== undefined
        : search.hasPathFrom(state, this.getOperatorContext(formula).region);
    return hasPath === (formula.quantifier === 'Exists');
  }

  private resolveInstance(formula: Temporal, variableValues: readonly Outcome[]): OperatorInstance {
    const { variables, searches } = this.getOperatorContext(formula);
    const { graph } = this.session;
    const { trackedObjects, values } = trackObjects(
      variableValues,
      variables.map(({ type }) => type),
      graph.frame.fixedObjectCount,
    );
    const space = this.getSpace(trackedObjects.length);
    const isLoadedState =
      this.loadedState?.space === space &&
      trackedObjects.every((object, index) => object === space.trackedObjects[index]);
    const state = isLoadedState ? this.loadedState!.state : space.internState(graph, trackedObjects);
    const key = values.map((value) => (value === undefined ? '' : serializeKey(value))).join();
    let search = searches.get(key);
    if (!search) {
      if (searches.size >= MAX_CACHED_SEARCHES) searches.clear();
      searches.set(key, (search = this.createSearch(formula, values, space)));
    }
    return { search, state, trackedObjects };
  }

  private createSearch(formula: Temporal, values: readonly Outcome[], space: StateSpace): PathSearch {
    const { variables, graph } = this.getOperatorContext(formula);
    const environment = new Map(variables.map((variable, index) => [variable, values[index]]));
    const operands = formula.operands.map((operand) => {
      const evaluate = this.session.createEvaluator(operand, getFreeVariableValues(operand, environment));
      return () => evaluate() === true;
    });
    const { classifyState, acceptsMaximalPath } = createPathQuery(formula, operands);
    return new PathSearch(space, acceptsMaximalPath, (state): StateRole => {
      this.budget.checkClock();
      space.loadState(state, graph);
      return this.runInGraph(graph, { space, state }, classifyState);
    });
  }

  private runInGraph<T>(graph: Graph, loadedState: TemporalChecker['loadedState'], evaluate: () => T): T {
    const [outerGraph, outerLoadedState, outerCallResults] = [
      this.session.graph,
      this.loadedState,
      recursionState.results,
    ];
    this.session.graph = graph;
    this.loadedState = loadedState;
    // Clear the memoized results of recursive OCL calls, because they were computed in another state.
    recursionState.results = undefined;
    try {
      return runWithDeepRecursion(evaluate);
    } finally {
      this.session.graph = outerGraph;
      this.loadedState = outerLoadedState;
      recursionState.results = outerCallResults;
    }
  }

  private getOperatorContext(formula: Temporal): OperatorContext {
    let context = this.operatorContexts.get(formula);
    if (!context) {
      const variables = [...getFreeVariables(formula)];
      context = { variables, searches: new Map(), graph: this.initial.graph.clone(), region: new SearchRegion() };
      this.operatorContexts.set(formula, context);
    }
    return context;
  }
}

function getFreeVariableValues(expr: Expr, environment: Environment): Outcome[] {
  return [...getFreeVariables(expr)].map((variable) => environment.get(variable));
}
