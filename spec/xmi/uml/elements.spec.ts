// UML files as instances of the built-in `uml` package.
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import test from 'ava';
import fc from 'fast-check';
import { load, open, queryService, type Input, type Model } from '../../../lib/index.js';
import { getCore } from '../../../lib/model/model-core.js';
import { runOclkit } from '../../support/command.js';
import { createTempDirectory, PROJECT_ROOT } from '../../support/directories.js';
import { buildElement } from '../../support/ecore-text.js';
import { buildOwnedRule, buildPackagedElement, buildProperty, buildUmlModel } from '../../support/uml-text.js';

const getSamplePath = (name: string): string => join(PROJECT_ROOT, 'samples/uml-guidelines', name);
const SHOP_PATH = getSamplePath('shop.uml');
const SHOP_TEXT = readFileSync(SHOP_PATH, 'utf8');
const loadModel = (...members: string[]): Promise<Model> => load([{ name: 'm.uml', text: buildUmlModel(...members) }]);
const buildGeneralization = (general: string): string => buildElement('generalization', { general });
const listViolations = (model: Model): string[] =>
  model.validate().violations.map(({ constraint, label, line }) => `${constraint}: ${label} at ${line}`);

function evaluateAll(model: Model, self: string, queries: Record<string, string>): Record<string, string> {
  return Object.fromEntries(Object.keys(queries).map((query) => [query, model.evaluate(query, { self }).text]));
}

test('every built-in derivation and operation type-checks, and every derived feature has a value', async (t) => {
  const { engine, workspace } = getCore(await load([SHOP_PATH]));
  const routines = engine.registry.members.listRoutines();
  t.true(routines.length > 300);
  for (const routine of routines) t.notThrows(routine.getBody, routine.name);
  const derived = workspace.metamodel.features.filter((feature) => feature.derived);
  const lacksDerivation = derived.filter((feature) => !engine.registry.members.findDerivation(feature, feature.owner));
  t.deepEqual(lacksDerivation, []);
});

test('derived properties and operations of a class follow Eclipse UML2', async (t) => {
  const model = await loadModel(
    buildPackagedElement(
      'Class',
      'Base',
      {},
      buildProperty('ownedAttribute', 'Base.secret', 'String', { visibility: 'private' }),
      buildProperty('ownedAttribute', 'Base.size', 'Integer'),
    ),
    buildPackagedElement(
      'Class',
      'Part',
      {},
      buildGeneralization('Base'),
      buildElement(
        'ownedAttribute',
        { 'xmi:id': 'Part.parts', name: 'parts', type: 'Part', aggregation: 'composite' },
        buildElement('upperValue', { 'xmi:type': 'uml:LiteralUnlimitedNatural', value: '*' }),
      ),
    ),
  );
  const queries = {
    qualifiedName: "'M::Part'",
    'general.name': "Bag{'Base'}",
    'getAllAttributes().name->sortedBy(n | n)': "Sequence{'parts', 'size'}",
    'general() = getGenerals()': 'true',
    'ownedMember.name': "Bag{'parts'}",
    'part->collect(p | Tuple{lower = p.lower, upper = p.upper})': 'Bag{Tuple{lower = 1, upper = -1}}',
    'attribute.class.name': "Sequence{'Part'}",
    'general.attribute.type.qualifiedName->sortedBy(n | n)':
      "Sequence{'PrimitiveTypes::Integer', 'PrimitiveTypes::String'}",
    'general.getTargetDirectedRelationships().source->forAll(s | s = self)': 'true',
    'getModel().ownedType->size()': '2',
    visibility: 'VisibilityKind::public',
    "ParameterDirectionKind::_in = ParameterDirectionKind::_'in'": 'true',
    'Part.allInstances()->size() + UML::Class.allInstances()->size()': '2',
  };
  t.deepEqual(evaluateAll(model, 'Part', queries), queries);
});

