// Code generation for the index queries that the optimizer inserts: lookups of the elements that may satisfy a loop
// condition, `size`, `sum`, `min` and `max` of such elements, and membership tests on a `closure`.
import { Code, joinCode, js, quote } from '../stdlib/code.js';
import { containsNode } from '../type-checker/traversal.js';
import {
  getSourceText,
  type AccessPath,
  type Expr,
  type ExprOf,
  type IndexTerm,
  type Variable,
} from '../type-checker/typed-tree.js';
import { createNullableOperand, createPartOperand, Emitter, type Operand, type Sink } from './emitter.js';
import { emitArrayPush, emitForEach, emitForEachOrNull } from './streams.js';

const toTerms = (expr: Expr): IndexTerm[] => [{ expr, isMany: false }];
/** Whether `expr` is the position of an element in the collection being indexed, which replaces an `indexOf` call. */
const isPositionKey = (expr: Expr): boolean => expr.kind === 'call' && expr.name === 'indexInSource';
const emitArray = (items: readonly Code[]): Code => js`[${joinCode(items)}]`;

/**
 * Emits code that evaluates `terms`, the expressions that give an element's keys in a hash index or the values to look
 * up in it. It yields one value, or an array if there are several terms or a term is a collection (`isMany`), whose
 * elements are spliced in. It yields `undefined` if a term is invalid.
 */
function emitTerms(emitter: Emitter, terms: readonly IndexTerm[]): Code {
  return emitter.catchFailures(() => {
    const values = terms.map(({ expr, isMany }) =>
      isMany ? js`${emitter.emitNonNull(expr).code}.items` : emitter.emitValue(expr).code,
    );
    if (terms.length === 1) return { code: values[0] };
    return { code: emitArray(values.map((value, index) => (terms[index].isMany ? js`...${value}` : value))) };
  }).code;
}

/**
 * Emits a JavaScript arrow function whose parameter is the loop element `variable`, and which returns the value that
 * `emitResult` emits.
 */
function emitElementFunction(outerEmitter: Emitter, variable: Variable, emitResult: (emitter: Emitter) => Code): Code {
  const emitter = new Emitter(outerEmitter.prelude, outerEmitter.target, outerEmitter.spansStates);
  const element = outerEmitter.prelude.createName(variable.name);
  emitter.bindVariable(variable, createNullableOperand(element));
  emitter.writeLine(js`return ${emitResult(emitter)};`);
  return js`(${element}) => {\n${new Code(emitter.lines.filter(Boolean).join('\n'))}\n}`;
}

/**
 * Emits the values to search for in an index, such as `x` for `select(e | e.id = x)`. If evaluating `x` throws an
 * `OclError`, the emitted code yields `undefined` and the loop runs without the index. The error is then thrown only if
 * the loop body really evaluates `x`.
 */
function emitProbe(emitter: Emitter, probes: readonly IndexTerm[]): Code {
  const probe = emitter.declareLet('probe');
  const emitAssignment = (): void => emitter.writeLine(js`${probe} = ${emitTerms(emitter, probes)};`);
  if (probes.some(({ expr }) => containsNode(expr, ({ kind }) => kind === 'invoke'))) {
    emitter.writeBlock(js`try`, emitAssignment);
    emitter.writeBlock(js`catch (error)`, () => emitter.writeLine(js`ignoreOclError(error);`));
  } else emitAssignment();
  return probe;
}

/**
 * Emits a `PathKeys` object: the parts of the indexed condition `path` that depend only on the loop element `variable`,
 * such as `e.id` in `e.id = x`, each as a function of that element.
 */
function emitPathKeys(emitter: Emitter, variable: Variable, path: AccessPath): Code {
  const { filter, equalities, bounds, secondaryBound } = path;
  const emitKeys = (keys: readonly IndexTerm[]): Code =>
    emitElementFunction(emitter, variable, (inner) => emitTerms(inner, keys));
  const emitKey = (key?: Expr): Code => (key ? emitKeys(toTerms(key)) : js`undefined`);
  const properties = [
    js`filter: ${emitKey(filter)}`,
    js`equalityKeys: ${emitArray(equalities.map(({ keys }) => emitKeys(keys)))}`,
    js`sortKey: ${emitKey(bounds[0]?.key)}`,
    js`operators: ${emitArray(bounds.map(({ operator }) => quote(operator)))}`,
    js`secondaryKey: ${emitKey(secondaryBound?.key)}`,
    js`secondaryOperator: ${quote(secondaryBound?.operator)}`,
  ];
  return js`{ ${joinCode(properties)} }`;
}

