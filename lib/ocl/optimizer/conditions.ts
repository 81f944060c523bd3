// Puts a loop condition, such as the body of a `select`, in disjunctive normal form, inlining `let`s and operation
// calls and expanding `if`. The result is used only to choose indexes: the loop still evaluates its original condition
// on each element that an index returns.
import { BOOLEAN, INTEGER } from '../../../metamodel/types.js';
import { js } from '../stdlib/code.js';
import type { LibraryOperation } from '../stdlib/entry.js';
import { buildCall, buildCast, buildIterationNode, buildLogic } from '../type-checker/builders.js';
import { getFreeVariables, mapChildren, substituteVariable } from '../type-checker/traversal.js';
import type { Bound, Equality, Expr, ExprOf, IndexTerm, Variable } from '../type-checker/typed-tree.js';
import { findComparison, isolateVariable, splitComparison, type Comparison } from './comparisons.js';
import type { OptimizerContext } from './context.js';
import { isEqualityTest, isTotalCall } from './definedness.js';
import {
  buildInternalCall,
  canInlineLet,
  countNodes,
  dependsOnlyOn,
  isDowncast,
  isLiteral,
  isReadOf,
  isSameExpression,
  MAX_INLINED_SIZE,
} from './expression-trees.js';
import { expandInvocation } from './inlining.js';
import { simplifyExpression } from './simplification.js';

/**
 * One test in a conjunction, applied to each element of a loop. In an `equality` or a `bound` (an inequality), the key
 * is the side that depends only on the element, and the probe is the side that does not depend on it.
 */
export type Conjunct =
  | ({ readonly kind: 'equality' } & Equality)
  /** A test such as `element.owner <> x`, where the fields describe `element.owner = x`. */
  | ({ readonly kind: 'negatedEquality' } & Equality)
  | ({ readonly kind: 'bound' } & Bound)
  /** A `filter` is a test that depends only on the loop element, and a `guard` is a test that does not depend on it. */
  | { readonly kind: 'filter' | 'guard'; readonly expr: Expr }
  /** The test `element <> expr`, where `element` is the loop variable and `expr` does not depend on it. */
  | { readonly kind: 'exclusion'; readonly expr: Expr }
  /** Stands for any part of the loop condition that no index can evaluate, so that only the loop itself tests it. */
  | { readonly kind: 'residual' };

/** A condition in disjunctive normal form: the outer array is a disjunction, and each inner array a conjunction. */
export type Alternatives = readonly (readonly Conjunct[])[];

interface NormalizerOptions {
  /**
   * The collection that the loop iterates over. Given only if the loop condition is being normalized in order to build
   * an index of that collection.
   */
  readonly source?: Expr;
  /**
   * Whether a test such as `e.owner <> x` becomes a `negatedEquality` conjunct instead of being treated as not
   * indexable. This helps only `size` and `sum`, which can subtract the indexed total for `e.owner = x` from the
   * overall total.
   */
  readonly keepsNegatedEqualities?: boolean;
}

const RESIDUAL: Conjunct = { kind: 'residual' };
const [ALWAYS, NEVER, UNKNOWN]: Alternatives[] = [[[]], [], [[RESIDUAL]]];
const MAX_ALTERNATIVES = 8;

/**
 * An internal operation that returns an element's position in the collection being indexed. It replaces
 * `self.items->indexOf(e)` in an index key, which may read no OCL variable other than the element. The generated code
 * gets the collection from the JavaScript variable `indexedCollection`.
 */
const INDEX_IN_SOURCE: LibraryOperation = {
  signature: 'T.indexInSource() : Integer',
  code: ([element]) => js`findElementPosition(indexedCollection, ${element})`,
};

/** Builds the disjunction of `operands`, omitting each conjunction that another one subsumes. */
function combineDisjuncts(operands: readonly Alternatives[]): Alternatives {
  const subsumes = (a: readonly Conjunct[], b: readonly Conjunct[]): boolean =>
    a.every((conjunct) => conjunct === RESIDUAL || b.includes(conjunct));
  let result: (readonly Conjunct[])[] = [];
  for (const alternative of operands.flat()) {
    const index = result.findIndex((other) => subsumes(other, alternative));
    if (index >= 0) result[index] = [...result[index], RESIDUAL];
    else {
      const remaining = result.filter((other) => !subsumes(alternative, other));
      result = [...remaining, remaining.length < result.length ? [...alternative, RESIDUAL] : alternative];
    }
    if (result.length > MAX_ALTERNATIVES) return UNKNOWN;
  }
  return result;
}

/**
 * Builds the conjunction of `operands` in disjunctive normal form. An operand that would give the result more than
 * `MAX_ALTERNATIVES` disjuncts is replaced by `UNKNOWN`, a placeholder test that rules out no element.
 */