test('a link that a file lists once is also in its opposite and its supersets', async (t) => {
  const guard = buildElement('guard', { 'xmi:id': 'guard', name: 'ready' });
  const model = await loadModel(
    buildPackagedElement(
      'StateMachine',
      'Machine',
      {},
      buildElement(
        'region',
        { name: 'main' },
        buildElement('subvertex', { 'xmi:type': 'uml:State', 'xmi:id': 'on', name: 'on' }),
        buildElement('transition', { 'xmi:id': 'loop', name: 'loop', source: 'on', target: 'on' }, guard),
      ),
    ),
    buildPackagedElement(
      'Activity',
      'Flow',
      {},
      buildElement('node', { 'xmi:type': 'uml:InitialNode', 'xmi:id': 'first', name: 'first' }),
      buildElement('edge', { 'xmi:type': 'uml:ControlFlow', name: 'step', source: 'first', target: 'first' }),
    ),
  );
  const queries = {
    'outgoing.ownedRule.qualifiedName': "Bag{'M::Machine::main::loop::ready'}",
    'containingStateMachine().name': "'Machine'",
    'uml::Activity.allInstances().node.incoming.name': "Bag{'step'}",
  };
  t.deepEqual(evaluateAll(model, 'on', queries), queries);
});

test('a reference into an unknown pathmap is an element without values, not null', async (t) => {
  const type = buildElement('type', { 'xmi:type': 'uml:DataType', href: 'pathmap://VENDOR/types.uml#Money' });
  const model = await loadModel(
    buildPackagedElement('Class', 'Bill', {}, buildElement('ownedAttribute', { 'xmi:id': 'sum', name: 'sum' }, type)),
  );
  const queries = { 'type.oclIsTypeOf(uml::DataType)': 'true', 'type.name': 'null' };
  t.deepEqual(evaluateAll(model, 'sum', queries), queries);
  t.true(model.validate().valid);
});

test('a missing required reference of the metamodel is a structural fault, unless its opposite or a subset has it', async (t) => {
  const model = await loadModel(
    buildPackagedElement('Interface', 'Api'),
    buildPackagedElement('Class', 'Server', {}, buildElement('interfaceRealization', { contract: 'Api' })),
    buildPackagedElement('Usage', 'uses', { supplier: 'Api' }),
  );
  t.deepEqual(
    model.validate().structural.map(({ object, feature }) => `${object} ${feature}`),
    ['m.uml#uses client'],
  );
});

test('a reference into a missing file of the model is an unresolved reference', async (t) => {
  const model = await loadModel('<packageImport><importedPackage href="absent.uml#types"/></packageImport>');
  t.like(model.validate().structural, [{ kind: 'unresolved-reference', feature: 'importedPackage' }]);
});

test('validate runs profile constraints and guidelines, and locates a stereotype at its element', async (t) => {
  t.deepEqual(listViolations(await load([SHOP_PATH, getSamplePath('guidelines.ocl')])), [
    "Table::hasKey: «Table» Class 'Shop::Order' at 9",
    "Property::startsInLowerCase: Property 'Notes' at 11",
  ]);
});

test('stereotype applications have tagged values and defaults', async (t) => {
  const table = "getAppliedStereotype('Persistence::Table')";
  const queries = {
    'extension_Table.schema': "'main'",
    'extension_Table.base_Class = self': 'true',
    [`getValue(${table}, 'schema')`]: "'main'",
    [`hasValue(${table}, 'schema')`]: 'false',
    'getApplicableStereotypes().name': "Bag{'Table'}",
    'Table.allInstances().schema->sortedBy(s | s)': "Sequence{'crm', 'main'}",
  };
  t.deepEqual(evaluateAll(await load([SHOP_PATH]), 'shop.uml#Order', queries), queries);
});

