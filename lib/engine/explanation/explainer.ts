import type { ObjectId } from '../../../metamodel/state/pages.js';
import { getPosition } from '../../../metamodel/support/source.js';
import type { Outcome, Value } from '../../../metamodel/values.js';
import { collapseWhitespace } from '../../ocl/syntax/lexer.js';
import { buildVariableRead } from '../../ocl/type-checker/builders.js';
import { getExprLocation, getSourceText, type Expr, type Variable } from '../../ocl/type-checker/typed-tree.js';
import type { FunctionDefinition } from '../evaluation/program.js';
import type { Session } from '../evaluation/session.js';
import type { Explanation } from './explanation.js';
import { findReasons, type Step } from './reasons.js';
import { SubexpressionEvaluator } from './subexpression-evaluator.js';
import { ValueFormatter } from './value-formatter.js';

/**
 * The maximum number of subexpressions that one explanation visits. It truncates the explanation of a deep recursion.
 */
const MAX_STEPS = 60;

/**
 * Explains the value of an expression by evaluating its subexpressions. `explain` must be called inside
 * `runEvaluation`, which handles timeouts and stack overflows.
 */
export class Explainer {
  private readonly evaluator: SubexpressionEvaluator;
  private readonly variableReads = new Map<Variable, Expr>();
  private remainingSteps = 0;

  constructor(
    private readonly session: Session,
    private readonly describeObject: (object: ObjectId) => string,
  ) {
    this.evaluator = new SubexpressionEvaluator(session);
  }

  /** Explains the value of `body` when its `parameters` are bound to `operands`. `source` is the OCL text of `body`. */
  explain({ parameters, body }: FunctionDefinition, operands: readonly Value[], source: string): Explanation {
    this.remainingSteps = MAX_STEPS;
    const step = {
      expr: body,
      bindings: new Map(parameters.map((variable, index) => [variable, { value: operands[index] }])),
    };
    const parts = this.explainStep(step, []);
    if (parts.length === 1 && !parts[0].given) return parts[0];
    const value = new ValueFormatter(this.describeObject).formatValue(
      this.evaluator.evaluateBoxed(body, step.bindings),
    );
    return { expression: this.formatOnOneLine(source), value, objects: [], because: parts };
  }

  /**
   * Explains the value of the subexpression in `step`. Literals and nodes inserted by the type checker are skipped. If
   * a skipped ancestor bound an iterator variable, that binding is passed down in `pendingElements`, so that the next
   * `Explanation` created can show it in its `given` field.
   */
  private explainStep(step: Step, pendingElements: readonly Step[]): Explanation[] {
    const { evaluator, session } = this;
    const { expr, bindings } = step;
    if ((expr.kind === 'literal' && !step.element && expr.value !== undefined) || expr.kind === 'temporal') return [];
    if (this.remainingSteps-- <= 0) return [];
    const elements = step.element ? [...pendingElements, step] : pendingElements;
    const formatter = new ValueFormatter(this.describeObject);
    const hasFailed = (value: Outcome): boolean =>
      session.program.options.dialect.failureValue === 'null' ? value === null : value === undefined;
    const { steps, note } = findReasons(step, evaluator.evaluate(expr, bindings), { evaluator, formatter, hasFailed });
    const text = getSourceText(expr);
    if (text === undefined && !note) return steps.flatMap((inner) => this.explainStep(inner, elements));
    if (text === 'self' && elements.length === 0) return [];
    const elementText = elements.map((elementStep) => this.formatElementBinding(elementStep, formatter)).join(', ');
    const [value, location] = [formatter.formatValue(evaluator.evaluateBoxed(expr, bindings)), getExprLocation(expr)];
    return [
      {
        expression: text === undefined ? formatImplicitExpression(expr) : this.formatOnOneLine(text),
        value,
        ...(elementText && { given: elementText }),
        ...(note && { note }),
        objects: [...formatter.objects].map((object) => session.getObjectName(object)),
        because: steps.flatMap((inner) => this.explainStep(inner, [])),
        ...(location && getPosition(location)),
      },
    ];
  }

  private formatElementBinding({ element, bindings }: Step, formatter: ValueFormatter): string {
    if (!this.variableReads.has(element!)) this.variableReads.set(element!, buildVariableRead(element!));
    const value = formatter.formatValue(this.evaluator.evaluateBoxed(this.variableReads.get(element!)!, bindings));
    return element!.name === 'each' ? value : `${element!.name} = ${value}`;
  }

  private formatOnOneLine(text: string): string {
    return collapseWhitespace(text, this.session.program.options.dialect.syntaxOptions.use);
  }
}

/** Returns display text for a node without source text, such as the body of an implicit `collect`. */
function formatImplicitExpression(expr: Expr): string {
  if (expr.kind === 'feature') return expr.feature.name;
  if (expr.kind === 'invoke') return expr.routine.name;
  return expr.kind === 'call' ? `${expr.name}(…)` : '…';
}
