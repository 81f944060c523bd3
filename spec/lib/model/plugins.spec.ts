import test from 'ava';
import { find, load, type Plugin, type PluginFunction, type PluginObject } from '../../../lib/index.js';
import { runOclkit } from '../../support/command.js';
import { createTempDirectory } from '../../support/directories.js';
import { buildInstance } from '../../support/ecore-text.js';
import { FLEET_FILES, openFleet, toInputs } from '../../support/fleet.js';

const PLUGIN: Plugin = {
  features: {
    'Fleet::active': (self) => self.trucks.filter((truck: PluginObject) => truck.cargo > 0),
    'Truck::spare': (self) => 10 - self.cargo,
    'm::Tanker::spare': (self) => 20 - self.cargo,
  },
  operations: { 'Truck::canCarry': (self, tons) => self.spare >= tons },
};

const openWithSpare = (computeSpare: PluginFunction, ocl = 'context Truck inv a: spare >= 0 inv b: true') =>
  openFleet(ocl, { plugins: [{ features: { 'Truck::spare': computeSpare } }] });

test('a plugin supplies features and operations, with overrides in subclasses', async (t) => {
  const model = await openFleet('context Truck inv roomy: canCarry(5)', { plugins: [PLUGIN] });
  t.deepEqual(model.evaluate('active.spare', { self: '/' }).value, [3, 8]);
  t.like(model.validate({ explain: true }), {
    unchecked: [],
    errors: [],
    violations: { length: 1, 0: { object: 'fleet.xmi#busy' } },
  });
  const next = model.edit((draft) => void (draft.object('busy').cargo = 9));
  t.is(next.evaluate('spare@pre - spare', { self: 'busy', pre: model }).value, 2);
});

test('a view has the type, container and position of its object, and is read-only', async (t) => {
  let observed: unknown[] = [];
  const model = await openWithSpare((self) => {
    observed = [self.$type, self.$file, self.$line, self.$container!.trucks.indexOf(self), self.$container!.$container];
    return Object.assign(self, { cargo: 1 }).cargo;
  });
  t.throws(() => model.evaluate('spare', { self: 'full' }), { message: /Cannot set Tanker::cargo/ });
  t.deepEqual(observed, ['Tanker', 'fleet.xmi', 4, 2, null]);
});

test('incremental checking sees what a plugin reads, including in structural checks', async (t) => {
  const files = {
    ...FLEET_FILES,
    'fleet.ecore': FLEET_FILES['fleet.ecore'].replace('name="active"', '$& lowerBound="1"'),
    'rules.ocl': 'context Truck inv roomy: canCarry(1)',
  };
  const model = await load(toInputs(files), { plugins: [PLUGIN] });
  const checker = model.incremental();
  const loaded = model.edit((draft) => void (draft.object('idle').cargo = 10));
  t.like(checker.update(loaded).violations, { length: 1, 0: { object: 'fleet.xmi#idle' } });
  t.is(checker.evaluations, 1);
  const empty = model.edit((draft) => ['busy', 'full'].forEach((name) => (draft.object(name).cargo = 0)));
  t.like(checker.update(empty), {
    violations: { length: 0 },
    structural: [{ kind: 'multiplicity', feature: 'active' }],
  });
});

test('a result of the wrong type is an error about the rule', async (t) => {
  for (const result of ['1', 1.5, null, undefined, [1], Promise.resolve(1)]) {
    const report = (await openWithSpare(() => result)).validate();
    t.regex(
      report.errors[0].message,
      /^Truck::a could not be checked. Truck::spare must be Integer, but the plugin returned/,
    );
    t.like(report.constraints, [{ name: 'Truck::b', checked: 3 }]);
  }
  const model = await openFleet('', { plugins: [{ features: { 'Fleet::active': (self) => [self.trucks[0], self] } }] });
  t.throws(() => model.evaluate('active', { self: '/' }), { message: /an object of Fleet at index 1/ });
});

test('a plugin cannot hide a missing value by catching its error', async (t) => {
  const model = await openWithSpare((self) => {
    try {
      return self.$container!.active.length;
    } catch {
      return 0;
    }
  });
  t.like(model.validate(), { valid: false, errors: [], unchecked: [{ missingMember: 'Fleet::active' }] });
});

test('a plugin may recurse deeper than the stack, and a cycle is an error', async (t) => {
  const trucks = Array.from({ length: 5000 }, (_, index) => `<trucks name="t${index}" next="t${index + 1}"/>`);
  const files = { ...FLEET_FILES, 'fleet.xmi': buildInstance('Fleet', ...trucks, '<trucks name="t5000"/>') };
  const plugin: Plugin = { features: { 'Truck::spare': (self) => (self.next ? self.next.spare + 1 : 0) } };
  t.is((await load(toInputs(files), { plugins: [plugin] })).evaluate('spare', { self: 't0' }).value, 5000);
  t.regex((await openWithSpare((self) => self.spare)).validate().errors[0].message, /depends on itself/);
});

