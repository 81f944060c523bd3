// The classes, properties and names of a metamodel that generated constraints can use, as resolved by the type checker.
import { conforms } from '../../../../metamodel/conformance.js';
import {
  getQualifiedName,
  isMany,
  type Class,
  type Classifier,
  type Package,
  type Type,
} from '../../../../metamodel/elements.js';
import { getOrCompute } from '../../../../metamodel/support/cache.js';
import { tryOrUndefined } from '../../../../metamodel/support/ocl-error.js';
import { createOclText } from '../../../../metamodel/support/source.js';
import { ANY, BOOLEAN, UNLIMITED_NATURAL } from '../../../../metamodel/types.js';
import type { ConstraintRegistry } from '../../../engine/constraints/constraint-registry.js';
import { BUILT_IN_TYPES } from '../../../ocl/stdlib/overloads.js';
import { buildVariableRead } from '../../../ocl/type-checker/builders.js';
import { findProperty, listPropertyNames } from '../../../ocl/type-checker/properties.js';
import type { Scope } from '../../../ocl/type-checker/scope.js';
import { containsNode } from '../../../ocl/type-checker/traversal.js';
import type { Expr } from '../../../ocl/type-checker/typed-tree.js';
import {
  areTermsEqual,
  buildNameSyntax,
  buildTypeReference,
  buildVariable,
  createName,
  getElementType,
  type Property,
  type Term,
} from './terms.js';

/**
 * Returns a name for a generated variable. A collection is named after the property that its initial value `origin`
 * reads (`books`), and any other variable after the initial of its type (`b` for a `Book`).
 */
function getVariableBaseName(type: Type, origin: Term | undefined): string {
  if (type.kind !== 'collection') {
    const initial = 'name' in type ? type.name.charAt(0).toLowerCase() : '';
    return initial >= 'a' && initial <= 'z' ? initial : 'x';
  }
  let source = origin;
  while (source && !source.property) source = source.children[0];
  const name = source?.property!.name;
  return name && /^[a-z]\w*s$/.test(name) ? name : 'items';
}

/** Creates a variable whose name clashes with no classifier and with none of `variablesInScope`. */
export function createFreshVariable(
  type: Type,
  origin: Term | undefined,
  variablesInScope: readonly Term[],
  metamodelView: MetamodelView,
): Term {
  const baseName = getVariableBaseName(type, origin);
  for (let suffix = 1; ; suffix++) {
    const name = suffix === 1 ? baseName : baseName + suffix;
    const variable = buildVariable(name, type, origin);
    const isInUse = variablesInScope.some((other) => areTermsEqual(other, variable));
    if (!isInUse && metamodelView.registry.metamodel.findClassifiers(name).length === 0) return variable;
  }
}

/** Returns a type checker scope without variables, for a generated syntax tree, which has no source text. */
export function createEmptyScope(registry: ConstraintRegistry): Scope {
  return registry.createScope(createOclText({ name: '', text: '' }), { warnings: [], observer: undefined });
}

const MAX_NEARBY_CLASSES = 12;

/**
 * Whether the generator may use a value of `type` where `expected` is required. This is type conformance, except that a
 * Boolean is not accepted for `OclAny`.
 */
export function isCompatibleType(type: Type, expected: Type): boolean {
  return expected === ANY ? type !== BOOLEAN : conforms(type, expected);
}

function isSupportedType(type: Type): boolean {
  return (
    type.kind === 'class' || type.kind === 'enumeration' || (type.kind === 'datatype' && type !== UNLIMITED_NATURAL)
  );
}

const isComputed = (expr: Expr): boolean => expr.kind === 'invoke' || (expr.kind === 'feature' && expr.feature.derived);

export function getPackagePath(owner: Package | undefined): string[] {
  return owner ? [...getPackagePath(owner.parent), owner.name] : [];
}

/** Caches, for one metamodel, which classes and properties generated constraints can use and how they are written. */
export class MetamodelView {
  /** The user-defined classes that have an unambiguous name in OCL. */
  readonly classes: readonly Class[];
  readonly hasInheritance: boolean;
  private readonly featureNames: ReadonlySet<string>;
  private readonly hasSinglePackage: boolean;
  private propertyTypes: Type[] | undefined;
  private readonly names = new Map<Classifier, Term | undefined>();
  private readonly properties = new Map<Class, Property[]>();
  private readonly nearbyClasses = [new Map<Type, Class[]>(), new Map<Type, Class[]>()];
  private readonly subclasses = new Map<Class, Class[]>();

