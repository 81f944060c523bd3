import test from 'ava';
import { explore, load, type ExploreOptions } from '../../../../lib/index.js';
import { buildEAttribute, buildEClass, buildEPackage, buildEReference } from '../../../support/ecore-text.js';
import type { RuleText } from '../../../support/henshin-text.js';
import { buildNetFiles, buildNode, NET } from '../../../support/net.js';

type Files = Record<string, string>;

const NODES = [
  buildNode({ id: 1, next: '//@nodes.1' }),
  buildNode({ id: 2, next: '//@nodes.2' }),
  buildNode({ id: 4 }),
];
const LIT_ID_SUM = 'nodes->select(on).id->sum()';

/** Returns the sorted values of `query` in the successors of the initial state. */
async function querySuccessors(files: Files, query: string, scope?: ExploreOptions['scope']): Promise<string[]> {
  const model = await load(Object.entries(files).map(([name, text]) => ({ name, text })));
  const exploration = await explore(model, { properties: ['Always Next true'], scope });
  return [...exploration.eachTransition()]
    .map(({ target }) => exploration.model(target).evaluate(query, { self: '/' }).text)
    .sort();
}

function replaceInRules(files: Files, pattern: string | RegExp, replacement: string): Files {
  return { ...files, 'rules.henshin': files['rules.henshin'].replace(pattern, replacement) };
}

test('an enumeration parameter has the literal text as its value', async (t) => {
  const queryCondition = (condition: string): Promise<string[]> => {
    const rule = {
      parameters: ['c'],
      keep: ['a:Node', 'a.colour = c'],
      after: ['a.text = c'],
      conditions: [condition],
    };
    const files = buildNetFiles([buildNode({ colour: 'go' })], rule);
    return querySuccessors(
      { ...files, 'm.ecore': NET.replace('name="green"', '$& literal="go"') },
      "nodes.text = Sequence{'go'}",
    );
  };
  t.deepEqual(await queryCondition("c == 'go'"), ['true']);
  t.deepEqual(await queryCondition('c == green'), ['true']);
  t.deepEqual(await queryCondition("c == 'green'"), []);
});

test('a parameter may name a preserved node on the right-hand side only', async (t) => {
  const files = buildNetFiles(NODES, { parameters: ['chosen'], keep: ['a:Node'], after: ['a.on = true'] });
  const renamed = replaceInRules(files, 'rhs-a" name="a"', 'rhs-a" name="chosen"');
  t.deepEqual(await querySuccessors(renamed, LIT_ID_SUM), ['1', '2', '4']);
});

function buildDerivedFiles(rule: RuleText, derivation?: string): Files {
  const ecore = NET.replace('name="links"', '$& derived="true" transient="true"');
  const ocl = `import 'm.ecore'\ncontext Node::links : OrderedSet(Node) derive: ${derivation}`;
  return { ...buildNetFiles(NODES, rule), 'm.ecore': ecore, ...(derivation && { 'm.ocl': ocl }) };
}

const REACHABLE = 'if next = null then OrderedSet{} else next.links->including(next)->asOrderedSet() endif';
const LIGHT_TARGET = { keep: ['a:Node', 'b:Node', 'a.id = 1', 'a.links -> b'], after: ['b.on = true'] };

test('an edge matches the value of a derived reference', async (t) => {
  t.deepEqual(await querySuccessors(buildDerivedFiles(LIGHT_TARGET, REACHABLE), LIT_ID_SUM), ['2', '4']);
  const where = { not: { exists: ['b:Node', 'b.links -> a'] } };
  const files = buildDerivedFiles({ keep: ['a:Node'], after: ['a.on = true'], where }, REACHABLE);
  t.deepEqual(await querySuccessors(files, LIT_ID_SUM), ['1']);
});

test('a derived reference is evaluated in each state', async (t) => {
  const derivation = 'if on and next <> null then OrderedSet{next} else OrderedSet{} endif';
  const files = buildDerivedFiles({ keep: ['a:Node', 'b:Node', 'a.links -> b'], after: ['b.on = true'] }, derivation);
  files['net.xmi'] = files['net.xmi'].replace('id="1"', '$& on="true"');
  const model = await load(Object.entries(files).map(([name, text]) => ({ name, text })));
  const { properties } = await explore(model, { properties: ['Exists Eventually nodes->forAll(on)'] });
  t.true(properties[0].holds);
});

