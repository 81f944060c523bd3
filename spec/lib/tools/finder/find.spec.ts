import test from 'ava';
import { find, load, OclError, type FindOptions, type FindResult } from '../../../../lib/index.js';
import {
  buildEAttribute,
  buildEClass,
  buildEDataType,
  buildEPackage,
  buildEReference,
  buildInstance,
  buildOclAnnotation,
} from '../../../support/ecore-text.js';

async function findInUseModel(model: string, options: FindOptions = {}, partialScript?: string) {
  const script = partialScript ? [{ name: 'partial.soil', text: partialScript }] : [];
  return find(await load([{ name: 'm.use', text: `model M\n${model}` }, ...script], { partial: true }), options);
}
const findInEcoreModel = async (
  classifiers: string[],
  options?: FindOptions,
  ...extraInputs: { name: string; text: string }[]
) => find(await load([{ name: 'm.ecore', text: buildEPackage(...classifiers) }, ...extraInputs]), options);
const evaluateOnInstance = ({ instances }: FindResult, expression: string) => instances[0].evaluate(expression).text;
const formatPremises = ({ conflict }: Pick<FindResult, 'conflict'>) =>
  conflict!.premises.map(({ kind, name }) => `${kind} ${name}`);
const findOutcome = async (...args: Parameters<typeof findInUseModel>) => (await findInUseModel(...args)).outcome;

const PEOPLE = `class Person attributes age : Integer name : String end
association Parents between Person [0..2] role parents Person [*] role children end
constraints context Person
inv adult: age >= 18
inv older: parents->forAll(p | p.age >= self.age + 20)
inv notOwnParent: parents->excludes(self)
inv named: name.size() >= 3\n`;

test.serial('find: widens the scope until an instance exists, and creates no unnecessary objects', async (t) => {
  const result = await findInUseModel(PEOPLE, { require: ['Person.allInstances()->exists(parents->size() = 2)'] });
  t.is(evaluateOnInstance(result, 'Person.allInstances().name'), "Bag{'person1', 'person2', 'person3'}");
  t.is(result.scope.Person, '0..3');
});

test.serial('find: reports a minimal conflict of invariants and facts', async (t) => {
  const result = await findInUseModel(
    PEOPLE,
    {},
    "!create a, b : Person\n!a.name := 'Ann'\n!a.age := 30\n!insert (a, b) into Parents",
  );
  t.is(result.outcome, 'none');
  t.deepEqual(formatPremises(result).sort(), [
    'fact a.age',
    'fact b.parents',
    'invariant Person::adult',
    'invariant Person::older',
  ]);
  t.true(result.conflict!.minimal);
});

test.serial('find: lists each class that can have no object, with its conflict', async (t) => {
  const model = 'class A end class B end class C end association R between B [1] role b C [2] role cs end';
  const result = await findInUseModel(`${model} constraints context B inv few: cs->size() < 2`);
  t.is(result.outcome, 'found');
  t.deepEqual(
    result.missing.map(({ name }) => name),
    ['B', 'C'],
  );
  t.deepEqual(formatPremises(result.missing[0]), ['invariant B::few', 'multiplicity R::cs']);
});

test.serial('find: `follows` gives none for an implied invariant, and a counterexample otherwise', async (t) => {
  const implied = await findInUseModel(PEOPLE, {
    follows: 'notOwnParent',
    scope: { Person: '1..3', Integer: '0..60' },
  });
  t.is(implied.outcome, 'none');
  t.deepEqual(formatPremises(implied), ['invariant Person::older']);
  const { instances } = await findInUseModel(PEOPLE, { follows: 'Person::older' });
  t.deepEqual([...new Set(instances[0].validate().violations.map(({ constraint }) => constraint))], ['Person::older']);
});

test.serial('find: `count` returns only non-isomorphic instances', async (t) => {
  const forest = 'class N end composition Tree between N [0..1] role up N [*] role down end';
  // There are 9 rooted forests of 4 nodes.
  t.is((await findInUseModel(forest, { scope: { N: 4 }, count: 20 })).instances.length, 9);
});

