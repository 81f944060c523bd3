import test from 'ava';
import { find, generateInstance, load, open } from '../../lib/index.js';
import { buildEAttribute, buildEClass, buildEPackage, buildInstance } from '../support/ecore-text.js';
import { evaluateToText } from '../support/graph.js';
import { buildXmlAnnotation, PARAGRAPH, SCHEMA } from '../support/schema.js';

const buildMember = (name: string) =>
  buildEAttribute(
    name,
    'EInt',
    { upperBound: -1, derived: true, transient: true },
    buildXmlAnnotation({ group: '#coins' }),
  );
const PURSE = {
  name: 'm.ecore',
  text: buildEPackage(
    buildEClass(
      'Purse',
      {},
      buildEAttribute(
        'coins',
        'EFeatureMapEntry',
        { lowerBound: 1, upperBound: 2 },
        buildXmlAnnotation({ kind: 'group' }),
      ),
      buildMember('gold'),
      buildMember('silver'),
    ),
    buildEClass(
      'Open',
      {},
      buildEAttribute('label', 'EString'),
      buildEAttribute('any', 'EFeatureMapEntry', { upperBound: -1 }, buildXmlAnnotation({ kind: 'elementWildcard' })),
      buildEAttribute(
        'anyAttribute',
        'EFeatureMapEntry',
        { upperBound: -1 },
        buildXmlAnnotation({ kind: 'attributeWildcard' }),
      ),
    ),
  ),
};
const loadPurse = (...children: string[]) =>
  load([PURSE, { name: 'i.xmi', text: buildInstance('Purse', ...children) }]);

test('a feature map has one entry for each value of its members, in document order, and its bounds are checked', async (t) => {
  const model = await loadPurse('<gold>1</gold><silver>2</silver><gold>3</gold>');
  t.is(evaluateToText(model, 'coins', '/'), "Sequence{'gold.0', 'silver.0', 'gold.1'}");
  t.like(model.validate().structural, [{ kind: 'multiplicity', feature: 'coins' }]);
  t.like((await loadPurse()).validate().structural, [{ kind: 'multiplicity', feature: 'coins' }]);
});

test('an edit of a member updates the feature map, also for incremental validation', async (t) => {
  const model = await loadPurse('<gold>1</gold><silver>2</silver><gold>3</gold>');
  const edited = model.edit((draft) => Object.assign(draft.object('/'), { gold: [], silver: [2, 4] }) && undefined);
  t.is(evaluateToText(edited, 'coins', '/'), "Sequence{'silver.0', 'silver.1'}");
  t.true(model.incremental().update(edited).valid);
});

test('a mixed feature map has entries for text and elements', async (t) => {
  t.is(evaluateToText(await load([SCHEMA, PARAGRAPH]), 'mixed->size()', '//@paragraph'), '7');
});

test('a name in a foreign namespace fills a wildcard, not the feature with its local name', async (t) => {
  const text = '<m:Open xmlns:m="urn:m" xmlns:v="urn:v" v:label="a"><v:label>b</v:label></m:Open>';
  const model = await load([PURSE, { name: 'i.xmi', text }]);
  t.is(evaluateToText(model, 'Sequence{label, any->size(), anyAttribute->size()}', '/'), 'Sequence{null, 1, 1}');
  const { errors } = await open([
    PURSE,
    { name: 'i.xmi', text: '<m:Purse xmlns:m="urn:m" xmlns:v="urn:v" v:gold="1"/>' },
  ]);
  t.regex(errors[0].message, /no feature 'v:gold'/);
});

test('find refuses to choose the entries of a feature map', async (t) => {
  await t.throwsAsync(find(await load([PURSE]), { scope: { Purse: '1..1' } }), {
    message: /cannot choose .* Purse::coins/,
  });
});

test('generateInstance respects the bounds of a feature map', async (t) => {
  for (const seed of [1, 2, 3]) {
    const text = [...generateInstance(await load([PURSE]), { objects: 30, seed }).chunks()].join('');
    t.deepEqual((await load([PURSE, { name: 'i.xmi', text }])).validate().structural, []);
  }
});
