// The rules for a class as a whole: inherited features, IDs, map entries and operation signatures.
import { formatFeatureName, type Class, type Feature } from '../../../metamodel/elements.js';
import type { ObjectId } from '../../../metamodel/state/pages.js';
import type { EcoreSource } from '../ecore-source.js';
import {
  describeElement,
  findDuplicates,
  getName,
  isManyValued,
  type CheckContext,
  type ElementCheck,
} from './check-context.js';
import { normalizeName } from './names.js';

/**
 * Returns the pairs of declared or inherited features of `type` that have the same key. Omits a pair that `type`
 * inherits from a single supertype, because checking that supertype reports it.
 */
function findFeatureConflicts(type: Class, getKey: (feature: Feature) => unknown): [Feature, Feature][] {
  if (type.features.length === 0 && type.supertypes.length < 2) return [];
  return findDuplicates(type.allFeatures, getKey).filter(
    (pair) => !type.supertypes.some(({ ancestors }) => pair.every(({ owner }) => ancestors.has(owner))),
  );
}

function checkFeatures(eClass: ObjectId, type: Class, { source, report, includesCodeRules }: CheckContext): void {
  const locateFeature = (feature: Feature): ObjectId =>
    source.getTargets(eClass, 'eStructuralFeatures').find((object) => source.imported.get(object) === feature) ??
    eClass;
  const formatPair = (pair: Feature[]): string => pair.map(formatFeatureName).reverse().join(' and ');
  for (const pair of findFeatureConflicts(type, ({ name }) => name)) {
    const message = `'${type.name}' has two features called '${pair[0].name}': ${formatPair(pair)}.`;
    if (pair[0].owner !== pair[1].owner) report('instances', locateFeature(pair[0]), message);
  }
  for (const pair of includesCodeRules ? findFeatureConflicts(type, ({ name }) => normalizeName(name)) : []) {
    const message = `The names of ${formatPair(pair)} differ only in case or underscores.`;
    if (pair[0].name !== pair[1].name) report('code', locateFeature(pair[0]), message);
  }
  // An XML Schema document root (XML name '') may have several ID attributes: they are global declarations that other
  // classes use.
  if (type.xml?.name === '') return;
  for (const pair of findFeatureConflicts(type, ({ isId }) => isId || undefined))
    report('metamodel', locateFeature(pair[0]), `'${type.name}' has two ID attributes: ${formatPair(pair)}.`);
}

/**
 * Returns a string that stands for the type of `typedElement` when operation signatures are compared. Classifiers with
 * the same `instanceClassName` give the same string.
 */
function getTypeKey(source: EcoreSource, typedElement: ObjectId): string {
  const type = source.getTarget(typedElement, 'eType');
  const javaClass = type === undefined ? undefined : source.getString(type, 'instanceClassName');
  return `${javaClass ?? type}${isManyValued(source, typedElement) ? '*' : ''}`;
}

function getSignature(source: EcoreSource, operation: ObjectId): string {
  const parameters = source.getTargets(operation, 'eParameters');
  return `${getName(source, operation)}(${parameters.map((parameter) => getTypeKey(source, parameter))})`;
}

/** Returns the signatures of the Java methods that EMF generates for `feature`. */
function listAccessorSignatures(source: EcoreSource, feature: ObjectId): string[] {
  const name = getName(source, feature).replace(/^./, (initial) => initial.toUpperCase());
  const [typeKey, isUnsettable] = [getTypeKey(source, feature), source.getBoolean(feature, 'unsettable')];
  const isSettable = !isManyValued(source, feature) && source.getBoolean(feature, 'changeable');
  const accessors = {
    Get: `${typeKey === 'boolean' ? 'is' : 'get'}${name === 'Class' ? 'Class_' : name}()`,
    Set: isSettable && `set${name}(${typeKey})`,
    IsSet: isUnsettable && `isSet${name}()`,
    Unset: isUnsettable && `unset${name}()`,
  };
  return Object.entries(accessors).flatMap(([kind, signature]) =>
    signature && source.findDetail(feature, 'genModel', `suppressed${kind}Visibility`) !== 'true' ? signature : [],
  );
}

function checkOperations(eClass: ObjectId, { source, report, includesCodeRules }: CheckContext): void {
  const operations = source.getTargets(eClass, 'eOperations');
  for (const [operation] of findDuplicates(operations, (candidate) => getSignature(source, candidate)))
    report(
      'metamodel',
      operation,
      `${describeElement(source, operation)} is declared twice with the same parameter types.`,
    );
  if (!includesCodeRules || operations.length === 0) return;
  const featuresByAccessor = new Map(
    source
      .getTargets(eClass, 'eStructuralFeatures')
      .flatMap((feature) => listAccessorSignatures(source, feature).map((signature) => [signature, feature])),
  );
  for (const operation of operations) {
    const feature = featuresByAccessor.get(getSignature(source, operation));
    if (feature === undefined || source.findDetail(operation, 'genModel', 'suppressedVisibility') === 'true') continue;
    const [operationName, featureName] = [operation, feature].map((member) => describeElement(source, member));
    report('code', operation, `${operationName} has the signature of a Java accessor of ${featureName}.`);
  }
}

export const checkClass: ElementCheck = (eClass, context) => {
  const { source, report } = context;
  const type = source.imported.get(eClass) as Class | undefined;
  if (!type) return;
  if (source.getBoolean(eClass, 'interface') && !source.getBoolean(eClass, 'abstract'))
    report('metamodel', eClass, `'${type.name}' is an interface, but is not abstract.`);
  for (const name of type.mapEntry ? ['key', 'value'] : []) {
    if (!type.allFeatures.some((feature) => feature.name === name))
      report('metamodel', eClass, `The map entry class '${type.name}' has no feature '${name}'.`);
  }
  if (!type.mapEntry && [...type.ancestors].some(({ mapEntry }) => mapEntry))
    report(
      'code',
      eClass,
      `'${type.name}' extends a map entry class, but its instanceClassName is not java.util.Map$Entry.`,
    );
  checkFeatures(eClass, type, context);
  checkOperations(eClass, context);
};