function combineConjuncts(operands: readonly Alternatives[]): Alternatives {
  return operands.reduce((left, operand) => {
    const right = left.length * operand.length > MAX_ALTERNATIVES ? UNKNOWN : operand;
    return combineDisjuncts(left.map((a) => right.map((b) => [...new Set([...a, ...b])])));
  }, ALWAYS);
}

/**
 * Replaces each unchecked downcast in `original` with a checked cast. Such a downcast relies on an enclosing type test,
 * but building a lookup index evaluates `original` on every element, without that test.
 */
function checkDowncasts(original: Expr): Expr {
  const expr = mapChildren(original, checkDowncasts);
  return expr.kind === 'convert' && isDowncast(expr) ? buildCast(expr.source, expr.type) : expr;
}

/**
 * Returns a disjunctive normal form that over-approximates `condition` on the loop element `variable`: if every
 * conjunction has a false test for an element, `condition` is false for it. If all tests of a conjunction without a
 * `residual` (the placeholder for tests that cannot be indexed) are true, so is `condition`.
 */
export function normalizeCondition(
  condition: Expr,
  variable: Variable,
  context: OptimizerContext,
  options?: NormalizerOptions,
): Alternatives {
  return new ConditionNormalizer(variable, context, options).normalize(condition);
}

class ConditionNormalizer {
  private remainingSize = 4 * MAX_INLINED_SIZE;

  constructor(
    private readonly variable: Variable,
    private readonly context: OptimizerContext,
    private readonly options: NormalizerOptions = {},
  ) {}

  normalize(condition: Expr): Alternatives {
    return this.findAlternatives(checkDowncasts(this.expand(condition)), true);
  }

  private isProbe(expr: Expr): boolean {
    return !getFreeVariables(expr).has(this.variable);
  }

  private isKey(expr: Expr): boolean {
    return !this.isProbe(expr) && dependsOnlyOn(expr, this.variable);
  }

  /**
   * Whether `expr` is `source->indexOf(variable)`, the position of the loop element in the collection to be indexed.
   */
  private isPositionInSource(expr: Expr): expr is ExprOf<'call'> & { name: 'indexOf' } {
    const {
      options: { source },
      variable,
      context,
    } = this;
    if (!source || !context.isImmutable || expr.kind !== 'call' || expr.name !== 'indexOf') return false;
    const [list, item] = expr.operands;
    const resolveLet = (operand: Expr): Expr =>
      (operand.kind === 'variable' && context.levels.findLetValue(operand.variable)) || operand;
    return (
      variable.type.kind === 'class' &&
      isReadOf(variable, item) &&
      isSameExpression(resolveLet(list), resolveLet(source)) &&
      context.definedness.isDefined(item)
    );
  }

  /**
   * Inlines those `let`s, operation calls and derived properties in `expr` that depend on both the loop variable and
   * other variables, to expose comparisons that an index can answer.
   */
  private expand(expr: Expr): Expr {
    if (this.isProbe(expr) || this.isKey(expr) || this.remainingSize <= 0) return expr;
    if (this.isPositionInSource(expr))
      return buildInternalCall('indexInSource', INDEX_IN_SOURCE, expr.operands[1], INTEGER);
    this.context.definedness.declareBoundVariable(expr);
    let expanded: Expr | undefined;
    if (expr.kind === 'let' && canInlineLet(expr)) expanded = substituteVariable(expr.body, expr.variable, expr.value);
    else if (expr.kind === 'invoke') {
      expanded = expandInvocation(expr, this.context);
      expanded &&= simplifyExpression(expanded, this.context);
    }
    if (!expanded) return mapChildren(expr, (child) => this.expand(child));
    this.remainingSize -= Math.max(1, countNodes(expanded) - countNodes(expr));
    return this.expand(expanded);
  }

  /** Returns the disjunctive normal form of `expr` if `isPositive`, and otherwise that of `not expr`. */
  private findAlternatives(expr: Expr, isPositive: boolean): Alternatives {
    if (expr.kind === 'literal')
      return expr.value === isPositive ? ALWAYS : expr.value === !isPositive ? NEVER : UNKNOWN;
    if (this.context.isImmutable && (this.isProbe(expr) || this.isKey(expr)))
      return [[{ kind: this.isProbe(expr) ? 'guard' : 'filter', expr: isPositive ? expr : buildCall('not', expr) }]];
    switch (expr.kind) {
      case 'logic': {
        const operands = expr.operands.map((operand, index) =>
          this.findAlternatives(operand, isPositive !== (expr.operator === 'implies' && index === 0)),
        );
        return isPositive === (expr.operator === 'and') ? combineConjuncts(operands) : combineDisjuncts(operands);
      }
      case 'if':
        return this.findInConditional(expr, isPositive);
      case 'call':
        return this.findInCall(expr, isPositive);
      case 'iteration':
        return expr.iterator === (isPositive ? 'exists' : 'forAll') ? this.findInQuantifier(expr, isPositive) : UNKNOWN;
      default:
        return UNKNOWN;
    }
  }

