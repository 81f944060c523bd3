import { join } from 'node:path';
import test from 'ava';
import { load } from '../../../../../lib/index.js';
import { createTempDirectory, PROJECT_ROOT } from '../../../../support/directories.js';
import { collectErrorTexts, evaluateOn, FEATURE_SUMMARIES } from '../../../../support/ecore-notations.js';

const wrapInPackage = (members: string) => ({ 'm.emf': `@namespace(uri="urn:m", prefix="m") package m;\n${members}` });

test('types, bounds and modifiers map to Ecore', async (t) => {
  const files = wrapInPackage(`class A<T extends sub.B> { // a comment
      attr int a = -1; !ordered !unique attr Integer[] b; readonly ref T[1..?] c; val Entry[2] ~class; }
    mapentry Entry : String -> A;
    @namespace(uri="urn:sub", prefix="s") package sub { class B {} }`);
  t.deepEqual(await evaluateOn(files, FEATURE_SUMMARIES), [
    'a: EAttribute EInt 0..1',
    'b: EAttribute EIntegerObject 0..-1 unordered nonunique',
    'c: EReference B 1..-2 readonly',
    'class: EReference Entry 2..2',
    'key: EAttribute EString 0..1',
    'value: EReference A 0..1',
  ]);
});

test('enumeration values count up from the previous literal', async (t) => {
  const files = wrapInPackage('enum E { a; b = 7; c; }');
  t.deepEqual(await evaluateOn(files, 'EEnumLiteral.allInstances()->sortedBy(name).value'), [0, 7, 8]);
});

test('OCL under an annotation label is evaluated', async (t) => {
  const model = await load(['shop.emf', 'order.xmi'].map((name) => join(PROJECT_ROOT, 'samples/shop', name)));
  t.like(model.validate().violations, [{ constraint: 'Order::withinBudget' }]);
});

test('an Enhanced Metafile image in a directory is skipped', async (t) => {
  const directory = createTempDirectory({ 'm.emf': 'package m;', 'logo.emf': `${'\x01'.padEnd(40, '\0')} EMF` });
  t.deepEqual((await load([directory])).evaluate('EPackage.allInstances().name').value, ['m']);
});

for (const [members, expected] of [
  ['class A { ref B b; }', /^m.emf:2:15: The type 'B' cannot be found/],
  ['class A { attr int a }', /^m.emf:2:22: Expected ';', but found '}'\.$/],
  ['class A { id ref A a; }', /^m.emf:2:11: 'id' does not apply to 'ref'/],
  ['/* class A {}', /^m.emf:2:1: This comment is never closed/],
  ['@"http://www.eclipse.org/emf/2002/Ecore/OCL"(i="\\n\\t self.x") class A {}', /^m.emf:2:59: .*'x'/],
  ['package p {'.repeat(300), /nested more than 200 levels/],
] as const) {
  test(`the error in ${JSON.stringify(members.slice(0, 60))} has its position`, async (t) => {
    t.regex((await collectErrorTexts(wrapInPackage(members)))[0], expected);
  });
}
