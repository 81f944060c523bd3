// Resolves and validates the options of `find` against the model.
import { isDerived } from '../../../metamodel/associations.js';
import { findObject } from '../../../metamodel/identity/object-names.js';
import { Draft } from '../../../metamodel/state/draft.js';
import type { ObjectId } from '../../../metamodel/state/pages.js';
import type { State } from '../../../metamodel/state/state.js';
import { collectErrors, OclError, type Problem } from '../../../metamodel/support/ocl-error.js';
import { formatSuggestion } from '../../../metamodel/support/text-formatting.js';
import { BOOLEAN, formatType } from '../../../metamodel/types.js';
import type { Rule } from '../../engine/constraints/constraint-registry.js';
import { checkQuery } from '../../engine/evaluation/query.js';
import { createModel, type Model } from '../../model/model.js';
import { getCore, getLoadSummary } from '../../model/model-core.js';
import {
  buildCall,
  buildExtent,
  buildIf,
  buildIterationNode,
  buildLet,
  buildVariableRead,
  TRUE,
} from '../../ocl/type-checker/builders.js';
import type { Expr, Variable } from '../../ocl/type-checker/typed-tree.js';
import { readConfiguration } from './configuration/configuration.js';
import type { FindOptions } from './find-types.js';
import { overrideScope, parseBounds, type Bounds } from './scope/bounds.js';

/**
 * A Boolean OCL expression without `self`, such as `ada.age > 18`. `objects` maps each free variable, here `ada`, to
 * the input object that it names.
 */
export interface Statement {
  readonly text: string;
  readonly expr: Expr;
  readonly objects: ReadonlyMap<Variable, ObjectId>;
}

export interface FindRequest {
  /** The metamodel and constraints, with the partial state: the objects that every instance must contain. */
  readonly model: Model;
  readonly bounds: Bounds;
  readonly invariants: readonly Rule[];
  readonly requirements: readonly Statement[];
  /**
   * The invariant or expression given as the `follows` option. The instance to find is a counterexample that violates
   * it.
   */
  readonly negatedProperty?: Rule | Statement;
  /** The syntax and type errors in invariants that the user chose to ignore. They do not make `find` fail. */
  readonly ignoredErrors: readonly Problem[];
  readonly warnings: readonly Problem[];
  readonly forbidsAggregationCycles: boolean;
  /**
   * Whether the instance should have an object of every class. True if the user gave no object counts, no input objects
   * and no property to refute.
   */
  readonly needsEachClass: boolean;
}

export function createFindRequest(
  inputModel: Model,
  { scope = {}, require = [], ignore = [], follows, configuration: source }: FindOptions,
): FindRequest {
  const { engine, workspace } = getCore(inputModel);
  if (inputModel.errors.length > 0) throw new OclError(...inputModel.errors);
  const base = workspace.metamodelsAreData ? workspace.loadInstances([]) : workspace;
  const allInvariants = engine.registry.invariants;
  const partialState = removeDerivedLinks(base.state);
  const configuration = source && readConfiguration(source, partialState, allInvariants);
  const model = createModel(
    engine,
    { ...base, state: configuration?.state ?? partialState },
    getCore(inputModel).loadMs,
  );
  const [dangling] = getCore(model).state.data.dangling;
  if (dangling)
    throw new OclError({ message: `The partial state refers to '${dangling.href}', which cannot be found.` });

  const isName =
    follows !== undefined && (/^[^\s.()]+$/.test(follows) || allInvariants.some(({ name }) => name === follows));
  const negatedProperty =
    follows === undefined
      ? undefined
      : isName
        ? resolveInvariant(allInvariants, follows)
        : parseStatement(model, follows);
  const ignored = [
    ...ignore.map((name) => resolveInvariant(allInvariants, name)),
    ...(configuration?.inactiveInvariants ?? []),
  ];
  const negated = configuration?.negatedInvariants.filter((rule) => !ignored.includes(rule)) ?? [];
  const ignoredErrors = ignored.flatMap((rule) => collectProblems(rule.getTypedBody));
  const errors = [...getLoadSummary(getCore(inputModel)).errors, ...engine.registry.collectErrors()].filter(
    (problem) => !ignoredErrors.includes(problem),
  );
  if (errors.length > 0) throw new OclError(...errors);
  const bounds = parseBounds(getCore(model).state.metamodel, overrideScope(configuration?.scope ?? {}, scope));
  const isUnbounded =
    bounds.classes.size + bounds.directInstances.size === 0 &&
    !bounds.defaultClassRange &&
    getCore(model).state.getObjects().length === 0;
  return {
    model,
    bounds,
    invariants: allInvariants.filter(
      (rule) => rule !== negatedProperty && !ignored.includes(rule) && !negated.includes(rule),
    ),
    requirements: [
      ...[...(configuration?.requirements ?? []), ...require].map((text) => parseStatement(model, text)),
      ...negated.map(negateInvariant),
    ],
    forbidsAggregationCycles: configuration?.forbidsAggregationCycles ?? false,
    warnings: configuration?.warnings ?? [],
    negatedProperty,
    ignoredErrors,
    needsEachClass: isUnbounded && !negatedProperty,
  };
}

