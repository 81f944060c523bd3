// Removes redundant conversions and `let`s, and normalizes calls, so that later optimizer passes can recognize chains
// of collection operations and conditions that an index can answer.
import { isMany } from '../../../metamodel/elements.js';
import { createCollectionType, isOrdered } from '../../../metamodel/types.js';
import { hasSameRepresentation } from '../codegen/conversions.js';
import type { Dialect } from '../stdlib/dialect.js';
import {
  buildCall,
  buildLetNode,
  buildLiteral,
  getCollectionType,
  isKindConversion,
} from '../type-checker/builders.js';
import { forEachChild, getFreeVariables, mapChildren, substituteVariable } from '../type-checker/traversal.js';
import type { Expr, ExprOf, Variable } from '../type-checker/typed-tree.js';
import type { OptimizerContext } from './context.js';
import { isFilter, isSubsetCall } from './definedness.js';
import {
  buildCollectionCall,
  canInlineLet,
  countReads,
  findClosure,
  findSingletonElement,
  isDowncast,
  isLiteral,
  isReadOf,
  stripKindConversions,
} from './expression-trees.js';
import { rewriteFold, simplifyAggregatedValue } from './folds.js';
import { isSharedPipeline } from './inlining.js';
import { replaceInput } from './pipelines.js';

/** Operations whose result is independent of element order and duplicates. */
const MEMBERSHIP_OPERATIONS = ['includes', 'excludes', 'includesAll', 'excludesAll', 'isEmpty', 'notEmpty'];

/** Maps the operator and number of a comparison such as `size() = 0` to the equivalent `isEmpty` or `notEmpty`. */
const EMPTINESS_TESTS = new Map(
  Object.entries({
    '=0': 'isEmpty',
    '<=0': 'isEmpty',
    '<1': 'isEmpty',
    '>0': 'notEmpty',
    '<>0': 'notEmpty',
    '>=1': 'notEmpty',
  }),
);

/** Maps an operation such as `includesAll(Set{x})` to the equivalent operation on the single element: `includes(x)`. */
const ELEMENT_OPERATIONS = new Map(
  Object.entries({ includesAll: 'includes', excludesAll: 'excludes', excludingAll: 'excluding', '-': 'excluding' }),
);

/**
 * Returns `x` if `expr` is a one-element collection literal such as `Set{x}`, and `type` is a collection type whose
 * element type is exactly the type of `x`. Otherwise returns `undefined`.
 */
function findOnlyElement(expr: Expr | undefined, { type }: Expr): Expr | undefined {
  const element = findSingletonElement(expr);
  return type.kind === 'collection' && element?.type === type.element ? element : undefined;
}

/** Rewrites an operation on a literal of one element, such as `items - Set{x}`, to an operation on that element. */
function simplifySingleton({ name, operands: [source, argument] }: ExprOf<'call'>): Expr | undefined {
  if ((name === 'isEmpty' || name === 'notEmpty') && source.kind === 'call' && source.name === 'intersection') {
    const [left, right] = source.operands;
    const [collection, element] = findOnlyElement(right, left) ? [left, right] : [right, left];
    const item = findOnlyElement(element, collection);
    return item && buildCall(name === 'isEmpty' ? 'excludes' : 'includes', collection, item);
  }
  const item = ELEMENT_OPERATIONS.has(name) ? findOnlyElement(argument, source) : undefined;
  return item && buildCall(ELEMENT_OPERATIONS.get(name)!, source, item);
}

function simplifyCall(expr: ExprOf<'call'>, dialect: Dialect): Expr {
  const [source, argument] = expr.operands;
  const onElement = dialect.failureValue === 'invalid' ? simplifySingleton(expr) : undefined;
  if (onElement?.kind === 'call') return simplifyCall(onElement, dialect);
  if (expr.name === 'equalsIgnoreCase' && dialect.failureValue === 'invalid') {
    return buildCall('=', buildCall('toUpperCase', source), buildCall('toUpperCase', argument));
  }
  // A `select` or `reject` is invalid exactly if its `isEmpty` is, and that test need not build the collection.
  if (expr.name === 'oclIsInvalid' && dialect.failureValue === 'invalid') {
    const tested = source.kind === 'convert' ? source.source : source;
    if (isFilter(tested)) return buildCall('oclIsInvalid', buildCollectionCall('isEmpty', tested));
  }
  // Drop the conversion in `list->asSequence()->indexOf(x)` if `list` is ordered. `indexOf` caches a table of positions
  // per collection instance, and the conversion would create a new instance for each call.
  if (expr.name === 'indexOf' && isKindConversion(source) && source.name === 'asSequence') {
    const [list] = source.operands;
    if (isOrdered(getCollectionType(list).collection))
      return simplifyCall({ ...expr, operands: [list, argument] }, dialect);
  }
  const isSize = source.kind === 'call' && source.name === 'size' && source.operands[0].type.kind === 'collection';
  // Rewrite `c->size() = 0` and the like to `isEmpty` or `notEmpty`, except in the USE dialect. There, if `c` is
  // undefined, `c->size() = 0` is false but `c->isEmpty()` is undefined.
  if (isSize && argument?.kind === 'literal' && dialect.failureValue === 'invalid') {
    const name = typeof argument.value === 'number' && EMPTINESS_TESTS.get(`${expr.name}${argument.value}`);
    if (name) return simplifyCall(buildCall(name, source.operands[0]) as ExprOf<'call'>, dialect);
  }
  if (isSize && argument?.kind === 'literal' && typeof argument.value === 'number' && /^[<=>]+$/.test(expr.name)) {
    // To decide a comparison such as `c->size() > 3`, counting can stop at 4. Pass that limit to the code generator as
    // a second operand of `size`.
    const limit = buildLiteral(Math.max(1, argument.value + 1), argument.type);
    return { ...expr, operands: [{ ...source, operands: [source.operands[0], limit] }, argument] };
  }
  if (!MEMBERSHIP_OPERATIONS.includes(expr.name) || source.type.kind !== 'collection') return expr;
  const isCollection = (index: number): boolean => index === 0 || expr.name.endsWith('All');
  return {
    ...expr,
    operands: expr.operands.map((operand, index) => (isCollection(index) ? stripKindConversions(operand) : operand)),
  };
}

