import { readdirSync, rmSync, statSync, truncateSync, utimesSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout } from 'node:timers/promises';
import test from 'ava';
import fc from 'fast-check';
import { load, type Model } from '../../../lib/index.js';
import { createTempDirectory } from '../../support/directories.js';
import { buildStaffXmi, STAFF, STAFF_METAMODEL } from '../../support/staff.js';

const serializeModel = async (model: Model) => [...(await model.serialize('out.xmi'))].join('');

function createProject(files: Record<string, string> = {}, inputs = ['m.ecore', 'rules.ocl', 'firm.xmi']) {
  const directory = createTempDirectory({
    'm.ecore': STAFF_METAMODEL,
    'rules.ocl': 'context Person inv young: age < 40',
    'firm.xmi': buildStaffXmi(STAFF),
    ...files,
  });
  const cache = join(directory, 'cache');
  const paths = inputs.map((name) => join(directory, name));
  return {
    directory,
    cache,
    loadUncached: () => load(paths),
    /** `isParsed` tells whether the load read an instance file with the XML parser. */
    async loadCached() {
      // A file that changes in the same millisecond as a load starts is not cached.
      await setTimeout(3);
      let isParsed = false;
      const model = await load(paths, { cache, onProgress: () => (isParsed = true) });
      return { model, isParsed };
    },
  };
}

test('a cached load parses nothing, and gives the same findings, values and saved text', async (t) => {
  const text = buildStaffXmi(STAFF).replace(
    '<staff',
    '<!-- note --><xmi:Extension extender="x"><a b="c"/></xmi:Extension><staff',
  );
  const project = createProject({ 'firm.xmi': text.replace('"0.1"', '"0.10"') });
  t.true((await project.loadCached()).isParsed);
  const [{ model, isParsed }, expected] = [await project.loadCached(), await project.loadUncached()];
  t.false(isParsed);
  t.deepEqual(model.validate().violations, expected.validate().violations);
  t.is(model.evaluate('Person.allInstances()->select(level = Level::senior).name').text, "Bag{'Ada'}");
  t.regex(await serializeModel(model), /note[^]*extender[^]*"0\.10"/);
  t.is(await serializeModel(model), await serializeModel(expected));
  t.true(model.diff(expected).isEmpty);
});

test('a model from the cache can be edited', async (t) => {
  const project = createProject();
  await project.loadCached();
  const { model } = await project.loadCached();
  const edited = model.edit((draft) => draft.object('/').staff.push(draft.create('Person', { name: 'Di', age: 70 })));
  t.deepEqual([model.validate().violations.length, edited.validate().violations.length], [1, 2]);
});

test('an edit of a cached model keeps the string values that no query has read yet', async (t) => {
  const project = createProject();
  await project.loadCached();
  const editModel = (model: Model) => model.edit((draft) => void (draft.object('//@staff.1').name = 'Zed'));
  const [{ model }, expected] = [await project.loadCached(), await project.loadUncached()];
  t.is(await serializeModel(editModel(model)), await serializeModel(editModel(expected)));
  t.is(await serializeModel(model), await serializeModel(expected));
});

test('editing the rules keeps the cache entry and applies the new rules', async (t) => {
  const project = createProject();
  await project.loadCached();
  writeFileSync(join(project.directory, 'rules.ocl'), 'context Person inv young: age < 25');
  const { model, isParsed } = await project.loadCached();
  t.deepEqual([isParsed, model.validate().violations.length], [false, 2]);
});

test('a changed instance of the same size and modification time replaces its entry', async (t) => {
  const project = createProject();
  const path = join(project.directory, 'firm.xmi');
  await project.loadCached();
  const { atime, mtime } = statSync(path);
  writeFileSync(path, buildStaffXmi(STAFF).replace('age="50"', 'age="10"'));
  utimesSync(path, atime, mtime);
  t.true((await project.loadCached()).model.validate().valid);
  t.is(readdirSync(project.cache).length, 1);
});

test('a changed metamodel invalidates the entry', async (t) => {
  const project = createProject({ 'firm.xmi': buildStaffXmi([{ name: 'Ada' }]) });
  await project.loadCached();
  writeFileSync(
    join(project.directory, 'm.ecore'),
    STAFF_METAMODEL.replace('name="age"', 'name="age" defaultValueLiteral="99"'),
  );
  t.is((await project.loadCached()).model.evaluate('Person.allInstances().age').text, 'Bag{99}');
});

test('a referenced file that appears, changes or disappears invalidates the entry', async (t) => {
  const project = createProject({ 'firm.xmi': buildStaffXmi([{ name: 'Ada', boss: 'other.xmi#//@staff.0' }]) });
  const path = join(project.directory, 'other.xmi');
  const readBoss = async () => (await project.loadCached()).model.evaluate('boss?.name', { self: 'Ada' }).value;
  t.is(await readBoss(), null);
  for (const name of ['Eve', 'Ivy']) {
    writeFileSync(path, buildStaffXmi([{ name }]));
    t.is(await readBoss(), name);
  }
  rmSync(path);
  t.is(await readBoss(), null);
});

test('a metamodel that only xsi:schemaLocation names is loaded on a cache hit', async (t) => {
  const text = buildStaffXmi(STAFF).replace(/xmlns:m="([^"]+)"/, '$& xsi:schemaLocation="$1 m.ecore"');
  const project = createProject({ 'firm.xmi': text }, ['firm.xmi']);
  await project.loadCached();
  const { model, isParsed } = await project.loadCached();
  t.deepEqual([isParsed, model.evaluate('Manager.allInstances().budget').text], [false, 'Bag{9}']);
});

test('a truncated entry is rebuilt', async (t) => {
  const project = createProject();
  await project.loadCached();
  truncateSync(join(project.cache, readdirSync(project.cache)[0]), 100);
  const [first, second] = [await project.loadCached(), await project.loadCached()];
  t.deepEqual([first.isParsed, second.isParsed, second.model.validate().violations.length], [true, false, 1]);
});

test('an unwritable cache directory gives a warning and the right report', async (t) => {
  const project = createProject({ cache: 'a file' });
  const report = (await project.loadCached()).model.validate();
  t.regex(report.warnings[0].message, /cache was not written/);
  t.is(report.violations.length, 1);
});

test('random attribute values are the same after a cached load', async (t) => {
  const person = fc.record({
    name: fc.stringMatching(/^[a-cé€ ]{0,20}$/),
    height: fc.constantFrom('-0.0', '0.0', 'NaN', '1.5', '-Infinity'),
    wage: fc.constantFrom('1.50', '1.5', '1E+3'),
    born: fc.constantFrom('2001-02-03', '2001-02-03T04:05:06.007+0200'),
    tags: fc.constantFrom('', 'a', 'a b'),
  });
  const property = fc.asyncProperty(fc.array(person, { minLength: 1 }), async (people) => {
    const project = createProject({ 'firm.xmi': buildStaffXmi(people) });
    const [cold, warm] = [await project.loadCached(), await project.loadCached()];
    t.false(warm.isParsed);
    t.is(await serializeModel(warm.model), await serializeModel(cold.model));
  });
  await fc.assert(property, { seed: 1, numRuns: 15 });
});
