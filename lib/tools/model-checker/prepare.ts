// Reads and validates the rules, formulas and options of an exploration, before any state is expanded.
import { conforms } from '../../../metamodel/conformance.js';
import type { Operation } from '../../../metamodel/elements.js';
import type { ObjectId } from '../../../metamodel/state/pages.js';
import type { State } from '../../../metamodel/state/state.js';
import { createProblem } from '../../../metamodel/support/diagnostics.js';
import { collectErrors, OclError, type Problem } from '../../../metamodel/support/ocl-error.js';
import { createOclText } from '../../../metamodel/support/source.js';
import { formatSuggestion } from '../../../metamodel/support/text-formatting.js';
import { BOOLEAN, formatType } from '../../../metamodel/types.js';
import { readHenshin } from '../../../xmi/henshin/read-henshin.js';
import type { Rule } from '../../../xmi/henshin/rule.js';
import type { ConstraintRegistry } from '../../engine/constraints/constraint-registry.js';
import { checkQuery, type CheckedQuery, type QueryContext } from '../../engine/evaluation/query.js';
import { resolveObject } from '../../model/arguments.js';
import type { Model } from '../../model/model.js';
import { getCore } from '../../model/model-core.js';
import { buildVariableRead } from '../../ocl/type-checker/builders.js';
import { collectReachableRoutines, containsNode, getFreeVariables } from '../../ocl/type-checker/traversal.js';
import { getExprLocation, type Expr, type Variable } from '../../ocl/type-checker/typed-tree.js';
import { analyzePreservedOrder } from './checking/order-analysis.js';
import { insertOrderGuards } from './checking/order-guard.js';
import { TemporalChecker, type Environment } from './checking/temporal-checker.js';
import { createInitialGraph } from './graph/initial-graph.js';
import { CallExecutor } from './operations/call-executor.js';
import { computeOperationEffects } from './operations/operation-effects.js';
import {
  getRuleName,
  listScopeKeys,
  listSoilOperations,
  resolveArgumentDomains,
} from './operations/operation-rules.js';
import { StateChecker } from './operations/state-checker.js';
import type { ExploreOptions } from './options.js';
import { compileRule } from './rewriting/compile-rule.js';
import { buildDerivedEdgeReads, createTargetReaders, isDerivedFeature } from './rewriting/derived-references.js';
import { computeRuleEffects, createUnrestrictedEffects } from './rewriting/effects.js';
import { createFunctionAction } from './rewriting/function-action.js';
import { assertScopeKeysKnown, resolveInputParameters } from './rewriting/input-parameters.js';
import { Budget } from './space/budget.js';
import type { Action } from './space/state-space.js';

export function typeCheckProperty(
  registry: ConstraintRegistry,
  text: string,
  name: string,
  self: Variable | undefined,
  globals?: QueryContext['globals'],
): CheckedQuery {
  const query = checkQuery(registry, createOclText({ name, text }), { self, globals, temporal: true });
  const { type } = query.expr;
  if (conforms(type, BOOLEAN)) return query;
  throw new OclError(
    createProblem(
      getExprLocation(query.expr),
      `A property must be a Boolean, but this is of type ${formatType(type)}.`,
    ),
  );
}

export interface DeclaredRules {
  readonly henshinRules: ReturnType<typeof readHenshin>;
  /**
   * The operations with a SOIL body, whose calls are the transitions. Empty if Henshin rules or JavaScript functions
   * define the transitions instead.
   */
  readonly soilOperations: Operation[];
  /**
   * The names that the `rules` option can select: those of the Henshin rules, the JavaScript transition functions and
   * the operations with a SOIL body, without duplicates.
   */
  readonly names: string[];
}

/**
 * Returns the Henshin rules and SOIL operations that an exploration of `model` can apply. `functionNames` are the names
 * of the JavaScript functions in the `transitions` option.
 */
