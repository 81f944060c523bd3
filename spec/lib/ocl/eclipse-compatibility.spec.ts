import test from 'ava';
import { formatDocument, load, type LoadOptions, type Model } from '../../../lib/index.js';
import {
  buildEAttribute,
  buildEClass,
  buildElement,
  buildEPackage,
  buildEReference,
  buildInstance,
  buildOclAnnotation,
} from '../../support/ecore-text.js';
import { testExpressions } from '../../support/expression-table.js';

const CONTAINMENT_LIST = { upperBound: -1, containment: true };
const METAMODEL = buildEPackage(
  buildEClass(
    'Shop',
    {},
    buildEReference('items', 'Item', CONTAINMENT_LIST),
    buildEReference('stock', 'Count', CONTAINMENT_LIST),
  ),
  buildEClass(
    'Count',
    { instanceClassName: 'java.util.Map$Entry' },
    buildEAttribute('key', 'EString'),
    buildEAttribute('value', 'EInt'),
  ),
  buildEClass(
    'Item',
    {},
    buildEAttribute('name', 'EString', { defaultValueLiteral: 'none' }),
    buildEAttribute('price', 'EInt'),
    buildEAttribute('tax', 'EInt', { derived: true }),
    buildEAttribute('weight', 'EDoubleObject', { defaultValueLiteral: '1.5' }),
    buildEAttribute('sold', 'EBoolean'),
    buildEAttribute('size', 'Size', { defaultValueLiteral: 'L' }),
    buildEAttribute('discount', 'Percent'),
    buildEAttribute('offers', 'Percent', { upperBound: -1 }),
  ),
  buildElement(
    'eClassifiers',
    { 'xsi:type': 'ecore:EEnum', name: 'Size' },
    buildElement('eLiterals', { name: 'small' }),
    buildElement('eLiterals', { name: 'large', literal: 'L', value: 1 }),
  ),
  buildElement(
    'eClassifiers',
    { 'xsi:type': 'ecore:EDataType', name: 'Percent', instanceClassName: 'java.lang.Integer' },
    buildOclAnnotation({ bounded: 'self <= 100', bounded$message: "toString() + ' is too much'" }),
  ),
);
const SHOP = buildInstance(
  'Shop',
  '<items xmi:id="pen" name="pen" price="10" offers="5 120 130"/>',
  '<items xmi:id="ink" name="ink" price="20" size="small" discount="101"/>',
  '<stock key="pen" value="3"/><stock key="ink"/>',
);

function loadShop(rules = '', options?: LoadOptions): Promise<Model> {
  const files = Object.entries({ 'm.ecore': METAMODEL, 'm.ocl': rules, 's.xmi': SHOP });
  return load(
    files.map(([name, text]) => ({ name, text })),
    options,
  );
}

async function listFailures(rules: string, pattern: RegExp, options?: LoadOptions): Promise<string[]> {
  const { errors, violations } = (await loadShop(rules, options)).validate();
  const matching = violations.filter(({ constraint }) => pattern.test(constraint));
  return [
    ...errors.map(({ message }) => message),
    ...matching.map(
      (violation) => `${violation.constraint} ${violation.object} ${violation.severity}: ${violation.message}`,
    ),
  ];
}

const model = await loadShop(
  'context Item static def: rate : Integer = 7 static def: twice(n : Integer) : Integer = 2 * n',
);

testExpressions(
  'an EMap acts as a Map in key operations and as a list of entries otherwise',
  model,
  `stock->at('pen') ==> 3
   stock->at('nib') ==> invalid
   stock->keys() ==> Set{'ink', 'pen'}
   stock->includes('ink') ==> true
   stock->includes('ink', 1) ==> false
   stock->excludesAll(items.name) ==> false
   stock->select(k with v | v > 0) ==> Map{'pen' with 3}
   stock->at(1).key ==> 'pen'
   stock->includes(stock->last()) ==> true
   stock->select(value = 0).key ==> Sequence{'ink'}
   stock->asSequence()->collect(e with i | i) ==> Sequence{1, 2}`,
);

