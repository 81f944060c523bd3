import test from 'ava';
import fc from 'fast-check';
import { load } from '../../../../lib/index.js';
import { buildEAttribute, buildEClass, buildEPackage, buildEReference } from '../../../support/ecore-text.js';
import { evaluateQueries, formatProblems, loadUseModel, openUseModel } from '../../../support/use-text.js';

const MODEL = `abstract class Named end enum Mood { glad }
class P attributes mood : Mood ok : Boolean n : Integer r : Real friends : Sequence(P) double : Integer derived = 2 * n end
association Knows between P[*] role knower P[*] role known ordered end
association Ranks between P[*] role ranker qualifier (rank : Integer) P[0..1] role ranked end
association Self between P[*] role origin P[*] role itself derived = Set{self} end
associationclass Meeting between P[*] role host P[*] role guest end`;

test('the legacy and current SOIL syntax build the same state', async (t) => {
  const legacyScript =
    '!create a, b : P\n!set a.n := -1\n!let x = a\n!create m : Meeting between (x, b)\n!assign y := create P';
  const currentScript = "!new P('a'); new P('b')\n!a.n := -1\n!x := a\n!new Meeting('m') between (x, b)\n!y := new P";
  const expected = { 'P.allInstances()': 'Set{a, b, P1}', 'x.n': '-1', 'm.guest': 'b', y: 'P1' };
  for (const script of [legacyScript, currentScript])
    t.deepEqual(evaluateQueries(await loadUseModel(MODEL, script), expected), expected);
});

test('SOIL expressions read the current state, also inside for and if', async (t) => {
  const model = await loadUseModel(
    MODEL,
    `!new P('a'); a.n := 1 -- a comment with !insert in it
    ? a.n
    /* !destroy a
    */
    \\
    !for i in Sequence{1..4} do
      a.n := a.double;
      if i.mod(2) = 0 then insert (a, new P) into Knows else a.r := i end
    end
    .
    check`,
  );
  const expected = { 'a.n': '16', 'a.r': '3.0', 'a.known': 'OrderedSet{P1, P2}' };
  t.deepEqual(evaluateQueries(model, expected), expected);
});

test('destroy removes an object from links, link objects, attributes and variables', async (t) => {
  const model = await loadUseModel(
    MODEL,
    `!create a, b, c : P; x := b; a.friends := Sequence{b, c, b}
    !insert (a, b) into Knows; insert (a{1}, b) into Ranks; insert (a, b) into Meeting; insert (a{2}, c) into Ranks
    !destroy P.allInstances()->select(p | p = x)
    !delete (a{2}, c) from Ranks
    !create b : P`,
  );
  const expected = {
    'a.known': 'OrderedSet{}',
    'a.ranked': 'Bag{}',
    'Meeting.allInstances()': 'Set{}',
    'a.friends': 'Sequence{c}',
    x: 'null',
  };
  t.deepEqual(evaluateQueries(model, expected), expected);
});

test('a to-one end with two links produces a model warning', async (t) => {
  const model = await loadUseModel(
    'class A end association R between A[*] role x A[0..1] role y end',
    '!create a, b : A; insert (a, a) into R; insert (a, b) into R',
  );
  t.regex(formatProblems(model.warnings())[0], /^1: 'y' is a to-one end, but a has several links/);
});

test("a Real attribute accepts '-Infinity' as a string but not '1'", async (t) => {
  const definitions = 'class A attributes all : Sequence(Real) end';
  t.deepEqual(
    (await loadUseModel(definitions, "!x := new A; x.all := Sequence{1, '-Infinity'}")).evaluate('x.all').value,
    [1, -Infinity],
  );
  t.regex(
    (await openUseModel(definitions, "!x := new A; x.all := Sequence{'1'}")).errors[0].message,
    /must be Sequence\(Real\)/,
  );
});

test('insert into a derived association has no effect and produces a warning', async (t) => {
  const model = await loadUseModel(MODEL, '!create a, b : P\n!insert (a, b) into Self');
  t.deepEqual(formatProblems(model.warnings()), ['2: This has no effect: the links of Self are derived.']);
  t.is(model.evaluate('a.itself').text, 'Set{a}');
});