test.serial('find: satisfies derived attributes and links that the partial state fixes', async (t) => {
  const model = `class Box attributes weight : Integer derived = items.mass->sum() end class Item attributes mass : Integer end
    association Holds between Box [0..1] role box Item [*] role items end
    association Heavy between Box [*] role boxes Item [*] role heavy derived = self.items->select(mass > 2) end`;
  const partial = '!create b : Box\n!create i : Item\n!b.weight := 7\n!insert (b, i) into Heavy';
  const result = await findInUseModel(model, { scope: { 'Item.mass': '2,3' } }, partial);
  t.is(evaluateOnInstance(result, 'Box.allInstances().items.mass'), 'Bag{2, 2, 3}');
  t.is(evaluateOnInstance(result, 'Item.allInstances()->select(mass = 3)'), 'Set{i}');
  t.deepEqual(formatPremises(await findInUseModel(model, { scope: { 'Item.mass': '4,6', Item: '1..3' } }, partial)), [
    'fact b.weight',
  ]);
});

test.serial('find: enforces the multiplicity of the opposite of a derived end', async (t) => {
  const model =
    'class A end class B end association D between A [0..1] role a B [1..*] role bs derived = B.allInstances() end';
  t.is(await findOutcome(model, { scope: { A: 1, B: 2 } }), 'found');
  t.deepEqual(formatPremises(await findInUseModel(model, { scope: { A: 2, B: 1 } })), ['multiplicity D::a']);
});

test.serial('find: enforces multiplicities of stored and derived n-ary associations for each tuple', async (t) => {
  const classes = 'class A end class B end class C end';
  const stored = `${classes} association T between A [0..1] role a B [*] role b C [1] role c end`;
  t.is(await findOutcome(stored, { scope: { A: 2, B: 2, C: 2 } }), 'found');
  t.is(await findOutcome(stored, { scope: { A: 3, B: 1, C: 2 } }), 'none');
  const derived = `${classes} association T between A [*] role a B [*] role b C [2] role c derived(x : A, y : B) = C.allInstances() end`;
  t.is(evaluateOnInstance(await findInUseModel(derived, { scope: { A: 1, B: 2 } }), 'A.allInstances().c->size()'), '2');
  t.is(await findOutcome(derived, { scope: { A: 1, B: 1, C: 3 } }), 'none');
});

test.serial('find: enforces the multiplicity of a qualified end for each qualifier value', async (t) => {
  const model = `class Bank end class Account end
    association Keeps between Bank [1] role bank qualifier (number : Integer) Account [0..1] role account end`;
  const scope = { Bank: 1, Account: 3 };
  t.is(
    await findOutcome(model, {
      scope: { ...scope, Integer: '1..3' },
      require: ['Bank.allInstances()->forAll(account[2] <> null)'],
    }),
    'found',
  );
  t.is(await findOutcome(model, { scope: { ...scope, Integer: '1..2' } }), 'none');
});

test.serial('find: a superset or union end contains the links of its subsets', async (t) => {
  const model = (modifier: string) => `class A end class B end
    association Wide between A [*] role a ${modifier} B [0..1] role b ${modifier} end
    association Narrow between A [*] role na subsets a B [*] role nb subsets b end`;
  for (const kind of ['', 'union']) {
    t.is(await findOutcome(model(kind), { scope: { A: 1, B: 2, Narrow: 1 } }), 'found');
    t.is(await findOutcome(model(kind), { scope: { A: 1, B: 2, Narrow: 2 } }), 'none');
  }
});

test.serial('find: rejects composition cycles', async (t) => {
  const result = await findInUseModel('class N end composition Tree between N [1] role up N [*] role down end', {
    scope: { N: 3 },
  });
  t.deepEqual(formatPremises(result), ['multiplicity Tree::up', 'structure N']);
});

test.serial('find: unrolls recursion to `depth`, and reports that bound in the scope', async (t) => {
  const model = `class N operations depth() : Integer = if up = null then 0 else up.depth() + 1 endif end
    association Tree between N [0..1] role up N [*] role down end`;
  const options = { scope: { N: 5 }, require: ['N.allInstances()->exists(depth() = 4)'] };
  t.is(await findOutcome(model, options), 'found');
  t.like(await findInUseModel(model, { ...options, depth: 3 }), {
    outcome: 'none',
    scope: { 'depth of recursion': '3' },
  });
});

