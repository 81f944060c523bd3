import test from 'ava';
import { checkTransition } from '../../../lib/index.js';
import { loadStaff } from '../../support/staff.js';

const model = await loadStaff('context Person inv adult: age >= 18');

test('a Model has no own properties, and only its documented members', (t) => {
  t.deepEqual(Reflect.ownKeys(model), []);
  const members = Object.getOwnPropertyNames(Object.getPrototypeOf(model));
  for (const name of ['engine', 'workspace', 'session', 'state']) t.false(members.includes(name), name);
  t.true(members.includes('validate'));
});

test('a function that takes a Model throws a TypeError for any other object', (t) => {
  const expectation = { instanceOf: TypeError, message: /Expected a model/ };
  t.throws(() => model.diff({} as never), expectation);
  t.throws(() => checkTransition({} as never, { pre: model, call: 'Ada.promote()' }), expectation);
});
