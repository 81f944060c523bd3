// Generates docs/ocl-library.md from the OCL standard library's table. `npm run docs` writes the file.
import type { LibraryEntry } from '../../lib/ocl/stdlib/entry.js';
import { LIBRARY_SECTIONS } from '../../lib/ocl/stdlib/operation-table.js';

const PAGE_HEADER = `# The OCL standard library

\`npm run docs\` generates this page from the table that the type checker and the code generator use. [OCL](ocl.md) describes the language.

\`T\`, \`U\`, \`K\` and \`V\` are any type, \`C\` is the source's kind of collection, and \`Self\` is the source's own type. The source is the
value before the dot or arrow. An Integer is accepted wherever a Real is. Unless its entry says otherwise, an operation is invalid
for an invalid operand, and for a null operand whose declared type is not a type variable. Operators are infix, as in \`a + b\`.
`;

function formatRow({ signature, doc, collectionKinds, dialect }: LibraryEntry, section: string): string {
  const kinds =
    collectionKinds && !section.includes(collectionKinds[0]) ? ` For ${collectionKinds.join(' and ')}.` : '';
  return `| \`${signature.replaceAll('|', '\\|')}\` | ${doc}${kinds}${dialect ? ' USE dialect only.' : ''} |\n`;
}

export const REFERENCE_PAGE: string = Object.entries(LIBRARY_SECTIONS).reduce((page, [section, entries]) => {
  const rows = entries.filter(({ doc }) => doc).map((entry) => formatRow(entry, section));
  return `${page}\n## ${section}\n\n| Operation | Result |\n| --- | --- |\n${rows.join('')}`;
}, PAGE_HEADER);

if (process.argv.includes('--print')) process.stdout.write(REFERENCE_PAGE);
