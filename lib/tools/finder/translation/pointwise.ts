// Fallback for operations without a dedicated translation: the evaluator runs them on every combination of operand
// values.
import { Collection, Tuple, type Outcome, type Value } from '../../../../metamodel/values.js';
import type { CompiledFunction } from '../../../ocl/codegen/compilation-unit.js';
import { buildVariableRead } from '../../../ocl/type-checker/builders.js';
import { mapChildren } from '../../../ocl/type-checker/traversal.js';
import type { Expr, Variable } from '../../../ocl/type-checker/typed-tree.js';
import { mergeTerms } from '../terms/merge.js';
import { createConstant, createOneHot, enumerateCombinations, type Term } from '../terms/term.js';
import { enumerateValues } from '../terms/values.js';
import type { Translator } from './translator.js';

const compiledOperations = new WeakMap<Expr, CompiledFunction>();

/**
 * Compiles the top-level operation of `expr` to a function of its operands' values: for `a.size() + 1`, a function `(x,
 * y) => x + y`. The operation must not read objects or links.
 */
export function compileOperation({ session }: Translator, expr: Expr): CompiledFunction {
  if (!compiledOperations.has(expr)) {
    const parameters: Variable[] = [];
    const body = mapChildren(expr, ({ type }) =>
      buildVariableRead(parameters[parameters.push({ name: 'operand', type }) - 1]),
    );
    compiledOperations.set(expr, session.linkFunction({ name: 'operation', parameters, body, repetition: 'often' }));
  }
  return compiledOperations.get(expr)!;
}

export function translatePointwise(translator: Translator, expr: Expr, operands: readonly Term[]): Term {
  const { circuit } = translator;
  const run = compileOperation(translator, expr);
  const applyOperation = (values: Outcome[]): Outcome =>
    values.includes(undefined) ? undefined : run(...(values as Value[]));
  const combinations = enumerateCombinations(
    circuit,
    operands.map((operand) => enumerateValues(circuit, operand)),
  );
  const results = combinations.map(({ when, value }) => ({ when, value: applyOperation(value) }));
  if (!results.some(({ value }) => value instanceof Collection || value instanceof Tuple))
    return createOneHot(circuit, results);
  return mergeTerms(
    circuit,
    results.map(({ when, value }) => ({ when, value: createConstant(value) })),
  );
}
