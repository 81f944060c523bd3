// Type-checks iterator expressions, and desugars them to nested single-variable loops over a collection.
import { conforms, isSameType, joinTypes, widenToExactReals } from '../../../metamodel/conformance.js';
import type { Type } from '../../../metamodel/elements.js';
import { tryOrUndefined } from '../../../metamodel/support/ocl-error.js';
import { ANY, BOOLEAN, createCollectionType, formatType, INTEGER, isOrdered } from '../../../metamodel/types.js';
import { getEntryName } from '../stdlib/entry.js';
import { COLLECT_BY, ITERATORS, type IteratorEntry } from '../stdlib/iterators.js';
import { findOverload } from '../stdlib/overloads.js';
import type { Access, Arguments, Declaration, IteratorDeclaration, Name, Syntax } from '../syntax/syntax-tree.js';
import {
  buildCall,
  buildCast,
  buildCollect,
  buildConversion,
  buildIteration,
  buildIterationNode,
  buildLet,
  buildLetNode,
  buildLiteral,
  buildMap,
  buildMapEntry,
  buildVariableRead,
  ensureOrdered,
  getCollectionType,
  TRUE,
} from './builders.js';
import { rewriteAnyWithNullDefault, excludeClosureSource } from './classic-iterators.js';
import { isAssignable, refineDeclaredType } from './coercion.js';
import { checkAssignment, checkBinding, checkExpression, describeValue } from './expressions.js';
import { presumeDeclaredType } from './presumed-classes.js';
import type { Scope } from './scope.js';
import { assertUniqueNames, resolveType } from './type-names.js';
import type { Expr, Iterator, Variable } from './typed-tree.js';
import { buildValueKey } from './value-equality.js';

const ELEMENT_PRESERVING_OPERATIONS = ['oclAsSet', 'asSet', 'asOrderedSet', 'asBag', 'asSequence'];

function stripConversions(expr: Expr): Expr {
  if (expr.kind === 'convert' || expr.kind === 'cast') return stripConversions(expr.source);
  if (expr.kind === 'collection' && expr.parts.length === 1) return stripConversions(expr.parts[0].first);
  return expr.kind === 'call' && ELEMENT_PRESERVING_OPERATIONS.includes(expr.name)
    ? stripConversions(expr.operands[0])
    : expr;
}

/**
 * Warns about tests such as `self->closure(parent)->includes(self)`, which are constant because a closure includes its
 * source.
 */
export function warnAboutConstantClosure(name: Name, operands: readonly Expr[], scope: Scope): void {
  if (!['includes', 'excludes', 'isEmpty', 'notEmpty'].includes(name.text)) return;
  const [closure, item] = operands.map(stripConversions);
  if (closure.kind !== 'iteration' || closure.iterator !== 'closure') return;
  const start = stripConversions(closure.source);
  if (start.kind !== 'variable' || start.type.kind === 'collection') return;
  if (item ? item.kind !== 'variable' || item.variable !== start.variable : start.variable.name !== 'self') return;
  const constantResult = name.text === 'includes' || name.text === 'notEmpty';
  scope.reportWarning(
    name,
    `This is always ${constantResult}: a closure includes its source, here '${start.variable.name}'. ` +
      'To find a cycle, start one step further, as in parent->closure(parent).',
  );
}

/**
 * One loop of a desugared iterator expression. `variable` holds the current element, and `scope` is the scope of the
 * loop body. If a declared iterator variable is not simply that element, as when it needs a type conversion, `lets`
 * pairs it with the expression that computes it from `variable`.
 */
export interface Loop {
  readonly variable: Variable;
  readonly lets: [Variable, Expr][];
  readonly scope: Scope;
}

function declareLoopVariable(loop: Loop, declaration: Declaration | undefined, value: Expr): Loop {
  const { scope } = loop;
  let assigned = value;
  if (declaration?.type) {
    const type = refineDeclaredType(resolveType(declaration.type, scope), value.type);
    assigned = checkBinding(value, type, `Each value of '${declaration.name.text}'`, declaration.type, scope);
  }
  const isSame = assigned.kind === 'variable';
  const variable = isSame
    ? loop.variable
    : { name: declaration?.name.text ?? 'each', type: assigned.type, declaration: declaration?.name };
  return {
    variable: loop.variable,
    lets: isSame ? loop.lets : [...loop.lets, [variable, assigned]],
    scope: declaration ? scope.addVariable(variable, declaration.name.text) : scope.addImplicitSource(variable),
  };
}

