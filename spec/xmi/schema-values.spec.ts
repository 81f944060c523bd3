import test from 'ava';
import fc from 'fast-check';
import { load, open } from '../../lib/index.js';
import { buildEAttribute, buildEClass, buildEPackage } from '../support/ecore-text.js';
import { evaluateToText } from '../support/graph.js';

function createInputs(type: string, ...values: string[]) {
  const eType = `ecore:EDataType http://www.eclipse.org/emf/${type === 'EDate' ? '2002/Ecore' : '2003/XMLType'}#//${type}`;
  const attributes = ['a', 'b'].map((name) => buildEAttribute(name, type, { eType }));
  return [
    { name: 'm.ecore', text: buildEPackage(buildEClass('A', {}, ...attributes)) },
    { name: 'i.xmi', text: `<m:A xmlns:m="urn:m" a="${values[0]}" b="${values.at(-1)}"/>` },
  ];
}

for (const [type, valid, invalid] of [
  [
    'DateTime',
    ['2024-02-29T24:00:00', ' 2024-01-01T00:00:00.123456-05:30 '],
    ['2024-01-01', '2023-02-29T00:00:00', '2024-01-01T24:00:01', '2024-01-01T00:00:00+15:00'],
  ],
  ['Date', ['2024-01-31Z', '-0044-03-15'], ['2024-1-1', '2024-13-01', '']],
  ['Time', ['23:59:59.5+01:00'], ['23:59', '25:00:00']],
  ['GYearMonth', ['2024-12'], ['2024-00']],
  ['GYear', ['2024'], ['24']],
  ['GMonthDay', ['--02-29'], ['--02-30']],
  ['GMonth', ['--11'], ['11']],
  ['GDay', ['---31'], ['---32']],
  ['Duration', ['-P1Y2M3DT4H5M6.7S', 'PT0S'], ['P', 'P1DT', 'P1H', '1D']],
  ['HexBinary', ['0aFF', ''], ['abc', 'zz']],
  ['Base64Binary', ['aGk=', 'aGVs bG8h'], ['aGk', 'a===', 'a*k=']],
] as const) {
  test(`load accepts only the lexical forms of XMLType's ${type}, and serialize preserves them`, async (t) => {
    for (const text of valid)
      t.true(
        [...(await (await load(createInputs(type, text))).serialize('o.xmi'))].join('').includes(`a="${text.trim()}"`),
        text,
      );
    for (const text of invalid) t.regex((await open(createInputs(type, text))).errors[0].message, /is not a value of/);
  });
}

test('XMLType dates compare by instant and print as written', async (t) => {
  const model = await load(createInputs('DateTime', '2024-01-01T01:00:00+02:00', '2023-12-31T23:00:00Z'));
  t.is(
    evaluateToText(model, 'Sequence{a = b, a > b, a.toString()}', '/'),
    "Sequence{true, false, '2024-01-01T01:00:00+02:00'}",
  );
});

test('an XMLType dateTime has the instant that Date.parse gives', async (t) => {
  const dates = fc.date({ min: new Date('0001-01-01'), max: new Date('9999-12-31'), noInvalidDate: true });
  const property = fc.asyncProperty(dates, fc.constantFrom('Z', '+05:30', '-00:45'), async (date, zone) => {
    const text = date.toISOString().replace('Z', zone);
    const model = await load(createInputs('DateTime', text));
    t.is(Number(model.evaluate('a', { self: '/' }).value), Date.parse(text));
  });
  await fc.assert(property, { seed: 1, numRuns: 25 });
});

test('an edit stores a Date in the lexical form of the XMLType attribute', async (t) => {
  const model = await load(createInputs('Date', '2024-01-01'));
  const edited = model.edit((draft) => void (draft.object('/').a = new Date('2025-06-07T08:00:00Z')));
  t.regex([...(await edited.serialize('o.xmi'))].join(''), /a="2025-06-07"/);
});

test('an EDate may have more than three fraction digits', async (t) => {
  const model = await load(createInputs('EDate', '2024-01-01T00:00:00.250000+0000', '2024-01-01T00:00:00.25'));
  t.is(evaluateToText(model, 'a = b', '/'), 'true');
});
