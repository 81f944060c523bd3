import type { Type } from '../../../metamodel/elements.js';
import type { Emitter, Operand } from '../../ocl/codegen/emitter.js';
import { createRoutine } from '../../ocl/type-checker/routines.js';
import type { Expr, Routine } from '../../ocl/type-checker/typed-tree.js';

/**
 * A pseudo-operation whose calls `emitCall` translates directly to JavaScript. It lets custom code appear in an OCL
 * expression tree, where the optimizer treats it as an ordinary operation call.
 */
interface Intrinsic extends Routine {
  emitCall(emitter: Emitter, operands: readonly Expr[]): Operand;
}

export function buildIntrinsicCall(
  name: string,
  type: Type,
  operands: readonly Expr[],
  emitCall: Intrinsic['emitCall'],
): Expr {
  const baseRoutine = createRoutine({ kind: 'operation', name, owner: type, type }, () => expr);
  const expr: Expr = {
    kind: 'invoke',
    routine: { ...baseRoutine, emitCall } as Intrinsic,
    operands,
    atPre: false,
    type,
  };
  return expr;
}

export function isIntrinsic(routine: Routine): routine is Intrinsic {
  return 'emitCall' in routine;
}
