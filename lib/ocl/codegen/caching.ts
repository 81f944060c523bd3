// Code generation for the subexpressions that the optimizer marked as loop-invariant (`cached` nodes) or as memoized by
// a key (`memoized` nodes).
import { joinCode, js } from '../stdlib/code.js';
import type { ExprOf } from '../type-checker/typed-tree.js';
import type { Emitter, Operand } from './emitter.js';

export function emitCached(emitter: Emitter, { source, scope }: ExprOf<'cached'>): Operand {
  const [code, isComputed] = [emitter.prelude.createName('cached'), emitter.prelude.createName('isComputed')];
  const outermostSlot = emitter.target.access.isImmutable ? emitter.prelude : emitter.startSlot;
  (scope ? emitter.getScopeSlot(scope) : outermostSlot).addLine(js`let ${code}, ${isComputed} = false;`);
  const operand = emitter.writeBlock(js`if (!${isComputed})`, () => {
    const computed = emitter.emitOrInvalid(source);
    emitter.writeLine(js`${code} = ${computed.code};`);
    emitter.writeLine(js`${isComputed} = true;`);
    return computed;
  });
  return emitter.emitInvalidCheck({ ...operand, code });
}

export function emitMemoized(emitter: Emitter, { source, keys }: ExprOf<'memoized'>): Operand {
  const results = emitter.prelude.createName('groups');
  const keyCodes = keys.map((key) => emitter.getOperand(key).code);
  const code =
    keys.length > 1 ? emitter.declareConst('key', js`${results}.combineKeys([${joinCode(keyCodes)}])`) : keyCodes[0];
  emitter.prelude.addLine(js`const ${results} = new MemoTable();`);
  const operand = emitter.writeBlock(js`if (!${results}.findResult(${code}))`, () => {
    const computed = emitter.emitOrInvalid(source);
    emitter.writeLine(js`${results}.addResult(${code}, ${computed.code});`);
    return computed;
  });
  return emitter.emitInvalidCheck({ ...operand, code: emitter.declareConst('memoized', js`${results}.result`) });
}
