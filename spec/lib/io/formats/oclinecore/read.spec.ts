import { join } from 'node:path';
import test from 'ava';
import { load } from '../../../../../lib/index.js';
import { createTempDirectory } from '../../../../support/directories.js';
import { collectErrorTexts, evaluateOn, FEATURE_SUMMARIES } from '../../../../support/ecore-notations.js';

const wrapInPackage = (members: string) => ({ 'm.oclinecore': `package m : m = 'urn:m' {\n${members}\n}` });
const INSTANCE = '<m:A xmlns:m="urn:m" n="3"/>';

test('types, bounds and qualifiers map to Ecore, and the type decides the kind of a feature', async (t) => {
  const files = wrapInPackage(`class A {
    attribute a : Boolean; attribute b : Boolean[?]; property c : Real[2..4] { !unique, readonly };
    attribute d : A[*|1] { ordered }; attribute e : Sequence(String); attribute _'f g' : ecore::EInt[+]; }`);
  t.deepEqual(await evaluateOn(files, FEATURE_SUMMARIES), [
    'a: EAttribute EBoolean 1..1',
    'b: EAttribute EBooleanObject 0..1',
    'c: EAttribute EBigDecimal 2..4 unordered nonunique readonly',
    'd: EReference A 0..-1',
    'e: EAttribute EString 0..-1 nonunique',
    'f g: EAttribute EInt 1..-1 unordered',
  ]);
});

test('unnamed, callable and commented invariants are all checked, with their messages', async (t) => {
  const files = wrapInPackage(`class A { attribute n : Integer;
    invariant: n < 1; invariant: Sequence{1..n}->iterate(i; sum : Integer = 0 | sum + i) < 6;
    invariant inv2('n is ' + n.toString() -- a comment
    ): n < 2; invariant holds: ';' <> '}'; callable invariant called: n < 3; }`);
  const model = await load([
    { name: 'm.oclinecore', text: files['m.oclinecore'] },
    { name: 'a.xmi', text: INSTANCE },
  ]);
  const { violations } = model.validate();
  t.deepEqual(violations.map(({ constraint }) => constraint).sort(), ['A::called', 'A::inv1', 'A::inv2', 'A::inv3']);
  t.is(violations.find(({ constraint }) => constraint === 'A::inv2')!.message, 'n is 3');
});

for (const [members, expected] of [
  ['class A { attribute n : Strng; }', /^m.oclinecore:2:25: The type 'Strng' cannot be found.*'String'/],
  ['class A { attribute n : String }', /^m.oclinecore:2:32: Expected ';' or '{'/],
  ['class A { property a#b : A; }', /^m.oclinecore:2:22: 'A' has no feature 'b'/],
  ['class A { property a : A { composed }; }', /^m.oclinecore:2:28: Expected .*'composes'/],
  ['class A { attribute a : String { composes }; }', /^m.oclinecore:2:21: 'composes'/],
  ['class A { invariant i: true; invariant i: false; }', /^m.oclinecore:2:30: 'invariant i' is declared twice/],
  ['class A { invariant i: true and\r\n  true and\r\n  self.x; }', /^m.oclinecore:4:8: .*'x'/],
  ["class A { invariant i('text'): self.x; }", /^m.oclinecore:2:37: .*'x'/],
  ['class A { invariant i(self.x): true; }', /^m.oclinecore:2:28: .*'x'/],
  ['class A { invariant i: 1 + / 2; }', /^m.oclinecore:2:28: Expected/],
  ['package p {'.repeat(300), /nested more than 200 levels/],
  [`class A { property a : ${'A<'.repeat(5000)}`, /nested more than 200 levels/],
] as const) {
  test(`the error in ${JSON.stringify(members.slice(0, 60))} has its position`, async (t) => {
    t.regex((await collectErrorTexts(wrapInPackage(members)))[0], expected);
  });
}

test('imports resolve across notations and cycles, from Complete OCL and in a directory', async (t) => {
  const directory = createTempDirectory({
    'the base.emf': '@namespace(uri="urn:base", prefix="b") package base; class Named { attr String name; }',
    'm.oclinecore': `import 'the base.emf'; import other : 'parts.oclinecore';
      package m : m = 'urn:m' { class A { attribute n : Integer;
        property parts#owner : other::Part[*] { composes } { key name; } } }`,
    'parts.oclinecore': `import 'the base.emf'; import 'm.oclinecore';
      package parts : p = 'urn:parts' { class Part extends base::Named { property owner#parts : m::A; } }`,
    'rules.ocl': "import 'm.oclinecore' context m::A inv small: parts.owner.n->sum() < 3",
    'a.xmi': '<m:A xmlns:m="urn:m" n="3"><parts name="x"/></m:A>',
  });
  for (const inputs of [[directory], ['rules.ocl', 'a.xmi'].map((name) => join(directory, name))]) {
    const { errors, structural, violations } = (await load(inputs)).validate();
    t.deepEqual([errors, structural, violations.map(({ constraint }) => constraint)], [[], [], ['A::small']]);
  }
});

test('an import of an nsURI finds a later input, and a missing import is an error', async (t) => {
  const importer = { 'a.oclinecore': "import b : 'urn:b'; package a : a = 'urn:a' { class A extends b::B; }" };
  const files = { ...importer, 'b.oclinecore': "package b : b = 'urn:b' { class B; }" };
  t.deepEqual(await evaluateOn(files, 'EClass.allInstances().eSuperTypes.name'), ['B']);
  t.regex((await collectErrorTexts(importer))[0], /^a.oclinecore:1:13: The import 'urn:b' cannot be found/);
});