test('a derived reference that is missing, invalid or changed is an error', async (t) => {
  await t.throwsAsync(querySuccessors(buildDerivedFiles(LIGHT_TARGET), LIT_ID_SUM), { message: /has no OCL/ });
  await t.throwsAsync(querySuccessors(buildDerivedFiles(LIGHT_TARGET, 'OrderedSet{next.next.next.next}'), LIT_ID_SUM), {
    message: /'links' is invalid/,
  });
  const files = buildDerivedFiles({ keep: ['a:Node', 'b:Node'], after: ['a.links -> b'] }, REACHABLE);
  await t.throwsAsync(querySuccessors(files, LIT_ID_SUM), { message: /cannot change it/ });
});

const ADD_NODE: RuleText = {
  name: 'add',
  parameters: ['k'],
  keep: ['net:Net'],
  after: ['a:Node', 'net.nodes -> a', 'a.id = k', 'a.on = true'],
  where: { not: { exists: ['b:Node', 'b.id = k'] } },
};

test('the scope gives an input parameter its values, by type or by name', async (t) => {
  const files = buildNetFiles(NODES, ADD_NODE);
  t.deepEqual(await querySuccessors(files, LIT_ID_SUM, { Integer: '1..5' }), ['3', '5']);
  t.deepEqual(await querySuccessors(files, LIT_ID_SUM, { Integer: '1..5', k: '4,6' }), ['6']);
  t.deepEqual(await querySuccessors(files, LIT_ID_SUM, { k: 6, 'add.k': [7, 8] }), ['7', '8']);
});

test('a declared parameter type selects the scope entry', async (t) => {
  const files = buildNetFiles(NODES, { parameters: ['k'], keep: ['net:Net'], after: ['net.count = k + 1'] });
  const type = '<type href="http://www.eclipse.org/emf/2002/Ecore#//EInt"/>';
  const typed = replaceInRules(
    files,
    /<parameters.*?(\/>|<\/parameters>)/s,
    `<parameters name="k" kind="IN">${type}</parameters>`,
  );
  t.deepEqual(await querySuccessors(typed, 'count', { Integer: '1..2' }), ['2', '3']);
});

test('an enumeration parameter takes all literals by default', async (t) => {
  const rule = { parameters: ['c'], keep: ['net:Net'], after: ['a:Node', 'net.nodes -> a', 'a.colour = c'] };
  t.deepEqual(await querySuccessors(buildNetFiles([], rule), 'nodes->select(colour = Colour::green)->size()'), [
    '0',
    '1',
  ]);
});

test('a missing or invalid scope entry is an error', async (t) => {
  const files = buildNetFiles(NODES, ADD_NODE);
  await t.throwsAsync(querySuccessors(files, 'count'), { message: /--scope add.k=/ });
  await t.throwsAsync(querySuccessors(files, 'count', { k: 'x' }), { message: /"x" is not a value of 'k'/ });
  await t.throwsAsync(querySuccessors(files, 'count', { k: '3..1' }), { message: /A range must have/ });
  await t.throwsAsync(querySuccessors(files, 'count', { k: 1, j: 1 }), { message: /'j' is invalid/ });
});

test("Henshin's Trace metamodel is built in, and a file with its nsURI takes precedence", async (t) => {
  const uri = 'http://www.eclipse.org/emf/2011/Henshin/Trace';
  const rule = {
    keep: ['a:Node'],
    after: ['t:Trace', 't.source -> a', "t.name = 'seen'"],
    where: { not: { exists: ['u:Trace', 'u.source -> a'] } },
  };
  const countStates = async (files: Files): Promise<number> => {
    const model = await load(Object.entries(files).map(([name, text]) => ({ name, text })));
    const exploration = await explore(model, {
      properties: ['Exists Eventually Trace.allInstances()->size() = 3'],
      full: true,
    });
    t.true(exploration.properties[0].holds);
    return new Set([0, ...[...exploration.eachTransition()].map(({ target }) => target)]).size;
  };
  const files = replaceInRules(buildNetFiles(NODES, rule), /m\.ecore(?=#\/\/Trace)/g, uri);
  t.is(await countStates(files), 8);
  const traceClass = buildEClass('Trace', {}, buildEAttribute('name', 'EString'), buildEReference('source', 'Node'));
  const traceEcore = buildEPackage(traceClass)
    .replace(/nsURI="[^"]*"/, `nsURI="${uri}"`)
    .replace('name="m"', 'name="trace"')
    .replace('#//Node', 'm.ecore#//Node');
  t.is(await countStates({ ...files, 'trace.ecore': traceEcore }), 8);
});
