// The entry point of the server that the extension bundles. It is `oclkit lsp` without the other commands.
import { startLanguageServer } from '../cli/lsp/server.js';

const plugin = process.argv.flatMap((argument) => /^--plugin=(.+)$/s.exec(argument)?.[1] ?? []);
startLanguageServer({ files: [], plugin });
