import test from 'ava';
import { explore, load, OclError, type Model } from '../../../../lib/index.js';
import type { Formula, RuleText } from '../../../support/henshin-text.js';
import {
  buildNetFiles,
  buildNode,
  buildToken,
  COUNT,
  createArray,
  formatNodeReferences,
  loadNet,
  MOVE,
} from '../../../support/net.js';

/** Applies `rule` once in every possible way and returns the sorted values of `query` in the successor states. */
async function querySuccessors(nodes: string[], rule: RuleText, query: string): Promise<string[]> {
  const exploration = await explore(await loadNet(nodes, rule), { properties: ['Always Next true'] });
  const models = [...exploration.eachTransition()].map(({ target }) => exploration.model(target));
  return models.map((model) => model.evaluate(query, { self: '/' }).text).sort();
}

const createNumberedNodes = (...links: number[][]) =>
  links.map((targets, id) => buildNode({ id, links: formatNodeReferences(targets) }));
const LIT_ID_SUM = 'nodes->select(on).id->sum()';
const createLightRule = (overrides: RuleText): RuleText => ({ keep: ['a:Node'], after: ['a.on = true'], ...overrides });

test('rule nodes match subclasses, injectively unless injectiveMatching is false', async (t) => {
  const nodes = [buildNode({ id: 1 }), buildNode({ id: 2, 'xsi:type': 'm:Hub' })];
  t.deepEqual(await querySuccessors(nodes, createLightRule({}), LIT_ID_SUM), ['1', '2']);
  t.deepEqual(await querySuccessors(nodes, createLightRule({ keep: ['a:Hub'] }), LIT_ID_SUM), ['2']);
  t.deepEqual(await querySuccessors(nodes, createLightRule({ keep: ['a:Node', 'b:Hub'] }), LIT_ID_SUM), ['1']);
  t.deepEqual(
    await querySuccessors(
      nodes,
      createLightRule({ keep: ['a:Node', 'b:Hub'], flags: { injectiveMatching: false } }),
      LIT_ID_SUM,
    ),
    ['1', '2'],
  );
});

test('application conditions support Not, And, Or, Xor and nesting', async (t) => {
  const queryLitNodes = (where: Formula) =>
    querySuccessors(createNumberedNodes([1], [2], [], []), createLightRule({ where }), LIT_ID_SUM);
  const [from, to] = [{ exists: ['b:Node', 'a.links -> b'] }, { exists: ['b:Node', 'b.links -> a'] }];
  t.deepEqual(await queryLitNodes({ not: from }), ['2', '3']);
  t.deepEqual(await queryLitNodes({ kind: 'And', of: [from, to] }), ['1']);
  t.deepEqual(await queryLitNodes({ kind: 'Or', of: [from, to] }), ['0', '1', '2']);
  t.deepEqual(await queryLitNodes({ kind: 'Xor', of: [from, to] }), ['0', '2']);
  t.deepEqual(await queryLitNodes({ ...from, where: { not: { exists: ['c:Node', 'b.links -> c'] } } }), ['1']);
});

test('an attribute condition is evaluated after an application condition binds its parameter', async (t) => {
  const greatest = { parameters: ['i', 'j'], keep: ['a:Node', 'a.id = i'], conditions: ['j > i'] };
  const rule = createLightRule({ ...greatest, where: { not: { exists: ['b:Node', 'b.id = j'] } } });
  t.deepEqual(await querySuccessors(createNumberedNodes([], [], []), rule, LIT_ID_SUM), ['2']);
});

test('a rule deletes an object with dangling links only if checkDangling is false', async (t) => {
  const remove = { keep: ['net:Net'], before: ['a:Node', 'net.nodes -> a'] };
  const query = 'Sequence{nodes.id->sum(), nodes.links->size()}';
  t.deepEqual(await querySuccessors(createNumberedNodes([1], [], []), remove, query), ['Sequence{1, 1}']);
  const unchecked = { ...remove, flags: { checkDangling: false } };
  t.deepEqual(await querySuccessors(createNumberedNodes([1], [], []), unchecked, query), [
    'Sequence{1, 1}',
    'Sequence{2, 0}',
    'Sequence{3, 0}',
  ]);
});

