// Passes names with a special meaning in JavaScript, XML, HTML or a terminal through every command that outputs them.
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import test from 'ava';
import { XMLValidator } from 'fast-xml-parser';
import { runOclkit } from '../support/command.js';
import { createTempDirectory } from '../support/directories.js';
import {
  buildEAttribute,
  buildEClass,
  buildElement,
  buildEPackage,
  buildEReference,
  buildInstance,
} from '../support/ecore-text.js';

const NAMES = ['__proto__', 'constructor', 'a"b', '*/', '${x}', '</script>', '`;\u2028', ']]>', '\u009b2J'];
const TAGS = NAMES.slice(0, 2);

const literals = NAMES.map((name, value) => buildElement('eLiterals', { name, value }));
const cwd = createTempDirectory({
  'm.ecore': buildEPackage(
    buildEClass('Root', {}, buildEReference('items', 'Item', { upperBound: -1, containment: true })),
    buildEClass(
      'Item',
      {},
      buildEAttribute('name', 'EString'),
      ...NAMES.map((name) => buildEAttribute(name, 'EString')),
    ),
    buildElement('eClassifiers', { 'xsi:type': 'ecore:EEnum', name: 'Kind' }, ...literals),
    ...NAMES.map((name) => buildEClass(name, { eSuperTypes: '#//Item' }, buildEAttribute('kind', 'Kind'))),
  ),
  'm.ocl': NAMES.map(
    (name) => `context _'${name}' inv _'${name}'('${name}\\u001b[2J'): self._'${name}' = '${name}' and kind <> null`,
  ).join('\n'),
  'none.xmi': buildInstance('Root'),
  'm.xmi': buildInstance(
    'Root',
    ...NAMES.flatMap((name) =>
      TAGS.map((tag) => buildElement('items', { 'xsi:type': `m:${tag}`, name, kind: name, [tag]: name })),
    ),
  ),
});

const MODEL = ['m.ecore', 'm.ocl'];

/**
 * Runs oclkit and returns its stdout. Throws if the status is not `expectedStatus` or the output has control
 * characters.
 */
async function runCommand(expectedStatus: number, ...args: string[]): Promise<string> {
  const result = await runOclkit(args, { cwd });
  if (result.status !== expectedStatus || /(?!\n)\p{Cc}/u.test(result.stdout + result.stderr))
    throw new Error(JSON.stringify(result));
  return result.stdout;
}

test('validate, diff and metrics escape special names in every report format', async (t) => {
  const getReport = (format: string) => runCommand(1, 'validate', ...MODEL, 'm.xmi', '--explain', '--format', format);
  t.regex(await getReport('text'), /constructor '<\/script>'/);
  t.like(JSON.parse(await getReport('json')).violations.at(-1), { label: `constructor '${NAMES.at(-1)}'` });
  t.is(JSON.parse(await getReport('sarif')).runs[0].results.length, 2 * NAMES.length - 2);
  t.true(XMLValidator.validate(await getReport('junit')));
  t.regex(await runCommand(1, 'diff', 'm.ecore', 'm.xmi', '--pre', 'none.xmi'), /\\u009b2J/);
  t.regex(await runCommand(0, 'metrics', ...MODEL), /\\u009b2J/);
});

test('convert round-trips a model with special names', async (t) => {
  await runCommand(0, 'convert', 'm.ecore', 'm.xmi', '-o', 'saved.xmi');
  t.regex(await runCommand(0, 'diff', 'm.ecore', 'saved.xmi', '--pre', 'm.xmi'), /No differences/);
});

test('generate constraints produces valid OCL for a metamodel with special names', async (t) => {
  await runCommand(0, 'generate', 'constraints', 'm.ecore', '--count', '40', '-o', 'random.ocl');
  t.like(JSON.parse(await runCommand(0, 'validate', 'm.ecore', 'random.ocl', '--format', 'json')), { valid: true });
});

test('generate instance produces valid XMI for a metamodel with special names', async (t) => {
  await runCommand(0, 'generate', 'instance', 'm.ecore', '-o', 'random.xmi');
  t.regex(await runCommand(0, 'validate', 'm.ecore', 'random.xmi'), /^Valid.* 100 objects/);
});

test('compile produces working contracts for a metamodel with special names', async (t) => {
  await runCommand(0, 'compile', ...MODEL, '-o', 'contracts.mjs');
  const runtime = JSON.stringify(import.meta.resolve('oclkit/runtime'));
  const code = readFileSync(join(cwd, 'contracts.mjs'), 'utf8').replace(/["']oclkit\/runtime["']/g, runtime);
  const { check } = await import(`data:text/javascript,${encodeURIComponent(code)}`);
  for (const name of NAMES) {
    t.like(check(name, { [name]: 'other', kind: name }), [{ constraint: `${name}::${name}` }]);
    t.deepEqual(check(name, { [name]: name, kind: name }), []);
  }
});
