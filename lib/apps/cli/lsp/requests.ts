// Answers the requests of the Language Server Protocol.
import {
  CodeActionKind,
  CompletionItemKind,
  LSPErrorCodes,
  ResponseError,
  SymbolKind,
  type ClientCapabilities,
  type Connection,
  type DocumentSymbol,
  type Location,
  type Position,
  type TextDocumentIdentifier,
} from 'vscode-languageserver/node';
import type { TextDocument } from 'vscode-languageserver-textdocument';
import { OclError } from '../../../../metamodel/support/ocl-error.js';
import { getPosition, type SourceLocation } from '../../../../metamodel/support/source.js';
import { groupBy } from '../../../engine/validation/group-by.js';
import { ignoreOclError } from '../../../ocl/runtime/errors.js';
import { createDocumentAnalyzer } from '../../../tools/language-service/analyzers.js';
import { flattenOutline, type OutlineEntry } from '../../../tools/language-service/outline.js';
import { findQuickFix } from '../../../tools/language-service/quick-fixes.js';
import { LanguageService, type Completion, type Hover } from '../../../tools/language-service/service.js';
import { toRange } from './diagnostics.js';
import { isOclPath, type LoadedDocument } from './loaded-document.js';
import { findDefinition, findHover, listCompletions } from './navigation.js';
import { findReferences, findTarget } from './references.js';
import { assertSafeRename, findRenameOccurrences } from './rename.js';
import type { Session } from './session.js';

const COMPLETION_KINDS: Readonly<Record<Completion['kind'], CompletionItemKind>> = {
  variable: CompletionItemKind.Variable,
  property: CompletionItemKind.Property,
  operation: CompletionItemKind.Method,
  type: CompletionItemKind.Class,
  package: CompletionItemKind.Module,
  literal: CompletionItemKind.EnumMember,
  keyword: CompletionItemKind.Keyword,
};

const SYMBOL_KINDS: Readonly<Record<OutlineEntry['kind'], SymbolKind>> = {
  variable: SymbolKind.Variable,
  property: SymbolKind.Property,
  operation: SymbolKind.Method,
  type: SymbolKind.Class,
  package: SymbolKind.Package,
  literal: SymbolKind.EnumMember,
  constraint: SymbolKind.Boolean,
};

// The result is plain text, so that a model's documentation is never interpreted as markup.
function formatHover({ declaration, type, documentation }: Hover): string {
  return [declaration, type && `Here: ${type}`, documentation].filter(Boolean).join('\n\n');
}

function toDocumentSymbol(entry: OutlineEntry, snapshot: TextDocument): DocumentSymbol {
  const { name, kind, detail, nameSpan, children } = entry;
  return {
    ...{ name: name.trim() || '(unnamed)', kind: SYMBOL_KINDS[kind], detail },
    range: toRange(snapshot, entry),
    selectionRange: toRange(snapshot, nameSpan),
    children: children.map((child) => toDocumentSymbol(child, snapshot)),
  };
}

interface RequestContext {
  readonly document: LoadedDocument;
  readonly snapshot: TextDocument;
  /** The offset of the request's position, or 0 if it has none. */
  readonly offset: number;
}

