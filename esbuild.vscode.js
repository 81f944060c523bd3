// Builds the VS Code extension in OUTPUT_DIRECTORY/extension, and packages it as OUTPUT_DIRECTORY/oclkit-VERSION.vsix.
import { Buffer } from 'node:buffer';
import { cpSync, createWriteStream, readdirSync, readFileSync, rmSync, statSync, writeFileSync } from 'node:fs';
import process from 'node:process';
import { pipeline } from 'node:stream/promises';
import { build } from 'esbuild';
import { ZipFile } from 'yazl';
import { writeNotices } from './esbuild.notices.js';

const SOURCE_DIRECTORY = 'lib/apps/vscode';
const outputDirectory = process.argv[2] ?? 'build';
const extensionDirectory = `${outputDirectory}/extension`;
const readJson = (path) => JSON.parse(readFileSync(path, 'utf8'));
const manifest = { ...readJson(`${SOURCE_DIRECTORY}/manifest.json`), version: readJson('package.json').version };

rmSync(extensionDirectory, { recursive: true, force: true });
const { metafile } = await build({
  entryPoints: {
    extension: `${SOURCE_DIRECTORY}/extension.ts`,
    server: `${SOURCE_DIRECTORY}/server.ts`,
    'validation-worker': 'lib/apps/cli/lsp/validation-worker.ts',
    'parser-worker': 'lib/io/loading/background/worker.ts',
    'import-module': 'lib/apps/cli/import-module.ts',
  },
  outdir: extensionDirectory,
  outExtension: { '.js': '.cjs' },
  bundle: true,
  format: 'cjs',
  platform: 'node',
  target: 'node20',
  // write-file-atomic is imported on demand, and the server writes no file.
  external: ['vscode', 'write-file-atomic'],
  // The `main` file of jsonc-parser is a UMD module, whose imports a bundler cannot follow.
  alias: { 'jsonc-parser': 'jsonc-parser/lib/esm/main.js' },
  banner: { js: "'use strict'; const bundleUrl = require('node:url').pathToFileURL(__filename).href;" },
  define: { 'import.meta.url': 'bundleUrl' },
  minifyWhitespace: true,
  lineLimit: 200,
  logLevel: 'warning',
  metafile: true,
});
writeNotices(extensionDirectory, metafile);
writeFileSync(`${extensionDirectory}/package.json`, JSON.stringify(manifest, null, 2));
cpSync(`${SOURCE_DIRECTORY}/syntaxes`, `${extensionDirectory}/syntaxes`, { recursive: true });
cpSync(`${SOURCE_DIRECTORY}/README.md`, `${extensionDirectory}/README.md`);
cpSync('config.schema.json', `${extensionDirectory}/config.schema.json`);
cpSync('LICENSE', `${extensionDirectory}/LICENSE.txt`);

// A .vsix file is a zip archive with two XML files that describe its content.
const contentTypes = { cjs: 'text/javascript', json: 'application/json', md: 'text/markdown', txt: 'text/plain' };
const descriptors = {
  '[Content_Types].xml': `<Types xmlns="http://schemas.openxmlformats.org/package/2006/content-types">
${Object.entries({ ...contentTypes, vsixmanifest: 'text/xml' })
  .map(([extension, type]) => `  <Default Extension=".${extension}" ContentType="${type}"/>`)
  .join('\n')}
</Types>`,
  'extension.vsixmanifest': `<PackageManifest Version="2.0.0" xmlns="http://schemas.microsoft.com/developer/vsx-schema/2011">
  <Metadata>
    <Identity Language="en-US" Id="${manifest.name}" Version="${manifest.version}" Publisher="${manifest.publisher}"/>
    <DisplayName>${manifest.displayName}</DisplayName>
    <Description>${manifest.description}</Description>
    <Properties><Property Id="Microsoft.VisualStudio.Code.Engine" Value="${manifest.engines.vscode}"/></Properties>
  </Metadata>
  <Installation><InstallationTarget Id="Microsoft.VisualStudio.Code"/></Installation>
  <Assets><Asset Type="Microsoft.VisualStudio.Code.Manifest" Path="extension/package.json" Addressable="true"/></Assets>
</PackageManifest>`,
};
const archive = new ZipFile();
for (const [name, xml] of Object.entries(descriptors))
  archive.addBuffer(Buffer.from(`<?xml version="1.0" encoding="utf-8"?>\n${xml}\n`), name);
for (const entry of readdirSync(extensionDirectory, { recursive: true }).sort()) {
  const path = `${extensionDirectory}/${entry}`;
  if (statSync(path).isFile()) archive.addFile(path, `extension/${entry}`);
}
archive.end();
const archivePath = `${outputDirectory}/${manifest.name}-${manifest.version}.vsix`;
await pipeline(archive.outputStream, createWriteStream(archivePath));
process.stdout.write(`Wrote ${archivePath}.\n`);
