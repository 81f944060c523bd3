import { isMany, type CollectionType, type TupleType } from '../../../metamodel/elements.js';
import { createProblem } from '../../../metamodel/support/diagnostics.js';
import { OclError } from '../../../metamodel/support/ocl-error.js';
import { ANY, REAL } from '../../../metamodel/types.js';
import { joinCode, js, quote, type Code } from '../stdlib/code.js';
import { createsShadowObjects } from '../type-checker/shadow-objects.js';
import { getExprLocation, type Expr, type ExprOf } from '../type-checker/typed-tree.js';
import { emitCached, emitMemoized } from './caching.js';
import { emitCall } from './calls.js';
import { emitCast, emitConversion, emitTypeTest } from './conversions.js';
import { createNullableOperand, createPartOperand, mayContainNull, type Emitter, type Operand } from './emitter.js';
import { emitAggregate, emitReachability } from './indexes.js';
import { emitIteration } from './iterations.js';
import { emitLogic } from './logic.js';
import type { FeatureRead } from './object-access.js';
import { materializeStream } from './streams.js';

export function emitExpression(emitter: Emitter, expr: Expr): Operand {
  const { access } = emitter.target;
  switch (expr.kind) {
    case 'literal':
      return emitLiteral(emitter, expr);
    case 'variable':
      return emitter.emitInvalidCheck(emitter.getOperand(expr.variable));
    case 'let':
      emitter.bindVariable(expr.variable, emitter.emitOrInvalid(expr.value));
      return emitter.emitValue(expr.body);
    case 'if':
      return emitIf(emitter, expr);
    case 'logic':
      return emitLogic(emitter, expr);
    case 'call':
      return emitCall(emitter, expr);
    case 'feature':
      return access.emitValue(emitter, prepareFeatureRead(emitter, expr));
    case 'invoke':
      return access.emitInvocation ? access.emitInvocation(emitter, expr) : emitInvoke(emitter, expr);
    case 'extent':
      return { code: emitter.declareConst('extent', access.emitExtent(emitter, expr.of, expr.atPre)) };
    case 'collection':
      return emitCollection(emitter, expr);
    case 'tuple': {
      const parts = expr.operands.map((operand) => emitter.emitValue(operand));
      const names = joinCode((expr.type as TupleType).parts.map(({ name }) => quote(name)));
      const tuple = js`new Tuple(${emitter.prelude.declareOnce('names', js`[${names}]`)}, [${joinOperands(parts)}])`;
      return { code: emitter.declareConst('tuple', tuple), containsNull: mayContainNull(parts) };
    }
    case 'map': {
      const entries = emitter.emitNonNull(expr.source);
      return {
        ...entries,
        code: emitter.declareConst('map', js`createMap(${entries.code}.items.map((entry) => entry.values))`),
      };
    }
    case 'part': {
      const tuple = emitter.emitNonNull(expr.source);
      return createPartOperand(tuple, emitter.declareConst('part', js`${tuple.code}.values[${expr.index}]`));
    }
    case 'iteration':
      return emitIteration(emitter, expr);
    case 'convert': {
      const source = emitter.emitValue(expr.source);
      if (expr.type === REAL && expr.source.kind === 'literal' && typeof expr.source.value === 'number') return source;
      const converted = emitConversion(expr.source.type, expr.type, source.code, source.nullable);
      return converted === source.code ? source : { ...source, code: emitter.declareConst('converted', converted) };
    }
    case 'cast':
      return emitCast(emitter, expr);
    case 'test':
      return emitTypeTest(emitter, expr);
    case 'reflect':
      return emitReflect(emitter, expr);
    case 'temporal':
      if (access.emitTemporal) return access.emitTemporal(emitter, expr);
      throw new OclError(createProblem(getExprLocation(expr), 'A temporal operator needs a state space to explore.'));
    case 'cached':
      return emitCached(emitter, expr);
    case 'memoized':
      return emitMemoized(emitter, expr);
    case 'aggregate':
      return emitAggregate(emitter, expr);
    case 'reachable':
      return emitReachability(emitter, expr);
    case 'lookup':
      return materializeStream(emitter, expr);
  }
}

export function joinOperands(operands: readonly Operand[]): Code {
  return joinCode(operands.map(({ code }) => code));
}

function emitLiteral(emitter: Emitter, { value }: ExprOf<'literal'>): Operand {
  if (value === undefined) emitter.emitFailIf(js`true`);
  if (typeof value === 'object' && value !== null) return { code: emitter.prelude.internConstant(value) };

  return { code: quote(value ?? null), nullable: value === null };
}