export function wrapInLets({ lets }: Loop, body: Expr): Expr {
  return lets.reduceRight((inner, [variable, value]) => buildLetNode(variable, value, inner), body);
}

export function createElementLoop(element: Type, declaration: Declaration | undefined, scope: Scope): Loop {
  const variable = { name: declaration?.name.text ?? 'each', type: element, declaration: declaration?.name };
  return declareLoopVariable({ variable, lets: [], scope }, declaration, buildVariableRead(variable));
}

/**
 * Creates a loop over the keys of a map or the positions of an ordered collection. It binds the variables of `x with
 * i`: a key and its value, or an element and its position.
 */
export function createKeyedLoop(
  source: Expr,
  key: Type,
  declaration: IteratorDeclaration | undefined,
  scope: Scope,
): Loop {
  const variable = { name: 'key', type: key };
  const keyAndValue = [buildVariableRead(variable), buildCall('at', source, buildVariableRead(variable))];
  const [first, second] = source.type.kind === 'map' ? keyAndValue : keyAndValue.reverse();
  const loop = declareLoopVariable({ variable, lets: [], scope }, declaration, first);
  return declaration?.coIterator ? declareLoopVariable(loop, declaration.coIterator, second) : loop;
}

export function checkClosure(source: Expr, { iterators: [declared], values: [syntax] }: Arguments, scope: Scope): Expr {
  const { collection, element } = getCollectionType(source);
  const checkStep = (type: Type): [Loop, Expr, Type] => {
    const loop = createElementLoop(type, declared, scope);
    const body = checkExpression(syntax, loop.scope);
    return [loop, body, body.type.kind === 'collection' && type.kind !== 'collection' ? body.type.element : body.type];
  };
  const declaredType = declared?.type && resolveType(declared.type, scope);
  let type = declaredType && isAssignable(element, declaredType) ? refineDeclaredType(declaredType, element) : element;
  let [loop, body, reachedType] = checkStep(type);
  if (!conforms(reachedType, type)) {
    scope.reportMismatch(
      syntax,
      `The body of 'closure' must give ${formatType(type)}, but gives ${formatType(reachedType)}.`,
    );
    type = joinTypes(type, reachedType);
    // The closure's body yields values that do not conform to the source's element type, so `type` is now their common
    // supertype. Type-check the body again with an iterator variable of that type. If that fails, keep the variable's
    // original type and cast each element to it, which gives invalid for an element of another type.
    const widened = type === ANY || declaredType ? undefined : tryOrUndefined(() => checkStep(type));
    if (widened && conforms(widened[2], type)) [loop, body, reachedType] = widened;
    else {
      const variable = { name: loop.variable.name, type };
      loop = {
        ...loop,
        variable,
        lets: [[loop.variable, buildCast(buildVariableRead(variable), loop.variable.type)], ...loop.lets],
      };
    }
  }
  const step = buildConversion(
    body,
    reachedType === body.type ? type : createCollectionType(getCollectionType(body).collection, type),
  );
  const closure = buildIterationNode(
    'closure',
    buildConversion(source, createCollectionType(collection, type)),
    loop.variable,
    wrapInLets(loop, step),
  );
  return scope.context.dialect.closureExcludesSource ? excludeClosureSource(closure, syntax, scope) : closure;
}

