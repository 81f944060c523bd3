import test from 'ava';
import fc from 'fast-check';
import { documentService, queryService } from '../../../../lib/index.js';
import { loadStaff } from '../../../support/staff.js';

const model = await loadStaff();
const documents = documentService(model, 'rules.ocl');

/** Returns `markedText` without the cursor marker `§`, and the offset of that marker. */
const extractCursor = (markedText: string): [string, number] => [markedText.replace('§', ''), markedText.indexOf('§')];
const getCompletionNames = (markedText: string, service = documents) =>
  service.completions(...extractCursor(markedText)).items.map(({ name }) => name);

test('completions are filtered by static type, also in incomplete text', (t) => {
  const cases: [text: string, has: string, lacks: string][] = [
    ['context Person inv: boss.§', 'age', 'budget'],
    ['context Person inv: friends->§', 'forAll', 'age'],
    ['context Person inv: friends.na§', 'name', 'forAll'],
    ['context Person inv: tags->§', 'union', 'first'],
    ['context Person inv: friends->select(f | if f.name.§', 'substring', 'age'],
    ['context Person inv: let best = Manager.allInstances()->any(true) in (best.§ > 1', 'budget', 'staff'],
    ['context Firm inv: staff->iterate(p; total : Integer = 0 | total + §', 'total', 'age'],
    ['context Firm inv: staff->exists(§', 'age', 'budget'],
    ['context Person inv: level = Level::§', 'senior', 'age'],
    ['context Person inv: self.oclIsKindOf(§', 'Manager', 'age'],
    ['context Person inv: let x : §', 'Integer', 'age'],
    ['context §', 'Person', 'inv'],
    ['context Person\n§', 'inv', 'Person'],
    ['context Person\ninv: boss.§\ndef: later : Integer = 1', 'later', 'inv'],
    ['context Person\ninv broken: 1 + + \ninv: boss.§', 'age', 'inv'],
  ];
  for (const [text, included, excluded] of cases)
    t.deepEqual(
      [included, excluded].map((name) => getCompletionNames(text).includes(name)),
      [true, false],
      text,
    );
  t.deepEqual(getCompletionNames("context Person inv: name = 'a.§"), []);
  t.deepEqual(getCompletionNames('context Person -- boss.§'), []);
  t.true(getCompletionNames('§', queryService(model, { self: 'Ada' })).includes('budget'));
});

test('hover returns the declaration, the type and the documentation', (t) => {
  const getHover = (markedText: string) => documents.hover(...extractCursor(markedText));
  t.like(getHover('context Firm inv: staff.a§ge->notEmpty()'), {
    declaration: 'Person::age : Integer',
    type: 'Sequence(Integer)',
  });
  t.like(getHover('context Firm inv: staff->forAll(p | §p <> null)'), { declaration: 'p : Person' });
  t.regex(getHover('context Firm inv: staff->isEm§pty()')!.documentation!, /no element/);
  t.like(getHover('context Man§ager inv: true'), { declaration: 'class m::Manager extends Person' });
});

test('definition locates a feature in the metamodel, a def in the document and a let variable', (t) => {
  const getDefinition = (markedText: string) => documents.definition(...extractCursor(markedText));
  t.like(getDefinition('context Person inv: a§ge > 1'), { file: 'm.ecore', line: 7 });
  t.deepEqual(getDefinition('context Person inv: ol§d\ndef: old : Boolean = true'), {
    file: 'rules.ocl',
    line: 2,
    column: 6,
  });
  t.like(getDefinition('context Person inv: let n = 1 in §n > 0'), { line: 1, column: 25 });
});

test('diagnostics have offsets, and formatting preserves comments', async (t) => {
  const text = 'context Person\r\ninv: agee > 1';
  const [{ start, end, severity }] = documents.diagnostics(text);
  t.deepEqual([text.slice(start, end), severity], ['agee', 'error']);
  t.regex(await documents.formatted('context Person -- why\ninv:age>1'), /-- why\n[^]*inv: age > 1/);
});

test('the service does not throw at any offset in a document with a random range deleted', (t) => {
  const fullText = `package m context Person def: f(n : Integer) : Set(Person) = if n > 0 then friends->closure(p | p.boss)->asSet()
    else Set{} endif inv a('x' + name): let t = Tuple{l = Level::junior} in tags->iterate(s; r : String = '' | r + s).size() > 0 endpackage`;
  const offsetArbitrary = fc.nat(fullText.length);
  const checkService = (from: number, to: number, offset: number) => {
    const text = fullText.slice(0, from) + fullText.slice(Math.max(from, to));
    const cursor = Math.min(offset, text.length);
    documents.diagnostics(text);
    documents.hover(text, cursor);
    return documents.completions(text, cursor).end === cursor;
  };
  t.notThrows(() =>
    fc.assert(fc.property(offsetArbitrary, offsetArbitrary, offsetArbitrary, checkService), { seed: 2, numRuns: 300 }),
  );
});
