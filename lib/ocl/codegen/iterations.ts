import type { CollectionType } from '../../../metamodel/elements.js';
import { isOrdered } from '../../../metamodel/types.js';
import { js, quote, type Code } from '../stdlib/code.js';
import { buildVariableRead, getCollectionType } from '../type-checker/builders.js';
import type { ExprOf } from '../type-checker/typed-tree.js';
import { createNullableOperand, type Emitter, type Operand, type Sink } from './emitter.js';
import { emitQuantifier } from './logic.js';
import { emitArrayPush, emitForEach, emitForEachOrNull, emitSearch, materializeStream } from './streams.js';

type Iteration = ExprOf<'iteration'>;

export function emitIteration(emitter: Emitter, expr: Iteration): Operand {
  switch (expr.iterator) {
    case 'forAll':
    case 'exists':
      return emitQuantifier(emitter, expr);
    case 'one':
      return emitOne(emitter, expr);
    case 'any':
      return emitAny(emitter, expr);
    case 'isUnique':
      return emitIsUnique(emitter, expr);
    case 'sortedBy':
      return emitSortedBy(emitter, expr);
    case 'closure':
      return emitClosure(emitter, expr);
    case 'iterate':
      return emitIterate(emitter, expr);
    default:
      return getCollectionType(expr).collection === 'Collection'
        ? emitWithDynamicKind(emitter, expr)
        : materializeStream(emitter, expr);
  }
}

/** Emits an iteration whose source has the abstract type Collection, so that its kind is known only at run time. */
function emitWithDynamicKind(emitter: Emitter, expr: Iteration): Operand {
  const variable = { name: 'source', type: expr.source.type };
  const source = emitter.emitNonNull(expr.source);
  emitter.bindVariable(variable, source);
  const kind = js`${source.code}.kind`;
  const collectedKind = js`${kind} === 'Set' || ${kind} === 'Bag' ? 'Bag' : 'Sequence'`;
  return materializeStream(
    emitter,
    { ...expr, source: buildVariableRead(variable) },
    expr.iterator.startsWith('collect') ? collectedKind : kind,
  );
}

/**
 * Emits the loop of `one` or `isUnique`, which are invalid if their body is invalid for any element. `visit` receives
 * the body's value and `stop`, a statement that exits the loop early. If the body can be invalid, `stop` is empty, so
 * that all elements are evaluated.
 */
function emitStrictSearch(
  emitter: Emitter,
  expr: Iteration,
  emitBody: () => Code,
  visit: (value: Code, stop: Code) => void,
): void {
  emitSearch(emitter, expr.source, (element, stop) => {
    emitter.bindVariable(expr.variable, element);
    const mayFail = emitter.watchFailures();
    const value = emitBody();
    visit(value, mayFail(0) ? js`` : stop);
  });
}

function emitOne(emitter: Emitter, expr: Iteration): Operand {
  const found = emitter.declareLet('found', js`0`);
  emitStrictSearch(
    emitter,
    expr,
    () => emitter.emitNonNull(expr.body).code,
    (condition, stop) => emitter.writeBlock(js`if (${condition} && ++${found} > 1)`, () => emitter.writeLine(stop)),
  );
  return { code: emitter.declareConst('one', js`${found} === 1`) };
}

function emitIsUnique(emitter: Emitter, expr: Iteration): Operand {
  const [code, seen] = [emitter.declareLet('unique', js`true`), emitter.declareConst('seen', js`new ValueSet()`)];
  emitStrictSearch(
    emitter,
    expr,
    () => emitter.emitValue(expr.body).code,
    (key, stop) =>
      emitter.writeBlock(js`if (!${seen}.add(${key}))`, () => emitter.writeLine(js`${code} = false; ${stop}`)),
  );
  return { code };
}

