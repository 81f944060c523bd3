import test from 'ava';
import fc from 'fast-check';
import { generateInstance, load, OclError } from '../../../../lib/index.js';
import {
  buildEAttribute,
  buildEClass,
  buildEDataType,
  buildEPackage,
  buildEReference,
  buildOclAnnotation,
} from '../../../support/ecore-text.js';

const createEcoreInput = (...classes: string[]) => ({ name: 'm.ecore', text: buildEPackage(...classes) });
const CONTAINMENT_LIST = { containment: true, upperBound: -1 };

async function generateAndValidate(metamodel: Parameters<typeof load>[0][0], objects: number, seed = 1) {
  const instance = generateInstance(await load([metamodel]), { objects, seed });
  const model = await load([metamodel, instance]);
  return { instance, model, report: model.validate() };
}

test('generateInstance produces the requested object count, one root and no structural violations', async (t) => {
  for (const objects of [1, 7, 2000]) {
    const { report, model } = await generateAndValidate('samples/library/library.ecore', objects);
    t.like(report, { objects, structural: [], errors: [] });
    t.is(model.evaluate('Library.allInstances()->size()').value, 1);
  }
});

test('generateInstance is deterministic for a seed and streams XMI in chunks', async (t) => {
  const model = await load(['samples/library/library.ecore']);
  const [a, b, c] = [1, 1, 2].map((seed) => generateInstance(model, { objects: 3000, seed }));
  t.true([...a.chunks()].length > 3);
  t.true(a.text === b.text && a.text !== c.text);
});

test('generateInstance satisfies random multiplicities or reports them as unsatisfiable', async (t) => {
  const bounds = fc.constantFrom([0, 1], [0, -1], [0, -1], [1, 1], [1, -1], [2, 3]);
  const name = fc.constantFrom('A', 'B', 'C', 'D');
  const links = fc.array(fc.tuple(name, name, bounds, fc.option(bounds, { freq: 2 }), fc.boolean()), { maxLength: 5 });
  let generatedCount = 0;
  await fc.assert(
    fc.asyncProperty(links, fc.nat(), async (linkSpecs, seed) => {
      const members: Record<string, string[]> = { A: [], B: [], C: [], D: [] };
      linkSpecs.forEach(([from, to, [lowerBound, upperBound], oppositeBounds, containment], index) => {
        const opposite = oppositeBounds && { eOpposite: `#//${to}/back${index}` };
        members[from].push(buildEReference(`to${index}`, to, { lowerBound, upperBound, containment, ...opposite }));
        if (!oppositeBounds) return;
        const [lower, upper] = containment ? [Math.min(oppositeBounds[0], 1), 1] : oppositeBounds;
        members[to].push(
          buildEReference(`back${index}`, from, {
            lowerBound: lower,
            upperBound: upper,
            eOpposite: `#//${from}/to${index}`,
          }),
        );
      });
      const classes = Object.entries(members).map(([type, features]) =>
        buildEClass(type, type === 'D' ? { eSuperTypes: '#//C' } : {}, ...features),
      );
      const outcome = await generateAndValidate(createEcoreInput(...classes), 60, seed).catch(
        (error) => void t.regex(error.message, /^No object can/),
      );
      if (!outcome) return;
      generatedCount++;
      t.deepEqual(outcome.report.structural, []);
      t.is(outcome.report.objects, outcome.instance.objects);
    }),
    { seed: 1, numRuns: 150 },
  );
  t.true(generatedCount > 120);
});

test('generateInstance produces unique IDs and keys and satisfies facets', async (t) => {
  const { report } = await generateAndValidate(
    createEcoreInput(
      buildEDataType('Percent', 'int', { minExclusive: 90, maxInclusive: 100 }),
      buildEDataType('Code', 'java.lang.String', { minLength: 3, maxLength: 4 }),
      buildEClass(
        'Root',
        {},
        buildEReference('a', 'A', { ...CONTAINMENT_LIST, eKeys: '#//A/key' }),
        buildEReference('b', 'B', CONTAINMENT_LIST),
      ),
      buildEClass(
        'A',
        {},
        buildEAttribute('id', 'EString', { iD: true }),
        buildEAttribute('key', 'EInt'),
        buildEAttribute('p', 'Percent'),
      ),
      buildEClass(
        'B',
        {},
        buildEAttribute('id', 'Code', { iD: true }),
        buildEAttribute('few', 'EBoolean', { lowerBound: 2, upperBound: -1 }),
      ),
    ),
    500,
  );
  t.like(report, { objects: 500, structural: [] });
});