/**
 * Removes the objects that represent links of derived associations. They were computed from the input `state`, and the
 * derivation may give other links once the finder has added objects.
 */
function removeDerivedLinks(state: State): State {
  const links = state.metamodel.associations
    .filter(isDerived)
    .flatMap(({ linkClass }) => (linkClass ? state.getExtent(linkClass) : []));
  if (links.length === 0) return state;
  const draft = new Draft(state);
  for (const link of links) draft.destroyObject(link);
  return draft.createSnapshot();
}

function collectProblems(check: () => unknown): Problem[] {
  const problems: Problem[] = [];
  collectErrors(problems, check);
  return problems;
}

function resolveInvariant(rules: readonly Rule[], requestedName: string): Rule {
  const matches = rules.filter(({ name }) => name === requestedName || name.endsWith(`::${requestedName}`));
  if (matches.length === 1) return matches[0];
  const names = rules.flatMap(({ name }) => [name, name.split('::').at(-1)!]);
  if (matches.length === 0)
    throw new OclError({
      message: `There is no invariant '${requestedName}'.${formatSuggestion(requestedName, names)}`,
    });
  throw new OclError({
    message: `'${requestedName}' names several invariants: ${matches.map(({ name }) => name).join(', ')}.`,
  });
}

/** Returns the negation of the invariant `rule` as a Boolean expression without `self`. */
function negateInvariant(rule: Rule): Statement {
  const isNotTrue = buildLet(rule.getTypedBody().condition, (result) =>
    buildIf(buildCall('oclIsUndefined', result), TRUE, buildCall('not', result)),
  );
  const expr = rule.isExistential
    ? isNotTrue
    : buildIterationNode('exists', buildExtent(rule.context), rule.self, isNotTrue);
  return { text: `${rule.name} is violated`, expr, objects: new Map() };
}

function parseStatement(model: Model, text: string): Statement {
  const { engine, state } = getCore(model);
  const objects = new Map<Variable, ObjectId>();
  const resolveGlobal = (name: string): Expr | undefined => {
    try {
      const object = findObject(state, name);
      const variable = { name, type: state.getClass(object) };
      objects.set(variable, object);
      return buildVariableRead(variable);
    } catch (error) {
      if (error instanceof OclError) return undefined;
      throw error;
    }
  };
  const { expr } = checkQuery(engine.registry, text, { globals: resolveGlobal });
  if (expr.type !== BOOLEAN)
    throw new OclError({ message: `'${text}' must be a Boolean, but is ${formatType(expr.type)}.` });
  return { text, expr, objects };
}
