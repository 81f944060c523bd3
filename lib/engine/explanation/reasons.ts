// Finds the subexpressions, and the elements of an iteration, that determined the value of an expression.
import { formatType } from '../../../metamodel/types.js';
import { Collection, type Outcome, type Value } from '../../../metamodel/values.js';
import { computeValueKey } from '../../ocl/runtime/equality.js';
import { getOrderedItems } from '../../ocl/runtime/ordering.js';
import { buildCall, buildIterationNode, buildLogic, buildVariableRead } from '../../ocl/type-checker/builders.js';
import { forEachChild } from '../../ocl/type-checker/traversal.js';
import { getSourceText, type Expr, type ExprOf, type Variable } from '../../ocl/type-checker/typed-tree.js';
import { isHostRoutine } from '../constraints/host-routine.js';
import { addBinding, type Bindings, type SubexpressionEvaluator } from './subexpression-evaluator.js';
import type { ValueFormatter } from './value-formatter.js';

type Iteration = ExprOf<'iteration'>;

/**
 * For each key (true, false, invalid or undefined), builds an OCL test, itself never null or invalid, of whether an
 * iterator's `body` has that value. The tests select the elements to show, such as counterexamples of `forAll`. Those
 * for true and false are written so that the optimizer can use an index.
 */
const BODY_PREDICATES = {
  true: (body: Expr) => buildLogic('and', [buildCall('not', buildCall('oclIsUndefined', body)), body]),
  false: (body: Expr) =>
    buildLogic('and', [buildCall('not', buildCall('oclIsUndefined', body)), buildCall('not', body)]),
  invalid: (body: Expr) => buildCall('oclIsInvalid', body),
  undefined: (body: Expr) => buildCall('oclIsUndefined', body),
};

export function findIterationReasons(
  expr: Iteration,
  bindings: Bindings,
  value: Outcome,
  context: ExplainContext,
): Reasons {
  const { evaluator, formatter } = context;
  const { iterator, source, variable, body } = expr;
  const sourceStep = { expr: source, bindings };
  const elements = evaluator.evaluate(source, bindings);
  if (!(elements instanceof Collection)) return { steps: [sourceStep] };
  if (expr.accumulator)
    return value === undefined ? findFailedIteration(expr, elements, bindings, context) : { steps: [] };

  const createElementStep = (element: Value): Step => ({
    expr: body,
    bindings: addBinding(bindings, variable, { value: element }),
    element: variable,
  });
  const findElementSteps = (outcome: keyof typeof BODY_PREDICATES): Step[] => {
    const selection = evaluator.getVariant(expr, outcome, () =>
      buildIterationNode('select', source, variable, BODY_PREDICATES[outcome](body)),
    );
    return getOrderedItems(evaluator.evaluate(selection, bindings) as Collection)
      .slice(0, 2)
      .map(createElementStep);
  };
  const formatPart = (part: Expr, step: Step): string =>
    formatter.formatValue(evaluator.evaluateBoxed(part, step.bindings));
  const formatElements = (steps: readonly Step[]): string => {
    const element = evaluator.getVariant(expr, 'element', () => buildVariableRead(variable));
    return steps.map((step) => formatPart(element, step)).join(' and ');
  };
  const explainNoMatch = (): Reasons => {
    const size = elements.items.length;
    const note = size === 0 ? 'The collection is empty.' : `It holds for none of ${size.toLocaleString('en')}.`;
    return size === 1 ? { steps: [createElementStep(elements.items[0])] } : { steps: [sourceStep], note };
  };

  if (value == null) {
    const [failedStep] =
      value === undefined && findElementSteps('invalid').length > 0
        ? findElementSteps('invalid')
        : findElementSteps('undefined');
    if (iterator === 'any' && !failedStep)
      return { ...explainNoMatch(), steps: [sourceStep], note: 'No element fits.' };
    return { steps: [failedStep ?? sourceStep] };
  }
  if (iterator === 'forAll') return { steps: value ? [sourceStep] : findElementSteps('false').slice(0, 1) };
  if (iterator === 'exists') return value ? { steps: findElementSteps('true').slice(0, 1) } : explainNoMatch();
  if (iterator === 'one') {
    const steps = findElementSteps('true');
    return steps.length === 0
      ? explainNoMatch()
      : { steps, note: value ? undefined : `It holds for both ${formatElements(steps)}.` };
  }
  if (iterator !== 'isUnique' || value) return { steps: [] };
  const firstStepsByKey = new Map<unknown, Step>();
  for (const element of getOrderedItems(elements)) {
    const step = createElementStep(element);
    const key = computeValueKey(evaluator.evaluate(body, step.bindings) as Value);
    const first = firstStepsByKey.get(key);
    if (first)
      return { steps: [first, step], note: `${formatElements([first, step])} both give ${formatPart(body, step)}.` };
    firstStepsByKey.set(key, step);
  }
  return { steps: [] };
}