test('generateInstance names an unsatisfiable multiplicity in an error or a warning', async (t) => {
  const infiniteContainment = buildEClass(
    'Doll',
    {},
    buildEReference('inner', 'Doll', { containment: true, lowerBound: 1 }),
  );
  await t.throwsAsync(generateAndValidate(createEcoreInput(infiniteContainment), 9), {
    instanceOf: OclError,
    message: /Doll::inner \[1\] requires parts/,
  });
  const unbalancedOpposites = buildEClass(
    'Node',
    {},
    buildEReference('out', 'Node', { lowerBound: 2, upperBound: 2, eOpposite: '#//Node/in' }),
    buildEReference('in', 'Node', { eOpposite: '#//Node/out' }),
  );
  await t.throwsAsync(generateAndValidate(createEcoreInput(unbalancedOpposites), 1e5), {
    message: /Node::out \[2\] asked for ever more objects/,
  });
  const { instance } = await generateAndValidate(createEcoreInput(infiniteContainment, buildEClass('Box', {})), 9);
  t.like(instance, {
    objects: 9,
    warnings: [instance.warnings.find((warning) => warning.startsWith('Doll has no objects'))],
  });
});

test('generateInstance produces a valid SOIL script for association classes and n-ary associations', async (t) => {
  const text = `model M
    class Person attributes name : String end
    class Firm end
    class Town end
    associationclass Job between Person[1..*] role staff Firm[0..2] role firms attributes pay : Real end
    association Visit between Person[*] Firm[0..1] Town[*] role place end
    composition Seat between Town[1] Firm[*] role seated end`;
  const { instance, report, model } = await generateAndValidate({ name: 'm.use', text }, 60);
  t.is(instance.name, 'generated.soil');
  t.like(report, { structural: [], errors: [] });
  t.true(
    model.evaluate('Job.allInstances()->notEmpty() and Firm.allInstances()->forAll(f | f.staff->notEmpty())')
      .value as boolean,
  );
});

const ASSOCIATION_MODELS = {
  'a specialized association class': `class Person end class Pilot < Person end class Firm end
    associationclass Job between Person[0..9] role staff Firm[1..3] role firms end
    associationclass Seat < Job between Pilot[*] role pilots Firm[1..2] role airlines end`,
  'links between links': `class Person end class Firm end
    associationclass Job between Person[*] Firm[*] end
    associationclass Review between Job[1] Person[1..2] role judges end`,
  'a derived n-ary association': `class Cook end class Dish end class Day end
    association Knows between Cook[*] Dish[*] end
    association Offers between Cook[*] role chef Day[*] Dish[*] role menu derived(c : Cook, d : Day) = c.dish end`,
  'qualifiers and attributes that are objects or lists': `class Bank attributes codes : Set(Integer) boss : Person end
    class Person attributes born : Integer init = 1 end
    association Account between Bank[*] qualifier (number : Integer) Person[0..1] role holder end`,
};

for (const [description, body] of Object.entries(ASSOCIATION_MODELS)) {
  test(`generateInstance produces a valid SOIL script for ${description}`, async (t) => {
    const { instance, report } = await generateAndValidate({ name: 'm.use', text: `model M ${body}` }, 80);
    t.like(report, { objects: 80, structural: [], errors: [] });
    t.deepEqual(instance.warnings, []);
  });
}

test('generateInstance streams a SOIL script in chunks', async (t) => {
  const model = await load([{ name: 'm.use', text: 'model M class A attributes n : Integer end' }]);
  const lengths = Array.from(generateInstance(model, { objects: 10_000 }).chunks(), ({ length }) => length);
  t.true(lengths.length > 3 && lengths.length < 30);
});

test('generateInstance produces values that match pattern facets and are unique for IDs', async (t) => {
  const required = { lowerBound: 1 };
  const { report, model } = await generateAndValidate(
    createEcoreInput(
      buildEDataType('Plate', 'java.lang.String', { pattern: '[A-Z-[IO]]{2}-\\d{3}' }),
      buildEDataType('Tag', 'java.lang.String', { pattern: '$\\i\\c*', minLength: 20 }),
      buildEDataType('Round', 'int', { pattern: '[1-9]00' }),
      buildEClass(
        'Car',
        {},
        buildEAttribute('plate', 'Plate', { ...required, iD: true }),
        buildEAttribute('tags', 'Tag', { lowerBound: 2, upperBound: -1 }),
        buildEAttribute('price', 'Round', required),
      ),
    ),
    400,
  );
  t.like(report, { objects: 400, structural: [], errors: [] });
  t.is(model.evaluate('Car.allInstances().price->asSet()->size()').value, 9);
});

test('generateInstance adds a second root if the object count requires it', async (t) => {
  const pairs = buildEClass('Pair', {}, buildEReference('half', 'Half', { containment: true, lowerBound: 1 }));
  const root = buildEClass('Root', {}, buildEReference('pairs', 'Pair', { ...CONTAINMENT_LIST, lowerBound: 1 }));
  t.like((await generateAndValidate(createEcoreInput(root, pairs, buildEClass('Half', {})), 50)).report, {
    objects: 50,
    structural: [],
  });
});

