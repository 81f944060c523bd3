// The model checker merges states that differ only in the order of objects, so a formula that depends on that order,
// such as `self.items->first()`, has no defined value. This pass inserts runtime checks into a formula that throw an
// `OclError` when its result would depend on such an order.
import { isMany, isReference } from '../../../../metamodel/elements.js';
import { getOrCompute } from '../../../../metamodel/support/cache.js';
import { createProblem } from '../../../../metamodel/support/diagnostics.js';
import { OclError } from '../../../../metamodel/support/ocl-error.js';
import { formatType, isOrdered } from '../../../../metamodel/types.js';
import { buildCall, buildIf, buildLet, ensureOrdered, TRUE } from '../../../ocl/type-checker/builders.js';
import { createRoutine } from '../../../ocl/type-checker/routines.js';
import { mapChildren } from '../../../ocl/type-checker/traversal.js';
import {
  getExprLocation,
  type Expr,
  type ExprOf,
  type Routine,
  type Variable,
} from '../../../ocl/type-checker/typed-tree.js';
import {
  buildHasMultipleTest,
  buildTieTest,
  canExposeOrder,
  continuesSortChain,
  dependsOnOrder,
  findChainOperand,
  isCommutativeFold,
  isSortedBy,
  replaceChainOperand,
  type PreservedOrder,
} from './order-analysis.js';

/**
 * If a value depends on the order of a collection that the model checker may reorder, the name of that collection for
 * the error message, such as `items` or `Box.allInstances()`. Otherwise `undefined`.
 */
type OrderLoss = string | undefined;

interface GuardContext {
  /**
   * Whether the subexpression being visited is inside a temporal operator, and so may be evaluated in any state rather
   * than only in the initial one.
   */
  readonly isInsideTemporal: boolean;
  readonly variables: ReadonlyMap<Variable, OrderLoss>;
}

/**
 * Returns `formula` with runtime checks that throw an `OclError` where its result would depend on the order of a
 * collection that the model checker may reorder. `isInsideTemporal` is true if `formula` is evaluated in any state, not
 * only in the initial one.
 */
export function insertOrderGuards(
  formula: Expr,
  preservedOrder: PreservedOrder,
  isInsideTemporal: boolean = false,
): Expr {
  return new OrderGuard(formula, preservedOrder).visitExpr(formula, { isInsideTemporal, variables: new Map() });
}

class OrderGuard {
  private readonly losses = new Map<Expr, OrderLoss>();
  /**
   * `guardSortTies` wraps a `sortedBy` expression in a runtime check for equal sort keys. This maps each wrapper to the
   * original expression (`expr`) and to the collection name to show in the error message (`loss`).
   */
  private readonly unguardedExprs = new Map<Expr, { expr: Expr; loss: string }>();
  /**
   * Caches copies of the operations and derived properties that the formula calls, with added checks that throw if a
   * result depends on an arbitrary element order. The checks vary by call site, so the inner key records whether the
   * call is inside a temporal operator and which operands have such an order.
   */
  private readonly routineCopies = new Map<Routine, Map<string, { routine: Routine; body?: Expr; loss?: OrderLoss }>>();

  constructor(
    private readonly formula: Expr,
    private readonly preservedOrder: PreservedOrder,
  ) {}

  visitExpr(original: Expr, context: GuardContext): Expr {
    const isInsideTemporal = context.isInsideTemporal || original.kind === 'temporal';
    let loss: OrderLoss;
    // Visits `child`. If a child's value depends on a collection whose element order is arbitrary, `loss` is set to
    // that collection's name. An iterator's source is visited before its body, so the iterator variables
    // (`boundVariables`) inherit the `loss` of the source.
    const visitChild = (child: Expr, boundVariables: readonly Variable[]): Expr => {
      const bindings = boundVariables.map(
        (variable) => [variable, canExposeOrder(variable.type) ? loss : undefined] as const,
      );
      const variables = boundVariables.length > 0 ? new Map([...context.variables, ...bindings]) : context.variables;
      const visited = this.visitExpr(child, { isInsideTemporal, variables });
      if (!loss && (loss = this.losses.get(visited)) && boundVariables.length > 1)
        return visitChild(child, boundVariables);
      return visited;
    };
    let expr = mapChildren(original, visitChild);
    if (expr.kind === 'invoke') [expr, loss] = this.visitInvocation(expr, isInsideTemporal);
    else loss = this.findOrderLoss(expr, context, loss);
    if (isInsideTemporal) loss ??= this.findSetOrderLoss(expr);
    const guarded = this.guardSortTies(expr) ?? { ...this.guardOrderUse(expr) };
    this.losses.set(guarded, canExposeOrder(guarded.type) ? loss : undefined);
    return guarded;
  }

  private findOrderLoss(expr: Expr, { isInsideTemporal, variables }: GuardContext, childLoss: OrderLoss): OrderLoss {
    switch (expr.kind) {
      case 'variable':
        return variables.get(expr.variable);
      case 'let':
        return this.losses.get(expr.body);
      case 'feature': {
        const { feature } = expr;
        return isReference(feature) &&
          isMany(feature) &&
          !this.preservedOrder.isListOrderPreserved(feature, isInsideTemporal)
          ? feature.name
          : undefined;
      }
      case 'extent':
        return isInsideTemporal ? `${expr.of.name}.allInstances()` : undefined;
      case 'reflect':
        return expr.query === 'contents' ? 'oclContents()' : childLoss;
      case 'iteration':
        return expr.iterator === 'sortedBy' && !canExposeOrder(expr.variable.type) ? undefined : childLoss;
      default:
        return childLoss;
    }
  }

