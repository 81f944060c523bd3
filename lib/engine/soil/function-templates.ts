// Compiling an expression costs far more than running it once. The lines of a script mostly differ only in literals and
// object names, so those become parameters of a function that all such lines share.
import type { Type } from '../../../metamodel/elements.js';
import { getOrCompute } from '../../../metamodel/support/cache.js';
import { formatType, INTEGER, REAL, STRING } from '../../../metamodel/types.js';
import type { Value } from '../../../metamodel/values.js';
import { getIdentityId } from '../../ocl/runtime/equality.js';
import { buildVariableRead } from '../../ocl/type-checker/builders.js';
import { mapChildren } from '../../ocl/type-checker/traversal.js';
import type { Expr, Variable } from '../../ocl/type-checker/typed-tree.js';
import type { FunctionDefinition } from '../evaluation/program.js';

const MAX_TEMPLATES = 1000;
/**
 * The maximum number of an expression's literals that become function parameters. The others stay inline, because a
 * JavaScript function cannot have arbitrarily many parameters.
 */
const MAX_LITERAL_PARAMETERS = 100;

/**
 * An expression with its literals replaced by parameters (`template`), and the values of those `literals`. `x + 1` and
 * `x + 2` have the same template, so it is compiled only once.
 */
export interface TemplateCall {
  /**
   * The expression as a function in which literals are replaced by parameters, such as `(x, p) => x + p` for `x + 1`.
   * The expression's variables come first, followed by one parameter for each value in `literals`.
   */
  readonly template: FunctionDefinition;
  readonly literals: readonly Value[];
}

export class TemplateCache {
  private readonly templates = new Map<string, FunctionDefinition>();

  /**
   * Replaces the number and string literals in `body` with parameters. Returns the resulting function, which is cached
   * and shared by expressions that differ only in those literals, and the literals' values.
   */
  createCall({ name, parameters, body, repetition }: FunctionDefinition): TemplateCall {
    const variableIndexes = new Map(parameters.map((variable, index) => [variable, index]));
    const [literals, literalParameters]: [Value[], Variable[]] = [[], []];
    // Expressions with the same cache `key` share compiled code. The key includes whether the first parameter is
    // `self`, because generated code omits null checks for `self`.
    let key = `${parameters[0]?.name === 'self'} ${parameters.map(({ type }) => getTypeKey(type)).join()}`;
    const getVariableIndex = (variable: Variable): number =>
      getOrCompute(variableIndexes, variable, () => variableIndexes.size);
    const visitExpr = (expr: Expr): Expr => {
      const { type } = expr;
      key += `(${expr.kind} ${getTypeKey(type)} `;
      if (isParameterizable(expr) && literals.length < MAX_LITERAL_PARAMETERS) {
        const variable = { name: 'literal', type };
        literals.push(expr.value!);
        literalParameters.push(variable);
        key += '?)';
        return { ...buildVariableRead(variable), origin: expr.origin };
      }
      key += getNodeKey(expr, getVariableIndex);
      const visited = mapChildren(expr, visitExpr);
      key += ')';
      return visited;
    };
    const templateBody = visitExpr(body);
    if (this.templates.size >= MAX_TEMPLATES) this.templates.clear();
    const template = getOrCompute(this.templates, key, () => {
      return { name, parameters: [...parameters, ...literalParameters], body: templateBody, repetition };
    });
    return { template, literals };
  }
}

function isParameterizable(expr: Expr): expr is Extract<Expr, { kind: 'literal' }> {
  if (expr.kind !== 'literal' || expr.value === null || expr.value === undefined) return false;
  return expr.type === INTEGER || expr.type === REAL || expr.type === STRING;
}

/**
 * Returns a string that is equal only for equal types. Classes are keyed by identity, because two can have one name.
 */
function getTypeKey(type: Type): string {
  if (type.kind === 'collection') return `${type.collection}<${getTypeKey(type.element)}>`;
  if (type.kind === 'map') return `Map<${getTypeKey(type.key)},${getTypeKey(type.value)}>`;
  if (type.kind !== 'tuple') return String(getIdentityId(type));
  return JSON.stringify([formatType(type), ...type.parts.map((part) => getTypeKey(part.type))]);
}

/**
 * Returns the part of the compiled-code cache key that is specific to the node `expr`, such as its operator or the
 * feature that it reads. The caller adds the node's kind, type and children.
 */
function getNodeKey(expr: Expr, getVariableIndex: (variable: Variable) => number): string {
  const getVariableKey = (variable: Variable): string => `${getVariableIndex(variable)}:${getTypeKey(variable.type)}`;
  switch (expr.kind) {
    case 'if':
    case 'tuple':
    case 'map':
    case 'convert':
    case 'cast':
      return '';
    case 'literal': {
      const { value } = expr;
      return typeof value === 'object' && value !== null
        ? `#${getIdentityId(value)}`
        : JSON.stringify(`${typeof value} ${value}`);
    }
    case 'variable':
    case 'let':
      return getVariableKey(expr.variable);
    case 'logic':
      return expr.operator;
    case 'call':
      return `${expr.name} ${getIdentityId(expr.overload.operation)} ${expr.overload.realArithmetic}`;
    case 'feature':
      return `${expr.feature.id} ${expr.atPre}`;
    case 'invoke':
      return `${getIdentityId(expr.routine)} ${expr.atPre}`;
    case 'extent':
      return `${expr.of.id} ${expr.atPre}`;
    case 'collection':
      return expr.parts.map(({ last }) => (last ? 2 : 1)).join('');
    case 'part':
      return String(expr.index);
    case 'iteration':
      return `${expr.iterator} ${getVariableKey(expr.variable)} ${expr.accumulator && getVariableKey(expr.accumulator.variable)}`;
    case 'test':
      return `${getTypeKey(expr.target)} ${expr.exact} ${expr.resultForNull}`;
    default:
      // Key any other kind of node by object identity, so that an expression that contains one never shares compiled
      // code with another expression.
      return `#${getIdentityId(expr)}`;
  }
}