export function checkIterate(source: Expr, loops: readonly Loop[], args: Arguments, outerScope: Scope): Expr {
  const { name, type: declared, value } = args.accumulator!;
  const initialValue = checkExpression(value, outerScope);
  const checkBodyWithType = (type: Type): [Variable, Expr] => {
    const variable = { name: name.text, type, declaration: name };
    return [variable, checkExpression(args.values[0], loops.at(-1)!.scope.addVariable(variable))];
  };
  let [variable, body] = checkBodyWithType(declared ? resolveType(declared, outerScope) : initialValue.type);
  // If the type of the `iterate` body does not conform to that of the accumulator, widen the accumulator's type. A
  // declared Real becomes `EXACT_REAL`, which also holds Integers and decimals. Without a declared type, use the common
  // supertype of the initial value and the body.
  const widenedType = declared ? widenToExactReals(variable.type) : joinTypes(variable.type, body.type);
  if (!conforms(body.type, variable.type) && conforms(body.type, widenedType))
    [variable, body] = checkBodyWithType(widenedType);
  const presumedType =
    declared && presumeDeclaredType(presumeDeclaredType(variable.type, initialValue.type), body.type);
  if (presumedType && !isSameType(presumedType, variable.type)) {
    checkAssignment(initialValue, variable.type, describeValue(name), value, outerScope);
    checkAssignment(body, variable.type, "The body of 'iterate'", args.values[0], outerScope);
    [variable, body] = checkBodyWithType(presumedType);
  }
  const { type } = variable;
  const initial = checkAssignment(initialValue, type, describeValue(name), value, outerScope);
  const accumulators = loops.map((_, index) => (index === loops.length - 1 ? variable : { ...variable }));
  return loops.reduceRight<Expr>(
    (inner, loop, index) => ({
      ...buildIterationNode('iterate', source, loop.variable, wrapInLets(loop, inner)),
      accumulator: {
        variable: accumulators[index],
        initial: index === 0 ? initial : buildVariableRead(accumulators[index - 1]),
      },
    }),
    checkAssignment(body, type, "The body of 'iterate'", args.values[0], outerScope),
  );
}

const ITERATORS_BY_NAME = new Map(ITERATORS.map((entry) => [getEntryName(entry), entry]));

export function findIterator(name: string): IteratorEntry | undefined {
  return ITERATORS_BY_NAME.get(name);
}

function checkBody(entry: IteratorEntry, syntax: Syntax, scope: Scope): Expr {
  const body = checkExpression(syntax, scope);
  const name = getEntryName(entry);
  if (name === 'sortedBy' && !findOverload('compareTo', [body.type, body.type], scope.context.dialect)) {
    const isLenient = scope.context.dialect.name === 'use';
    if (!isLenient) scope.reportMismatch(syntax, `Values of ${formatType(body.type)} have no order to sort by.`);
  }
  if (!entry.hasBooleanBody) return body;
  const condition = checkAssignment(body, BOOLEAN, `The body of '${name}'`, syntax, scope);
  return scope.context.dialect.undefinedBodyIsFalse ? buildCall('=', condition, TRUE) : condition;
}

function assertIteratorArguments(entry: IteratorEntry, access: Access, scope: Scope): void {
  const name = access.path.at(-1)!;
  const { iterators, accumulator, values } = access.arguments!;
  if (values.length !== 1) scope.throwError(name, `'${name.text}' takes one body, as in ${name.text}(x | ...).`);
  const isUseOne = name.text === 'one' && scope.context.dialect.name === 'use';
  if (iterators.length > 1 && !entry.allowsMultipleVariables && !isUseOne)
    scope.throwError(iterators[1].name, `'${name.text}' takes only one variable.`);
  if (accumulator && name.text !== 'iterate') scope.throwError(accumulator.name, "Only 'iterate' has an accumulator.");
  if (!accumulator && name.text === 'iterate') scope.throwError(name, 'Write iterate(x; result : Type = start | ...).');
  assertUniqueNames(
    [...iterators, ...(accumulator ? [accumulator] : [])].map((declaration) => declaration.name),
    scope,
  );
}

export function checkIteration(entry: IteratorEntry, source: Expr, access: Access, scope: Scope): Expr {
  assertIteratorArguments(entry, access, scope);
  const args = access.arguments!;
  const coIterator = args.iterators.find((declaration) => declaration.coIterator)?.coIterator;
  const isMap = source.type.kind === 'map';
  if (getEntryName(entry) === 'closure' && !isMap && !coIterator) return checkClosure(source, args, scope);
  if (!isMap && !coIterator) {
    const elements = entry.isOrderSensitive ? ensureOrdered(source) : source;
    const createLoop = (declared: IteratorDeclaration | undefined, innerScope: Scope): Loop =>
      createElementLoop(getCollectionType(source).element, declared, innerScope);
    if (args.iterators.length < 2) return checkNestedLoops(entry, elements, createLoop, args, scope);
    return buildLet(elements, (shared) => checkNestedLoops(entry, shared, createLoop, args, scope));
  }
  if (!isMap && !isOrdered(getCollectionType(source).collection)) {
    scope.throwError(coIterator!.name, `${formatType(source.type)} has no positions.`);
  }
  if (getEntryName(entry) === 'closure')
    scope.throwError(access.path[0], "'closure' takes a collection and one variable.");
  return buildLet(source, (shared) => checkKeyedIteration(entry, shared, args, scope));
}

