import test from 'ava';
import { load } from '../../lib/index.js';
import { buildEAttribute, buildEClass, buildEPackage } from '../support/ecore-text.js';

test('repeats in a unique attribute count towards its multiplicity and are saved, until it is edited', async (t) => {
  const point = buildEClass('Point', {}, buildEAttribute('at', 'EInt', { lowerBound: 3, upperBound: 3 }));
  const model = await load([
    { name: 'm.ecore', text: buildEPackage(point) },
    { name: 'p.xmi', text: '<m:Point xmlns:m="urn:m" at="0 0 5"/>' },
  ]);
  t.like(model.validate(), { valid: true, warnings: [{ line: 1 }] });
  t.is([...(await model.serialize('o.xmi'))].join('').match(/<at>/g)!.length, 3);
  t.false(model.edit((draft) => void (draft.object('/').at = [1, 5])).validate().valid);
});
