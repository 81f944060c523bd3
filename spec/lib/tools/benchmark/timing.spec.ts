import test from 'ava';
import { load } from '../../../../lib/index.js';
import { prepareQueryCase } from '../../../../lib/tools/benchmark/prepared-case.js';
import { measureCase } from '../../../../lib/tools/benchmark/timing.js';
import { getCore } from '../../../../lib/model/model-core.js';

test('timing uses a new session for each run, so that no run hits a cache', async (t) => {
  const fixture = { model: await load([]) };
  const sessions = [getCore(fixture.model).session];
  const preparedCase = { ...prepareQueryCase(fixture, { text: '1' }), run: (session) => void sessions.push(session) };
  const { runs } = measureCase(fixture, preparedCase, 0);
  t.true(sessions.length > runs);
  t.is(new Set(sessions).size, sessions.length);
});
