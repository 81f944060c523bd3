import type { Type } from '../../../metamodel/elements.js';
import { createProblem } from '../../../metamodel/support/diagnostics.js';
import { OclError, type Problem } from '../../../metamodel/support/ocl-error.js';
import { ANY, formatType } from '../../../metamodel/types.js';
import type { Value } from '../../../metamodel/values.js';
import type { Condition, ConstraintRegistry } from '../../engine/constraints/constraint-registry.js';
import { MissingValueError } from '../../engine/constraints/missing-values.js';
import { runEvaluation } from '../../engine/evaluation/run-evaluation.js';
import type { Session } from '../../engine/evaluation/session.js';
import { alignStates } from '../../engine/state-matching/alignment.js';
import { getMatchingWarnings, getSessionWithPreState } from '../../engine/state-matching/pre-state-session.js';
import {
  createConstraintResult,
  createEvaluationProblem,
  createUncheckedConstraint,
  type CheckOptions,
  type RuleOutcome,
} from '../../engine/validation/invariants.js';
import type { ConditionResult, Report, UncheckedConstraint } from '../../engine/validation/report.js';
import { getRuleFunction } from '../../engine/validation/rule-functions.js';
import { isRuleSelected } from '../../engine/validation/rule-selection.js';
import { ViolationFactory } from '../../engine/validation/violation-factory.js';
import { resolveObject } from '../../model/arguments.js';
import type { Model } from '../../model/model.js';
import { getCore } from '../../model/model-core.js';
import type { ModelObject } from '../../model/results.js';
import { buildConversion, buildLiteral } from '../../ocl/type-checker/builders.js';
import { coerceToType, isAssignable } from '../../ocl/type-checker/coercion.js';
import { containsNode } from '../../ocl/type-checker/traversal.js';
import type { Expr } from '../../ocl/type-checker/typed-tree.js';
import { evaluateOperand, readCall, type Call, type Operand } from './call.js';
import { collectConditions, findBody, findResultType } from './signatures.js';

/** Options of `checkTransition`. */
export interface TransitionOptions extends CheckOptions {
  /** The pre-state, in which the call was made. */
  readonly pre: Model;
  /** The call, as in `ada.marry(bob)`. Objects are written as ids or names. Operands are evaluated in the pre-state. */
  readonly call: string;
  /** The receiver if `call` names none, as in `marry(bob)`: an object, or its id, name or URI fragment. */
  readonly self?: string | ModelObject;
  /**
   * An OCL expression for the call's return value, evaluated in the post-state. Not needed if the operation has an OCL
   * body.
   */
  readonly result?: string;
}

/**
 * The validation report of the state after an operation call, with the operation's pre- and postconditions listed
 * before the invariants.
 */
export interface TransitionReport extends Report {
  /** The result of each pre- and postcondition of the called operation. */
  readonly conditions: readonly ConditionResult[];
}

/**
 * Checks the preconditions of a call in the pre-state, and its postconditions and all invariants in the post-state.
 * @param model - The post-state.
 * @param options - The pre-state and the call.
 * @returns The report.
 * @throws OclError if the call does not parse or names no operation.
 */
