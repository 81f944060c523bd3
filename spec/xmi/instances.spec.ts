import test from 'ava';
import { buildInstance } from '../support/ecore-text.js';
import { evaluateToText, formatLoadErrors, loadGraph } from '../support/graph.js';

const createDocument = (...children: string[]) => buildInstance('Node', ...children);

for (const [form, reference] of Object.entries({
  'a path': 'next="//@children.1/@only"',
  'a path with a root index': 'next="#/0/@children.1/@only"',
  'an xmi:id': 'next="_t"',
  'a long xmi:id': 'next="_2Qx0MAb3EeuKzPyH4xGXlw"',
  'an ID attribute': 'next="T1"',
  'a typed URI': 'next="m:Node g.xmi#T1"',
})) {
  test(`load resolves a reference written as ${form}`, async (t) => {
    const id = /_\w+/.exec(reference)?.[0] ?? 'other';
    const target = `<children><only xmi:id="${id}" code="T1" name="target"/></children>`;
    const model = await loadGraph(createDocument(`<children ${reference}/>`, target));
    t.is(evaluateToText(model, 'next.name', '//@children.0'), "'target'");
  });
}

test('URI fragments with percent-encoded eKeys resolve and print unchanged', async (t) => {
  const model = await loadGraph(
    createDocument('<keyed name="a/b c"/>', `<children next="//@keyed[name='a%2Fb%20c']"/>`),
  );
  t.is(evaluateToText(model, 'next', '//@children.0'), "g.xmi#//@keyed[name='a%2Fb%20c']");
});

test('load reads an absent attribute as its default and xsi:nil as null', async (t) => {
  const model = await loadGraph(createDocument('<children><note xsi:nil="true"/></children>'));
  t.is(evaluateToText(model, 'Sequence{name, note, size, colour}', '/'), "Sequence{null, 'none', 0, Colour::red}");
  t.is(evaluateToText(model, 'note', '//@children.0'), 'null');
});

test('load parses attribute text according to the data type', async (t) => {
  const values = 'name="007" long="9007199254740993" weight=" .5d" price="0.1" colour="BLUE" tags="a  b"';
  const model = await loadGraph(createDocument(`<only ${values} born="2020-03-01T12:00:00.000+0100"/>`));
  const query = 'Sequence{name, long, weight, price + price + price = 0.3, colour, tags->size()}';
  t.is(evaluateToText(model, query, '//@only'), "Sequence{'007', 9007199254740993, 0.5, true, Colour::blue, 2}");
  t.deepEqual(model.evaluate('only.born', { self: '/' }).value, new Date('2020-03-01T11:00:00Z'));
});

test('load preserves the order of both ends of a link and adds a missing opposite', async (t) => {
  const model = await loadGraph(
    createDocument(
      '<children code="a" likes="c"/>',
      '<children code="b" likes="c"/>',
      '<children code="c" likedBy="b a" likes="a"/>',
    ),
  );
  t.is(evaluateToText(model, 'likedBy.code', 'c'), "Sequence{'b', 'a'}");
  t.is(evaluateToText(model, 'likedBy.code', 'a'), "Sequence{'c'}");
  t.is(evaluateToText(model, 'parent', 'a'), 'g.xmi#/');
});

test('load adds missing opposites to a list of 200 without duplicates', async (t) => {
  const codes = Array.from({ length: 200 }, (_, n) => `n${n}`);
  const referrers = codes.map((code) => `<children code="${code}" likes="star"/>`);
  const model = await loadGraph(
    createDocument(`<only code="star" likedBy="${codes.slice(100).join(' ')}"/>`, ...referrers),
  );
  t.is(
    evaluateToText(model, 'Sequence{likedBy->size(), likedBy->at(1).code, likedBy->at(101).code}', 'star'),
    "Sequence{200, 'n100', 'n0'}",
  );
});