  /**
   * Rewrites the `if` expression `expr` (its negation if `isPositive` is false) in disjunctive normal form, for
   * selecting loop elements from an index. An extra disjunct selects the elements for which `expr.condition` is null or
   * invalid, because they make `expr` invalid and so must not be skipped.
   */
  private findInConditional(expr: ExprOf<'if'>, isPositive: boolean): Alternatives {
    const branches = [expr.then, expr.else].map((branch) => this.findAlternatives(branch, isPositive));
    const tests = [true, false].map((value) => this.findAlternatives(expr.condition, value));
    const failures = combineConjuncts([tests[branches[0].length > 0 ? 0 : 1], this.findFailures(expr.condition)]);
    return combineDisjuncts([...tests.map((test, index) => combineConjuncts([test, branches[index]])), failures]);
  }

  /**
   * Returns a condition, in disjunctive normal form, on an element of the searched collection. It holds whenever `expr`
   * is invalid for that element, or is null while `acceptsNull` is false. It may hold for other elements too.
   */
  private findFailures(expr: Expr, acceptsNull = false): Alternatives {
    const { definedness } = this.context;
    if (acceptsNull ? definedness.isValid(expr) : definedness.isDefined(expr)) return NEVER;
    if (this.isProbe(expr) || this.isKey(expr)) {
      const test = buildCall(acceptsNull ? 'oclIsInvalid' : 'oclIsUndefined', expr);
      return combineConjuncts([this.findAlternatives(test, true), UNKNOWN]);
    }
    const isEquality = expr.kind === 'call' && isEqualityTest(expr);
    if (expr.kind !== 'logic' && (expr.kind !== 'call' || !(isEquality || isTotalCall(expr)))) return UNKNOWN;
    return combineDisjuncts(expr.operands.map((operand) => this.findFailures(operand, isEquality)));
  }

  private findInCall(call: ExprOf<'call'>, isPositive: boolean): Alternatives {
    const { name } = call;
    const [a, b, extraOperand] = call.operands;
    if (name === 'not') return this.findAlternatives(a, !isPositive);
    const isEqual = isPositive === (name === '=');
    if (name === 'xor' || isEqualityTest(call)) {
      const isMixed = (operand: Expr): boolean => !this.isProbe(operand) && !this.isKey(operand);
      if (
        a.type === BOOLEAN &&
        [a, b].some(isMixed) &&
        [a, b].every((test) => this.context.definedness.isDefined(test))
      )
        return this.findInEquivalence(a, b, isEqual);
    }
    if (isEqualityTest(call)) return this.findInEqualityTest(a, b, isEqual);
    const comparison = findComparison(call, isPositive);
    if (comparison) return this.findInComparison(comparison);
    if (a.type.kind !== 'collection' || extraOperand) return UNKNOWN;
    if (name === (isPositive ? 'includes' : 'excludes')) return this.createEquality(a, b, [true, false]);
    if (name === 'excludesAll' && !isPositive) return this.createEquality(a, b, [true, true]);
    if (name !== (isPositive ? 'notEmpty' : 'isEmpty')) return UNKNOWN;
    if (a.kind === 'call' && a.name === 'intersection')
      return this.createEquality(a.operands[0], a.operands[1], [true, true]);
    // Analyze `select(p)->notEmpty()` like `exists(p)`. The two differ only if `p` is null or invalid for some item.
    // That is safe, because the analysis is used only to skip loop elements for which `p` is false for every item, and
    // then both are false.
    return a.kind === 'iteration' && a.iterator === 'select' ? this.findInQuantifier(a, true) : UNKNOWN;
  }

  /**
   * Returns the disjunctive normal form of `a = b` if `isEqual`, and otherwise of `a <> b`. `a` and `b` must be
   * Booleans that are never null or invalid.
   */
  private findInEquivalence(a: Expr, b: Expr, isEqual: boolean): Alternatives {
    if ((this.remainingSize -= countNodes(a) + countNodes(b)) <= 0) return UNKNOWN;
    const findCase = (value: boolean): Alternatives =>
      combineConjuncts([this.findAlternatives(a, value), this.findAlternatives(b, value === isEqual)]);
    return combineDisjuncts([findCase(true), findCase(false)]);
  }

