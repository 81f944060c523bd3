import test from 'ava';
import fc from 'fast-check';
import { formatDocument, formatExpression, OclError } from '../../../../lib/index.js';
import { parseExpression } from '../../../../lib/ocl/syntax/expression-grammar.js';
import { printExpression } from '../../../../lib/ocl/syntax/printer/format.js';
import { createOclText } from '../../../../metamodel/support/source.js';

const parseText = (text: string, syntaxOptions = {}) =>
  parseExpression(createOclText({ name: '', text }), syntaxOptions);
const reprintExpression = (text: string, syntaxOptions = {}) =>
  printExpression(parseText(text, syntaxOptions), { syntaxOptions });
const formatRules = (text: string, width?: number) => formatDocument({ name: 'rules.ocl', text }, { width });
const serializeWithoutOffsets = (tree: object) =>
  JSON.stringify(tree, (key, value) => (key === 'start' || key === 'end' ? undefined : value));

/** Arbitrary for fully parenthesized OCL expressions with a space between all tokens. */
const { expression } = fc.letrec<{ expression: string }>((tie) => {
  const [subexpression, operators] = [
    tie('expression'),
    fc.constantFrom(...'and or xor implies = <> < >= + - * /'.split(' ')),
  ];
  const createFormArbitrary = (text: string) =>
    fc
      .tuple(subexpression, subexpression, subexpression, operators)
      .map((parts) => text.replace(/%(\d)/g, (_, index) => (index < 3 ? `( ${parts[index]} )` : parts[index])));
  const forms = [
    '%0 %3 %1',
    '%0 %3 %1 %3 %2',
    'not %0',
    '- %0',
    '%0 . a',
    '%0 ?. f ( %1 , %2 )',
    'let v : T = %0 , w = %1 in %2',
  ];
  forms.push(
    'if %0 then %1 else %2 endif',
    '%0 -> select ( x | %1 ) -> size ( )',
    '%0 -> iterate ( x ; r : T = %1 | %2 )',
  );
  forms.push('Set { %0 .. %1 , %2 }', 'Tuple { a = %0 }', 'Map { %0 with %1 }', 'q [ %0 ] @ pre');
  const leaf = fc.constantFrom('1', '2.5', 'x', 'self', "'it\\'s'", "_'if'", 'A :: b', 'null');
  return { expression: fc.oneof({ maxDepth: 3 }, leaf, ...forms.map(createFormArbitrary)) };
});

test('printExpression output parses to the same tree at any width in both dialects', (t) => {
  const assertRoundTrip = (text: string, width: number, use: boolean) => {
    const tree = parseText(text, { use });
    t.is(
      serializeWithoutOffsets(parseText(printExpression(tree, { width, syntaxOptions: { use } }), { use })),
      serializeWithoutOffsets(tree),
    );
  };
  fc.assert(fc.property(expression, fc.integer({ min: 1, max: 120 }), fc.boolean(), assertRoundTrip), {
    seed: 1,
    numRuns: 200,
  });
});

test('formatExpression preserves the tree and comments between any two tokens', (t) => {
  const gaps = fc.array(fc.constantFrom(' ', ' ', ' ', '\n', ' -- #\n', '\n-- #\n', ' /* # */ '), { minLength: 1 });
  const assertPreserved = (uncommented: string, spaces: string[]) => {
    let index = 0;
    const text = ` ${uncommented} `.replace(/ /g, () => spaces[index++ % spaces.length].replace('#', `#${index}`));
    const formatted = formatExpression(text, { width: 40 });
    t.is(serializeWithoutOffsets(parseText(formatted)), serializeWithoutOffsets(parseText(text)));
    t.deepEqual(formatted.match(/#\d+/g), text.match(/#\d+/g));
  };
  fc.assert(fc.property(expression, gaps, assertPreserved), { seed: 1, numRuns: 200 });
});

test('printExpression emits only the parentheses that precedence requires', (t) => {
  t.is(reprintExpression('((a + (b * c)) - (d - e))'), 'a + b * c - (d - e)');
  t.is(reprintExpression('(a) implies (let x = 1 in (x > 0))'), 'a implies let x = 1 in x > 0');
  t.is(reprintExpression('(let x = 1 in x) + (-(-2))'), '(let x = 1 in x) + -(-2)');
  t.is(reprintExpression('(a or b) xor c'), 'a or b xor c');
  t.is(reprintExpression('(a or b) xor c', { use: true }), '(a or b) xor c');
  t.is(formatExpression('(a and b) or (c)'), '(a and b) or c');
});

test('printExpression escapes names that other tools reserve, and formatExpression keeps their source form', (t) => {
  t.is(reprintExpression('self.body.package'), "self._'body'._'package'");
  t.is(formatExpression('self . body'), 'self.body');
});

test('printExpression prints a chain of 15,000 operands', (t) => {
  const text = Array.from({ length: 15_000 }, (_, index) => `x${index}`).join(' and ');
  t.is(reprintExpression(text).replaceAll('\n', ' '), text);
});

test('formatDocument preserves comments, packages, multiplicities, blank lines and line endings', (t) => {
  const expected = `-- Head
include 'other.ocl'
import m : 'm.ecore'::*

package m

-- About books
context Book
  inv short: title.size() < 9 -- for spines

  /* Shown to users */
  inv lent('On ' + title):
    loans
      ->select(l | l.days > 30)
      ->forAll(l | l.member.age > 17)
    or copies = 0
  static def: none(n : Integer[1]) : Book[*] = Set{}

context Book::copies : Integer
  init: if a then 1 elseif b then 2 else 3 endif

endpackage
-- Foot
`;
  const unformatted = expected.replace(/^ +/gm, '').replace(/\n(?=->|or |context Book:)/g, '   ');
  t.is(formatRules(unformatted, 56), expected);
  t.is(formatRules(expected, 56), expected);
  t.is(formatRules(unformatted.replaceAll('\n', '\r\n'), 56), expected.replaceAll('\n', '\r\n'));
});

test('formatDocument throws for a syntax error instead of dropping text', (t) => {
  t.throws(() => formatRules('context A inv: 1 +\ninv: true'), { instanceOf: OclError, message: /rules.ocl:2/ });
});
