// Evaluates a subexpression of a constraint in isolation, by compiling it as a function of its free variables.
import { getOrCompute } from '../../../metamodel/support/cache.js';
import { ANY } from '../../../metamodel/types.js';
import type { Outcome, Value } from '../../../metamodel/values.js';
import type { CompiledFunction } from '../../ocl/codegen/compilation-unit.js';
import { buildConversion, buildLiteral } from '../../ocl/type-checker/builders.js';
import { getFreeVariables, substituteVariable } from '../../ocl/type-checker/traversal.js';
import type { Expr, Variable } from '../../ocl/type-checker/typed-tree.js';
import type { Session } from '../evaluation/session.js';

export interface Binding {
  readonly value: Outcome;
  /** For a `let` variable, its initializer and the bindings under which that was evaluated. */
  readonly definition?: { readonly expr: Expr; readonly bindings: Bindings };
}

export type Bindings = ReadonlyMap<Variable, Binding>;

export function addBinding(bindings: Bindings, variable: Variable, binding: Binding): Bindings {
  return new Map(bindings).set(variable, binding);
}

/**
 * Evaluates the subexpressions of constraints. Each compiled subexpression is cached with the lookup indexes that it
 * has built, so that explaining many violations of one rule does not repeat that work.
 */
export class SubexpressionEvaluator {
  private readonly functions = new Map<Expr, CompiledFunction>();
  private readonly variants = new Map<Expr, Map<string, Expr>>();

  constructor(readonly session: Session) {}

  evaluate(expr: Expr, bindings: Bindings): Outcome {
    if (expr.kind === 'variable') return bindings.get(expr.variable)!.value;
    const variables = [...getFreeVariables(expr)];
    // A compiled function cannot take an invalid argument, so substitute the `invalid` literal for the variable.
    const invalidVariable = variables.find((variable) => bindings.get(variable)!.value === undefined);
    if (invalidVariable) {
      const substituteInvalid = (): Expr =>
        substituteVariable(expr, invalidVariable, buildLiteral(undefined, invalidVariable.type));
      return this.evaluate(
        this.getVariant(expr, `without ${variables.indexOf(invalidVariable)}`, substituteInvalid),
        bindings,
      );
    }
    if (!this.functions.has(expr)) {
      this.functions.set(
        expr,
        this.session.linkFunction({ name: 'part', parameters: variables, body: expr, repetition: 'often' }),
      );
    }
    return this.functions.get(expr)!(...variables.map((variable) => bindings.get(variable)!.value as Value));
  }

  /**
   * Evaluates `expr` and converts the result to `OclAny`. That representation wraps object ids, so that a formatter can
   * tell them from Integers without the static type.
   */
  evaluateBoxed(expr: Expr, bindings: Bindings): Outcome {
    return this.evaluate(
      this.getVariant(expr, 'printable', () => buildConversion(expr, ANY)),
      bindings,
    );
  }

  /**
   * Returns the expression that `create` derives from `expr`. It is cached by `expr` and `purpose`, a name for the kind
   * of derivation, so that it is created and compiled only once.
   */
  getVariant(expr: Expr, purpose: string, create: () => Expr): Expr {
    const variantsByPurpose = getOrCompute(this.variants, expr, () => new Map());
    return getOrCompute(variantsByPurpose, purpose, create);
  }
}
