// Formats the EAnnotations of an Ecore element as OCLinEcore: with dedicated syntax where there is one (`invariant`,
// `body`, documentation comments), and otherwise as generic `annotation` declarations.
import { ECORE_URI } from '../../../../metamodel/ecore/ecore-package.js';
import type { EcoreView } from '../../../../metamodel/ecore/view.js';
import type { ObjectId } from '../../../../metamodel/state/pages.js';
import { formatStringLiteral } from '../../../ocl/syntax/lexer.js';
import { GENMODEL_URI } from '../ecore-text/text-element.js';
import { formatClause, type ClauseOwner } from './clause-formatter.js';
import { formatComment } from './comments.js';
import { PIVOT_URI } from './embedded-ocl.js';
import { escapeName } from './name-formatter.js';

export interface Detail {
  readonly source: string | undefined;
  readonly key: string;
  readonly value: string | undefined;
}

/**
 * Holds the key/value details of one element's EAnnotations. Each `take...` method formats some details and removes
 * them, and `formatHeaders` formats the rest as generic `annotation` declarations.
 */
export class AnnotationFormatter {
  private readonly details = new Map<ObjectId, Detail[]>();

  constructor(
    private readonly view: EcoreView,
    element: ObjectId,
  ) {
    for (const annotation of view.getTargets(element, 'eAnnotations')) {
      const source = view.getString(annotation, 'source');
      const toDetail = (entry: ObjectId): Detail => ({
        source,
        key: view.getString(entry, 'key') ?? '',
        value: view.getString(entry, 'value'),
      });
      this.details.set(annotation, view.getTargets(annotation, 'details').map(toDetail));
    }
  }

  /** Removes each detail for which `convert` returns a value, and returns those values. */
  takeDetails<T>(convert: (detail: Detail) => T | undefined): T[] {
    const results: T[] = [];
    for (const [annotation, details] of this.details) {
      if (['eAnnotations', 'contents', 'references'].some((name) => this.view.getTargets(annotation, name).length > 0))
        continue;
      const remaining = details.filter((detail) => {
        const result = convert(detail);
        if (result !== undefined) results.push(result);
        return result === undefined;
      });
      if (remaining.length === 0 && details.length > 0) this.details.delete(annotation);
      else this.details.set(annotation, remaining);
    }
    return results;
  }

  takeComment(): string[] {
    const isDocumentation = ({ source, key }: Detail): boolean => source === GENMODEL_URI && key === 'documentation';
    if (this.getDetails().filter(isDocumentation).length !== 1) return [];
    return this.takeDetails((detail) =>
      isDocumentation(detail) ? formatComment(detail.value ?? '') : undefined,
    ).flat();
  }

  takeClauses(owner: ClauseOwner): string[] {
    const isOcl = ({ source }: Detail): boolean => source === PIVOT_URI || source === `${ECORE_URI}/OCL`;
    const keys = this.getDetails()
      .filter(isOcl)
      .map(({ key }) => key);
    // Return no OCLinEcore clauses (such as `invariant name: ...`) if two OCL annotation details have the same key. All
    // details are then written in the generic `annotation` syntax, which preserves duplicates and their order.
    if (new Set(keys).size < keys.length) return [];
    const clauses = new Map(
      this.takeDetails((detail) => {
        const clause = isOcl(detail) ? formatClause(owner, detail.key, detail.value ?? '') : undefined;
        return clause === undefined ? undefined : ([detail.key, clause] as const);
      }),
    );
    if (owner !== 'classifier') return [...clauses.values()];
    const declaredNames = this.takeDetails(({ source, key, value }) =>
      source === ECORE_URI && key === 'constraints' ? (value?.match(/\S+/g) ?? undefined) : undefined,
    ).flat();
    return [...new Set([...declaredNames, ...clauses.keys()])].map(
      (name) => clauses.get(name) ?? `invariant ${escapeName(name)};`,
    );
  }

  /**
   * Returns each EAnnotation that is not already written as a comment or in dedicated syntax such as `invariant`, with
   * the start of its generic declaration, such as `annotation 'source'(key = 'value')`.
   */
  formatHeaders(): [ObjectId, string][] {
    return [...this.details].map(([annotation, details]) => {
      const source = this.view.getString(annotation, 'source');
      const entries = details.map(({ key, value }) => {
        const keyText = escapeName(key) === key ? key : formatStringLiteral(key);
        return value === undefined ? `${keyText} =` : `${keyText} = ${formatStringLiteral(value)}`;
      });
      const sourceText = source === undefined ? '' : ` ${formatStringLiteral(source)}`;
      return [annotation, `annotation${sourceText}${entries.length > 0 ? `(${entries.join(', ')})` : ''}`];
    });
  }

  private getDetails(): Detail[] {
    return [...this.details.values()].flat();
  }
}
