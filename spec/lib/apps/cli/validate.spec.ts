import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { text } from 'node:stream/consumers';
import test from 'ava';
import { CLI_PATH, runOclkit } from '../../../support/command.js';
import { createTempDirectory } from '../../../support/directories.js';
import {
  buildAnnotation,
  buildEAttribute,
  buildEClass,
  buildEPackage,
  buildInstance,
} from '../../../support/ecore-text.js';
import { buildItem, createShopDirectory, SHOP_FILES } from '../../../support/shop.js';

const getLastLine = (output: string) => output.trimEnd().split('\n').at(-1);
const createExpensiveItems = (count: number) =>
  Array.from({ length: count }, (_, index) => buildItem(`i${index}`, 100));

test('validate exits with 0 and prints the rule and object counts for a valid model', async (t) => {
  const result = await runOclkit(['validate', ...SHOP_FILES], createShopDirectory([buildItem('Nut', 1)]));
  t.deepEqual(result, { status: 0, stdout: 'Valid. 1 rule ran on 2 objects.\n', stderr: '' });
});

test('validate exits with 1 and groups violations by rule, with object names and lines', async (t) => {
  const { status, stdout } = await runOclkit(
    ['validate', ...SHOP_FILES],
    createShopDirectory([buildItem('Nut', 1), buildItem('Saw', 100)]),
  );
  t.is(status, 1);
  t.regex(
    stdout,
    /^error Item::cheap fails on 1 of 2 objects\n {2}\| price < 100 {2}-- rules.ocl:1\n {2}shop.xmi:3 {2}Item 'Saw'/,
  );
  t.is(getLastLine(stdout), 'Invalid: 1 violation. 1 rule ran on 3 objects.');
});

