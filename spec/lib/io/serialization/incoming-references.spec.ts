import { join } from 'node:path';
import test from 'ava';
import { load } from '../../../../lib/index.js';
import { createTempDirectory } from '../../../support/directories.js';
import { buildInstance } from '../../../support/ecore-text.js';
import { FLEET_FILES } from '../../../support/fleet.js';

test('writing a copy of a file warns if a file that it refers to refers back to the original', async (t) => {
  const buildFleet = (name: string, href: string): string =>
    buildInstance('Fleet', `<trucks name="${name}"><next href="${href}"/></trucks>`);
  const directory = createTempDirectory({
    'fleet.ecore': FLEET_FILES['fleet.ecore'],
    'a.xmi': buildFleet('a', 'b.xmi#b'),
    'b.xmi': buildFleet('b', 'a.xmi#a'),
    'c.xmi': buildFleet('c', 'a.xmi#a'),
  });
  const listWarnings = async (input: string, output: string): Promise<string[]> => {
    const model = await load([join(directory, 'fleet.ecore'), join(directory, input)]);
    const warnings: string[] = [];
    await model.serialize(join(directory, output), ({ message }) => warnings.push(message));
    return warnings;
  };
  t.regex((await listWarnings('a.xmi', 'copy.xmi')).join(), /refers back to .*a\.xmi/);
  t.deepEqual([await listWarnings('a.xmi', 'a.xmi'), await listWarnings('c.xmi', 'copy.xmi')], [[], []]);
});
