// Code generation for standard library calls. A call that only counts or searches its source, as in
// `items->select(p)->size()`, compiles to one loop that builds no intermediate collection.
import { isComparableByIdentity } from '../../../metamodel/conformance.js';
import { REAL } from '../../../metamodel/types.js';
import { MIN_INDEXED_SIZE } from '../runtime/element-index.js';
import { emitEquality } from '../stdlib/any-operations.js';
import { Code, joinCode, js } from '../stdlib/code.js';
import type { Dialect } from '../stdlib/dialect.js';
import type { Expr, ExprOf } from '../type-checker/typed-tree.js';
import { createPartOperand, mayContainNull, type Emitter, type Operand } from './emitter.js';
import { isListRead, prepareFeatureRead } from './expressions.js';
import { createStream, emitForEach, emitSearch } from './streams.js';

type Call = ExprOf<'call'>;

export function emitCall(emitter: Emitter, expr: Call): Operand {
  const { operation, acceptsNull, operandTypes, returnsElement } = expr.overload;
  const dialect = getCallDialect(emitter, expr);
  if (operation.emitAddition) return emitSum(emitter, expr, dialect);
  const fused = createStream(emitter, expr.operands[0]) && tryFuseCall(emitter, expr);
  if (fused) return fused;

  const operands = expr.operands.map((operand, index) => {
    if (operation.acceptsInvalid) return emitter.emitOrInvalid(operand);
    return acceptsNull[index] || operation.propagatesNull ? emitter.emitValue(operand) : emitter.emitNonNull(operand);
  });
  const codes = operands.map(({ code }) => code);
  let code = operation.code?.(codes, operandTypes, dialect) ?? js`${new Code(operation.run!)}(${joinCode(codes)})`;
  const nullableOperands = operation.propagatesNull ? operands.filter(({ nullable }) => nullable) : [];
  for (const operand of nullableOperands) code = js`${operand.code} === null ? null : ${code}`;
  const name = emitter.declareConst(expr.name, code);
  const result = returnsElement
    ? createPartOperand(operands[0], name)
    : { code: name, nullable: nullableOperands.length > 0, containsNull: mayContainNull(operands) };
  return emitter.emitInvalidCheck({ ...result, mayBeInvalid: operation.canFail });
}

/**
 * Returns the OCL dialect in which to emit a call: that of the emitter's target, with one exception. A call written in
 * a dialect with binary floating-point Reals (USE or Eclipse Classic) keeps that arithmetic, even if the target uses
 * decimal arithmetic.
 */
function getCallDialect({ target: { dialect } }: Emitter, { overload }: Call): Dialect {
  return overload.realArithmetic === 'binary' ? { ...dialect, realArithmetic: 'binary' } : dialect;
}

function emitSum(emitter: Emitter, { operands: [source], overload, type }: Call, dialect: Dialect): Operand {
  const isDecimalSum = type === REAL && dialect.realArithmetic === 'decimal';
  const sum = emitter.declareLet('sum', isDecimalSum ? js`new RealSum()` : js`0`);
  emitForEach(emitter, source, (element) => {
    const term = emitter.emitNullCheck(element).code;
    emitter.writeLine(
      isDecimalSum ? js`${sum}.add(${term});` : js`${sum} = ${overload.operation.emitAddition!(sum, term, dialect)};`,
    );
  });
  return { code: isDecimalSum ? emitter.declareConst('total', js`${sum}.getTotal()`) : sum };
}

function tryFuseCall(emitter: Emitter, expr: Call): Operand | undefined {
  const [source] = expr.operands;
  // The cases below compile the call to code that reads the elements of `source` directly, and gives invalid if
  // `source` is null. That would be wrong for an operation that accepts a null source.
  if (expr.overload.acceptsNull[0]) return undefined;
  switch (expr.name) {
    case 'size':
      return { code: emitSize(emitter, source, expr.operands[1]) };
    case 'isEmpty':
    case 'notEmpty': {
      const found = isListRead(emitter, source)
        ? js`${emitSize(emitter, source)} > 0`
        : emitAnyMatch(emitter, source, () => js`true`);
      return { code: emitter.declareConst(expr.name, expr.name === 'isEmpty' ? js`!(${found})` : found) };
    }
    case 'includes':
    case 'excludes': {
      const found = emitIncludes(emitter, expr);
      return { code: emitter.declareConst(expr.name, expr.name === 'includes' ? found : js`!${found}`) };
    }
    case 'first':
    case 'last':
    case 'at':
      return emitElementAccess(emitter, expr);
    default:
      return undefined;
  }
}

function emitElementAccess(emitter: Emitter, { name, operands: [source, position] }: Call): Operand | undefined {
  const { access } = emitter.target;
  if (!access.emitElementAt || !isListRead(emitter, source)) return undefined;
  const read = prepareFeatureRead(emitter, source);
  const positionCode = position ? emitter.emitNonNull(position).code : name === 'first' ? js`1` : undefined;
  return emitter.emitInvalidCheck(access.emitElementAt(emitter, read, positionCode));
}

function emitSize(emitter: Emitter, source: Expr, limit?: Expr): Code {
  if (isListRead(emitter, source))
    return emitter.declareConst('size', emitter.target.access.emitSize(emitter, prepareFeatureRead(emitter, source)));
  const size = emitter.declareLet('size', js`0`);
  const limitCode = limit && emitter.emitValue(limit).code;
  if (limitCode)
    emitSearch(emitter, source, (_, stop) =>
      emitter.writeBlock(js`if (++${size} >= ${limitCode})`, () => emitter.writeLine(stop)),
    );
  else emitForEach(emitter, source, () => emitter.writeLine(js`${size}++;`));
  return size;
}

function emitAnyMatch(emitter: Emitter, source: Expr, emitPredicate: (element: Code) => Code): Code {
  const found = emitter.declareLet('found', js`false`);
  emitSearch(emitter, source, ({ code }, stop) =>
    emitter.writeBlock(js`if (${emitPredicate(code)})`, () => emitter.writeLine(js`${found} = true; ${stop}`)),
  );
  return found;
}

function emitIncludes(emitter: Emitter, { operands: [source, argument], overload }: Call): Code {
  const searchedValue = emitter.emitValue(argument).code;
  const emitMatchTest = (element: Code): Code => emitEquality(element, searchedValue, overload.operandTypes[1]);
  if (!isListRead(emitter, source)) return emitAnyMatch(emitter, source, emitMatchTest);
  const { access } = emitter.target;
  const read = prepareFeatureRead(emitter, source);
  if (access.emitIncludes && isComparableByIdentity(overload.operandTypes[1]) && overload.operandTypes[1] !== REAL)
    return access.emitIncludes(emitter, read, searchedValue);
  const found = emitter.declareLet('found', js`false`);
  emitter.writeBlock(js`if (${access.emitSize(emitter, read)} < ${MIN_INDEXED_SIZE})`, () =>
    access.emitForEach(emitter, read, ({ code }) =>
      emitter.writeLine(js`if (${emitMatchTest(code)}) ${found} = true;`),
    ),
  );
  emitter.writeBlock(js`else`, () =>
    emitter.writeLine(js`${found} = includesElement(${access.emitValue(emitter, read).code}, ${searchedValue});`),
  );
  return found;
}
