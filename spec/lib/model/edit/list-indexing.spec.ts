import test from 'ava';
import { loadStaff } from '../../../support/staff.js';

const model = await loadStaff();

test('indexing a list of a draft reflects the appends, removals and destructions before it', (t) => {
  model.edit((draft) => {
    const { staff } = draft.object('/');
    const { friends, tags } = draft.object('Bob');
    t.deepEqual(
      [staff.length, staff[2].name, staff[3], friends[0].name, tags[0]],
      [3, 'Cy', undefined, 'Cy', undefined],
    );
    staff.push(draft.create('Person', { name: 'Di' }));
    tags.push('new');
    draft.destroy('Cy');
    t.deepEqual([staff.length, staff[2].name, friends.length, friends[0], tags[0]], [3, 'Di', 0, undefined, 'new']);
  });
});

test('a loop that indexes a list and edits each element reaches all of them', (t) => {
  const edited = model.edit((draft) => {
    const firm = draft.object('/');
    for (let index = 0; index < firm.staff.length; index++) firm.staff[index].age = index;
  });
  t.deepEqual(edited.evaluate('staff.age', { self: '/' }).value, [0, 1, 2]);
});
