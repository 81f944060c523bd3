// Loop fusion: a chain of collection operations such as `items->select(p)->collect(f)` compiles to one loop, with no
// intermediate collections.
import type { CollectionType } from '../../../metamodel/elements.js';
import { isOrdered, isUnique } from '../../../metamodel/types.js';
import { emitEquality } from '../stdlib/any-operations.js';
import { js, quote, type Code } from '../stdlib/code.js';
import { getCollectionType, isKindConversion } from '../type-checker/builders.js';
import type { Expr, ExprOf } from '../type-checker/typed-tree.js';
import { hasSameRepresentation } from './conversions.js';
import { createPartOperand, type Emitter, type Operand, type Sink } from './emitter.js';
import { isListRead, prepareFeatureRead } from './expressions.js';
import { emitCandidateLoop } from './indexes.js';

type Stream = (sink: Sink) => void;

/** Whether a conversion such as `asBag` changes neither the elements of its source nor their order. */
function isKindOnlyConversion({ type, operands: [source] }: ExprOf<'call'>): boolean {
  const [from, to] = [getCollectionType(source).collection, (type as CollectionType).collection];
  return (isUnique(from) || !isUnique(to)) && (isOrdered(from) || !isOrdered(to));
}

function createCallStream(emitter: Emitter, expr: ExprOf<'call'>): Stream | undefined {
  const [source, argument] = expr.operands;
  if (expr.name === 'oclAsSet') {
    return (sink) => {
      const value = emitter.emitValue(source);
      emitter.writeBlock(js`if (${value.code} !== null)`, () => sink({ ...value, nullable: false }));
    };
  }
  if (source.type.kind !== 'collection') return undefined;
  if (isKindConversion(expr) && isKindOnlyConversion(expr)) return (sink) => emitForEach(emitter, source, sink);
  if (expr.name !== 'excluding') return undefined;
  return (sink) => {
    const excluded = emitter.emitValue(argument);
    const dropsNull = argument.kind === 'literal' && argument.value === null;
    emitForEach(emitter, source, (element) => {
      const isExcluded = emitEquality(element.code, excluded.code, expr.overload.operandTypes[1]);
      emitter.writeBlock(js`if (!(${isExcluded}))`, () =>
        sink({ ...element, nullable: element.nullable && !dropsNull }),
      );
    });
  };
}

function createIterationStream(
  emitter: Emitter,
  { iterator, source, variable, body }: ExprOf<'iteration'>,
): Stream | undefined {
  const createStage = (emitElement: (element: Operand, sink: Sink) => void): Stream => {
    return (sink) =>
      emitForEach(emitter, source, (element) => {
        emitter.bindVariable(variable, element);
        emitElement(element, sink);
      });
  };
  switch (iterator) {
    case 'select':
    case 'reject':
      return createStage((element, sink) => {
        const { code } = emitter.emitNonNull(body);
        emitter.writeBlock(iterator === 'select' ? js`if (${code})` : js`if (!${code})`, () => sink(element));
      });
    case 'collectNested':
      return createStage((_, sink) => sink(emitter.emitValue(body)));
    case 'collect':
      return createStage((_, sink) => emitForEachOrNull(emitter, body, sink));
    default:
      return undefined;
  }
}

function createRangeStream(emitter: Emitter, first: Expr, last: Expr): Stream {
  return (sink) => {
    const [from, to, next] = [
      emitter.emitNonNull(first).code,
      emitter.emitNonNull(last).code,
      emitter.prelude.createName('next'),
    ];
    emitter.writeLoop(js`for (let ${next} = ${from}; ${next} <= ${to}; ${next} = addIntegers(${next}, 1))`, () =>
      sink({ code: next }),
    );
  };
}

/**
 * Returns a function that emits a loop over the elements of `expr` without building the collection, or `undefined` if
 * `expr` is not of a form that allows this.
 */
