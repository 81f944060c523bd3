// Finds a constraint with the requested size, depth and operator counts by exhaustive search of the generator's OCL
// grammar, or proves that the grammar derives none.
import type { Class } from '../../../../metamodel/elements.js';
import { getOrCompute } from '../../../../metamodel/support/cache.js';
import { LIMITS } from '../../../../metamodel/support/limits.js';
import { createCost, createScopeTerm } from '../constraints/production.js';
import type { GeneratorOptions, Range } from '../constraints/specification.js';
import { buildKeyword, type Term } from '../constraints/terms.js';
import type { Random } from '../random.js';
import { BudgetCodec, type PackedBudget } from './budget-codec.js';
import { DerivationTable, type ResourceLimit } from './derivation-table.js';
import type { Rule, Nonterminal } from './rule-types.js';
import { buildStartSymbol, type RuleOptions } from './rules.js';
import type { ValueType } from './typed-productions.js';

/** An upper bound on the nodes that one iterator, navigation or logical operator needs, with its operands. */
const MAX_NODES_PER_PART = 8;

/**
 * The type that the search for a constraint assumes for `self` or for a `let` variable. The wildcard `'any'` lets each
 * use of the variable have a different type, so if no constraint is found with `'any'`, none exists for a specific type
 * either, and those searches are skipped.
 */
type OrWildcard<T> = T | 'any';

export interface Solution {
  readonly size: number;
  readonly context: Class;
  /**
   * Returns a new random constraint body on each call, or `undefined` if the randomly drawn operands do not fit
   * together.
   */
  sampleTerm(random: Random): Term | undefined;
}

export class Solver {
  private readonly startSymbol: Nonterminal;
  private readonly codec: BudgetCodec;
  private readonly tables = new Map<OrWildcard<ValueType | undefined>, Map<OrWildcard<Class>, DerivationTable>>();

  constructor(
    private readonly options: Omit<RuleOptions, 'maxDepth'>,
    private readonly ranges: GeneratorOptions['ranges'],
    mustReadProperty: boolean,
    private readonly resourceLimit: ResourceLimit,
  ) {
    const mayNestTooDeeply = (ranges.quantifiers?.[1] ?? 0) > LIMITS.generatedDepth;
    const maxDepth = ranges.depth?.[1] ?? (mayNestTooDeeply ? LIMITS.generatedDepth : undefined);
    this.startSymbol = buildStartSymbol({ ...options, maxDepth });
    this.codec = new BudgetCodec(ranges, mustReadProperty);
  }

  /** Whether the step limit was reached, in which case a failed search does not prove infeasibility. */
  get isLimitReached(): boolean {
    return this.resourceLimit.remainingSteps <= 0;
  }

  /**
   * The largest node count that is tried if the user specified no `size`. It is enough for the minimum numbers of
   * iterators, navigations and logical operators that the user requested.
   */
  get maxUsefulSize(): number {
    const partCount = Object.entries(this.ranges).reduce((sum, [name, [min]]) => sum + (name === 'size' ? 0 : min), 1);
    return Math.min(
      LIMITS.generatedSize,
      MAX_NODES_PER_PART * partCount + this.options.index.metamodelView.classes.length,
    );
  }

  /**
   * Searches for a constraint with the requested operator counts and with as few nodes as possible, from `min` to
   * `max`.
   */
  findSolution([min, max]: Range = this.ranges.size ?? [1, this.maxUsefulSize]): Solution | undefined {
    for (let size = min; size <= max; size++) {
      for (const budget of this.codec.enumerateBudgets(size)) {
        const solution = this.solveWithLetType(undefined, budget, size) ?? this.solveWithLet(budget, size);
        if (solution || this.isLimitReached) return solution;
      }
    }
    return undefined;
  }

  private solveWithLet(budget: PackedBudget, size: number): Solution | undefined {
    if (!this.getTable('any', 'any').findDerivation(this.startSymbol, budget)) return undefined;
    for (const letType of this.options.index.valueTypes) {
      const solution = this.solveWithLetType(letType, budget, size);
      if (solution) return solution;
    }
    return undefined;
  }

  private solveWithLetType(letType: ValueType | undefined, budget: PackedBudget, size: number): Solution | undefined {
    const { startSymbol, options } = this;
    if (!this.getTable(letType, 'any').findDerivation(startSymbol, budget)) return undefined;
    const context = options.contexts.find((candidate) =>
      this.getTable(letType, candidate).findDerivation(startSymbol, budget),
    );
    if (!context) return undefined;
    const self = createScopeTerm(buildKeyword('self', context), createCost(1));
    const buildContext = { metamodelView: options.index.metamodelView, source: self, variables: [self] };
    return {
      size,
      context,
      sampleTerm: (random) =>
        this.getTable(letType, context).sampleTerm(startSymbol, budget, { ...buildContext, random }),
    };
  }

  private getTable(letType: OrWildcard<ValueType | undefined>, context: OrWildcard<Class>): DerivationTable {
    const isAllowed = ({ requiredSelf, requiredLet }: Rule): boolean => {
      if (requiredSelf && context !== 'any' && requiredSelf !== context) return false;
      return !requiredLet || (requiredLet === 'none' ? !letType : letType === 'any' || letType === requiredLet);
    };
    const tablesByContext = getOrCompute(this.tables, letType, () => new Map());
    return getOrCompute(tablesByContext, context, () => new DerivationTable(this.codec, isAllowed, this.resourceLimit));
  }
}
