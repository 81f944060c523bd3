// Adds each constraint to the classifier, association, operation or attribute that it constrains.
import {
  getQualifiedName,
  type Association,
  type Class,
  type Classifier,
  type Constraint,
  type Package,
} from '../../metamodel/elements.js';
import { getOrCompute } from '../../metamodel/support/cache.js';
import { createProblem } from '../../metamodel/support/diagnostics.js';
import type { XmlElement } from '../xml/tree.js';
import { createConstraints, readConstraintText, type ClauseConstraint, type ConstraintText } from './constraints.js';
import { getElementName } from './elements.js';
import { collectExtensionConstraints, findArchitectExtensions, isCopyOfEntry } from './enterprise-architect.js';
import type { UmlImportContext } from './import-context.js';

/**
 * Returns the elements that `constraint` applies to: the class that owns it, or else the targets of its
 * `constrainedElement` and `context` properties, or else the data type or association that owns it.
 */
export function findConstrainedElements(
  { documents, classifiers, associations }: UmlImportContext,
  constraint: XmlElement,
): XmlElement[] {
  const owner = constraint.parent!;
  if (classifiers.get(owner)?.kind === 'class') return [owner];
  const referenced = ['constrainedElement', 'context'].flatMap((role) => documents.resolveAll(constraint, role));
  return referenced.length === 0 && (classifiers.has(owner) || associations.has(owner)) ? [owner] : referenced;
}

type ConstraintOwner = Classifier | Association;

/** Adds constraints to the elements of a model whose classes, attributes and associations are all imported. */
export class ConstraintAttacher {
  private ownersByName: Map<string, ConstraintOwner[]> | undefined;

  constructor(private readonly context: UmlImportContext) {}

  /**
   * Attaches `constraints`, the UML Constraint elements of the document `root`, and the constraints that Enterprise
   * Architect stores under the document's `xmi:Extension`. One that occurs in both is attached once.
   */
  attachDocumentConstraints(root: XmlElement, constraints: readonly XmlElement[]): void {
    const { context } = this;
    const extensions = findArchitectExtensions(root);
    const entriesByElement = new Map<XmlElement | undefined, ConstraintText[]>();
    for (const entry of extensions.flatMap(collectExtensionConstraints)) {
      const element = entry.constrainedId ? context.documents.resolveReference(entry.constrainedId, root) : undefined;
      getOrCompute(entriesByElement, element, () => []).push(entry);
    }
    // Unnamed constraints are numbered in the order in which they are attached. Those nested in a classifier come
    // first, before those that only reference it.
    const getRank = ({ parent }: XmlElement): number => (context.classifiers.has(parent!) ? 0 : 1);
    for (const constraint of constraints.toSorted((a, b) => getRank(a) - getRank(b))) {
      const rule = readConstraintText(constraint, extensions.length > 0);
      const elements = findConstrainedElements(context, constraint);
      const remaining = elements.filter(
        (element) => !entriesByElement.get(element)?.some((entry) => isCopyOfEntry(rule, entry)),
      );
      if (remaining.length > 0 || elements.length === 0) this.attachConstraint(rule, remaining);
    }
    for (const [element, entries] of entriesByElement)
      for (const entry of entries) this.attachConstraint(entry, element ? [element] : []);
  }

  /**
   * Attaches each OCL expression in the text of `source` to the element named by its `context` header. An invariant
   * without that header goes to the classifiers and associations that `constrainedElements` are or belong to.
   */
  private attachConstraint(source: ConstraintText, constrainedElements: readonly XmlElement[]): void {
    const defaultOwners = [...new Set(constrainedElements.flatMap((element) => this.findOwner(element) ?? []))];
    for (const constraint of createConstraints(source)) {
      const { keyword = 'inv', contextPath } = constraint;
      if (keyword !== 'inv') {
        if (!this.tryAttachToMember(constraint, defaultOwners))
          this.addUnchecked(constraint, source, `its '${keyword}' clause is not an invariant`);
        continue;
      }
      const owners = contextPath ? this.resolveContext(contextPath, defaultOwners, source.location) : defaultOwners;
      for (const owner of owners) {
        if (owner.kind === 'class') owner.invariants.push(constraint);
        else (owner.invariants ??= []).push(constraint);
      }
      if (owners.length === 0 && !contextPath) this.addUnchecked(constraint, source, 'it belongs to no class');
    }
  }

