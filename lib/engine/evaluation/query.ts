import type { Problem } from '../../../metamodel/support/ocl-error.js';
import { createOclText, type OclText } from '../../../metamodel/support/source.js';
import { parseExpression } from '../../ocl/syntax/expression-grammar.js';
import { checkExpression } from '../../ocl/type-checker/expressions.js';
import type { TypeCheckContext } from '../../ocl/type-checker/scope.js';
import type { Expr, Variable } from '../../ocl/type-checker/typed-tree.js';
import type { ConstraintRegistry } from '../constraints/constraint-registry.js';

export interface QueryContext extends Partial<Pick<TypeCheckContext, 'allowsPre' | 'globals' | 'observer'>> {
  readonly self?: Variable;
  readonly variables?: readonly Variable[];
  /**
   * Whether the query may use the temporal operators of cOCL, the extension of OCL with CTL that the model checker
   * uses.
   */
  readonly temporal?: boolean;
}

export interface CheckedQuery {
  readonly expr: Expr;
  readonly warnings: readonly Problem[];
}

/**
 * Parses and type-checks an expression that is not part of the model. Throws an `OclError` for a syntax or type error.
 */
export function checkQuery(
  registry: ConstraintRegistry,
  query: string | OclText,
  context: QueryContext = {},
): CheckedQuery {
  const { self, variables = [], temporal, allowsPre = false, globals, observer } = context;
  const text = typeof query === 'string' ? createOclText({ name: '<expression>', text: query }) : query;
  const syntax = parseExpression(text, { ...registry.dialect.syntaxOptions, temporal });
  const warnings: Problem[] = [];
  const namespace = registry.namespace.enterPackage(self?.type.kind === 'class' ? self.type.package : undefined);
  const outer = registry.createScope(text, { namespace, warnings, allowsPre, globals, observer, tolerant: false });
  const scope = variables.reduce((inner, variable) => inner.addVariable(variable), self ? outer.addSelf(self) : outer);
  return { expr: checkExpression(syntax, scope), warnings };
}
