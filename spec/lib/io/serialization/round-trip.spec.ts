import assert from 'node:assert/strict';
import test from 'ava';
import fc from 'fast-check';
import { load, type Model } from '../../../../lib/index.js';
import { serialize } from '../../../../lib/io/formats/serialize.js';
import {
  applyEdit,
  dumpState,
  editSequenceArbitrary,
  FAST_CHECK_OPTIONS,
  FIRM_METAMODEL,
  loadFirm,
  loadSchool,
  SCHOOL_METAMODEL,
} from '../../../support/random-edits.js';
import { getCore } from '../../../../lib/model/model-core.js';

const serializeToInput = (model: Model, name: string) => ({
  name,
  text: [...serialize(getCore(model).workspace, name)].join(''),
});

/** Objects with the same key have the same URI fragment, so references to them cannot be serialized unambiguously. */
const hasDistinctNames = (model: Model) =>
  !model.validate().structural.some(({ kind }) => kind.startsWith('duplicate'));

const CASES = [
  { name: 'firm.xmi', metamodel: FIRM_METAMODEL, initialModel: await loadFirm() },
  { name: 'school.soil', metamodel: SCHOOL_METAMODEL, initialModel: await loadSchool() },
];

for (const { name, metamodel, initialModel } of CASES) {
  test(`serialize round-trips ${name} after random edits`, async (t) => {
    const property = fc.asyncProperty(editSequenceArbitrary, async (edits) => {
      const model = edits.reduce(applyEdit, initialModel);
      fc.pre(hasDistinctNames(model));
      const reloaded = await load([metamodel, serializeToInput(model, name)]);
      assert.equal(String(reloaded.diff(model)), 'No differences.\n');
      if (name.endsWith('.xmi')) assert.deepEqual(dumpState(reloaded), dumpState(model));
    });
    await t.notThrowsAsync(fc.assert(property, FAST_CHECK_OPTIONS));
  });
}
