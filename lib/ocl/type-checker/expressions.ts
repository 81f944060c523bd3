import { conforms } from '../../../metamodel/conformance.js';
import type { Type } from '../../../metamodel/elements.js';
import { LIMITS } from '../../../metamodel/support/limits.js';
import {
  BOOLEAN,
  createCollectionType,
  formatType,
  INTEGER,
  isOrdered,
  isUnique,
  REAL,
} from '../../../metamodel/types.js';
import type { Name, Span, Syntax, SyntaxOf } from '../syntax/syntax-tree.js';
import { checkAccess } from './access.js';
import { buildConversion, buildIf, buildLetNode, buildLogic } from './builders.js';
import { checkOperator } from './calls.js';
import { coerceToType, isAssignable, refineDeclaredType } from './coercion.js';
import { checkLiteral } from './literals.js';
import { presumeDeclaredType } from './presumed-classes.js';
import type { Scope } from './scope.js';
import { resolveType } from './type-names.js';
import type { Expr, ExprOf, Variable } from './typed-tree.js';

/** Type-checks `syntax` and returns its typed tree. Throws an `OclError` at the first error. */
export function checkExpression(syntax: Syntax, scope: Scope): Expr {
  if (++scope.depthCounters.depth > LIMITS.oclDepth) {
    scope.throwError(syntax, `More than ${LIMITS.oclDepth} operations follow or contain each other here.`);
  }
  scope.context.observer?.(syntax, scope);
  const expr = checkByKind(syntax, scope);
  scope.depthCounters.depth--;
  return { ...expr, origin: { text: scope.context.text, start: syntax.start, end: syntax.end } };
}

export function checkCondition(syntax: Syntax, subject: string, scope: Scope): Expr {
  return checkAssignment(checkExpression(syntax, scope), BOOLEAN, subject, syntax, scope);
}

export function isConnective(name: string): name is ExprOf<'logic'>['operator'] {
  return name === 'and' || name === 'or' || name === 'implies';
}

function checkByKind(syntax: Syntax, scope: Scope): Expr {
  switch (syntax.kind) {
    case 'access':
      return checkAccess(syntax, scope);
    case 'unary': {
      const operand = checkExpression(syntax.operand, scope);
      if (syntax.operator.text === '+' && conforms(operand.type, REAL)) return operand;
      return checkOperator(syntax.operator, [operand], scope);
    }
    case 'binary':
      if (isConnective(syntax.operator.text)) return checkLogic(syntax.operator.text, syntax, scope);
      return checkOperator(
        syntax.operator,
        [checkExpression(syntax.left, scope), checkExpression(syntax.right, scope)],
        scope,
      );
    case 'if': {
      const condition = checkCondition(syntax.condition, 'The condition', scope);
      return buildIf(condition, checkExpression(syntax.then, scope), checkExpression(syntax.else, scope));
    }
    case 'let':
      return checkLet(syntax, scope);
    case 'temporal': {
      const operands = syntax.operands.map((operand) => checkCondition(operand, 'A temporal operand', scope));
      return { kind: 'temporal', quantifier: syntax.quantifier, operator: syntax.operator, operands, type: BOOLEAN };
    }
    default:
      return checkLiteral(syntax, scope);
  }
}

/**
 * Type-checks `and`, `or` or `implies`. A chain such as `a and b and c` becomes one node with all operands, and is
 * traversed without recursion so that a long chain does not overflow the stack.
 */
function checkLogic(operator: ExprOf<'logic'>['operator'], syntax: SyntaxOf<'binary'>, scope: Scope): Expr {
  const chain = [syntax.right];
  let first = syntax.left;
  while (operator !== 'implies' && first.kind === 'binary' && first.operator.text === operator) {
    chain.push(first.right);
    first = first.left;
  }
  if (chain.push(first) > LIMITS.logicalChain) {
    scope.throwError(syntax.operator, `More than ${LIMITS.logicalChain} operands are joined by '${operator}'.`);
  }
  const operands = chain.reverse().map((operand) => {
    const expr = checkExpression(operand, scope);
    if (conforms(expr.type, BOOLEAN)) return buildConversion(expr, BOOLEAN);
    return scope.throwError(operand, `'${operator}' takes Boolean operands, but this is ${formatType(expr.type)}.`);
  });
  return buildLogic(operator, operands);
}

function checkLet({ bindings, body }: SyntaxOf<'let'>, outerScope: Scope): Expr {
  let scope = outerScope;
  const variables = bindings.map(({ name, type, value: syntax }): [Variable, Expr] => {
    let value = checkExpression(syntax, scope);
    if (type)
      value = checkBinding(
        value,
        refineDeclaredType(resolveType(type, scope), value.type),
        describeValue(name),
        syntax,
        scope,
      );
    const variable = { name: name.text, type: value.type, declaration: name };
    scope = scope.addVariable(variable);
    scope.depthCounters.depth++;
    return [variable, value];
  });
  const result = checkExpression(body, scope);
  scope.depthCounters.depth -= bindings.length;
  return variables.reduceRight((inner, [variable, value]) => buildLetNode(variable, value, inner), result);
}

export function describeValue(name: Name): string {
  return `The value of '${name.text}'`;
}

function suggestConversion(type: Type, declared: Type): string {
  if (type.kind === 'class' && declared.kind === 'class' && conforms(declared, type)) {
    return ` If it always is one, add .oclAsType(${declared.name}).`;
  }
  if (type.kind === 'collection' && declared.kind === 'collection' && type.collection !== declared.collection) {
    const kind = declared.collection;
    const isKindOnlyMismatch = isAssignable(createCollectionType(kind, type.element), declared);
    return isKindOnlyMismatch && (isOrdered(kind) || isUnique(kind) || kind === 'Bag') ? ` Add ->as${kind}().` : '';
  }
  return type === REAL && declared === INTEGER ? ' Add .floor() or .round(), or divide with div.' : '';
}

/**
 * Coerces `value` to `declared`, and reports a type mismatch at `span` if it is not assignable. `subject` starts the
 * message, as in "The condition".
 */
export function checkAssignment(value: Expr, declared: Type, subject: string, span: Span, scope: Scope): Expr {
  if (!isAssignable(value.type, declared)) {
    const details = `must be ${formatType(declared)}, but is ${formatType(value.type)}`;
    scope.reportMismatch(span, `${subject} ${details}.${suggestConversion(value.type, declared)}`);
  }
  return coerceToType(value, declared);
}

/**
 * Checks and converts `value` for binding to a variable of the type `declared`. Unlike `checkAssignment`, it does not
 * cast objects: as in Eclipse, an object that is not of the declared class is bound as it is, not as invalid.
 */
export function checkBinding(value: Expr, declared: Type, subject: string, span: Span, scope: Scope): Expr {
  const assigned = checkAssignment(value, declared, subject, span, scope);
  const type = presumeDeclaredType(declared, value.type);
  return type === declared ? assigned : { kind: 'convert', source: coerceToType(value, type), type };
}