  private addUnchecked({ name = 'inv' }: Constraint, { location }: ConstraintText, reason: string): void {
    let parent = location.parent;
    while (parent?.parent && !getElementName(parent)) parent = parent.parent;
    this.context.unchecked.push({ name: `${parent ? getElementName(parent) : ''}::${name}`, reason, location });
  }

  /** Returns the classifier or association that `element` is or, for a property, the one that owns it. */
  private findOwner(element: XmlElement): ConstraintOwner | undefined {
    const { classifiers, associations } = this.context;
    const ownerElement = ['ownedAttribute', 'ownedEnd'].includes(element.name) ? element.parent! : element;
    const owner = classifiers.get(ownerElement) ?? associations.get(ownerElement);
    // A data type without a package is a predefined type such as `Integer`. All loaded models share that object, so no
    // invariant may be added to it.
    return owner?.kind === 'datatype' && !owner.package ? undefined : owner;
  }

  /**
   * Returns the classifiers and associations that the qualified name `path` can denote. Prefers those in
   * `defaultOwners`, and then those in the same package as one of them.
   */
  private findOwnersByPath(path: readonly string[], defaultOwners: readonly ConstraintOwner[]): ConstraintOwner[] {
    const { classifiers, associations } = this.context;
    if (!this.ownersByName) {
      this.ownersByName = new Map();
      for (const element of new Set([...classifiers.keys(), ...associations.keys()])) {
        const owner = this.findOwner(element);
        if (owner) getOrCompute(this.ownersByName, owner.name, () => []).push(owner);
      }
    }
    const candidates = (this.ownersByName.get(path.at(-1)!) ?? []).filter(
      (owner) => owner.kind === 'association' || `::${getQualifiedName(owner)}`.endsWith(`::${path.join('::')}`),
    );
    const getPackage = (owner: ConstraintOwner): Package | undefined =>
      owner.kind === 'association' ? undefined : owner.package;
    const preferences = [
      candidates.filter((candidate) => defaultOwners.includes(candidate)),
      candidates.filter((candidate) => defaultOwners.some((owner) => getPackage(owner) === getPackage(candidate))),
    ];
    return preferences.find((owners) => owners.length > 0) ?? candidates;
  }

  private resolveContext(
    path: readonly string[],
    defaultOwners: readonly ConstraintOwner[],
    location: XmlElement,
  ): ConstraintOwner[] {
    const owners = this.findOwnersByPath(path, defaultOwners);
    if (owners.length === 1) return owners;
    const reason = owners.length === 0 ? 'is not a type of the model' : 'is ambiguous. Qualify it with its package';
    this.context.recoverableErrors.push(createProblem(location, `The context '${path.join('::')}' ${reason}.`));
    return [];
  }

  /**
   * Attaches a `pre`, `post`, `body`, `derive` or `init` expression to the member named by its header, `context
   * Class::operation(...)` or `context Class::attribute`. Returns false unless exactly one member matches.
   */
  private tryAttachToMember(constraint: ClauseConstraint, defaultOwners: readonly ConstraintOwner[]): boolean {
    const { keyword, contextPath = [], body } = constraint;
    const owners = contextPath.length < 2 ? [] : this.findOwnersByPath(contextPath.slice(0, -1), defaultOwners);
    if (owners.length !== 1 || owners[0].kind !== 'class' || keyword === 'def') return false;
    const { features, operations }: Class = owners[0];
    const candidates = keyword === 'derive' || keyword === 'init' ? features.filter(({ end }) => !end) : operations;
    const [member, overload] = candidates.filter(({ name }) => name === contextPath.at(-1));
    if (!member || overload) return false;
    if (member.kind === 'feature')
      Object.assign(member, keyword === 'derive' ? { derivation: body, derived: true } : { initial: body });
    else if (keyword === 'body') member.body = body;
    else (keyword === 'pre' ? member.preconditions : member.postconditions).push(constraint);
    return true;
  }
}
