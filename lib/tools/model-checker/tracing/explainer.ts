// Explains the value of a formula by the subexpressions and the paths that decide it.
import { ANY } from '../../../../metamodel/types.js';
import type { Collection, Outcome } from '../../../../metamodel/values.js';
import { getOrderedItems } from '../../../ocl/runtime/ordering.js';
import { buildConversion, buildVariableRead } from '../../../ocl/type-checker/builders.js';
import { containsNode } from '../../../ocl/type-checker/traversal.js';
import { getSourceText, type Expr, type ExprOf, type Variable } from '../../../ocl/type-checker/typed-tree.js';
import type { Environment, TemporalChecker } from '../checking/temporal-checker.js';
import { formatGraphValue } from '../graph/graph-conversion.js';
import type { Cause } from '../result.js';
import { replayPath, type PathPosition } from './replay.js';
import { findShortestPath, type Path } from './shortest-path.js';

interface ExplainContext extends PathPosition {
  readonly environment: Environment;
}

/**
 * The number of elements to explain for a true `forAll` or a false `exists` with a temporal body, where no single
 * element decides the result.
 */
const MAX_EXAMPLES = 3;

const containsTemporal = (expr: Expr): boolean => containsNode(expr, ({ kind }) => kind === 'temporal');

export class Explainer {
  constructor(private readonly checker: TemporalChecker) {}

  /** Explains the value of `formula` in the initial state. */
  explainFormula(formula: Expr, environment: Environment): Cause {
    return this.createCause(formula, { graph: this.checker.initial.graph.clone(), state: 0, environment });
  }

  private createCause(expr: Expr, context: ExplainContext): Cause {
    const expression = (getSourceText(expr) ?? '').replace(/\s+/g, ' ');
    const value = this.formatValue(expr, context);
    return {
      expression,
      value,
      ...(expr.kind === 'temporal'
        ? this.explainTemporal(expr, context)
        : { causes: this.explainOperands(expr, context) }),
    };
  }

  /**
   * Returns the explanation nodes (`Cause`) for `expr`. A literal has none. An expression that the type checker
   * inserted has no source text to show, so the nodes of its operands are returned instead.
   */
  private explainExpr(expr: Expr, context: ExplainContext): Cause[] {
    if (expr.kind === 'literal') return [];
    return expr.origin ? [this.createCause(expr, context)] : this.explainOperands(expr, context);
  }

  private explainOperands(expr: Expr, context: ExplainContext): Cause[] {
    const explainAll = (parts: readonly Expr[]): Cause[] => parts.flatMap((part) => this.explainExpr(part, context));
    switch (expr.kind) {
      case 'convert':
      case 'cast':
        return expr.origin ? this.explainOperands(expr.source, context) : explainAll([expr.source]);
      case 'let':
        return this.explainWithBinding(expr.variable, this.evaluateExpr(expr.value, context), expr.body, context);
      case 'if': {
        const condition = this.evaluateExpr(expr.condition, context);
        return explainAll(
          typeof condition === 'boolean' ? [expr.condition, condition ? expr.then : expr.else] : [expr.condition],
        );
      }
      case 'logic': {
        const isDeciding = (operand: Expr, index: number): boolean =>
          this.evaluateExpr(operand, context) === (expr.operator === 'implies' ? index === 1 : expr.operator === 'or');
        const decidingOperand = expr.operands.find(isDeciding);
        return explainAll(decidingOperand ? [decidingOperand] : expr.operands);
      }
      case 'call':
        return expr.type.kind === 'datatype' ? explainAll(expr.operands) : [];
      case 'iteration':
        return expr.iterator === 'forAll' || expr.iterator === 'exists' ? this.explainQuantifier(expr, context) : [];
      case 'feature':
        return this.evaluateExpr(expr, context) === undefined ? explainAll([expr.source]) : [];
      default:
        return [];
    }
  }

  private explainQuantifier(expr: ExprOf<'iteration'>, context: ExplainContext): Cause[] {
    const { source, variable, body } = expr;
    const [collection, result] = [
      this.evaluateExpr(source, context) as Collection | null,
      this.evaluateExpr(expr, context),
    ];
    if (!collection) return this.explainExpr(source, context);
    let examples = getOrderedItems(collection);
    if (result === (expr.iterator === 'forAll'))
      examples = containsTemporal(body) ? examples.slice(0, MAX_EXAMPLES) : [];
    else
      examples = [
        examples.find((element) => this.evaluateExpr(body, bindVariable(context, variable, element)) === result)!,
      ];
    return examples.flatMap((element) => this.explainWithBinding(variable, element, body, context));
  }

  private explainWithBinding(variable: Variable, value: Outcome, body: Expr, outerContext: ExplainContext): Cause[] {
    const context = bindVariable(outerContext, variable, value);
    const binding = { name: variable.name, value: this.formatValue(buildVariableRead(variable), context) };
    return this.explainExpr(body, context).map((cause) => ({
      ...cause,
      bindings: [binding, ...(cause.bindings ?? [])],
    }));
  }

  /**
   * Returns the witness or counterexample path of `formula`, and the explanations of its operands in the last state of
   * that path. Only a satisfied `Exists` or a violated `Always` has such a path.
   */
  private explainTemporal(formula: ExprOf<'temporal'>, context: ExplainContext): Pick<Cause, 'trace' | 'causes'> {
    const { quantifier, operator, operands } = formula;
    if (this.evaluateExpr(formula, context) !== (quantifier === 'Exists')) return { causes: [] };
    const instance = this.checker.instantiateOperator(formula, context.environment, context.graph);
    const { search, state } = instance;
    const { states, ...ending }: Path =
      operator === 'Next' ? { states: [state, search.findGoalSuccessor(state)!] } : findShortestPath(search, state)!;
    const [steps, position] = replayPath(this.checker, instance, states, context);
    const finalContext = { ...position, environment: context.environment };
    // For a witness of `Exists p Until q` or `Exists p Unless q`, explain only one operand: `q` if the path ends in a
    // state where `q` holds, otherwise `p`.
    const reachesGoal = quantifier === 'Exists' && ending.loop === undefined && !ending.deadlock;
    const relevantOperands =
      operands.length === 1 || quantifier === 'Always' ? operands : [operands[reachesGoal ? 1 : 0]];
    return {
      trace: { kind: quantifier === 'Exists' ? 'witness' : 'counterexample', start: context.state, steps, ...ending },
      causes: relevantOperands.flatMap((operand) => this.explainExpr(operand, finalContext)),
    };
  }

  private evaluateExpr(expr: Expr, { environment, graph }: ExplainContext): Outcome {
    return this.checker.evaluateExpr(expr, environment, graph);
  }

  private formatValue(expr: Expr, context: ExplainContext): string {
    return formatGraphValue(
      this.checker.initial,
      context.graph,
      this.evaluateExpr(buildConversion(expr, ANY), context),
    );
  }
}

function bindVariable(context: ExplainContext, variable: Variable, value: Outcome): ExplainContext {
  return { ...context, environment: new Map(context.environment).set(variable, value) };
}
