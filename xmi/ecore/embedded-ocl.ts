// Reads the OCL embedded in Ecore annotations.
import { ECORE_URI } from '../../metamodel/ecore/ecore-package.js';
import type { Constraint, Feature, Operation } from '../../metamodel/elements.js';
import type { ObjectId } from '../../metamodel/state/pages.js';
import { createProblem } from '../../metamodel/support/diagnostics.js';
import type { Problem } from '../../metamodel/support/ocl-error.js';
import type { AnnotationDetail, EcoreSource } from './ecore-source.js';

const MESSAGE_SUFFIX = '$message';

function toConstraints(
  details: readonly AnnotationDetail[],
  getName: (key: string) => string | undefined,
): Constraint[] {
  const byKey = new Map(details.map((detail) => [detail.key, detail]));
  return [...byKey.values()]
    .filter(({ key }) => !key.endsWith(MESSAGE_SUFFIX))
    .map(({ key, value, location }) => ({
      name: getName(key),
      location,
      body: value,
      message: byKey.get(key + MESSAGE_SUFFIX)?.value,
    }));
}

function getOclDetails(source: EcoreSource, object: ObjectId): AnnotationDetail[] {
  return source.getDetails(object, 'ocl').filter(({ value }) => value.text.trim() !== '');
}

/**
 * Returns the invariants of `classifier`: those with an OCL body, then those only named in its `constraints`
 * annotation.
 */
export function readInvariants(source: EcoreSource, classifier: ObjectId): Constraint[] {
  const withBody = toConstraints(getOclDetails(source, classifier), (key) => key || undefined);
  const names = new Set(withBody.map(({ name }) => name));
  const declarations = source.getDetails(classifier, 'ecore').filter(({ key }) => key === 'constraints');
  const withoutBody = declarations.flatMap(({ value, location }) =>
    (value.text.match(/\S+/g) ?? []).filter((name) => !names.has(name)).map((name) => ({ name, location })),
  );
  return [...withBody, ...withoutBody];
}

/**
 * Returns one warning if `classes` or their members have OCL under an annotation `source` URI that neither Eclipse OCL
 * nor oclkit evaluates, such as `OCL`. Otherwise returns an empty array.
 */
export function createIgnoredOclWarnings(source: EcoreSource, classes: readonly ObjectId[]): Problem[] {
  const ignored = classes
    .flatMap((eClass) => [
      eClass,
      ...source.getTargets(eClass, 'eStructuralFeatures'),
      ...source.getTargets(eClass, 'eOperations'),
    ])
    .flatMap((element) => source.getDetails(element, 'foreignOcl'));
  if (ignored.length === 0) return [];
  const others = ignored.length > 1 ? ` and ${ignored.length - 1} more like it` : '';
  const advice = `OCL is read only from annotations with the source '${ECORE_URI}/OCL/Pivot'.`;
  return [createProblem(ignored[0].location, `This expression${others} will not be run. ${advice}`)];
}

export function readFeatureOcl(source: EcoreSource, feature: ObjectId): Pick<Feature, 'derivation' | 'initial'> {
  const details = getOclDetails(source, feature);
  const findDetail = (...keys: string[]): AnnotationDetail | undefined => details.find(({ key }) => keys.includes(key));
  const [derivation, initial] = [
    findDetail('derivation', 'derive', 'get')?.value,
    findDetail('initial', 'init')?.value,
  ];
  // OCLinEcore saves the expression of a derived feature under the annotation key `derivation` or `initial`.
  return source.getBoolean(feature, 'derived') ? { derivation: derivation ?? initial } : { derivation, initial };
}

export function readOperationOcl(
  source: EcoreSource,
  operation: ObjectId,
): Pick<Operation, 'body' | 'preconditions' | 'postconditions'> {
  const details = getOclDetails(source, operation);
  const readConditions = (prefix: RegExp): Constraint[] =>
    toConstraints(
      details.filter(({ key }) => prefix.test(key)),
      (key) => key.replace(prefix, '') || undefined,
    );
  return {
    body: details.find(({ key }) => /^body(_|$)/.test(key))?.value,
    preconditions: readConditions(/^pre(condition)?(_|$|(?=\$))/),
    postconditions: readConditions(/^post(condition)?(_|$|(?=\$))/),
  };
}
