// Constructs of class models that tools other than Papyrus write.
import test from 'ava';
import { find, load, open, type Model } from '../../../lib/index.js';
import { buildElement } from '../../support/ecore-text.js';
import {
  buildInstanceSpecification,
  buildOpaqueExpression,
  buildOwnedRule,
  buildPackagedElement,
  buildProperty,
  buildUmlModel,
} from '../../support/uml-text.js';

const loadModel = (...members: string[]) => load([{ name: 'm.uml', text: buildUmlModel(...members) }]);

test('a class-owned property hides an association-owned end of the same name, also after saving', async (t) => {
  const model = await loadModel(
    buildPackagedElement('Class', 'Key', {}, buildProperty('ownedAttribute', 'Key.door', 'Door[0..1]')),
    buildPackagedElement('Class', 'Door'),
    buildPackagedElement('Association', 'Opens', { memberEnd: 'Key.door' }, buildProperty('ownedEnd', 'key', 'Key')),
    buildPackagedElement(
      'Association',
      'Hangs',
      {},
      buildProperty('ownedEnd', 'Hangs.door', 'Door[0..1]'),
      buildProperty('ownedEnd', 'spare', 'Key[0..1]'),
    ),
    buildInstanceSpecification('Door', 'front'),
    buildInstanceSpecification('Key', 'brass', { 'Key.door': { instance: 'front' } }),
  );
  const reloaded = await load([{ name: 'n.uml', text: [...(await model.serialize('n.uml'))].join('') }]);
  for (const loaded of [model, reloaded])
    t.true(loaded.evaluate('brass.door = front and brass.Hangs::door = null').value);
});

test('an ownedRule with xmi:idref is not listed as a second rule', async (t) => {
  const operation = buildElement(
    'ownedOperation',
    { name: 'turn' },
    buildElement('ownedRule', { 'xmi:idref': 'ready' }),
    buildElement('precondition', { 'xmi:id': 'ready' }, buildOpaqueExpression('specification', 'true')),
  );
  t.deepEqual((await loadModel(buildPackagedElement('Class', 'Key', {}, operation))).validate().unchecked, []);
});

const escapeXml = (text: string) => text.replaceAll('&', '&amp;').replaceAll('<', '&lt;').replaceAll('"', '&quot;');
const buildTank = (...members: string[]) =>
  buildPackagedElement('Class', 'Tank', {}, buildProperty('ownedAttribute', 'Tank.level', 'Integer'), ...members);
const TANK_OBJECT = buildInstanceSpecification('Tank', 'tank', { 'Tank.level': 7 });

/** Returns the names of the violated and the unchecked rules, and the error messages. */
function summarizeReport(model: Model): string[] {
  const { violations, unchecked, errors } = model.validate();
  return [
    ...violations.map(({ constraint }) => constraint),
    ...unchecked.map(({ name }) => `unchecked ${name}`),
    ...errors.map(({ message }) => message),
  ];
}

for (const [body, expected] of [
  ['not too full : inv: level < 5', ['Tank::r']],
  ["-- It's a limit, inv: none\n/* context X */ inv: level < 5", ['Tank::r']],
  ['context t : Tank inv: t.level < 5', ['Tank::r']],
  ['package M context M::Tank inv a: level < 5 inv b: level > 9 endpackage', ['Tank::a', 'Tank::b']],
  ['inv: level < 9\ninv: level > 9', ['Tank::r2']],
  ["let pre : Integer = 1, body : String = 'inv: x' in Set{pre}->forAll(post : Integer | level < post)", ['Tank::r']],
  ['/* Only a comment. */', ['unchecked Tank::r']],
  ['pre: level < 5', ['unchecked Tank::r']],
  ['context Tnak inv: true', ["The context 'Tnak' is not a type of the model."]],
] as const) {
  test(`the constraint ${JSON.stringify(body)} gives ${expected.join(' and ')}`, async (t) => {
    const text = buildUmlModel(buildTank(buildOwnedRule('r', body)), TANK_OBJECT);
    t.deepEqual(summarizeReport(await open([{ name: 'm.uml', text }])), [...expected]);
  });
}

test('a constraint of a package applies to the context that it names', async (t) => {
  const model = await loadModel(buildTank(), buildOwnedRule('r', 'context Tank inv: level < 5'), TANK_OBJECT);
  t.deepEqual(summarizeReport(model), ['Tank::r']);
});