function findFailedIteration(
  { variable, body, accumulator }: Iteration,
  elements: Collection,
  outerBindings: Bindings,
  { evaluator }: ExplainContext,
): Reasons {
  let step: Step = { expr: accumulator!.initial, bindings: outerBindings };
  // The `iterate` expression is invalid. `failedStep` becomes the last iteration that started with a valid accumulator,
  // which is the iteration that made it invalid.
  let failedStep = step;
  for (const element of getOrderedItems(elements)) {
    const value = evaluator.evaluate(step.expr, step.bindings);
    const bindings = addBinding(addBinding(outerBindings, accumulator!.variable, { value }), variable, {
      value: element,
    });
    step = { expr: body, bindings, element: variable };
    if (value !== undefined) failedStep = step;
  }
  return { steps: [failedStep] };
}

/** A subexpression to explain, with the values of its free variables. */
export interface Step {
  readonly expr: Expr;
  readonly bindings: Bindings;
  /** If `expr` is the body of an iterator: the iterator variable, whose value the explanation should show. */
  readonly element?: Variable;
}

export interface Reasons {
  readonly steps: readonly Step[];
  readonly note?: string;
}

export interface ExplainContext {
  readonly evaluator: SubexpressionEvaluator;
  readonly formatter: ValueFormatter;
  /**
   * Returns whether `value` is the result of a failed operation, such as a division by zero: invalid in standard OCL,
   * and null in the dialect of the USE tool.
   */
  hasFailed(value: Outcome): boolean;
}

const MAX_OPERANDS = 4;

export function findReasons({ expr, bindings }: Step, value: Outcome, context: ExplainContext): Reasons {
  const { evaluator } = context;
  const createStep = (part: Expr): Step => ({ expr: part, bindings });
  switch (expr.kind) {
    case 'variable': {
      const { definition } = bindings.get(expr.variable)!;
      return { steps: definition && (typeof value === 'boolean' || value == null) ? [definition] : [] };
    }
    case 'let': {
      const binding = { value: evaluator.evaluate(expr.value, bindings), definition: createStep(expr.value) };
      return { steps: [{ expr: expr.body, bindings: addBinding(bindings, expr.variable, binding) }] };
    }
    case 'if': {
      const condition = evaluator.evaluate(expr.condition, bindings);
      if (condition == null) return { steps: [createStep(expr.condition)] };
      return { steps: [createStep(expr.condition), createStep(condition ? expr.then : expr.else)] };
    }
    case 'logic':
      return {
        steps: findDecidingOperands(expr, value, (operand) => evaluator.evaluate(operand, bindings)).map(createStep),
      };
    case 'iteration':
      return findIterationReasons(expr, bindings, value, context);
    default:
      return context.hasFailed(value)
        ? findFailureReasons(expr, bindings, context)
        : findValueReasons(expr, bindings, value, context);
  }
}

function findDecidingOperands(
  { operator, operands }: ExprOf<'logic'>,
  value: Outcome,
  evaluateOperand: (operand: Expr) => Outcome,
): Expr[] {
  if (value === (operator === 'and')) return operands.slice(0, MAX_OPERANDS);
  const isDeciding = (operand: Expr, index: number): boolean =>
    evaluateOperand(operand) === (operator === 'implies' && index === 0 && value === true ? false : value);
  return [operands.find(isDeciding)!];
}

function getOperands(expr: Expr): Expr[] {
  const operands: Expr[] = [];
  forEachChild(expr, (child) => operands.push(child));
  return operands;
}

function createBodySteps(
  { routine, operands, atPre }: ExprOf<'invoke'>,
  bindings: Bindings,
  evaluator: SubexpressionEvaluator,
): Step[] {
  if (atPre || isHostRoutine(routine)) return [];
  const values = [routine.self, ...routine.parameters].map((variable, index) => {
    return [variable, { value: evaluator.evaluate(operands[index], bindings) }] as const;
  });
  return [{ expr: routine.getBody(), bindings: new Map(values) }];
}

