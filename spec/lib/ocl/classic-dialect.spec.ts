import test from 'ava';
import { load } from '../../../lib/index.js';
import {
  buildAnnotation,
  buildEClass,
  buildEPackage,
  buildEReference,
  buildInstance,
  buildOclAnnotation,
} from '../../support/ecore-text.js';
import { testExpressions } from '../../support/expression-table.js';
import { loadStaff, STAFF } from '../../support/staff.js';

const model = await loadStaff('', STAFF, { dialect: 'classic' });

testExpressions(
  'in the classic dialect, closure excludes its source, any defaults to null and arithmetic is binary',
  model,
  `staff->last()->asSequence()->closure(boss).name ==> Sequence{'Bob', 'Ada'}
   staff->first()->closure(boss)->size() ==> 0
   staff->at(2)->closure(friends->including(boss)).name ==> Bag{'Ada', 'Bob', 'Cy'}
   Set{1}->closure(n | (n + 1).mod(3)) ==> Set{0, 1, 2}
   staff->any(age > 99) ==> null
   staff->any(age < 40).name ==> 'Bob'
   Sequence{1, 0}->any(n | 1 / n = 1) ==> 1
   Sequence{2, 0}->any(n | 1 / n = 1) ==> invalid
   0.1 + 0.2 ==> 0.30000000000000004`,
);

test('the annotation source selects the dialect of each constraint, unless the dialect option is set', async (t) => {
  const bodies = { closure: 'self->closure(next)->isEmpty()', any: 'next->any(false) = null', sum: '0.1 + 0.2 > 0.3' };
  const createClass = (name: string, annotation: string): string =>
    buildEClass(name, {}, annotation, buildEReference('next', name));
  const classic = createClass('Old', buildAnnotation('http://www.eclipse.org/emf/2002/Ecore/OCL/LPG', bodies));
  const files = [
    { name: 'm.ecore', text: buildEPackage(classic, createClass('New', buildOclAnnotation(bodies))) },
    ...['Old', 'New'].map((name) => ({ name: `${name}.xmi`, text: buildInstance(name) })),
  ];
  const listViolations = async (dialect?: 'standard' | 'classic'): Promise<string[]> =>
    (await load(files, { dialect })).validate().violations.map(({ constraint }) => constraint);
  t.deepEqual(await listViolations(), ['New::closure', 'New::any', 'New::sum']);
  t.deepEqual(await listViolations('classic'), []);
  t.is((await listViolations('standard')).length, 6);
});

test('deeply nested classic iterators are rejected instead of expanding exponentially', (t) => {
  const query = `${'Set{true}->any('.repeat(40)}true${')'.repeat(40)}`;
  t.throws(() => model.evaluate(query), { message: /expands to more than 20000 subexpressions/ });
});
