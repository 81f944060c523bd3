// Runs the examples in README.md and docs/*.md. Each page gets a new directory with a copy of samples/, in which `oclkit`
// is the built command and the built package can be imported. Its fenced blocks run in order:
//
// console      Each line that starts with `$ ` is run by bash (a trailing backslash continues it), and the lines below it
//              are its expected stdout and stderr. `...` on a separate line matches any lines, and within a line
//              any text. A command without lines below it may print anything, but must succeed. `$ echo $?` works.
// js, ts       A block with an `import` starts a module, and one without continues the last. It must run without throwing.
//              A line `expression; // => text` asserts that console.log prints the value as `text`, with `...` as above.
// ANY file=X   Is saved as the file X for the examples after it, and is not run.
// ANY ignore   Is not run, and neither is a block in any other language, such as `sh`.
import {
  chmodSync,
  cpSync,
  existsSync,
  mkdirSync,
  readdirSync,
  readFileSync,
  symlinkSync,
  writeFileSync,
} from 'node:fs';
import { delimiter, dirname, join } from 'node:path';
import test, { type ExecutionContext } from 'ava';
import { transformSync } from 'esbuild';
import { CLI_PATH, runProcess } from './support/command.js';
import { createTempDirectory, PROJECT_ROOT } from './support/directories.js';

interface CodeBlock {
  language: string;
  file?: string;
  text: string;
}

const isScript = ({ language, file }: CodeBlock) => file === undefined && (language === 'js' || language === 'ts');

function extractCodeBlocks(page: string): CodeBlock[] {
  const blocks: CodeBlock[] = [];
  for (const [, indent, info, body] of page.matchAll(/^( *)```(.*)\n([^]*?)^\1```$/gm)) {
    const [language, ...flags] = info.split(' ');
    if (flags.includes('ignore')) continue;
    const file = flags.find((flag) => flag.startsWith('file='))?.slice('file='.length);
    const block = { language, file, text: body.replace(new RegExp(`^${indent}`, 'gm'), '') };
    const previousScriptIndex = isScript(block) && !/^import /m.test(block.text) ? blocks.findLastIndex(isScript) : -1;
    if (previousScriptIndex >= 0) block.text = blocks.splice(previousScriptIndex, 1)[0].text + block.text;
    if (file !== undefined || language === 'console' || isScript(block)) blocks.push(block);
  }
  return blocks;
}

function createOutputPattern(expected: string): RegExp {
  const escapeRegExp = (text: string) => text.replace(/[\\^$.*+?()[\]{}|/]/g, '\\$&');
  const createLinePattern = (line: string) =>
    line.trim() === '...' ? '(?:.*\\n)*' : `${line.trimEnd().split('...').map(escapeRegExp).join('.*')} *\\n`;
  return new RegExp(`^${expected.trimEnd().split('\n').map(createLinePattern).join('')}$`);
}

function createExampleDirectory(): string {
  const directory = createTempDirectory({
    '.bin/oclkit': `#!/bin/sh\nexec "${process.execPath}" "${CLI_PATH}" "$@"\n`,
  });
  chmodSync(join(directory, '.bin/oclkit'), 0o755);
  cpSync(join(PROJECT_ROOT, 'samples'), join(directory, 'samples'), { recursive: true });
  mkdirSync(join(directory, 'node_modules'));
  symlinkSync(PROJECT_ROOT, join(directory, 'node_modules/oclkit'));
  // Examples may import third-party packages that are used together with oclkit.
  for (const name of readdirSync(join(PROJECT_ROOT, 'node_modules')).filter((entry) => !entry.startsWith('.'))) {
    symlinkSync(join(PROJECT_ROOT, 'node_modules', name), join(directory, 'node_modules', name));
  }
  return directory;
}

async function runSession(t: ExecutionContext, session: string, cwd: string) {
  const env = { PATH: join(cwd, '.bin') + delimiter + process.env.PATH };
  let status: number | string = 0;
  for (const step of session.split(/^\$ /m).slice(1)) {
    const [, command, expected] = /^((?:.*\\\n)*.*)\n([^]*)$/.exec(step)!;
    const result = await runProcess('bash', ['-c', `exec 2>&1; (exit ${status}); ${command}`], { cwd, env });
    status = result.status;
    if (expected.trim() === '') t.is(status, 0, `${command}\n${result.stdout}`);
    else t.regex(`${result.stdout.trimEnd()}\n`, createOutputPattern(expected), command);
  }
}

async function runScript(t: ExecutionContext, { text, language }: CodeBlock, cwd: string) {
  const instrumented = text.replace(
    /^( *)(.+); +\/\/ => (.+)$/gm,
    (_, indent, expression, expected) => `${indent}assertShown(${expression}, ${createOutputPattern(expected)});`,
  );
  const prelude = `
    import { match as assertMatch } from 'node:assert';
    import { inspect as inspectValue } from 'node:util';
    const assertShown = (value, pattern) =>
      assertMatch(inspectValue(value, { breakLength: Infinity, compact: true, depth: 9 }) + '\\n', pattern);`;
  writeFileSync(
    join(cwd, 'example.mjs'),
    transformSync(prelude + instrumented, { loader: language as 'js' | 'ts' }).code,
  );
  const { status, stderr } = await runProcess(process.execPath, ['example.mjs'], { cwd });
  t.is(status, 0, `${text}\n${stderr}`);
}

const pages = ['README.md', ...readdirSync(join(PROJECT_ROOT, 'docs')).map((name) => `docs/${name}`)].filter((name) =>
  name.endsWith('.md'),
);

for (const page of pages) {
  const blocks = extractCodeBlocks(readFileSync(join(PROJECT_ROOT, page), 'utf8').replaceAll('\r\n', '\n'));
  if (blocks.every(({ file }) => file !== undefined)) continue;
  test.serial(`the examples in ${page} run and print the documented output`, async (t) => {
    const directory = createExampleDirectory();
    for (const block of blocks) {
      if (block.file !== undefined) {
        mkdirSync(dirname(join(directory, block.file)), { recursive: true });
        writeFileSync(join(directory, block.file), block.text);
      } else await (isScript(block) ? runScript(t, block, directory) : runSession(t, block.text, directory));
    }
  });
}

test('every relative link in the docs points to an existing file', (t) => {
  const links = pages.flatMap((page) => {
    const targets = readFileSync(join(PROJECT_ROOT, page), 'utf8')
      .replace(/```[^]*?```|`.*?`/g, '')
      .matchAll(/\]\((?![a-z]+:|#)([^)#]+)/g);
    return [...targets].map(([, target]) => join(dirname(page), target));
  });
  t.deepEqual(
    links.filter((link) => !existsSync(join(PROJECT_ROOT, link))),
    [],
  );
});