/**
 * Emits a `PathProbes` object: the values of the parts of an indexed condition that do not depend on the loop element,
 * such as `x` in `e.id = x`.
 */
function emitPathProbes(emitter: Emitter, { guard, equalities, bounds, secondaryBound }: AccessPath): Code {
  const properties = [
    js`guard: ${guard ? emitProbe(emitter, toTerms(guard)) : js`true`}`,
    js`equalities: ${emitArray(equalities.map(({ probes }) => emitProbe(emitter, probes)))}`,
    js`bounds: ${emitArray(bounds.map(({ probe }) => emitProbe(emitter, toTerms(probe))))}`,
    js`secondaryBound: ${secondaryBound ? emitProbe(emitter, toTerms(secondaryBound.probe)) : js`undefined`}`,
  ];
  return js`{ ${joinCode(properties)} }`;
}

/** Returns a short description of `expr` for the profiler's report: its OCL source text, if it has any. */
export function describeExpr(expr: Expr): string {
  if (expr.kind === 'let' && (expr.body.kind === 'memoized' || !expr.origin)) return describeExpr(expr.body);
  if (['cached', 'memoized', 'convert', 'lookup'].includes(expr.kind))
    return describeExpr((expr as ExprOf<'cached'>).source);
  if (expr.kind === 'extent') return `${expr.of.name}.allInstances()`;
  if (expr.kind === 'collection') return expr.parts.map(({ first }) => describeExpr(first)).join(' and ');
  if (expr.kind === 'variable') return expr.variable.name;
  if (isPositionKey(expr)) return 'position';
  return getSourceText(expr)?.replace(/\s+/g, ' ') ?? (expr.kind === 'feature' ? expr.feature.name : 'a value');
}

function describePath({ equalities, bounds, secondaryBound }: AccessPath): string {
  const hashKeys = equalities.map(({ keys }) => keys.map(({ expr }) => describeExpr(expr)).join(' or '));
  const sortKeys = [bounds[0], secondaryBound].flatMap((bound) => (bound ? [describeExpr(bound.key)] : []));
  const clauses = [
    hashKeys.length > 0 && `by ${hashKeys.join(' and ')}`,
    sortKeys.length > 0 && `sorted by ${sortKeys.join(' and ')}`,
  ];
  return clauses.filter(Boolean).join(', ');
}

/**
 * Emits the construction of an index of the runtime class `className`. When the index is built, it passes
 * `description` to the profiler's callback, `session.onIndex`.
 */
function emitNewIndex(emitter: Emitter, className: Code, args: readonly Code[], description: string): Code {
  // Omit the profiler callback for a backend that generates standalone code, which has no `session` variable. Only such
  // a backend implements `emitInvocation`.
  const listener = emitter.target.access.emitInvocation
    ? []
    : [js`() => session.onIndex?.(${quote(description.trim())})`];
  return js`new ${className}(${joinCode([...args, ...listener])})`;
}

/**
 * Returns code that yields the index for evaluating `query` on `collection`; the code `construction` creates that
 * index. Normally one index object is shared. If an index key depends on an element's position in `collection`, one is
 * created per collection, which `construction` reads as `indexedCollection`.
 */
function declareCollectionIndex(emitter: Emitter, query: Expr, collection: Code, construction: Code): Code {
  const { prelude } = emitter;
  if (!containsNode(query, isPositionKey)) return prelude.declareOnce('index', construction);
  const getIndex = prelude.declareOnce('getIndex', js`cachePerCollection((indexedCollection) => ${construction})`);
  return js`${getIndex}(${collection})`;
}

/**
 * Emits a loop over the elements that the index query `lookup` returns: those that may satisfy the loop's condition.
 */
