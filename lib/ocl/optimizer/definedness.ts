// A conservative static analysis of whether an expression is never invalid, or never null or invalid. When unsure, it
// assumes that the expression can be null or invalid.
import { isMany, isReference } from '../../../metamodel/elements.js';
import { getColumnFormat } from '../../../metamodel/state/pages.js';
import type { Dialect } from '../stdlib/dialect.js';
import { isKindConversion } from '../type-checker/builders.js';
import type { Expr, ExprOf, Variable } from '../type-checker/typed-tree.js';

const NON_NULL_LAYOUTS = ['int', 'double', 'flag'];
const TOTAL_OPERATIONS =
  /^([<>]=?|[-+*]|not|xor|abs|max|min|size|isEmpty|notEmpty|indexInSource|(in|ex)clud(es|ing)(All)?)$/;

/** Whether `call` is neither null nor invalid unless an operand is. */
export function isTotalCall(call: ExprOf<'call'>): boolean {
  return (TOTAL_OPERATIONS.test(call.name) || isKindConversion(call)) && !call.overload.operation.canFail;
}

export function isEqualityTest({ name }: ExprOf<'call'>): boolean {
  return name === '=' || name === '<>';
}

export class Definedness {
  private readonly variables = new Map<Variable, { isValid: boolean; isDefined: boolean; hasOnlyObjects?: boolean }>();

  /**
   * `readsOneState` is true if the analyzed expression reads a single model state (no `@pre` or temporal operator).
   * Every object then exists in that state, so reading a feature of a non-null object cannot give invalid.
   */
  constructor(
    private readonly dialect: Dialect,
    readonly readsOneState: boolean,
  ) {}

  declareParameter(variable: Variable, isDefined: boolean): void {
    this.variables.set(variable, { isValid: true, isDefined });
  }

  /**
   * If `expr` is a `let` or an iteration, records whether its variable can be null or invalid. Call it before analyzing
   * the body of `expr`.
   */
  declareBoundVariable(expr: Expr): void {
    if (expr.kind === 'iteration') this.declareElement(expr.variable, expr.source);
    if (expr.kind !== 'let') return;
    const { variable, value } = expr;
    const hasOnlyObjects = this.containsOnlyObjects(value);
    this.variables.set(variable, { isValid: this.isValid(value), isDefined: this.isDefined(value), hasOnlyObjects });
  }

  declareElement(variable: Variable, source: Expr): void {
    this.declareParameter(variable, this.containsOnlyObjects(source));
  }

  /** Whether `expr` is never invalid. */
  isValid(expr: Expr): boolean {
    if (this.dialect.failureValue === 'null') return true;
    if (expr.kind === 'literal') return expr.value !== undefined;
    if (expr.kind === 'variable') return !!this.variables.get(expr.variable)?.isValid;
    if (expr.kind === 'convert') return this.isValid(expr.source);
    if (expr.kind === 'feature') return this.readsOneState && this.isDefined(expr.source);
    return this.isDefined(expr);
  }

  /** Whether `expr` is never null or invalid. */
  isDefined(expr: Expr): boolean {
    if (expr.kind === 'literal') return expr.value !== undefined && expr.value !== null;
    if (!this.readsOneState) return false;
    switch (expr.kind) {
      case 'variable':
        return !!this.variables.get(expr.variable)?.isDefined;
      case 'extent':
        return true;
      case 'convert':
        return this.isDefined(expr.source);
      case 'collection':
        return expr.parts.every(({ first, last }) =>
          last ? this.isDefined(first) && this.isDefined(last) : this.isValid(first),
        );
      case 'test':
        return this.isValid(expr.source);
      case 'logic':
        return expr.operands.every((operand) => this.isDefined(operand));
      case 'feature': {
        const { feature, source } = expr;
        const isNonNull = isMany(feature)
          ? !(feature.unsettable && this.dialect.unsetCollectionIsNull)
          : NON_NULL_LAYOUTS.includes(getColumnFormat(feature).layout);
        return isNonNull && this.isDefined(source);
      }
      case 'call':
        return this.isCallDefined(expr);
      case 'iteration':
        this.declareBoundVariable(expr);
        if (expr.iterator === 'collectNested') return this.isDefined(expr.source) && this.isValid(expr.body);
        return isFilter(expr) && this.isDefined(expr.source) && this.isDefined(expr.body);
      default:
        return false;
    }
  }

  private isCallDefined(call: ExprOf<'call'>): boolean {
    if (call.overload.operation.acceptsInvalid) return true;
    if (isEqualityTest(call)) return call.operands.every((operand) => this.isValid(operand));
    const { acceptsNull } = call.overload;
    const isAccepted = (operand: Expr, index: number): boolean =>
      index > 0 && acceptsNull[index] ? this.isValid(operand) : this.isDefined(operand);
    return isTotalCall(call) && call.operands.every(isAccepted);
  }

  private containsOnlyObjects(source: Expr): boolean {
    switch (source.kind) {
      case 'extent':
        return true;
      case 'variable':
        return !!this.variables.get(source.variable)?.hasOnlyObjects;
      case 'feature':
        return isReference(source.feature) && !source.feature.allowsNullElements;
      case 'call':
        return isSubsetCall(source) && this.containsOnlyObjects(source.operands[0]);
      case 'lookup':
        return this.containsOnlyObjects(source.source);
      case 'iteration':
        if (source.iterator === 'closure') return source.variable.type.kind === 'class';
        return isFilter(source) && this.containsOnlyObjects(source.source);
      default:
        return false;
    }
  }
}

export function isFilter(expr: Expr): expr is ExprOf<'iteration'> & { iterator: 'select' | 'reject' } {
  return expr.kind === 'iteration' && (expr.iterator === 'select' || expr.iterator === 'reject');
}

/**
 * Whether `call` is `excluding`, `excludingAll`, `-` or a conversion such as `asSet`. These operations keep or drop
 * each value of their source independently of the other values, so a filter can be moved across them.
 */
export function isSubsetCall(call: ExprOf<'call'>): boolean {
  const isExclusion = ['excluding', 'excludingAll', '-'].includes(call.name);
  return call.type.kind === 'collection' && (isExclusion || isKindConversion(call));
}
