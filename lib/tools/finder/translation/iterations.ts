// Translates OCL iterators such as `forAll` and `select` to circuits, by translating the body once for each possible
// element of the source collection.
import { isOrdered, isUnique } from '../../../../metamodel/types.js';
import type { ExprOf } from '../../../ocl/type-checker/typed-tree.js';
import { encodeCountInRange } from '../logic/cardinality.js';
import { FALSE, not, TRUE, type Lit } from '../logic/circuit.js';
import {
  buildCollection,
  filterCollection,
  flattenCollection,
  sortByKeys,
  toCollection,
} from '../terms/collections.js';
import { areAllOneHot, encodeAllDifferent, getStaticKind } from '../terms/equality.js';
import { buildIfThenElse, tabulateItems } from '../terms/merge.js';
import { getFirstElement, getOrderedItems } from '../terms/sequences.js';
import {
  createBoolean,
  createCollection,
  createConstant,
  failIf,
  encodeIsUndefined,
  encodeIsValue,
  type CollectionTerm,
  type GuardedTerm,
  type Term,
  type TermCircuit,
} from '../terms/term.js';
import { translateClosure } from './closure.js';
import { combineBooleans } from './logic.js';
import { extendBindings, type Bindings, type Translator } from './translator.js';

type Iteration = ExprOf<'iteration'>;

const DUPLICATE_SENSITIVE_ITERATORS = new Set(['one', 'isUnique', 'any', 'iterate']);

export function translateIteration(translator: Translator, expr: Iteration, bindings: Bindings, asSet: boolean): Term {
  const { circuit } = translator;
  const { iterator } = expr;
  const sourceAsSet =
    iterator === 'forAll' || iterator === 'exists' || (asSet && !DUPLICATE_SENSITIVE_ITERATORS.has(iterator));
  const sourceTerm = translator.translateTerm(expr.source, bindings, sourceAsSet);
  if (encodeIsUndefined(circuit, sourceTerm) === TRUE) return createConstant(circuit.failureValue);
  const source = sourceAsSet
    ? deduplicateIfSmaller(circuit, toCollection(circuit, sourceTerm))
    : toCollection(circuit, sourceTerm);
  return failIf(
    circuit,
    encodeIsUndefined(circuit, sourceTerm),
    translateDefinedIteration(translator, expr, source, bindings, asSet),
  );
}

/**
 * Returns the symbolic collection `source` with one item per distinct possible value, if that gives fewer items.
 * Duplicates and order are lost, so it suits only iterators that ignore them.
 */
function deduplicateIfSmaller(circuit: TermCircuit, source: CollectionTerm): CollectionTerm {
  if (isUnique(source.kind) || !areAllOneHot(source.items)) return source;
  const values = new Set(
    source.items.flatMap(({ value }) => (value.form === 'oneHot' ? value.cases.map((entry) => entry.value) : [])),
  );
  return values.size < source.items.length
    ? createCollection(circuit, source.kind, tabulateItems(circuit, source.items))
    : source;
}

function translateDefinedIteration(
  translator: Translator,
  expr: Iteration,
  source: CollectionTerm,
  bindings: Bindings,
  asSet: boolean,
): Term {
  const { circuit } = translator;
  const { iterator, variable, body } = expr;
  if (iterator === 'closure') return translateClosure(translator, expr, source, bindings);
  if (iterator === 'iterate') return translateIterate(translator, expr, source, bindings);
  const bodies = source.items.map(({ when, value }): GuardedTerm => {
    const innerBindings = extendBindings(bindings, variable, value);
    return {
      when,
      value: translator.translateGuarded(when, () =>
        translator.translateTerm(body, innerBindings, asSet && iterator === 'collect'),
      ),
    };
  });
  const testBodies = (test: (value: Term) => Lit): Lit[] =>
    bodies.map(({ when, value }) => circuit.and(when, test(value)));
  const encodeHasInvalidBody = (): Lit => circuit.orAll(testBodies((value) => encodeIsValue(value, undefined)));
  const encodeHasUndefinedBody = (): Lit => circuit.orAll(testBodies((value) => encodeIsUndefined(circuit, value)));
  const collectedKind = source.kind === 'Collection' ? source.kind : isOrdered(source.kind) ? 'Sequence' : 'Bag';
  switch (iterator) {
    case 'forAll':
    case 'exists':
      return combineBooleans(circuit, iterator === 'exists', bodies);
    case 'select':
    case 'reject':
      return failIf(
        circuit,
        encodeHasUndefinedBody(),
        filterCollection(circuit, source, (_, index) => encodeIsValue(bodies[index].value, iterator === 'select')),
      );
    case 'one':
      return failIf(
        circuit,
        encodeHasUndefinedBody(),
        createBoolean(
          circuit,
          encodeCountInRange(
            circuit,
            testBodies((value) => encodeIsValue(value, true)),
            { lower: 1, upper: 1 },
          ),
        ),
      );
    case 'isUnique':
      return failIf(circuit, encodeHasInvalidBody(), createBoolean(circuit, encodeAllDifferent(circuit, bodies)));
    case 'any': {
      // `any` stops at the first element whose body is not false.
      const stopConditions = testBodies((value) => not(encodeIsValue(value, false)));
      const results = source.items.map(({ value }, index) => ({
        when: stopConditions[index],
        value: failIf(circuit, encodeIsUndefined(circuit, bodies[index].value), value),
      }));
      return getFirstElement(circuit, createCollection(circuit, 'Sequence', results, source.hasUnknownOrder));
    }
    case 'sortedBy': {
      const items = sortByKeys(
        circuit,
        source.items,
        bodies.map(({ value }) => value),
      );
      const sorted = createCollection(
        circuit,
        isUnique(getStaticKind(source)) ? 'OrderedSet' : 'Sequence',
        items,
        source.hasUnknownOrder,
      );
      return failIf(circuit, circuit.failureValue === null ? FALSE : encodeHasUndefinedBody(), sorted);
    }
    case 'collectNested':
      return failIf(
        circuit,
        encodeHasInvalidBody(),
        buildCollection(circuit, collectedKind, bodies, source.hasUnknownOrder),
      );
    case 'collect': {
      const nested = createCollection(
        circuit,
        collectedKind === 'Collection' ? 'Bag' : collectedKind,
        bodies,
        source.hasUnknownOrder,
      );
      return failIf(circuit, encodeHasInvalidBody(), { ...flattenCollection(circuit, nested, 1), kind: collectedKind });
    }
  }
}

function translateIterate(
  translator: Translator,
  { variable, body, accumulator }: Iteration,
  source: CollectionTerm,
  bindings: Bindings,
): Term {
  const { circuit } = translator;
  let result = translator.translateTerm(accumulator!.initial, bindings);
  for (const { when, value } of getOrderedItems(circuit, source)) {
    const innerBindings = extendBindings(extendBindings(bindings, variable, value), accumulator!.variable, result);
    result = buildIfThenElse(
      circuit,
      when,
      translator.translateGuarded(when, () => translator.translateTerm(body, innerBindings)),
      result,
    );
  }
  return result;
}
