import assert from 'node:assert/strict';
import test from 'ava';
import fc from 'fast-check';
import type { Model } from '../../../../lib/index.js';
import {
  applyEdit,
  dumpState,
  editArbitrary,
  editSequenceArbitrary,
  FAST_CHECK_OPTIONS,
  loadFirm,
  loadSchool,
} from '../../../support/random-edits.js';

function assertSameState(actual: Model, expected: Model) {
  assert.deepEqual(dumpState(actual), dumpState(expected));
  assert.equal(String(actual.diff(expected)), 'No differences.\n');
}

const MODELS = { Ecore: [await loadFirm(), await loadFirm()], USE: [await loadSchool(), await loadSchool()] };

for (const [name, [initialModel, separateCopy]] of Object.entries(MODELS)) {
  const testProperty = (title: string, property: fc.IProperty<unknown[]>) =>
    test(`${name}: ${title}`, (t) => t.notThrows(() => fc.assert(property, FAST_CHECK_OPTIONS)));

  testProperty(
    'edit leaves the original state unchanged and opposites consistent',
    fc.property(editSequenceArbitrary, (edits) => {
      const content = dumpState(initialModel);
      const kinds = edits
        .reduce(applyEdit, initialModel)
        .validate()
        .structural.map(({ kind }) => kind);
      assert.ok(!kinds.includes('opposite'));
      assert.deepEqual(dumpState(initialModel), content);
    }),
  );

  testProperty(
    'apply turns a state into its edited version with the diff, and back with the inverse',
    fc.property(editArbitrary, editSequenceArbitrary, (first, edits) => {
      const before = applyEdit(initialModel, first);
      const after = edits.reduce(applyEdit, before);
      const diff = after.diff(before);
      assertSameState(before.apply(diff), after);
      assertSameState(after.apply(diff.invert()), before);
      assertSameState(after.apply(diff.invert()).apply(diff), after);
    }),
  );

  for (const [relation, other] of Object.entries({
    siblings: initialModel,
    'separately loaded models': separateCopy,
  })) {
    testProperty(
      `apply and invert round-trip a diff of ${relation}`,
      fc.property(editSequenceArbitrary, editSequenceArbitrary, (left, right) => {
        const [before, after] = [left.reduce(applyEdit, initialModel), right.reduce(applyEdit, other)];
        const diff = after.diff(before);
        assertSameState(before.apply(diff), after);
        assertSameState(after.apply(diff.invert()), before);
      }),
    );

    testProperty(
      `@pre and oclIsNew() read the pre-state of two ${relation}`,
      fc.property(editSequenceArbitrary, editSequenceArbitrary, (left, right) => {
        const [pre, after] = [left.reduce(applyEdit, initialModel), right.reduce(applyEdit, other)];
        const referenceName = name === 'USE' ? 'pupils' : 'likes';
        const query = `Person.allInstances@pre()->collect(p | Tuple{age = p.age@pre, names = p.${referenceName}@pre.name@pre})`;
        const toSortedJson = (value: unknown) => (value as object[]).map((item) => JSON.stringify(item)).sort();
        assert.deepEqual(
          toSortedJson(after.evaluate(query, { pre }).value),
          toSortedJson(pre.evaluate(query.replaceAll('@pre', '')).value),
        );
        const created = after.diff(pre).created.filter(({ className }) => ['Person', 'Manager'].includes(className));
        assert.equal(
          after.evaluate('Person.allInstances()->select(oclIsNew())->size()', { pre }).value,
          created.length,
        );
      }),
    );
  }
}
