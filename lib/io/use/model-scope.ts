import type { TuplePart, Type } from '../../../metamodel/elements.js';
import type {
  Class,
  Classifier,
  Constraint,
  Package,
  TypedElement,
  UncheckedRule,
} from '../../../metamodel/elements.js';
import { createProblem, type ProblemCollector } from '../../../metamodel/support/diagnostics.js';
import type { Problem } from '../../../metamodel/support/ocl-error.js';
import type { OclText, Source, SourceLocation } from '../../../metamodel/support/source.js';
import { formatSuggestion } from '../../../metamodel/support/text-formatting.js';
import * as types from '../../../metamodel/types.js';
import type { Name, Span, TypeSyntax } from '../../ocl/syntax/syntax-tree.js';
import type { ClauseSyntax } from './model-syntax.js';

const BUILT_IN_TYPES = [
  types.BOOLEAN,
  types.INTEGER,
  types.REAL,
  types.STRING,
  types.UNLIMITED_NATURAL,
  types.ANY,
  types.VOID,
];

/** The context for reading one `.use` file: resolves its names and reports errors at their source locations. */
export class ModelScope {
  private readonly unnamedCounts = new Map<string, number>();

  constructor(
    private readonly source: Source,
    private readonly text: string,
    readonly model: Package,
    /** The classifiers of all files that are loaded together, by name. */
    readonly classifiers: Map<string, Classifier>,
    private readonly problems: ProblemCollector,
    readonly recoverableErrors: Problem[],
    readonly unchecked: UncheckedRule[],
  ) {}

  getLocation({ start }: Pick<Span, 'start'>): SourceLocation {
    return { source: this.source, offset: start };
  }

  createNamedElement(name: Name): { name: string; location: SourceLocation } {
    return { name: name.text, location: this.getLocation(name) };
  }

  /**
   * Returns the name for an unnamed pre- or postcondition; `keyword` is `pre` or `post`. As in USE, they are numbered
   * across the whole model: `pre1`, `pre2` and so on.
   */
  generateConditionName(keyword: string): string {
    this.unnamedCounts.set(keyword, (this.unnamedCounts.get(keyword) ?? 0) + 1);
    return `${keyword}${this.unnamedCounts.get(keyword)}`;
  }

  getOclText(span: Span | undefined): OclText | undefined {
    if (!span) return undefined;
    const { start, end } = span;
    return { text: this.text.slice(start, end), getLocation: (offset) => this.getLocation({ start: start + offset }) };
  }

  /**
   * Reports a fatal error: one where skipping the faulty declaration would change the meaning of the rest of the model.
   */
  reportError(span: Span, message: string): undefined {
    return void this.problems.errors.push(createProblem(this.getLocation(span), message, span.end - span.start));
  }

  /**
   * Reports an error that affects only one attribute, operation or constraint, so that the rest of the model is usable.
   */
  reportRecoverableError(span: Span, message: string): undefined {
    return void this.recoverableErrors.push(createProblem(this.getLocation(span), message, span.end - span.start));
  }

  reportWarning(span: Pick<Span, 'start'>, message: string): void {
    this.problems.warnings.push(createProblem(this.getLocation(span), message));
  }

  resolveClass(name: Name, severity: 'error' | 'recoverable' = 'error'): Class | undefined {
    const classifier = this.classifiers.get(name.text);
    if (classifier?.kind === 'class') return classifier;
    return this[severity === 'error' ? 'reportError' : 'reportRecoverableError'](
      name,
      `There is no class '${name.text}'.${formatSuggestion(name.text, this.classifiers.keys())}`,
    );
  }

  /**
   * Creates the type and multiplicity of an attribute, parameter or operation. As in UML, `Set(Person)` becomes the
   * type `Person` with the multiplicity `0..*`. Any other type, including a nested collection, is kept and gets `0..1`.
   */
  createTypedElement(name: Name, syntax: TypeSyntax | undefined): TypedElement {
    const singleValued = { ...this.createNamedElement(name), lower: 0, upper: 1, ordered: false, unique: true };
    const type = syntax && this.resolveType(syntax);
    if (type?.kind !== 'collection' || type.collection === 'Collection') return { ...singleValued, type };
    const { collection, element } = type;
    if (!['class', 'enumeration', 'datatype'].includes(element.kind)) return { ...singleValued, type };
    const [ordered, unique] = [types.isOrdered(collection), types.isUnique(collection)];
    return { ...singleValued, type: element, upper: Infinity, ordered, unique };
  }

  /** Returns the constraint for `clause`, or an empty array if its body could not be parsed. */
  createConstraints(clause: ClauseSyntax, variables: readonly Name[] = []): Constraint[] {
    if (!clause.body) return [];
    const header = { name: clause.name?.text, location: this.getLocation(clause) };
    const names = variables.length > 0 ? variables.map(({ text }) => text) : undefined;
    return [
      { ...header, body: this.getOclText(clause.body), variables: names, isExistential: clause.kind === 'existential' },
    ];
  }

  resolveType(syntax: TypeSyntax): Type | undefined {
    if (syntax.kind === 'map') return this.reportRecoverableError(syntax, 'USE has no Map type.');
    if (syntax.kind === 'collection') {
      const element = this.resolveType(syntax.element);
      return element && types.createCollectionType(syntax.collection, element);
    }
    if (syntax.kind === 'tuple') {
      const parts = syntax.parts.map(({ name, type }) => ({ name: name.text, type: this.resolveType(type) }));
      return parts.every((part): part is TuplePart => part.type !== undefined)
        ? types.createTupleType(parts)
        : undefined;
    }
    const { text } = syntax.path.at(-1)!;
    const classifier = this.classifiers.get(text) ?? BUILT_IN_TYPES.find(({ name }) => name === text);
    if (classifier) return (classifier.kind === 'datatype' && classifier.structure) || classifier;
    const candidateNames = [...this.classifiers.keys(), ...BUILT_IN_TYPES.map(({ name }) => name)];
    return this.reportRecoverableError(syntax, `There is no type '${text}'.${formatSuggestion(text, candidateNames)}`);
  }
}
