// Parses and type-checks the text in an editor, which is either a Complete OCL document or a single OCL expression (a
// query).
import type { ProblemCollector } from '../../../metamodel/support/diagnostics.js';
import { captureProblems, type Problem } from '../../../metamodel/support/ocl-error.js';
import { createOclText, type Source } from '../../../metamodel/support/source.js';
import { collectConstraints, createDocumentNamespace } from '../../engine/constraints/collect-constraints.js';
import type { ConstraintRegistry } from '../../engine/constraints/constraint-registry.js';
import { checkQuery, type QueryContext } from '../../engine/evaluation/query.js';
import { collectRuleErrors } from '../../engine/validation/validate.js';
import type { Workspace } from '../../io/loading/workspace.js';
import { DIALECTS, type Dialect } from '../../ocl/stdlib/dialect.js';
import { parseDocument } from '../../ocl/syntax/document-grammar.js';
import type { Scope, TypeCheckContext } from '../../ocl/type-checker/scope.js';
import { replaceOclDocument } from './edited-document.js';

export interface Analysis extends ProblemCollector {
  /** The top-level scope of the text, used to resolve names at positions that are outside any expression. */
  readonly scope: Scope;
}

export interface TextAnalyzer {
  readonly kind: 'document' | 'query';
  readonly dialect: Dialect;
  analyze(text: string, observer?: TypeCheckContext['observer']): Analysis;
}

/** Type-checks the OCL in `source`. Errors in the constraints named in `ignoredNames` are omitted. */
export function checkSource(
  registry: ConstraintRegistry,
  source: Source,
  ignoredNames: readonly string[] = [],
): ProblemCollector {
  const isInSource = ({ file }: Problem): boolean => file === source.name;
  const errors = collectRuleErrors(registry, { ignore: ignoredNames }, source).filter(isInSource);
  return { errors, warnings: registry.getDistinctWarnings().filter(isInSource) };
}

/**
 * Creates an analyzer that type-checks a text as a new version of the OCL document `name` in `workspace`. It loads no
 * files, so it resolves only imports that the old version had. Errors in the constraints that `listIgnoredRules` names
 * are omitted.
 */
export function createDocumentAnalyzer(
  workspace: Workspace,
  name: string,
  listIgnoredRules?: (registry: ConstraintRegistry) => readonly string[],
): TextAnalyzer {
  const dialect = DIALECTS[workspace.dialect];
  return {
    kind: 'document',
    dialect,
    analyze(text, observer) {
      const [source, errors] = [{ name, text }, [] as Problem[]];
      const document = parseDocument(source, errors, dialect.syntaxOptions);
      const edited = replaceOclDocument(workspace, name, document);
      const registry = collectConstraints(edited);
      registry.observer =
        observer && ((syntax, scope) => scope.context.text === document.text && observer(syntax, scope));
      const problems = checkSource(registry, source, listIgnoredRules?.(registry));
      return {
        errors: [...errors, ...problems.errors],
        warnings: problems.warnings,
        scope: registry.createScope(document.text, { namespace: createDocumentNamespace(edited, document) }),
      };
    },
  };
}

export function createQueryAnalyzer(registry: ConstraintRegistry, context: QueryContext): TextAnalyzer {
  return {
    kind: 'query',
    dialect: registry.dialect,
    analyze(text, observer) {
      const warnings: Problem[] = [];
      const errors = captureProblems(() =>
        warnings.push(...checkQuery(registry, text, { ...context, observer }).warnings),
      );
      return { errors: [...errors], warnings, scope: registry.createScope(createOclText({ name: '', text })) };
    },
  };
}
