// Instances of UML data types with attributes.
import test from 'ava';
import { find, load, type Model } from '../../../lib/index.js';
import { buildElement } from '../../support/ecore-text.js';
import {
  buildInstanceSpecification,
  buildPackagedElement,
  buildProperty,
  buildUmlModel,
} from '../../support/uml-text.js';

const buildAttribute = (id: string, type: string): string => buildProperty('ownedAttribute', id, type);
const buildItem = (name: string, price: string): string =>
  buildInstanceSpecification('Item', name, { 'Item.price': { instance: price } });

const CLASSIFIERS = [
  buildPackagedElement('DataType', 'Unit', {}, buildAttribute('Unit.code', 'String')),
  buildPackagedElement(
    'DataType',
    'Money',
    {},
    buildAttribute('Money.amount', 'Integer'),
    buildAttribute('Money.unit', 'Unit[0..1]'),
  ),
  buildPackagedElement(
    'DataType',
    'Offer',
    {},
    buildElement('generalization', { general: 'Money' }),
    buildAttribute('Offer.former', 'Money[0..1]'),
  ),
  buildPackagedElement('Class', 'Item', {}, buildAttribute('Item.price', 'Money[0..1]')),
];
const INSTANCES = [
  ...['euro', 'euroCopy'].map((name) => buildInstanceSpecification('Unit', name, { 'Unit.code': 'EUR' })),
  buildInstanceSpecification('Money', 'five', { 'Money.amount': 5, 'Money.unit': { instance: 'euro' } }),
  buildInstanceSpecification('Money', 'fiveCopy', { 'Money.amount': 5, 'Money.unit': { instance: 'euroCopy' } }),
  buildInstanceSpecification('Money', 'six', { 'Money.amount': 6 }),
  buildInstanceSpecification('Offer', 'sixOffer', { 'Money.amount': 6 }),
  buildItem('pen', 'five'),
  buildItem('ink', 'fiveCopy'),
  buildItem('pad', 'six'),
  buildInstanceSpecification('Item', 'gift'),
];

const loadModel = (members: string[], ocl: string): Promise<Model> =>
  load([
    { name: 'm.uml', text: buildUmlModel(...members) },
    { name: 'r.ocl', text: ocl },
  ]);

test('every operation that compares instances of a data type compares their classes and attributes', async (t) => {
  const model = await loadModel([...CLASSIFIERS, ...INSTANCES], '');
  const queries = {
    'pen.price = ink.price': 'true',
    'pen.price <> pad.price': 'true',
    'pen.price = gift.price or pen.price = null or pen = ink': 'false',
    'six = sixOffer': 'false',
    'Tuple{a = five} = Tuple{a = fiveCopy} and Set{five} = Set{fiveCopy}': 'true',
    'Item.allInstances()->isUnique(price)': 'false',
    'Item.allInstances().price->count(five)': '2',
    'Item.allInstances().price->asSet()->size()': '3',
    'Sequence{six, five}->indexOf(fiveCopy)': '2',
    'Set{five, fiveCopy, six}->size()': '2',
    'Set{five}->including(fiveCopy)->union(Set{fiveCopy})': 'Set{five}',
    'Sequence{five, six, fiveCopy}->excluding(five)': 'Sequence{six}',
    'Set{five, six} - Set{fiveCopy}': 'Set{six}',
    'Set{five}->intersection(Set{fiveCopy})->includesAll(Bag{fiveCopy})': 'true',
    'Set{Set{five}, Set{fiveCopy, six}}->flatten()->size()': '2',
  };
  for (const [query, expected] of Object.entries(queries)) t.is(model.evaluate(query).text, expected, query);
});

test('incremental checking follows an edit of a nested value', async (t) => {
  const model = await loadModel(
    [...CLASSIFIERS, ...INSTANCES],
    'context Item inv a: Item.allInstances()->one(i | i.price = self.price)',
  );
  const checker = model.incremental();
  t.is(checker.report.violations.length, 2);
  t.true(checker.update(model.edit((draft) => void (draft.object('euroCopy').code = 'USD'))).valid);
});

test('find treats equal instances of a data type as one value', async (t) => {
  const ocl = 'context Unit inv a: Unit.allInstances()->one(u | u = self)';
  const getOutcome = async (rule: string): Promise<string> =>
    (await find(await loadModel(CLASSIFIERS.slice(0, 1), `${ocl} ${rule}`), { scope: { Unit: 2 } })).outcome;
  t.deepEqual([await getOutcome(''), await getOutcome("inv b: code = 'EUR'")], ['found', 'none']);
});
