import test from 'ava';
import { Decimal } from 'decimal.js';
import fc from 'fast-check';
import { load, OclError, type DraftObject, type Model, type ModelDraft } from '../../../../lib/index.js';
import { buildEAttribute, buildEClass, buildEPackage, buildInstance } from '../../../support/ecore-text.js';
import { loadGraph } from '../../../support/graph.js';
import { loadFirm, loadSchool } from '../../../support/random-edits.js';
import { loadStaff, STAFF } from '../../../support/staff.js';

const [firm, school] = [await loadFirm(), await loadSchool()];
const evaluateText = (model: Model, self: string, query: string) => model.evaluate(query, { self }).text;

test('edit returns a new model and leaves the original unchanged', (t) => {
  const next = firm.edit((draft) => (draft.object('p1').age = 3));
  t.deepEqual([evaluateText(firm, 'p1', 'age'), evaluateText(next, 'p1', 'age')], ['1', '3']);
  t.is(next.evaluate('age - age@pre', { self: 'p1', pre: firm }).value, 2);
  t.is(
    firm.edit(() => {}),
    firm,
  );
});

test('edit updates opposites and unlinks the previous target of a to-one end', (t) => {
  const next = firm.edit((draft) => {
    draft.object('u0').head = 'p1';
    draft.object('p2').leads = 'u0';
    draft.object('p3').reports.push('p4', draft.object('p5'));
    draft.object('p5').boss = 'p6';
  });
  t.is(evaluateText(next, 'u0', 'head.name'), "'p2'");
  t.is(evaluateText(next, 'p1', 'leads'), 'null');
  t.is(evaluateText(next, 'p3', 'reports.name'), "Sequence{'p4'}");
});

test('edit moves an object out of its previous container, and remove makes it a root', (t) => {
  const moved = firm.edit((draft) => draft.add('u1', 'staff', 'q0', 0));
  t.is(evaluateText(moved, 'u1', 'staff.name'), "Sequence{'q0', 'q1'}");
  t.is(evaluateText(moved, 'u0', 'staff->size()'), '0');
  t.is(
    evaluateText(
      moved.edit((draft) => draft.remove('u1', 'staff', 'q0')),
      'q0',
      'self',
    ),
    'firm.xmi#/1',
  );
});

test('draft.destroy removes the contained objects and all references to them', (t) => {
  const before = firm.edit((draft) => Object.assign(draft.object('p1'), { visits: ['o0', 'o1'], boss: 'q0' }));
  const after = before.edit((draft) => draft.destroy('u0'));
  t.is(evaluateText(after, 'p1', 'Sequence{visits.code, boss}'), "Sequence{Sequence{'o1'}, null}");
  t.is(after.evaluate('boss@pre.name@pre', { self: 'p1', pre: before }).value, 'q0');
  t.is(after.evaluate('boss@pre.name', { self: 'p1', pre: before }).text, 'invalid');
});

test('draft lists support array methods, and derived values reflect the draft', (t) => {
  firm.edit((draft) => {
    const person = draft.object('p0');
    person.skills = ['b', 'c'];
    person.skills.unshift('z');
    person.skills.sort();
    person.skills[0] = 'a';
    t.deepEqual([...person.skills], ['a', 'c', 'z']);
    person.likes = ['p1', 'p2', 'p3'];
    t.deepEqual(
      person.seniors.map(({ name }: { name: string }) => name),
      ['p2', 'p3'],
    );
  });
});

test('a ModelObject keeps its identity when an edit shifts its fragment', (t) => {
  const person = firm.evaluate('self', { self: '//@staff.1' }).value as never;
  const next = firm.edit((draft) => draft.destroy('//@staff.0'));
  t.is(next.evaluate('name', { self: person }).value, 'p1');
  t.throws(() => next.edit((draft) => draft.destroy(person)).evaluate('name', { self: person }), {
    message: /not in this state/,
  });
});

test('draft.create applies init expressions, which can read the supplied values', async (t) => {
  const metamodel = buildEPackage(
    buildEClass('Box', {}, buildEAttribute('width', 'EInt'), buildEAttribute('height', 'EInt')),
  );
  const model = await load([
    { name: 'm.ecore', text: metamodel },
    { name: 'm.ocl', text: 'context Box::width : Integer init: 3 context Box::height : Integer init: 2 * width' },
    { name: 'm.xmi', text: buildInstance('Box') },
  ]);
  const next = model.edit((draft) => [
    draft.create('Box', {}, { id: 'a' }),
    draft.create('Box', { width: 5 }, { id: 'b' }),
  ]);
  t.deepEqual([evaluateText(next, 'a', 'height'), evaluateText(next, 'b', 'height')], ['6', '10']);
});

