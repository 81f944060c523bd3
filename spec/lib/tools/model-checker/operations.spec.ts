import test from 'ava';
import fc from 'fast-check';
import { callOperation, explore, type Model } from '../../../../lib/index.js';
import { createArray } from '../../../support/net.js';
import { loadHenshinPhilosophers, loadSoilPhilosophers } from '../../../support/philosophers.js';
import { loadUseModel } from '../../../support/use-text.js';

const createTank = (conditions = '', constraints = '') => `class Tank
attributes level : Integer init : 0
operations
  fill(amount : Integer) begin self.level := self.level + amount end pre: level + amount <= 3 ${conditions}
  drain() begin self.level := 0 end pre: level = 3
end ${constraints}`;
const [ONE_TANK, scope] = ["!new Tank('t')", { Integer: '1..2' }];

const QUEUE = `class Item attributes id : Integer end
class Queue operations
  add(item : Item) begin insert (self, item) into Holds end pre: items->excludes(item)
end
association Holds between Queue[0..1] role queue Item[*] role items ordered end`;

test('operations are the transitions, and properties can name objects', async (t) => {
  const properties = ['Always Globally (Exists Eventually t.level = 0)', 'Always Globally t.level < 3'];
  const result = await explore(await loadUseModel(createTank(), ONE_TANK), { scope, properties });
  t.deepEqual([result.states, result.transitions, result.deadlocks, result.failure], [4, 6, 0, undefined]);
  t.deepEqual(
    result.properties.map(({ holds }) => holds),
    [true, false],
  );
});

test('interchangeable objects are explored once', async (t) => {
  const result = await explore(await loadUseModel(createTank(), '!create a, b : Tank'), { scope });
  t.is(result.states, 10);
});

test('the order of an ordered end is part of a state', async (t) => {
  const model = await loadUseModel(QUEUE, '!create a, b : Item\n!a.id := 1\n!b.id := 2\n!create q : Queue');
  const result = await explore(model, { properties: ['Exists Eventually q.items = OrderedSet{b, a}'] });
  t.deepEqual([result.states, result.properties[0].holds], [5, true]);
});

test('a broken invariant and a failed postcondition have a shortest trace', async (t) => {
  const findFailure = async (text) => (await explore(await loadUseModel(text, ONE_TANK), { scope })).failure;
  t.like(await findFailure(createTank('', 'constraints context Tank inv low: level <> 2')), {
    constraint: 'Tank::low',
    calls: ['t.fill(2)'],
  });
  t.like(await findFailure(createTank('post low: level < 3')), {
    constraint: 'Tank::fill::low',
    calls: ['t.fill(1)', 't.fill(2)'],
  });
});

test('a parameter without values is an error', async (t) => {
  await t.throwsAsync(explore(await loadUseModel(createTank(), ONE_TANK)), { message: /--scope Integer=VALUES/ });
});

test('a scope entry can name one parameter, and an unknown one is an error', async (t) => {
  const model = await loadUseModel(createTank(), ONE_TANK);
  t.is((await explore(model, { scope: { Integer: '1', 'Tank::fill.amount': '3' } })).states, 2);
  await t.throwsAsync(explore(model, { scope: { Integer: '1', amont: '3' } }), { message: /'amont' is invalid/ });
});

test('the dining philosophers have the same state space as operations and as Henshin rules', async (t) => {
  const countStates = async (model: Model) => {
    const { states, transitions, deadlocks, failure } = await explore(model);
    return { states, transitions, deadlocks, failure };
  };
  for (const isSymmetric of [false, true]) {
    t.deepEqual(
      await countStates(await loadSoilPhilosophers(6, isSymmetric)),
      await countStates(await loadHenshinPhilosophers(6, isSymmetric)),
    );
  }
  // Each of the 6 philosophers holds 0, 1 or 2 forks, and the right neighbour of one with 2 holds none. There are 198
  // such rings, the sixth Pell-Lucas number.
  t.like(await countStates(await loadSoilPhilosophers(6)), { states: 198, deadlocks: 1, failure: undefined });
});

