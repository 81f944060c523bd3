// The connection of the language server: its capabilities, and the notifications that change its state.
import { sep } from 'node:path';
import { TextDocument } from 'vscode-languageserver-textdocument';
import {
  CodeActionKind,
  createConnection,
  DidChangeWatchedFilesNotification,
  TextDocuments,
  TextDocumentSyncKind,
  type ClientCapabilities,
  type ServerCapabilities,
} from 'vscode-languageserver/node';
import { VERSION } from '../installation.js';
import { findFilePath } from './document-paths.js';
import { createFileWatcher, isRelevantChange } from './file-changes.js';
import type { ServerSettings } from './projects.js';
import { handleRequests } from './requests.js';
import { Session } from './session.js';

const CAPABILITIES: ServerCapabilities = {
  textDocumentSync: { openClose: true, save: true, change: TextDocumentSyncKind.Incremental },
  completionProvider: { triggerCharacters: ['.', '>', ':'] },
  hoverProvider: true,
  definitionProvider: true,
  referencesProvider: true,
  renameProvider: { prepareProvider: true },
  documentSymbolProvider: true,
  codeActionProvider: { codeActionKinds: [CodeActionKind.QuickFix] },
  documentFormattingProvider: true,
  workspace: { workspaceFolders: { supported: true, changeNotifications: true } },
};

export function startLanguageServer(settings: ServerSettings): void {
  const connection = createConnection(process.stdin, process.stdout);
  const documents = new TextDocuments(TextDocument);
  let client: ClientCapabilities = {};
  const reportsFileChanges = (): boolean => client.workspace?.didChangeWatchedFiles?.dynamicRegistration === true;
  const logError = (error: unknown): void => connection.console.error(String(error));
  const watchFiles = createFileWatcher(() => session.refresh(), logError);
  const session: Session = new Session(connection, settings, (paths) => {
    const isReported = (path: string): boolean =>
      reportsFileChanges() && session.roots.some((root) => path.startsWith(root + sep));
    watchFiles([...paths].filter((path) => !isReported(path) && session.files.getDiskRevision(path) !== 'missing'));
  });
  const toPaths = (directories: readonly { uri: string }[]): string[] =>
    directories.flatMap(({ uri }) => findFilePath(uri) ?? []);

  connection.onInitialize(({ capabilities, workspaceFolders, rootUri }) => {
    client = capabilities;
    session.roots.push(...toPaths(workspaceFolders ?? (rootUri ? [{ uri: rootUri }] : [])));
    return { serverInfo: { name: 'oclkit', version: VERSION }, capabilities: CAPABILITIES };
  });
  connection.onInitialized(() => {
    if (reportsFileChanges())
      connection.client
        .register(DidChangeWatchedFilesNotification.type, { watchers: [{ globPattern: '**/*' }] })
        .catch(logError);
    if (client.workspace?.workspaceFolders) {
      connection.workspace.onDidChangeWorkspaceFolders(({ added, removed }) => {
        const remaining = session.roots.filter((root) => !toPaths(removed).includes(root));
        session.roots.splice(0, Infinity, ...remaining, ...toPaths(added));
        session.refresh();
      });
    }
    session.refresh();
  });
  connection.onDidChangeWatchedFiles(({ changes }) => {
    const dependencies = session.listDependencies();
    if (changes.some((change) => isRelevantChange(change, dependencies))) session.refresh();
  });
  documents.onDidChangeContent(({ document }) => session.updateDocument(document));
  documents.onDidSave(() => session.refresh());
  documents.onDidClose(({ document }) => session.closeDocument(document.uri));
  handleRequests(connection, session, () => client);

  documents.listen(connection);
  connection.listen();
}
