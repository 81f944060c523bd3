import { openManifest } from './files/manifest.js';

export interface Sample {
  readonly title: string;
  readonly description: string;
  readonly directory: string;
  readonly files: readonly string[];
  readonly property?: string;
}

export const SAMPLES: readonly Sample[] = [
  {
    title: 'Library',
    description: 'An Ecore model with broken rules to explain and to mend.',
    directory: 'library',
    files: ['library.ecore', 'library.ocl', 'invalid.xmi'],
  },
  {
    title: 'Network',
    description: 'Derived links. Hide the cables, and the topology stays.',
    directory: 'network',
    files: ['network.use', 'campus.soil'],
  },
  {
    title: 'Exams',
    description: 'A ternary association that is a class too.',
    directory: 'exam',
    files: ['exam.use', 'term.soil'],
  },
  {
    title: 'Bank',
    description: 'Qualified associations and a composition.',
    directory: 'bank',
    files: ['bank.use', 'accounts.soil'],
  },
  {
    title: 'Pacman',
    description: 'Henshin rules, their state space and a counterexample.',
    directory: 'pacman',
    files: ['pacman.ecore', 'board.xmi', 'faulty.henshin'],
    property: 'Always Globally pacman.on.treasure implies (Always Next false)',
  },
];

export function openSample({ directory, files, property }: Sample): Promise<void> {
  return openManifest({ files: files.map((name) => ({ name, url: `samples/${directory}/${name}` })), property });
}
