import { join } from 'node:path';
import test from 'ava';
import { load, open } from '../../../lib/index.js';
import { createTempDirectory } from '../../support/directories.js';
import { buildElement } from '../../support/ecore-text.js';
import {
  buildInstanceSpecification,
  buildOpaqueExpression,
  buildOwnedRule,
  buildPackagedElement,
  buildProperty,
  buildUmlModel,
} from '../../support/uml-text.js';
import { evaluateQueries, formatProblems, formatStructuralViolations } from '../../support/use-text.js';

const createUmlInputs = (...members: string[]) => [{ name: 'm.uml', text: buildUmlModel(...members) }];

const SHOP = [
  buildPackagedElement('Enumeration', 'Size', {}, buildElement('ownedLiteral', { 'xmi:id': 'small', name: 'small' })),
  buildPackagedElement(
    'Class',
    'Shop',
    {},
    buildProperty('ownedAttribute', 'Shop.items', 'Item[0..*]', { association: 'Stock', isOrdered: true }),
  ),
  buildPackagedElement(
    'Class',
    'Item',
    {},
    buildProperty('ownedAttribute', 'Item.price', 'Integer'),
    buildProperty('ownedAttribute', 'Item.size', 'Size'),
    buildProperty('ownedAttribute', 'Item.tags', 'String[0..2]', { isUnique: false }),
  ),
  buildPackagedElement(
    'Association',
    'Stock',
    { memberEnd: 'Shop.items Stock.shop' },
    buildProperty('ownedEnd', 'Stock.shop', 'Shop[0..1]', { name: '' }),
  ),
].map((member) => member.replaceAll('\n', ''));

test('the UML reader reads slot values, and an absent slot violates no multiplicity', async (t) => {
  const model = await load(
    createUmlInputs(
      ...SHOP,
      buildInstanceSpecification('Item', 'pen', { 'Item.size': { instance: 'small' }, 'Item.tags': ['a', 'a', 'b'] }),
    ),
  );
  const expected = { 'pen.size': 'Size::small', 'pen.tags': "Bag{'a', 'a', 'b'}", 'pen.price': 'null' };
  t.deepEqual(evaluateQueries(model, expected), expected);
  t.deepEqual(formatStructuralViolations(model), ["multiplicity pen: 'tags' has 3 values, but may have at most 2."]);
});

test('the UML reader merges a link given by both slots and an instance, and orders it by the slot', async (t) => {
  const model = await load(
    createUmlInputs(
      ...SHOP,
      buildInstanceSpecification('Stock', 'link', {
        'Stock.shop': { instance: 'corner' },
        'Shop.items': { instance: 'pen' },
      }),
      buildInstanceSpecification('Item', 'pen', { 'Stock.shop': { instance: 'corner' } }),
      buildInstanceSpecification('Item', 'ink'),
      buildInstanceSpecification('Shop', 'corner', { 'Shop.items': [{ instance: 'ink' }, { instance: 'pen' }] }),
    ),
  );
  const expected = { 'corner.items': 'OrderedSet{ink, pen}', 'ink.shop': 'corner', 'ink.Shop': 'corner' };
  t.deepEqual(evaluateQueries(model, expected), expected);
  t.true(model.validate().valid);
});

test('the UML reader reports missing or ill-typed link ends and invalid values with their lines', async (t) => {
  const model = await open(
    createUmlInputs(
      ...SHOP,
      buildInstanceSpecification('Item', 'pen', { 'Item.price': 'dear' }),
      buildInstanceSpecification('Stock', 'half', { 'Shop.items': { instance: 'pen' } }),
      buildInstanceSpecification('Stock', 'odd', {
        'Stock.shop': { instance: 'pen' },
        'Shop.items': { instance: 'gone' },
      }),
    ),
  );
  t.deepEqual(formatProblems(model.validate().errors).sort(), [
    "6: 'price' takes one value of type Integer, but 'dear' is not one.",
    "7: A link of Stock needs one Shop at the end 'shop', but it has none.",
    "8: A link of Stock needs one Item at the end 'items', but 'gone' cannot be found.",
    "8: A link of Stock needs one Shop at the end 'shop', but 'pen' is of class Item.",
  ]);
});

test('the UML reader compiles OCL rules, bodies and derivations and lists other languages as unchecked', async (t) => {
  const model = await load(
    createUmlInputs(
      buildPackagedElement(
        'Class',
        'A',
        {},
        buildOwnedRule('small', 'context A inv small: twice() < half'),
        buildOwnedRule('polite', 'Be nice.', {}, 'English'),
        buildProperty('ownedAttribute', 'A.n', 'Integer'),
        buildProperty(
          'ownedAttribute',
          'A.half',
          'Real',
          { isDerived: true },
          buildOpaqueExpression('defaultValue', 'n / 2'),
        ),
        buildElement(
          'ownedOperation',
          { name: 'twice', bodyCondition: 'body', precondition: 'never' },
          buildOwnedRule('body', 'result = 2 * n'),
          buildOwnedRule('never', 'false'),
          buildProperty('ownedParameter', 'result', 'Integer', { direction: 'return' }),
        ),
      ),
      buildOwnedRule('outside', 'n > 5', { constrainedElement: 'A' }),
      buildInstanceSpecification('A', 'a', { 'A.n': 3 }),
    ),
  );
  const { violations, unchecked } = model.validate();
  t.deepEqual(
    violations.map(({ constraint }) => constraint),
    ['A::small', 'A::outside'],
  );
  t.like(unchecked, [{ name: 'A::polite', reason: 'it is written in English' }]);
  t.deepEqual(model.evaluate('Sequence{a.twice(), a.half}').value, [6, 1.5]);
});

