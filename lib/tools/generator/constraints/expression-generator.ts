// Generates a random OCL expression with a given type, node count, depth and operator counts, by applying grammar
// productions from the root downwards and backtracking when one fails.
import type { Class } from '../../../../metamodel/elements.js';
import { mixHash } from '../../../../metamodel/support/hash.js';
import { BOOLEAN } from '../../../../metamodel/types.js';
import type { Random } from '../random.js';
import { computeMinSize, isConsumedExactly, splitBudget, type Budget, type ChildSlot } from './budget.js';
import { FailureHistory } from './failure-history.js';
import { type MetamodelView } from './metamodel-view.js';
import {
  createScopeTerm,
  createCost,
  expectSingle,
  FAILED_TERM,
  matchesExpectedType,
  type Choices,
  type SearchState,
  ProductionContext,
  type ChildGenerator,
  type ExpectedType,
  type GeneratorScope,
  type Production,
} from './production.js';
import { isRedundant, isRedundantBody } from './redundancy.js';
import { areTermsEqual, buildKeyword, countOccurrences, getElementType, type Term } from './terms.js';
import type { ProductionTable } from './weighted-productions.js';

/**
 * Returns `k` such that the collection expression has about n^k elements in an instance with n objects: 1 for
 * `allInstances()`, for example.
 */
export function estimateSizeExponent({ type, operation, children, property, origin }: Term): number {
  if (type.kind !== 'collection') return 0;
  if (operation === 'allInstances' || operation === 'closure') return 1;
  if (origin) return estimateSizeExponent(origin);
  const sourceExponent = children.length > 0 ? estimateSizeExponent(children[0]) : 0;
  if (property?.type.kind !== 'collection') return sourceExponent;
  // In an instance with n objects, navigating a to-many reference is assumed to multiply the collection's size by
  // n^0.5, which adds 0.5 to the exponent. After a to-one navigation, as in `self.library.books`, it adds 1, because
  // `library` may be a root that contains all n objects.
  return sourceExponent + (children[0].property && children[0].property.type.kind !== 'collection' ? 1 : 0.5);
}

/**
 * Returns `k` such that an expression nested in the iterators that declare `variables` is evaluated about n^k times in
 * an instance with n objects.
 */
export function estimateIterationExponent(variables: readonly Term[]): number {
  let exponent = 0;
  for (const { type, origin } of variables)
    if (origin && type.kind !== 'collection') exponent += estimateSizeExponent(origin);
  return exponent;
}

const UNUSED_SLOT: ChildGenerator = () => FAILED_TERM;
/**
 * Unless the user specified a node count, arithmetic, calls and property accesses nest at most this deep below the
 * nearest Boolean expression.
 */
const MAX_VALUE_NESTING = 4;
/**
 * The selection weight of a typical grammar production. After a production fails, the search tries another one for the
 * same subtree with the probability `largest remaining weight / COMMON_WEIGHT`, and otherwise backtracks.
 */
const COMMON_WEIGHT = 6;
const [SCOPE_TERM_WEIGHT, PREFERRED_TERM_WEIGHT] = [20, 150];

/** The requirements for one subtree to generate. */
interface SubtreeRequest {
  readonly expected: ExpectedType;
  readonly budget: Budget;
  readonly kind: ChildSlot['kind'];
  readonly scope: GeneratorScope;
  /**
   * The number of non-Boolean expressions between the subtree to generate and its nearest Boolean ancestor, counting
   * the subtree itself. It is 0 if the subtree is a condition.
   */
  readonly valueNesting: number;
  /** The operands already generated for the same parent. The subtree must differ from them, to avoid `x = x`. */
  readonly siblings: readonly Term[];
  /**
   * A hash of where the subexpression to generate occurs: the grammar production of its parent, and its operand index
   * in that parent. It is part of the key under which failed productions are recorded.
   */
  readonly parentHash: number;
}

/**
 * Hashes the main factors that decide whether a requested subexpression can be generated: the grammar production of its
 * parent node, its required node count and the classes of the variables in scope. `FailureHistory` uses the hash as the
 * key under which it records the productions that failed.
 */