export function findDeclaredRules(model: Model, functionNames: readonly string[] = []): DeclaredRules {
  const {
    workspace: { henshinSources, metamodel },
    engine,
  } = getCore(model);
  const henshinRules = henshinSources.flatMap((source) =>
    readHenshin(source, metamodel, (feature) => isDerivedFeature(engine.registry, feature)),
  );
  const soilOperations = henshinSources.length + functionNames.length > 0 ? [] : listSoilOperations(metamodel);
  const names = [...henshinRules.map(({ name }) => name), ...functionNames, ...soilOperations.map(getRuleName)];
  return { henshinRules, soilOperations, names: [...new Set(names)] };
}

/**
 * Reads the Henshin rules named in `requestedNames`, or all if it is `undefined`. Throws an `OclError` for a name that
 * is not that of a rule, transition function or operation.
 */
function selectRules({ henshinRules, names }: DeclaredRules, requestedNames: readonly string[] | undefined): Rule[] {
  if (names.length === 0)
    throw new OclError({
      message: 'There are no rules to apply. Name a .henshin file that has some, or give an operation a SOIL body.',
    });
  for (const name of requestedNames ?? []) {
    if (names.includes(name)) continue;
    throw new OclError({
      message: `There is no rule '${name}'.${formatSuggestion(name, names) || ` There are: ${names.join(', ')}.`}`,
    });
  }
  const selected = henshinRules.filter(({ name }) => requestedNames?.includes(name) ?? true);
  return mapCollectingErrors(selected, (rule) => rule.read());
}

/** Maps `items` with `transform`, continuing after errors, and then throws one `OclError` with all the problems. */
export function mapCollectingErrors<T, R>(items: readonly T[], transform: (item: T, index: number) => R): R[] {
  const problems: Problem[] = [];
  const results = items.flatMap((item, index) => collectErrors(problems, () => [transform(item, index)]) ?? []);
  if (problems.length > 0) throw new OclError(...problems);
  return results;
}

export interface PreparedExploration {
  readonly checker: TemporalChecker;
  readonly formulas: readonly Expr[];
  readonly environment: Environment;
  readonly warnings: Problem[];
  /** Checks the invariants of each state. Present only if the transitions are calls of operations with a SOIL body. */
  readonly stateChecker?: StateChecker;
}

