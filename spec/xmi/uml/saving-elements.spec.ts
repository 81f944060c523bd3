// Saving the edits of UML elements.
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import test from 'ava';
import fc from 'fast-check';
import { load, type Model, type ModelDraft } from '../../../lib/index.js';
import { getCore } from '../../../lib/model/model-core.js';
import { isMany, isReference, type Class } from '../../../metamodel/elements.js';
import { PROJECT_ROOT } from '../../support/directories.js';
import { buildElement } from '../../support/ecore-text.js';
import { buildPackagedElement, buildUmlModel } from '../../support/uml-text.js';

const SHOP_PATH = join(PROJECT_ROOT, 'samples/uml-guidelines/shop.uml');
const SHOP_TEXT = readFileSync(SHOP_PATH, 'utf8');
const loadShop = (text = SHOP_TEXT, name = SHOP_PATH): Promise<Model> => load([{ name, text }]);
const saveText = async (model: Model, path = SHOP_PATH): Promise<string> => [...(await model.serialize(path))].join('');

/** Returns the differences between `model` and the result of saving it to `path` and loading it again. */
async function diffAfterReload(model: Model, path = SHOP_PATH): Promise<string> {
  const reloaded = await model.withInstances([{ name: path, text: await saveText(model, path) }]);
  const diff = reloaded.diff(model);
  return diff.isEmpty ? '' : String(diff);
}

test('saving changes only the edited values, and keeps comments, extensions, unknown content and line ends', async (t) => {
  const unread = `<!-- <a> --><xmi:Extension extender='x'><![CDATA[<b>]]></xmi:Extension><later c="a>b"/>`;
  const text = SHOP_TEXT.replace('<profileApplication', `${unread}$&`).replaceAll('\n', '\r\n');
  const edited = (await loadShop(text)).edit((draft) => {
    draft.object('Order-notes').name = 'a<"b"';
    draft.object('Order-notes-upper').value = 3;
    draft.object('Customer-table').schema = 'main';
  });
  const expected = text.replace('"Notes"', '"a&lt;&quot;b&quot;"').replace('"*"', '"3"').replace(' schema="crm"', '');
  t.is(await saveText(edited), expected);
  t.deepEqual((await edited.serializeEach()).map((file) => [...file.text].join(''))[0], expected);
});

test('a file saved in another directory still refers to its profile', async (t) => {
  const path = join(PROJECT_ROOT, 'samples/copy.uml');
  const model = await loadShop();
  t.is(await saveText(model, path), SHOP_TEXT.replace('href="persistence', 'href="uml-guidelines/persistence'));
  t.is(await diffAfterReload(model, path), '');
});

test('the first stereotype application wraps the model in an XMI element and declares its namespace', async (t) => {
  const text = buildUmlModel(
    buildPackagedElement('Class', 'Bill'),
    '<profileApplication><appliedProfile href="persistence.profile.uml#profile"/></profileApplication>',
  );
  const edited = (await loadShop(text)).edit((draft) => {
    draft.create('Table', { base_Class: draft.object('Bill'), schema: 'crm' });
  });
  const reloaded = await loadShop(await saveText(edited));
  t.is(reloaded.evaluate('extension_Table.schema', { self: 'Bill' }).value, 'crm');
});

test('a guard that is nested under its own name stays a rule of its transition when it is unset', async (t) => {
  const transition = buildElement('transition', { 'xmi:id': 'go' }, '<guard xmi:id="ready"/>');
  const machine = buildPackagedElement('StateMachine', 'Machine', {}, buildElement('region', {}, transition));
  const edited = (await loadShop(buildUmlModel(machine))).edit((draft) => void (draft.object('go').guard = null));
  t.is(await diffAfterReload(edited), '');
});

test('serializeEach writes a file with instance specifications once, as elements', async (t) => {
  const text = buildUmlModel(
    buildPackagedElement('Class', 'Pump'),
    buildPackagedElement('InstanceSpecification', 'p', { classifier: 'Pump' }),
  );
  const model = await load([{ name: 'm.uml', text }], { umlElements: true });
  const files = await model.edit((draft) => void (draft.object('m.uml#Pump').name = 'Valve')).serializeEach();
  t.deepEqual(
    files.map((file) => [...file.text].join('')),
    [text.replace('name="Pump"', 'name="Valve"')],
  );
});