  /**
   * `features`, if given, lists the only properties that generated constraints may read, each as `name` or
   * `Class::name`.
   */
  constructor(
    readonly registry: ConstraintRegistry,
    private readonly features?: readonly string[],
  ) {
    const { classes, features: allFeatures } = registry.metamodel;
    const userClasses = classes.filter((type) => !type.implicit && !type.package.builtIn);
    this.featureNames = new Set(allFeatures.filter((feature) => !feature.implicit).map(({ name }) => name));
    this.hasSinglePackage = new Set(userClasses.map((type) => type.package)).size === 1;
    this.classes = userClasses.filter((type) => this.findTypeReference(type));
    this.hasInheritance = userClasses.some(({ descendants }) => descendants.length > 1);
  }

  /** Returns a name that resolves to `type` in every context, or `undefined` if there is none. */
  findTypeReference(type: Classifier): Term | undefined {
    return getOrCompute(this.names, type, () => {
      const { metamodel, namespace, dialect } = this.registry;
      const { name } = type;
      const isUnique = metamodel.findClassifiers(name).length === 1 && !BUILT_IN_TYPES.has(name);
      const needsNoQualifier = dialect.name === 'use' || (this.hasSinglePackage && !this.featureNames.has(name));
      const path = isUnique && needsNoQualifier ? [name] : [...getPackagePath(type.package), name];
      const matches = namespace.findClassifiers(path);
      const isUsable = matches.length === 1 && matches[0] === type && !type.package?.builtIn && !path.includes('');
      return isUsable ? buildTypeReference(path) : undefined;
    });
  }

  getSubclasses(type: Class): readonly Class[] {
    return getOrCompute(this.subclasses, type, () =>
      type.descendants.filter((descendant) => descendant !== type && this.findTypeReference(descendant)),
    );
  }

  /**
   * Returns the properties of `owner` that generated constraints may read. A derived property is included only if the
   * user's option `features` names it.
   */
  getProperties(owner: Class): readonly Property[] {
    return getOrCompute(this.properties, owner, () => {
      const scope = createEmptyScope(this.registry);
      const self = { name: 'self', type: owner };
      return [...new Set(listPropertyNames(owner, scope))].flatMap((name) => {
        if (!name || this.features?.every((requestedName) => !matchesPropertyName(owner, name, requestedName)))
          return [];
        const property = tryOrUndefined((): Property | undefined => {
          const expr = findProperty(buildVariableRead(self), buildNameSyntax([name]), scope);
          if (expr?.kind === 'invoke' && this.features) expr.routine.getBody();
          const isUsable =
            expr && isSupportedType(getElementType(expr.type)) && (this.features || !containsNode(expr, isComputed));
          const feature = expr?.kind === 'feature' ? expr.feature : undefined;
          const oppositeName = feature?.opposite?.name;
          const isRequired = !!feature && (feature.lower > 0 || (!feature.nullable && !isMany(feature)));
          return isUsable ? { name, path: [createName(name)], type: expr.type, oppositeName, isRequired } : undefined;
        });
        return property ?? [];
      });
    });
  }

  /**
   * Returns `start` and the classes that the fewest navigations lead to from it, up to `MAX_NEARBY_CLASSES` in all.
   * To-many references are followed only if `followsToMany` is set.
   */
  getNearbyClasses(start: Type, followsToMany: boolean): readonly Class[] {
    return getOrCompute(this.nearbyClasses[Number(followsToMany)], start, () => {
      const reached = new Set(start.kind === 'class' ? [start] : []);
      for (const owner of reached) {
        for (const { type } of this.getProperties(owner)) {
          const next = followsToMany ? getElementType(type) : type;
          if (next.kind === 'class' && reached.size < MAX_NEARBY_CLASSES) reached.add(next);
        }
      }
      return [...reached];
    });
  }

  getAllPropertyTypes(): readonly Type[] {
    return (this.propertyTypes ??= this.classes.flatMap((type) =>
      this.getProperties(type).map((property) => property.type),
    ));
  }

  /** Returns the properties of `owner` whose type or element type is compatible with `expected`. */
  getPropertiesByType(owner: Class, expected: Type): readonly Property[] {
    return this.getProperties(owner).filter(({ type }) => isCompatibleType(getElementType(type), expected));
  }
}

export function matchesClassName(type: Class, requestedName: string): boolean {
  return type.name === requestedName || getQualifiedName(type) === requestedName;
}

/** Whether `requestedName`, written as `name` or `Class::name`, denotes the property `name` of `owner`. */
export function matchesPropertyName(owner: Class, name: string, requestedName: string): boolean {
  if (!requestedName.endsWith(`::${name}`)) return requestedName === name;
  return [...owner.ancestors].some((ancestor) => matchesClassName(ancestor, requestedName.slice(0, -name.length - 2)));
}