function findValueReasons(
  expr: Expr,
  bindings: Bindings,
  value: Outcome,
  { evaluator, formatter }: ExplainContext,
): Reasons {
  const createStep = (part: Expr): Step => ({ expr: part, bindings });
  if (expr.kind === 'convert' || expr.kind === 'cast') return { steps: expr.origin ? [] : [createStep(expr.source)] };
  if (expr.kind === 'invoke')
    return { steps: typeof value === 'boolean' ? createBodySteps(expr, bindings, evaluator) : [] };
  if (expr.kind === 'test') return { steps: [createStep(expr.source)] };
  if (expr.kind !== 'call') return { steps: [] };
  const [source, other] = expr.operands;
  if (
    value === false &&
    source.type.kind === 'collection' &&
    (expr.name === 'includesAll' || expr.name === 'excludesAll')
  ) {
    const isIncludesAll = expr.name === 'includesAll';
    const offendingElements = evaluator.getVariant(expr, 'odd', () =>
      buildCall(isIncludesAll ? 'excludingAll' : 'intersection', buildCall('asSet', other), source),
    );
    const note = `It ${isIncludesAll ? 'lacks' : 'holds'} ${formatter.formatValue(evaluator.evaluateBoxed(offendingElements, bindings))}.`;
    return { steps: expr.operands.map(createStep), note };
  }
  const showsOperands = typeof value === 'boolean' || expr.name === 'size' || expr.name === 'oclAsSet' || !expr.origin;
  return { steps: showsOperands || /^[-+*/]$/.test(expr.name) ? expr.operands.map(createStep) : [] };
}

function describeExpression(expr: Expr): string {
  const text = getSourceText(expr) ?? (expr.kind === 'convert' ? getSourceText(expr.source) : undefined);
  return text === undefined ? 'An element' : `\`${text.replace(/\s+/g, ' ')}\``;
}

/** Traces an invalid value to the subexpression that produced it, and gives the reason. */
function findFailureReasons(
  expr: Expr,
  bindings: Bindings,
  { evaluator, formatter, hasFailed }: ExplainContext,
): Reasons {
  const steps = getOperands(expr).map((operand): Step => ({ expr: operand, bindings }));
  const acceptsNull = (index: number): boolean => {
    if (expr.kind === 'call') return expr.overload.acceptsNull[index];
    return expr.kind === 'invoke' ? index > 0 : ['collection', 'tuple', 'cast', 'convert'].includes(expr.kind);
  };
  for (const [index, step] of steps.entries()) {
    const value = evaluator.evaluate(step.expr, bindings);
    if (value === undefined) return { steps: [step] };
    if (value !== null || acceptsNull(index)) continue;
    // This operand is null where a value is required. In the USE dialect, errors yield null instead of invalid, so look
    // for the error inside the operand. If it is just a variable or an unset feature, there is none: report "... is
    // null" instead.
    const isStored = step.expr.kind === 'feature' && evaluator.evaluate(step.expr.source, bindings) !== null;
    if (hasFailed(value) && !isStored && step.expr.kind !== 'variable') return { steps: [step] };
    const memberName =
      expr.kind === 'feature' ? expr.feature.name : expr.kind === 'invoke' ? expr.routine.name : undefined;
    return {
      steps: [step],
      note: `${describeExpression(step.expr)} is null${memberName ? `, and so has no '${memberName}'` : ''}.`,
    };
  }
  if (expr.kind === 'invoke') return { steps: createBodySteps(expr, bindings, evaluator) };
  const formatPart = (part: Expr): string => formatter.formatValue(evaluator.evaluateBoxed(part, bindings));
  if (expr.kind === 'cast') return { steps, note: `${formatPart(expr.source)} is no ${formatType(expr.type)}.` };
  if (expr.kind !== 'call') return { steps: expr.kind === 'convert' ? steps : [] };
  if (['/', 'div', 'mod'].includes(expr.name)) return { steps, note: 'It divides by zero.' };
  const source = evaluator.evaluate(expr.operands[0], bindings);
  if (source instanceof Collection && source.items.length === 0) return { steps, note: 'The collection is empty.' };
  if (expr.name === 'sum' || expr.name === 'max' || expr.name === 'min') return { steps, note: 'An element is null.' };
  return { steps, note: `'${expr.name}' has no result for ${expr.operands.map(formatPart).join(' and ')}.` };
}
