// Productions for `source.property`, where `source` is an object or a collection of objects.
import { OCL_ELEMENT } from '../../../../../metamodel/conformance.js';
import type { Class, Type } from '../../../../../metamodel/elements.js';
import { getOrCompute } from '../../../../../metamodel/support/cache.js';
import { isCompatibleType, type MetamodelView } from '../metamodel-view.js';
import {
  COLLECTION,
  createCost,
  expectCollection,
  expectSingle,
  expectsObjects,
  VALUE,
  type ExpectedType,
  type Production,
} from '../production.js';
import { buildPropertyAccess, getElementType, type Property } from '../terms.js';

interface AccessKind {
  readonly isNavigation: boolean;
  readonly hasCollectionSource: boolean;
}

function matchesAccessKind(
  type: Type,
  expected: ExpectedType,
  { isNavigation, hasCollectionSource }: AccessKind,
): boolean {
  return (
    (getElementType(type).kind === 'class') === isNavigation &&
    (hasCollectionSource || expected.isCollection === (type.kind === 'collection'))
  );
}

/** Selects and caches, for each class, the properties whose type matches `expected`. */
class PropertySelector {
  readonly expectedSource: ExpectedType;
  private readonly propertiesByClass: (readonly Property[] | undefined)[] = [];
  private readonly reachabilityByClass: (boolean | undefined)[] = [];

  constructor(
    private readonly expected: ExpectedType,
    private readonly kind: AccessKind,
    private readonly metamodelView: MetamodelView,
  ) {
    this.expectedSource = (kind.hasCollectionSource ? expectCollection : expectSingle)(
      OCL_ELEMENT,
      (type) => this.getProperties(type).length > 0,
    );
  }

  getProperties(owner: Class): readonly Property[] {
    return (this.propertiesByClass[owner.id] ??= this.metamodelView
      .getPropertiesByType(owner, this.expected.element)
      .filter(({ type }) => {
        const { expected, kind } = this;
        return (
          matchesAccessKind(type, expected, kind) &&
          (!expected.acceptsClass || expected.acceptsClass(getElementType(type) as Class))
        );
      }));
  }

  isReachable(start: Type): boolean {
    if (start.kind !== 'class') return false;
    return (this.reachabilityByClass[start.id] ??= this.metamodelView
      .getNearbyClasses(start, this.kind.hasCollectionSource)
      .some(this.expectedSource.acceptsClass!));
  }
}

function createPropertyAccessProduction(weight: number, kind: AccessKind): Production {
  const { isNavigation, hasCollectionSource } = kind;
  /**
   * Caches one `PropertySelector` per `ExpectedType`. The nested keys are `expected.acceptsClass` (or `metamodelView`
   * if that is absent), then `expected.element`, then `expected.isCollection` as index 0 or 1.
   */
  const selectorCache = new WeakMap<object, Map<Type, PropertySelector[]>>();
  const getSelector = (expected: ExpectedType, metamodelView: MetamodelView): PropertySelector => {
    const byType = getOrCompute(selectorCache, expected.acceptsClass ?? metamodelView, () => new Map());
    return (getOrCompute(byType, expected.element, () => [])[Number(expected.isCollection)] ??= new PropertySelector(
      expected,
      kind,
      metamodelView,
    ));
  };
  return {
    weight,
    resultType: (expected) =>
      (expected.isCollection || !hasCollectionSource) &&
      (isNavigation ? expectsObjects(expected) : expected.element.kind !== 'class'),
    isAvailable: (metamodelView, expected) =>
      metamodelView
        .getAllPropertyTypes()
        .some(
          (type) => isCompatibleType(getElementType(type), expected.element) && matchesAccessKind(type, expected, kind),
        ),
    cost: createCost(1, { navigations: Number(isNavigation) }),
    slots: [hasCollectionSource ? COLLECTION : VALUE],
    buildTerm({ expected, random, choices, metamodelView, scopeTerms, isExhaustive }, source) {
      const selector = getSelector(expected, metamodelView);
      // To generate `source.property`, `source` must have a class with a property of the expected type. If no variable
      // in scope can navigate to such a class, `source` needs `allInstances()` or a cast, which usually fails to
      // generate, so give up early most of the time.
      const isReachable = isExhaustive || scopeTerms.some(({ type }) => selector.isReachable(getElementType(type)));
      if (!isReachable && random.nextBoolean(hasCollectionSource ? 0.8 : 0.98)) return undefined;
      const owner = source(selector.expectedSource);
      const ownerType = getElementType(owner.type);
      return ownerType.kind === 'class'
        ? buildPropertyAccess(owner, choices.pickElement(selector.getProperties(ownerType)))
        : undefined;
    },
  };
}

export const PROPERTY_ACCESS_PRODUCTIONS: readonly Production[] = [
  createPropertyAccessProduction(16, { isNavigation: false, hasCollectionSource: false }),
  createPropertyAccessProduction(12, { isNavigation: true, hasCollectionSource: false }),
  createPropertyAccessProduction(2, { isNavigation: false, hasCollectionSource: true }),
  createPropertyAccessProduction(2, { isNavigation: true, hasCollectionSource: true }),
];