test('absent tagged values are zero, false or null, and inherited constraints apply', async (t) => {
  const tags = ['Integer', 'Boolean', 'String'].map((type) => buildProperty('ownedAttribute', `tag${type}`, type));
  const base = buildElement(
    'ownedAttribute',
    { name: 'base_Class' },
    buildElement('type', { href: 'pathmap://UML_METAMODELS/UML.metamodel.uml#Class' }),
  );
  const profile = buildUmlModel(
    buildPackagedElement('Stereotype', 'Stored', {}, base, ...tags, buildOwnedRule('flagged', 'tagBoolean')),
    buildPackagedElement('Stereotype', 'Table', {}, buildGeneralization('Stored')),
  )
    .replaceAll('uml:Model', 'uml:Profile')
    .replace('name="M"', 'xmi:id="profile" name="Persistence"');
  const model = await load([SHOP_PATH, { name: getSamplePath('persistence.profile.uml'), text: profile }]);
  const queries = {
    'Sequence{tagInteger, tagBoolean, tagString}': 'Sequence{0, false, null}',
    'base_Class.extension_Stored = self': 'true',
  };
  t.deepEqual(evaluateAll(model, 'Order-table', queries), queries);
  t.like(model.validate().constraints, [{ name: 'Stored::flagged', failed: 2 }]);
});

test('completion offers derived properties, extensions and operations of an element', async (t) => {
  const { items } = queryService(await load([SHOP_PATH]), { self: 'shop.uml#Order' }).completions('self.', 5);
  const labels = items.map(({ name }) => name);
  for (const label of ['qualifiedName', 'extension_Table', 'getAllAttributes']) t.true(labels.includes(label), label);
});

test('applications of an unknown stereotype are skipped with one warning', async (t) => {
  const model = await load([{ name: SHOP_PATH, text: SHOP_TEXT.replaceAll('Persistence:Table', 'Persistence:View') }]);
  t.like(model.warnings(), [
    {
      line: 21,
      message:
        "No loaded profile has the stereotype 'Persistence:View', so this application is skipped. So are 1 more.",
    },
  ]);
});

test('the built-in Standard profile is checked under an older namespace', async (t) => {
  const text = SHOP_TEXT.replace(/<Persistence:[^>]*>/g, '').replace(
    '</xmi:XMI>',
    '<l2:Utility xmlns:l2="http://www.eclipse.org/uml2/4.0.0/UML/Profile/L2" base_Class="Customer"/></xmi:XMI>',
  );
  t.deepEqual(listViolations(await load([{ name: SHOP_PATH, text }])), [
    "Utility::is_utility: «Utility» Class 'Shop::Customer' at 4",
  ]);
});

for (const namespace of ['http://www.eclipse.org/uml2/2.1.0/UML', 'http://www.omg.org/spec/UML/20161101']) {
  test(`guidelines run on a model in the namespace ${namespace}`, async (t) => {
    const text = SHOP_TEXT.replace('http://www.eclipse.org/uml2/5.0.0/UML', namespace);
    t.is(listViolations(await load([{ name: SHOP_PATH, text }, getSamplePath('guidelines.ocl')])).length, 2);
  });
}

test('guidelines also run on a model that has instance specifications', async (t) => {
  const members = [
    buildPackagedElement('Class', 'pump'),
    buildPackagedElement('InstanceSpecification', 'p', { classifier: 'pump' }),
  ];
  const rules = { name: 'r.ocl', text: "context uml::Class inv capital: name <> 'pump' context pump inv never: false" };
  const model = await load([{ name: 'm.uml', text: buildUmlModel(...members) }, rules]);
  t.deepEqual(
    model.validate().violations.map(({ object }) => object),
    ['m.uml#pump', 'p'],
  );
});

test('eval loads the elements of a model with instance specifications if the expression names uml', async (t) => {
  const text = buildUmlModel(
    buildPackagedElement('Class', 'Pump'),
    buildPackagedElement('InstanceSpecification', 'p', { classifier: 'Pump' }),
  );
  const path = join(createTempDirectory({ 'm.uml': text }), 'm.uml');
  const { stdout } = await runOclkit(['eval', 'uml::Class.allInstances()->size() + Pump.allInstances()->size()', path]);
  t.is(stdout, '2 : Integer\n');
});

test("the OMG's metamodel beside a model supplies rules, in which an unlimited bound is *", async (t) => {
  const rule = buildOwnedRule('ordered_bounds', 'upperBound() >= lowerBound() and upperBound() < 5');
  const text = buildUmlModel(buildPackagedElement('Class', 'MultiplicityElement', {}, rule)).replace(
    'name="M"',
    'name="UML" URI="http://www.omg.org/spec/UML/20131001"',
  );
  t.true(
    listViolations(await load([SHOP_PATH, { name: 'UML.xmi', text }]))
      .filter((violation) => violation.startsWith('MultiplicityElement'))
      .join() === "MultiplicityElement::ordered_bounds: Property 'Notes' at 11",
  );
});