function computeContextHash({ scope, parentHash, budget }: SubtreeRequest): number {
  let hash = mixHash(parentHash, budget.size || 0);
  for (const term of scope.scopeTerms) {
    const type = getElementType(term.type);
    hash = mixHash(hash, 2 * (type.kind === 'class' ? type.id + 1 : 0) + Number(term === scope.preferredTerm));
  }
  return hash;
}

/** Returns how many productions may be tried for a subtree before it fails and its parent tries an alternative. */
function computeStepLimit({ budget, kind }: SubtreeRequest): number {
  const size = budget.size || 2 * computeMinSize(budget, kind) + 1;
  return size * (33 - Math.clz32(size)) * (kind === 'condition' ? 4 : budget.size ? 2 : 1);
}

/**
 * Which normally rejected expressions, such as those with unused variables, the generator may produce. More are allowed
 * as attempts to generate one constraint keep failing.
 */
export interface Relaxations {
  readonly allowsRedundancy: boolean;
  readonly allowsUnusedVariables: boolean;
  /** The largest `k` such that evaluating the constraint on one of n objects may take n^k steps. */
  readonly maxComplexity: number;
}

function findMaxInRange(numbers: readonly number[], start: number, end: number): number {
  let max = 0;
  for (let index = start; index < end; index++) if (numbers[index] > max) max = numbers[index];
  return max;
}

export class ExpressionGenerator implements SearchState {
  readonly isExhaustive = false;
  readonly choices: Choices;
  relaxations!: Relaxations;
  /** The number of productions and variables that the last `generateCondition` call tried. */
  stepCount = 0;
  private readonly weights: number[] = [];
  private readonly failureHistory = new FailureHistory();
  private stackTop = 0;

  constructor(
    readonly metamodelView: MetamodelView,
    readonly random: Random,
    private readonly productionTable: ProductionTable,
  ) {
    this.choices = random;
  }

  /** Generates a Boolean expression over `self` of class `context`, or returns `undefined` if the search fails. */
  generateCondition(context: Class, budget: Budget, relaxations: Relaxations): Term | undefined {
    const self = createScopeTerm(buildKeyword('self', context), createCost(1));
    const scope = { scopeTerms: [self], preferredTerm: self, requiresPreferredTerm: false };
    this.relaxations = relaxations;
    this.stepCount = 0;
    return this.generateSubtree(
      {
        expected: expectSingle(BOOLEAN),
        budget,
        kind: 'condition',
        scope,
        valueNesting: 0,
        siblings: [],
        parentHash: 0,
      },
      2 ** 30,
    );
  }