test.serial('find: computes bit-vector arithmetic exactly, including results outside the scope', async (t) => {
  const model = 'class A attributes x : Integer y : Integer end constraints context A inv: ';
  const scope = { A: 1, Integer: '-3000..3000' };
  const result = await findInUseModel(
    `${model} x * y = -1022117 and x > 1 and x < y.abs() and y.div(x) = -1 and y.mod(x) = -4`,
    { scope },
  );
  t.is(evaluateOnInstance(result, 'A.allInstances()->collect(Sequence{x, y})'), 'Bag{-1013, 1009}');
  t.is(await findOutcome(`${model} x + y > 6000`, { scope }), 'none');
  t.is(await findOutcome(`${model} Set{1000..9000000}->includes(x * y) and x < 0`, { scope }), 'found');
  t.is(await findOutcome(`${model} x * x = 441`), 'found');
});

test.serial('find: takes Strings and Reals from the scope, or derives them from the invariants', async (t) => {
  const model = 'class A attributes s : String r : Real end constraints context A inv: ';
  const enumerated = await findInUseModel(`${model} s.toUpper() = 'B' and r * 2 = 3`, {
    scope: { String: ['a', 'b'], Real: '0.5,1.5' },
  });
  t.is(evaluateOnInstance(enumerated, 'A.allInstances()->collect(Sequence{s, r})'), "Bag{1.5, 'b'}");
  t.is(await findOutcome(`${model} s.size() = 12 and s.substring(1, 3) = 'ID-' and r > 0.1 and r < 0.2`), 'found');
});

test.serial('find: an Ecore instance has one root, and satisfies IDs, keys, facets and patterns', async (t) => {
  const result = await findInEcoreModel([
    buildEClass(
      'Shop',
      {},
      buildEReference('items', 'Item', { containment: true, lowerBound: 3, upperBound: -1, eKeys: '#//Item/size' }),
    ),
    buildEClass(
      'Item',
      {},
      buildOclAnnotation({ coded: "code.matches('[A-Z]{2}-[0-9]+')" }),
      buildEAttribute('code', 'EString', { iD: true }),
      buildEAttribute('size', 'Size'),
    ),
    buildEDataType('Size', 'int', { minInclusive: 40, maxInclusive: 42 }),
  ]);
  t.is(evaluateOnInstance(result, 'Shop.allInstances().items.size->asSet()'), 'Set{40, 41, 42}');
  t.true(result.instances[0].validate().valid);
});

test.serial('find: preserves the order and default values of a partial Ecore instance', async (t) => {
  const classes = [
    buildEClass(
      'List',
      {},
      buildOclAnnotation({ long: 'items->size() = 3 and items->last().n = 5' }),
      buildEReference('items', 'Item', { containment: true, upperBound: -1 }),
    ),
    buildEClass('Item', {}, buildEAttribute('n', 'EInt')),
  ];
  const partial = { name: 'm.xmi', text: buildInstance('List', '<items n="9"/>', '<items/>') };
  t.is(
    evaluateOnInstance(await findInEcoreModel(classes, {}, partial), 'List.allInstances()->any(true).items.n'),
    'Sequence{9, 0, 5}',
  );
});

test.serial('find: throws an OclError with the line of an untranslatable expression', async (t) => {
  const error = await t.throwsAsync(findInUseModel("class A end\nconstraints\ncontext A inv: self.toString() = 'a'"), {
    instanceOf: OclError,
  });
  t.like(error.problems[0], { line: 4, message: 'The finder cannot translate the text of an object.' });
});

test.serial('find: returns unknown on timeout', async (t) => {
  const model =
    'class A attributes n : Integer end constraints context A inv: n > 1 and A.allInstances()->exists(a, b | a.n * b.n = 998244359987710471)';
  t.like(await findInUseModel(model, { scope: { A: 20, Integer: '0..4000000000' }, timeout: 100 }), {
    outcome: 'unknown',
    reason: 'The time ran out.',
  });
});

test.serial('find: throws a descriptive OclError for each invalid option', async (t) => {
  const invalidOptions: [FindOptions, RegExp][] = [
    [{ scope: { Persn: 2 } }, /Did you mean 'Person'/],
    [{ scope: { Person: '3..1' } }, /range is empty/],
    [{ scope: { 'Person.age': 'old' } }, /'old' is not a value of Integer/],
    [{ ignore: ['adlt'] }, /Did you mean 'adult'/],
    [{ require: ['1 + 1'] }, /must be a Boolean/],
  ];
  for (const [options, message] of invalidOptions)
    await t.throwsAsync(findInUseModel(PEOPLE, options), { instanceOf: OclError, message });
  t.is(await findOutcome(`${PEOPLE} inv broken: agee > 0`, { ignore: ['broken'] }), 'found');
  t.is(await findOutcome(PEOPLE, { scope: { Person: 1e9 } }), 'unknown');
});