test('draft.link and unlink handle binary, n-ary, qualified and association class links', (t) => {
  const createLinkRecipe = (method: 'link' | 'unlink') => (draft: ModelDraft) => {
    draft[method]('Attends', ['di', 'law']);
    draft[method]('Exam', ['di', 'art', 'r1']);
    draft[method]('Seats', ['r1', 'di'], { qualifiers: { seat: 4 } });
    draft[method]('Job', ['di', 'art'], method === 'link' ? { values: { pay: 7 } } : {});
  };
  const linked = school.edit(createLinkRecipe('link'));
  t.is(
    evaluateText(linked, 'di', 'Sequence{courses, subject, r1.sitter[4], job.pay}'),
    'Sequence{Set{law},Set{art},di,Bag{7}}'.replaceAll(',', ', '),
  );
  t.true(linked.edit(createLinkRecipe('unlink')).diff(school).isEmpty);
  t.is(linked.edit((draft) => draft.destroy('di')).evaluate('Job.allInstances()->size()').value, 1);
});

test('draft.link keeps a link that exceeds an upper bound, and validate reports it', (t) => {
  const overfilled = school.edit((draft) => draft.link('Tutors', ['cy', 'bo']));
  t.regex(
    overfilled
      .validate()
      .structural.map(({ message }) => message)
      .join(),
    /'tutor' of Tutors has 2 objects/,
  );
  t.is(
    evaluateText(
      overfilled.edit((draft) => draft.destroy('ann')),
      'bo',
      'tutor',
    ),
    'cy',
  );
});

const INVALID_EDITS: [Model, (draft: ModelDraft) => unknown, RegExp][] = [
  [firm, (draft) => (draft.object('p1').age = 'old'), /Person::age takes values of Age, not 'old'/],
  [firm, (draft) => (draft.object('p1').age = 2 ** 31), /not 2147483648/],
  [firm, (draft) => (draft.object('p1').age = null), /not null/],
  [firm, (draft) => (draft.object('p1').grade = 'hihg'), /takes values of Grade, not 'hihg'/],
  [firm, (draft) => (draft.object('p1').boss = draft.object('u0')), /takes objects of Person, not an object of Unit/],
  [firm, (draft) => (draft.object('p1').skills = 'a'), /takes an array/],
  [firm, (draft) => (draft.object('p1').agee = 1), /no feature 'agee'. Did you mean 'age'/],
  [firm, (draft) => (draft.object('p1').seniors = []), /is derived/],
  [firm, (draft) => draft.add('u0', 'units', '/'), /contain itself/],
  [firm, (draft) => draft.create('Persn'), /Did you mean 'Person'/],
  [firm, (draft) => draft.create('Office', {}, { id: 'o1' }), /'o1' already/],
  [firm, (draft) => [draft.destroy('p1'), draft.object('p1')], /has been destroyed/],
  [firm, async (draft) => draft.destroy('p1'), /cannot be asynchronous/],
  [school, (draft) => draft.link('Attends', ['ann', 'art']), /already linked/],
  [school, (draft) => draft.link('Exam', ['ann', 'art']), /needs 3 objects/],
  [school, (draft) => draft.link('Elders', ['art', 'ann']), /are derived/],
  [school, (draft) => draft.create('Job'), /link\(\)/],
];

for (const [model, recipe, message] of INVALID_EDITS) {
  test(`edit throws an OclError matching: ${message.source}`, (t) =>
    void t.throws(() => model.edit(recipe), { instanceOf: OclError, message }));
}

test('a draft object throws when it is used after the edit has ended', (t) => {
  let person: Record<string, unknown> = {};
  firm.edit((draft) => (person = draft.object('p1')));
  t.throws(() => (person.age = 1), { message: /edit is over/ });
});

