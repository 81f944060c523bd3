import { readFileSync } from 'node:fs';
import test from 'ava';
import { REFERENCE_PAGE } from './support/reference-page.js';

test('docs/ocl-library.md matches the output of npm run docs', (t) => {
  t.is(readFileSync('docs/ocl-library.md', 'utf8').replaceAll('\r\n', '\n'), REFERENCE_PAGE);
});