export function handleRequests(connection: Connection, session: Session, getClient: () => ClientCapabilities): void {
  const { files, projects, paths } = session;

  /** Runs `handler` if the document is OCL or a metamodel. An `OclError` becomes the error of the response. */
  async function withDocument<T>(
    { textDocument, position }: { textDocument: TextDocumentIdentifier; position?: Position },
    handler: (context: RequestContext) => T | undefined | Promise<T | undefined>,
  ): Promise<T | null> {
    const path = paths.findPath(textDocument.uri) ?? '';
    const snapshot = session.findSnapshot(path);
    try {
      const document = await session.loadDocument(path);
      if (!snapshot || !document) return null;
      return (await handler({ document, snapshot, offset: position ? snapshot.offsetAt(position) : 0 })) ?? null;
    } catch (error) {
      throw error instanceof OclError ? new ResponseError(LSPErrorCodes.RequestFailed, error.message) : error;
    }
  }

  function toLocation({ location, length }: { location: SourceLocation; length: number }): Location {
    const { file, line, column } = getPosition(location);
    const start = { line: line - 1, character: column - 1 };
    return { uri: paths.getUri(file), range: { start, end: { ...start, character: start.character + length } } };
  }

  connection.onCompletion((request) =>
    withDocument(request, async ({ document, snapshot, offset }) => {
      const completions = await listCompletions(document, offset, files);
      return completions?.items.map(({ name, kind, detail, documentation, text }, rank) => ({
        ...{ label: name, kind: COMPLETION_KINDS[kind], detail, documentation },
        sortText: String(rank).padStart(6, '0'),
        textEdit: { range: toRange(snapshot, completions), newText: text },
      }));
    }),
  );
  connection.onHover((request) =>
    withDocument(request, ({ document, snapshot, offset }) => {
      const hover = findHover(document, offset);
      return hover && { range: toRange(snapshot, hover), contents: { kind: 'plaintext', value: formatHover(hover) } };
    }),
  );
  connection.onDefinition((request) =>
    withDocument(request, ({ document, offset }) => {
      const found = findDefinition(document, offset);
      if (!found) return undefined;
      const start = { line: found.line - 1, character: found.column - 1 };
      return { uri: paths.getUri(found.file), range: { start, end: start } };
    }),
  );
  connection.onReferences((request) =>
    withDocument(request, async ({ document, offset }) => {
      const target = findTarget(document, offset);
      if (!target) return undefined;
      const { occurrences } = await findReferences(document, target, files, projects);
      if (!request.context.includeDeclaration) return occurrences.filter(({ declares }) => !declares).map(toLocation);
      const isDeclaredInOcl = occurrences.some(({ declares }) => declares);
      const [location] = target.declarations;
      return [...(isDeclaredInOcl ? [] : [{ location, length: 0 }]), ...occurrences].map(toLocation);
    }),
  );
  connection.onPrepareRename((request) =>
    withDocument(request, async ({ document, offset }) => {
      const target = findTarget(document, offset);
      if (!target) return undefined;
      await findRenameOccurrences(document, target, files, projects);
      return { range: toLocation(target).range, placeholder: target.name };
    }),
  );
  connection.onRenameRequest((request) =>
    withDocument(request, async ({ document, offset }) => {
      const target = findTarget(document, offset);
      if (!target) return undefined;
      const occurrences = await findRenameOccurrences(document, target, files, projects);
      await assertSafeRename(document, occurrences, request.newName, files, projects);
      const edits = [...groupBy(occurrences.map(toLocation), ({ uri }) => uri)].map(
        ([uri, locations]) => [uri, locations.map(({ range }) => ({ range, newText: request.newName }))] as const,
      );
      return { changes: Object.fromEntries(edits) };
    }),
  );
  connection.onDocumentSymbol(async (request) => {
    const isHierarchical = getClient().textDocument?.documentSymbol?.hierarchicalDocumentSymbolSupport;
    if (isHierarchical)
      return withDocument(request, ({ document, snapshot }) =>
        document.createOutline().map((entry) => toDocumentSymbol(entry, snapshot)),
      );
    return withDocument(request, ({ document, snapshot }) =>
      flattenOutline(document.createOutline()).map((entry) => {
        const { name, kind, range } = toDocumentSymbol({ ...entry, children: [] }, snapshot);
        return { name, kind, location: { uri: snapshot.uri, range } };
      }),
    );
  });
  connection.onCodeAction(({ textDocument: { uri }, range }) => {
    const path = paths.findPath(uri) ?? '';
    const snapshot = session.findSnapshot(path);
    if (!snapshot) return null;
    return session.getDiagnostics(path).flatMap((diagnostic) => {
      const [start, end] = [snapshot.offsetAt(diagnostic.range.start), snapshot.offsetAt(diagnostic.range.end)];
      if (end < snapshot.offsetAt(range.start) || start > snapshot.offsetAt(range.end)) return [];
      const fix = findQuickFix({ start, end, message: String(diagnostic.message) }, snapshot.getText());
      if (!fix) return [];
      const edit = { changes: { [uri]: [{ range: toRange(snapshot, fix), newText: fix.newText }] } };
      return { title: fix.title, kind: CodeActionKind.QuickFix, diagnostics: [diagnostic], isPreferred: true, edit };
    });
  });
  connection.onDocumentFormatting((request) =>
    withDocument(request, async ({ document: { source, workspace }, snapshot }) => {
      if (!isOclPath(source.name)) return undefined;
      const service = new LanguageService(createDocumentAnalyzer(workspace, source.name));
      // Ignore a syntax error: it is already reported as a diagnostic.
      const newText = await service.formatted(source.text, request.options.tabSize).catch(ignoreOclError);
      return newText ? [{ range: toRange(snapshot, { start: 0, end: source.text.length }), newText }] : undefined;
    }),
  );
}