test('a LiteralString is checked if it is OCL, and listed if it is prose', async (t) => {
  const buildRule = (name: string, value: string) =>
    `<ownedRule name="${name}"><specification xmi:type="uml:LiteralString" value="${value}"/></ownedRule>`;
  const rules = [buildRule('ocl', 'level > 9'), buildRule('prose', 'Never empty'), buildRule('word', 'closed')];
  const model = await loadModel(buildTank(...rules), TANK_OBJECT);
  t.deepEqual(summarizeReport(model), ['Tank::ocl', 'unchecked Tank::prose', 'unchecked Tank::word']);
});

test("Enterprise Architect's extension supplies constraints and the names of outside types", async (t) => {
  const buildEntry = (name: string, type: string, notes: string) =>
    `<constraint name="${escapeXml(name)}" type="${type}" description="${escapeXml(notes)}"/>`;
  const model = buildUmlModel(
    buildPackagedElement('Class', 'Tank', {}, buildProperty('ownedAttribute', 'Tank.level', 'STUB')),
    buildOwnedRule('copy', 'copied : inv: level > 9', { constrainedElement: 'Tank', name: '' }),
    TANK_OBJECT,
  );
  const text = `<xmi:XMI xmlns:xmi="http://schema.omg.org/spec/XMI/2.1">${model}
    <xmi:Extension extender="Enterprise Architect"><elements><element xmi:idref="Tank"><constraints>
      ${buildEntry('copied', 'OCL', 'inv: level &gt; 9')}
      ${buildEntry('low', 'OCL', '/* Prose. */ <b>inv:</b> level &lt; 5')}
      ${buildEntry('level = 0', 'Invariant', '')}
      ${buildEntry('clean', 'OCL', 'The tank shall be clean.')}
      </constraints><attributes><attribute xmi:idref="Tank.level">
        <Constraints><Constraint name="even" type="OCL" notes="level.mod(2) = 0"/></Constraints>
      </attribute></attributes></element></elements>
      <EAStub xmi:id="STUB" name="Integer" UMLType="Class"/></xmi:Extension></xmi:XMI>`;
  t.deepEqual(summarizeReport(await load([{ name: 'm.xml', text }])), [
    ...['Tank::copied', 'Tank::low', 'Tank::level = 0', 'Tank::even'],
    'unchecked Tank::clean',
  ]);
});

test('a static attribute has one value for its class and subclasses, also after saving', async (t) => {
  const buildStatic = (id: string, isReadOnly: boolean) =>
    buildProperty(
      'ownedAttribute',
      id,
      'Integer',
      { isStatic: true, isReadOnly },
      buildOpaqueExpression('defaultValue', '9'),
    );
  const model = await loadModel(
    buildTank(buildStatic('Tank.MAX', true), buildStatic('Tank.count', false), buildStatic('Tank.spare', false)),
    buildPackagedElement('Class', 'Vat', {}, buildElement('generalization', { general: 'Tank' })),
    TANK_OBJECT,
    buildInstanceSpecification('Vat', 'vat', { 'Tank.count': 2 }),
  );
  const reloaded = await load([{ name: 'n.uml', text: [...(await model.serialize('n.uml'))].join('') }]);
  for (const loaded of [model, reloaded]) {
    const query = 'Sequence{Tank::MAX, Vat::MAX, tank.MAX, tank.count, Tank::count, Vat::spare}';
    t.deepEqual(loaded.evaluate(query).value, [9, 9, 9, 2, 2, 9]);
  }
});

test('find refuses a rule that reads a writable static attribute', async (t) => {
  const count = buildProperty('ownedAttribute', 'Tank.count', 'Integer', { isStatic: true });
  const model = await loadModel(buildTank(count, buildOwnedRule('r', 'Tank::count = 3')));
  await t.throwsAsync(find(model), { message: /static attribute 'count'/ });
});

