import type { Classifier, Package } from '../../../metamodel/elements.js';
import type { Metamodel } from '../../../metamodel/metamodel.js';
import { UML_URI } from '../../../metamodel/uml/namespaces.js';

export function getRootPackage(inner: Package): Package {
  return inner.parent ? getRootPackage(inner.parent) : inner;
}

function listEnclosingPackages(inner: Package | undefined): Package[] {
  return inner ? [inner, ...listEnclosingPackages(inner.parent)] : [];
}

/** Resolves package and classifier names, relative to a current package and its imports. */
export class Namespace {
  constructor(
    readonly metamodel: Metamodel,
    /** The package in which a name is looked up first, followed by its enclosing packages. */
    private readonly currentPackage?: Package,
    private readonly imports: readonly Package[] = [],
    private readonly aliases: ReadonlyMap<string, Package | Classifier> = new Map(),
    /**
     * The package with the lowest priority when several packages define the same name, such as the built-in Ecore
     * package.
     */
    private readonly fallback?: Package,
  ) {}

  enterPackage(currentPackage: Package | undefined): Namespace {
    return new Namespace(
      this.metamodel,
      currentPackage ?? this.currentPackage,
      this.imports,
      this.aliases,
      this.fallback,
    );
  }

  /** Whether `other` is the current package or an imported one. */
  isCurrentOrImported(other: Package): boolean {
    return this.currentPackage === other || this.imports.includes(other);
  }

  /**
   * Returns the classifiers that the simple or qualified name `path` can refer to, preferring the current package, then
   * its enclosing packages, then imports. More than one result means that the name is ambiguous.
   */
  findClassifiers(path: readonly string[]): Classifier[] {
    const aliased = path.length === 1 ? this.aliases.get(path[0]) : undefined;
    if (aliased && aliased.kind !== 'package') return [aliased];
    const sameNameClassifiers = this.metamodel.findClassifiers(path.at(-1)!);
    if (path.length === 1) return this.selectNearest(sameNameClassifiers, (classifier) => classifier.package);
    const owners = this.findAllPackages(path.slice(0, -1));
    return this.selectNearest(
      sameNameClassifiers.filter((classifier) => owners.includes(classifier.package!)),
      (classifier) => classifier.package,
    );
  }

  findPackages(path: readonly string[]): Package[] {
    return this.selectNearest(this.findAllPackages(path), (candidate) => candidate);
  }

  private findAllPackages([first, ...rest]: readonly string[]): Package[] {
    const alias = this.aliases.get(first);
    const aliased = alias?.kind === 'package' ? alias : undefined;
    let found = this.metamodel.packages.filter((candidate) => candidate.name === first);
    if (aliased) found = [aliased, ...aliased.packages.filter((candidate) => candidate.name === first)];
    else if (found.length === 0)
      found = this.metamodel.packages.filter((candidate) => candidate.prefix === first || candidate.uri === first);
    for (const name of rest) {
      // An import alias or nsURI can denote either a package or the file that contains it. So if `lib` denotes the
      // package `library`, `lib::name` can be a subpackage of `library`, and `lib::library` can be `library` itself.
      const listNameTargets = (outer: Package): Package[] => [
        ...outer.packages,
        ...(outer === aliased || outer.uri === first ? [outer] : []),
      ];
      found = found.flatMap((outer) => listNameTargets(outer).filter((inner) => inner.name === name));
    }
    return found;
  }

  private selectNearest<T>(candidates: readonly T[], getPackage: (candidate: T) => Package | undefined): T[] {
    if (candidates.length < 2) return [...candidates];
    const enclosingPackages = listEnclosingPackages(this.currentPackage);
    const computeDistance = (owner: Package | undefined): number => {
      if (!owner) return Infinity;
      if (enclosingPackages.includes(owner)) return enclosingPackages.indexOf(owner);
      const root = getRootPackage(owner);
      const ranks = [
        root === enclosingPackages.at(-1),
        this.imports.includes(owner),
        this.imports.includes(root),
        // These conditions rank the packages that define the name; an earlier one wins. In a built-in package, as for a
        // profile's constraints on UML elements, a UML metaclass wins over a user's class of the same name. Elsewhere
        // the user's class wins, by `!root.builtIn`.
        root.uri === UML_URI && enclosingPackages.at(-1)?.builtIn === true,
        !root.builtIn,
        root.uri === UML_URI,
        root !== this.fallback,
      ];
      return enclosingPackages.length + [...ranks, true].indexOf(true);
    };
    const distances = candidates.map((candidate) => computeDistance(getPackage(candidate)));
    const minDistance = distances.reduce((a, b) => Math.min(a, b));
    return candidates.filter((_, index) => distances[index] === minDistance);
  }
}