test('validate lists 10 violations in text and all in JSON, and --limit does not affect the counts', async (t) => {
  const shop = createShopDirectory(createExpensiveItems(25));
  const getReport = async (...options: string[]) =>
    (await runOclkit(['validate', ...SHOP_FILES, ...options], shop)).stdout;
  t.is((await getReport()).match(/Item 'i/g)?.length, 10);
  t.regex(await getReport('--limit', '3'), /and 22 more; --limit 25 lists all/);
  t.is(JSON.parse(await getReport('--format', 'json')).violations.length, 25);
  t.like(JSON.parse(await getReport('--format', 'json', '--limit', '0')), {
    valid: false,
    violations: { length: 0 },
    constraints: [{ failed: 25 }],
  });
});

test('validate exits with 2 and prints an excerpt for an invalid rule, and checks the other rules', async (t) => {
  const shop = createShopDirectory(
    createExpensiveItems(1),
    'context Item inv cheap: price < 100\ncontext Item inv typo: prize > 0',
  );
  const { status, stdout, stderr } = await runOclkit(['validate', ...SHOP_FILES], shop);
  t.is(status, 2);
  t.regex(
    stderr,
    /^rules.ocl:2:24: error: .*Did you mean 'price'\?\n {4}context Item inv typo: prize > 0\n {27}\^{5}\n$/,
  );
  t.regex(getLastLine(stdout)!, /^Faulty input: 1 error and 1 violation\./);
});

test('validate --format json puts a missing file in the errors of the report', async (t) => {
  const { status, stdout, stderr } = await runOclkit(['validate', 'missing.ecore', '--format', 'json']);
  t.like(
    { status, stderr, report: JSON.parse(stdout) },
    { status: 2, stderr: '', report: { valid: false, errors: [{ file: 'missing.ecore' }] } },
  );
});

test('validate states unchecked rules and empty input in the summary line', async (t) => {
  const javaConstraint = buildAnnotation('http://www.eclipse.org/emf/2002/Ecore', { constraints: 'audited' });
  const cwd = createTempDirectory({
    'm.ecore': buildEPackage(buildEClass('Root', {}, javaConstraint, buildEAttribute('name', 'EString'))),
    'one.xmi': buildInstance('Root'),
    'none.xmi': '<xmi:XMI xmlns:xmi="http://www.omg.org/XMI"/>',
  });
  const { stdout } = await runOclkit(['validate', 'm.ecore', 'one.xmi'], { cwd });
  t.regex(stdout, /^not checked Root::audited/);
  t.is(
    getLastLine(stdout),
    'Valid. No rule ran: only the structure of 1 object was checked. 1 rule could not be checked.',
  );
  t.is(
    getLastLine((await runOclkit(['validate', 'm.ecore', 'none.xmi'], { cwd })).stdout),
    'No objects. Nothing was checked.',
  );
});

test('validate exits with 0 when all violations have warning severity', async (t) => {
  const shop = createShopDirectory(
    createExpensiveItems(1),
    "context Item inv cheap: Tuple{status = price < 100, severity = 1, message = 'Dear.'}.status",
  );
  const { status, stdout } = await runOclkit(['validate', ...SHOP_FILES], shop);
  t.is(status, 0);
  t.regex(stdout, /^warning Item::cheap[^]*Item 'i0': Dear\.\n.*\n\nValid, with 1 warning\./);
});

test('validate escapes control characters and newlines from a model in every format', async (t) => {
  const shop = createShopDirectory(
    [buildItem('a\u009b2J\u202e\nValid.', 100)],
    "context Item inv cheap('\\u001b[2J'): price < 100",
  );
  for (const format of ['text', 'json', 'sarif', 'junit']) {
    const { stdout } = await runOclkit(['validate', ...SHOP_FILES, '--format', format], shop);
    t.regex(stdout, /a\\u009b2J\\u202e.*\\u001b\[2J/, format);
    t.notRegex(stdout, /(?!\n)\p{Cc}|\u202e|^Valid/mu, format);
  }
});

test('validate prints color with FORCE_COLOR but not with CI alone', async (t) => {
  const hasColor = async (env: Record<string, string>) =>
    (await runOclkit(['validate', ...SHOP_FILES], { ...createShopDirectory([]), env })).stdout.includes('\u001b[');
  t.false(await hasColor({ CI: 'true' }));
  t.true(await hasColor({ FORCE_COLOR: '1' }));
});

test('validate --profile prints the time of each rule', async (t) => {
  const { stdout } = await runOclkit(
    ['validate', ...SHOP_FILES, '--profile'],
    createShopDirectory(createExpensiveItems(3)),
  );
  t.regex(stdout, /\d\.\d +3 {2}Item::cheap\nload \d.* rules \d/);
});

test('validate --timeout stops a slow rule and names it', async (t) => {
  const slowExpression =
    'Sequence{1..1000000}->forAll(a | Sequence{1..1000000}->forAll(b | a * b + price <> a - b - 7))';
  const { status, stderr } = await runOclkit(
    ['validate', ...SHOP_FILES, '--timeout', '0.2'],
    createShopDirectory(createExpensiveItems(1), `context Item inv slow: ${slowExpression}`),
  );
  t.is(status, 2);
  t.regex(stderr, /Item::slow/);
});

test('validate --output writes the report without leftover files, and exits with 2 for a missing directory', async (t) => {
  const shop = createShopDirectory(createExpensiveItems(1));
  t.like(await runOclkit(['validate', ...SHOP_FILES, '--format', 'json', '--output', 'out.json'], shop), {
    status: 1,
    stdout: '',
  });
  t.is(JSON.parse(readFileSync(join(shop.cwd, 'out.json'), 'utf8')).violations.length, 1);
  t.deepEqual(readdirSync(shop.cwd).sort(), [...SHOP_FILES, 'out.json'].sort());
  t.like(await runOclkit(['validate', ...SHOP_FILES, '--output', 'no/out.txt'], shop), {
    status: 2,
    stderr: 'no/out.txt: error: The file cannot be written: no such file or directory.\n',
  });
});

test('validate keeps its exit status and prints no stack trace when stdout closes early', async (t) => {
  const child = spawn(
    process.execPath,
    [CLI_PATH, 'validate', ...SHOP_FILES, '--format', 'json'],
    createShopDirectory(createExpensiveItems(5000)),
  );
  child.stdout.once('data', () => child.stdout.destroy());
  const [stderr, [status]] = await Promise.all([text(child.stderr), once(child, 'exit')]);
  t.deepEqual({ stderr, status }, { stderr: '', status: 1 });
});

test('validate --output exits with 2 instead of overwriting an input', async (t) => {
  const shop = createShopDirectory([buildItem('Nut', 1)]);
  const { status, stderr } = await runOclkit(['validate', ...SHOP_FILES, '-o', './shop.xmi'], shop);
  t.is(status, 2);
  t.regex(stderr, /This is an input/);
  t.regex(readFileSync(join(shop.cwd, 'shop.xmi'), 'utf8'), /Nut/);
});