test('an edit of an element is checked incrementally and appears in the diff', async (t) => {
  const model = await load([SHOP_PATH, getSamplePath('guidelines.ocl')]);
  const checker = model.incremental();
  const next = model.edit((draft) => {
    draft.object('Order-notes').name = 'notes';
    draft.object('Customer-email-key').base_Property = draft.object('Order-customer');
  });
  const { violations } = checker.update(next);
  t.deepEqual(violations, next.validate().violations);
  t.deepEqual(
    violations.map(({ label }) => label),
    ["«Table» Class 'Shop::Customer'"],
  );
  t.regex(JSON.stringify(next.diff(model)), /"Notes"/);
});

test('an edit creates stereotype applications in the UML file, and instances of its classes outside it', async (t) => {
  const next = (await load([SHOP_PATH])).edit((draft) => {
    draft.create('Key', { base_Property: draft.object('Order-customer') });
    draft.create('Customer', {}, { id: 'ada' });
  });
  t.is(next.evaluate('getAppliedStereotypes().name', { self: 'Order-customer' }).text, "Bag{'Key'}");
  t.is(next.evaluate('Customer.allInstances()').text, 'Set{ada}');
});

test('the verdict on malformed XML does not depend on the size of the file', async (t) => {
  const text = buildUmlModel('<packagedElement xmi:type="uml:Class" name="a<b"/>');
  const getErrors = async (input: Input): Promise<unknown> => (await open([input])).errors;
  const errors = await getErrors({ name: 'm.uml', text });
  t.like(errors, [{ line: 2 }]);
  t.deepEqual(await getErrors({ name: 'm.uml', text: text + ' '.repeat(600_000) }), errors);
});

test('allParents is the transitive closure of any generalization graph, cyclic or not', async (t) => {
  const graphs = fc.array(fc.uniqueArray(fc.nat(4), { maxLength: 2 }), { minLength: 5, maxLength: 5 });
  const property = fc.asyncProperty(graphs, async (generals) => {
    const classes = generals.map((indexes, index) =>
      buildPackagedElement('UseCase', `c${index}`, {}, ...indexes.map((general) => buildGeneralization(`c${general}`))),
    );
    const reached = new Set(generals[0]);
    for (const index of reached) generals[index].forEach((general) => reached.add(general));
    const { value } = (await loadModel(...classes)).evaluate('allParents()->size() + member->size()', { self: 'c0' });
    return value === reached.size;
  });
  await t.notThrowsAsync(fc.assert(property, { seed: 1, numRuns: 10 }));
});

test('an operation of a class or stereotype uses its OCL method, even if a Java method is listed first', async (t) => {
  const buildMethod = (language: string, body: string): string =>
    buildElement('ownedBehavior', { 'xmi:type': 'uml:OpaqueBehavior', 'xmi:id': language, language, body });
  const result = buildProperty('ownedParameter', 'result', 'Integer', { direction: 'return' });
  const members = [
    buildElement('ownedOperation', { name: 'getSize', method: 'Java OCL' }, result),
    buildMethod('Java', 'return 1;'),
    buildMethod('OCL', '42'),
  ];
  const model = await loadModel(
    buildPackagedElement('Class', 'Pump', {}, ...members),
    buildPackagedElement('InstanceSpecification', 'pump', { classifier: 'Pump' }),
  );
  t.is(model.evaluate('getSize()', { self: 'pump' }).text, '42');

  const profile = buildUmlModel(buildPackagedElement('Stereotype', 'Table', {}, ...members))
    .replaceAll('uml:Model', 'uml:Profile')
    .replace('name="M"', 'xmi:id="profile" name="Persistence"');
  const shop = await load([SHOP_PATH, { name: getSamplePath('persistence.profile.uml'), text: profile }]);
  t.is(shop.evaluate('getSize()', { self: 'Order-table' }).text, '42');
});
