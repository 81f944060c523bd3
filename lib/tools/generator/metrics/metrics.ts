// Computes the complexity measures of every OCL expression in a model.
import type { Class } from '../../../../metamodel/elements.js';
import { tryOrUndefined, type Problem } from '../../../../metamodel/support/ocl-error.js';
import { getPosition, type SourceLocation } from '../../../../metamodel/support/source.js';
import type { Model } from '../../../model/model.js';
import { getCore, getLoadSummary } from '../../../model/model-core.js';
import { parseExpression, type SyntaxOptions } from '../../../ocl/syntax/expression-grammar.js';
import { formatRoutineName } from '../../../ocl/type-checker/routines.js';
import { forEachChild } from '../../../ocl/type-checker/traversal.js';
import type { Expr, Origin } from '../../../ocl/type-checker/typed-tree.js';
import { getElementType } from '../constraints/terms.js';
import { MEASURES, measureSyntax, type Measures } from './measures.js';

/** The complexity measures, such as size and depth, of one OCL expression of a model. */
export interface MeasuredExpression extends Measures {
  /** The qualified name of the constraint, property or operation. */
  readonly name: string;
  /** The kind of declaration that the expression belongs to. */
  readonly kind: 'inv' | 'pre' | 'post' | 'property' | 'operation' | 'init';
  /** The file that contains the expression, if known. */
  readonly file?: string;
  /** The 1-based line of the declaration, if known. */
  readonly line?: number;
}

/** The minimum, maximum, mean and sum of one complexity measure, such as `size`, over all expressions. */
export interface SummaryStatistics {
  readonly min: number;
  readonly max: number;
  readonly mean: number;
  readonly total: number;
}

/** The result of `metrics`. `oclkit metrics --format json` prints this object. */
export interface Metrics {
  /** The number of measured expressions. */
  readonly count: number;
  /** The minimum, maximum, mean and sum of each complexity measure, such as `size`, over all expressions. */
  readonly summary: Readonly<Record<keyof Measures, SummaryStatistics>>;
  /** The complexity measures of each expression. */
  readonly expressions: readonly MeasuredExpression[];
  /** The errors of expressions that do not compile and were therefore not measured. */
  readonly errors: readonly Problem[];
}

/**
 * Computes the complexity measures of the type-checked expression `root` by parsing its source text again, because type
 * checking adds nodes, such as an implicit `collect`. `root` itself is used only to tell navigations from attribute
 * reads.
 */
function measureExpression(root: Expr, syntaxOptions: SyntaxOptions): Measures | undefined {
  let rootOrigin: Origin | undefined;
  const navigations = new Set<string>();
  const pending = [root];
  for (let expr; (expr = pending.pop()); forEachChild(expr, (child) => void pending.push(child))) {
    const { origin, kind, type } = expr;
    if (!origin) continue;
    if (!rootOrigin || origin.end - origin.start > rootOrigin.end - rootOrigin.start) rootOrigin = origin;
    const isProperty = kind !== 'variable' && kind !== 'part' && kind !== 'convert';
    if (isProperty && getElementType(type).kind === 'class') navigations.add(`${origin.start} ${origin.end}`);
  }
  if (!rootOrigin) return undefined;
  const { text, start: startOffset, end: endOffset } = rootOrigin;
  const syntax = parseExpression(
    { text: text.text.slice(startOffset, endOffset), getLocation: (offset) => text.getLocation(startOffset + offset) },
    syntaxOptions,
  );
  return measureSyntax(syntax, ({ start, end }) => navigations.has(`${startOffset + start} ${startOffset + end}`));
}

function computeStatistics(values: readonly number[]): SummaryStatistics {
  if (values.length === 0) return { min: 0, max: 0, mean: 0, total: 0 };
  const total = values.reduce((a, b) => a + b);
  const [min, max] = [Math.min, Math.max].map((selectExtreme) => values.reduce((a, b) => selectExtreme(a, b)));
  return { min, max, mean: total / values.length, total };
}

/**
 * Computes the complexity measures, such as size and depth, of every invariant, precondition, postcondition,
 * definition, derivation and operation body of a model.
 *
 * @param model - The model whose OCL is measured.
 * @returns The measures of each expression, their statistics, and any compilation errors.
 */
export function metrics(model: Model): Metrics {
  const { registry } = getCore(model).engine;
  const expressions: MeasuredExpression[] = [];
  const addMeasurement = (
    name: string,
    kind: MeasuredExpression['kind'],
    location: SourceLocation | undefined,
    getBody: () => Expr,
  ): void => {
    // Skip an expression that does not compile. `registry.collectErrors()` reports its error at the end of `metrics`.
    const measures = tryOrUndefined(() => measureExpression(getBody(), registry.dialect.syntaxOptions));
    const position = location && getPosition(location);
    if (measures) expressions.push({ name, kind, ...measures, file: position?.file, line: position?.line });
  };
  for (const rule of registry.invariants)
    addMeasurement(rule.name, 'inv', rule.location, () => rule.getTypedBody().condition);
  for (const rule of registry.conditions)
    addMeasurement(rule.name, rule.kind, rule.location, () => rule.getTypedBody().condition);
  for (const routine of registry.members.listRoutines()) {
    const isUserDefined = !routine.isAbstract && !(routine.owner as Class).package?.builtIn;
    if (isUserDefined) addMeasurement(formatRoutineName(routine), routine.kind, routine.location, routine.getBody);
  }
  for (const routine of [...registry.initialValues.values()].flat())
    addMeasurement(formatRoutineName(routine), 'init', routine.location, routine.getBody);

  const statistics = MEASURES.map((name) => [
    name,
    computeStatistics(expressions.map((expression) => expression[name])),
  ]);
  const errors = [...getLoadSummary(getCore(model)).errors, ...registry.collectErrors()];
  return { count: expressions.length, summary: Object.fromEntries(statistics), expressions, errors };
}