const OFFICE = `class Desk
attributes tags : Set(Integer) visitors : Sequence(Clerk)
operations
  hire() begin declare c : Clerk; c := new Clerk; new Job between (self, c) end
    pre: Clerk.allInstances()->size() < 2
    post: clerk->size() = clerk@pre->size() + 1 and clerk->one(oclIsNew())
    post: Clerk.allInstances()->size() = Clerk.allInstances@pre()->size() + 1
  fire(c : Clerk) begin destroy c end post: Job.allInstances()->size() = clerk->size()
  clearTags() begin self.tags := Set{} end pre: tags = null
  greet(c : Clerk) begin self.visitors := Sequence{c, null, c} end pre: visitors = null
end
class Clerk attributes rank : Integer init : 0 operations
  promote() begin self.rank := self.rank + 1 end pre: rank < 1
end
associationclass Job between Desk[1] Clerk[*] ordered end`;

/** Returns the distinct values of `query` in the models that the calls listed by `callsQuery` reach from `initial`. */
function listStatesByCalls(initial: Model, callsQuery: string, query: string): string[] {
  const models = new Map([[initial.evaluate(query).text, initial]]);
  for (const model of models.values()) {
    for (const call of model.evaluate(callsQuery).value as string[]) {
      const next = callOperation(model, call).model;
      const { text } = next.evaluate(query);
      if (!models.has(text)) models.set(text, next);
    }
  }
  return [...models.keys()];
}

test('creation, destruction, link objects and unassigned collections give the states that scripts reach', async (t) => {
  const model = await loadUseModel(OFFICE, "!new Desk('d')");
  const calls = `Sequence{1..d.clerk->size()}->collect(i | let c = 'd.clerk->at(' + i.toString() + ')' in
    Sequence{'d.fire(' + c + ')', 'd.greet(' + c + ')', c + '.promote()'})->union(Sequence{'d.hire()', 'd.clearTags()'})`;
  const query = `Sequence{d.tags, d.clerk.rank,
    if d.visitors = null then null else d.visitors->collect(v | if v = null then 0 else d.clerk->indexOf(v) endif) endif}`;
  t.like(await explore(model), {
    states: listStatesByCalls(model, calls, query).length,
    complete: true,
    failure: undefined,
  });
});

test('a trace names the objects that its calls create, and replays as a script', async (t) => {
  const text = `${OFFICE} constraints context Desk inv junior: clerk.rank <> Sequence{0, 1}`;
  const { failure } = await explore(await loadUseModel(text, "!new Desk('d')"));
  t.deepEqual(failure?.calls, ['d.hire()', 'd.hire()', 'Clerk2.promote()']);
  const replayed = await loadUseModel(text, ["!new Desk('d')", ...failure!.calls].join('\n!'));
  t.is(replayed.validate().violations[0].constraint, 'Desk::junior');
});

const createOwnership = (body: string, ends = 'association Owns between Owner[0..1] Pet[*]') => `class Pet operations
  moveTo(o : Owner) begin declare old : Owner; old := Owner.allInstances()->any(pet->includes(self)); ${body} end
    pre: o.pet->excludes(self)
end
class Owner end ${ends} end`;

test('multiplicities and compositions are checked after a call, and not during it', async (t) => {
  const findFailure = async (body: string, ends?: string) => {
    const script = '!create a, b : Owner\n!create p : Pet\n!insert (a, p) into Owns';
    return (await explore(await loadUseModel(createOwnership(body, ends), script))).failure?.constraint;
  };
  const [insertion, deletion] = ['insert (o, self) into Owns', 'delete (old, self) from Owns'];
  t.is(await findFailure(`${insertion}; ${deletion}`), undefined);
  t.is(await findFailure(insertion), 'multiplicity');
  t.is(await findFailure(deletion, 'association Owns between Owner[1] Pet[*]'), 'multiplicity');
  t.is(await findFailure(insertion, 'associationclass Owns between Owner[0..1] Pet[*]'), 'multiplicity');
  t.is(await findFailure(insertion, 'composition Owns between Owner[*] Pet[*]'), 'composition');
});

/** Explores one call of `body` on `itemCount` items with the ids 1, 2 and so on, and checks `invariant`. */
async function exploreOrders(body: string, itemCount: number, invariant = 'true') {
  const text = `class Item attributes id : Integer end
    class Picker attributes n : Integer init : 0 done : Boolean init : false
    operations pick() begin declare all : Set(Item), list : Sequence(Item);
      all := Item.allInstances(); ${body}; self.done := true end pre: not done
    end constraints context Picker inv expected: ${invariant}`;
  const items = createArray(itemCount, (index) => `!new Item('i${index}')\n!i${index}.id := ${index + 1}`);
  return explore(await loadUseModel(text, [...items, "!new Picker('p')"].join('\n')));
}