function emitAny(emitter: Emitter, { source, variable, body }: Iteration): Operand {
  const code = emitter.declareLet('found');
  let found: Operand = { code };
  emitSearch(emitter, source, (element, stop) => {
    emitter.bindVariable(variable, element);
    found = { ...element, code, mayBeInvalid: true };
    emitter.writeBlock(js`if (${emitter.emitNonNull(body).code})`, () =>
      emitter.writeLine(js`${code} = ${element.code}; ${stop}`),
    );
  });
  return emitter.emitInvalidCheck(found);
}

function emitResultCollection(emitter: Emitter, expr: Iteration, items: Code, containsNull: boolean): Operand {
  const kind = quote((expr.type as CollectionType).collection);
  return { code: emitter.declareConst(expr.iterator, js`new Collection(${kind}, ${items})`), containsNull };
}

function emitSortedBy(emitter: Emitter, expr: Iteration): Operand {
  const [items, keys] = [emitter.declareConst('items', js`[]`), emitter.declareConst('keys', js`[]`)];
  let containsNull = false;
  emitForEach(emitter, expr.source, (element) => {
    emitter.bindVariable(expr.variable, element);
    containsNull = !!(element.nullable || element.containsNull);
    const key =
      emitter.target.dialect.failureValue === 'null' ? emitter.emitValue(expr.body) : emitter.emitNonNull(expr.body);
    emitter.writeLine(js`${keys}.push(${key.code});`);
    emitArrayPush(emitter, items, element.code);
  });
  return emitResultCollection(emitter, expr, js`sortByKeys(${items}, ${keys})`, containsNull);
}

/** Emits a depth-first traversal with an explicit stack, so that long chains cannot overflow the call stack. */
function emitClosure(emitter: Emitter, expr: Iteration): Operand {
  const { source, variable, body } = expr;
  const [items, pending] = [emitter.declareConst('reached', js`[]`), emitter.declareConst('pending', js`[]`)];
  const seen = emitter.declareConst('seen', js`new ValueSet()`);
  const emitPush: Sink = ({ code, nullable }) =>
    emitter.writeLine(nullable ? js`if (${code} !== null) ${pending}.push(${code});` : js`${pending}.push(${code});`);
  const emitInOrder = (emit: () => void): void => {
    const from = emitter.declareConst('from', js`${pending}.length`);
    emit();
    if (isOrdered(getCollectionType(expr).collection)) emitter.writeLine(js`reverseTail(${pending}, ${from});`);
  };
  const containsNull = variable.type.kind !== 'class';
  emitInOrder(() => emitForEach(emitter, source, emitPush));
  emitter.writeLoop(js`while (${pending}.length > 0)`, () => {
    const code = emitter.declareConst(variable.name, js`${pending}.pop()`);
    emitter.writeLine(js`if (!${seen}.add(${code})) continue;`);
    emitArrayPush(emitter, items, code);
    emitter.bindVariable(variable, { code, containsNull });
    if (body.type.kind !== 'collection' || variable.type.kind === 'collection') emitPush(emitter.emitValue(body));
    else emitInOrder(() => emitForEachOrNull(emitter, body, emitPush));
  });
  return emitResultCollection(emitter, expr, items, containsNull);
}

/**
 * Emits an `iterate` loop. An invalid accumulator does not end the loop, because a later iteration can recover from it,
 * as in `invalid or true`. OCL's definition of `exists` in terms of `iterate` relies on that.
 */
function emitIterate(emitter: Emitter, { source, variable, body, accumulator }: Iteration): Operand {
  const initial = emitter.emitOrInvalid(accumulator!.initial);
  const result = { ...createNullableOperand(emitter.declareLet('result', initial.code)), mayBeInvalid: true };
  emitForEach(emitter, source, (element) => {
    emitter.bindVariable(variable, element);
    emitter.bindVariable(accumulator!.variable, result);
    emitter.writeLine(js`${result.code} = ${emitter.emitOrInvalid(body).code};`);
  });
  return emitter.emitInvalidCheck(result);
}
