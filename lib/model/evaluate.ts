import { mapLeafTypes } from '../../metamodel/conformance.js';
import type { Type } from '../../metamodel/elements.js';
import { findObject } from '../../metamodel/identity/object-names.js';
import type { ObjectId } from '../../metamodel/state/pages.js';
import { removeDestroyedObjects, type State } from '../../metamodel/state/state.js';
import { tryOrUndefined, type Problem } from '../../metamodel/support/ocl-error.js';
import { ANY, formatType } from '../../metamodel/types.js';
import type { FunctionDefinition } from '../engine/evaluation/program.js';
import { checkQuery } from '../engine/evaluation/query.js';
import { runEvaluation } from '../engine/evaluation/run-evaluation.js';
import type { Session } from '../engine/evaluation/session.js';
import { getIdentityId } from '../ocl/runtime/equality.js';
import { formatLiteral } from '../ocl/runtime/formatting.js';
import { buildConversion, buildLetNode, buildLiteral, buildVariableRead } from '../ocl/type-checker/builders.js';
import type { Expr } from '../ocl/type-checker/typed-tree.js';
import { resolveObject, toArgument } from './arguments.js';
import type { Engine, PreparedQuery } from './engine.js';
import { ModelObject, toResult, type OclValue } from './results.js';

/** Options of a query. */
export interface QueryOptions {
  /** The value of `self`: an object, or its id, name or fragment. */
  readonly self?: string | ModelObject;
  /** Variables that the expression can read, by name. */
  readonly variables?: Readonly<Record<string, unknown>>;
  /** The timeout in milliseconds. */
  readonly timeout?: number;
}

/** The result of a query. */
export interface Evaluation {
  /** The value as JavaScript data. */
  readonly value: OclValue;
  /** The static type of the evaluated expression, such as `Set(Book)`. */
  readonly type: string;
  /** The value as an OCL literal. */
  readonly text: string;
  /** The warnings about the expression. */
  readonly warnings: readonly Problem[];
}

const MAX_CACHED_QUERIES = 200;

/**
 * Resolves a free name in an OCL query to a variable that a SOIL script assigned, or to the UML or USE object with that
 * name.
 */
export function findNamedValue(state: State, name: string): Expr | undefined {
  const variable = removeDestroyedObjects(state, state.data.variables?.get(name));
  if (variable) return buildLiteral(variable.value, variable.type);
  if (!state.data.documents.some(({ naming }) => naming === 'plain')) return undefined;
  const object = tryOrUndefined(() => findObject(state, name));
  return object !== undefined && state.getLabel(object) === name
    ? buildLiteral(object, state.getClass(object))
    : undefined;
}

/**
 * Returns a string for `type` in the key of the query cache. Classes are identified by object identity and not by name,
 * because two classes can have the same name.
 */
const computeTypeKey = (type: Type): string =>
  formatType(mapLeafTypes(type, (leaf) => ({ ...ANY, name: String(getIdentityId(leaf)) })));

export function prepareQuery(
  engine: Engine,
  session: Session,
  text: string,
  selfType: Type | undefined,
  types: [string, Type][],
): PreparedQuery {
  const allowsPre = session.pre !== undefined;
  const key = JSON.stringify([
    text,
    allowsPre,
    selfType && computeTypeKey(selfType),
    types.map(([name, type]) => [name, computeTypeKey(type)]),
  ]);
  const cached = engine.queries.get(key);
  if (cached) return cached;

  let namesObjects = false;
  const resolveGlobal = (name: string): Expr | undefined => {
    namesObjects = true;
    return findNamedValue(session.state, name) ?? (session.pre && findNamedValue(session.pre.state, name));
  };
  const self = selfType && { name: 'self', type: selfType };
  const variables = types.map(([name, type]) => ({ name, type }));
  const { expr, warnings } = checkQuery(engine.registry, text, { self, variables, allowsPre, globals: resolveGlobal });
  const boxedParameters = variables.map(() => ({ name: 'given', type: ANY }));
  const body = variables.reduce(
    (inner, variable, index) =>
      buildLetNode(variable, buildConversion(buildVariableRead(boxedParameters[index]), variable.type), inner),
    buildConversion(expr, ANY),
  );
  const definition: FunctionDefinition = {
    name: 'query',
    parameters: self ? [self, ...boxedParameters] : boxedParameters,
    body,
    repetition: 'once',
  };
  const prepared = { definition, type: formatType(expr.type), warnings };
  if (engine.queries.size >= MAX_CACHED_QUERIES) engine.queries.delete(engine.queries.keys().next().value!);
  if (!namesObjects) engine.queries.set(key, prepared);
  return prepared;
}

/**
 * Evaluates the OCL expression `text`. `formatObject` formats each model object in `Evaluation.text`, the printed form
 * of the result.
 */
export function evaluateQuery(
  engine: Engine,
  session: Session,
  text: string,
  options: QueryOptions,
  formatObject = (object: ObjectId): string => session.getObjectName(object),
): Evaluation {
  const { state } = session;
  const self = options.self === undefined ? [] : [resolveObject(state, options.self)];
  const variableArguments = Object.entries(options.variables ?? {}).map(([name, value]) => ({
    name,
    ...toArgument(value, state),
  }));
  const selfType = self.length > 0 ? state.getClass(self[0]) : undefined;
  const types = variableArguments.map(({ name, type }): [string, Type] => [name, type]);
  const { definition, type, warnings } = runEvaluation(session, () =>
    prepareQuery(engine, session, text, selfType, types),
  );
  const operands = [...self, ...variableArguments.map(({ value }) => value)];
  const outcome = runEvaluation(session, () => session.linkFunction(definition)(...operands), options.timeout);
  return {
    type,
    warnings,
    value: runEvaluation(session, () => toResult(outcome, (id) => new ModelObject(session.getOwningState(id), id))),
    get text() {
      return runEvaluation(session, () => formatLiteral(outcome, (object) => formatObject(object as ObjectId)));
    },
  };
}
