// Formats names and references for one OCLinEcore file, and collects the imports that they need.
import { ECORE_URI } from '../../../../metamodel/ecore/ecore-package.js';
import type { EcoreView } from '../../../../metamodel/ecore/view.js';
import type { ObjectId } from '../../../../metamodel/state/pages.js';
import type { Document } from '../../../../metamodel/state/state.js';
import { getOrCompute } from '../../../../metamodel/support/cache.js';
import { formatName, formatStringLiteral } from '../../../ocl/syntax/lexer.js';
import { PRIMITIVE_TYPES } from './type-grammar.js';

/**
 * Words that must be escaped as `_'word'` when used as names, because Eclipse's OCLinEcore editor or oclkit's parser
 * would read them as keywords.
 */
const KEYWORDS = new Set(
  `Bag Boolean Collection Integer Lambda Map OclAny OclInvalid OclMessage OclState OclVoid OrderedSet Real Sequence Set
  String Tuple UnlimitedNatural elseif super with abstract annotation attribute body callable class composes datatype
  definition derivation derived documentation enum extends id import initial interface invariant key library literal module
  operation ordered package postcondition precondition primitive property readonly reference resolve serializable static
  sysml throws transient unique unsettable volatile`.split(/\s+/),
);

export function escapeName(name: string): string {
  return KEYWORDS.has(name) ? `_'${name}'` : formatName(name);
}

export interface ImportEntry {
  readonly alias: string;
  readonly uri: string;
}

export class NameFormatter {
  /** The `import` statements that the output needs, keyed by the root EPackage of another file that it refers to. */
  readonly imports: Map<ObjectId, ImportEntry> = new Map();
  private readonly childNames = new Map<ObjectId, ReadonlySet<string | undefined>>();

  /** `roots` are the packages being written. `formatUri` returns the URI by which to import another document. */
  constructor(
    private readonly view: EcoreView,
    private readonly roots: readonly ObjectId[],
    private readonly formatUri: (document: Document) => string,
  ) {}

  formatName(element: ObjectId): string {
    return escapeName(this.view.getString(element, 'name') ?? '');
  }

  /**
   * Returns the OCLinEcore keyword for the built-in Ecore type `type`, such as `String` for EString, if there is one.
   * With `isOptional` (bounds 0..1), `Boolean` stands for EBooleanObject rather than EBoolean.
   */
  findTypeKeyword(type: ObjectId, isOptional: boolean): string | undefined {
    if (this.view.state.getDocument(type).uri !== ECORE_URI) return undefined;
    const ecoreNames: Record<string, string | undefined> = { ...PRIMITIVE_TYPES, OclAny: undefined };
    if (isOptional) ecoreNames.Boolean = 'EBooleanObject';
    return Object.keys(ecoreNames).find((keyword) => ecoreNames[keyword] === this.view.getString(type, 'name'));
  }

  /**
   * Returns the name by which the element `context` refers to `target`: its simple name if that resolves to `target`
   * there, and otherwise its qualified name. Records an import if `target` is in another file.
   */
  formatReference(target: ObjectId, context: ObjectId): string {
    const { state } = this.view;
    const name = this.view.getString(target, 'name');
    const scope = this.getAncestors(context).findLast((ancestor) => this.getChildNames(ancestor).has(name));
    if (scope !== undefined && scope === state.getContainer(target)) return this.formatName(target);
    const [root, ...descendants] = this.getAncestors(target);
    const rootName = this.roots.includes(root) ? this.formatName(root) : escapeName(this.importPackage(root).alias);
    return [rootName, ...descendants.map((element) => this.formatName(element))].join('::');
  }

  formatImports(): string[] {
    return [...this.imports.values()].map(
      ({ alias, uri }) => `import ${escapeName(alias)} : ${formatStringLiteral(uri)};`,
    );
  }

  /** Returns the containers of `element` from the outermost one, and `element` itself. */
  getAncestors(element: ObjectId): ObjectId[] {
    const container = this.view.state.getContainer(element);
    return [...(container === null ? [] : this.getAncestors(container)), element];
  }

  private getChildNames(parent: ObjectId): ReadonlySet<string | undefined> {
    const { view } = this;
    return getOrCompute(this.childNames, parent, () => {
      const children = ['eClassifiers', 'eTypeParameters'].flatMap((feature) => view.getTargets(parent, feature));
      return new Set(children.map((child) => view.getString(child, 'name')));
    });
  }

  private importPackage(root: ObjectId): ImportEntry {
    return getOrCompute(this.imports, root, () => {
      const { view } = this;
      const usedNames = [
        ...this.roots.map((other) => view.getString(other, 'name')),
        ...[...this.imports.values()].map(({ alias }) => alias),
      ];
      const name = view.getString(root, 'name') || 'imported';
      let alias = name;
      for (let suffix = 2; usedNames.includes(alias); suffix++) alias = `${name}${suffix}`;
      const document = view.state.getDocument(root);
      const fragment = document.roots.length > 1 ? `#/${document.roots.indexOf(root)}` : '';
      return { alias, uri: this.formatUri(document) + fragment };
    });
  }
}