test('UML attributes without an association support union, composite and redefines', async (t) => {
  const model = await load(
    createUmlInputs(
      buildPackagedElement(
        'Class',
        'A',
        {},
        buildProperty('ownedAttribute', 'A.all', 'A[0..*]', { isDerivedUnion: true }),
        buildProperty('ownedAttribute', 'A.name', 'String'),
      ),
      buildPackagedElement(
        'Class',
        'B',
        {},
        buildElement('generalization', { general: 'A' }),
        buildProperty('ownedAttribute', 'B.inner', 'A[0..1]', { subsettedProperty: 'A.all', aggregation: 'composite' }),
        buildProperty('ownedAttribute', 'B.title', 'String', { redefinedProperty: 'A.name' }),
      ),
      buildInstanceSpecification('B', 'x', { 'B.inner': { instance: 'x' }, 'B.title': 'T' }),
    ),
  );
  const expected = { 'x.all': 'Set{x}', 'x.name': "'T'" };
  t.deepEqual(evaluateQueries(model, expected), expected);
  t.deepEqual(formatStructuralViolations(model), ['composition x: It is a part of itself, by way of x.']);
});

test('the UML reader tolerates vendor extensions, idrefs and missing libraries', async (t) => {
  const text = `<x:XMI xmlns:x="http://schema.omg.org/spec/XMI/2.1" xmlns:u="http://schema.omg.org/spec/UML/2.1">
    <u:Model name="M">
      <profileApplication><appliedProfile href="gone.uml#_0"/></profileApplication>
      <packagedElement x:type="u:Class" x:id="c" name="Order Line">
        <ownedAttribute name="count"><type x:idref="int"/><upperValue value="-1"/></ownedAttribute>
        <ownedAttribute name="due"><type href="gone.uml#Day"/></ownedAttribute>
      </packagedElement>
    </u:Model>
    <x:Extension>
      <elements><packagedElement x:type="u:Class" x:id="c" name="Shadow"/></elements>
      <primitivetypes><packagedElement x:type="u:PrimitiveType" x:id="int" name="int"/></primitivetypes>
    </x:Extension>
  </x:XMI>`;
  const model = await load([{ name: 'export.xml', text }]);
  t.is(model.evaluate("_'Order Line'.allInstances().count->sum()").type, 'Integer');
  t.throws(() => model.evaluate('Shadow.allInstances()'));
  t.deepEqual(formatProblems(model.warnings()), ["6: The type 'gone.uml#Day' cannot be found."]);
});

test('a UML instance file loads its model, which withInstances reuses', async (t) => {
  const createItemInstance = (price: number, model: string) =>
    buildInstanceSpecification('Item', 'pen', { 'Item.price': price }, model);
  const directory = createTempDirectory({
    'my model.uml': buildUmlModel(...SHOP),
    'one.uml': buildUmlModel(createItemInstance(1, 'my%20model.uml')),
    'two.uml': buildUmlModel(createItemInstance(2, 'my%20model.uml')),
    'copy.uml': buildUmlModel(...SHOP, createItemInstance(3, '')),
    'lost.uml': buildUmlModel(createItemInstance(4, 'gone.uml')),
  });
  const model = await load([join(directory, 'one.uml')]);
  const prices = [];
  for (const name of ['two.uml', 'copy.uml', 'one.uml']) {
    prices.push(
      (await model.withInstances([join(directory, name)])).evaluate('Item.allInstances().price->asSequence()').value,
    );
  }
  t.deepEqual(prices, [[2], [3], [1]]);
  await t.throwsAsync(load([join(directory, 'lost.uml')]), { message: /classifier 'gone.uml#Item' cannot be found/ });
});

test('a UML document padded to 600 kB has the same objects and error locations as the unpadded one', async (t) => {
  const members = [
    buildPackagedElement('Class', 'A', { note: '😀' }, buildOwnedRule('broken', '1 < 2 and nope')),
    ...SHOP,
    buildInstanceSpecification('Item', 'pen', { 'Item.tags': 'a & b' }),
  ];
  const [small, large] = await Promise.all(
    ['', ' '.repeat(600_000)].map((padding) => load(createUmlInputs(...members, `<!--${padding}-->`))),
  );
  t.is(large.evaluate('pen.tags').text, "Bag{'a & b'}");
  t.like(small.validate().errors, [{ line: 5 }]);
  t.deepEqual(large.validate().errors, small.validate().errors);
});

