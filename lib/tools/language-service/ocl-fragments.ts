// Finds the OCL in the files of a workspace: whole Complete OCL documents, and the expressions that metamodels embed.
import { captureProblems } from '../../../metamodel/support/ocl-error.js';
import type { OclText } from '../../../metamodel/support/source.js';
import { collectConstraints } from '../../engine/constraints/collect-constraints.js';
import type { Workspace } from '../../io/loading/workspace.js';
import { parseExpression } from '../../ocl/syntax/expression-grammar.js';
import type { Syntax } from '../../ocl/syntax/syntax-tree.js';
import { checkExpression } from '../../ocl/type-checker/expressions.js';
import { Scope } from '../../ocl/type-checker/scope.js';
import { createDocumentAnalyzer, type TextAnalyzer } from './analyzers.js';

/** A contiguous piece of OCL in a file. Offsets into `text` are mapped to the file by `text.getLocation`. */
export interface OclFragment {
  readonly text: OclText;
  readonly analyzer: TextAnalyzer;
}

const NULL_LITERAL: Syntax = { kind: 'keyword', word: 'null', start: 0, end: 0 };

export function listDocumentFragments(workspace: Workspace): OclFragment[] {
  return workspace.oclDocuments.map(({ text }) => ({
    text,
    analyzer: createDocumentAnalyzer(workspace, text.getLocation(0).source.name),
  }));
}

export function listEmbeddedFragments(workspace: Workspace): OclFragment[] {
  // Find the scope (`self`, parameters) of each OCL expression embedded in a metamodel by type-checking `null` in its
  // place. This works even if the real expression has a syntax error.
  const scopes = new Map<OclText, Scope>();
  const registry = collectConstraints(workspace, (declarations) => {
    declarations.parseEmbeddedText = () => NULL_LITERAL;
    declarations.observer = (syntax, scope) => {
      if (syntax === NULL_LITERAL && !scopes.has(scope.context.text)) scopes.set(scope.context.text, scope);
    };
  });
  registry.collectErrors();
  return [...scopes].map(([text, scope]) => ({ text, analyzer: createExpressionAnalyzer(scope) }));
}

/**
 * Creates an analyzer that type-checks a text as one OCL expression in the scope `outer`, which supplies `self` and the
 * other variables.
 */
function createExpressionAnalyzer(outer: Scope): TextAnalyzer {
  const { dialect, text: original } = outer.context;
  return {
    kind: 'query',
    dialect,
    analyze(text, observer) {
      const context = { ...outer.context, text: { ...original, text }, warnings: [], observer };
      const scope = new Scope(context, outer);
      scope.depthCounters.depth = 0;
      const errors = captureProblems(() =>
        checkExpression(parseExpression(context.text, dialect.syntaxOptions), scope),
      );
      return { errors: [...errors], warnings: context.warnings, scope };
    },
  };
}

/**
 * Returns the piece of OCL in `fragments` that contains the offset `fileOffset` of the file `name`, with that offset
 * converted to an offset into the piece's own text.
 */
export function findFragment(
  fragments: readonly OclFragment[],
  name: string,
  fileOffset: number,
): (OclFragment & { readonly offset: number }) | undefined {
  const fragment = fragments.find(({ text }) => {
    const { source, offset } = text.getLocation(0);
    return source.name === name && offset <= fileOffset && fileOffset <= text.getLocation(text.text.length).offset;
  });
  if (!fragment) return undefined;
  let offset = 0;
  for (let high = fragment.text.text.length; offset < high;) {
    const middle = (offset + high) >> 1;
    if (fragment.text.getLocation(middle).offset < fileOffset) offset = middle + 1;
    else high = middle;
  }
  return { ...fragment, offset };
}
