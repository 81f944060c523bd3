// Erases generic types in .ecore files. A file stores either `eType` or `eGenericType` (and likewise for supertypes and
// exceptions), but EMF always provides `eType` too, so it is computed here from `eGenericType`.
import { EcoreView, findFeature, isEcoreKind } from '../../metamodel/ecore/view.js';
import type { Feature } from '../../metamodel/elements.js';
import type { StateBuilder } from '../../metamodel/state/builder.js';
import type { ObjectId } from '../../metamodel/state/pages.js';
import type { OpenDocument } from '../instances/document.js';

/**
 * Maps each Ecore feature that holds EGenericTypes to the feature that holds their erasures: if `eGenericType` is
 * `List<T>`, then `eType` is `List`.
 */
export const ERASURES: ReadonlyMap<string, string> = new Map([
  ['eGenericType', 'eType'],
  ['eGenericSuperTypes', 'eSuperTypes'],
  ['eGenericExceptions', 'eExceptions'],
]);

/** Returns the erasure of `genericType`. A type parameter erases to its first bound. */
function findRawType(view: EcoreView, genericType: ObjectId): ObjectId | undefined {
  const chain = new Set<ObjectId | undefined>([genericType]);
  for (const current of chain) {
    if (current === undefined) break;
    const classifier = view.getTarget(current, 'eClassifier');
    if (classifier !== undefined) return classifier;
    const parameter = view.getTarget(current, 'eTypeParameter');
    chain.add(
      parameter === undefined ? view.getTarget(current, 'eUpperBound') : view.getTargets(parameter, 'eBounds')[0],
    );
  }
  return undefined;
}

/**
 * Sets `eRawType`, `eType`, `eSuperTypes` and `eExceptions` from the EGenericTypes in `documents`, whose references
 * must already be resolved. An unbounded type parameter erases to EObject or EJavaObject, which `getUnboundedType`
 * looks up by name.
 */
export function eraseGenerics(
  builder: StateBuilder,
  documents: readonly OpenDocument[],
  getUnboundedType: (name: string) => ObjectId,
): void {
  const state = builder.build();
  const view = new EcoreView(state);
  const genericType = state.metamodel.findClassifiers('EGenericType').find(({ package: owner }) => owner?.builtIn);
  for (const { objects, references } of documents) {
    if (![...references.features].some(({ owner }) => owner === genericType)) continue;
    for (const object of objects.items.subarray(0, objects.length)) {
      const type = state.getClass(object);
      if (!isEcoreKind(type, 'EGenericType')) continue;
      const [owner, containingFeature] = [state.getContainer(object), state.getContainingFeature(object)];
      const isTypeParameter = view.getTarget(object, 'eTypeParameter') !== undefined;
      const fallback = owner !== null && view.isInstanceOf(owner, 'EReference') ? 'EObject' : 'EJavaObject';
      const rawType = findRawType(view, object) ?? (isTypeParameter ? getUnboundedType(fallback) : undefined);
      if (rawType === undefined) continue;
      builder.addValue(object, findFeature(type, 'eRawType')!, rawType);
      const erasure = containingFeature && ERASURES.get(containingFeature.name);
      const erasedFeature = (erasure && findFeature(containingFeature.owner, erasure)) as Feature | undefined;
      if (!erasedFeature || (erasedFeature.name === 'eSuperTypes' && !view.isInstanceOf(rawType, 'EClass'))) continue;
      if (!state.getTargets(owner!, erasedFeature).includes(rawType)) builder.addValue(owner!, erasedFeature, rawType);
    }
  }
}
