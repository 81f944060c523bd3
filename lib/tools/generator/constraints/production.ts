// The grammar of generated OCL is a list of productions, each of which builds one kind of expression from generated
// children. The randomized search for constraints uses them, and so does its fallback, the exhaustive search in
// solver/.
import type { Class, Type } from '../../../../metamodel/elements.js';
import { ANY, INVALID } from '../../../../metamodel/types.js';
import type { Random } from '../random.js';
import type { ChildSlot, Cost } from './budget.js';
import { createFreshVariable, isCompatibleType, type MetamodelView } from './metamodel-view.js';
import type { Construct } from './specification.js';
import { buildKeyword, getElementType, type Term } from './terms.js';

/**
 * The type that a generated expression must have: a value compatible with `element`, or a collection of such values.
 */
export interface ExpectedType {
  readonly element: Type;
  readonly isCollection: boolean;
  /** If present, the expression must yield objects of a class for which this returns true. */
  readonly acceptsClass?: (type: Class) => boolean;
  /** Whether the collection to generate is used by an operation that depends on its order, such as `->first()`. */
  readonly isOrderSignificant?: boolean;
}

export function expectSingle(element: Type = ANY, acceptsClass?: ExpectedType['acceptsClass']): ExpectedType {
  return { element, isCollection: false, acceptsClass, isOrderSignificant: false };
}

export function expectCollection(
  element: Type = ANY,
  acceptsClass?: ExpectedType['acceptsClass'],
  isOrderSignificant = false,
): ExpectedType {
  return { element, isCollection: true, acceptsClass, isOrderSignificant };
}

export function matchesExpectedType(type: Type, { element, isCollection, acceptsClass }: ExpectedType): boolean {
  if (isCollection !== (type.kind === 'collection') || !isCompatibleType(getElementType(type), element)) return false;
  return !acceptsClass || (getElementType(type).kind === 'class' && acceptsClass(getElementType(type) as Class));
}

export const expectsObjects = ({ element }: ExpectedType): boolean => element === ANY || element.kind === 'class';

/**
 * A ready-made expression that the generator can use like a variable: `self`, a variable, or an expression such as
 * `x.owner` that an enclosing `x.owner <> null implies ...` makes safe to evaluate. `cost` counts its nodes.
 */
export interface ScopeTerm extends Term {
  readonly cost: Cost;
}

export function createScopeTerm(term: Term, cost: Cost): ScopeTerm {
  const { syntax, type, operation, children, property, origin, hash } = term;
  return { syntax, type, operation, children, property, origin, hash, cost };
}

/**
 * What a generated expression can refer to: `self`, variables, and expressions that an enclosing null test or type test
 * has made safe to evaluate.
 */
export interface GeneratorScope {
  /**
   * The variables in scope, from `self` to the innermost, including expressions that are used like variables, such as
   * `x.owner` after `x.owner <> null implies`.
   */
  readonly scopeTerms: readonly ScopeTerm[];
  /**
   * The element of `scopeTerms` (the variables in scope) that the generator picks most often, usually the innermost
   * one.
   */
  readonly preferredTerm: ScopeTerm | undefined;
  /**
   * Whether the generated expression must use the variable `preferredTerm`, as an iterator body must use its iterator.
   */
  readonly requiresPreferredTerm: boolean;
}

/**
 * A placeholder for a child expression that could not be generated. It spares each grammar production a failure check:
 * the expression that the production builds from it is discarded.
 */
export const FAILED_TERM = buildKeyword('invalid', INVALID);

/**
 * Generates a child expression of the `expected` type, or returns the placeholder `FAILED_TERM` on failure. `scope`
 * holds the variables that the child may use; it defaults to those of the parent expression.
 */
export type ChildGenerator = (expected: ExpectedType, scope?: GeneratorScope) => Term;

/** One alternative of the grammar, such as `source->select(x | condition)` or `number < operand`. */
export interface Production {
  /**
   * The key of the user's `weights` option, such as `arithmetic`, whose value multiplies this production's selection
   * weight.
   */
  readonly construct?: Construct;
  /** The selection weight, relative to the other applicable productions. */
  readonly weight: number;
  /**
   * The type of the expression that the production builds, or a function that tells whether it can build one of type
   * `expected`.
   */
  readonly resultType: Type | ((expected: ExpectedType) => boolean);
  /** Whether the metamodel has the features that the production needs. */
  isAvailable?(metamodelView: MetamodelView, expected: ExpectedType): boolean;
  readonly cost: Cost;
  /**
   * Describes each child expression of this grammar production. The production's `buildTerm` method receives one
   * function per entry, which generates that child, and must call these functions in order.
   */
  readonly slots: readonly ChildSlot[];
  /**
   * Whether the production builds a literal. Literals are allowed only in child positions of kind `operand`, such as
   * the right side of a comparison.
   */
  readonly isLiteral?: boolean;
  /**
   * Whether the production builds a needlessly long form, such as `if a then b else true endif`. It is used only when
   * redundant expressions are allowed.
   */
  readonly isVerbose?: boolean;
  /**
   * Builds the production's expression, calling `generators` for its children. Returns `undefined` if the production
   * does not apply in `context` or cannot use those children, as when a type test gets an operand that is not an
   * object.
   */
  buildTerm(context: ProductionContext, ...generators: ChildGenerator[]): Term | undefined;
}