test('in-place list changes reject duplicates and preserve unresolved references', async (t) => {
  const children = ['a', 'b', 'c'].map((name) => `<children name="${name}"/>`);
  const model = await loadGraph(buildInstance('Node', ...children, '<likes href="#/"/>', '<likes href="gone.xmi#x"/>'));
  const swapFirstTwo = (list: unknown[]) => ([list[0], list[1]] = [list[1], list[0]]);
  t.throws(() => model.edit((draft) => swapFirstTwo(draft.object('/').children)), { message: /holds no value twice/ });
  model.edit((draft) => t.deepEqual(Object.keys(draft.object('/').children), ['0', '1', '2']));
  const { structural } = model.edit((draft) => draft.object('/').likes.pop()).validate();
  t.like(structural, [{ kind: 'unresolved-reference' }]);
});

test('draft.destroy clears incoming references across pages and edit branches', async (t) => {
  const size = 2500;
  const nodes = Array.from({ length: size }, (_, n) => `<children xmi:id="n${n}" next="n${(n * 7) % size}"/>`);
  const models = [await loadGraph(buildInstance('Node', ...nodes))];
  const steps = fc.sample(fc.tuple(fc.nat(), fc.nat(size - 1), fc.nat(size - 1)), { seed: 1, numRuns: 40 });
  for (const [stepIndex, [branch, holderIndex, likerIndex]] of steps.entries()) {
    const [holderId, destroyedId] = [`n${holderIndex - (holderIndex % 2)}`, `n${2 * stepIndex + 1}`];
    const linked = models[branch % models.length].edit((draft) => {
      draft.object(holderId).next = destroyedId;
      draft.add(`n${likerIndex - (likerIndex % 2)}`, 'likes', destroyedId);
    });
    const after = linked.edit((draft) => draft.destroy(destroyedId));
    const danglingQuery =
      'Node.allInstances()->collect(likes->including(next))->excluding(null)->asSet() - Node.allInstances()';
    t.deepEqual(after.evaluate(danglingQuery).value, []);
    models.push(after);
  }
});

test('iteration over a draft list visits every element while they are removed or destroyed', async (t) => {
  const staff = await loadStaff();
  const recipes: ((draft: ModelDraft) => unknown)[] = [
    (draft) => draft.object('/').staff.forEach((member: DraftObject) => draft.destroy(member)),
    (draft) => {
      for (const member of draft.object('/').staff) draft.remove('/', 'staff', member);
    },
  ];
  for (const recipe of recipes) t.is(staff.edit(recipe).evaluate('Firm.allInstances().staff').text, 'Bag{}');
});

test('spreading a draft object copies its attributes but not its references', async (t) => {
  const next = (await loadStaff()).edit((draft) => draft.create('Person', { ...draft.object('Bob'), name: 'Rob' }));
  t.is(evaluateText(next, 'Rob', 'Sequence{age, wage, boss}'), 'Sequence{30, 0.2, null}');
});

test('a failed draft.create leaves no object behind when the error is caught', (t) => {
  const next = firm.edit((draft) => {
    t.throws(() => draft.create('Person', { reports: ['p1'], age: 'old' }), { message: /takes values/ });
  });
  t.true(next.diff(firm).isEmpty);
});

test('edit preserves decimal scale and date offset when it copies values', async (t) => {
  const born = '2000-01-01T00:00:00.000+0100';
  const next = (await loadStaff('', [{ name: 'Di', wage: '1.50', born }, ...STAFF])).edit((draft) => {
    const { wage, born } = draft.object('Di');
    Object.assign(draft.object('Ada'), { wage, born });
    born.setUTCFullYear(1980);
    Object.assign(draft.object('Bob'), { wage: '0.200', born });
  });
  const text = [...(await next.serialize('firm.xmi'))].join('');
  t.regex(text, /name="Ada".* wage="1.50" born="2000-01-01T00:00:00.000\+0100"/);
  t.regex(text, /name="Bob".* wage="0.200" born="1980-12-31T23:00:00.000\+0000"/);
});

test('edit or serialize throws for a value that XMI cannot represent', async (t) => {
  const staff = await loadStaff();
  for (const values of [{ wage: new Decimal(Infinity) }, { wage: NaN }, { wage: 'much' }, { born: new Date(4e14) }]) {
    t.throws(() => staff.edit((draft) => Object.assign(draft.object('Ada'), values)), { message: /takes values/ });
  }
  const box = await load([
    { name: 'm.ecore', text: buildEPackage(buildEClass('Box', {}, buildEAttribute('content', 'EJavaObject'))) },
    { name: 'box.xmi', text: buildInstance('Box') },
  ]);
  const text = await box.edit((draft) => (draft.object('/').content = 5)).serialize('box.xmi');
  t.throws(() => [...text], { message: /Box::content .* only with text/ });
});
