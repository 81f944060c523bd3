// An `iterate` whose body is like `acc->including(x)` would copy its accumulator `acc` in every iteration. This pass
// mutates the accumulator in place instead, where no other expression can observe the mutation.
import type { Type } from '../../../metamodel/elements.js';
import type { LibraryOperation } from '../stdlib/entry.js';
import { buildLetNode, buildVariableRead } from '../type-checker/builders.js';
import { containsNode, forEachChild, getFreeVariables, mapChildren } from '../type-checker/traversal.js';
import type { Expr, ExprOf, Variable } from '../type-checker/typed-tree.js';
import { buildInternalCall, isReadOf } from './expression-trees.js';
import { mayDependOnSetOrder } from './set-order.js';

type RuntimeFunctionName = LibraryOperation['run'];

const IN_PLACE_VARIANTS: Partial<Record<NonNullable<RuntimeFunctionName>, RuntimeFunctionName>> = {
  includeElement: 'includeInPlace',
  appendElement: 'appendInPlace',
  prependElement: 'prependInPlace',
  includeAllElements: 'includeAllInPlace',
  computeUnion: 'includeAllInPlace',
  appendAllElements: 'includeAllInPlace',
  excludeElement: 'excludeInOrder',
  excludeAllElements: 'excludeAllInPlace',
  putEntry: 'putInPlace',
};

/**
 * Collection operations whose result keeps no reference to the source's `items` array, so that mutating the source
 * later cannot change the result.
 */
const NON_ALIASING_OPERATIONS = [
  'size',
  'isEmpty',
  'notEmpty',
  'includes',
  'excludes',
  'includesAll',
  'excludesAll',
  'count',
  'first',
  'last',
  'at',
  'indexOf',
  'sum',
  'max',
  'min',
];

const MUTABLE_KINDS = ['Set', 'OrderedSet', 'Bag', 'Sequence', 'Collection', 'map'];

const getKindName = (type: Type): string => (type.kind === 'collection' ? type.collection : type.kind);

function replaceImplementation(call: ExprOf<'call'>, run: RuntimeFunctionName, operands: readonly Expr[]): Expr {
  return {
    ...call,
    name: run!,
    operands,
    overload: { ...call.overload, operation: { ...call.overload.operation, run } },
  };
}

const COPY_ACCUMULATOR: LibraryOperation = {
  signature: 'C(T)->copyAccumulator() : C(T)',
  run: 'copyAccumulator',
  propagatesNull: true,
};

/**
 * Rewrites operations such as `including` on the accumulator `variable` of an `iterate` to mutate it in place. If the
 * accumulator is a tuple, only the collection in the tuple part at `partIndex` is mutated.
 */
class AccumulatorRewriter {
  constructor(
    private readonly variable: Variable,
    /** Whether an update may change the order in which a Set stores its elements. */
    private readonly mayReorderSets: boolean,
    readonly partIndex?: number,
    /** The `let` variable that holds the collection, if the loop body binds `variable` or an update of it in a `let`. */
    private readonly alias?: Variable,
  ) {}

  /** Returns a rewriter for the scope of `let alias = ...`, whose value is the accumulator or an update of it. */
  withAlias(alias: Variable): AccumulatorRewriter {
    return new AccumulatorRewriter(this.variable, this.mayReorderSets, this.partIndex, alias);
  }

  /**
   * Rewrites operations such as `acc->including(x)` in `expr` to mutate the accumulator `acc` instead of copying it.
   * Returns `undefined` if another subexpression could observe the mutation.
   */
  rewriteUpdates(expr: Expr): Expr | undefined {
    return rewriteResults(expr, [this], (result, [rewriter]) => {
      if (rewriter.isAccumulator(result)) return result;
      if (result.kind === 'iteration') return rewriter.rewriteInnerLoop(result);
      return result.kind === 'call' ? rewriter.rewriteCall(result) : undefined;
    });
  }

  /**
   * `loop` is an `iterate` nested in another one. If its accumulator starts as a copy of the outer accumulator, and its
   * source and body do not read the outer accumulator, returns `loop` rewritten to mutate the outer accumulator
   * directly, without copying. Otherwise returns `undefined`.
   */
  private rewriteInnerLoop(loop: ExprOf<'iteration'>): Expr | undefined {
    const { accumulator, source, body } = loop;
    const copy = accumulator?.initial;
    if (copy?.kind !== 'call' || copy.overload.operation !== COPY_ACCUMULATOR) return undefined;
    const initial = this.isUsedIn(source) || this.isUsedIn(body) ? undefined : this.rewriteUpdates(copy.operands[0]);
    return initial && { ...loop, accumulator: { ...accumulator!, initial } };
  }