test('a key that names no derived member is an error, with a suggestion', async (t) => {
  const getError = async (plugin: Plugin) => (await openFleet('', { plugins: [plugin] })).validate().errors[0].message;
  t.regex(await getError({ features: { 'Truk::spare': () => 0 } }), /no class 'Truk'. Did you mean 'Truck'/);
  t.regex(await getError({ features: { 'Truck::spar': () => 0 } }), /Did you mean 'spare'/);
  t.regex(await getError({ features: { 'Truck::cargo': () => 0 } }), /stored in files/);
  t.regex(await getError({ operations: { 'Truck::canCary': () => 0 } }), /Did you mean 'canCarry'/);
  await t.throwsAsync(getError({ feature: {} } as Plugin), { instanceOf: TypeError });
});

test('find refuses a member of a plugin by name', async (t) => {
  const files = { 'm.ecore': FLEET_FILES['fleet.ecore'], 'r.ocl': 'context Truck inv a: spare = 0' };
  const model = await load(toInputs(files), { plugins: [{ name: 'p.mjs', features: { 'Truck::spare': () => 0 } }] });
  await t.throwsAsync(find(model), { message: /Truck::spare is computed by the plugin p.mjs/ });
});

test('--plugin works with --each, and an exception is located in the plugin', async (t) => {
  const cwd = createTempDirectory({
    ...FLEET_FILES,
    'other.xmi': buildInstance('Fleet', '<trucks name="solo" cargo="3"/>'),
    'rules.ocl': 'context Truck inv a: spare >= 0',
    'my plugin.mjs': "export default { features: { 'Truck::spare': (self) => 10 - self.cargo } };",
    'throws.mjs': "export default { features: {\n'Truck::spare': (self) =>\nJSON.parse(self.name) } };",
    'text.mjs': "export default { features: {\n'Truck::spare': (self) => self.name } };",
    'broken.mjs': "\nthrow new Error('no');",
  });
  const validate = async (...args: string[]) =>
    JSON.parse((await runOclkit(['validate', '.', '--format=json', ...args], { cwd })).stdout);
  t.like((await validate('--each', '--plugin', 'my plugin.mjs')).constraints, [{ checked: 4, failed: 1 }]);
  const [error] = (await validate('--plugin', 'throws.mjs')).errors;
  t.like(error, { file: 'throws.mjs', line: 3 });
  t.regex(error.message, /^Truck::a could not be checked. Truck::spare threw for .*SyntaxError/);
  t.like((await validate('--plugin', 'text.mjs')).errors, [{ file: 'text.mjs', line: 2 }]);
  t.like((await validate('--plugin', 'broken.mjs')).errors, [{ file: 'broken.mjs', line: 2 }]);
  t.like((await validate('--plugin', 'absent.mjs')).errors, [{ file: 'absent.mjs' }]);
});

test('the workers of --each load the plugin', async (t) => {
  const instances = Array.from({ length: 600 }, (_, index) => [`fleet${index}.xmi`, FLEET_FILES['fleet.xmi']]);
  const cwd = createTempDirectory({
    ...Object.fromEntries(instances),
    'fleet.ecore': FLEET_FILES['fleet.ecore'],
    'rules.ocl': 'context Truck inv a: spare >= 0',
    'plugin.mjs': "export default { features: { 'Truck::spare': (self) => 10 - self.cargo } };",
  });
  const { stdout } = await runOclkit(['validate', '.', '--each', '--format=json', '--plugin=plugin.mjs'], { cwd });
  t.like(JSON.parse(stdout).constraints, [{ checked: 1800, failed: 600 }]);
});

test('Complete OCL and a plugin override a stored feature in a subclass, as a Java getter can', async (t) => {
  const files = {
    'fleet.ecore': FLEET_FILES['fleet.ecore'].replace('name="name"', '$& lowerBound="1"'),
    'fleet.xmi': buildInstance('Fleet', '<trucks name="idle"/>', '<trucks xsi:type="m:Tanker"/>'),
  };
  t.like((await load(toInputs(files))).validate().structural, [{ feature: 'name' }]);
  for (const model of [
    await load(toInputs({ ...files, 'r.ocl': "context Tanker::name : String derive: 'tanker'" })),
    await load(toInputs(files), { plugins: [{ features: { 'Tanker::name': () => 'tanker' } }] }),
  ]) {
    t.like(model.validate(), { valid: true, structural: [] });
    t.deepEqual(model.evaluate('trucks.name', { self: '/' }).value, ['idle', 'tanker']);
  }
});
