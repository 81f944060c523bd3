import test from 'ava';
import fc from 'fast-check';
import { load } from '../../../../lib/index.js';
import { evaluateQueries, formatProblems, loadUseModel, openUseModel } from '../../../support/use-text.js';

const EXAM = ['samples/exam/exam.use', 'samples/exam/term.soil'];
const BANK = ['samples/bank/bank.use', 'samples/bank/accounts.soil'];

test('end[role] selects the source role in an n-ary association', async (t) => {
  const expected = {
    'ada.examiner[recorder]': 'Set{dan, eve}',
    'ada.examiner[examinee]': 'Set{}',
    'bob.recorder[examinee]': 'Set{ada, cyd}',
    'eve.exam[examiner]': 'Set{algebra, optics}',
    'logic.recorder': 'ada',
  };
  for (const dialect of ['use', 'standard'] as const)
    t.deepEqual(evaluateQueries(await load(EXAM, { dialect }), expected), expected);
});

test('an ambiguous n-ary navigation throws and lists the candidate roles', async (t) => {
  const model = await load(EXAM);
  t.throws(() => model.evaluate('ada.examiner'), { message: /Write examiner\[examinee\] or examiner\[recorder\]\./ });
  t.throws(() => model.evaluate('ada.examiner[recordr]'), { message: /Did you mean 'recorder'/ });
});

test('Association::end disambiguates two ends with the same name', async (t) => {
  const model = await loadUseModel(
    'class A end class B end association X between A[*] B[*] end association Y between A[*] B[*] end',
    '!create a1 : A\n!create b1 : B\n!insert (a1, b1) into Y',
  );
  t.throws(() => model.evaluate('a1.b'), { message: /Write X::b or Y::b\./ });
  const expected = { 'a1.X::b': 'Set{}', 'a1.Y::b': 'Set{b1}' };
  t.deepEqual(evaluateQueries(model, expected), expected);
});

test('a role on a reflexive association class means the near end in USE and the far end in OCL 2.4', async (t) => {
  const definitions = 'class P end associationclass Job between P[0..1] role boss P[*] role staff end';
  const script = "!create ada, bob : P\n!new Job('job') between (ada, bob)";
  const use = { 'ada.job[boss]': 'Set{job}', 'ada.job[staff]': 'null', 'bob.job[staff]': 'job' };
  const standard = { 'ada.job[staff]': 'Set{job}', 'ada.job[boss]': 'null', 'bob.Job[boss]': 'job' };
  t.deepEqual(evaluateQueries(await loadUseModel(definitions, script), use), use);
  t.deepEqual(evaluateQueries(await loadUseModel(definitions, script, { dialect: 'standard' }), standard), standard);
});

test('a qualified end accepts all qualifier values or none, and rejects other argument lists', async (t) => {
  const expected = {
    'harbour.person[123456]': 'ada',
    'harbour.person[1]': 'null',
    'harbour.account[654321].balance': '-150',
    "harbour.safe['Quay', 2 - 1]": 'box',
    'harbour.person': 'Bag{ada, ada, bob}',
    'ada.bank': 'Bag{harbour, harbour}',
    'oclUndefined(Bank).person[1]': 'null',
  };
  const model = await load(BANK);
  t.deepEqual(evaluateQueries(model, expected), expected);
  t.throws(() => model.evaluate("harbour.person['1']"), {
    message: /qualifier 'number' must be Integer, but is String/,
  });
  t.throws(() => model.evaluate("harbour.safe['Quay']"), { message: /safe\[branch, number\]/ });
  t.throws(() => model.evaluate('ada.bank[1]'), { message: /takes no qualifiers/ });
  const standard = { 'harbour.person': 'Set{ada, bob}', 'let none : Bank = null in none.person[1]': 'invalid' };
  t.deepEqual(evaluateQueries(await load(BANK, { dialect: 'standard' }), standard), standard);
});

const FAMILY = `class P attributes age : Integer end
association Parenthood between P[0..1] role parent P[*] role child end`;
const GENERATIONS = `!create a, b, c, d : P
!a.age := 70; b.age := 45; c.age := 20; d.age := 18
!insert (a, b) into Parenthood; insert (b, c) into Parenthood; insert (b, d) into Parenthood`;

test('a derived end drops null and is navigable from its opposite', async (t) => {
  const derived = 'association G between P[*] role young P[*] role old derived = Set{parent.parent} end';
  const expected = { 'c.old': 'Set{a}', 'a.old': 'Set{}', 'a.young': 'Set{c, d}' };
  t.deepEqual(evaluateQueries(await loadUseModel(`${FAMILY} ${derived}`, GENERATIONS), expected), expected);
});

test('an end derived in Complete OCL also derives its opposite', async (t) => {
  const model = await load([
    { name: 'm.use', text: `model M ${FAMILY} association G between P[*] role young P[0..1] role old end` },
    { name: 'm.ocl', text: 'context P::old : P derive: parent.parent' },
    { name: 's.soil', text: GENERATIONS },
  ]);
  t.is(model.evaluate('a.young').text, 'Set{c, d}');
});

