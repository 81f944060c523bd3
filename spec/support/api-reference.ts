// Generates docs/api.md from the declarations and TSDoc of the package's entry points. `npm run docs` writes the file.
import { join, relative } from 'node:path';
import ts from 'typescript';
import { PROJECT_ROOT } from './directories.js';

interface EntryPoint {
  specifier: string;
  path: string;
  introduction: string;
  /** If set, only classes and types declared in a matching file are described. Other exports are listed by name. */
  describedFiles?: RegExp;
}

const ENTRY_POINTS: EntryPoint[] = [
  { specifier: 'oclkit', path: 'lib/index.ts', introduction: 'The main entry point. See [the guide](library.md).' },
  {
    specifier: 'oclkit/ecore',
    path: 'lib/tools/ecore-js/index.ts',
    introduction: 'The [bridge to ecore.js](ecore-js.md).',
  },
  {
    specifier: 'oclkit/runtime',
    path: 'lib/tools/contracts/runtime/index.ts',
    introduction: 'The runtime of [compiled contracts](contracts.md).',
    describedFiles: /\/(api|errors|ocl-error)\.ts$/,
  },
];

const PAGE_HEADER = `# API reference

Every export of the npm package. \`npm run docs\` generates this page from the TSDoc comments in the source.`;

const program = ts.createProgram(
  ENTRY_POINTS.map(({ path }) => join(PROJECT_ROOT, path)),
  ts.convertCompilerOptionsFromJson(
    ts.readConfigFile(join(PROJECT_ROOT, 'tsconfig.json'), ts.sys.readFile).config.compilerOptions,
    PROJECT_ROOT,
  ).options,
);
const checker = program.getTypeChecker();
const printer = ts.createPrinter({ removeComments: true });

const collapseWhitespace = (text: string) => text.replace(/\s+/g, ' ').trim();
const isFunctionOrConstant = (symbol: ts.Symbol) =>
  !!(symbol.flags & (ts.SymbolFlags.Function | ts.SymbolFlags.Variable));
const getSourcePath = (symbol: ts.Symbol) => symbol.declarations![0].getSourceFile().fileName;

function getExports({ path }: EntryPoint): [name: string, symbol: ts.Symbol][] {
  const moduleSymbol = checker.getSymbolAtLocation(program.getSourceFile(join(PROJECT_ROOT, path))!)!;
  return checker
    .getExportsOfModule(moduleSymbol)
    .sort((a, b) => a.name.localeCompare(b.name, 'en'))
    .map((symbol) => [symbol.name, symbol.flags & ts.SymbolFlags.Alias ? checker.getAliasedSymbol(symbol) : symbol]);
}

function isDescribed({ describedFiles }: EntryPoint, symbol: ts.Symbol): boolean {
  return !describedFiles || (!isFunctionOrConstant(symbol) && describedFiles.test(getSourcePath(symbol)));
}

/** Returns the public members of a class or interface, including those inherited from other types of this project. */
function getPublicMembers(symbol: ts.Symbol): ts.Symbol[] {
  if (!(symbol.flags & (ts.SymbolFlags.Class | ts.SymbolFlags.Interface))) return [];
  const isPublic = (declaration: ts.Declaration) =>
    !declaration.getSourceFile().isDeclarationFile &&
    !(ts.getCombinedModifierFlags(declaration) & ts.ModifierFlags.NonPublicAccessibilityModifier) &&
    !ts.getNameOfDeclaration(declaration)?.getText().startsWith('#') &&
    !ts.getJSDocTags(declaration).some(({ tagName }) => tagName.text === 'internal');
  return checker
    .getPropertiesOfType(checker.getDeclaredTypeOfSymbol(symbol))
    .filter(({ declarations }) => declarations?.every(isPublic));
}

/** Converts TSDoc text to one line of Markdown, in which `{@link X}` becomes a code span. */
function formatComment(parts: ts.SymbolDisplayPart[] = []): string {
  return collapseWhitespace(ts.displayPartsToString(parts)).replace(/\{@link ([^\s}]+)\s*\}/g, '`$1`');
}

function formatSummary(symbol: ts.Symbol): string {
  return formatComment(symbol.getDocumentationComment(checker));
}

/** Returns one Markdown line for each `@param`, `@returns` and `@throws` tag. */
function formatTags(symbol: ts.Symbol): string[] {
  return symbol.getJsDocTags(checker).flatMap(({ name, text }) => {
    const comment = formatComment(text);
    if (name === 'param') return comment.replace(/^(\S+) (- )?/, '`$1`: ');
    if (name === 'returns') return `Returns: ${comment}`;
    return name === 'throws' ? `Throws: ${comment.replace(/^\w*Error\b/, '`$&`')}` : [];
  });
}

function formatNode(node: ts.Node): string {
  return collapseWhitespace(printer.printNode(ts.EmitHint.Unspecified, node, node.getSourceFile())).replace(
    /; \}/g,
    ' }',
  );
}