for (const [body, itemCount, resultCount] of [
  ['self.n := all->any(id > 1).id', 12, 11],
  ['self.n := all->asSequence()->first().id', 12, 12],
  ['self.n := all->iterate(i; n : Integer = 0 | 10 * n + i.id)', 3, 6],
  ['self.n := all->iterate(i; n : Integer = 0 | n + i.id)', 12, 1],
  ['self.n := all->sortedBy(id.div(2))->at(2).id', 6, 2],
  ['self.n := Sequence{all}->flatten()->last().id', 3, 3],
  ['list := all; self.n := list->at(2).id', 3, 3],
  ['self.n := all->asSequence()->at(1).id + all->asSequence()->at(2).id + all->asSequence()->at(3).id', 3, 1],
  ['for i in all do self.n := 10 * self.n + i.id end', 4, 24],
  ['for i in all do if self.n = 0 then self.n := self.n + i.id end end', 3, 3],
  ['for i in all do self.n := self.n + i.id; i.id := i.id + 1 end', 12, 1],
  ['for i in all do i.id := all.id->max() + i.id end', 2, 2],
] as const) {
  test(`every order of ${itemCount} items gives ${resultCount} results for: ${body}`, async (t) => {
    t.is((await exploreOrders(body, itemCount)).states, 1 + resultCount);
  });
}

test('a failure that only one order of a Set reaches is found and marked', async (t) => {
  const expected = { constraint: 'Picker::expected', dependsOnOrder: true };
  t.like((await exploreOrders('self.n := all->any(true).id', 3, 'n <> 3')).failure, {
    ...expected,
    calls: ['p.pick()'],
  });
  t.like((await exploreOrders('', 2, 'Item.allInstances()->any(true).id = 1')).failure, { ...expected, calls: [] });
});

test('a call with too many orders is an error', async (t) => {
  await t.throwsAsync(exploreOrders('list := all', 8), { message: /more than 10000 orders/ });
});

test('a precondition and the body see the same order of a Set', async (t) => {
  const text = `class Item attributes id : Integer end
    class Picker attributes n : Integer init : 0
    operations pick(k : Integer) begin self.n := k * Item.allInstances()->any(true).id end
      pre: n = 0 and Item.allInstances()->any(true).id = 2 and k > 1
    end`;
  const model = await loadUseModel(text, '!create a, b : Item\n!a.id := 1\n!b.id := 2\n!create p : Picker');
  const result = await explore(model, { scope, properties: ['Exists Next p.n = 4'] });
  t.deepEqual([result.states, result.properties[0].holds], [2, true]);
});

test('a Set parameter takes every subset of its extent or scope', async (t) => {
  const text = `class Item end class Box attributes size : Integer init : 0 operations
    fill(items : Set(Item), weights : Set(Integer)) begin self.size := items->size() * weights->sum() end
  end constraints context Box inv small: size < 6`;
  const { failure } = await explore(await loadUseModel(text, '!create a, b : Item\n!create box : Box'), { scope });
  t.deepEqual(failure?.calls, ['box.fill(Set{a, b}, Set{1, 2})']);
});

test('a state machine restricts the calls, and an overriding body replaces the inherited one', async (t) => {
  const text = `class Door attributes turns : Integer init : 0
    operations lock() begin self.turns := 1 end unlock() begin self.turns := 0 end
    statemachines psm Life states start : initial unlocked locked
      transitions start -> unlocked { create } unlocked -> locked { lock() } locked -> unlocked { unlock() } end
  end
  class Safe < Door operations lock() begin self.turns := 2 end end`;
  const properties = ['Always Globally s.turns = if s.oclIsInState(locked) then 2 else 0 endif'];
  const result = await explore(await loadUseModel(text, '!create s : Safe'), { properties });
  t.deepEqual([result.states, result.transitions, result.properties[0].holds], [2, 2, true]);
});

test('a statement that cannot be executed is an error with the calls that lead to it', async (t) => {
  const model = await loadUseModel(
    QUEUE.replace('pre: items->excludes(item)', ''),
    '!create a : Item\n!create q : Queue',
  );
  await t.throwsAsync(explore(model), { message: /already linked by Holds\. .* calls: q\.add\(a\); q\.add\(a\)\.$/ });
});

