// A client of the language server, for tests. Files are named relative to a temporary workspace directory.
import { spawn } from 'node:child_process';
import { EventEmitter, once } from 'node:events';
import { readFileSync } from 'node:fs';
import { join, relative } from 'node:path';
import { fileURLToPath, pathToFileURL } from 'node:url';
import type { ExecutionContext } from 'ava';
import * as lsp from 'vscode-languageserver-protocol/node';
import { TextDocument } from 'vscode-languageserver-textdocument';
import { CLI_PATH } from './command.js';
import { createTempDirectory, PROJECT_ROOT } from './directories.js';

export const readSample = (path: string) => readFileSync(join(PROJECT_ROOT, 'samples', path), 'utf8');

interface ClientOptions {
  /** The arguments of `node`. */
  args?: string[];
  /** Whether the client offers to report file changes. */
  watchesFiles?: boolean;
}

export async function startClient(
  t: ExecutionContext,
  files: Record<string, string>,
  { args = [CLI_PATH, 'lsp', '--stdio'], watchesFiles = true }: ClientOptions = {},
) {
  const directory = createTempDirectory(files);
  const server = spawn(process.execPath, args);
  t.teardown(() => server.kill());
  const connection = lsp.createProtocolConnection(server.stdout, server.stdin);
  const getUri = (name: string) => (/^\w+:/.test(name) ? name : pathToFileURL(join(directory, name)).href);
  const getName = (uri: string) => relative(directory, fileURLToPath(uri));
  const documents = new Map<string, TextDocument>();
  const published = new Map<string, lsp.PublishDiagnosticsParams>();
  const registrations: string[] = [];
  const events = new EventEmitter();
  connection.onNotification(lsp.PublishDiagnosticsNotification.type, (params) => {
    published.set(params.uri, params);
    events.emit('diagnostics');
  });
  connection.onRequest(lsp.RegistrationRequest.type, (params) => {
    registrations.push(...params.registrations.map(({ method }) => method));
  });
  connection.listen();
  await connection.sendRequest(lsp.InitializeRequest.type, {
    processId: null,
    rootUri: getUri('.'),
    capabilities: {
      workspace: { didChangeWatchedFiles: { dynamicRegistration: watchesFiles } },
      textDocument: { documentSymbol: { hierarchicalDocumentSymbolSupport: true } },
    },
  });
  await connection.sendNotification(lsp.InitializedNotification.type, {});

  const getDocument = (name: string) => documents.get(name) ?? TextDocument.create(getUri(name), '', 0, files[name]);

  /** Opens the document, or replaces its text. */
  async function setText(name: string, text = files[name], languageId = '') {
    const [uri, version] = [getUri(name), (documents.get(name)?.version ?? 0) + 1];
    documents.set(name, TextDocument.create(uri, languageId, version, text));
    await (version === 1
      ? connection.sendNotification('textDocument/didOpen', { textDocument: { uri, languageId, version, text } })
      : connection.sendNotification('textDocument/didChange', {
          textDocument: { uri, version },
          contentChanges: [{ text }],
        }));
  }

  /** Waits until the current version of a file has diagnostics, `count` of them if given. */
  async function waitForDiagnostics(name: string, count?: number) {
    for (; ; await once(events, 'diagnostics')) {
      const { diagnostics, version } = published.get(getUri(name)) ?? {};
      if (
        diagnostics &&
        version === documents.get(name)?.version &&
        diagnostics.length === (count ?? diagnostics.length)
      )
        return diagnostics;
    }
  }

  /** Sends a request for the position of `|` in `marker`, which without it is a part of the document's text. */
  function sendRequest<T>(method: string, name: string, marker = '|', params = {}): Promise<T> {
    const document = getDocument(name);
    const start = document.getText().indexOf(marker.replace('|', ''));
    t.true(start >= 0, marker);
    const position = document.positionAt(start + marker.indexOf('|'));
    const range = { start: position, end: position };
    return connection.sendRequest(`textDocument/${method}`, {
      textDocument: { uri: document.uri },
      position,
      range,
      ...params,
    });
  }

  /** Returns the edited text of each file that `edit` changes. */
  const applyEdit = ({ changes = {} }: lsp.WorkspaceEdit) =>
    Object.fromEntries(
      Object.entries(changes).map(([uri, edits]) => [
        getName(uri),
        TextDocument.applyEdits(getDocument(getName(uri)), edits),
      ]),
    );

  const reportChange = (name: string, type: lsp.FileChangeType = lsp.FileChangeType.Changed) =>
    connection.sendNotification('workspace/didChangeWatchedFiles', { changes: [{ uri: getUri(name), type }] });

  function closeDocument(name: string) {
    documents.delete(name);
    return connection.sendNotification('textDocument/didClose', { textDocument: { uri: getUri(name) } });
  }

  /** Formats a location as `file:line`, with a 1-based line. */
  const formatLocation = ({ uri, range }: lsp.Location) => `${getName(uri)}:${range.start.line + 1}`;

  return {
    directory,
    registrations,
    setText,
    closeDocument,
    waitForDiagnostics,
    sendRequest,
    applyEdit,
    reportChange,
    formatLocation,
  };
}