  private rewriteCall(call: ExprOf<'call'>): Expr | undefined {
    const { run } = call.overload.operation;
    const kind = getKindName(call.type);
    const mayReorder = kind === 'Set' && this.mayReorderSets;
    const isCommutative = run === 'computeUnion' && mayReorder;
    const [source, ...args] =
      isCommutative && !this.isUsedIn(call.operands[0]) ? call.operands.toReversed() : call.operands;
    if (call.name === `as${getKindName(source.type)}`) {
      // A conversion to the same kind, such as `asSet` on a Set, returns its source without copying. So keep the call,
      // and rewrite only the updates in `source` to in-place ones.
      const converted = this.rewriteUpdates(source);
      return converted && { ...call, operands: [converted] };
    }
    if (run === 'excludeAllElements' && !mayReorder) return undefined;
    if (!run || !IN_PLACE_VARIANTS[run] || kind !== getKindName(source.type) || !MUTABLE_KINDS.includes(kind))
      return undefined;
    // If the accumulator's static type is the abstract Collection, a union cannot update it in place: at run time it
    // may be a Set while the union is a Bag.
    if (run === 'computeUnion' && kind === 'Collection') return undefined;
    if (run === 'appendAllElements' && kind === 'OrderedSet') return undefined;
    // In a chain such as `acc->including(a)->including(b)`, only `a` may read the accumulator `acc`: `b` is evaluated
    // after the first call has mutated `acc`.
    const isSafe = args.every((argument) =>
      this.isAccumulator(source) ? this.isReadOnlyUse(argument) : !this.isUsedIn(argument),
    );
    const rewrittenSource = isSafe ? this.rewriteUpdates(source) : undefined;
    const variant = mayReorder && run === 'excludeElement' ? 'excludeInPlace' : IN_PLACE_VARIANTS[run];
    return rewrittenSource && replaceImplementation(call, variant, [rewrittenSource, ...args]);
  }

  private isAccumulator(expr: Expr): boolean {
    if (this.alias || this.partIndex === undefined) return isReadOf(this.alias ?? this.variable, expr);
    return expr.kind === 'part' && expr.index === this.partIndex && isReadOf(this.variable, expr.source);
  }

  isUsedIn(expr: Expr): boolean {
    if (this.alias) return getFreeVariables(expr).has(this.alias);
    if (!getFreeVariables(expr).has(this.variable)) return false;
    if (expr.kind === 'part' && isReadOf(this.variable, expr.source)) return this.isAccumulator(expr);
    let isUsed = expr.kind === 'variable';
    forEachChild(expr, (child) => void (isUsed ||= this.isUsedIn(child)));
    return isUsed;
  }

  isReadOnlyUse(expr: Expr): boolean {
    if (!this.isUsedIn(expr)) return true;
    if (this.isAccumulator(expr) || expr.kind === 'variable' || expr.kind === 'temporal') return false;
    const readOperand =
      expr.kind === 'call' && NON_ALIASING_OPERATIONS.includes(expr.name)
        ? expr.operands[0]
        : expr.kind === 'iteration'
          ? expr.source
          : undefined;
    let isSafe = true;
    forEachChild(
      expr,
      (child) => void (isSafe &&= (child === readOperand && this.isAccumulator(child)) || this.isReadOnlyUse(child)),
    );
    return isSafe;
  }
}

/**
 * Applies `rewrite` to each expression in tail position of `expr`. Each of `rewriters` mutates one accumulator in
 * place. Descends into an `if` or `let` only if its condition or value merely reads those accumulators, or if it is
 * like `let b = acc->including(x) in body` and `body` does not use `acc`.
 */