test.serial(
  'find: translates `any` on a Set of tuples, and rejects solutions that assume the wrong order',
  async (t) => {
    const table = 'Set{Tuple{range = Sequence{0..9}, size = 1}, Tuple{range = Sequence{10..900000}, size = 2}}';
    const model = `class A attributes n : Integer end constraints context A inv: ${table}->any(range->includes(self.n)).size = 2`;
    t.is(
      evaluateOnInstance(await findInUseModel(model, { scope: { Integer: '0..10' } }), 'A.allInstances().n'),
      'Bag{10}',
    );
    const last = 'class A end constraints context A inv: Set{Tuple{a = 1}, Tuple{a = 2}}->any(true).a = 2';
    t.like(await findInUseModel(last, { scope: { A: 1 } }), { outcome: 'unknown', instances: { length: 0 } });
  },
);

test.serial('find: rejects an instance whose invariants fail in the object order of its saved file', async (t) => {
  const buildContainment = (name: string) => buildEReference(name, 'Item', { containment: true, lowerBound: 1 });
  const findPair = (picked: string) =>
    findInEcoreModel(
      [
        buildEClass(
          'Pair',
          {},
          buildOclAnnotation({ picks: `Item.allInstances()->any(true) = ${picked}` }),
          buildContainment('a'),
          buildContainment('b'),
        ),
        buildEClass('Item', {}),
      ],
      {
        scope: { Pair: 1, Item: 2 },
      },
    );
  t.is((await findPair('a')).outcome, 'found');
  t.regex((await findPair('b')).reason!, /changes when the instance is saved/);
});

const SHAPES = 'abstract class Shape end class A < Shape end class B < Shape end class C < Shape end';
const FIRST_SHAPE = 'Shape.allInstances()->asSequence()->first()';

test.serial('find: tries each order of the classes in a Set', async (t) => {
  const require = [`${FIRST_SHAPE}.oclIsTypeOf(C) and Shape.allInstances()->asSequence()->at(2).oclIsTypeOf(B)`];
  const result = await findInUseModel(SHAPES, { scope: { '*': 1 }, require });
  t.is(evaluateOnInstance(result, 'Shape.allInstances()->asSequence()'), 'Sequence{c1, b1, a1}');
});

test.serial('find: gives none only if no order of the classes in a Set has an instance', async (t) => {
  const options = { scope: { '*': 1 } };
  const inAnyOrder = await findInUseModel(SHAPES, { ...options, require: [`${FIRST_SHAPE} = null`] });
  t.like(inAnyOrder, { outcome: 'none', conflict: { premises: { length: 1 } } });
  const isSecond = `${FIRST_SHAPE} = Shape.allInstances()->asSequence()->at(2)`;
  const inEachOrder = await findInUseModel(SHAPES, { ...options, require: [isSecond] });
  t.is(inEachOrder.outcome, 'none');
  t.regex(inEachOrder.reason!, /^The conflict was not computed\. It may depend on the order/);
  const isNewFirst = { ...options, require: [`${FIRST_SHAPE}.oclIsTypeOf(B)`] };
  const afterPartialState = await findInUseModel(SHAPES, isNewFirst, '!create a : A');
  t.is(afterPartialState.outcome, 'unknown');
  t.regex(afterPartialState.reason!, /order of the classes A, B, C in a Set/);
});

test.serial('find: `count` distinguishes instances whose objects all look alike', async (t) => {
  const cycles = 'class N end association Next between N [1] role before N [1] role after end';
  // A permutation of 6 objects has one of 11 cycle types, such as 6, 3 + 3 and 2 + 2 + 2.
  t.is((await findInUseModel(cycles, { scope: { N: 6 }, count: 20 })).instances.length, 11);
});

test.serial('find: translates `append` of the USE dialect without enumerating collections', async (t) => {
  const model = `class A attributes n : Integer end
    constraints context A inv: A.allInstances()->asSequence()->collect(n)->append(3)->max() = 7`;
  t.is(await findOutcome(model, { scope: { A: 8, Integer: '0..9' } }), 'found');
});