export function createStream(emitter: Emitter, expr: Expr): Stream | undefined {
  if (isListRead(emitter, expr))
    return (sink) => emitter.target.access.emitForEach(emitter, prepareFeatureRead(emitter, expr), sink);
  switch (expr.kind) {
    case 'call':
      return createCallStream(emitter, expr);
    case 'iteration':
      return createIterationStream(emitter, expr);
    case 'convert':
      return hasSameRepresentation(expr.source.type, expr.type) ? createStream(emitter, expr.source) : undefined;
    case 'collection': {
      const [{ first, last } = {}, ...others] = expr.parts;
      return first && last && others.length === 0 ? createRangeStream(emitter, first, last) : undefined;
    }
    case 'let': {
      const body = createStream(emitter, expr.body);
      return body && ((sink) => (emitter.bindVariable(expr.variable, emitter.emitOrInvalid(expr.value)), body(sink)));
    }
    case 'lookup':
      return (sink) => emitCandidateLoop(emitter, expr, sink);
    default:
      return undefined;
  }
}

/**
 * Emits a loop over the collection `expr`, and calls `sink` with the current element to emit the loop body. If `expr`
 * is null at run time, the enclosing expression is invalid.
 */
export function emitForEach(emitter: Emitter, expr: Expr, sink: Sink): void {
  const stream = createStream(emitter, expr);
  if (stream) return stream(sink);
  const collection = emitter.emitNonNull(expr);
  emitter.writeArrayLoop(js`${collection.code}.items`, (item) => sink(createPartOperand(collection, item)));
}

/** Like `emitForEach`, but treats a null collection as a collection with one null element. */
export function emitForEachOrNull(emitter: Emitter, expr: Expr, sink: Sink): void {
  // `createStream` computes the elements of `expr` inside the loop that consumes them, so an error in `expr` aborts
  // that loop. In the USE dialect, the error must instead make `expr` null and the loop must still run, so there a
  // stream is used only if `expr` cannot fail.
  const cannotFail =
    expr.kind === 'feature' &&
    expr.source.kind === 'variable' &&
    !emitter.spansStates &&
    !emitter.getOperand(expr.source.variable).nullable;
  const stream =
    emitter.target.dialect.failureValue === 'invalid' || cannotFail ? createStream(emitter, expr) : undefined;
  if (stream) return stream(sink);
  const { code, nullable, containsNull } = emitter.emitValue(expr);
  const items = nullable ? js`${code} === null ? [null] : ${code}.items` : js`${code}.items`;
  emitter.writeArrayLoop(items, (item) => sink({ code: item, nullable: nullable || containsNull, containsNull }));
}

/**
 * Emits a loop over `source` whose body, emitted by `visit`, can exit early with the `stop` statement. If computing a
 * later element of `source` could still make the result invalid, the loop runs to its end, and `stop` only skips the
 * body for the remaining elements.
 */
export function emitSearch(emitter: Emitter, source: Expr, visit: (element: Operand, stop: Code) => void): void {
  const [mayFail, declarationSlot, label] = [
    emitter.watchFailures(),
    emitter.reserveSlot(),
    emitter.prelude.createName('search'),
  ];
  emitter.writeBlock(js`${label}:`, () =>
    emitForEach(emitter, source, (element) => {
      if (!mayFail(1)) return visit(element, js`break ${label};`);
      const [stopped, skip] = [emitter.prelude.createName('stopped'), emitter.prelude.createName('skip')];
      declarationSlot.addLine(js`let ${stopped} = false;`);
      emitter.writeBlock(js`${skip}: if (!${stopped})`, () => visit(element, js`${stopped} = true; break ${skip};`));
    }),
  );
}

export function emitArrayPush(emitter: Emitter, items: Code, item: Code): void {
  emitter.writeLine(js`checkCollectionSize(${items}.push(${item}));`);
}

/**
 * Emits code that collects the elements of `expr` into a Collection. `kind` is the code for its collection kind, such
 * as `'Set'`; pass it if the kind is known only at run time.
 */
export function materializeStream(
  emitter: Emitter,
  expr: Expr,
  kind = quote(getCollectionType(expr).collection),
): Operand {
  const items = emitter.declareConst('items', js`[]`);
  let containsNull = false;
  emitForEach(emitter, expr, (element) => {
    containsNull = !!(element.nullable || element.containsNull);
    emitArrayPush(emitter, items, element.code);
  });
  return { code: emitter.declareConst('collection', js`new Collection(${kind}, ${items})`), containsNull };
}
