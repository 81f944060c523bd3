import { findObject } from '../../../metamodel/identity/object-names.js';
import { collectErrors, OclError, type Problem } from '../../../metamodel/support/ocl-error.js';
import { runEvaluation } from '../../engine/evaluation/run-evaluation.js';
import { getIncompleteRules } from '../../engine/validation/verdict.js';
import { throwOclError } from '../../ocl/runtime/errors.js';
import { checkTransition } from '../transition/transition.js';
import type { Case, TaskOf } from './cases.js';
import { createFreshSession, type Fixture } from './fixture.js';
import { prepareQueryCase, prepareRuleCase, type PreparedCase } from './prepared-case.js';
import type { Timing } from './report.js';
import { compileAhead, measureCase } from './timing.js';
import { compareViolations, type Verdict } from './verdicts.js';
import { getCore } from '../../model/model-core.js';

export interface RunOptions {
  /** How long each timed case is repeated, in milliseconds. */
  readonly time?: number;
  /** The timeout for the first run of a case, in milliseconds. */
  readonly timeout?: number;
}

export interface Run {
  readonly verdict?: Verdict;
  readonly timing?: Timing;
}

const DEFAULT_TIME_MS = 200;

/** Runs one case. Throws an `OclError` if it cannot run. */
export function runCase({ task, timed }: Case, fixture: Fixture, options: RunOptions): Run {
  const time = timed ? (options.time ?? DEFAULT_TIME_MS) : undefined;
  switch (task.kind) {
    case 'query':
      return runPreparedCase(fixture, () => prepareQueryCase(fixture, task), { ...options, time });
    case 'invariant':
    case 'constraint':
      return runPreparedCase(fixture, () => prepareRuleCase(fixture, task), { ...options, time });
    case 'refused':
      return { verdict: checkRefusal(fixture, task) };
    case 'call':
      return { verdict: checkCall(fixture, task, options.timeout) };
  }
}

function runPreparedCase<Answer>(
  fixture: Fixture,
  prepare: () => PreparedCase<Answer>,
  { time, timeout }: RunOptions,
): Run {
  const session = createFreshSession(fixture);
  const start = performance.now();
  const preparedCase = runEvaluation(session, prepare);
  if (time !== undefined) runEvaluation(session, () => compileAhead(session.program, preparedCase.definition));
  const compileMs = performance.now() - start;
  const answer = runEvaluation(session, () => preparedCase.run(session), timeout);
  const verdict = runEvaluation(session, () => preparedCase.checkAnswer(answer, session));
  if (time === undefined || verdict?.passed === false) return { verdict };
  const loadMs = getCore(fixture.model).loadMs + (fixture.pre ? getCore(fixture.pre).loadMs : 0);
  return { verdict, timing: { loadMs, compileMs, ...measureCase(fixture, preparedCase, time) } };
}

function checkRefusal(fixture: Fixture, task: TaskOf<'refused'>): Verdict {
  // This case expects its OCL to be rejected with an error. Look up `self` first, outside the error capture below, so
  // that a misspelled object name is thrown and not mistaken for the expected error.
  if (task.self !== undefined) findObject(getCore(fixture.model).state, task.self);
  const problems: Problem[] = [];
  const isAccepted = collectErrors(problems, () =>
    runEvaluation(getCore(fixture.model).session, () => prepareQueryCase(fixture, task)),
  );
  const messages = problems.map(({ message }) => message).join(' ');
  return {
    passed: !isAccepted && messages.includes(task.because),
    expected: `a refusal that says: ${task.because}`,
    actual: isAccepted ? 'It is accepted.' : messages,
  };
}

function checkCall({ model, pre }: Fixture, task: TaskOf<'call'>, timeout?: number): Verdict {
  const report = checkTransition(model, { pre: pre!, call: task.text, self: task.self, result: task.result, timeout });
  if (report.errors.length > 0) throw new OclError(...report.errors);
  const [incompleteRule] = getIncompleteRules(report);
  if (incompleteRule) throwOclError(`${incompleteRule.name} was not checked: ${incompleteRule.reason}`);
  if (report.constraints.length === 0) throwOclError('There is no condition or invariant to check.');
  const violated = [
    ...report.violations.map(({ constraint }) => constraint),
    ...report.structural.map(({ kind }) => kind),
  ];
  return compareViolations([...new Set(violated)], task.violations);
}
