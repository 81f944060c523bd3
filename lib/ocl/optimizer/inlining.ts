// Inlines calls of user-defined operations and derived properties where that lets later passes index the collection
// that the callee filters, or saves the cost of a call or of memoizing its result.
import { isMany } from '../../../metamodel/elements.js';
import { getOrCompute } from '../../../metamodel/support/cache.js';
import { tryOrUndefined } from '../../../metamodel/support/ocl-error.js';
import { buildCall, buildLetNode, buildLiteral, buildLogic, buildVariableRead } from '../type-checker/builders.js';
import { containsNode, forEachChild, getFreeVariables, mapChildren } from '../type-checker/traversal.js';
import type { Expr, ExprOf, Routine, Variable } from '../type-checker/typed-tree.js';
import type { OptimizerContext } from './context.js';
import { isFilter, isSubsetCall } from './definedness.js';
import { copyExpression, countNodes, isClosure, isLiteral, MAX_INLINED_SIZE } from './expression-trees.js';

const calleesByBody = new WeakMap<Expr, Routine[]>();

/**
 * Returns the user-defined operation or derived property that each call in `body` invokes. The list is cached, because
 * the same body is scanned again for each of its transitive callers.
 */
function listCallees(body: Expr): Routine[] {
  return getOrCompute(calleesByBody, body, () => {
    const [callees, pending]: [Routine[], Expr[]] = [[], [body]];
    for (let expr; (expr = pending.pop()); forEachChild(expr, (child) => pending.push(child)))
      if (expr.kind === 'invoke') callees.push(expr.routine);
    return callees;
  });
}

/**
 * Counts the call sites of each user-defined operation or derived property, in `roots` and in the bodies that they
 * transitively call. Callees whose body has a type error are omitted.
 */
function countCallSites(roots: readonly Expr[]): Map<Routine, number> {
  const counts = new Map<Routine, number>();
  const pending = [...roots];
  for (let root; (root = pending.pop());) {
    for (const routine of listCallees(root)) {
      const body = tryOrUndefined(routine.getBody);
      if (!body) continue;
      if (!counts.has(routine)) pending.push(body);
      counts.set(routine, (counts.get(routine) ?? 0) + 1);
    }
  }
  return counts;
}

export function findRoutinesUsedOnce(roots: readonly Expr[]): Set<Routine> {
  return new Set([...countCallSites(roots)].filter(([, count]) => count === 1).map(([routine]) => routine));
}

const inlinableBodies = new WeakMap<Routine, { body?: Expr }>();

/**
 * Returns the body of the called operation or derived property, or `undefined` if it cannot be inlined: it is
 * ill-typed, too large or recursive, or it or the caller reads a second model state, as `@pre` does.
 */
function findInlinableBody({ routine }: ExprOf<'invoke'>, { definedness }: OptimizerContext): Expr | undefined {
  if (!definedness.readsOneState) return undefined;
  return getOrCompute(inlinableBodies, routine, () => {
    const body = tryOrUndefined(routine.getBody);
    const isInlinable = body && countNodes(body) <= MAX_INLINED_SIZE && !readsOtherStates(body);
    return isInlinable && !countCallSites([body]).has(routine) ? { body } : {};
  }).body;
}

export function readsOtherStates(expr: Expr): boolean {
  return containsNode(expr, (node) => ('atPre' in node && node.atPre) || node.kind === 'temporal');
}

/**
 * Inlines `call`: returns the callee's body with `self` and the arguments bound by `let`s, or `undefined` if it cannot
 * be inlined. Like the call, the result is invalid if the receiver is null or an operand is invalid.
 */