  private findInEqualityTest(a: Expr, b: Expr, isEqual: boolean): Alternatives {
    for (const [left, right] of [
      [a, b],
      [b, a],
    ]) {
      if (left.type === BOOLEAN && (isLiteral(right, true) || isLiteral(right, false)))
        return this.findAlternatives(left, isEqual === isLiteral(right, true));
      if (!isEqual && isReadOf(this.variable, left) && this.isProbe(right))
        return this.context.isImmutable ? [[{ kind: 'exclusion', expr: right }]] : UNKNOWN;
    }
    if (!isEqual) {
      const [[test]] = this.options.keepsNegatedEqualities ? this.createEquality(a, b, [false, false]) : UNKNOWN;
      return test.kind === 'equality' ? [[{ ...test, kind: 'negatedEquality' }]] : UNKNOWN;
    }
    // Rearrange `a = b` to isolate the loop variable (`e.n + 1 = x` to `e.n = x - 1`) only if neither side can be null
    // or invalid: `null = null` is true, but arithmetic on null is invalid.
    const canIsolate = [a, b].every((operand) => this.context.definedness.isDefined(operand));
    // `isolateVariable` needs some inequality operator, but only the two sides of its result are used.
    const isolated = canIsolate ? isolateVariable({ left: a, operator: '<', right: b }, this.variable) : undefined;
    return this.createEquality(isolated?.left ?? a, isolated?.right ?? b, [false, false]);
  }

  private findInComparison(comparison: Comparison): Alternatives {
    if (!this.context.isImmutable) return UNKNOWN;
    const { left, operator, right } = isolateVariable(comparison, this.variable);
    if (this.isKey(left) && this.isProbe(right)) return [[{ kind: 'bound', key: left, operator, probe: right }]];
    const parts = this.remainingSize-- > 0 ? splitComparison(comparison) : undefined;
    if (!parts) return UNKNOWN;
    const failures = [comparison.left, comparison.right].map((operand) => this.findFailures(operand));
    return combineDisjuncts([this.findAlternatives(buildLogic(parts.operator, parts.operands), true), ...failures]);
  }

  /**
   * Given `select(x | x.items->exists(y | body))`, where `quantifier` is the inner iterator, returns tests on `x` for
   * an index to evaluate, in disjunctive normal form. They hold for at least every `x` that has a `y` for which `body`
   * equals `isPositive`.
   */
  private findInQuantifier(quantifier: ExprOf<'iteration'>, isPositive: boolean): Alternatives {
    const { source, variable, body } = quantifier;
    this.context.definedness.declareBoundVariable(quantifier);
    if (this.isKey(source)) {
      // Treat `x.items->exists(y | y.key = value)` as `x.items.key->includes(value)`, so that a hash index can store
      // the outer loop's element `x` under each of its keys.
      const inner = new ConditionNormalizer(variable, this.context).findAlternatives(body, isPositive);
      const equality = (inner.length === 1 ? inner[0] : [])
        .filter((conjunct) => conjunct.kind === 'equality')
        .find(({ keys, probes }) => !keys[0].isMany && this.isProbe(probes[0].expr));
      if (equality) {
        const [{ expr: key }, probe] = [equality.keys[0], equality.probes[0]];
        const keys = buildIterationNode('collectNested', source, variable, key);
        return this.createEquality(keys, probe.expr, [true, probe.isMany]);
      }
    }
    const isIndependent = (conjunct: Conjunct): boolean =>
      listConjunctTerms(conjunct).every((term) => !getFreeVariables(term).has(variable));
    const alternatives = this.findAlternatives(body, isPositive).map((conjuncts) => [
      [...conjuncts.filter(isIndependent), RESIDUAL],
    ]);
    return combineDisjuncts([...alternatives, this.findFailures(source)]);
  }

  private createEquality(a: Expr, b: Expr, areMany: readonly boolean[]): Alternatives {
    const terms = [a, b].map((expr, index): IndexTerm => ({ expr, isMany: areMany[index] }));
    const [key, probe] = [terms.find(({ expr }) => this.isKey(expr)), terms.find(({ expr }) => this.isProbe(expr))];
    if (!key || !probe) return UNKNOWN;
    return [[{ kind: 'equality', keys: [key], probes: [probe] }, ...(areMany.includes(true) ? [RESIDUAL] : [])]];
  }
}

export function listConjunctTerms(conjunct: Conjunct): Expr[] {
  switch (conjunct.kind) {
    case 'equality':
    case 'negatedEquality':
      return [...conjunct.keys, ...conjunct.probes].map(({ expr }) => expr);
    case 'bound':
      return [conjunct.key, conjunct.probe];
    case 'residual':
      return [];
    default:
      return [conjunct.expr];
  }
}