/** Whether `expr` is a constant, or a single-valued navigation from a variable, so that repeating it costs little. */
function isNavigation(expr: Expr): boolean {
  if (expr.kind === 'feature') return !isMany(expr.feature) && isNavigation(expr.source);
  if (expr.kind === 'reflect') return expr.query === 'container' && isNavigation(expr.source);
  if (expr.kind === 'part' || expr.kind === 'cast') return isNavigation(expr.source);
  return expr.kind === 'variable' || expr.kind === 'literal';
}

/** Whether `expr` reads the collection `variable` only to test whether it is empty or contains a given element. */
function isOnlySearched(variable: Variable, expr: Expr): boolean {
  if (!getFreeVariables(expr).has(variable)) return true;
  const isSearch = expr.kind === 'call' && MEMBERSHIP_OPERATIONS.includes(expr.name) && !expr.name.endsWith('All');
  let result = expr.kind !== 'variable';
  forEachChild(expr, (child) => {
    result &&= (isSearch && child === expr.operands[0] && isReadOf(variable, child)) || isOnlySearched(variable, child);
  });
  return result;
}

function simplifyLet(expr: ExprOf<'let'>, context: OptimizerContext): Expr {
  const { variable, value, body } = expr;
  const isTrivial = value.kind === 'variable' || value.kind === 'literal';
  const readCount = countReads(variable, body, 2);
  if (isTrivial) return substituteVariable(body, variable, value);
  const isCollection = value.type.kind === 'collection';
  // A `let` variable that holds a `closure` is cheap to inline if `body` only tests it for membership or emptiness.
  // Such tests are later optimized so that they do not compute the whole closure.
  const isSearchedClosure = context.isImmutable && !!findClosure(value) && isOnlySearched(variable, body);
  const isCheap =
    context.definedness.readsOneState && (isNavigation(value) || isSearchedClosure || isSharedPipeline(value, context));
  if (!(isCollection && readCount === 1) && !(isCheap && canInlineLet(expr))) return expr;
  return substituteAndSimplify(body, expr, context);
}

/** Substitutes the value of the `let` node `binding` for its variable in `expr`, and simplifies the changed nodes. */
function substituteAndSimplify(expr: Expr, binding: ExprOf<'let'>, context: OptimizerContext): Expr {
  if (!getFreeVariables(expr).has(binding.variable)) return expr;
  if (expr.kind === 'variable') return binding.value;
  return simplifyNode(
    mapChildren(expr, (child) => substituteAndSimplify(child, binding, context)),
    context,
  );
}

/**
 * Moves a `let` or an inlined call's null check out of the source of the collection operation `stage`, so that later
 * passes see an unbroken chain of collection operations: `(let v = a in b)->select(p)` becomes `let v = a in
 * b->select(p)`.
 */
function floatOutOfSource(stage: Expr, context: OptimizerContext): Expr {
  const isStrictCall =
    stage.kind === 'call' && !stage.overload.acceptsNull[0] && !stage.overload.operation.acceptsInvalid;
  const source = stage.kind === 'iteration' ? stage.source : isStrictCall ? stage.operands[0] : undefined;
  if (source?.type.kind !== 'collection') return stage;
  const buildStage = (input: Expr): Expr => simplifyNode(replaceInput(stage, input), context);
  if (source.kind === 'let' && isSharedPipeline(source, context))
    return buildLetNode(source.variable, source.value, buildStage(source.body));
  if (source.kind !== 'if' || !isLiteral(source.then, undefined)) return stage;
  return { ...source, then: buildLiteral(undefined, stage.type), else: buildStage(source.else), type: stage.type };
}

/**
 * If `expr` is a `select`, `excluding` or the like whose static type is the abstract `Collection(T)`, gives it the kind
 * of its source, such as Set. Inlining or removing a conversion may have made the source's kind known.
 */
function refineCollectionKind(expr: Expr): Expr {
  const { type } = expr;
  if (type.kind !== 'collection' || type.collection !== 'Collection') return expr;
  const source = isFilter(expr) ? expr.source : expr.kind === 'call' && isSubsetCall(expr) ? expr.operands[0] : expr;
  return { ...expr, type: createCollectionType(getCollectionType(source).collection, type.element) };
}

function simplifyNode(original: Expr, context: OptimizerContext): Expr {
  const expr = refineCollectionKind(original);
  switch (expr.kind) {
    case 'convert': {
      const isRedundant =
        expr.source.type.kind === expr.type.kind && hasSameRepresentation(expr.source.type, expr.type);
      return isRedundant && !isDowncast(expr) ? expr.source : expr;
    }
    case 'call': {
      const aggregate = simplifyAggregatedValue(expr);
      if (aggregate) return simplifyExpression(aggregate, context);
      return floatOutOfSource(simplifyCall(expr, context.dialect), context);
    }
    case 'iteration': {
      const fold = rewriteFold(expr, context);
      return fold ? simplifyExpression(fold, context) : floatOutOfSource(expr, context);
    }
    case 'let':
      return simplifyLet(expr, context);
    default:
      return expr;
  }
}

export function simplifyExpression(expr: Expr, context: OptimizerContext): Expr {
  return simplifyNode(
    mapChildren(expr, (child) => simplifyExpression(child, context)),
    context,
  );
}
