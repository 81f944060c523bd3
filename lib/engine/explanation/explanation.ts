/** A subexpression of a constraint, its value, and the subexpressions that determined that value. */
export interface Explanation {
  /** The source text, on one line. */
  readonly expression: string;
  /** The value as display text: objects appear by class and name, and long collections are truncated. */
  readonly value: string;
  /**
   * The values of iterator variables for which the expression has this value. For example, `b = Book 'Emma'` for the
   * body of `books->forAll(b | ...)`.
   */
  readonly given?: string;
  /** A sentence that explains `value` where the values of the subexpressions do not, such as `It divides by zero.` */
  readonly note?: string;
  /** The names of the objects that appear in `value`, `given` and `note`. */
  readonly objects: readonly string[];
  /** The explanations of the subexpressions that determined `value`. */
  readonly because: readonly Explanation[];
  /** The file that contains the expression. */
  readonly file?: string;
  /** The 1-based line of the expression. */
  readonly line?: number;
  /** The 1-based column of the expression. */
  readonly column?: number;
}

const LOGICAL_VALUES = ['true', 'false', 'null', 'invalid'];
const MAX_QUOTE_LENGTH = 70;

function quoteExpression({ expression }: Explanation): string {
  return `\`${expression.length > MAX_QUOTE_LENGTH ? `${expression.slice(0, MAX_QUOTE_LENGTH)}…` : expression}\``;
}

/**
 * Descends `explanation` to the innermost subexpression that determined the result, and describes that subexpression
 * and its value in one or two sentences.
 */
export function formatCause(explanation: Explanation): string {
  const elementBindings: string[] = [];
  let step = explanation;
  for (;;) {
    if (step.given) elementBindings.push(step.given);
    const next = step.note ? undefined : step.because.findLast((part) => shouldDescend(step, part));
    if (!next) break;
    step = next;
  }
  const operandValues = step.because.map((part) => `${quoteExpression(part)} is ${part.value}`).join(' and ');
  const outcome = `${elementBindings.length > 0 ? `For ${elementBindings.join(', ')}: ` : ''}${quoteExpression(step)} is ${step.value}`;
  if (step.note) return `${outcome}. ${step.note}`;
  return operandValues ? `${outcome}, as ${operandValues}.` : `${outcome}.`;
}

/**
 * Whether the search for the innermost cause of a result should descend from the expression `step` into its
 * subexpression `part`. It should if `part` evaluates to true, false or invalid, or if both evaluate to null. Otherwise
 * the message only quotes `part` as an operand, like `age` in `age > 17`.
 */
function shouldDescend(step: Explanation, part: Explanation): boolean {
  return LOGICAL_VALUES.includes(part.value) && (part.value !== 'null' || step.value === 'null');
}
