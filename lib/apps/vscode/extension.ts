// The VS Code extension: it starts the bundled language server.
import { commands, workspace, type ExtensionContext } from 'vscode';
import { LanguageClient, TransportKind } from 'vscode-languageclient/node';

const OWN_LANGUAGES = ['ocl', 'oclinecore', 'emfatic', 'use', 'soil'];
/**
 * The VS Code language IDs of Ecore, UML and instance files. Unrelated files have these IDs too, and the language
 * server ignores them.
 */
const SHARED_LANGUAGES = ['xml', 'json'];

let client: LanguageClient | undefined;

/**
 * Returns the plugins that the user's own settings list for the open directories. Workspace settings are never read.
 */
function listPlugins(): string[] {
  const pluginsByDirectory = workspace.getConfiguration('oclkit').inspect<Record<string, string[]>>('plugins');
  const directories = workspace.isTrusted ? (workspace.workspaceFolders ?? []) : [];
  return directories.flatMap(({ uri }) => pluginsByDirectory?.globalValue?.[uri.fsPath] ?? []);
}

async function restartServer(context: ExtensionContext): Promise<void> {
  await deactivate();
  const server = {
    module: context.asAbsolutePath('server.cjs'),
    transport: TransportKind.stdio,
    args: listPlugins().map((path) => `--plugin=${path}`),
  };
  const documentSelector = [
    ...OWN_LANGUAGES.map((language) => ({ language, scheme: 'untitled' })),
    ...[...OWN_LANGUAGES, ...SHARED_LANGUAGES].map((language) => ({ language, scheme: 'file' })),
  ];
  client = new LanguageClient('oclkit', 'oclkit', server, { documentSelector });
  await client.start();
}

export function activate(context: ExtensionContext): Promise<void> {
  const handleRestart = (): Promise<void> => restartServer(context);
  context.subscriptions.push(
    commands.registerCommand('oclkit.restartServer', handleRestart),
    workspace.onDidGrantWorkspaceTrust(handleRestart),
    workspace.onDidChangeConfiguration((event) => event.affectsConfiguration('oclkit.plugins') && handleRestart()),
  );
  return handleRestart();
}

export async function deactivate(): Promise<void> {
  const previous = client;
  client = undefined;
  if (previous?.isRunning()) await previous.dispose();
}
