import { host } from '#host';
import { OclError, type Problem } from '../../../../metamodel/support/ocl-error.js';
import { classifyInputs } from '../../../io/formats/resolve-inputs.js';
import type { Workspace } from '../../../io/loading/workspace.js';
import type { LoadOptions } from '../../../model/load.js';
import type { Manifest } from '../../workbench/project.js';
import { openModel } from '../load-model.js';
import { getCore } from '../../../model/model-core.js';
import type { ModelOptions } from '../options.js';
import type { Resources } from './server.js';

/**
 * Collects what `oclkit ui` serves to the browser: the files at `paths`, the files that they reference, and the
 * `model.json` manifest that lists them.
 */
export async function collectModelResources(
  paths: readonly string[],
  { dialect, map, ruleLevels }: ModelOptions & Pick<LoadOptions, 'ruleLevels'>,
): Promise<Resources> {
  const errors: Problem[] = [];
  const namedFiles = classifyInputs(paths, errors);
  for (const { name, isOnDisk } of namedFiles) {
    if (!isOnDisk) errors.push({ file: name, message: 'The workbench needs a file, which it can read again.' });
  }
  if (errors.length > 0) throw new OclError(...errors);

  const { workspace } = getCore(await openModel(paths, { dialect, map }));
  const namedUris = new Set(namedFiles.map(({ uri }) => uri));
  const uris = [...new Set([...namedUris, ...listFileUris(workspace)])];
  const toRelativePath = (path: string): string => host.toPath(host.toUri(path)) || '.';
  const manifest: Manifest = {
    folder: host.toUri('.').replace(/\/?$/, '/'),
    files: uris.map((uri, index) => ({
      name: host.toPath(uri),
      url: `files/${index}`,
      referenced: !namedUris.has(uri),
    })),
    options: {
      dialect,
      ruleLevels,
      map: Object.fromEntries(Object.entries(map ?? {}).map(([uri, to]) => [uri, toRelativePath(to)])),
    },
  };
  return new Map<string, URL | string>([
    ['model.json', JSON.stringify(manifest)],
    ...manifest.files.map(({ url }, index) => [url, new URL(uris[index])] as const),
  ]);
}

function listFileUris({ state, metamodel, oclDocuments }: Workspace): string[] {
  const sources = [
    ...metamodel.packages.flatMap(({ location, builtIn }) => (location && !builtIn ? location.source : [])),
    ...oclDocuments.map(({ text }) => text.getLocation(0).source),
  ];
  const uris = [...state.data.documents.map(({ uri }) => uri), ...sources.map(({ name }) => host.toUri(name))];
  return uris.filter((uri) => host.getStatus(uri)?.kind === 'file');
}
