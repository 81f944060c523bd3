import test from 'ava';
import { load } from '../../../lib/index.js';

const loadWithRules = (ocl: string) =>
  load([
    { name: 'm.use', text: 'model M class P attributes n : Integer end class Q < P end' },
    { name: 's.soil', text: '!create p : P\n!p.n := 1' },
    { name: 'r.ocl', text: ocl },
  ]);

test('a feature derived in a subclass remains stored for instances of the superclass', async (t) => {
  const model = (await loadWithRules('context Q::n : Integer derive: 4')).edit((draft) => {
    draft.object('p').n = 2;
    draft.create('Q');
  });
  t.is(model.evaluate('P.allInstances().n').text, 'Bag{2, 4}');
});

test('draft.create applies the init expression of the most specific class', async (t) => {
  const getInitialValues = async (ocl: string) =>
    (await loadWithRules(ocl))
      .edit((draft) => ['P', 'Q'].forEach((type) => draft.create(type, {}, { id: `new${type}` })))
      .evaluate('Sequence{newP.n, newQ.n}').value;
  t.deepEqual(await getInitialValues('context Q::n : Integer init: 4'), [null, 4]);
  t.deepEqual(await getInitialValues('context Q::n : Integer init: 4 context P::n : Integer init: 3'), [3, 4]);
  t.deepEqual(await getInitialValues('context P::n : Integer init: 3'), [3, 3]);
});

test('an operation defined on OclAny dispatches on the runtime type of its source', async (t) => {
  const types = ['Integer', 'Real', 'OclAny', 'P'];
  const model = await loadWithRules(types.map((type) => `context ${type} def: kind() : String = '${type}'`).join('\n'));
  t.deepEqual(model.evaluate('Sequence{1, 2.5, true, p}->collect(kind())').value, types);
});