export function checkTransition(model: Model, options: TransitionOptions): TransitionReport {
  const { registry } = getCore(model).engine;
  const { pre, timeout } = options;
  const session = getSessionWithPreState(getCore(model).session, getCore(pre).state);
  const self =
    options.self === undefined
      ? undefined
      : alignStates(getCore(pre).state, getCore(model).state).mapObjectId(
          resolveObject(getCore(pre).state, options.self),
        );
  const call = readCall(registry, session.pre!, options.call, self);
  const conditions = collectConditions(registry, call)
    .filter(({ name }) => isRuleSelected(name, options))
    .sort((a, b) => Number(a.kind === 'post') - Number(b.kind === 'post'));
  const resultSource = options.result === undefined ? undefined : { name: '<result>', text: options.result };
  const result = resultSource && evaluateOperand(registry, session, resultSource, undefined, call.self);
  const report = model.validate(options);
  const errors: Problem[] = [...pre.errors, ...report.errors];
  const unchecked: UncheckedConstraint[] = [];
  const checked = conditions.flatMap((condition) => {
    const conditionSession = condition.kind === 'pre' ? session.pre! : session;
    try {
      const operands = [
        call.self,
        ...condition.parameters.map(({ type }, index) => convertOperand(session, call.operands[index], type)),
        computeCallResult(condition, registry, session, call, result),
      ];
      return [
        {
          condition,
          ...runEvaluation(
            conditionSession,
            () => checkCondition(conditionSession, condition, operands, options),
            timeout,
          ),
        },
      ];
    } catch (error) {
      if (!(error instanceof OclError)) throw error;
      if (error instanceof MissingValueError) unchecked.push(createUncheckedConstraint(condition, error));
      else if (!error.problems.some((problem) => errors.includes(problem)))
        errors.push(createEvaluationProblem(condition, error));
      return [];
    }
  });
  return {
    ...report,
    valid:
      report.valid &&
      errors.length + unchecked.length === 0 &&
      !checked.some(({ hasErrorViolation }) => hasErrorViolation),
    conditions: checked.map(({ condition: { kind, name }, result }) => ({ kind, name, holds: result.failed === 0 })),
    constraints: [...checked.map((entry) => entry.result), ...report.constraints],
    violations: [...checked.flatMap((entry) => entry.violations), ...report.violations],
    unchecked: [...unchecked, ...report.unchecked],
    errors,
    warnings: [...report.warnings, ...getMatchingWarnings(getCore(pre).state, getCore(model).state)],
  };
}

function checkCondition(
  session: Session,
  condition: Condition,
  operands: Value[],
  { explain }: CheckOptions,
): RuleOutcome {
  const start = performance.now();
  const outcome = session.linkFunction(getRuleFunction(condition)!)(...operands);
  const violations =
    outcome === true ? [] : [new ViolationFactory(session, condition, explain).createViolation(outcome, ...operands)];
  const result = createConstraintResult(condition, {
    checked: 1,
    failed: violations.length,
    ms: performance.now() - start,
  });
  return { result, violations, hasErrorViolation: violations.some(({ severity }) => severity === 'error') };
}

function evaluateExpression(session: Session, body: Expr): Value | undefined {
  const definition = { name: 'operand', parameters: [], body, repetition: 'once' } as const;
  return runEvaluation(session, () => session.linkFunction(definition)());
}

const buildOperandExpression = ({ value, type }: Operand): Expr => buildConversion(buildLiteral(value, ANY), type);

/**
 * Converts an argument or result of the call to the runtime value for its `declared` type, for example an Integer to a
 * Real.
 */
function convertOperand(session: Session, operand: Operand, declared: Type): Value {
  return evaluateExpression(session, coerceToType(buildOperandExpression(operand), declared)) ?? null;
}

function computeCallResult(
  condition: Condition,
  registry: ConstraintRegistry,
  session: Session,
  call: Call,
  suppliedResult?: Operand,
): Value {
  const type = findResultType(condition);
  const isUsed = (expr: Expr | undefined): boolean =>
    !!expr && containsNode(expr, (part) => part.kind === 'variable' && part.variable === condition.result);
  if (!type || !Object.values(condition.getTypedBody()).some(isUsed)) return null;
  if (suppliedResult && isAssignable(suppliedResult.type, type)) return convertOperand(session, suppliedResult, type);
  const throwResultError = (message: string): never => {
    throw new OclError(createProblem(condition.location, message));
  };
  if (suppliedResult)
    throwResultError(`The result must be ${formatType(type)}, but is ${formatType(suppliedResult.type)}.`);
  const routine = findBody(registry, call, condition);
  if (!routine) return throwResultError('It reads the result of the call, which is not given.');
  const invocation = registry.members.buildDynamicCall(
    routine,
    buildLiteral(call.self, call.type),
    call.operands.map(buildOperandExpression),
    false,
  );
  const result = evaluateExpression(session.pre!, coerceToType(invocation, type));
  return result === undefined ? throwResultError('It reads the result of the call, whose body gives invalid.') : result;
}