  private findSetOrderLoss({ type }: Expr): OrderLoss {
    if (type.kind !== 'collection' || isOrdered(type.collection) || type.element.kind !== 'class') return undefined;
    return this.preservedOrder.isSetOrderPreserved(type.element) ? undefined : formatType(type);
  }

  private visitInvocation(expr: ExprOf<'invoke'>, isInsideTemporal: boolean): [Expr, OrderLoss] {
    const { routine, operands } = expr;
    if (routine.isAbstract) return [expr, undefined];
    const operandLosses = operands.map((operand) => this.losses.get(operand));
    const copies = getOrCompute(this.routineCopies, routine, () => new Map());
    const key = JSON.stringify([isInsideTemporal, operandLosses]);
    if (!copies.has(key)) {
      copies.set(key, { routine: { ...routine, getBody: () => copies.get(key)!.body! } });
      const copy = copies.get(key)!;
      const variables = new Map(
        [routine.self, ...routine.parameters].map((variable, index) => [variable, operandLosses[index]]),
      );
      copy.body = this.visitExpr(routine.getBody(), { isInsideTemporal, variables });
      // The first visit of the body assumed that recursive calls of `routine` return their elements in a defined order.
      // If the body's own result has an arbitrary order, that was wrong: record this in `copy.loss`, which the
      // recursive calls read, and visit the body again.
      if ((copy.loss = this.losses.get(copy.body)))
        copy.body = this.visitExpr(routine.getBody(), { isInsideTemporal, variables });
    }
    return [{ ...expr, routine: copies.get(key)!.routine }, copies.get(key)!.loss];
  }

  private guardOrderUse(expr: Expr): Expr {
    const guardOperand = (list: Expr, loss = this.losses.get(list)): Expr =>
      loss ? this.buildSingletonGuard(list, loss, expr) : list;
    if (expr.kind === 'call' && dependsOnOrder(expr))
      return { ...expr, operands: expr.operands.map((operand) => guardOperand(operand)) };
    if (expr.kind === 'reflect' && expr.query === 'text') return { ...expr, source: guardOperand(expr.source) };
    if (expr.kind !== 'iteration' || !this.losses.get(expr.source)) return expr;
    if (expr.accumulator && !isCommutativeFold(expr.body, expr.accumulator.variable))
      return { ...expr, source: guardOperand(expr.source) };
    if (expr.iterator !== 'any') return expr;
    const matches = ensureOrdered(buildCall('asSet', { ...expr, iterator: 'select', type: expr.source.type }));
    return { ...expr, source: guardOperand(matches, this.losses.get(expr.source)), body: TRUE };
  }

  /**
   * If `expr` applies `sortedBy` to a collection whose order is arbitrary, wraps it in a runtime check that throws when
   * equal keys make the result arbitrary too. For `sortedBy(...)->first()`, the check on `sortedBy` is replaced by a
   * weaker one that throws only on a tie for the first position. Returns `undefined` if `expr` needs no check.
   */
  private guardSortTies(expr: Expr): Expr | undefined {
    const unguardedOperand = this.unguardedExprs.get(findChainOperand(expr) ?? expr);
    const chainedOperand =
      unguardedOperand && continuesSortChain(expr, unguardedOperand.expr) ? unguardedOperand : undefined;
    const unguarded = chainedOperand ? replaceChainOperand(expr, chainedOperand.expr) : expr;
    const loss = chainedOperand?.loss ?? (isSortedBy(expr) ? this.losses.get(expr.source) : undefined);
    if (!loss) return undefined;
    const message = `This depends on the order of '${loss}', which a state space ignores. Sort by a key that tells its elements apart.`;
    const buildTieCheck = (value: Expr): Expr =>
      buildIf(buildTieTest(unguarded), this.buildErrorCall(value, expr, message), value);
    const guarded = { ...buildLet(unguarded, buildTieCheck), origin: expr.origin };
    this.unguardedExprs.set(guarded, { expr: unguarded, loss });
    return guarded;
  }

  private buildSingletonGuard(list: Expr, loss: string, consumer: Expr): Expr {
    const { type } = list;
    const message = `This depends on the order of '${loss}', which a state space ignores. Use sortedBy, or select one element.`;
    if (type.kind !== 'collection' || canExposeOrder(type.element)) return this.buildErrorCall(list, consumer, message);
    return buildLet(list, (shared) =>
      buildIf(buildHasMultipleTest(shared), this.buildErrorCall(shared, consumer, message), shared),
    );
  }

  /**
   * Builds an expression with the type of `value` that throws an `OclError` with `message` when it is evaluated. The
   * error has the source location of `consumer`, the expression that depends on the order of `value`.
   */
  private buildErrorCall(value: Expr, consumer: Expr, message: string): Expr {
    const { type } = value;
    const routine = createRoutine(
      { kind: 'operation', name: 'throwOrderError', owner: type, type, isAbstract: true },
      () => {
        throw new OclError(createProblem(getExprLocation(consumer) ?? getExprLocation(this.formula), message));
      },
    );
    return { kind: 'invoke', routine, operands: [value], atPre: false, type };
  }
}
