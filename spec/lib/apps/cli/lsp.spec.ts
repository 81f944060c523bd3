import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import test from 'ava';
import * as lsp from 'vscode-languageserver-protocol/node';
import { CLI_PATH } from '../../../support/command.js';
import { createTempDirectory } from '../../../support/directories.js';
import { STAFF_METAMODEL } from '../../../support/staff.js';

test('lsp serves diagnostics, completion, hover, definitions and formatting over stdio', async (t) => {
  const directory = join(createTempDirectory({ 'my model/m.ecore': STAFF_METAMODEL }), 'my model');
  const getFileUri = (name: string) => pathToFileURL(join(directory, name)).href;
  const server = spawn(process.execPath, [CLI_PATH, 'lsp', '--stdio']);
  t.teardown(() => server.kill());
  const client = lsp.createProtocolConnection(server.stdout, server.stdin);
  client.listen();
  const textDocument = { uri: getFileUri('rules.ocl') };
  const waitForDiagnostics = (sendChange: () => unknown) =>
    new Promise<lsp.Diagnostic[]>((resolve) => {
      client.onNotification(lsp.PublishDiagnosticsNotification.type, ({ diagnostics }) => resolve(diagnostics));
      sendChange();
    });
  let version = 1;
  const replaceText = (text: string) =>
    waitForDiagnostics(() =>
      client.sendNotification(lsp.DidChangeTextDocumentNotification.type, {
        textDocument: { ...textDocument, version: ++version },
        contentChanges: [{ text }],
      }),
    );

  await client.sendRequest(lsp.InitializeRequest.type, { processId: null, rootUri: null, capabilities: {} });
  const [missing] = await waitForDiagnostics(() =>
    client.sendNotification(lsp.DidOpenTextDocumentNotification.type, {
      textDocument: { ...textDocument, languageId: 'ocl', version, text: "import 'gone.ecore'" },
    }),
  );
  t.regex(String(missing.message), /'gone\.ecore' cannot be found/);

  const [typo] = await replaceText("import 'm.ecore'\ncontext Person\ninv:boss.agee>1");
  t.like(typo, { severity: 1, range: { start: { line: 2, character: 9 }, end: { line: 2, character: 13 } } });

  const completion = { textDocument, position: { line: 2, character: 11 } };
  const items = (await client.sendRequest(lsp.CompletionRequest.type, completion)) as lsp.CompletionItem[];
  t.like(
    items.find(({ label }) => label === 'age'),
    { detail: 'Person::age : Integer', textEdit: { range: { start: { character: 9 } } } },
  );

  const bossPosition = { textDocument, position: { line: 2, character: 5 } };
  t.like(await client.sendRequest(lsp.HoverRequest.type, bossPosition), {
    contents: { value: 'Person::boss : Person' },
  });
  t.like(await client.sendRequest(lsp.DefinitionRequest.type, bossPosition), {
    uri: getFileUri('m.ecore'),
    range: { start: { line: 12 } },
  });
  const formatting = { textDocument, options: { tabSize: 2, insertSpaces: true } };
  t.regex(
    (await client.sendRequest(lsp.DocumentFormattingRequest.type, formatting))![0].newText,
    /inv: boss\.agee > 1/,
  );

  writeFileSync(join(directory, 'm.ecore'), STAFF_METAMODEL.replace('"age"', '"agee"'));
  t.deepEqual(
    await replaceText("import 'm.ecore'\ncontext Person\ninv: boss.agee > 1"),
    [],
    'a changed metamodel is read again',
  );
  t.deepEqual(
    await replaceText('context Person inv: agee > 1'),
    [],
    'without an import, metamodels in the same directory are loaded',
  );

  await client.sendRequest(lsp.ShutdownRequest.type);
  await client.sendNotification(lsp.ExitNotification.type);
  t.deepEqual(await once(server, 'exit'), [0, null]);
});
