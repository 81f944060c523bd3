// Loads the files of a `LoadRequest` for the language server. A metamodel that they need but that the request does not
// list is searched for in the editor's workspace.
import { loadWorkspace } from '../../../io/formats/load-workspace.js';
import type { EditorHooks } from '../../../io/loading/file-locator.js';
import type { Workspace } from '../../../io/loading/workspace.js';
import { findFilePath } from './document-paths.js';
import type { EditorFiles, FileRevisions } from './editor-files.js';
import type { LoadRequest } from './projects.js';

export interface LoadResult {
  readonly workspace: Workspace;
  readonly revisions: FileRevisions;
}

export async function loadRequest(
  { path, files: paths, options }: LoadRequest,
  files: EditorFiles,
): Promise<LoadResult> {
  const revisions = new Map<string, string>();
  const missingReferences = new Set<string>();
  const editor: EditorHooks = {
    readBuffer(uri) {
      const filePath = findFilePath(uri);
      if (filePath === undefined) return undefined;
      revisions.set(filePath, files.getRevision(filePath));
      return files.buffers.get(filePath)?.text;
    },
    onMissingReference: (reference) => missingReferences.add(reference),
  };
  for (const inputs = new Set(paths); ;) {
    for (const input of inputs) revisions.set(input, files.getRevision(input));
    const workspace = await loadWorkspace(
      [...inputs].map((input) => files.toInput(input)),
      { dialect: options.dialect, map: options.map, editor },
    );
    const selectNew = (candidates: (string | undefined)[]): string[] | undefined => {
      const newPaths = candidates.filter((candidate) => candidate !== undefined && !inputs.has(candidate));
      return newPaths.length > 0 ? (newPaths as string[]) : undefined;
    };
    const additions =
      selectNew(findByNamespace(workspace, missingReferences, path, files)) ??
      selectNew(findUnnamedMetamodels(workspace, path, files));
    if (!additions) return { workspace, revisions };
    for (const addition of additions) inputs.add(addition);
  }
}

function findByNamespace(
  { metamodel }: Workspace,
  references: ReadonlySet<string>,
  path: string,
  files: EditorFiles,
): (string | undefined)[] {
  const findFile = (uri: string): string | undefined => files.findMetamodel('nsURI', uri, path);
  return [...references]
    .filter((uri) => uri && !metamodel.findPackageByUri(uri) && !metamodel.findPackageByUri(`${uri}-XMI`))
    .map((uri) => findFile(uri) ?? findFile(`${uri}-XMI`));
}

/**
 * Returns the metamodel files to add for the OCL document or SOIL script at `path`: for each `package p` in the OCL
 * that is not loaded, the file that declares `p`. If that finds none and no user metamodel is loaded, returns the
 * metamodels in the directory of `path`.
 */
function findUnnamedMetamodels({ metamodel, oclDocuments }: Workspace, path: string, files: EditorFiles): string[] {
  if (!/\.(ocl|soil)$/i.test(path)) return [];
  const packageNames = new Set(
    oclDocuments.flatMap(({ contexts }) => contexts.map((context) => context.package?.[0].text)),
  );
  const packageFiles = [...packageNames].flatMap((name) =>
    name && !metamodel.packages.some((loaded) => loaded.name === name || loaded.prefix === name)
      ? (files.findMetamodel('name', name, path) ?? [])
      : [],
  );
  if (packageFiles.length > 0 || metamodel.packages.some(({ builtIn }) => !builtIn)) return packageFiles;
  return files.listSiblingDefinitions(path).filter((sibling) => !sibling.endsWith('.ocl'));
}