test('a multi-rule applies to all matches at once, and links that it deletes do not count as dangling', async (t) => {
  const multi = [
    { before: ['a', 't:Token', 'a.tokens -> t'] },
    { keep: ['b:Node'], before: ['a.links -> b'], after: ['u:Token', 'u.node -> b', 'u.id = i + 7'] },
  ];
  const rule = { parameters: ['i'], keep: ['net:Net'], before: ['a:Hub', 'a.id = i', 'net.nodes -> a'], multi };
  const nodes = [
    buildNode({ 'xsi:type': 'm:Hub', id: 1, links: formatNodeReferences([1, 2]) }, buildToken(), buildToken()),
    buildNode(),
    buildNode(),
  ];
  t.deepEqual(await querySuccessors(nodes, rule, 'nodes.tokens.id'), ['Sequence{8, 8}']);
});

test('a created edge replaces the previous container or single-valued target', async (t) => {
  const nodes = [buildNode({ next: formatNodeReferences([0]) }, buildToken()), buildNode({ id: 1 })];
  const rule = { keep: ['a:Node', 'b:Node', 'b.id = 1', 't:Token'], after: ['t.node -> b', 'a.next -> b'] };
  t.deepEqual(await querySuccessors(nodes, rule, 'nodes->collect(Sequence{tokens->size(), next?.id})'), [
    'Sequence{0, 1, 1, null}',
  ]);
});

test('attribute expressions read the pre-state and are converted to the attribute type', async (t) => {
  const assignAttribute = async (feature: string, text: string) => {
    const before = ['a.size = n', 'a.text = s', 'a.colour = c'];
    const rule = {
      parameters: ['n', 's', 'c'],
      keep: ['a:Node'],
      before,
      after: [...before.filter((fact) => !fact.startsWith(`a.${feature}`)), `a.${feature} = ${text}`],
    };
    return (await querySuccessors([buildNode({ size: 7, text: 'ab' })], rule, `nodes->any(true).${feature}`))[0];
  };
  t.is(await assignAttribute('size', '-n / 2'), '-3');
  t.is(await assignAttribute('size', 'Math.max(s.length(), s.length + 1) - -1'), '4');
  t.is(await assignAttribute('text', 's.substring(0, 1).toUpperCase() + n + c;'), "'A7red'");
  t.is(await assignAttribute('text', '"*/${x}`</script>"'), "'*/${x}`</script>'");
  t.is(await assignAttribute('colour', 'c == red ? green : "red"'), 'Colour::green');
  t.is(await assignAttribute('marks', '[n, 2]'), 'OrderedSet{7, 2}');
  await t.throwsAsync(assignAttribute('size', 'n / 0'), {
    message: /rules.henshin:\d+:\d+: Infinity is not a value of 'size'/,
  });
});

test('a rule unsets an attribute that occurs only on its left-hand side', async (t) => {
  t.deepEqual(
    await querySuccessors([buildNode({ text: 'x' })], { keep: ['a:Node'], before: ['a.text = "x"'] }, 'nodes.text'),
    ['Sequence{null}'],
  );
});