test('a redefined UML attribute shares its value with the redefining one in slots, scripts and edits', async (t) => {
  const files = createUmlInputs(
    buildPackagedElement(
      'Class',
      'A',
      {},
      buildProperty('ownedAttribute', 'A.name', 'String'),
      buildProperty('ownedAttribute', 'A.sizes', 'Real[0..*]'),
    ),
    buildPackagedElement(
      'Class',
      'B',
      {},
      buildElement('generalization', { general: 'A' }),
      buildProperty('ownedAttribute', 'B.title', 'String', { redefinedProperty: 'A.name' }),
      buildProperty('ownedAttribute', 'B.sizes', 'Integer'),
    ),
    buildInstanceSpecification('A', 'a', { 'A.name': 'a' }),
    buildInstanceSpecification('B', 'x', { 'A.name': 'x', 'B.sizes': 1 }),
    buildInstanceSpecification('B', 'y'),
    buildInstanceSpecification('B', 'z'),
  );
  const model = await load([
    ...files,
    { name: 's.soil', text: "!y.title := 'y'\n!z.name := 'z'\n!y.sizes := 2\n!a.name := 'a'" },
  ]);
  const expected = {
    'A.allInstances().name': "Bag{'a', 'x', 'y', 'z'}",
    'B.allInstances().title': "Bag{'x', 'y', 'z'}",
    'A.allInstances().sizes->sum() = 3': 'true',
  };
  t.deepEqual(evaluateQueries(model, expected), expected);
  const edited = model.edit((draft) => (draft.object('x').title = 'new'));
  t.is(edited.evaluate('x.oclAsType(A).name').value, 'new');
});

test('validate runs the constraints of an applied profile, and lists a missing profile as unchecked', async (t) => {
  const createProfileApplication = (href: string) =>
    buildElement('profileApplication', {}, buildElement('appliedProfile', { href }));
  const directory = createTempDirectory({
    'm.uml': buildUmlModel(
      buildPackagedElement('Class', 'A'),
      createProfileApplication('p.uml#P'),
      createProfileApplication('gone.uml#_0'),
    ),
    'p.uml': buildUmlModel(
      buildPackagedElement(
        'Profile',
        'P',
        {},
        buildPackagedElement('Stereotype', 'Table', {}, buildOwnedRule('named', 'self <> null')),
      ),
    ),
  });
  for (const names of [['m.uml'], ['m.uml', 'p.uml']]) {
    const { constraints, unchecked, errors } = (await load(names.map((name) => join(directory, name)))).validate();
    t.deepEqual(
      unchecked.map(({ name }) => name),
      ['gone.uml#_0'],
    );
    t.like(constraints, [{ name: 'Table::named' }]);
    t.deepEqual(errors, []);
  }
});

test('oclContainer and oclContents follow compositions but not aggregations', async (t) => {
  const text = `model M class Car end class Wheel end class Nut end class Road end
    composition Wheels between Car[0..1] Wheel[*] end
    composition Nuts between Wheel[0..1] qualifier (at : Integer) Nut[0..1] end
    aggregation On between Road[0..1] Car[*] end`;
  const script = `!create c : Car\n!create w : Wheel\n!create n : Nut\n!create r : Road
    !insert (c, w) into Wheels\n!insert (w {1}, n) into Nuts\n!insert (r, c) into On`;
  const model = await load([
    { name: 'm.use', text },
    { name: 's.soil', text: script },
  ]);
  const expected = {
    'n.oclContainer().oclContainer()': 'c',
    'c.oclContainer() = null and r.oclContents()->isEmpty()': 'true',
    'c.oclContents()': 'Set{w}',
    'c.eAllContents()': 'OrderedSet{w, n}',
  };
  t.deepEqual(evaluateQueries(model, expected), expected);
});

test('validate lists an operation rule that is no precondition, postcondition or body as unchecked', async (t) => {
  const operation = buildElement('ownedOperation', { name: 'run' }, buildOwnedRule('stray', 'false'));
  const model = await load(createUmlInputs(buildPackagedElement('Class', 'A', {}, operation)));
  t.like(model.validate().unchecked, [{ name: 'run::stray' }]);
});

test('the UML reader reads an empty upperValue as 0 and an xsi:nil string as null', async (t) => {
  const nil = '<value xmlns:xsi="http://www.w3.org/2001/XMLSchema-instance" xsi:nil="true"/>';
  const model = await load(
    createUmlInputs(
      buildPackagedElement(
        'Class',
        'Leaf',
        {},
        buildProperty('ownedAttribute', 'Leaf.note', 'String'),
        buildProperty('ownedAttribute', 'Leaf.size', 'Integer', {}, '<lowerValue/><upperValue/>'),
      ),
      buildInstanceSpecification('Leaf', 'leaf', { 'Leaf.note': '', 'Leaf.size': 1 }).replace(
        'value=""/>',
        `>${nil}</value>`,
      ),
    ),
  );
  t.is(model.evaluate('leaf.note').value, null);
  t.like(model.validate().structural, [{ kind: 'multiplicity', feature: 'size' }]);
});
