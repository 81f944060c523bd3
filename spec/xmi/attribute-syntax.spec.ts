import test from 'ava';
import fc from 'fast-check';
import { load, open } from '../../lib/index.js';
import { buildInstance } from '../support/ecore-text.js';
import { formatLoadErrors, GRAPH, loadGraph } from '../support/graph.js';

const PIECES = ['a', ' ', '=', '>', '/', 'é', '\u{1F600}', '\u2028', '\u0085', '\t', '\r\n', '&amp;', '&', '<', '\x01'];
const attribute = fc.record({
  separator: fc.constantFrom(' ', ' ', ' ', '  ', '\n', ''),
  name: fc.constantFrom('name', 'name', 'tags', 'size', '1x'),
  value: fc.string({ unit: fc.constantFrom(...PIECES), maxLength: 3 }),
});

// A faster path reads attributes in double quotes, and saxes reads those in single quotes.
test('attributes in double and in single quotes give the same values, errors and locations', async (t) => {
  const property = fc.asyncProperty(fc.array(attribute, { maxLength: 3 }), async (attributes) => {
    const readWithQuote = async (quote: string) => {
      const text = attributes.map(({ separator, name, value }) => `${separator}${name}=${quote}${value}${quote}`);
      const instance = { name: 'g.xmi', text: buildInstance('Node', `<children${text.join('')}/><only size="x1"/>`) };
      const errors = await load([GRAPH, instance]).catch(({ problems }) => problems);
      const model = await load([GRAPH, { ...instance, text: instance.text.replace('x1', '1') }]).catch(() => undefined);
      return { errors, values: model?.evaluate('Node.allInstances()->collect(Tuple{n = name, t = tags})').text };
    };
    t.deepEqual(await readWithQuote('"'), await readWithQuote("'"));
  });
  await fc.assert(property, { seed: 1, numRuns: 60 });
});

test('a duplicate among 200 attributes of one tag is reported', async (t) => {
  const attributes = Array.from({ length: 200 }, (_, index) => ` xml:a${index}="${index}"`).join('');
  t.is(await formatLoadErrors(buildInstance('Node', `<only${attributes}/>`)), '');
  t.regex(
    await formatLoadErrors(buildInstance('Node', `<only${attributes} xml:a70=""/>`)),
    /Duplicate attribute: xml:a70/,
  );
});

test('a decimal attribute value is read as the nearest double', async (t) => {
  const texts = fc.sample(fc.stringMatching(/^-?\d{1,10}(\.\d{0,10})?$/), { seed: 1, numRuns: 2000 });
  const model = await loadGraph(buildInstance('Node', ...texts.map((text) => `<children weight="${text}"/>`)));
  const weights = model.evaluate('children.weight', { self: '/' }).value;
  t.deepEqual(
    weights.map((weight) => weight + 0),
    texts.map((text) => Number(text) + 0),
  );
});

test('malformed numbers and integers out of range are errors', async (t) => {
  for (const attribute of ['weight="."', 'weight="1.2.3"', 'weight=""', 'size="1.0"', 'size="1."', 'size="2147483648"'])
    t.regex(await formatLoadErrors(buildInstance('Node', `<only ${attribute}/>`)), /is not a value of/);
});

test('a tag whose name extends or shortens the previous one is told apart from it', async (t) => {
  for (const endTag of ['</tag>', '</tags2>', '</tagz>'])
    t.regex(await formatLoadErrors(buildInstance('Node', `<tags>a${endTag}`)), /does not match/, endTag);
  const text = buildInstance('Node', '<tags>a</tags><tags>b</tags ><tags2>c</tags2><tag>d</tag>');
  const { errors } = await open([GRAPH, { name: 'g.xmi', text }]);
  t.deepEqual(
    errors.map(({ column, message }) => [column, /no feature '(\w+)'/.exec(message)[1]]),
    [
      [30, 'tags2'],
      [46, 'tag'],
    ],
  );
});