/** Returns the call signatures of a function or method, or the type of any other value, each preceded by `name`. */
function formatSignatures(name: string, symbol: ts.Symbol): string[] {
  const [declaration] = symbol.declarations!;
  const type = checker.getTypeOfSymbol(symbol);
  const flags = ts.TypeFormatFlags.NoTruncation | ts.TypeFormatFlags.UseSingleQuotesForStringLiteralType;
  const label = symbol.flags & ts.SymbolFlags.Optional ? `${name}?` : name;
  if (!(symbol.flags & (ts.SymbolFlags.Function | ts.SymbolFlags.Method))) {
    const annotation = (declaration as ts.PropertySignature).type;
    return [`${label}: ${annotation ? formatNode(annotation) : checker.typeToString(type, undefined, flags)}`];
  }
  const parameterNames = ts
    .getJSDocTags(declaration)
    .filter(ts.isJSDocParameterTag)
    .map((tag) => tag.name.getText());
  const formatParameter = (parameter: ts.ParameterDeclaration, index: number) => {
    const name = ts.isIdentifier(parameter.name) ? parameter.name.text : (parameterNames[index] ?? 'options');
    const typeText = parameter.type
      ? formatNode(parameter.type)
      : checker.typeToString(checker.getTypeAtLocation(parameter), undefined, flags);
    return `${parameter.dotDotDotToken ? '...' : ''}${name}${checker.isOptionalParameter(parameter) ? '?' : ''}: ${typeText}`;
  };
  return type
    .getNonNullableType()
    .getCallSignatures()
    .map((signature) => {
      const { typeParameters, parameters, type: returnType } = signature.getDeclaration();
      const generics = typeParameters ? `<${typeParameters.map(formatNode).join(', ')}>` : '';
      const result = returnType
        ? formatNode(returnType)
        : checker.typeToString(signature.getReturnType(), undefined, flags);
      return `${label}${generics}(${parameters.map(formatParameter).join(', ')}): ${result}`;
    });
}

function formatDeclaration(name: string, symbol: ts.Symbol): string {
  const [declaration] = symbol.declarations!;
  if (ts.isTypeAliasDeclaration(declaration)) return formatNode(declaration).replace(/^export |;$/g, '');
  if (ts.isClassDeclaration(declaration) || ts.isInterfaceDeclaration(declaration)) {
    const generics = declaration.typeParameters ? `<${declaration.typeParameters.map(formatNode).join(', ')}>` : '';
    const keyword = ts.isClassDeclaration(declaration) ? 'class' : 'interface';
    return [keyword, name + generics, ...(declaration.heritageClauses ?? []).map(formatNode)].join(' ');
  }
  const keyword = symbol.flags & ts.SymbolFlags.Function ? 'function' : 'const';
  return formatSignatures(`${keyword} ${name}`, symbol).join('\n');
}

function formatMemberRow(member: ts.Symbol): string {
  const name = ts.getNameOfDeclaration(member.declarations![0])!.getText();
  const signatures = formatSignatures(name, member).map((signature) => `\`${signature}\``);
  const cells = [signatures, [formatSummary(member), ...formatTags(member)]];
  return `| ${cells.map((lines) => lines.join('<br>').replaceAll('|', '\\|')).join(' | ')} |`;
}

function formatExport(name: string, symbol: ts.Symbol): string[] {
  const rows = getPublicMembers(symbol).map(formatMemberRow);
  return [
    `### ${name}`,
    `\`\`\`ts ignore\n${formatDeclaration(name, symbol)}\n\`\`\``,
    formatSummary(symbol),
    formatTags(symbol)
      .map((line) => `- ${line}`)
      .join('\n'),
    rows.length > 0 ? ['| Member | Description |', '| --- | --- |', ...rows].join('\n') : '',
  ];
}

/** Returns the Markdown of the page. An export of several entry points is described under the first. */
export function formatApiReference(): string {
  const anchors = new Map<ts.Symbol, string>();
  // GitHub lowercases anchors and numbers duplicates, as for `metrics` and `Metrics`.
  const createAnchor = (name: string) => {
    const slug = name.toLowerCase();
    const duplicateCount = [...anchors.values()].filter((anchor) => anchor.split('-')[0] === slug).length;
    return duplicateCount > 0 ? `${slug}-${duplicateCount}` : slug;
  };
  const formatIndex = (label: string, items: string[]) =>
    items.length > 0 ? `**${label}:** ${items.join(', ')}.` : '';
  const formatLinks = (entries: [string, ts.Symbol][]) =>
    entries.map(([name, symbol]) => `[\`${name}\`](#${anchors.get(symbol)})`);
  const sections = ENTRY_POINTS.flatMap((entryPoint) => {
    const entries = getExports(entryPoint);
    const described = entries.filter(([, symbol]) => isDescribed(entryPoint, symbol));
    const helpers = entries.filter((entry) => !described.includes(entry));
    const values = described.filter(([, symbol]) => isFunctionOrConstant(symbol));
    const types = described.filter(([, symbol]) => !isFunctionOrConstant(symbol));
    const unseen = [...values, ...types].filter(([, symbol]) => !anchors.has(symbol));
    for (const [name, symbol] of unseen) anchors.set(symbol, createAnchor(name));
    return [
      `## \`${entryPoint.specifier}\``,
      entryPoint.introduction,
      formatIndex('Functions and constants', formatLinks(values)),
      formatIndex('Classes and types', formatLinks(types)),
      formatIndex(
        'Only for generated code',
        helpers.map(([name]) => `\`${name}\``),
      ),
      ...unseen.flatMap(([name, symbol]) => formatExport(name, symbol)),
    ];
  });
  return `${[PAGE_HEADER, ...sections].filter(Boolean).join('\n\n')}\n`;
}

/** Returns `path: name` for each described export or public member that has no TSDoc summary. */
export function findUndocumentedSymbols(): string[] {
  const symbols = ENTRY_POINTS.flatMap((entryPoint) =>
    getExports(entryPoint).flatMap(([, symbol]) =>
      isDescribed(entryPoint, symbol) ? [symbol, ...getPublicMembers(symbol)] : [],
    ),
  );
  return [...new Set(symbols)]
    .filter((symbol) => !formatSummary(symbol))
    .map((symbol) => `${relative(PROJECT_ROOT, getSourcePath(symbol))}: ${symbol.name}`);
}

if (process.argv.includes('--print')) process.stdout.write(formatApiReference());
