// Code generation for `and`, `or`, `implies`, `forAll` and `exists`. One operand, such as a false one of `and`, can
// decide the result. If none does, the result is invalid if any operand is invalid, and otherwise null if any is null.
import { js, quote, type Code } from '../stdlib/code.js';
import type { Expr, ExprOf } from '../type-checker/typed-tree.js';
import type { Emitter, Operand } from './emitter.js';
import { emitSearch } from './streams.js';

class ShortCircuitEmitter {
  private readonly code: Code;
  private nullable = false;
  private mayBeInvalid = false;

  /**
   * `shortCircuitResult` is the result when one operand decides it: false for `and` and `forAll`, and true for `or`,
   * `implies` and `exists`.
   */
  constructor(
    private readonly emitter: Emitter,
    private readonly shortCircuitResult: boolean,
  ) {
    this.code = emitter.declareLet('holds', quote(!shortCircuitResult));
  }

  addOperand(expr: Expr, shortCircuitValue: boolean, stop: Code): void {
    const { emitter, code } = this;
    const operand = emitter.emitOrInvalid(expr);
    emitter.writeBlock(js`if (${operand.code} === ${quote(shortCircuitValue)})`, () => {
      emitter.writeLine(js`${code} = ${quote(this.shortCircuitResult)};`);
      emitter.writeLine(stop);
    });
    if (operand.mayBeInvalid) emitter.writeLine(js`if (${operand.code} === undefined) ${code} = undefined;`);
    if (operand.nullable) emitter.writeLine(js`if (${operand.code} === null && ${code} !== undefined) ${code} = null;`);
    this.nullable ||= !!operand.nullable;
    this.mayBeInvalid ||= !!operand.mayBeInvalid;
  }

  emitResult(): Operand {
    const { code, nullable, mayBeInvalid } = this;
    return this.emitter.emitInvalidCheck({ code, nullable, mayBeInvalid });
  }
}

export function emitLogic(emitter: Emitter, { operator, operands }: ExprOf<'logic'>): Operand {
  const junction = new ShortCircuitEmitter(emitter, operator !== 'and');
  const label = emitter.prelude.createName('decided');
  emitter.writeBlock(js`${label}:`, () =>
    operands.forEach((operand, index) => {
      const shortCircuitValue = operator === 'implies' ? index === 1 : operator === 'or';
      junction.addOperand(operand, shortCircuitValue, js`break ${label};`);
    }),
  );
  return junction.emitResult();
}

export function emitQuantifier(emitter: Emitter, { iterator, source, variable, body }: ExprOf<'iteration'>): Operand {
  const junction = new ShortCircuitEmitter(emitter, iterator === 'exists');
  emitSearch(emitter, source, (element, stop) => {
    emitter.bindVariable(variable, element);
    junction.addOperand(body, iterator === 'exists', stop);
  });
  return junction.emitResult();
}
