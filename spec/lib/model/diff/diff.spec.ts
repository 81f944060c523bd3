import test from 'ava';
import { load } from '../../../../lib/index.js';
import { runOclkit } from '../../../support/command.js';
import { buildElement, buildInstance } from '../../../support/ecore-text.js';
import { FIRM_METAMODEL, loadFirm, loadSchool } from '../../../support/random-edits.js';
import { SCHEMA } from '../../../support/schema.js';
import { buildItem, createShopDirectory } from '../../../support/shop.js';

const firm = await loadFirm();
const loadFirmWith = (...parts: string[]) =>
  load([FIRM_METAMODEL, { name: 'a.xmi', text: buildInstance('Unit', ...parts) }]);
const createStaffElement = (attributes: Record<string, string | number>) => buildElement('staff', attributes);
const toPlainJson = (value: unknown) => JSON.parse(JSON.stringify(value));

async function computeDiff(before: string[], after: string[]) {
  return toPlainJson((await loadFirmWith(...after)).diff(await loadFirmWith(...before)));
}

test('diff lists each creation, destruction, attribute change and link change once', (t) => {
  const next = firm.edit((draft) => {
    draft.object('p1').bonus = 0;
    draft.object('p1').boss = 'p2';
    draft.object('u0').office = draft.create('Office', { code: 'new' });
    draft.destroy('o0');
  });
  const unit = { object: 'firm.xmi#//@units.0', feature: 'office' };
  t.deepEqual(toPlainJson(next.diff(firm)), {
    created: [{ object: 'firm.xmi#new', className: 'Office', values: { code: 'new' } }],
    destroyed: [{ object: 'firm.xmi#o0', className: 'Office', values: { code: 'o0' } }],
    changed: [{ object: "firm.xmi#//@staff[name='p1']", feature: 'bonus', to: 0 }],
    linked: [
      { ...unit, target: 'firm.xmi#new' },
      { object: "firm.xmi#//@staff[name='p1']", feature: 'boss', target: "firm.xmi#//@staff[name='p2']" },
    ],
    unlinked: [{ ...unit, target: 'firm.xmi#o0' }],
    ambiguous: [],
  });
});

test('diff reports a new n-ary link as one link change and no created object', async (t) => {
  const school = await loadSchool();
  const diff = school.edit((draft) => draft.link('Exam', ['ann', 'art', 'r1'])).diff(school);
  t.deepEqual(toPlainJson(diff.linked), [{ association: 'Exam', objects: ['ann', 'art', 'r1'], qualifiers: [] }]);
  t.deepEqual(diff.created, []);
});

test('diff matches unchanged objects whose indexes an insertion has shifted', async (t) => {
  const [a, b, c] = [1, 2, 3].map((size) => buildElement('units', {}, buildElement('office', { size })));
  const { created, changed, ambiguous } = await computeDiff([b, c], [a, b, c]);
  t.deepEqual(created.map(({ object }: never) => object).sort(), ['a.xmi#//@units.0', 'a.xmi#//@units.0/@office']);
  t.deepEqual([changed, ambiguous], [[], []]);
});

test('diff matches objects by xmi:id before attribute values', async (t) => {
  const diff = await computeDiff(
    [createStaffElement({ 'xmi:id': 'x', name: 'Ann' })],
    [createStaffElement({ 'xmi:id': 'y', name: 'Ann' }), createStaffElement({ 'xmi:id': 'x', name: 'Bo' })],
  );
  t.like(diff, { created: [{ object: 'a.xmi#y' }], changed: [{ object: 'a.xmi#x', from: 'Ann', to: 'Bo' }] });
});

test('diff reports a move to another container as a link change, not a creation', async (t) => {
  const createUnit = (name: string, ...parts: string[]) => buildElement('units', { name }, ...parts);
  const diff = await computeDiff(
    [createUnit('a', createStaffElement({ name: 'Ann' })), createUnit('b')],
    [createUnit('a'), createUnit('b', createStaffElement({ name: 'Ann', age: 2 }))],
  );
  t.deepEqual([diff.created, diff.destroyed, diff.changed.length, diff.linked.length], [[], [], 1, 1]);
});

test('diff marks a purely positional match as ambiguous, and evaluate with pre warns about it', async (t) => {
  const createUnit = (size: number) => buildElement('units', {}, buildElement('office', { size }));
  const [pre, after] = [
    await loadFirmWith(createUnit(1), createUnit(2)),
    await loadFirmWith(createUnit(3), createUnit(4)),
  ];
  t.is(after.diff(pre).ambiguous.length, 2);
  t.regex(after.evaluate('1', { pre }).warnings[0].message, /ambiguous/);
});