function rewriteResults(
  expr: Expr,
  rewriters: readonly AccumulatorRewriter[],
  rewrite: (result: Expr, rewriters: readonly AccumulatorRewriter[]) => Expr | undefined,
): Expr | undefined {
  const isReadOnly = (operand: Expr): boolean => rewriters.every((rewriter) => rewriter.isReadOnlyUse(operand));
  if (expr.kind === 'if' && isReadOnly(expr.condition)) {
    const [then, otherwise] = [expr.then, expr.else].map((branch) => rewriteResults(branch, rewriters, rewrite));
    return then && otherwise && { ...expr, then, else: otherwise };
  }
  if (expr.kind === 'let' && isReadOnly(expr.value)) {
    const body = rewriteResults(expr.body, rewriters, rewrite);
    return body && { ...expr, body };
  }
  if (expr.kind !== 'let') return rewrite(expr, rewriters);
  const [owner, otherOwner] = rewriters.filter((rewriter) => !rewriter.isReadOnlyUse(expr.value));
  const value = otherOwner || owner.isUsedIn(expr.body) ? undefined : owner.rewriteUpdates(expr.value);
  const bodyRewriters = rewriters.map((rewriter) => (rewriter === owner ? owner.withAlias(expr.variable) : rewriter));
  const body = value && rewriteResults(expr.body, bodyRewriters, rewrite);
  return body && { ...expr, value, body };
}

/**
 * Rewrites `tuple`, the next accumulator value of an `iterate`, to update its collection parts in place. Each part is
 * bound by a `let`, in an order in which a collection is mutated only after the other parts have read it.
 */
function rewriteTuple(tuple: ExprOf<'tuple'>, rewriters: readonly AccumulatorRewriter[]): Expr | undefined {
  const parts = tuple.operands.map((operand, index) => {
    const rewriter = rewriters.find(({ partIndex }) => partIndex === index);
    const isSafe = rewriters.every((other) => other === rewriter || other.isReadOnlyUse(operand));
    const value = isSafe ? (rewriter ? rewriter.rewriteUpdates(operand) : operand) : undefined;
    return { operand, rewriter, value, variable: { name: 'part', type: operand.type } };
  });
  let result: Expr = { ...tuple, operands: parts.map(({ variable }) => buildVariableRead(variable)) };
  // Order the tuple parts so that none reads a collection that an earlier part has mutated in place. Each iteration
  // picks the `pending` part to evaluate `last`, which must read no collection that another `pending` part mutates, and
  // wraps `result` in a `let` for it.
  for (const pending = new Set(parts); pending.size > 0;) {
    const last = [...pending].find(
      (part) => ![...pending].some((other) => other !== part && other.rewriter?.isUsedIn(part.operand)),
    );
    if (!last?.value) return undefined;
    pending.delete(last);
    result = buildLetNode(last.variable, last.value, result);
  }
  return result;
}

function rewriteLoopBody(body: Expr, variable: Variable, mayReorderSets: boolean): Expr | undefined {
  const { type } = variable;
  if (MUTABLE_KINDS.includes(getKindName(type)))
    return new AccumulatorRewriter(variable, mayReorderSets).rewriteUpdates(body);
  if (type.kind !== 'tuple') return undefined;
  const rewriteParts = (rewriters: readonly AccumulatorRewriter[]): Expr | undefined =>
    rewriteResults(body, rewriters, (result, resultRewriters) => {
      if (isReadOf(variable, result)) return result;
      return result.kind === 'tuple' ? rewriteTuple(result, resultRewriters) : undefined;
    });
  const rewriters = type.parts
    .flatMap((part, index) =>
      MUTABLE_KINDS.includes(getKindName(part.type)) ? [new AccumulatorRewriter(variable, mayReorderSets, index)] : [],
    )
    .filter((rewriter) => rewriteParts([rewriter]));
  return rewriters.length > 0 ? (rewriteParts(rewriters) ?? rewriteParts(rewriters.slice(0, 1))) : undefined;
}

function rewriteLoops(original: Expr, mayReorderSets: boolean): Expr {
  const expr =
    original.kind === 'temporal' ? original : mapChildren(original, (child) => rewriteLoops(child, mayReorderSets));
  if (expr.kind !== 'iteration' || !expr.accumulator) return expr;
  const { variable, initial } = expr.accumulator;
  const body = rewriteLoopBody(expr.body, variable, mayReorderSets);
  if (!body) return expr;
  return {
    ...expr,
    body,
    accumulator: { variable, initial: buildInternalCall('copyAccumulator', COPY_ACCUMULATOR, initial, initial.type) },
  };
}

/** Rewrites each `iterate` in `root`, a whole constraint, query or operation body, to mutate its accumulator if it can. */
export function accumulateInPlace(root: Expr): Expr {
  const hasAccumulator = containsNode(root, (node) => node.kind === 'iteration' && !!node.accumulator);
  return hasAccumulator ? rewriteLoops(root, !mayDependOnSetOrder(root)) : root;
}