test('a template parameter has the type of its bound, and a bound class the features of its template', async (t) => {
  const signature = `<ownedTemplateSignature xmi:id="signature"><ownedParameter constrainingClassifier="Tank">
    <ownedParameteredElement xmi:type="uml:Class" xmi:id="T" name="T"/></ownedParameter></ownedTemplateSignature>`;
  const model = await loadModel(
    buildTank(),
    buildPackagedElement('Class', 'Rack', {}, signature, buildProperty('ownedAttribute', 'Rack.item', 'T')),
    buildPackagedElement('Class', 'TankRack', {}, '<templateBinding signature="signature"/>'),
    TANK_OBJECT,
    buildInstanceSpecification('TankRack', 'rack', { 'Rack.item': { instance: 'tank' } }),
  );
  t.is(model.evaluate('rack.item.level').value, 7);
});

test('a bound class has the attributes of its template with the actual types, also through a second template', async (t) => {
  const buildSignature = (name: string): string => `<ownedTemplateSignature xmi:id="${name}.signature">
    <ownedParameter xmi:id="${name}.formal"><ownedParameteredElement xmi:type="uml:Class" xmi:id="${name}" name="${name}"/>
    </ownedParameter></ownedTemplateSignature>`;
  const buildBinding = (formal: string, actual: string): string => `<templateBinding signature="${formal}.signature">
    <parameterSubstitution formal="${formal}.formal" actual="${actual}"/></templateBinding>`;
  const item = buildProperty('ownedAttribute', 'Box.item', 'T[0..1]');
  const model = await loadModel(
    buildTank(),
    buildPackagedElement('PrimitiveType', 'int'),
    buildPackagedElement('Class', 'TankCrate', {}, buildBinding('U', 'Tank')),
    buildPackagedElement('Class', 'Crate', {}, buildSignature('U'), buildBinding('T', 'U')),
    buildPackagedElement('Class', 'Box', {}, buildSignature('T'), item, buildOwnedRule('filled', 'item <> null')),
    buildPackagedElement('Class', 'Counter', {}, buildBinding('T', 'int')),
    TANK_OBJECT,
    buildInstanceSpecification('TankCrate', 'crate', { 'Box.item': { instance: 'tank' } }),
    buildInstanceSpecification('Counter', 'counter', { 'Box.item': 3 }),
    buildInstanceSpecification('Counter', 'empty'),
    buildInstanceSpecification('Box', 'box', { 'Box.item': 'text' }),
  );
  t.is(model.evaluate('crate.item.level + counter.item').value, 10);
  t.deepEqual(
    model.validate().violations.map(({ object }) => object),
    ['empty'],
  );
  const saved = await load([{ name: 'saved.uml', text: [...(await model.serialize('saved.uml'))].join('') }]);
  t.is(saved.evaluate('crate.item.level + counter.item').value, 10);
  t.is(saved.evaluate('box.item').value, 'text');
  t.is(saved.validate().violations.length, 1);
});

for (const endNames of [
  ['source', 'sink'],
  ['source', 'sink', 'overflow'],
]) {
  test(`an association with ${endNames.length} ends is the context of invariants`, async (t) => {
    const ends = endNames.map((name) => buildProperty('ownedEnd', `Pipe.${name}`, 'Tank[0..*]'));
    const slots = Object.fromEntries(endNames.map((name) => [`Pipe.${name}`, { instance: 'tank' }]));
    const text = buildUmlModel(
      buildTank(),
      buildPackagedElement('Association', 'Pipe', {}, buildOwnedRule('distinct', 'source <> sink'), ...ends),
      TANK_OBJECT,
      buildInstanceSpecification('Pipe', 'pipe', slots),
    );
    const rules = 'context p : Pipe inv downhill: p.source.level > self.sink.level inv wet: sink.level > 0';
    const model = await load([
      { name: 'm.uml', text },
      { name: 'rules.ocl', text: rules },
    ]);
    t.deepEqual(summarizeReport(model), ['Pipe::distinct', 'Pipe::downhill']);
  });
}

test('an import with a fragment names the package that has that id', async (t) => {
  const text = buildUmlModel(buildPackagedElement('Package', 'Plant', { 'xmi:id': 'p1' }, buildTank()), TANK_OBJECT);
  const openWithImport = (id: string) =>
    open([
      { name: 'm.uml', text },
      { name: 'rules.ocl', text: `import p : 'm.uml#${id}' context p::Tank inv low: level < 5` },
    ]);
  t.deepEqual(summarizeReport(await openWithImport('p1')), ['Tank::low']);
  t.regex(summarizeReport(await openWithImport('p2'))[0], /The import 'm.uml#p2' cannot be found/);
});