export function createCost(size: number, otherMeasures?: Partial<Cost>): Cost {
  return { size, quantifiers: 0, navigations: 0, logicalOperators: 0, ...otherMeasures };
}

export const CONDITION: ChildSlot = { kind: 'condition' };
export const COLLECTION: ChildSlot = { kind: 'collection' };
export const VALUE: ChildSlot = { kind: 'value' };
export const OPERAND: ChildSlot = { kind: 'operand' };
export const CONDITION_BODY: ChildSlot = { kind: 'condition', isIteratorBody: true };
export const VALUE_BODY: ChildSlot = { kind: 'value', isIteratorBody: true };

const ONE_NODE = createCost(1);
const UNAFFORDABLE = createCost(1, { quantifiers: Infinity });

/**
 * Returns a copy of `variable` that the constraint generator never uses in an expression: the copy counts as infinitely
 * many quantifiers, which exceeds every limit. It stays in scope, so that new variables do not reuse its name.
 */
export const hideScopeTerm = (variable: ScopeTerm): ScopeTerm => createScopeTerm(variable, UNAFFORDABLE);

const isUsable = ({ cost }: ScopeTerm): boolean => cost !== UNAFFORDABLE;

/**
 * The interface through which a grammar production makes each choice that affects its types or whether its result can
 * be negated, such as which property to read. The randomized search implements it with random picks, and the exhaustive
 * search by trying every option. Other choices, such as the value of a literal, use `Random` directly.
 */
export type Choices = Pick<Random, 'pickElement' | 'nextBoolean'>;

/** What a grammar production needs from the search, randomized or exhaustive, that applies it. */
export interface SearchState {
  readonly random: Random;
  readonly choices: Choices;
  readonly metamodelView: MetamodelView;
  /**
   * Whether the search enumerates all expressions instead of sampling. A production must then not skip alternatives
   * just because they rarely succeed.
   */
  readonly isExhaustive: boolean;
  readonly relaxations: { readonly allowsRedundancy: boolean };
}

/** The expected type and scope in which a production is applied. */
export class ProductionContext {
  readonly random: Random;
  readonly metamodelView: MetamodelView;
  readonly choices: Choices;
  readonly isExhaustive: boolean;
  readonly allowsRedundancy: boolean;

  constructor(
    readonly expected: ExpectedType,
    readonly scopeTerms: readonly ScopeTerm[],
    search: SearchState,
  ) {
    this.random = search.random;
    this.metamodelView = search.metamodelView;
    this.choices = search.choices;
    this.isExhaustive = search.isExhaustive;
    this.allowsRedundancy = search.relaxations.allowsRedundancy;
  }

  /**
   * The innermost variable in scope that the generated expression may reference. Skips the variables that
   * `hideScopeTerm` has marked as not to be referenced, such as the accumulator of an `iterate`.
   */
  get innermostTerm(): ScopeTerm {
    return this.scopeTerms.findLast(isUsable)!;
  }

  /** Creates an iterator variable for the collection `items`. Its name differs from those in scope and from `other`. */
  createIterator(items: Term, other?: ScopeTerm): ScopeTerm {
    return this.createVariable(getElementType(items.type), items, other);
  }

  createVariable(type: Type, origin?: Term, other?: ScopeTerm): ScopeTerm {
    const variablesInScope = other ? [...this.scopeTerms, other] : this.scopeTerms;
    return createScopeTerm(createFreshVariable(type, origin, variablesInScope, this.metamodelView), ONE_NODE);
  }

  /**
   * Returns the scope in which to generate the body of an iterator or `let`: the current variables plus the newly
   * declared ones, `scopeTerms`. The scope requires the generated body to reference the first new variable,
   * `scopeTerms[0]`.
   */
  createBodyScope(...scopeTerms: ScopeTerm[]): GeneratorScope {
    return {
      scopeTerms: this.scopeTerms.concat(scopeTerms),
      preferredTerm: scopeTerms[0],
      requiresPreferredTerm: true,
    };
  }

  /**
   * Returns scopes for the operands of a comparison between two variables, such as `b.title = self.name`: `inner`
   * offers only the innermost variable, and `outer` all other variables. Returns `undefined` if only one variable is in
   * scope.
   */
  createJoinScopes(): [inner: GeneratorScope, outer: GeneratorScope] | undefined {
    const { scopeTerms, innermostTerm } = this;
    if (innermostTerm === scopeTerms.find(isUsable)) return undefined;
    return [
      {
        scopeTerms: scopeTerms.map((candidate) => (candidate === innermostTerm ? candidate : hideScopeTerm(candidate))),
        preferredTerm: innermostTerm,
        requiresPreferredTerm: true,
      },
      {
        scopeTerms: scopeTerms.map((candidate) => (candidate === innermostTerm ? hideScopeTerm(candidate) : candidate)),
        preferredTerm: undefined,
        requiresPreferredTerm: false,
      },
    ];
  }
}
