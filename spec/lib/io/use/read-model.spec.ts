import test from 'ava';
import { open } from '../../../../lib/index.js';
import { evaluateQueries, formatProblems, loadUseModel, openUseModel } from '../../../support/use-text.js';

test('the USE reader accepts enum, collection and tuple attributes with init and derive', async (t) => {
  const model = await loadUseModel(
    `enum Size { small, large };
    @Note(text="a ) in here")
    class A attributes
      size : Size init = #large;
      tags : Set(String)
      grid : Sequence(Sequence(Integer))
      pair : Tuple(n : Integer, s : String)
      twice : Integer derive: pair.n * 2 // a comment
    end`,
    "!new A('a')\n!a.grid := Sequence{Sequence{1}}\n!a.pair := Tuple{n : 2, s : 'x'}",
  );
  const expected = { 'a.size': 'Size::large', 'a.tags': 'null', 'a.grid': 'Sequence{Sequence{1}}', 'a.twice': '4' };
  t.deepEqual(evaluateQueries(model, expected), expected);
});

test('the USE reader ignores the rank annotations of OCLGen and checks every ranked invariant', async (t) => {
  const model = await loadUseModel(
    `@Rank = 3\r
    class A attributes text : String end
    @Rank=-2
    association Next between A[0..1] role previous A[0..1] role next end
    constraints
    @Texts{Rank = automatic}
    context A
      inv literal: text = '@Rank = 1'
      @Rank = automatic
      inv short: text.size() < 9
    @Links={ Rank = 5 } context A inv linked: next <> null`,
    "!new A('a')\n!a.text := '@Rank = 1'",
  );
  t.deepEqual(model.warnings(), []);
  t.deepEqual(
    model.validate().constraints.map(({ name, failed }) => `${name} ${failed}`),
    ['A::literal 0', 'A::short 1', 'A::linked 1'],
  );
});

test('a USE context can name self or bind two variables over all pairs', async (t) => {
  const model = await loadUseModel(
    `class A attributes n : Integer end
    constraints
    context x : A inv positive: x.n > 0
    context x, y : A inv least: x.n <= y.n`,
    '!create a, b : A; a.n := 0; b.n := 1',
  );
  t.deepEqual(
    model.validate().violations.map((violation) => `${violation.constraint} ${violation.object}`),
    ['A::positive a', 'A::least b'],
  );
});

test('the USE reader warns with the line about unsupported constructs and reads the rest', async (t) => {
  const model = await loadUseModel(`class A
operations
  run() begin if true then for i in Set{1} do x := if true then 1 else 2 endif end end end
  one() : Integer = 1
statemachines
  psm Life states s : initial t transitions s -> t { create } end
end
signal Ping end
constraints context A existential inv some: true`);
  t.deepEqual(formatProblems(model.warnings()).sort(), [
    "9: The signal 'Ping' is left out: a signal is not supported.",
  ]);
  t.deepEqual(
    model.validate().unchecked.map(({ name }) => name),
    [],
  );
  t.is(model.evaluate('A.allInstances().one()').type, 'Bag(Integer)');
});

test('a syntax error in one USE constraint does not affect the next', async (t) => {
  const report = (
    await loadUseModel('class A end\nconstraints context A\ninv bad: 1 +\n  ) 2\ninv good: false', '!new A')
  ).validate();
  t.deepEqual(
    report.errors.map(({ line }) => line),
    [5],
  );
  t.deepEqual(
    report.violations.map(({ constraint }) => constraint),
    ['A::good'],
  );
});

for (const [definitions, expected] of Object.entries({
  'class Apple end class B < Appel end': /no class 'Appel'. Did you mean 'Apple'/,
  'class A end class A end': /two types named 'A'/,
  'class A < B end class B < A end': /inherits from itself/,
  'class A attributes n : Integr end': /Did you mean 'Integer'/,
  'class A attributes n : Integer end class B < A attributes n : String end': /A already has an attribute 'n'/,
  'class A end association R between A[1] end': /at least two ends/,
  'class A end association R between A[2..1] role x A[*] end': /lower bound is above/,
  'class A end association R between A[*] role x A[*] subsets y end': /No wider association has a fitting end 'y'/,
  'class A end composition R between A[*] role x A[*] role y A[*] end': /Only a binary association/,
  'class A end constraints context A::f() pre: true': /A has no operation 'f'/,
  'class A attributes n Integer end': /Expected ':', but found 'Integer'/,
  'class A operations f() begin': /Expected 'end', but the text ends/,
})) {
  test(`the USE reader reports an error with its line for ${definitions}`, async (t) => {
    const [error] = (await openUseModel(definitions)).validate().errors;
    t.regex(error.message, expected);
    t.like(error, { file: 'm.use', line: 2 });
  });
}

test('the USE reader reports an import of a missing file', async (t) => {
  const model = await open([{ name: 'm.use', text: 'import A from "a.use"\nmodel M' }]);
  t.regex(formatProblems(model.errors)[0], /^1: There is no file 'a.use' to import/);
});
