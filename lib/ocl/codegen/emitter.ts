// The base of the JavaScript code generator. OCL's `invalid` is compiled as a `break` out of a labeled block, not as a
// value that every operation must test. Only a construct that can recover from invalid, such as `or`, opens such a
// block, and only if the code inside can fail.
import { js, type Code } from '../stdlib/code.js';
import type { Dialect } from '../stdlib/dialect.js';
import type { Expr, Variable } from '../type-checker/typed-tree.js';
import { CodeWriter, type Prelude, type Slot } from './code-writer.js';
import { emitExpression } from './expressions.js';
import type { ObjectAccess } from './object-access.js';

/** An identifier or literal in the generated code, with static facts about its value. */
export interface Operand {
  readonly code: Code;
  readonly nullable?: boolean;
  /** Whether the value may contain null, at any depth. */
  readonly containsNull?: boolean;
  /** Whether the value may be `undefined` (invalid). Only `emitOrInvalid` and `catchFailures` return such operands. */
  readonly mayBeInvalid?: boolean;
}

/**
 * A callback that emits the body of a generated loop over a collection. It is called once, at compile time, with the
 * JavaScript variable that holds the current `element`.
 */
export type Sink = (element: Operand) => void;

export interface CodegenTarget {
  readonly access: ObjectAccess;
  readonly dialect: Dialect;
  /**
   * Whether all generated functions, even those without `@pre`, must check that an object exists before reading it.
   * This is needed when an evaluation involves two states, as a postcondition does.
   */
  readonly spansStates?: boolean;
}

interface FailureHandler {
  label?: Code;
  /**
   * Generated code signals an invalid result by breaking out of the block `label`. For each such `break` emitted so
   * far, this holds the number of generated loops that enclose it.
   */
  readonly jumpDepths: number[];
}

export function createNullableOperand(code: Code): Operand {
  return { code, nullable: true, containsNull: true };
}

/**
 * Describes `code`, which reads an element or tuple part of `container`. It may be null if `container` may contain
 * null.
 */
export function createPartOperand(container: Operand, code: Code): Operand {
  return { code, nullable: container.containsNull, containsNull: container.containsNull };
}

export function mayContainNull(operands: readonly Operand[]): boolean {
  return operands.some((operand) => operand.nullable || operand.containsNull);
}

/**
 * Emits the body of one JavaScript function. Tracks the identifier of each OCL variable, and the labeled block that the
 * code breaks out of when a subexpression is invalid.
 */
export class Emitter extends CodeWriter {
  private readonly variables = new Map<Variable, { operand: Operand; slot: Slot }>();
  private handler: FailureHandler = { jumpDepths: [] };
  /** An insertion point at the start of the function. */
  readonly startSlot: Slot = this.reserveSlot();

  constructor(
    prelude: Prelude,
    readonly target: CodegenTarget,
    /**
     * Whether the compiled expression can reach objects that exist in only one of the pre-state and the post-state. If
     * so, the code for a feature read must first check that the object exists.
     */
    readonly spansStates: boolean,
  ) {
    super(prelude);
  }

  bindVariable(variable: Variable, operand: Operand): void {
    this.variables.set(variable, { operand, slot: this.reserveSlot() });
  }

  getOperand(variable: Variable): Operand {
    return this.variables.get(variable)!.operand;
  }

  /**
   * Returns the position in the generated code just after `variable` is bound. A cache that is declared there is reset
   * each time `variable` gets a new value.
   */
  getScopeSlot(variable: Variable): Slot {
    return this.variables.get(variable)!.slot;
  }

  /**
   * Emits `expr`. If it is invalid at run time, the code breaks out of the enclosing `catchFailures` block. The USE
   * dialect has no invalid, so there the value is null instead.
   */
  emitValue(expr: Expr): Operand {
    if (this.target.dialect.failureValue === 'invalid') return emitExpression(this, expr);
    const result = this.catchFailures(() => emitExpression(this, expr), js`null`);
    return result.mayBeInvalid ? { ...result, nullable: true, mayBeInvalid: false } : result;
  }

  /** Emits `expr`. If it is null or invalid at run time, the code breaks out of the enclosing `catchFailures` block. */
  emitNonNull(expr: Expr): Operand {
    return this.emitNullCheck(emitExpression(this, expr));
  }

  /**
   * Emits `expr` so that an invalid result is the value `undefined`, instead of a jump out of the enclosing expression.
   */
  emitOrInvalid(expr: Expr): Operand {
    const variableOperand = expr.kind === 'variable' ? this.getOperand(expr.variable) : undefined;
    return variableOperand ?? this.catchFailures(() => this.emitValue(expr));
  }

  emitNullCheck(operand: Operand): Operand {
    if (operand.nullable) this.emitFailIf(js`${operand.code} === null`);
    return { ...operand, nullable: false };
  }

  emitInvalidCheck(operand: Operand): Operand {
    if (operand.mayBeInvalid) this.emitFailIf(js`${operand.code} === undefined`);
    return { ...operand, mayBeInvalid: false };
  }

  emitFailIf(condition: Code): void {
    this.handler.jumpDepths.push(this.loopDepth);
    this.writeLine(js`if (${condition}) break ${(this.handler.label ??= this.prelude.createName('failed'))};`);
  }

  /**
   * Returns a predicate `mayFail(minLoopDepth)`: whether the code emitted since this call can signal invalid (by
   * breaking out of the current `catchFailures` block) from inside at least `minLoopDepth` loops opened since this
   * call.
   */
  watchFailures(): (minLoopDepth: number) => boolean {
    const [{ jumpDepths }, outerDepth] = [this.handler, this.loopDepth];
    const previousJumpCount = jumpDepths.length;
    return (minLoopDepth) => jumpDepths.slice(previousJumpCount).some((depth) => depth >= outerDepth + minLoopDepth);
  }

  /**
   * Wraps the code that `emit` writes in a labeled block, which that code breaks out of if a subexpression is invalid.
   * Returns the value of the code, which is `fallback` after such a break.
   */
  catchFailures(emit: () => Operand, fallback: Code = js`undefined`): Operand {
    const [outerHandler, openingSlot] = [this.handler, this.reserveSlot()];
    const handler: FailureHandler = (this.handler = { jumpDepths: [] });
    const result = emit();
    this.handler = outerHandler;
    if (!handler.label) return result;
    const code = this.prelude.createName('outcome');
    openingSlot.addLine(js`let ${code} = ${fallback};`);
    openingSlot.addLine(js`${handler.label}: {`);
    this.writeLine(js`${code} = ${result.code};`);
    this.writeLine(js`}`);
    return { ...result, code, mayBeInvalid: true };
  }
}