test('serialize refuses edits that one UML file cannot hold', async (t) => {
  const renamed = (await loadShop()).edit((draft) => void (draft.object('Order-notes').name = 'notes'));
  await t.throwsAsync(renamed.serialize('out.soil'), { message: /cannot be written to a .soil file/ });
  const withProfile = renamed.edit((draft) => void (draft.object('profile').name = 'Storage'));
  await t.throwsAsync(withProfile.serialize('out.uml'), { message: /serializeEach/ });
  const withInstance = renamed.edit((draft) => void draft.create('Customer'));
  await t.throwsAsync(withInstance.serialize('out.uml'), { message: /both UML elements and instances/ });
});

test('any sequence of edits survives saving and loading', async (t) => {
  const model = await loadShop();
  const classIds = fc.constantFrom('Customer', 'Order');
  const propertyIds = fc.constantFrom('Customer-email', 'Order-customer', 'Order-notes');
  const edits = fc.tuple(fc.nat(6), classIds, propertyIds, fc.string());
  let createdCount = 0;
  const applyEdit = (draft: ModelDraft, [kind, classId, propertyId, text]: [number, string, string, string]): void => {
    const [type, property] = [draft.object(classId), draft.object(propertyId)];
    const createElement = (metaclass: string, values: Record<string, unknown>): unknown =>
      draft.create(metaclass, values, { id: `created${createdCount++}` });
    [
      () => (property.name = text),
      () => (property.type = type),
      () => draft.add(type, 'ownedAttribute', property, 0),
      () => (property.upperValue = createElement('LiteralUnlimitedNatural', { value: -1 })),
      () => type.ownedComment.push(createElement('Comment', { body: text, annotatedElement: [property, type] })),
      () => (property.defaultValue = createElement('OpaqueExpression', { body: [text, 'a b'], type: property.type })),
      () => (draft.object('Customer-email-key').base_Property = property),
    ][kind]();
  };
  const property = fc.asyncProperty(fc.array(edits, { maxLength: 6 }), propertyIds, async (sequence, destroyedId) => {
    const edited = model.edit((draft) => {
      for (const edit of sequence) applyEdit(draft, edit);
      draft.destroy(destroyedId);
    });
    t.is(await diffAfterReload(edited), '');
  });
  await fc.assert(property, { seed: 1, numRuns: 30 });
});

const loadMembers = (...members: string[]): Promise<Model> => loadShop(buildUmlModel(...members));

test('a reference by path keeps its target when an edit renames, moves or destroys elements on the path', async (t) => {
  const attributes = ['type="//B"/', 'type="//@packagedElement.1"/', '><type href="#//B"/></ownedAttribute'];
  const model = await loadMembers(
    ...['A', 'B'].map((name) => buildPackagedElement('Class', name)),
    buildPackagedElement('Class', 'C', {}, ...attributes.map((text) => `<ownedAttribute ${text}>`)),
  );
  const edits: ((draft: ModelDraft) => unknown)[] = [
    (draft) => (draft.object('B').name = 'Renamed'),
    (draft) => (draft.object('A').name = 'B'),
    (draft) => draft.destroy('A'),
    (draft) => draft.add('A', 'nestedClassifier', draft.object('B')),
  ];
  for (const edit of edits) t.is(await diffAfterReload(model.edit((draft) => void edit(draft))), '');
  const unrelated = model.edit((draft) => void (draft.object('B').isAbstract = true));
  t.true((await saveText(unrelated)).includes('type="//B"'));
});

test('an edited reference keeps targets whose ids have a space or colon, and those of unknown metaclasses', async (t) => {
  const references = ['href="#a:b"', 'href="#U"', 'xmi:idref="V"'].map((text) => `<annotatedElement ${text}/>`);
  const model = await loadMembers(
    ...['a:b', 'c d'].map((name) => buildPackagedElement('Class', name)),
    ...['U', 'V'].map((name) => buildPackagedElement('Unknown', name)),
    buildElement('ownedComment', { 'xmi:id': 'note' }, ...references),
  );
  const edited = model.edit((draft) => void draft.add('note', 'annotatedElement', draft.object('c d')));
  t.is(await diffAfterReload(edited), '');
  t.regex(await saveText(edited), /href="#U"[^]*href="#V"/);
});

test('a moved element keeps the namespace prefixes that its former container declared', async (t) => {
  const port = '<ownedAttribute xmi:type="u:Port" xmi:id="port"/>';
  const declaration = { 'xmlns:u': 'http://www.eclipse.org/uml2/5.0.0/UML' };
  const model = await loadMembers(
    buildPackagedElement('Package', 'From', declaration, buildPackagedElement('Class', 'Pump', {}, port)),
    buildPackagedElement('Package', 'To'),
  );
  t.is(await diffAfterReload(model.edit((draft) => void draft.add('To', 'packagedElement', draft.object('Pump')))), '');
});

