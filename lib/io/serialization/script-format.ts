import type { Feature } from '../../../metamodel/elements.js';
import type { OclDocument } from '../../ocl/syntax/syntax-tree.js';
import type { Workspace } from '../loading/workspace.js';
import { writeScript } from '../use/write-script.js';
import type { OutputTarget } from './output-target.js';
import { collectFilesWithExtras, warnUnknownJsonMembers } from './xml-extras.js';

export function writeScriptFile({ state, oclDocuments }: Workspace, output: OutputTarget): Iterable<string> {
  for (const file of collectFilesWithExtras(state, 'A .soil script')) {
    output.warn({ file, message: 'A script holds only objects: no comments, xmi:uuid or order of a feature map.' });
  }
  warnUnknownJsonMembers(state, output);
  const initializedNames = new Set(oclDocuments.flatMap(collectInitializedFeatureNames));
  return writeScript(state, ({ initial, name }: Feature) => initial !== undefined || initializedNames.has(name));
}

function collectInitializedFeatureNames({ contexts }: OclDocument): string[] {
  return contexts
    .filter(({ clauses }) => clauses.some(({ keyword }) => keyword === 'init'))
    .map(({ path }) => path.at(-1)!.text);
}