function checkKeyedIteration(entry: IteratorEntry, source: Expr, args: Arguments, scope: Scope): Expr {
  const isMap = source.type.kind === 'map';
  const parts = isMap ? [] : [{ first: buildLiteral(1, INTEGER), last: buildCall('size', source) }];
  const keys: Expr = isMap
    ? buildCall('keys', source)
    : { kind: 'collection', parts, type: createCollectionType('Sequence', INTEGER) };
  const createLoop = (declared: IteratorDeclaration | undefined, innerScope: Scope): Loop =>
    createKeyedLoop(source, getCollectionType(keys).element, declared, innerScope);
  const name = getEntryName(entry);
  const keyIterator = isMap && name === 'collectNested' ? COLLECT_BY : entry;
  const result = checkNestedLoops(
    keyIterator,
    entry.isOrderSensitive ? ensureOrdered(keys) : keys,
    createLoop,
    args,
    scope,
  );
  const buildElementAt = (key: Expr): Expr => buildCall('at', source, key);
  const isSubset = name === 'select' || name === 'reject';
  if (isMap)
    return isSubset
      ? buildMap(buildIteration('collectNested', result, (key) => buildMapEntry(key, buildElementAt(key))))
      : result;
  if (name === 'any') return buildElementAt(result);
  if (!isSubset && name !== 'sortedBy') return result;
  return buildCall(
    `as${getCollectionType(source).collection}`,
    buildIteration('collectNested', result, buildElementAt),
  );
}

function checkNestedLoops(
  entry: IteratorEntry,
  source: Expr,
  createLoop: (declaration: IteratorDeclaration | undefined, scope: Scope) => Loop,
  args: Arguments,
  outerScope: Scope,
): Expr {
  const loops: Loop[] = [];
  for (const declared of args.iterators.length > 0 ? args.iterators : [undefined]) {
    loops.push(createLoop(declared, loops.at(-1)?.scope ?? outerScope));
  }
  const { scope } = loops.at(-1)!;
  if (args.accumulator) return checkIterate(source, loops, args, outerScope);
  const name = getEntryName(entry);
  if (name === 'one' && loops.length > 1)
    return buildOneCombinationTest(source, loops, checkBody(entry, args.values[0], scope));
  return loops.reduceRight(
    (inner, loop) => {
      const body = wrapInLets(loop, inner);
      if (name === 'collect') return buildCollect(source, loop.variable, body, scope.context.dialect);
      if (name === 'any' && scope.context.dialect.anyDefaultsToNull)
        return rewriteAnyWithNullDefault(buildIterationNode(name, source, loop.variable, body), args.values[0], scope);
      if (name === 'isUnique') return buildIterationNode(name, source, loop.variable, buildValueKey(body));
      if (name !== 'collectBy') return buildIterationNode(name as Iterator, source, loop.variable, body);
      return buildMap(
        buildIterationNode(
          'collectNested',
          source,
          loop.variable,
          buildMapEntry(buildVariableRead(loop.variable), body),
        ),
      );
    },
    checkBody(entry, args.values[0], scope),
  );
}

/** Builds USE's `one` with several variables: whether `condition` holds for exactly one combination of elements. */
function buildOneCombinationTest(source: Expr, loops: readonly Loop[], condition: Expr): Expr {
  const innermost = loops.at(-1)!;
  const matches = buildIterationNode('select', source, innermost.variable, wrapInLets(innermost, condition));
  const count = loops
    .slice(0, -1)
    .reduceRight(
      (inner, loop) =>
        buildCall('sum', buildIterationNode('collectNested', source, loop.variable, wrapInLets(loop, inner))),
      buildCall('size', matches),
    );
  return buildCall('=', count, buildLiteral(1, INTEGER));
}