test('apply merges a diff from another branch and throws if both changed the same attribute', (t) => {
  const editAge = (age: number) => firm.edit((draft) => (draft.object('p1').age = age));
  const addPerson = (name: string) => firm.edit((draft) => draft.add('u0', 'staff', draft.create('Person', { name })));
  const merged = addPerson('a').apply(addPerson('b').diff(firm)).apply(editAge(3).diff(firm));
  t.is(merged.evaluate('staff.name', { self: 'u0' }).text, "Sequence{'q0', 'b', 'a'}");
  t.is(merged.evaluate('age', { self: 'p1' }).value, 3);
  t.throws(() => editAge(2).apply(editAge(3).diff(firm)), { message: /does not apply: .* has another age/ });
});

test('apply throws if an object to destroy has changed since the diff', (t) => {
  const hired = firm.edit((draft) => draft.create('Person', {}, { id: 'dee' }));
  const diff = hired.edit((draft) => draft.destroy('dee')).diff(hired);
  t.throws(() => hired.edit((draft) => (draft.object('dee').age = 7)).apply(diff), { message: /dee has another age/ });
});

test('apply throws if the id of an object to create already exists', (t) => {
  const addPerson = () => firm.edit((draft) => draft.create('Person', {}, { id: 'dee' }));
  t.throws(() => addPerson().apply(addPerson().diff(firm)), { message: /dee exists already/ });
});

test('diff and apply handle xmi:Extension content and ignore its formatting and comments', async (t) => {
  const loadWithExtension = (content: string) =>
    loadFirmWith(`<xmi:Extension extender="draw">${content}</xmi:Extension>`);
  const [before, after] = [await loadWithExtension('<at x="1" y="2"/>'), await loadWithExtension('<at x="5" y="2"/>')];
  t.true((await loadWithExtension('\n<!-- here --><at y="2" x="1"></at>')).diff(before).isEmpty);
  const diff = after.diff(before);
  t.like(diff.changed, [{ feature: 'xmi:Extension' }]);
  t.regex([...(await before.apply(diff).serialize('a.xmi'))].join(''), /<at x="5"/);
  const elsewhere = await loadWithExtension('<at/>');
  t.throws(() => elsewhere.apply(diff), { message: /has another xmi:Extension/ });
});

test('diff and apply handle xmi:Documentation at the document level', async (t) => {
  const loadWithContact = (contact: string) => {
    const text = `<xmi:XMI xmlns:xmi="http://www.omg.org/XMI"><xmi:Documentation contact="${contact}"/>${buildInstance('Unit')}</xmi:XMI>`;
    return load([FIRM_METAMODEL, { name: 'a.xmi', text }]);
  };
  const [before, after] = [await loadWithContact('Ann'), await loadWithContact('Bo')];
  t.like(after.diff(before).changed, [{ feature: 'xmi:Documentation' }]);
  t.true(before.apply(after.diff(before)).diff(after).isEmpty);
});

test('diff detects changes to mixed text and feature map order', async (t) => {
  const loadParagraph = (content: string) =>
    load([SCHEMA, { name: 'p.xml', text: `<m:p xmlns:m="urn:m">${content}</m:p>` }]);
  const before = await loadParagraph('Do <b>not</b> go');
  t.like((await loadParagraph('Do <b>not</b> stay')).diff(before).changed, [{ to: 'Do <bold/> stay' }]);
  t.like((await loadParagraph('Do  go<b>not</b>')).diff(before).changed, [{ feature: 'mixed' }]);
});

test('diff throws for models of different metamodels', async (t) => {
  const school = await loadSchool();
  t.throws(() => firm.diff(school), { message: /not of one metamodel/ });
});

test('oclkit diff exits with 0, 1 or 2, and eval --pre resolves @pre', async (t) => {
  const shop = createShopDirectory([buildItem('Tea', 3), buildItem('Jam', 5)], '', {
    'old.xmi': buildInstance('Shop', buildItem('Jam', 4)),
  });
  const runCommand = (...args: string[]) => runOclkit([...args, 'shop.ecore', 'shop.xmi'], shop);
  const { status, stdout } = await runCommand('diff', '--pre', 'old.xmi');
  t.is(status, 1);
  t.regex(stdout, /^created +Item 'Tea'.*\nchanged +Item 'Jam' .*: price from 4 to 5\n/);
  t.like(await runCommand('diff', '--pre', 'shop.xmi'), { status: 0, stdout: 'No differences.\n' });
  t.like(await runCommand('diff', '--pre', 'missing.xmi'), { status: 2 });
  t.like(await runCommand('eval', 'price - price@pre', '--self', 'Jam', '--pre', 'old.xmi'), {
    stdout: '1 : Integer\n',
  });
});