const INVALID_RULES: [string, RuleText, RegExp, string][] = [
  ['an unknown class', { keep: ['a:Nod'] }, /no class 'Nod'. Did you mean 'Node'/, '//Nod"'],
  ['an unknown feature', { keep: ['a:Node', 'a.sise = 1'] }, /no feature 'sise'/, 'sise'],
  [
    'an unbound parameter',
    { parameters: ['k'], keep: ['a:Node'], after: ['a.id = k'] },
    /Nothing binds the parameter 'k'/,
    '<parameters',
  ],
  ['an unknown name', createLightRule({ conditions: ['process'] }), /'process' is neither a parameter/, 'process'],
  ['a call', createLightRule({ conditions: ['Math.random() > 0'] }), /The call of 'Math.random' is outside/, 'random'],
  ['a member', createLightRule({ conditions: ['"".constructor'] }), /constructor' is outside/, 'constructor'],
  ['an assignment', createLightRule({ conditions: ['x = 1'] }), /The assignment expression 'x = 1'/, 'x = 1'],
  ['a second statement', createLightRule({ conditions: ['1; 2'] }), /one expression/, '1; 2'],
  ['bad syntax', createLightRule({ conditions: ['1 +'] }), /not JavaScript/, '1 +'],
  [
    'an invalid attribute value',
    { keep: ['a:Node', 'a.colour = "blue"'] },
    /"blue" is not a value of 'colour'/,
    'blue',
  ],
];

for (const [title, rule, message, expectedLineText] of INVALID_RULES) {
  test(`explore throws with the line for ${title} in a rule, unless that rule is excluded`, async (t) => {
    const model = await loadNet([buildNode()], rule, MOVE);
    const { problems } = await t.throwsAsync(explore(model), { instanceOf: OclError, message });
    t.true(buildNetFiles([], rule)['rules.henshin'].split('\n')[problems[0].line! - 1].includes(expectedLineText));
    t.is((await explore(model, { rules: ['move'] })).states, 1);
  });
}

test('a Henshin file may use nsURI references, node paths and a TransformationSystem root', async (t) => {
  const files = buildNetFiles([], { ...COUNT, conditions: ['n < 3'] });
  const text = files['rules.henshin']
    .replaceAll('m.ecore#', 'urn:m#')
    .replaceAll('henshin:Module', 'henshin:TransformationSystem')
    .replace(/(<\/?)units( xsi:type="henshin:Rule")?/g, '$1rules')
    .replace(/(origin|image)="r0-(.hs)-net"/g, '$1="//@rules.0/@$2/@nodes.0"')
    .replaceAll('\n', '\r\n');
  const model = await load(
    Object.entries({ ...files, 'rules.henshin': `\ufeff${text}` }).map(([name, text]) => ({ name, text })),
  );
  t.like(await explore(model), { states: 4, transitions: 3, deadlocks: 1, complete: true });
});

test('a transition function produces the same state space as the equivalent rule', async (t) => {
  const nodes = createArray(4, (index) =>
    buildNode({ links: formatNodeReferences([(index + 1) % 4]) }, ...(index === 0 ? [buildToken(), buildToken()] : [])),
  );
  function* moveTokens(model: Model) {
    for (const tokenObject of model.evaluate('Token.allInstances()').value as []) {
      const to = model.evaluate('node.links->any(true)', { self: tokenObject }).value;
      yield model.edit((draft) => void (draft.object(tokenObject).node = to));
    }
  }
  const properties = [
    'nodes.tokens->forAll(x | let home = x.node in Exists Globally x.node = home)',
    'Always Globally nodes.tokens.node->asSet()->size() = 1',
  ];
  const byRule = await explore(await loadNet(nodes, MOVE), { properties, full: true });
  const byFunction = await explore(await loadNet(nodes), { properties, full: true, transitions: { move: moveTokens } });
  t.like(byFunction, {
    states: byRule.states,
    transitions: byRule.transitions,
    properties: [{ holds: true }, { holds: false }],
  });
  t.is(byFunction.properties[1].cause!.trace!.steps[0].changes.length, 3);
});

test('transition functions can create and destroy objects alongside Henshin rules', async (t) => {
  const countNodes = (model: Model) => model.evaluate('Node.allInstances()->size()').value as number;
  const addNode = (model: Model) =>
    countNodes(model) < 3 && model.edit((draft) => draft.add('/', 'nodes', draft.create('Node')));
  const clearNodes = (model: Model) =>
    model.edit((draft) => draft.all('Node').forEach((object) => draft.destroy(object)));
  const exploration = await explore(await loadNet([buildNode()], createLightRule({})), {
    transitions: { add: addNode, clear: clearNodes },
  });
  t.is(exploration.states, 1 + 2 + 3 + 4);
  for (const { id } of exploration.eachState()) t.true(exploration.model(id).validate().valid);
});