test('a derived association class has link objects with derived attributes and invariants', async (t) => {
  const model = await loadUseModel(
    `${FAMILY}
    associationclass Gap between P[*] role young P[*] role old derived = Set{parent.parent}
    attributes years : Integer derived = old.age - young.age
    constraints inv small: years <= 50
    end`,
    GENERATIONS,
  );
  const expected = { 'a.gap[old].years': 'Bag{50, 52}', 'd.old': 'Set{a}' };
  t.deepEqual(evaluateQueries(model, expected), expected);
  t.deepEqual(
    model.validate().violations.map(({ object }) => object),
    ['Gap(d, a)'],
  );
});

test('a derived n-ary end binds one variable per other end and can read another derived end', async (t) => {
  const model = await loadUseModel(
    `${FAMILY}
    association Late between P[*] role first P[*] role second P[*] role third derived(x, y) = x.middle[top]->select(m | m = y) end
    association Line between P[*] role top P[*] role middle derived(t, b) = t.child->select(child->includes(b)) P[*] role bottom end`,
    GENERATIONS,
  );
  const expected = { 'a.bottom[top]': 'Set{c, d}', 'c.middle[bottom]': 'Set{b}', 'a.third[first]': 'Set{b}' };
  t.deepEqual(evaluateQueries(model, expected), expected);
});

test('a link derivation that does not converge or is ill-typed is an error with its line', async (t) => {
  const loadWithDerivation = (ocl: string) =>
    openUseModel(`class P end\nassociationclass L between P[*] role x P[*] role y derived = ${ocl} end`, '!new P');
  t.regex(
    formatProblems((await loadWithDerivation('Set{self}->select(L.allInstances()->isEmpty())')).errors)[0],
    /^3: .* never settles/,
  );
  t.regex(formatProblems((await loadWithDerivation('Set{1}')).errors)[0], /^3: The value of L::y must be/);
});

test('union and redefined ends include the links of subsetting and redefining associations', async (t) => {
  const model = await loadUseModel(
    `class V end class Car < V end class Part end class Wheel < Part end class Owner end class Racer < Owner end
    association Parts between V[0..1] role whole union Part[*] role parts union end
    association Wheels between Car[0..1] role car Wheel[*] role wheels subsets parts end
    association Owns between Owner[*] role owner V[*] role owned end
    association Races between Racer[*] role racer Car[*] role owned redefines owned end`,
    `!new V('v'); new Car('c'); new Wheel('w'); new Racer('r'); new Owner('o')
    !insert (c, w) into Wheels; insert (r, c) into Races; insert (o, c) into Owns`,
  );
  const expected = {
    'c.parts': 'Set{w}',
    'v.parts': 'Set{}',
    'w.whole': 'c',
    'c.owner': 'Set{r, o}',
    'r.oclAsType(Owner).owned': 'Set{c}',
    'Parts.allInstances()': 'Set{Tuple{parts = w, whole = c}}',
    'Wheels.allInstances()->forAll(link | link.oclIsKindOf(Parts) and not link.oclIsKindOf(Owns))': 'true',
  };
  t.deepEqual(evaluateQueries(model, expected), expected);
  t.is(model.evaluate('r.owned').type, 'Set(Car)');
});

test('qualified navigation returns exactly the matching links with the optimizer on and off', async (t) => {
  const linksArbitrary = fc.uniqueArray(fc.tuple(fc.nat(2), fc.nat(4), fc.nat(5)), {
    selector: String,
    size: 'medium',
    maxLength: 80,
  });
  const definitions =
    'class A end class B attributes n : Integer end association Q between A[*] qualifier (k : Integer) B[*] end';
  const objects = "!create a0, a1, a2 : A\n!for n in Set{0..5} do x := new B('b' + n.toString()); x.n := n end\n";
  await fc.assert(
    fc.asyncProperty(linksArbitrary, fc.boolean(), async (links, planner) => {
      const script = objects + links.map(([a, k, b]) => `!insert (a${a}{${k}}, b${b}) into Q`).join('\n');
      const model = await loadUseModel(definitions, script, { planner });
      const query = 'Sequence{a0, a1, a2}->collect(a | Sequence{0..4}->collectNested(k | a.b[k].n->sortedBy(n | n)))';
      const getExpectedTargets = (a: number, k: number) =>
        links
          .filter((link) => link[0] === a && link[1] === k)
          .map((link) => link[2])
          .sort();
      t.deepEqual(
        model.evaluate(query).value,
        [0, 1, 2].flatMap((a) => [0, 1, 2, 3, 4].map((k) => getExpectedTargets(a, k))),
      );
    }),
    { seed: 3, numRuns: 15 },
  );
});
