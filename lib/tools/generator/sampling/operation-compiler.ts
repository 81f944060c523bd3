// Compiles the root operation of a generated expression, such as the `forAll` of `xs->forAll(x | x.a > 1)`, without its
// operands. The result can be reused for every expression with the same operation and operand types. The ordinary type
// checker and code generator do the work, so no OCL semantics is implemented here.
import { ANY, TYPE } from '../../../../metamodel/types.js';
import type { Outcome } from '../../../../metamodel/values.js';
import type { ConstraintRegistry } from '../../../engine/constraints/constraint-registry.js';
import type { Program } from '../../../engine/evaluation/program.js';
import { createLinker, type Linker } from '../../../ocl/codegen/compilation-unit.js';
import { joinCode, js, type Code } from '../../../ocl/stdlib/code.js';
import type { Declaration, Syntax } from '../../../ocl/syntax/syntax-tree.js';
import { buildVariableRead } from '../../../ocl/type-checker/builders.js';
import { coerceToType } from '../../../ocl/type-checker/coercion.js';
import { checkExpression } from '../../../ocl/type-checker/expressions.js';
import { mapChildren } from '../../../ocl/type-checker/traversal.js';
import type { Expr, Variable } from '../../../ocl/type-checker/typed-tree.js';
import { createEmptyScope } from '../constraints/metamodel-view.js';
import { buildNameSyntax, type Term } from '../constraints/terms.js';

/** An expression that is ready to evaluate. */
export interface Evaluable {
  evaluate(): Outcome;
}

/**
 * `compileOperation` compiles only the root node of an expression, such as the `+` of `a + b`. The compiled function
 * receives the operands and variables of that node through this object.
 */
export interface OperationInputs {
  /**
   * The operands of the compiled expression node, such as `a` and `b` in `a + b`, which the generated code evaluates on
   * demand. The entry for a type name or a keyword such as `null` is `undefined`, because that operand is a constant in
   * the generated code.
   */
  readonly operands: readonly (Evaluable | undefined)[];
  /**
   * The storage for the variables that the expression declares, such as `x` in `xs->forAll(x | body)` or `let x = 1 in
   * body`. The compiled function assigns each `value` before it evaluates `body`.
   */
  readonly variables: readonly { value: Outcome }[];
}

/** The index of the body among the children of an iterator call or a `let`. */
export const BODY_INDEX = 1;

const INPUTS: Variable = { name: 'inputs', type: ANY };
const NO_DECLARATIONS: readonly Declaration[] = [];

/** Whether the type checker must see `operand` itself, because it is a type name or a keyword such as `null`. */
export function isStaticOperand({ type, syntax }: Term): boolean {
  return type === TYPE || (syntax.kind === 'keyword' && syntax.word !== 'self');
}

/** Returns the `let` variables, or the iterator variables and the accumulator, that the root of `syntax` declares. */
export function getDeclarations(syntax: Syntax): readonly Declaration[] {
  if (syntax.kind === 'let') return syntax.bindings;
  if (syntax.kind !== 'access' || !syntax.arguments) return NO_DECLARATIONS;
  const { iterators, accumulator } = syntax.arguments;
  return accumulator ? [...iterators, accumulator] : iterators;
}

/**
 * Returns a copy of the generated node `syntax` with the children `operands`, given in the order of `Term.children`.
 */
function replaceOperands(syntax: Syntax, operands: readonly Syntax[]): Syntax {
  const [first, second, third] = operands;
  switch (syntax.kind) {
    case 'unary':
      return { ...syntax, operand: first };
    case 'binary':
      return { ...syntax, left: first, right: second };
    case 'if':
      return { ...syntax, condition: first, then: second, else: third };
    case 'let':
      return { ...syntax, bindings: [{ ...syntax.bindings[0], value: first }], body: second };
    case 'collection':
      return { ...syntax, parts: operands.map((operand) => ({ first: operand })) };
    case 'access': {
      const args = syntax.arguments;
      const accumulator = args?.accumulator && { ...args.accumulator, value: third };
      const values = accumulator ? [second] : operands.slice(1);
      return { ...syntax, source: first, arguments: args && { ...args, accumulator, values } };
    }
    default:
      return syntax;
  }
}

/**
 * Builds a placeholder for operand `index` of an operation that is compiled without its operands. The placeholder calls
 * `inputs.operands[index].evaluate()`, where `inputs` is the compiled function's argument. It first copies the values
 * of `variables`, such as iterator variables, to `inputs.variables`, where the operand reads them. Null and invalid
 * values pass through.
 */
function buildOperandCall(index: number, { type }: Variable, variables: readonly Variable[]): Expr {
  const operands = [INPUTS, ...variables].map(buildVariableRead);
  const emitCode = ([inputs, ...values]: readonly Code[]): Code =>
    js`(${joinCode([
      ...values.map((value, variableIndex) => js`${inputs}.variables[${variableIndex}].value = ${value}`),
      js`${inputs}.operands[${index}].evaluate()`,
    ])})`;
  const overload = {
    operation: { signature: '', code: emitCode, acceptsInvalid: true, canFail: true },
    operandTypes: operands.map((operand) => operand.type),
    acceptsNull: operands.map(() => true),
    type,
    returnsElement: true,
    preservesSourceType: false,
  } as const;
  return { kind: 'call', name: 'operand', overload, operands, type };
}

/**
 * Type-checks only the outermost operation of the generated expression `term`, such as `+` in `a.size() + 1`. In the
 * returned tree, each operand is a call that gets its value from an `OperationInputs` at run time. Throws an `OclError`
 * if the operand types do not fit the operation.
 */
export function checkOperation({ syntax, children, type }: Term, registry: ConstraintRegistry): Expr {
  // The type checker sees a placeholder variable for each operand, with a name that no generated variable can have.
  const placeholders = children.map((child, index): Variable => ({ name: `$${index}`, type: child.type }));
  const scope = placeholders.reduce(
    (outerScope, placeholder) => outerScope.addVariable(placeholder),
    createEmptyScope(registry),
  );
  const operands = children.map((child, index) =>
    isStaticOperand(child) ? child.syntax : buildNameSyntax([placeholders[index].name]),
  );
  const replacePlaceholders = (expr: Expr, variablesInScope: readonly Variable[]): Expr => {
    const index = expr.kind === 'variable' ? placeholders.indexOf(expr.variable) : -1;
    if (index < 0)
      return mapChildren(expr, (child, bound) => replacePlaceholders(child, variablesInScope.concat(bound)));
    const declarations = index === BODY_INDEX ? getDeclarations(syntax) : NO_DECLARATIONS;
    const variables = declarations.map(({ name }) => variablesInScope.findLast((other) => other.name === name.text)!);
    return buildOperandCall(index, placeholders[index], variables);
  };
  return replacePlaceholders(coerceToType(checkExpression(replaceOperands(syntax, operands), scope), type), []);
}

/** Compiles `body`, a result of `checkOperation`, to a function whose only argument is an `OperationInputs`. */
export function compileOperation(body: Expr, program: Program): Linker {
  return createLinker(program.compileUnit({ name: 'operation', parameters: [INPUTS], body, repetition: 'often' }));
}
