import assert from 'node:assert/strict';
import test from 'ava';
import fc from 'fast-check';
import type { Report } from '../../../../lib/index.js';
import {
  applyEdit,
  editSequenceArbitrary,
  FAST_CHECK_OPTIONS,
  loadFirm,
  loadSchool,
} from '../../../support/random-edits.js';

const stripTimings = (report: Report) => ({
  ...report,
  constraints: report.constraints.map((constraint) => ({ ...constraint, ms: 0 })),
  timings: undefined,
});

for (const [name, initialModel] of Object.entries({ Ecore: await loadFirm(), USE: await loadSchool() })) {
  test(`${name}: after random edits the incremental report equals a full one`, (t) => {
    const property = fc.property(editSequenceArbitrary, fc.nat(), (edits, ancestorIndex) => {
      const checker = initialModel.incremental();
      const models = [initialModel];
      for (const edit of edits) models.push(applyEdit(models.at(-1)!, edit));
      // After the linear history, update to an ancestor and then to a new branch from it.
      const ancestor = models[ancestorIndex % models.length];
      for (const model of [...models, ancestor, applyEdit(ancestor, edits[0])]) {
        assert.deepEqual(stripTimings(checker.update(model)), stripTimings(model.validate()));
        // A repeated update evaluates nothing, which shows that the checker did not fall back to full validation.
        assert.equal((checker.update(model), checker.evaluations), 0);
      }
    });
    t.notThrows(() => fc.assert(property, FAST_CHECK_OPTIONS));
    t.deepEqual(initialModel.validate().errors, []);
  });
}
