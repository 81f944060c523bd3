import test from 'ava';
import { runOclkit } from '../../../support/command.js';
import { buildItem, createShopDirectory, SHOP_FILES } from '../../../support/shop.js';

const shop = createShopDirectory([buildItem('Nut', 1), buildItem('Saw', 30)]);
const parseJsonLines = (stdout: string) =>
  stdout
    .trimEnd()
    .split('\n')
    .map((line) => JSON.parse(line));

test('eval prints the value and its type, with or without input files', async (t) => {
  t.deepEqual(await runOclkit(['eval', 'Set{2, 1}']), { status: 0, stdout: 'Set{1, 2} : Set(Integer)\n', stderr: '' });
  t.is((await runOclkit(['eval', 'price', ...SHOP_FILES, '--self', 'Saw'], shop)).stdout, '30 : Integer\n');
  t.is((await runOclkit(['eval', '--', '-1.abs()'])).status, 0);
  t.deepEqual(JSON.parse((await runOclkit(['eval', '1 / 0', '--format', 'json'])).stdout), {
    value: 'invalid',
    type: 'Real',
  });
});

test('eval --self accepts the display name of an object', async (t) => {
  const files = ['samples/library/library.ecore', 'samples/library/valid.xmi'];
  t.like(await runOclkit(['eval', 'shelfMark', '--self', 'Emma', ...files]), { stdout: "'AUS-1' : String\n" });
});

test('eval exits with 2 for an invalid expression and prints an excerpt or a JSON error', async (t) => {
  const args = ['eval', 'Item.allInstances().prize', ...SHOP_FILES];
  const { status, stdout, stderr } = await runOclkit(args, shop);
  t.deepEqual({ status, stdout }, { status: 2, stdout: '' });
  t.regex(stderr, /:1:21: error: .*'price'.*\n {4}Item.allInstances\(\).prize\n {24}\^{5}\n$/);
  t.like(JSON.parse((await runOclkit([...args, '--format', 'json'], shop)).stdout), {
    errors: [{ line: 1, column: 21 }],
  });
});

test('eval reports an invalid rule as a warning and exits with 0', async (t) => {
  const result = await runOclkit(
    ['eval', 'Item.allInstances()->size()', ...SHOP_FILES],
    createShopDirectory([], 'context Item inv: prize > 0'),
  );
  t.like(result, { status: 0, stdout: '0 : Integer\n' });
  t.regex(result.stderr, /^rules.ocl:1:19: warning: /);
});

test('eval prints no value and exits with 2 when an input has errors', async (t) => {
  const result = await runOclkit(
    ['eval', 'Item.allInstances()->size()', ...SHOP_FILES],
    createShopDirectory(['<items price="dear"/>']),
  );
  t.like(result, { status: 2, stdout: '' });
  t.regex(result.stderr, /^shop.xmi:2.*: error: .*dear/);
});

test('eval --batch prints one result or error per line, in order', async (t) => {
  const lines = [
    '{"expression": "name"}',
    '{"expression": "name", "self": "Nut"}',
    '',
    '{"expression": "1 +"}',
    '{oops',
    'null',
  ];
  const { status, stdout } = await runOclkit(['eval', '--batch', '-', '--self', 'Saw', ...SHOP_FILES], {
    ...shop,
    input: lines.join('\n'),
  });
  const [first, second, ...failures] = parseJsonLines(stdout);
  t.is(status, 2);
  t.deepEqual(
    [first, second],
    [
      { value: "'Saw'", type: 'String' },
      { value: "'Nut'", type: 'String' },
    ],
  );
  t.is(failures.length, 3);
  t.truthy(failures[0].error);
  t.regex(failures[1].error, /^standard input:5: The line is not JSON/);
  t.regex(failures[2].error, /^standard input:6: Write a query as/);
});

test('eval --batch reads UTF-16 with a BOM and CRLF', async (t) => {
  const queries = Buffer.from('\ufeff{"expression": "\'é\'"}\r\n{"expression": "2"}\r\n', 'utf16le');
  const { status, stdout } = await runOclkit(
    ['eval', '--batch', 'q.jsonl'],
    createShopDirectory([], '', { 'q.jsonl': queries }),
  );
  t.is(status, 0);
  t.deepEqual(
    parseJsonLines(stdout).map(({ value }) => value),
    ["'é'", '2'],
  );
});

test('eval escapes terminal control characters in a value', async (t) => {
  t.is((await runOclkit(['eval', "'\\u001b[2J\\u009b'"])).stdout.toLowerCase(), "'\\u001b[2j\\u009b' : string\n");
});
