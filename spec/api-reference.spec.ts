import { readFileSync } from 'node:fs';
import test from 'ava';
import { findUndocumentedSymbols, formatApiReference } from './support/api-reference.js';

test('docs/api.md matches the TSDoc of the entry points (run `npm run docs` to update it)', (t) => {
  t.is(readFileSync('docs/api.md', 'utf8').replaceAll('\r\n', '\n'), formatApiReference());
});

test('every export and public member of the API has a TSDoc summary', (t) => {
  t.deepEqual(findUndocumentedSymbols(), []);
});
