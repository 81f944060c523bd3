import { createRequire } from 'node:module';
import Ajv from 'ajv';
import test from 'ava';
import { XMLParser, XMLValidator } from 'fast-xml-parser';
import { runOclkit } from '../../../support/command.js';
import { buildInstance } from '../../../support/ecore-text.js';
import { buildItem, createShopDirectory } from '../../../support/shop.js';

const require = createRequire(import.meta.url);
const validateSarif = new Ajv({ schemaId: 'id', format: 'full', meta: false })
  .addMetaSchema(require('ajv/lib/refs/json-schema-draft-04.json'))
  .compile(require('@microsoft/jest-sarif/lib/schemas/sarif-2.1.0-rtm.5.json'));

const RULES = `context Item
inv cheap: price < 100
inv notFree: price > 0
inv modest: Tuple{status = price < 50, severity = 1, message = 'Dear.'}.status
inv typo: prize > 0`;

const shop = createShopDirectory([], RULES, {
  'my shop #1.xmi': buildInstance('Shop', buildItem('<Saw> & "]]>', 100), '<items price="1"/>'),
});
const getReport = async (format: string, ...options: string[]) =>
  (await runOclkit(['validate', 'shop.ecore', 'rules.ocl', 'my shop #1.xmi', '--format', format, ...options], shop))
    .stdout;

test('the SARIF report conforms to its schema and has the location of every finding', async (t) => {
  const log = JSON.parse(await getReport('sarif'));
  t.true(validateSarif(log), JSON.stringify(validateSarif.errors));
  const [{ results, invocations, tool }] = log.runs;
  const rows = results.map(({ ruleId, level, locations: [{ physicalLocation: location }] }) => [
    ruleId,
    level,
    location.artifactLocation.uri,
    location.region.startLine,
  ]);
  t.deepEqual(rows, [
    ['input', 'error', 'rules.ocl', 5],
    ['structure/multiplicity', 'error', 'my%20shop%20%231.xmi', 3],
    ['Item::cheap', 'error', 'my%20shop%20%231.xmi', 2],
    ['Item::modest', 'warning', 'my%20shop%20%231.xmi', 2],
  ]);
  t.true(results.every(({ ruleId }) => tool.driver.rules.some(({ id }) => id === ruleId)));
  t.false(invocations[0].executionSuccessful);
});

test('the SARIF report has a result for violations that --limit omits', async (t) => {
  const log = JSON.parse(await getReport('sarif', '--limit', '0'));
  t.true(validateSarif(log));
  t.like(log.runs[0].results[2], {
    ruleId: 'Item::cheap',
    level: 'error',
    message: { text: 'Violations not listed: 1.' },
  });
});

test('the SARIF report escapes braces and brackets in messages', async (t) => {
  const shopWithBrackets = createShopDirectory(
    [buildItem('Set{0} [a](b)', 100)],
    'context Item inv cheap: price < 100',
  );
  const { stdout } = await runOclkit(
    ['validate', 'shop.ecore', 'rules.ocl', 'shop.xmi', '--format', 'sarif'],
    shopWithBrackets,
  );
  t.true(JSON.parse(stdout).runs[0].results[0].message.text.startsWith(String.raw`Item 'Set{{0}} \[a\](b)'`), stdout);
});

test('the JUnit report has a test case for the input, the structure and each rule', async (t) => {
  const xml = await getReport('junit');
  t.true(XMLValidator.validate(xml));
  const { testsuites } = new XMLParser({ ignoreAttributes: false, attributeNamePrefix: '' }).parse(xml);
  t.like(testsuites, { tests: '5', failures: '2', errors: '1' });
  const [input, structure, cheap, notFree, modest] = testsuites.testsuite.flatMap(({ testcase }) => testcase);
  t.regex(input.error['#text'], /^rules.ocl:5:11: .*prize/);
  t.regex(structure.failure['#text'], /^my shop #1.xmi:3: Item: 'name' is required/);
  t.regex(cheap.failure['#text'], /^my shop #1.xmi:2: Item '<Saw> & "]]>'/);
  t.deepEqual(Object.keys(notFree), ['name', 'classname', 'time']);
  t.like(modest, { failure: undefined, name: 'Item::modest' });
  t.regex(modest['system-out'], /Dear\./);
});

test('the GitHub report has an escaped workflow command for each finding', async (t) => {
  const project = createShopDirectory([], String.raw`context Item inv cheap('100%\n::error::x'): price < 100`, {
    'a,b.xmi': buildInstance('Shop', buildItem('Saw', 100)),
  });
  const { status, stdout } = await runOclkit(['validate', 'shop.ecore', 'rules.ocl', 'a,b.xmi', '--format', 'github'], {
    ...project,
    env: { GITHUB_WORKSPACE: project.cwd },
  });
  t.is(status, 1);
  t.regex(
    stdout,
    /^::error file=a%2Cb.xmi,line=2,title=Item%3A%3Acheap::Item 'Saw': 100%25%0A::error::x%0A.*price.*\nInvalid.*\n$/,
  );
});

test('a SARIF result has its cause, and a fingerprint that does not change when the object moves', async (t) => {
  const getResult = async (items: string[]) =>
    JSON.parse((await runOclkit(['validate', '.', '--format', 'sarif'], createShopDirectory(items))).stdout).runs[0]
      .results[0];
  const result = await getResult([buildItem('Saw', 100)]);
  t.regex(result.message.text, /`price` is 100/);
  t.deepEqual(
    (await getResult([buildItem('Axe', 1), buildItem('Saw', 100)])).partialFingerprints,
    result.partialFingerprints,
  );
  t.notDeepEqual((await getResult([buildItem('Axe', 100)])).partialFingerprints, result.partialFingerprints);
});

test('the SARIF report has at most 25,000 results, keeps the smaller rule whole, and says what it omits', async (t) => {
  const items = [...Array(25_100).fill(buildItem('Saw', 100)), buildItem('Axe', 0)];
  const project = createShopDirectory(items, 'context Item inv cheap: price < 100 inv notFree: price > 0');
  const { stdout, stderr } = await runOclkit(['validate', '.', '--format', 'sarif'], project);
  const [{ results }] = JSON.parse(stdout).runs;
  t.true(results.length <= 25_000);
  t.is(results.at(-1).ruleId, 'Item::notFree');
  const omittedCount = 25_101 - (results.length - 1);
  t.is(results.at(-2).message.text, `Violations not listed: ${omittedCount}.`);
  t.regex(stderr, new RegExp(`25,000.* omits ${omittedCount} of`));
});
