import { spawn } from 'node:child_process';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import test from 'ava';
import * as lsp from 'vscode-languageserver-protocol/node';
import { CLI_PATH } from '../../../support/command.js';
import { createTempDirectory } from '../../../support/directories.js';

test('lsp checks open OCLinEcore and Emfatic files, and loads them for an OCL file in their directory', async (t) => {
  const directory = createTempDirectory({ 'saved.emf': 'package saved; class Saved { attr int count; }' });
  const server = spawn(process.execPath, [CLI_PATH, 'lsp', '--stdio']);
  t.teardown(() => server.kill());
  const client = lsp.createProtocolConnection(server.stdout, server.stdin);
  client.listen();
  await client.sendRequest(lsp.InitializeRequest.type, { processId: null, rootUri: null, capabilities: {} });
  const getErrorPositions = (name: string, text: string) =>
    new Promise<lsp.Position[]>((resolve) => {
      client.onNotification(lsp.PublishDiagnosticsNotification.type, ({ diagnostics }) =>
        resolve(diagnostics.filter(({ severity }) => severity === 1).map(({ range }) => range.start)),
      );
      const textDocument = { uri: pathToFileURL(join(directory, name)).href, languageId: 'ocl', version: 1, text };
      void client.sendNotification(lsp.DidOpenTextDocumentNotification.type, { textDocument });
    });

  t.deepEqual(
    await getErrorPositions('a.oclinecore', "package a : a = 'urn:a' {\nclass A { invariant i: self.x; } }"),
    [{ line: 1, character: 28 }],
  );
  t.deepEqual(await getErrorPositions('b.emf', 'package b;\nclass B { attr int }'), [{ line: 1, character: 19 }]);
  t.deepEqual(await getErrorPositions('rules.ocl', 'context Saved inv: count > 0'), []);
});