test('destroying an element removes its id from unknown references, but not from unknown text', async (t) => {
  const model = await loadMembers(
    buildPackagedElement('Class', 'A'),
    buildPackagedElement('Class', 'B', { peers: 'A B', note: 'A large class' }),
  );
  t.regex(await saveText(model.edit((draft) => draft.destroy('A'))), /peers="B" note="A large class"/);
});

test('an edit adds a target to the supersets of a reference, and removes it from the subsets', async (t) => {
  const transition = buildElement('transition', { 'xmi:id': 'go' });
  const model = await loadMembers(
    buildPackagedElement('StateMachine', 'Machine', {}, buildElement('region', {}, transition)),
    buildPackagedElement('Association', 'Uses'),
    buildPackagedElement('Class', 'Pump'),
  );
  const added = model.edit((draft) => {
    draft.object('go').guard = draft.create('Constraint', { name: 'ready' }, { id: 'ready' });
    for (const id of ['a', 'b']) draft.add('Uses', 'navigableOwnedEnd', draft.create('Property', { name: id }, { id }));
  });
  const formatEnds = (version: Model): string =>
    version.evaluate('Sequence{memberEnd->size(), ownedEnd->size(), navigableOwnedEnd->size()}', { self: 'Uses' }).text;
  t.is(added.evaluate('ownedRule.name', { self: 'go' }).text, "Bag{'ready'}");
  t.is(formatEnds(added), 'Sequence{2, 2, 2}');
  t.is(await diffAfterReload(added), '');

  const reordered = added.edit((draft) => void draft.object('Uses').memberEnd.reverse());
  t.is(formatEnds(reordered), 'Sequence{2, 2, 2}');
  t.is(await diffAfterReload(reordered), '');

  const moved = added.edit((draft) => {
    draft.add('Pump', 'ownedAttribute', draft.object('a'));
    draft.add('Pump', 'ownedRule', draft.object('ready'));
  });
  t.is(formatEnds(moved), 'Sequence{2, 1, 1}');
  t.is(moved.evaluate('guard', { self: 'go' }).value, null);
  t.is(await diffAfterReload(moved), '');
});

test('a new link of each stored reference of the UML metamodel survives saving and loading', async (t) => {
  const model = await loadMembers();
  const findConcreteClass = (type: Class): Class => [type, ...type.descendants].find(({ abstract }) => !abstract)!;
  const references = getCore(model)
    .workspace.metamodel.features.filter(isReference)
    .filter(({ derived, transient, owner }) => !derived && !transient && owner.package.name === 'uml')
    .filter(({ owner }) => owner.name !== 'StereotypeApplication')
    // A file with an instance specification is loaded as the instances that it describes.
    .filter(({ owner, type }) => ![owner, type].some((end) => findConcreteClass(end).name === 'InstanceSpecification'));
  t.true(references.length > 200);
  const edited = model.edit((draft) => {
    let createdCount = 0;
    const createElement = (type: Class): ReturnType<ModelDraft['create']> =>
      draft.create(findConcreteClass(type).name, {}, { id: `e${createdCount++}` });
    for (const reference of references) {
      const source = createElement(reference.owner);
      // A subclass may narrow the type of `reference` by redefining it.
      const narrowing = findConcreteClass(reference.owner).allFeatures.findLast(({ narrows }) => narrows === reference);
      const target = createElement((narrowing ?? reference).type as Class);
      source[reference.name] = isMany(reference) ? [target] : target;
    }
  });
  t.is(await diffAfterReload(edited), '');
});

test('a reference that narrows the type of an inherited one is editable, with values of the narrower type', async (t) => {
  const model = await loadMembers(buildPackagedElement('TimeInterval', 'delay'));
  const setMin = (metaclass: string): Model =>
    model.edit(
      (draft) => void (draft.object('delay').min = draft.create(metaclass, { name: 'start' }, { id: 'start' })),
    );
  const edited = setMin('TimeExpression');
  t.is(edited.evaluate('self.min.name', { self: 'delay' }).value, 'start');
  t.is(await diffAfterReload(edited), '');
  t.throws(() => setMin('LiteralInteger'), { message: /TimeExpression/ });
});