function emitIf(emitter: Emitter, expr: ExprOf<'if'>): Operand {
  const condition = emitter.emitNonNull(expr.condition);
  const code = emitter.declareLet('result');
  const emitBranch = (head: Code, body: Expr): Operand =>
    emitter.writeBlock(head, () => {
      const operand = emitter.emitValue(body);
      emitter.writeLine(js`${code} = ${operand.code};`);
      return operand;
    });
  const [a, b] = [emitBranch(js`if (${condition.code})`, expr.then), emitBranch(js`else`, expr.else)];
  return { code, nullable: a.nullable || b.nullable, containsNull: a.containsNull || b.containsNull };
}

function emitObject(emitter: Emitter, source: Expr, atPre: boolean): Code {
  const { code } = emitter.emitNonNull(source);
  if (emitter.spansStates && source.type.kind === 'class') {
    emitter.emitFailIf(js`!${emitter.target.access.emitExistenceTest(emitter, code, atPre)}`);
  }
  return code;
}

export function prepareFeatureRead(emitter: Emitter, { source, feature, atPre }: ExprOf<'feature'>): FeatureRead {
  return { object: emitObject(emitter, source, atPre), feature, atPre };
}

/** Whether `expr` reads a many-valued feature that cannot be null. */
export function isListRead(emitter: Emitter, expr: Expr): expr is ExprOf<'feature'> {
  if (expr.kind !== 'feature' || !isMany(expr.feature)) return false;
  return !(expr.feature.unsettable && emitter.target.dialect.unsetCollectionIsNull);
}

export function emitSession(atPre: boolean): Code {
  return atPre ? js`session.pre` : js`session`;
}

export function emitCallOperands(
  emitter: Emitter,
  { routine, operands: [source, ...args], atPre }: ExprOf<'invoke'>,
): Code[] {
  const self = routine.isStatic ? js`null` : emitObject(emitter, source, atPre);
  return [self, ...args.map((arg) => emitter.emitValue(arg).code)];
}

function emitInvoke(emitter: Emitter, expr: ExprOf<'invoke'>): Operand {
  const { routine, atPre } = expr;
  if (atPre && createsShadowObjects(routine))
    throw new OclError(createProblem(getExprLocation(expr), `'${routine.name}' creates objects, so it takes no @pre.`));
  const operands = joinCode(emitCallOperands(emitter, expr));
  const { prelude } = emitter;
  const link = js`${emitSession(atPre)}.getRoutine(${prelude.internConstant(routine, 'routine')})`;
  // Call the operation through a stub that replaces itself with the compiled function on first use. So operations can
  // be mutually recursive, and only those that are executed get compiled.
  const callee = prelude.getOrDeclare(
    link.source,
    routine.name,
    (name) => js`let ${name} = (...all) => (${name} = ${link})(...all);`,
  );
  const code = emitter.declareConst(routine.name, js`${callee}(${operands})`);
  return emitter.emitInvalidCheck({
    ...createNullableOperand(code),
    mayBeInvalid: emitter.target.dialect.failureValue === 'invalid',
  });
}

function emitCollection(emitter: Emitter, expr: ExprOf<'collection'>): Operand {
  const kind = quote((expr.type as CollectionType).collection);
  if (expr.parts.every(({ last }) => !last)) {
    const elements = expr.parts.map(({ first }) => emitter.emitValue(first));
    return {
      code: emitter.declareConst('collection', js`createCollection(${kind}, [${joinOperands(elements)}])`),
      containsNull: mayContainNull(elements),
    };
  }
  const items = emitter.declareConst('items', js`[]`);
  const elements = expr.parts.map(({ first, last }) => {
    const element = last ? emitter.emitNonNull(first) : emitter.emitValue(first);
    emitter.writeLine(
      last
        ? js`addRange(${items}, ${element.code}, ${emitter.emitNonNull(last).code});`
        : js`${items}.push(${element.code});`,
    );
    return element;
  });
  return {
    code: emitter.declareConst('collection', js`createCollection(${kind}, ${items})`),
    containsNull: mayContainNull(elements),
  };
}

function emitReflect(emitter: Emitter, expr: ExprOf<'reflect'>): Operand {
  const { query, source, atPre } = expr;
  let operand: Code;
  if (query === 'type' || query === 'text') {
    const { code, nullable } = emitter.emitValue(source);
    operand = emitter.declareConst('value', emitConversion(source.type, ANY, code, nullable));
  } else
    operand =
      query === 'isNew' || query === 'shadow' ? emitter.emitNonNull(source).code : emitObject(emitter, source, atPre);
  const code = emitter.declareConst(query, emitter.target.access.emitReflection(emitter, expr, operand));
  return emitter.emitInvalidCheck({
    code,
    nullable: query === 'container' || query === 'resource',
    mayBeInvalid: query === 'metaObject',
  });
}
