import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout } from 'node:timers/promises';
import test from 'ava';
import { load, open } from '../../lib/index.js';
import { LIMITS } from '../../metamodel/support/limits.js';
import { CLI_PATH, runOclkit, runProcess } from '../support/command.js';
import { createTempDirectory, PROJECT_ROOT } from '../support/directories.js';
import {
  buildEAttribute,
  buildEClass,
  buildEDataType,
  buildEPackage,
  buildEReference,
  buildInstance,
} from '../support/ecore-text.js';
import { GRAPH } from '../support/graph.js';

test('docs/limits.md lists exactly the values in LIMITS', (t) => {
  const rows = readFileSync(join(PROJECT_ROOT, 'docs/limits.md'), 'utf8').matchAll(/^\| `(\w+)` \| ([\d,]+) \|/gm);
  t.deepEqual(
    Object.fromEntries([...rows].map(([, name, limit]) => [name, Number(limit.replaceAll(',', ''))])),
    LIMITS,
  );
});

test('characters() throws on a string longer than the collection size limit', async (t) => {
  const model = await load([]);
  const huge = "Sequence{1..27}->iterate(n; s : String = 'ab' | s + s)";
  t.throws(() => model.evaluate(`${huge}.characters()`), { message: /more than 16,000,000 elements/ });
});

