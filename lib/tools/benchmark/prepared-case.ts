// Compiles the OCL query or invariant of a benchmark case once, so that it can be run repeatedly for timing.
import type { Class } from '../../../metamodel/elements.js';
import { findObject } from '../../../metamodel/identity/object-names.js';
import type { ObjectId } from '../../../metamodel/state/pages.js';
import { formatSuggestion } from '../../../metamodel/support/text-formatting.js';
import { formatType } from '../../../metamodel/types.js';
import type { Outcome } from '../../../metamodel/values.js';
import type { ConstraintRegistry } from '../../engine/constraints/constraint-registry.js';
import type { FunctionDefinition } from '../../engine/evaluation/program.js';
import { checkQuery } from '../../engine/evaluation/query.js';
import type { Session } from '../../engine/evaluation/session.js';
import { collectFailures, getContextObjects } from '../../engine/validation/invariants.js';
import { getRuleFunction } from '../../engine/validation/rule-functions.js';
import { prepareQuery } from '../../model/evaluate.js';
import { throwOclError } from '../../ocl/runtime/errors.js';
import type { TaskOf } from './cases.js';
import { createFreshSession, type Fixture } from './fixture.js';
import { compareValue, compareViolations, type Verdict } from './verdicts.js';
import { getCore } from '../../model/model-core.js';

export interface PreparedCase<Answer> {
  readonly definition: FunctionDefinition;
  /** Evaluates the case's OCL. The measured time covers this method, but not compilation or `checkAnswer`. */
  run(session: Session): Answer;
  /** Compares `answer` with the expected result. Returns `undefined` if the case has none. */
  checkAnswer(answer: Answer, session: Session): Verdict | undefined;
}

export function prepareQueryCase(fixture: Fixture, task: Omit<TaskOf<'query'>, 'kind'>): PreparedCase<Outcome> {
  const { engine, state } = getCore(fixture.model);
  const self = task.self === undefined ? [] : [findObject(state, task.self)];
  const selfType = self.length > 0 ? state.getClass(self[0]) : undefined;
  engine.queries.clear();
  const { definition, type } = prepareQuery(engine, createFreshSession(fixture), task.text, selfType, []);
  return {
    definition,
    run: (session) => session.linkFunction(definition)(...self),
    checkAnswer: (value, session) =>
      task.expect === undefined ? undefined : compareValue(session, { value, type }, task.expect, task.type),
  };
}

export function prepareRuleCase(
  { model }: Fixture,
  task: TaskOf<'invariant' | 'constraint'>,
): PreparedCase<ObjectId[]> {
  const { registry } = getCore(model).engine;
  const rule = task.kind === 'constraint' ? findInvariant(registry, task.text) : compileInvariant(registry, task);
  const { definition, context } = rule;
  return {
    definition,
    run: (session) => {
      const failures = collectFailures(session.linkFunction(definition), getContextObjects(session, rule));
      if (failures.missingValue) throw failures.missingValue;
      return failures.objects;
    },
    checkAnswer(objects, session) {
      if (task.violations === undefined) return undefined;
      if (getContextObjects(session, rule).length === 0) throwOclError(`There is no ${context.name} to check it on.`);
      const actual = objects.map((object) => session.getObjectName(object));
      return compareViolations(actual, task.violations, (name) =>
        session.getObjectName(findObject(session.state, name)),
      );
    },
  };
}

interface Invariant {
  readonly context: Class;
  readonly definition: FunctionDefinition;
}

function findInvariant({ invariants }: ConstraintRegistry, name: string): Invariant {
  const [rule, second] = invariants.filter((invariant) => invariant.name === name);
  if (second) throwOclError(`Several invariants are named '${name}'.`);
  if (rule) return { context: rule.context, definition: getRuleFunction(rule)! };
  const names = invariants.map((invariant) => invariant.name);
  return throwOclError(`There is no invariant '${name}'.${formatSuggestion(name, names)}`);
}

function compileInvariant(registry: ConstraintRegistry, task: TaskOf<'invariant'>): Invariant {
  const [context, second] = registry.namespace.findClassifiers(task.context.split('::'));
  if (second) throwOclError(`Several classes are named '${task.context}'. Name the package too.`);
  if (context?.kind !== 'class') return throwOclError(`There is no class '${task.context}'.`);
  const self = { name: 'self', type: context };
  const { expr: body } = checkQuery(registry, task.text, { self });
  if (formatType(body.type) !== 'Boolean')
    throwOclError(`An invariant must be Boolean, but this is ${formatType(body.type)}.`);
  return { context, definition: { name: 'invariant', parameters: [self], body, repetition: 'per object' } };
}
