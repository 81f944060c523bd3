import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import test from 'ava';
import fc from 'fast-check';
import { load } from '../../../../../lib/index.js';
import { formatStringLiteral } from '../../../../../lib/ocl/syntax/lexer.js';
import { PROJECT_ROOT } from '../../../../support/directories.js';

async function convert(name: string, text: string, output: string, warnings: string[] = []): Promise<string> {
  const model = await load([{ name, text }]);
  return [...(await model.serialize(output, ({ message }) => warnings.push(message)))].join('');
}

const CANONICAL_TEXT = `import ecore : 'http://www.eclipse.org/emf/2002/Ecore';

/** The package. */
package m : m = 'urn:m'
{
  datatype Names : 'java.util.List<java.lang.String>' { !serializable };

  abstract class Box(T extends Item) { interface }
  {
    annotation 'urn:note'('two words' = 'it\\'s <?x?>\\n')
    {
      class Nested;
      reference Item;
    }
    property content : T[?] { !resolve };
    operation(U) map(items : U[*] { ordered !unique }) : Box(? extends Item)[1] throws Names;
  }

  class Item extends Box(Item)
  {
    attribute _'id' : ecore::EBoolean[?] = 'true' { !ordered id readonly };
    property parts : Item[2..*] { composes }
    {
      key _'id';
    }
    invariant prose;
    invariant few('Too many.'): parts->size() < 9;
  }

  enum Size { serializable }
  {
    literal small : 'S' = -1;
  }
}
`;

test('canonical OCLinEcore is unchanged by a conversion to .ecore and back, except for the delegates', async (t) => {
  const warnings: string[] = [];
  const ecore = await convert('m.oclinecore', CANONICAL_TEXT, 'm.ecore');
  t.regex(ecore, /<details key="validationDelegates"/);
  const text = await convert('m.ecore', ecore, 'm.oclinecore', warnings);
  t.is(text.replace(/.*invocationDelegates.*\n/, ''), CANONICAL_TEXT);
  t.deepEqual(warnings, []);
});

test('a metamodel converted to OCLinEcore gives the same violations', async (t) => {
  const [ecore, instance] = ['library.ecore', 'invalid.xmi'].map((name) => join(PROJECT_ROOT, 'samples/library', name));
  const text = await convert('l.ecore', readFileSync(ecore, 'utf8'), 'l.oclinecore');
  const [expected, actual] = [
    await load([ecore, instance]),
    await load([{ name: 'l.oclinecore', text }, instance]),
  ].map((model) => model.validate().violations.map(({ constraint, object, message }) => [constraint, object, message]));
  t.true(expected.length > 0);
  t.deepEqual(actual, expected);
});

test('content without syntax in OCLinEcore gets a warning', async (t) => {
  const ecore = await convert('m.emf', 'package m; class A { attr String[0..?] a; }', 'm.ecore');
  const warnings: string[] = [];
  await convert(
    'm.ecore',
    ecore.replace('<eClassifiers', '<!-- note --><eClassifiers xmi:id="a"'),
    'm.oclinecore',
    warnings,
  );
  t.regex(warnings.sort().join('\n'), /XML comments.*\n.*upper bound -2.*\n.*xmi:id/);
});

test('arbitrary names, documentation and OCL text survive writing and reading', async (t) => {
  const text = fc.string({ unit: fc.constantFrom(..."a ;'\\\n(){}é", '--', '/*', '*/', '*', 'class'), minLength: 1 });
  const property = fc.asyncProperty(text, async (value) => {
    const literal = formatStringLiteral(value);
    const source = `package m { class _${literal} { documentation ${literal};
      annotation 'http://www.eclipse.org/emf/2002/Ecore/OCL/Pivot'(rule = ${literal}); } }`;
    const model = await load([{ name: 'n.oclinecore', text: await convert('m.oclinecore', source, 'n.oclinecore') }]);
    const getDetail = (key: string) =>
      model.evaluate(`EAnnotation.allInstances().details->any(key = '${key}').value`).value as string;
    t.deepEqual(model.evaluate('EClass.allInstances().name').value, [value]);
    t.is(getDetail('documentation'), value);
    t.is(getDetail('rule').trim(), value.trim());
  });
  await fc.assert(property, { seed: 1, numRuns: 60 });
});

test('conversion warns about comments that it drops, but not about those in strings, documentation or OCL', async (t) => {
  const countWarnings = async (name: string, text: string): Promise<number> => {
    const warnings: string[] = [];
    await convert(name, text, 'out.ecore', warnings);
    return warnings.filter((message) => message.includes('comment')).length;
  };
  const emfatic = '@namespace(uri="http://m", prefix="m") package m; class A {}';
  const oclInEcore = "/** Kept. */ package m : m = 'urn:--' { class A { invariant a: true -- kept\n and true; } }";
  t.deepEqual([await countWarnings('m.emf', emfatic), await countWarnings('m.oclinecore', oclInEcore)], [0, 0]);
  t.is(await countWarnings('m.emf', `/* first */ ${emfatic} // second`), 1);
  t.is(await countWarnings('m.oclinecore', `${oclInEcore} -- dropped`), 1);
});

test('writing warns about an instanceTypeName that reads back as an instanceClassName', async (t) => {
  const ecore = await convert('m.oclinecore', "package m : m = 'urn:m' { datatype T : 'Name'; }", 'm.ecore');
  const warnings: string[] = [];
  await convert('m.ecore', ecore.replace('instanceClassName', 'instanceTypeName'), 'out.oclinecore', warnings);
  t.regex(warnings.join(), /instanceTypeName/);
});