const toggleLink = (association: string, participants: string, isLinked: string) =>
  `if ${isLinked} then delete (${participants}) from ${association} else insert (${participants}) into ${association} end`;

const RANDOM_STATEMENTS = [
  'self.n := (self.n + other.n + 1).mod(2)',
  'other.tags := if self.tags = null then Set{} else Set{self.n} endif',
  'self.tags := null',
  'self.friend := other',
  toggleLink('Follows', 'self, other', 'self.followed->includes(other)'),
  toggleLink('Pair', 'self, other', 'self.second->includes(other)'),
  toggleLink('Index', 'self{other.n}, other', 'self.entry[other.n]->includes(other)'),
  'for x in self.followed do x.n := self.followed->indexOf(x).mod(2) end',
  'destroy Pair.allInstances()',
];

const createRandomModel = (body: string) => `class Node
attributes id : Integer n : Integer init : 0 tags : Set(Integer) friend : Node
operations step(other : Node) begin ${body} end pre: id = 1 or other = self
end
association Follows between Node[*] role follower Node[*] role followed ordered end
associationclass Pair between Node[*] role first Node[*] role second end
association Index between Node[*] role owner qualifier (key : Integer) Node[*] role entry end`;

test('random bodies reach the same states on graphs as in calls on models', async (t) => {
  const query =
    'Sequence{a, b}->collectNested(x | Sequence{x.n, x.tags, x.friend, x.followed, x.second, x.entry[0], x.entry[1]})';
  const hasSameStates = async (statements: string[]) => {
    const model = await loadUseModel(createRandomModel(statements.join('; ')), '!create a, b : Node\n!a.id := 1');
    const result = await explore(model, { maxStates: 40 });
    fc.pre(result.complete);
    const explored = [...result.eachState()].map(({ id }) => result.model(id).evaluate(query).text);
    t.deepEqual(
      explored.sort(),
      listStatesByCalls(model, "Sequence{'a.step(a)', 'a.step(b)', 'b.step(b)'}", query).sort(),
    );
  };
  const bodies = fc.array(fc.constantFrom(...RANDOM_STATEMENTS), { minLength: 2, maxLength: 3 });
  await fc.assert(fc.asyncProperty(bodies, hasSameStates), { seed: 5, numRuns: 10 });
});

test('a loop that inserts several links at a to-one end is run in every order', async (t) => {
  const text = `class Item attributes id : Integer end
    class Picker operations pick() begin
      for i in Item.allInstances() do insert (self, i) into Picks end; delete (self, self.item) from Picks
    end pre: item = null end
    association Picks between Picker[*] Item[0..1] end`;
  const result = await explore(await loadUseModel(text, '!create a, b : Item\n!a.id := 1\n!create p : Picker'));
  t.like(result, { states: 3, failure: undefined });
});

test('a refused call in the start script is an error at its line', async (t) => {
  const model = await loadUseModel(createTank(), `${ONE_TANK}\n!t.drain()`);
  await t.throwsAsync(explore(model, { scope }), {
    message: /s\.soil:2.*The start script failed at Tank::drain::pre2/,
  });
});

for (const [title, body, script, expectedName] of [
  ['the start script has destroyed an object', 'new Part', '!new Part\n!destroy Part1', 'Part2'],
  ['the call frees a name first', 'destroy Part.allInstances(); new Part', "!new Part('Part1')", 'Part1'],
  ['the call frees a name last', 'old := Part.allInstances(); new Part; destroy old', "!new Part('Part1')", 'Part2'],
]) {
  test(`a trace names a new object as a script does if ${title}`, async (t) => {
    const definitions = `class Part operations use() begin end pre: Maker.allInstances()->exists(done) post broken: false end
class Maker attributes done : Boolean init : false
operations make() begin ${body}; self.done := true end pre: not done end`;
    const startScript = `!new Maker('m')\n${script}`;
    const { calls } = (await explore(await loadUseModel(definitions, startScript))).failure!;
    t.deepEqual(calls, ['m.make()', `${expectedName}.use()`]);
    const replayed = await loadUseModel(definitions, [startScript, ...calls].join('\n!'));
    t.like(replayed.validate().violations, [{ constraint: 'Part::use::broken' }]);
  });
}