export function emitCandidateLoop(emitter: Emitter, lookup: ExprOf<'lookup'>, sink: Sink): void {
  const { source, variable, paths, isOrdered } = lookup;
  const [{ equalities, bounds, filter, guard }] = paths;
  const emitArrayLoop = (candidates: Operand): void =>
    emitter.writeArrayLoop(candidates.code, (item) => sink(createPartOperand(candidates, item)));
  const backendCandidates = emitter.target.access.emitCandidates?.(emitter, lookup, () =>
    emitProbe(emitter, equalities[0].probes),
  );
  if (backendCandidates) return emitArrayLoop(backendCandidates);
  const collection = emitter.emitNonNull(source);
  const description = `${describeExpr(source)} ${[...new Set(paths.map(describePath))].filter(Boolean).join(' or ')}`;
  const declareIndex = (className: Code, keys: Code): Code =>
    declareCollectionIndex(emitter, lookup, collection.code, emitNewIndex(emitter, className, [keys], description));
  if (paths.length === 1 && equalities.length === 1 && bounds.length === 0) {
    const emitKeyFunction = (inner: Emitter): Code => {
      if (filter) inner.writeLine(js`if (${emitTerms(inner, toTerms(filter))} === false) return [];`);
      return emitTerms(inner, equalities[0].keys);
    };
    const index = declareIndex(js`ElementIndex`, emitElementFunction(emitter, variable, emitKeyFunction));
    const shortcut = guard ? js`${emitProbe(emitter, toTerms(guard))} === false ? [] : ` : js``;
    const code = js`${shortcut}${index}.findCandidates(${collection.code}, ${emitProbe(emitter, equalities[0].probes)})`;
    return emitArrayLoop({ ...collection, code });
  }
  const keys = emitArray(paths.map((path) => emitPathKeys(emitter, variable, path)));
  const index = declareIndex(js`PathIndex`, keys);
  const probes = emitArray(paths.map((path) => emitPathProbes(emitter, path)));
  const item = emitter.prelude.createName('item');
  emitter.writeLoop(
    js`for (const ${item} of ${index}.findCandidates(${collection.code}, ${probes}, ${quote(isOrdered)}))`,
    () => sink(createPartOperand(collection, item)),
  );
}

export function emitAggregate(emitter: Emitter, expr: ExprOf<'aggregate'>): Operand {
  const { aggregate, source, variable, terms, value, fallback } = expr;
  const computeValue = emitElementFunction(emitter, variable, (inner) => emitTerms(inner, toTerms(value)));
  const collection = emitter.emitNonNull(source).code;
  const results = terms.map(({ path, excluded }) => {
    const construction = emitNewIndex(
      emitter,
      js`AggregateIndex`,
      [quote(aggregate), emitPathKeys(emitter, variable, path), computeValue],
      `${aggregate} of ${describeExpr(source)} ${describePath(path)}`,
    );
    const index = declareCollectionIndex(emitter, expr, collection, construction);
    const probes = emitPathProbes(emitter, path);
    const excludedValues = emitArray(excluded.map((element) => emitProbe(emitter, toTerms(element))));
    return js`${index}.findAggregate(${collection}, ${probes}, ${excludedValues})`;
  });
  const signs = emitArray(terms.map(({ sign }) => quote(sign)));
  const code = emitter.declareLet(
    aggregate,
    terms.length > 1 ? js`addSignedTerms(${emitArray(results)}, ${signs})` : results[0],
  );
  return emitter.writeBlock(js`if (${code} === undefined)`, () => {
    const computed = emitter.emitValue(fallback);
    emitter.writeLine(js`${code} = ${computed.code};`);
    return { ...computed, code };
  });
}

/**
 * Emits code that collects the non-null objects of a loop into an array. `emitLoop` emits the loop, and calls `sink` to
 * emit the loop's body.
 */
function emitObjectArray(emitter: Emitter, emitLoop: (sink: Sink) => void): Code {
  const objects = emitter.declareConst('objects', js`[]`);
  emitLoop(({ code }) => emitter.writeBlock(js`if (${code} !== null)`, () => emitArrayPush(emitter, objects, code)));
  return objects;
}

export function emitReachability(emitter: Emitter, { source, variable, step, target }: ExprOf<'reachable'>): Operand {
  const findSuccessors = emitElementFunction(emitter, variable, (inner) => {
    const emitSteps = (sink: Sink): void =>
      step.type.kind === 'collection' ? emitForEachOrNull(inner, step, sink) : sink(inner.emitValue(step));
    return inner.catchFailures(() => ({ code: emitObjectArray(inner, emitSteps) })).code;
  });
  const construction = emitNewIndex(
    emitter,
    js`ReachabilityIndex`,
    [findSuccessors],
    `components of ${describeExpr(step)}`,
  );
  const index = emitter.prelude.declareOnce('index', construction);
  const starts = emitObjectArray(emitter, (sink) => emitForEach(emitter, source, sink));
  const code = emitter.declareConst(
    'isReachable',
    js`${index}.isReachable(${starts}, ${emitter.emitValue(target).code})`,
  );
  return emitter.emitInvalidCheck({ code, mayBeInvalid: true });
}
