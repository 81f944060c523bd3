import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import test from 'ava';
import { runOclkit } from '../../../support/command.js';
import { createTempDirectory, PROJECT_ROOT } from '../../../support/directories.js';

const LIBRARY = join(PROJECT_ROOT, 'samples/library/library.ecore');

test('generate constraints applies --spec and writes a manifest of the conflicts', async (t) => {
  const cwd = createTempDirectory({ 'spec.json': '\uFEFF{"count": 99, "size": 12,\r\n"conflicts": 1}' });
  const args = ['generate', 'constraints', LIBRARY, '--spec', 'spec.json', '--count', '4', '--output', 'my rules.ocl'];
  t.like(await runOclkit(args, { cwd }), { status: 0, stderr: '' });
  const { expressions } = JSON.parse(
    (await runOclkit(['metrics', LIBRARY, 'my rules.ocl', '--format=json'], { cwd })).stdout,
  );
  const generated = expressions.filter(({ file }) => file === 'my rules.ocl');
  t.deepEqual(
    generated.map(({ size }) => size),
    [12, 12, 12, 12],
  );
  const { conflicts } = JSON.parse(readFileSync(join(cwd, 'my rules.manifest.json'), 'utf8'));
  t.is(generated.filter(({ name }) => conflicts[0].constraints.includes(name)).length, 2);
});

test('generate constraints exits with 2 and names the file for an invalid --spec', async (t) => {
  const cwd = createTempDirectory({ 'a.json': '{"size": ', 'b.json': '{"sise": 3}' });
  for (const [file, message] of [
    ['a.json', /a\.json[^]*not JSON/],
    ['b.json', /b\.json[^]*Did you mean 'size'/],
  ] as const) {
    const { status, stderr } = await runOclkit(['generate', 'constraints', LIBRARY, '--spec', file], { cwd });
    t.is(status, 2);
    t.regex(stderr, message);
  }
});

test('generate instance writes the requested number of objects without structural violations', async (t) => {
  const cwd = createTempDirectory();
  t.is(
    (await runOclkit(['generate', 'instance', LIBRARY, '--objects', '300', '--output', 'a.xmi'], { cwd })).status,
    0,
  );
  const { stdout } = await runOclkit(['validate', LIBRARY, 'a.xmi', '--format=json'], { cwd });
  t.like(JSON.parse(stdout), { objects: 300, structural: [], errors: [] });
});