for (const [command, expected] of Object.entries({
  '!create a : P': /already an object 'a'/,
  '!new Named': /Named is abstract/,
  '!new Meeting': /Add: between \(host, guest\)/,
  "!a.n := 'x'": /must be Integer, but is String/,
  '!a.double := 1': /is derived/,
  '!a.frends := a': /Did you mean 'friends'/,
  '!a.known := a': /Insert a link instead/,
  '!insert (a) into Knows': /needs 2 objects: \(knower, known\)/,
  '!insert (a, 1) into Knows': /The end 'known' must be P, but is Integer/,
  '!insert (a, null) into Knows': /The end 'known' must be an object/,
  '!insert (a, a) into Ranks': /needs qualifier values after it: \{rank\}/,
  '!insert (a, a) into Know': /Did you mean 'Knows'/,
  '!insert (a, a) into Knows; insert (a, a) into Knows': /already linked by Knows/,
  '!delete (a, a) from Knows': /not linked by Knows/,
  '!a.run()': /has no operation 'run'/,
  '!while true do end': /1000000 calls and 'while' iterations/,
  'open other.soil': /There is no script/,
  'create b : P': /A command starts with '!'/,
})) {
  test(`a SOIL script reports one error with its line for ${command}`, async (t) => {
    const { errors } = await openUseModel(MODEL, `!create a : P\r\n${command}\r\n!a.n := 1`);
    t.like(errors, [{ file: 's.soil', line: 2 }]);
    t.is(errors.length, 1);
    t.regex(errors[0].message, expected);
  });
}

test('a SOIL script creates instances of an Ecore metamodel', async (t) => {
  const metamodel = buildEPackage(
    buildEClass(
      'Box',
      {},
      buildEAttribute('made', 'EDate'),
      buildEAttribute('count', 'EInt'),
      buildEReference('parts', 'Box', { upperBound: -1, containment: true }),
    ),
  );
  const createInputs = (text: string) => [
    { name: 'm.ecore', text: metamodel },
    { name: 's.soil', text },
  ];
  const model = await load(createInputs("!create a, b : Box\n!a.parts := Set{b}\n!b.made := '2020-02-03'"));
  const expected = { 'b.oclContainer()': 'a', 'b.made': "'2020-02-03T00:00:00.000Z'", 'a.count': '0' };
  t.deepEqual(evaluateQueries(model, expected), expected);
  await t.throwsAsync(load(createInputs('!x := new Box; x.count := 4000000000')), {
    message: /outside the range of EInt/,
  });
});

test('the SOIL fast path matches the full grammar, which a trailing tab forces', async (t) => {
  const word = fc.constantFrom(
    ...`a b P Knows Ranks n 7 'a' 'x,}' null self new set end insert a1 _a`.split(' '),
    ...'1.50 true Mood::glad Mood::if Set::a Tuple::a Undefined::a oclEmpty::a P::n'.split(' '),
  );
  const forms = [
    'new ?(?)',
    'new ?(?) between (?, ?)',
    'create ? : ?',
    '?.? := ?',
    'set ?.?:=?',
    '?.?(?, ?)',
    'insert (?, ?) into ?',
    'insert (?{?},?) into ?',
  ];
  const validCommands = [
    "new P('c')",
    'create d : P',
    'a.n := 7',
    'insert (a, b) into Knows',
    'insert (a{1}, b) into Ranks',
  ];
  validCommands.push("new Meeting('m') between (a, b)", 'a.r := 2.5', 'b.mood := Mood::glad', 'b.ok := true');
  const randomCommand = fc
    .tuple(fc.constantFrom(...forms), fc.infiniteStream(word))
    .map(([form, words]) => form.replaceAll('?', () => words.next().value));
  const mutatedCommand = fc
    .tuple(fc.constantFrom(...validCommands), fc.nat(6), word)
    .map(([line, index, replacement]) => line.replace(/\w+/g, (original) => (index-- === 0 ? replacement : original)));
  const runCommands = async (lines: string[], suffix: string) => {
    const model = await openUseModel(
      MODEL,
      ['!create a, b : P', ...lines.map((line) => `!${line}${suffix}`)].join('\n'),
    );
    const errors = model.errors.map(({ line, column, length, message }) => [line, column, length, message]);
    return [errors, [...(await model.serialize('s.soil'))]];
  };
  for (const lines of fc.sample(fc.array(fc.oneof(randomCommand, mutatedCommand), { minLength: 15, maxLength: 15 }), {
    seed: 1,
    numRuns: 40,
  })) {
    t.deepEqual(await runCommands(lines, ''), await runCommands(lines, '\t'));
  }
});

test('create reports an error when an init expression evaluates to invalid', async (t) => {
  const loading = load([
    { name: 'm.ecore', text: buildEPackage(buildEClass('A', {}, buildEAttribute('n', 'EInt'))) },
    { name: 'm.ocl', text: 'context A::n : Integer init: 1.div(0)' },
    { name: 's.soil', text: '\n!create a : A' },
  ]);
  await t.throwsAsync(loading, { message: /s.soil:2:.*The initial value of 'n' is invalid/ });
});
