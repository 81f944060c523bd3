import { find, load, type FindOptions } from '../../lib/index.js';
import { measureTasks } from './measure.js';

async function createFindTask(text: string, options: FindOptions) {
  const model = await load([{ name: 'm.use', text: `model M ${text}` }]);
  return () => find(model, options);
}

const GRID = `class Piece attributes x : Integer y : Integer end constraints context Piece
  inv placed: x <> null and y <> null
  inv alone: let all = Piece.allInstances() in all->isUnique(x) and all->isUnique(y) and all->isUnique(x + y) and all->isUnique(x - y)`;
const RING = `class Stop end association Line between Stop [1] role before Stop [1] role after end
  constraints context Stop inv round: self->closure(after) = Stop.allInstances()`;
const STAFF = `class Team end class Member attributes pay : Integer end
  association Works between Team [1] role team Member [3..5] role members end
  constraints context Team inv budget: members.pay->sum() = 100000 and members->forAll(pay >= 15000)`;
const REGISTER = `class Entry attributes id : Integer end constraints context Entry
  inv key: id > 0 and Entry.allInstances()->forAll(other | other <> self implies other.id <> self.id)`;
const TREE = `class Node end association Edge between Node [0..1] role up Node [0..3] role down end constraints context Node
  inv tree: down->closure(down)->excludes(self) and Node.allInstances()->one(up = null)`;
const network = await load(['samples/network/network.use', 'samples/network/wanted.soil']);

await measureTasks(
  {
    '12 queens': await createFindTask(GRID, { scope: { Piece: 12, Integer: '1..12' } }),
    'one ring through 12 stops': await createFindTask(RING, { scope: { Stop: 12 } }),
    '2 teams of 8 members, with wide Integers': await createFindTask(STAFF, {
      scope: { Team: 2, Member: 8, Integer: '0..60000' },
    }),
    '500 unique Integers': await createFindTask(REGISTER, { scope: { Entry: 500, Integer: '1..500' } }),
    'a tree of 500 nodes': await createFindTask(TREE, { scope: { Node: 500 } }),
    'the network sample': () => find(network),
  },
  { iterations: 3, time: 0, warmup: false },
);
