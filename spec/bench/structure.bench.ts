// Checks that structural validation takes linear time, even if one list with an opposite contains all objects.
import { load } from '../../lib/index.js';
import { buildEAttribute, buildEClass, buildEPackage, buildEReference, buildInstance } from '../support/ecore-text.js';
import { measureTasks } from './measure.js';

const METAMODEL = buildEPackage(
  buildEClass(
    'Club',
    {},
    buildEReference('members', 'Member', { upperBound: -1, containment: true, eOpposite: '#//Member/club' }),
  ),
  buildEClass(
    'Member',
    {},
    buildEAttribute('id', 'EString', { lowerBound: 1, iD: true }),
    buildEReference('club', 'Club', { lowerBound: 1, eOpposite: '#//Club/members' }),
  ),
);

const tasks: Record<string, () => unknown> = {};
for (const size of [10_000, 100_000, 1_000_000]) {
  const members = Array.from({ length: size }, (_, index) => `<members id="m${index}"/>`).join('\n');
  const model = await load([
    { name: 'club.ecore', text: METAMODEL },
    { name: 'club.xmi', text: buildInstance('Club', members) },
  ]);
  tasks[`${size} objects with IDs in one list`] = () => model.validate();
}
await measureTasks(tasks);