test('load drops duplicates in a unique list with a warning', async (t) => {
  const model = await loadGraph(createDocument('<only code="a" tags="x y x" likes="a //@only"/>'));
  t.is(evaluateToText(model, 'Sequence{tags->size(), likes->size()}', 'a'), 'Sequence{2, 1}');
  t.deepEqual(
    model.warnings().map(({ line }) => line),
    [2, 2],
  );
});

test('a child in another file has its container and does not shift the indexes of its siblings', async (t) => {
  const main = createDocument('<children href="part.xmi#/"/>', '<children name="second" next="//@children.1"/>');
  const model = await loadGraph(main, { name: 'part.xmi', text: createDocument() });
  t.is(evaluateToText(model, 'parent', 'part.xmi#/'), 'g.xmi#/');
  t.is(evaluateToText(model, 'next', 'second'), 'g.xmi#//@children.1');
});

test('an unresolved child still occupies its index in URI fragments', async (t) => {
  const model = await loadGraph(createDocument('<children href="gone.xmi#/"/>', '<children name="second"/>'));
  t.is(evaluateToText(model, 'self', 'second'), 'g.xmi#//@children.1');
  t.is(evaluateToText(model, 'name', '//@children.1'), "'second'");
  t.like(model.validate().structural, [{ kind: 'unresolved-reference', object: 'g.xmi#/' }]);
});

test('load accepts arbitrary namespace prefixes and multiple roots', async (t) => {
  const namespaces = 'xmlns:x="http://www.omg.org/spec/XMI/20131001" xmlns="urn:m"';
  const model = await loadGraph(
    `<x:XMI ${namespaces}><Node next="/1"/><Node><only x:type="Leaf" x:id="l"/></Node></x:XMI>`,
  );
  t.is(evaluateToText(model, 'next.only.oclIsTypeOf(Leaf)', '/0'), 'true');
  t.is(evaluateToText(model, 'next.only', '/0'), 'g.xmi#l');
});

for (const [child, message] of Object.entries({
  '<only nme="x"/>': /^2: .* no feature 'nme'. Did you mean 'name'\?$/,
  '<only xsi:type="m:Leef"/>': /^2: .* no class 'Leef'. Did you mean 'Leaf'\?$/,
  '<only size="2147483648"/>': /^2: '2147483648' is not a value of EInt/,
  '<only born="2021-02-30"/>': /^2: .* not a value of EDate/,
  '<only colour="blue"/>': /^2: .* Files spell that literal 'BLUE'/,
  '<only next="nobody"/>': /^2: Node::next refers to 'nobody', which is not in this document/,
  '<only leaf="/"/>': /^2: .* not of 'Leaf'/,
  '<only next="/ /"/>': /^2: .* holds one object/,
  '<only/><only/>': /^2: .* holds one value/,
  '<next name="x"/>': /^2: .* needs an href/,
  '<only name="a" name="b"/>': /^2: .*Duplicate attribute/,
  '<only name="R&D"/>': /^2: .* Write '&amp;'/,
  '<only>': /^3: .* does not match/,
})) {
  test(`open reports an error with its line for ${child}`, async (t) =>
    void t.regex(await formatLoadErrors(createDocument(child)), message));
}

test('open caps 500 errors at 100 messages and a summary', async (t) => {
  const errors = await formatLoadErrors(createDocument('<children size="x"/>'.repeat(500)));
  t.is(errors.split('\n').length, 101);
});

test('evaluate throws for an ambiguous or unknown object name in self', async (t) => {
  const model = await loadGraph(createDocument('<children name="twin"/>', '<children name="twin"/>'));
  t.throws(() => evaluateToText(model, 'self', 'twin'), {
    message: /could mean g.xmi#\/\/@children.0, g.xmi#\/\/@children.1/,
  });
  t.throws(() => evaluateToText(model, 'self', 'twim'), { message: /no object 'twim'. Did you mean 'twin'/ });
});
