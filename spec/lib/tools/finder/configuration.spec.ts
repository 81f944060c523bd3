// Tests of the `.properties` files of USE's model validator.
import test from 'ava';
import { find, load, OclError, type FindOptions } from '../../../../lib/index.js';

const ZOO = `model Zoo enum Diet { meat, plants }
class Keeper attributes name : String end
class Animal attributes legs : Integer weight : Real diet : Diet tags : Set(String) end
class Bird < Animal end
associationclass Care between Keeper [*] role keepers Animal [*] role animals end
aggregation Leads between Keeper [*] role chiefs Keeper [*] role staff end
constraints context Animal inv evenLegs: legs.mod(2) = 0`;
const DEFAULTS = '\nInteger_min = 0\nInteger_max = 4\nReal_max = 1\nString_max = 4\nLeads_min = 0';

async function findInZoo(text: string, options: FindOptions = {}, defaults = DEFAULTS) {
  const model = await load([{ name: 'zoo.use', text: ZOO }]);
  return find(model, { ...options, configuration: { name: 'zoo.properties', text: text + defaults } });
}

async function evaluateInZoo(text: string, expression: string, options?: FindOptions) {
  return (await findInZoo(text, options)).instances[0].evaluate(expression).text;
}

test.serial('configuration: counts are of direct instances, default to 1, and yield to the scope', async (t) => {
  const counts = 'Sequence{Keeper.allInstances(), Animal.allInstances(), Bird.allInstances(), Care.allInstances()}';
  const sizes = `${counts}->collect(all | all->size())`;
  t.is(await evaluateInZoo('Animal_min = 2\nBird_min = 3\nBird_max = 2', sizes), 'Sequence{1, 5, 3, 1}');
  t.is(await evaluateInZoo('Keeper_min = 2', sizes, { scope: { Keeper: 3 } }), 'Sequence{3, 2, 1, 1}');
  t.is(await evaluateInZoo('Bird_min = 2', sizes, { scope: { Animal: 5 } }), 'Sequence{1, 5, 2, 1}');
  t.is((await findInZoo('Care_min = 3\nCare_max = -1')).outcome, 'none');
});

test.serial(
  'configuration: only the first section counts, with comments, quotes, CRLF and repeated keys',
  async (t) => {
    const text = `# a\r\n[one]\r\n  -- b\r\nKeeper_min : "2" # c\r\nKeeper_min = 4\r\nKeeper_name = Set{'A, #B', \\\r\n 'C'}${DEFAULTS}\n[two]\nBird_min = 9`;
    const { instances, warnings } = await findInZoo(text, { require: ['Keeper.allInstances()->isUnique(name)'] }, '');
    t.is(instances[0].evaluate('Keeper.allInstances().name').text, "Bag{'A, #B', 'C'}");
    t.is(instances[0].evaluate('Bird.allInstances()->size()').value, 1);
    t.deepEqual(warnings, []);
  },
);

test.serial('configuration: a comment after a set may contain braces', async (t) => {
  const text = "Keeper = Set{ann} -- was Set{ann, bob}\nKeeper_name = Set{'} # a'} # or Set{'b'}";
  t.is(await evaluateInZoo(text, 'Keeper.allInstances().name'), "Bag{'} # a'}");
  t.is(await evaluateInZoo(text, 'Keeper.allInstances()'), 'Set{ann}');
});

test.serial('configuration: value sets may exceed the range of their type', async (t) => {
  const text = 'Animal_legs = Set{7, 100}\nAnimal_diet = Set{#plants}\nReal_min = 0.5\nReal_step = 0.25';
  const options = { require: ['Animal.allInstances()->forAll(weight > 0.5 and weight < 1)'] };
  const values = 'Bird.allInstances()->any(true)->collect(Sequence{legs, diet, weight})';
  t.is(await evaluateInZoo(text, values, options), 'Bag{0.75, 100, Diet::plants}');
  t.is((await findInZoo('Animal_legs = Set{7}')).outcome, 'none');
});

test.serial('configuration: String_max counts the listed Strings', async (t) => {
  const options = { require: ['Keeper.allInstances()->isUnique(name)'] };
  t.is((await findInZoo("Keeper_min = 4\nString = Set{'a'}", options)).outcome, 'found');
  t.is((await findInZoo("Keeper_min = 5\nString = Set{'a'}", options)).outcome, 'none');
});

test.serial('configuration: bounds the defined values of an attribute, and the size of a collection', async (t) => {
  const text =
    'Keeper_min = 3\nKeeper_name_min = 1\nKeeper_name_max = 1\nAnimal_tags_minSize = 3\nAnimal_tags_maxSize = 3';
  const sizes = 'Sequence{Keeper.allInstances()->select(name <> null)->size(), Animal.allInstances().tags->size()}';
  t.is(await evaluateInZoo(text, sizes), 'Sequence{1, 6}');
});

test.serial('configuration: creates the named objects and links', async (t) => {
  const text =
    'Keeper = Set{ann, bob}\nBird = Set{tweety}\nLeads = Set{(ann, bob)}\nCare = Set{(care, bob, tweety), (ann, animal1)}';
  t.is(
    await evaluateInZoo(text, 'Sequence{ann.staff, care.animals, ann.animals}'),
    'Sequence{Set{bob}, tweety, Set{animal1}}',
  );
});

test.serial('configuration: an invariant can be inactive or negated', async (t) => {
  t.is((await findInZoo('Animal_legs = Set{7}\nAnimal_evenLegs = inactive')).outcome, 'found');
  t.is(await evaluateInZoo('Animal_evenLegs = negate', 'Animal.allInstances()->exists(legs.mod(2) = 1)'), 'true');
  t.is((await findInZoo('Animal_legs = Set{2}\nAnimal_evenLegs = negate')).outcome, 'none');
});

test.serial('configuration: aggregations are acyclic unless aggregationcyclefreeness is off', async (t) => {
  t.is((await findInZoo('Leads_min = 1')).outcome, 'none');
  t.is((await findInZoo('Leads_min = 1\naggregationcyclefreeness = off')).outcome, 'found');
});

test.serial('configuration: reports a malformed line as an error, and an unknown key as a warning', async (t) => {
  for (const [line, message] of [
    ['Keeper_min 2', /key = value/],
    ['Keeper_min = two', /must be an Integer; received 'two'/],
    ['Animal_legs = Set{many}', /'many' is not a value/],
    ['Leads = Set{(x, y)}', /no Keeper named 'x'/],
    ['Animal_evenLegs = off', /active or inactive or negate/],
  ] as const) {
    const { problems } = await t.throwsAsync(findInZoo(`\n ${line}`), { instanceOf: OclError, message });
    t.like(problems[0], { file: 'zoo.properties', line: 2, column: 2 });
  }
  t.regex((await findInZoo('Keepr_min = 2')).warnings[0].message, /Did you mean 'Keeper_min'/);
});

test.serial('configuration: warns that a bound on a derived association is ignored', async (t) => {
  const text = 'model M class P end association Peers between P [*] role a P [*] role b derived = Set{self} end';
  const configuration = { name: 'm.properties', text: 'Peers_min = 2\nPeers_max = -1' };
  const { warnings } = await find(await load([{ name: 'm.use', text }]), { configuration });
  t.deepEqual(
    warnings.map(({ message }) => message),
    ['Peers_min is ignored, because the links are derived. Bound their number with a requirement.'],
  );
});
