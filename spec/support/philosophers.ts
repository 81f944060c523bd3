// The dining philosophers, as operations with SOIL bodies and as Henshin rules. Each takes the left fork, then the
// right one, and then releases both.
import { load, type Model } from '../../lib/index.js';
import {
  buildEAttribute,
  buildEClass,
  buildElement,
  buildEPackage,
  buildEReference,
  buildInstance,
} from './ecore-text.js';
import { buildHenshinModule } from './henshin-text.js';
import { createArray } from './net.js';
import { loadUseModel } from './use-text.js';

const USE_MODEL = `class Fork end
class Philosopher
attributes
  seat : Integer
  forkCount : Integer init : 0
operations
  takeLeft() begin insert (self, self.left) into Holds; self.forkCount := 1 end
    pre: forkCount = 0 and left.holder = null
  takeRight() begin insert (self, self.right) into Holds; self.forkCount := 2 end
    pre: forkCount = 1 and right.holder = null
  release() begin delete (self, self.left) from Holds; delete (self, self.right) from Holds; self.forkCount := 0 end
    pre: forkCount = 2
end
association Left between Philosopher[1] role rightUser Fork[1] role left end
association Right between Philosopher[1] role leftUser Fork[1] role right end
association Holds between Philosopher[0..1] role holder Fork[0..2] role held end`;

const ECORE_MODEL = buildEPackage(
  buildEClass(
    'Table',
    {},
    buildEReference('philosophers', 'Philosopher', { upperBound: -1, containment: true }),
    buildEReference('forks', 'Fork', { upperBound: -1, containment: true }),
  ),
  buildEClass('Fork', {}, buildEReference('holder', 'Philosopher', { eOpposite: '#//Philosopher/held' })),
  buildEClass(
    'Philosopher',
    {},
    buildEAttribute('seat', 'EInt'),
    buildEAttribute('forkCount', 'EInt'),
    buildEReference('left', 'Fork'),
    buildEReference('right', 'Fork'),
    buildEReference('held', 'Fork', { upperBound: 2, eOpposite: '#//Fork/holder' }),
  ),
);

const buildTakeRule = (side: string, forkCount: number) => ({
  name: `take ${side}`,
  keep: ['p:Philosopher', 'f:Fork', `p.${side} -> f`],
  before: [`p.forkCount = ${forkCount}`],
  after: [`p.forkCount = ${forkCount + 1}`, 'p.held -> f'],
  where: { not: { exists: ['other:Philosopher', 'f.holder -> other'] } },
});

const HENSHIN_MODULE = buildHenshinModule(buildTakeRule('left', 0), buildTakeRule('right', 1), {
  name: 'release',
  keep: ['p:Philosopher', 'l:Fork', 'r:Fork', 'p.left -> l', 'p.right -> r'],
  before: ['p.forkCount = 2', 'p.held -> l', 'p.held -> r'],
  after: ['p.forkCount = 0'],
});

/** If `isSymmetric`, all seats have the number 0, so that the rotations of a state are isomorphic. */
export function loadSoilPhilosophers(count: number, isSymmetric = false): Promise<Model> {
  const creations = createArray(count, (index) => `!new Philosopher('p${index}')\n!new Fork('f${index}')`);
  const updates = createArray(count, (index) => [
    `!p${index}.seat := ${isSymmetric ? 0 : index}`,
    `!insert (p${index}, f${index}) into Left`,
    `!insert (p${index}, f${(index + 1) % count}) into Right`,
  ]);
  return loadUseModel(USE_MODEL, [...creations, ...updates.flat()].join('\n'));
}

/** The same system as that of `loadSoilPhilosophers`. */
export function loadHenshinPhilosophers(count: number, isSymmetric = false): Promise<Model> {
  const philosophers = createArray(count, (index) =>
    buildElement('philosophers', {
      seat: isSymmetric ? 0 : index,
      left: `//@forks.${index}`,
      right: `//@forks.${(index + 1) % count}`,
    }),
  );
  return load([
    { name: 'm.ecore', text: ECORE_MODEL },
    {
      name: 'table.xmi',
      text: buildInstance('Table', ...philosophers, ...createArray(count, () => buildElement('forks', {}))),
    },
    { name: 'rules.henshin', text: HENSHIN_MODULE },
  ]);
}