test('validate reports a rule that exceeds the heap limit and still checks the next rule', async (t) => {
  const rules = `context Node
    inv greedy: let all = Sequence{1..100000}->collectNested(n | Sequence{n..n + 9999}) in all = all->reverse()
    inv modest: Sequence{1..200000}->collect(n | n.toString())->reverse()->first() = '1'`;
  const cwd = createTempDirectory({ [GRAPH.name]: GRAPH.text, 'g.xmi': buildInstance('Node', ''), 'r.ocl': rules });
  const { stdout } = await runProcess(
    process.execPath,
    ['--max-old-space-size=100', CLI_PATH, 'validate', '.', '--format=json'],
    { cwd },
  );
  const { errors, violations } = JSON.parse(stdout);
  t.regex(errors[0].message, /greedy.*more memory than Node's heap of 100 MB/);
  t.like(violations, [{ constraint: 'Node::modest' }]);
});

test('validate reports an error for a model that exceeds the heap limit', async (t) => {
  const metamodel = buildEPackage(
    buildEClass('Text', {}, buildEAttribute('lines', 'EString', { upperBound: -1, unique: false })),
  );
  const lines = Array.from({ length: 60_000 }, (_, n) => `<lines>${String(n).padEnd(1000, '.')}</lines>`);
  const cwd = createTempDirectory({ 'm.ecore': metamodel, 't.xmi': buildInstance('Text', lines.join('\n')) });
  const { stdout } = await runProcess(
    process.execPath,
    ['--max-old-space-size=50', CLI_PATH, 'validate', '.', '--format=json'],
    { cwd },
  );
  const { errors, valid } = JSON.parse(stdout);
  t.falsy(valid);
  t.regex(errors[0].message, /The model needs more memory than Node's heap of 50 MB/);
});

test('a model with objects of 1,200 classes can be loaded, edited and validated', async (t) => {
  const names = Array.from({ length: 1200 }, (_, n) => `C${n}`);
  const classes = names.map((name) =>
    buildEClass(
      name,
      { eSuperTypes: '#//Part' },
      buildEAttribute('size', 'EInt'),
      buildEReference('peers', 'Part', { upperBound: -1 }),
    ),
  );
  const root = buildEClass('Part', {}, buildEReference('parts', 'Part', { containment: true, upperBound: -1 }));
  const parts = names.map((name, n) => `<parts xsi:type="m:${name}" size="${n}" peers="//@parts.0"/>`);
  const model = await load([
    { name: 'm.ecore', text: buildEPackage(root, ...classes) },
    { name: 'm.xmi', text: buildInstance('Part', parts.join('')) },
  ]);
  const next = model.edit((draft) => {
    draft.object('//@parts.1199').size = 7;
    draft.destroy(draft.object('//@parts.0'));
  });
  const query = 'C1199.allInstances()->collect(size + peers->size())->sum()';
  t.deepEqual([model.evaluate(query).value, next.evaluate(query).value], [1200, 7]);
  t.true(next.validate().valid);
});

test('open reports an unresolved id at the column of its object when objects share a line', async (t) => {
  const text = buildInstance('Node', '<children/><children next="nobody"/>');
  t.like((await open([GRAPH, { name: 'g.xmi', text }])).errors, [{ line: 2, column: 12 }]);
});

const BACKTRACKING_INPUT = 'a'.repeat(60);

test('the validate timeout stops catastrophic backtracking in a data type pattern', async (t) => {
  const code = buildEDataType('Code', 'java.lang.String', { pattern: '(a+)+b' });
  const model = await load([
    { name: 'm.ecore', text: buildEPackage(code, buildEClass('Box', {}, buildEAttribute('code', 'Code'))) },
    { name: 'm.xmi', text: buildInstance('Box', `<code>${BACKTRACKING_INPUT}</code>`) },
  ]);
  const { valid, errors } = model.validate({ timeout: 50 });
  t.false(valid);
  t.regex(errors[0].message, /structure could not be checked.* Code.*stopped/);
});

test('--timeout stops catastrophic backtracking in a SOIL expression', async (t) => {
  const cwd = createTempDirectory({
    'm.use': 'model M class A end',
    's.soil': `!new A\n!x := '${BACKTRACKING_INPUT}'.split('(a+)+b')`,
  });
  const { status, stderr } = await runOclkit(['validate', '.', '--timeout', '0.1'], { cwd });
  t.is(status, 2);
  t.regex(stderr, /^s.soil:2:.*stopped after 0.1 s/);
});

// For a longer run, set FUZZ_EXPRESSIONS=100000.
test('evaluate keeps the heap bounded over thousands of distinct expressions', async (t) => {
  const count = Number(process.env.FUZZ_EXPRESSIONS ?? 3000);
  const program = String.raw`
    const model = await (await import('oclkit')).load([]);
    const measureHeap = (from, to) => {
      for (let n = from; n < to; n++) {
        model.evaluate("let v# = Tuple{p# = 'a#'} in Set{v#}->exists(p#.size() > #)".replaceAll('#', n));
      }
      gc();
      gc();
      return process.memoryUsage().heapUsed;
    };
    const warm = measureHeap(0, 1500);
    console.log(measureHeap(1500, 1500 + ${count}) - warm);`;
  const flags = ['--expose-gc', '--no-compilation-cache', '--input-type=module'];
  const { stdout, stderr } = await runProcess(process.execPath, [...flags, '-e', program]);
  t.log(`${stdout.trim()} bytes more`);
  t.true(parseInt(stdout) < 1_500_000, stderr);
});

test('SIGINT during generate preserves the existing output file and prints no stack trace', async (t) => {
  const cwd = createTempDirectory({ 'big.xmi': 'earlier' });
  const args = [
    'generate',
    'instance',
    join(PROJECT_ROOT, 'samples/library/library.ecore'),
    '--objects=200000',
    '-o',
    'big.xmi',
  ];
  const child = spawn(process.execPath, [CLI_PATH, ...args], { cwd });
  let stderr = '';
  child.stderr.on('data', (text) => (stderr += text));
  const closed = once(child, 'close');
  while (readdirSync(cwd).length === 1 && child.exitCode === null) await setTimeout(2);
  child.kill('SIGINT');
  t.deepEqual(await closed, [null, 'SIGINT']);
  t.deepEqual([stderr, readdirSync(cwd), readFileSync(join(cwd, 'big.xmi'), 'utf8')], ['', ['big.xmi'], 'earlier']);
});
