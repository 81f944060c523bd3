import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import test from 'ava';
import { runOclkit } from '../../../support/command.js';
import { createTempDirectory } from '../../../support/directories.js';

const LIBRARY = ['samples/library/library.ecore', 'samples/library/library.ocl'];
const NETWORK = 'samples/network/network.use';
const DIAL =
  'model M class Dial attributes at : Integer end constraints context Dial inv low: at < 3 inv lower: at < 2';

test('find completes the partial network sample to a valid instance', async (t) => {
  const output = join(createTempDirectory(), 'complete.soil');
  t.is((await runOclkit(['find', NETWORK, 'samples/network/wanted.soil', '--output', output])).status, 0);
  t.is((await runOclkit(['validate', NETWORK, output])).status, 0);
  t.regex((await runOclkit(['eval', 'Layer2Link.allInstances().linkRedundancy', NETWORK, output])).stdout, /Bag\{2\}/);
});

test('find --count 2 writes numbered output files', async (t) => {
  const directory = createTempDirectory();
  await runOclkit(['find', ...LIBRARY, '--count', '2', '--output', join(directory, 'a.xmi')]);
  t.deepEqual(readdirSync(directory), ['a-1.xmi', 'a-2.xmi']);
  t.is((await runOclkit(['validate', ...LIBRARY, join(directory, 'a-2.xmi')])).status, 0);
});

test('find sets the exit status from the outcome, inverted with --follows', async (t) => {
  const cwd = createTempDirectory({ 'm.use': DIAL });
  const runFind = async (...args: string[]) => {
    const { status, stdout } = await runOclkit(['find', 'm.use', '--format', 'json', '--scope', 'Dial=1', ...args], {
      cwd,
    });
    return [status, JSON.parse(stdout).outcome];
  };
  t.deepEqual(await runFind('--scope', 'Integer=2..5', '--output', 'none.soil'), [1, 'none']);
  t.deepEqual(readdirSync(cwd), ['m.use']);
  t.deepEqual(await runFind('--follows', 'low', '--scope', 'Integer=0..5'), [0, 'none']);
  t.deepEqual(await runFind('--follows', 'lower'), [1, 'found']);
  t.deepEqual(await runFind('--scope', 'Dail=1'), [2, undefined]);
});

test('find writes XMI that opens without naming its metamodel', async (t) => {
  const output = join(createTempDirectory(), 'found.xmi');
  await runOclkit(['find', ...LIBRARY, '--output', output]);
  t.regex(readFileSync(output, 'utf8'), /xsi:schemaLocation="\S+ \.\.\S+\/samples\/library\/library\.ecore"/);
  t.is((await runOclkit(['eval', 'Library.allInstances()->size()', output])).stdout.trim(), '1 : Integer');
});

test('find takes its scope from a .properties file, and warns of an unknown key', async (t) => {
  const cwd = createTempDirectory({
    'm.use': DIAL,
    'm.properties': '\ufeffDial_min = 2\r\nDial_at = Set{1, 5}\r\nDail_max = 3',
  });
  const { stdout, stderr } = await runOclkit(['find', 'm.use', 'm.properties'], { cwd });
  t.is(stdout.match(/\.at := 1$/gm)?.length, 2);
  t.regex(stderr, /m\.properties:3:1.*Did you mean 'Dial_max'/);
});
