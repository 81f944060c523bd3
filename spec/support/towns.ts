// The states of part B8 of samples/benchmark, and their expected query results, computed without oclkit's evaluator.
// `npx tsx spec/support/towns.ts --write` writes the states, and prints the rows of the table `state` in B8.yaml.
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { Random } from '../../lib/tools/generator/random.js';
import { PROJECT_ROOT } from './directories.js';

export const TOWN_COUNTS = [42, 128, 256, 512, 1024];
const COMPONENTS_OF_42 = [1, 2, 3, 13, 23];

const NAME_PARTS = [
  'Snowy ,Foggy ,Great ,Small ,Cold ,Mild ,Hot ,Windy ,Sunny ,Rainy ',
  'Eagle,Falcon,Bear,Cow,Horse,Lion,Dog,Chicken,Goose,Sparrow',
  'wood ,port ,harbour ,ford ,green ,ville ,burg ,field ,mont ,view ',
  'close to,under,north of,south of,east of,west of,behind,above,next to,far from',
  ' the Sea, the Lake, the Mountain, the River, the Desert, the Creek, the Castle, the Ford, the Hill, the Cave',
].map((choices) => choices.split(','));

export interface Town {
  id: string;
  name: string;
  fst: Town[];
  snd: Town[];
}

const getNeighbours = ({ fst, snd }: Town) => [...fst, ...snd];
const sumNumbers = (numbers: number[]) => numbers.reduce((total, number) => total + number, 0);

/**
 * Implements the paper's genWorld, with as many roads as towns. For `size` 42, the towns are first connected into the
 * paper's components.
 */
export function generateTowns(size: number): Town[] {
  const random = new Random(size);
  const towns = Array.from({ length: size }, (_, index): Town => {
    return {
      id: `t${index + 1}`,
      name: NAME_PARTS.map((choices) => random.pickElement(choices)).join(''),
      fst: [],
      snd: [],
    };
  });
  let roadCount = 0;
  const addRoad = (source: Town, target: Town) => {
    source.snd.push(target);
    target.fst.push(source);
    roadCount++;
  };
  const unassigned = [...towns];
  const regions = size === 42 ? COMPONENTS_OF_42.map((count) => unassigned.splice(0, count)) : [];
  for (const region of regions)
    region.slice(1).forEach((town, index) => addRoad(region[random.nextInt(index + 1)], town));
  while (roadCount < size) {
    const source = random.pickElement(towns);
    const region = regions.find((candidate) => candidate.includes(source)) ?? towns;
    const candidates = region.filter((town) => town !== source && !getNeighbours(source).includes(town));
    if (candidates.length > 0) addRoad(source, random.pickElement(candidates));
  }
  return towns;
}

export const getStatePath = (size: number) => join(PROJECT_ROOT, `samples/benchmark/towns/${size}.xmi`);

export function formatTownsXmi(towns: Town[]): string {
  const formatEnd = (role: string, others: Town[]) =>
    others.length > 0 ? ` ${role}="${others.map(({ id }) => id).join(' ')}"` : '';
  return [
    '<?xml version="1.0" encoding="UTF-8"?>',
    '<xmi:XMI xmi:version="2.0" xmlns:xmi="http://www.omg.org/XMI" xmlns:towns="http://example.org/towns">',
    ...towns.map(
      ({ id, name, fst, snd }) =>
        `  <towns:Town xmi:id="${id}" name="${name}"${formatEnd('fst', fst)}${formatEnd('snd', snd)}/>`,
    ),
    '</xmi:XMI>\n',
  ].join('\n');
}

function computeComponentSizes(towns: Town[]): number[] {
  const unvisited = new Set(towns);
  const visitTown = (town: Town): number =>
    unvisited.delete(town) ? 1 + sumNumbers(getNeighbours(town).map(visitTown)) : 0;
  return towns.map(visitTown).filter((size) => size > 0);
}

/** Counts the paths along `snd` from a town to one without successors that enter no town twice. */
function countPaths({ snd }: Town, visited: Town[] = []): number {
  if (snd.length === 0) return Math.min(visited.length, 1);
  return sumNumbers(snd.filter((next) => !visited.includes(next)).map((next) => countPaths(next, [...visited, next])));
}

export function computeExpectedResults(towns: Town[]) {
  const sizes = computeComponentSizes(towns);
  return {
    towns: towns.length,
    // A town with a road reaches its whole component, itself included.
    reached: sumNumbers(sizes.filter((size) => size > 1).map((size) => size * size)),
    components: sizes.length,
    largest: Math.max(...sizes),
    paths: sumNumbers(towns.map((town) => countPaths(town))),
  };
}

if (process.argv.includes('--write')) {
  for (const towns of TOWN_COUNTS.map(generateTowns)) {
    writeFileSync(getStatePath(towns.length), formatTownsXmi(towns));
    const cells = Object.entries(computeExpectedResults(towns)).map(([column, value]) => `${column}: ${value}`);
    console.log(`    - { ${cells.join(', ')} }`);
  }
}
