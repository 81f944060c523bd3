// The rate of exploration for one system, written as SOIL operations and as Henshin rules.
import { explore } from '../../lib/index.js';
import { loadHenshinPhilosophers, loadSoilPhilosophers } from '../support/philosophers.js';
import { measureTasks } from './measure.js';

for (const isSymmetric of [false, true]) {
  const [soil, henshin] = [await loadSoilPhilosophers(12, isSymmetric), await loadHenshinPhilosophers(12, isSymmetric)];
  const { states } = await explore(henshin);
  console.log(`12 ${isSymmetric ? 'interchangeable' : 'numbered'} philosophers: ${states} states`);
  await measureTasks({ 'SOIL operations': () => explore(soil), 'Henshin rules': () => explore(henshin) });
}