const MODELS_NEEDING_REPAIR = {
  'a required derived end': `class Person attributes adult : Boolean end
    association Care between Person[0..2] role carers Person[*] role wards end
    association Duty between Person[1..*] role guardians derived = carers->select(adult = true) Person[*] role charges end`,
  'a derived end with a low upper bound': `class Town end
    association Road between Town[*] role from Town[*] role to end
    association Trip between Town[*] role start Town[0..2] role goal derived = to.to->asSet() end`,
  'a part in two compositions': `class Team end class Player end
    composition Squad between Team[1] Player[1..*] end
    composition Lead between Team[0..1] role led Player[1] role captain end`,
  'a required end that subsets another': `class Club end class Person end
    association Joins between Club[*] Person[*] role members end
    association Chairs between Club[*] role chaired subsets club Person[1] role chair subsets members end`,
};

for (const [description, body] of Object.entries(MODELS_NEEDING_REPAIR)) {
  test(`generateInstance repairs the instance to satisfy ${description}`, async (t) => {
    const { instance, report } = await generateAndValidate({ name: 'm.use', text: `model M ${body}` }, 40);
    t.like(report, { objects: 40, structural: [], errors: [] });
    t.deepEqual(instance.warnings, []);
  });
}

const createDerivedAttribute = (name: string, type: string, derivation: string) =>
  buildEAttribute(
    name,
    type,
    { lowerBound: 1, derived: true, volatile: true, transient: true },
    buildOclAnnotation({ derivation }),
  );

test('generateInstance satisfies a required derived attribute or omits its class with a warning', async (t) => {
  const { instance, report, model } = await generateAndValidate(
    createEcoreInput(
      buildEClass(
        'Card',
        {},
        buildEAttribute('code', 'EString'),
        createDerivedAttribute('year', 'EInt', 'code.substring(3, 4).toInteger()'),
      ),
      buildEClass('Ghost', {}, createDerivedAttribute('name', 'EString', 'null')),
    ),
    30,
  );
  t.like(report, { objects: 30, structural: [], errors: [] });
  t.is(model.evaluate('Card.allInstances()->size()').value, 30);
  t.deepEqual(instance.warnings, [
    "Ghost has no objects: in each that was tried, 'name' is required, but has no value.",
  ]);
});

test('generateInstance writes an attribute named href so that its object does not load as a proxy', async (t) => {
  const { report } = await generateAndValidate(
    createEcoreInput(
      buildEClass('Page', {}, buildEReference('links', 'Anchor', CONTAINMENT_LIST)),
      buildEClass('Anchor', {}, buildEAttribute('href', 'EString', { lowerBound: 1 })),
    ),
    5,
  );
  t.like(report, { valid: true, objects: 5 });
});

test('generateInstance satisfies a derived bound that only a large instance can exceed', async (t) => {
  const derivation = 'if Part.allInstances()->size() > 2050 then null else 1 endif';
  const derivedFlags = { derived: true, transient: true, lowerBound: 1 };
  const { report } = await generateAndValidate(
    createEcoreInput(
      buildEClass(
        'Root',
        {},
        buildEReference('parts', 'Part', CONTAINMENT_LIST),
        buildEReference('tools', 'Tool', CONTAINMENT_LIST),
      ),
      buildEClass('Part', {}),
      buildEClass(
        'Tool',
        {},
        buildEAttribute('rank', 'EIntegerObject', derivedFlags, buildOclAnnotation({ derivation })),
      ),
    ),
    5000,
  );
  t.deepEqual(report.structural, []);
});

test('generateInstance produces distinct IDs for ID attributes whose types have overlapping values', async (t) => {
  const buildIdentifiedClass = (name: string, idType: string): string =>
    buildEClass(name, {}, buildEAttribute('id', idType, { iD: true, lowerBound: 1 }));
  const { report } = await generateAndValidate(
    createEcoreInput(
      buildEDataType('Large', 'int', { minInclusive: 100 }),
      buildEDataType('Code', 'java.lang.String', { maxLength: 4 }),
      buildEClass('Root', {}, ...['A', 'B', 'C'].map((name) => buildEReference(`all${name}`, name, CONTAINMENT_LIST))),
      buildIdentifiedClass('A', 'Large'),
      buildIdentifiedClass('B', 'EInt'),
      buildIdentifiedClass('C', 'Code'),
    ),
    300,
  );
  t.like(report, { objects: 300, structural: [], errors: [] });
});

test('generateInstance produces Reals between exclusive bounds that are close together', async (t) => {
  const { report } = await generateAndValidate(
    createEcoreInput(
      buildEDataType('Rate', 'double', { minExclusive: 0, maxExclusive: 0.1 }),
      buildEDataType('Offset', 'double', { minInclusive: 1, maxExclusive: 1.2 }),
      buildEClass(
        'Loan',
        {},
        buildEAttribute('rate', 'Rate', { lowerBound: 1 }),
        buildEAttribute('offset', 'Offset', { lowerBound: 1 }),
      ),
    ),
    20,
  );
  t.like(report, { objects: 20, structural: [], errors: [] });
});