export function expandInvocation(call: ExprOf<'invoke'>, context: OptimizerContext): Expr | undefined {
  const body = findInlinableBody(call, context);
  if (!body) return undefined;
  const { routine, operands, type } = call;
  const { definedness } = context;
  const parameters = [routine.self, ...routine.parameters];
  const variables = parameters.map((parameter): Variable => ({ ...parameter }));
  // An operand that is a variable replaces its parameter directly, without a `let`. With an alias, the optimizer would
  // not recognize, for example, that a call in the inlined body still has the receiver `self`.
  const reads = operands.map((operand, index) =>
    stripConversions(operand).kind === 'variable' ? operand : buildVariableRead(variables[index]),
  );
  const failures = operands.flatMap((operand, index) => {
    if (index > 0) return definedness.isValid(operand) ? [] : [buildCall('oclIsInvalid', reads[index])];
    return routine.isStatic || definedness.isDefined(operand) ? [] : [buildCall('oclIsUndefined', reads[0])];
  });
  let result = copyExpression(body, new Map(parameters.map((parameter, index) => [parameter, reads[index]])));
  if (failures.length > 0) {
    const condition = buildLogic('or', failures);
    result = { kind: 'if', condition, then: buildLiteral(undefined, type), else: result, type };
  }
  return variables.reduceRight(
    (inner, variable, index) =>
      reads[index] === operands[index] ? inner : buildLetNode(variable, operands[index], inner),
    result,
  );
}

/**
 * Whether `expr` is, filters or maps a collection that many evaluations are likely to read, and so is worth indexing:
 * `allInstances()`, or a many-valued feature reached by navigation, as in `x.owner.items`. A feature read directly on a
 * variable, as in `x.items`, counts only if `areVariablesShared`.
 */
export function isSharedPipeline(expr: Expr, context: OptimizerContext, areVariablesShared = false): boolean {
  if (expr.type.kind !== 'collection') return false;
  const isShared = (input: Expr): boolean => isSharedPipeline(input, context, areVariablesShared);
  switch (expr.kind) {
    case 'extent':
      return true;
    case 'feature':
      return isMany(expr.feature) && (areVariablesShared || expr.source.kind !== 'variable');
    case 'convert':
      return isShared(expr.source);
    case 'let':
      return isShared(expr.body);
    case 'if':
      return isLiteral(expr.then, undefined) && isShared(expr.else);
    case 'call':
      return isSubsetCall(expr) && isShared(expr.operands[0]);
    case 'invoke': {
      const body = findInlinableBody(expr, context);
      return !!body && isSharedPipeline(body, context, expr.operands.length > 1);
    }
    case 'iteration':
      return (isFilter(expr) || expr.iterator === 'collectNested') && isShared(expr.source);
    default:
      return false;
  }
}

function stripConversions(expr: Expr): Expr {
  return expr.kind === 'convert' ? stripConversions(expr.source) : expr;
}

function isWorthInlining(call: ExprOf<'invoke'>, body: Expr, context: OptimizerContext): boolean {
  const { routine, operands } = call;
  const { definedness, self, getRoutinesUsedOnce } = context;
  const source = stripConversions(operands[0]);
  const isOnSelf = source.kind === 'variable' && source.variable === self;
  const isMemoized = routine.parameters.length === 0 && !routine.isStatic;
  if (isMemoized && isOnSelf && getRoutinesUsedOnce?.().has(routine)) return true;
  // A call without arguments is memoized per receiver, and inlined code is not. So inline it only if the memo table
  // would not help: the receiver is `self`, which differs in each evaluation, or the body has no free variables, so one
  // cached value serves all receivers.
  if (isSharedPipeline(call, context)) return !isMemoized || isOnSelf || getFreeVariables(body).size === 0;
  // Inline the call if an argument is a collection that is worth indexing, such as `allInstances()`. The optimizer can
  // index the callee's searches or aggregations over that argument only after inlining.
  if (operands.slice(1).some((argument) => isSharedPipeline(argument, context))) return true;
  const isLeaf = !containsNode(body, ({ kind }) => kind === 'invoke' || kind === 'iteration');
  return !isMemoized && isLeaf && definedness.isDefined(source) && operands.every((arg) => definedness.isValid(arg));
}

/**
 * Caches whether the body of an operation or derived property computes a `closure`, itself or through its callees.
 * Without this cache, a callee would be searched again for each call path that reaches it.
 */
const hasClosureByBody = new WeakMap<Expr, boolean>();