export function prepareExploration(model: Model, options: ExploreOptions): PreparedExploration {
  const { state, workspace } = getCore(model);
  const { registry } = getCore(model).engine;
  const { properties = [], transitions = {}, scope = {} } = options;
  if (model.errors.length > 0) throw new OclError(...model.errors);
  const budget = new Budget(options);
  const declaredRules = findDeclaredRules(model, Object.keys(transitions));
  const rules = selectRules(declaredRules, options.rules);
  const operations = declaredRules.soilOperations.filter(
    (operation) => options.rules?.includes(getRuleName(operation)) ?? true,
  );
  const hasOperations = operations.length > 0;
  if (hasOperations) assertStartScriptSucceeded(model);
  const functions = Object.entries(transitions).filter(([name]) => options.rules?.includes(name) ?? true);
  if (workspace.metamodelsAreData && rules.some((rule) => rule.lhs.nodes.some(({ type }) => !type.package.builtIn))) {
    throw new OclError({ message: 'There is no initial state. Name an instance of the metamodel too.' });
  }

  const root = findSelfObject(model, options);
  const self = root === undefined ? undefined : { name: 'self', type: state.getClass(root) };
  const boundObjects = new Map<Variable, ObjectId>();
  const globals = hasOperations
    ? (name: string): Expr | undefined => bindNamedObject(state, name, boundObjects)
    : undefined;
  const queries = mapCollectingErrors(properties, (text, index) =>
    typeCheckProperty(registry, text, `<property ${index + 1}>`, self, globals),
  );
  const formulas = queries.map(({ expr }) => expr);
  const derivedReads = buildDerivedEdgeReads(registry, rules);
  const includeMetaObjects = [...formulas, ...derivedReads.values()]
    .flatMap((formula) => [formula, ...collectReachableRoutines(formula).map((routine) => routine.getBody())])
    .some((body) => containsNode(body, (expr) => expr.kind === 'reflect' && expr.query === 'metaObject'));

  const effects = hasOperations
    ? computeOperationEffects(state.metamodel)
    : functions.length > 0
      ? createUnrestrictedEffects(rules, state.metamodel)
      : computeRuleEffects(rules, state.metamodel);
  if (self && (!hasOperations || formulas.some((formula) => getFreeVariables(formula).has(self))))
    boundObjects.set(self, root!);
  const extraFixedObjects = hasOperations || functions.length > 0 ? [...boundObjects.values()] : [];
  // In an OCL dialect where an unassigned collection is null, states record which collections have been assigned.
  // Applying a Henshin rule does not update that record, so it is kept only if there are no Henshin rules.
  const tracksAssignment = registry.dialect.unsetCollectionIsNull && rules.length === 0;
  const initial = createInitialGraph(state, { effects, extraFixedObjects, includeMetaObjects, tracksAssignment });
  const executor = hasOperations ? new CallExecutor(initial, registry, budget) : undefined;
  const preservedOrder = analyzePreservedOrder(initial, effects);
  const targetReaders = createTargetReaders(derivedReads, initial, registry.dialect, preservedOrder);
  assertScopeKeysKnown(scope, rules, operations.flatMap(listScopeKeys), state.metamodel);
  const { valueTable } = initial.graph.frame.layout;
  const actions = [
    ...mapCollectingErrors(rules, (rule) => ({
      name: rule.name,
      forEachResult: compileRule(rule, {
        initialGraph: initial.graph,
        budget,
        inputs: resolveInputParameters(rule, scope, valueTable),
        targetReaders,
      }),
    })),
    ...functions.map(([name, transition]) => createFunctionAction(name, transition, model, initial, budget)),
    ...mapCollectingErrors(operations, (operation) =>
      executor!.createAction(operation, resolveArgumentDomains(operation, scope, valueTable)),
    ),
  ];
  return {
    checker: new TemporalChecker(initial, mergeActionsByName(actions), registry.dialect, budget),
    formulas: formulas.map((formula) => insertOrderGuards(formula, preservedOrder)),
    environment: new Map([...boundObjects].map(([variable, object]) => [variable, initial.graphIds.get(object)!])),
    stateChecker: executor && new StateChecker(model, initial, effects, executor),
    warnings: queries.flatMap(({ warnings }) => warnings),
  };
}

/**
 * The start script is the SOIL script that builds the initial state. Throws an `OclError` that lists each of its calls
 * that violated a precondition, a postcondition or a protocol state machine.
 */
function assertStartScriptSucceeded(model: Model): void {
  const problems = (getCore(model).workspace.callResults?.violations ?? [])
    .filter(({ severity }) => severity === 'error')
    .map(({ file, line, constraint, message }) => ({
      file,
      line,
      message: `The start script failed at ${constraint}: ${message}`,
    }));
  if (problems.length > 0) throw new OclError(...problems);
}

/**
 * Resolves an object name used in a formula: creates a variable for the object called `name`, records the pair in
 * `boundObjects`, and returns an expression that reads the variable. Returns `undefined` if there is no such object.
 */
function bindNamedObject(state: State, name: string, boundObjects: Map<Variable, ObjectId>): Expr | undefined {
  const object = state.getObjects().find((candidate) => state.getLabel(candidate) === name);
  if (object === undefined) return undefined;
  const variable = { name, type: state.getClass(object) };
  boundObjects.set(variable, object);
  return buildVariableRead(variable);
}

function findSelfObject(model: Model, { self }: ExploreOptions): ObjectId | undefined {
  const { state } = getCore(model);
  if (self !== undefined) return resolveObject(state, self);
  return state.data.documents.find(({ role, roots }) => role === 'named' && roots.length > 0)?.roots[0];
}

/**
 * Merges the successor functions (`actions`) that share a name, such as those of overloaded operations, into one that
 * yields the successors of all of them.
 */
function mergeActionsByName(actions: readonly Action[]): Action[] {
  return [...new Set(actions.map(({ name }) => name))].map((name) => {
    const sameNameActions = actions.filter((action) => action.name === name);
    return {
      name,
      forEachResult: (graph, visit, onFailure) =>
        sameNameActions.forEach((action) => action.forEachResult(graph, visit, onFailure)),
    };
  });
}