testExpressions(
  'evaluate accepts the Eclipse forms <-, static access by dot, nsURI qualifiers and oclLog',
  model,
  `Map{1 <- 2}->collect(k <- v | k + v) ==> Bag{3}
   let a = 1 in Set{-2, 0}->select(a <- a) ==> Set{}
   Item.twice(Item.rate) ==> 14
   _'urn:m'::Item.allInstances()->size() ==> 2
   _'urn:m'::m::Size::small ==> Size::small
   items->oclLog('all: ')->first().name.oclLog().size() ==> 3
   null.oclLog() ==> null`,
);

test('EStructuralFeature::defaultValue returns the typed default value', (t) => {
  const defaults = model.evaluate("eClass().eAttributes->reject(name = 'size')->collectNested(defaultValue)", {
    self: 'pen',
  });
  t.is(defaults.text, "Sequence{'none', 0, 0, 1.5, false, null, null}");
  t.is(
    model.evaluate("eClass().getEStructuralFeature('size').defaultValue", { self: 'pen' }).text,
    'm.ecore#//Size/large',
  );
});

test('an invariant on a data type or enumeration is checked on each attribute value', async (t) => {
  for (const planner of [true, false]) {
    t.deepEqual(await listFailures("context Size inv big('Small'): self = Size::large", /./, { planner }), [
      'Item::discount::bounded s.xmi#ink error: 101 is too much',
      'Item::offers::bounded s.xmi#pen error: 120 is too much',
      'Item::size::big s.xmi#ink error: Small',
    ]);
  }
});

test('a derived feature uses its init expression unless it has a derive expression', async (t) => {
  const evaluateTaxes = async (clauses: string) =>
    (await loadShop(`context Item::tax : Integer ${clauses}`)).evaluate('items.tax', { self: '/' }).value;
  t.deepEqual(await evaluateTaxes('init: price + 1'), [11, 21]);
  t.deepEqual(await evaluateTaxes('init: 1 derive: price'), [10, 20]);
  t.deepEqual(await evaluateTaxes('derive: price init: 1'), [10, 20]);
});

test('an invariant takes its status, message and severity from a computed tuple', async (t) => {
  const rules = `context Item
    def: cheap() : Tuple(status : Boolean, message : String) = Tuple{status = price < 15, message = name}
    inv called: cheap().status
    inv bound: let least = 15 in Tuple{status = price > least, message = least.toString(), severity = 1}`;
  t.deepEqual(await listFailures(rules, /called|bound$/), [
    'Item::called s.xmi#ink error: ink',
    'Item::bound s.xmi#pen warning: 15',
  ]);
});

test('a context declaration can name self without a colon', async (t) => {
  t.deepEqual(await listFailures('context i Item inv dear(i.name): i.price > 15', /dear/), [
    'Item::dear s.xmi#pen error: pen',
  ]);
});

test('@pre is accepted after the argument list of a call', async (t) => {
  const before = await loadShop('context Item def: total(n : Integer) : Integer = n * price');
  const after = before.edit((draft) => (draft.object('pen').price = 11));
  t.is(after.evaluate('total(2) - total(2)@pre', { self: 'pen', pre: before }).value, 2);
});

test('formatDocument preserves the Eclipse forms of a named context and @pre', (t) => {
  const text = 'context i Item\n  inv: true\n\ncontext Item::f() : Integer\n  post: f()@pre = f@pre()\n';
  t.is(formatDocument({ name: 'm.ocl', text }), text);
});

test('a definition with type parameters is reported as unsupported', async (t) => {
  const [message] = await listFailures('context Item def: (T) same(x : T) : T = x', /none/);
  t.regex(message, /Type parameters are not supported/);
});