/**
 * Returns the call at the start of the chain of collection operations `expr`, such as `x.ancestors` in
 * `x.ancestors->select(...)`, if the called operation or derived property computes a `closure`.
 */
function findClosureCall(expr: Expr, context: OptimizerContext): ExprOf<'invoke'> | undefined {
  if (expr.type.kind !== 'collection') return undefined;
  if (expr.kind === 'convert' || expr.kind === 'iteration') return findClosureCall(expr.source, context);
  if (expr.kind === 'call') return findClosureCall(expr.operands[0], context);
  const body = expr.kind === 'invoke' ? findInlinableBody(expr, context) : undefined;
  const computesClosure = (node: Expr): boolean =>
    isClosure(node) || (node.kind === 'invoke' && !!findClosureCall(node, context));
  const hasClosure = body && getOrCompute(hasClosureByBody, body, () => containsNode(body, computesClosure));
  return hasClosure ? (expr as ExprOf<'invoke'>) : undefined;
}

/**
 * Finds the calls that compute a `closure` and may be part of a test for a cycle, such as `x.ancestors` in
 * `x.ancestors->includes(x)`. Inlining them lets a later pass answer the test from the strongly connected components of
 * the object graph, instead of computing a closure for each `x`.
 */
class CycleTestFinder {
  readonly calls = new Set<Expr>();
  /** For a `let` or loop variable, the variables from which its values are computed. */
  private readonly origins = new Map<Variable, readonly Variable[]>();

  constructor(private readonly context: OptimizerContext) {}

  /**
   * Detects a cycle test such as `x.ancestors->includes(x)`, where `ancestors` computes a `closure` and its result is
   * used together with the variable `x` that it started from. Adds the call `x.ancestors` to `calls`, the calls to
   * inline. Must be called for a node before its children.
   */
  visitNode(expr: Expr): void {
    const isBinding = expr.kind === 'let' || expr.kind === 'iteration';
    if (!isBinding && expr.kind !== 'call') return;
    const [input, ...consumers] = !isBinding
      ? expr.operands
      : [expr.kind === 'let' ? expr.value : expr.source, expr.body];
    const call = findClosureCall(input, this.context);
    const origins = call ? call.operands.flatMap((operand) => this.listOrigins(operand)) : [];
    if (consumers.some((consumer) => origins.some((origin) => getFreeVariables(consumer).has(origin))))
      this.calls.add(call!);
    if (isBinding)
      this.origins.set(expr.variable, isSharedPipeline(input, this.context) ? [] : this.listOrigins(input));
  }

  /**
   * Marks for inlining each call in `body` whose callee computes a `closure`. `body` has just been inlined into a
   * possible cycle test, such as `x.ancestors->includes(x)`, which a later pass can optimize only if the `closure` is
   * inlined too.
   */
  addNestedCalls(body: Expr): void {
    if (body.kind === 'invoke' && findClosureCall(body, this.context)) this.calls.add(body);
    forEachChild(body, (child) => this.addNestedCalls(child));
  }

  private listOrigins(expr: Expr): Variable[] {
    const variables = [...getFreeVariables(expr)];
    return [...new Set(variables.flatMap((variable) => [variable, ...(this.origins.get(variable) ?? [])]))];
  }
}

export function inlineRoutines(root: Expr, context: OptimizerContext): Expr {
  let remainingSize = 4 * MAX_INLINED_SIZE;
  const cycleTests = new CycleTestFinder(context);
  const inlineCalls = (expr: Expr): Expr => {
    cycleTests.visitNode(expr);
    context.definedness.declareBoundVariable(expr);
    const body = expr.kind === 'invoke' && remainingSize > 0 ? findInlinableBody(expr, context) : undefined;
    const isInCycleTest = cycleTests.calls.has(expr);
    if (!body || expr.kind !== 'invoke' || !(isInCycleTest || isWorthInlining(expr, body, context)))
      return mapChildren(expr, inlineCalls);
    remainingSize -= countNodes(body);
    const expanded = expandInvocation(expr, context)!;
    if (isInCycleTest) cycleTests.addNestedCalls(expanded);
    return inlineCalls(expanded);
  };
  return inlineCalls(root);
}
