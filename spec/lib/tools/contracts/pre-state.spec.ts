import test from 'ava';
import { compileRules } from './support.js';

/** Compiles one postcondition. `checkCall` returns whether it holds around `performCall`. */
async function compilePostcondition(operation: string, condition: string) {
  const { constraints, configure } = await compileRules(`context Person::${operation} post rule: ${condition}`);
  const beginCall = constraints[`Person::${operation.split('(')[0]}::rule`];
  const checkCall = (self, performCall: () => unknown, ...args) => beginCall(self, ...args)(performCall());
  return { checkCall, configure };
}

test('@pre captures only the features that the postcondition reads', async (t) => {
  const { checkCall } = await compilePostcondition(
    'feed()',
    'pets@pre->forAll(p | p.weight = p.weight@pre + 1 and p.weight@pre > 0)',
  );
  const reads = [];
  const recordReads = (object) => new Proxy(object, { get: (target, key) => (reads.push(key), target[key]) });
  const pets = [1, 5].map((weight) => ({ weight, keeper: {} }));
  const ada = recordReads({ name: 'Ada', pets: pets.map(recordReads) });
  let preStateReads;
  t.true(checkCall(ada, () => ((preStateReads = [...reads]), pets.forEach((pet) => pet.weight++))));
  const features = preStateReads.filter((key) => ['name', 'pets', 'weight', 'keeper'].includes(key));
  t.deepEqual(features, ['pets', 'pets', 'weight', 'weight']);
  t.false(checkCall(ada, () => pets[0].weight++));
});

test('including on a captured reference list adds an object once and does not modify the list', async (t) => {
  const { checkCall } = await compilePostcondition('adopt(pet : Pet)', 'pets = pets@pre->including(pet)');
  const [cat, dog] = [{}, {}];
  const ada = { pets: [cat] };
  t.true(checkCall(ada, () => {}, cat));
  t.false(checkCall(ada, () => {}, dog));
  t.false(checkCall(ada, () => {}, null));
  t.is(ada.pets.length, 1);
  t.true(checkCall(ada, () => ada.pets.unshift(dog), dog));
});

test('@pre on an object known only after the call requires the extent', async (t) => {
  const { checkCall, configure } = await compilePostcondition('divorce()', 'husband.status@pre = Status::single');
  const [ada, bob] = [{ husband: null }, { status: 'single' }];
  const marry = () => Object.assign(ada, { husband: Object.assign(bob, { status: 'married' }) });
  t.throws(() => checkCall(ada, marry), { message: /Person::divorce::rule cannot be checked.*extent of Person/ });
  t.is(ada.husband, null);
  configure({ extents: { Person: [ada, bob] } });
  t.true(checkCall(ada, marry));
  t.false(checkCall(ada, marry));
  t.false(checkCall(ada, () => (ada.husband = { status: 'single' })));
});

test('@pre on an object known before the call requires no extent', async (t) => {
  const { checkCall } = await compilePostcondition(
    'divorce()',
    'let old = husband@pre in old.age = old.age@pre + 1 and husband = null',
  );
  const bob = { age: 1 };
  const ada = { husband: bob };
  t.true(checkCall(ada, () => (bob.age++, (ada.husband = null))));
});

test('@pre inside a post-state iterator requires the extent only for newly added elements', async (t) => {
  const { checkCall, configure } = await compilePostcondition(
    'feed()',
    'pets->select(weight > 1)->forAll(weight > weight@pre)',
  );
  const [cat, dog] = [{ weight: 1 }, { weight: 5 }];
  const ada = { pets: [cat] };
  t.true(checkCall(ada, () => cat.weight++));
  t.false(checkCall(ada, () => {}));
  t.throws(() => checkCall(ada, () => (cat.weight++, ada.pets.push(dog))), {
    message: /rule.*Supply the extent of Pet/,
  });
  configure({ extents: { Pet: [cat, dog] } });
  t.true(checkCall(ada, () => (dog.weight++, (ada.pets = [dog]))));
  t.true(checkCall(ada, () => (cat.weight++, (ada.pets = [cat]))));
});

test('oclIsNew tests the pre-state extent', async (t) => {
  const { checkCall, configure } = await compilePostcondition('breed() : Pet', 'result.oclIsNew()');
  const pets = [{}];
  t.throws(() => checkCall({}, () => ({})), { message: /extent of Pet/ });
  configure({ extents: { Pet: pets } });
  t.true(checkCall({}, () => pets[pets.push({}) - 1]));
  t.false(checkCall({}, () => pets[0]));
});

test('@pre collections and collection arguments keep their values from before the call', async (t) => {
  const { checkCall } = await compilePostcondition(
    'learn(more : Sequence(Integer))',
    'scores = scores@pre->union(more)',
  );
  const [ada, more] = [{ scores: [1] }, [2, 3]];
  t.true(checkCall(ada, () => ada.scores.push(...more.splice(0)), more));
  t.false(checkCall(ada, () => ada.scores.push(4), []));
  t.throws(() => checkCall(ada, () => {}, 'more'), { name: 'ContractViolation', message: /more .* wrong type/ });
});

test('a @pre query is captured per argument, and its error is raised only if the value is read', async (t) => {
  const { checkCall } = await compilePostcondition(
    'feed()',
    '(scores@pre->notEmpty() implies self.best@pre() = 1) and Sequence{1..scores@pre->size()}->forAll(i | self.scoreAt@pre(i) < scoreAt(i))',
  );
  const ada = {
    scores: [],
    best: () => ada.scores.reduce((a, b) => Math.min(a, b)),
    scoreAt: (position) => ada.scores[position - 1],
  };
  t.true(checkCall(ada, () => ada.scores.push(1, 4)));
  t.true(checkCall(ada, () => (ada.scores = [2, 5])));
  t.false(checkCall(ada, () => (ada.scores = [3, 6])));
});

test('a @pre call that depends on result is a compile error that names the rule', async (t) => {
  await t.throwsAsync(compilePostcondition('best() : Integer', 'self.scoreAt@pre(result) > 0'), {
    message: /Person::best::rule cannot/,
  });
});