  private generateSubtree(request: SubtreeRequest, parentStepLimit: number): Term | undefined {
    const { expected, budget, kind, scope, siblings } = request;
    const { allowsRedundancy, maxComplexity } = this.relaxations;
    if (scope.requiresPreferredTerm && estimateIterationExponent(scope.scopeTerms) > maxComplexity) return undefined;
    const leavesOnly =
      request.valueNesting >= MAX_VALUE_NESTING && Number.isNaN(budget.size) && !(budget.depth || budget.navigations);
    const {
      id,
      productions,
      weights: baseWeights,
    } = this.productionTable.getProductions(expected, budget, kind, leavesOnly, allowsRedundancy);
    // `this.weights` is a stack shared by the recursive calls, which avoids allocating an array per call. Each call
    // pushes the selection weights of the productions and variables that it can choose from.
    const { scopeTerms } = scope;
    const stackStart = this.stackTop;
    const productionCount = productions.length;
    const stackEnd = (this.stackTop += productionCount + scopeTerms.length);
    while (this.weights.length < stackEnd) this.weights.push(0);
    const { weights, failureHistory } = this;
    const historyIndex = failureHistory.getBaseIndex(mixHash(computeContextHash(request), id));
    for (let index = 0; index < productionCount; index++)
      weights[stackStart + index] = baseWeights[index] * failureHistory.getWeightFactor(historyIndex + index);
    for (let index = 0; index < scopeTerms.length; index++) {
      const candidate = scopeTerms[index];
      const isEligible =
        isConsumedExactly(budget, candidate.cost) &&
        matchesExpectedType(candidate.type, expected) &&
        !siblings.includes(candidate);
      weights[stackStart + productionCount + index] = !isEligible
        ? 0
        : candidate === scope.preferredTerm
          ? PREFERRED_TERM_WEIGHT
          : SCOPE_TERM_WEIGHT;
    }
    // Whether the loop below may randomly give up after a grammar production fails, although others remain untried.
    // Always trying the rest would make low-weight productions too frequent, since they would be picked whenever the
    // common ones fail. False if an exact node count is required.
    const mayStopEarly =
      Number.isNaN(budget.size) && (!allowsRedundancy || (kind !== 'condition' && budget.depth === 0));
    const stepLimit = Math.min(parentStepLimit, this.stepCount + computeStepLimit(request));
    let result: Term | undefined;
    for (let remainingAttempts = kind === 'condition' ? 24 : 6; remainingAttempts > 0 && this.stepCount < stepLimit;) {
      const previousStepCount = ++this.stepCount;
      const index = this.random.pickWeightedIndex(weights, stackStart, stackEnd);
      if (index < 0) break;
      const term =
        index - stackStart < productionCount
          ? this.applyProduction(productions[index - stackStart], 64 * id + index - stackStart, request, stepLimit)
          : scopeTerms[index - stackStart - productionCount];
      result = term && this.isAcceptable(term, request) ? term : undefined;
      if (index - stackStart < productionCount)
        failureHistory.recordOutcome(historyIndex + index - stackStart, !!result);
      if (result) break;
      // A production that failed before generating any child expression would fail again, so its weight becomes 0. If
      // it failed after generating a random child, a retry may succeed, so its weight is only lowered.
      const generatedChild = this.stepCount > previousStepCount;
      weights[index] = generatedChild ? weights[index] / 4 : 0;
      remainingAttempts -= generatedChild ? 2 : 1;
      if (mayStopEarly && !this.random.nextBoolean(findMaxInRange(weights, stackStart, stackEnd) / COMMON_WEIGHT))
        break;
    }
    this.stackTop = stackStart;
    return result;
  }

  private isAcceptable(term: Term, { expected, scope, siblings }: SubtreeRequest): boolean {
    const { allowsRedundancy, allowsUnusedVariables, maxComplexity } = this.relaxations;
    if (!matchesExpectedType(term.type, expected) || siblings.some((sibling) => areTermsEqual(sibling, term)))
      return false;
    if (
      expected.isCollection &&
      estimateIterationExponent(scope.scopeTerms) + estimateSizeExponent(term) > maxComplexity
    )
      return false;
    if (!allowsRedundancy && isRedundant(term, scope.scopeTerms)) return false;
    if (!scope.requiresPreferredTerm) return true;
    if (!allowsRedundancy && isRedundantBody(term, scope.preferredTerm!)) return false;
    return allowsUnusedVariables || countOccurrences(scope.preferredTerm!, term) > 0;
  }

  private applyProduction(
    production: Production,
    productionHash: number,
    parent: SubtreeRequest,
    stepLimit: number,
  ): Term | undefined {
    const { cost, slots } = production;
    const childBudgets = splitBudget(parent.budget, cost, slots, this.random);
    if (!childBudgets) return void this.stepCount++;
    const { scopeTerms, preferredTerm } = parent.scope;
    const siblings: Term[] = [];
    let hasFailed = false;
    const createChildGenerator =
      (index: number): ChildGenerator =>
      (
        expected,
        scope = { scopeTerms, preferredTerm: index === 0 ? preferredTerm : undefined, requiresPreferredTerm: false },
      ) => {
        if (hasFailed) return FAILED_TERM;
        const { kind } = slots[index];
        const valueNesting = kind === 'condition' ? 0 : parent.valueNesting + 1;
        const term = this.generateSubtree(
          {
            expected,
            budget: childBudgets[index],
            kind,
            scope,
            valueNesting,
            siblings,
            parentHash: mixHash(productionHash, index),
          },
          stepLimit,
        );
        if (term) siblings.push(term);
        else hasFailed = true;
        return term ?? FAILED_TERM;
      };
    const context = new ProductionContext(parent.expected, scopeTerms, this);
    const term = production.buildTerm(
      context,
      createChildGenerator(0),
      slots.length > 1 ? createChildGenerator(1) : UNUSED_SLOT,
      slots.length > 2 ? createChildGenerator(2) : UNUSED_SLOT,
    );
    return hasFailed ? undefined : term;
  }
}
