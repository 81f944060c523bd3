// The rules for generic types and generic supertypes.
import type { Class } from '../../../metamodel/elements.js';
import type { ObjectId } from '../../../metamodel/state/pages.js';
import type { EcoreSource } from '../ecore-source.js';
import { describeElement, findDuplicates, getName, isDeclared, type ElementCheck } from './check-context.js';

const JAVA_PRIMITIVE = /^(boolean|byte|char|double|float|int|long|short)$/;

function isInScope({ state }: EcoreSource, genericType: ObjectId, parameter: ObjectId): boolean {
  const [scope, owner] = [state.getContainer(parameter), state.getContainer(genericType)];
  let ancestor = owner;
  while (ancestor !== null && ancestor !== scope) ancestor = state.getContainer(ancestor);
  if (ancestor === null) return false;
  if (state.getContainingFeature(genericType)?.name !== 'eBounds' || state.getContainer(owner!) !== scope) return true;
  // The bound of a type parameter may refer only to type parameters that are declared before it.
  const parameters = state.getTargets(scope!, state.getContainingFeature(parameter)!);
  return parameters.indexOf(parameter) < parameters.indexOf(owner!);
}

function findUsageError(source: EcoreSource, genericType: ObjectId): string | undefined {
  const { state } = source;
  const role = state.getContainingFeature(genericType)?.name;
  const [classifier, parameter] = ['eClassifier', 'eTypeParameter'].map((name) => source.getTarget(genericType, name));
  const isWildcard =
    !isDeclared(source, genericType, 'eClassifier') && !isDeclared(source, genericType, 'eTypeParameter');
  const boundCount = ['eLowerBound', 'eUpperBound'].flatMap((name) => source.getTargets(genericType, name)).length;
  if (classifier !== undefined && parameter !== undefined) return 'has both a classifier and a type parameter';
  if (parameter !== undefined && !isInScope(source, genericType, parameter))
    return `uses the type parameter '${getName(source, parameter)}' outside its scope`;
  const isClass = classifier === undefined ? parameter === undefined : source.isInstanceOf(classifier, 'EClass');
  if (role === 'eGenericSuperTypes' && !isClass) return 'is a supertype, but not a class';
  const parentRole = role && state.getContainingFeature(state.getContainer(genericType)!)?.name;
  if (isWildcard && (role !== 'eTypeArguments' || parentRole === 'eGenericSuperTypes'))
    return 'has neither a classifier nor a type parameter';
  if (boundCount > 0 && !isWildcard) return 'has a bound, but is not a wildcard';
  if (boundCount > 1) return 'has both a lower and an upper bound';
  const hasArguments = source.getTargets(genericType, 'eTypeArguments').length > 0;
  return hasArguments && !isDeclared(source, genericType, 'eClassifier')
    ? 'has type arguments, but no classifier'
    : undefined;
}

/**
 * Whether the type argument `argument` is a class that is not a subtype of every bound of the type parameter
 * `parameter`. For `T extends B`, that is any class other than `B` and its subclasses. Nested type arguments are
 * ignored.
 */
function violatesBounds(source: EcoreSource, argument: ObjectId, parameter: ObjectId): boolean {
  const [type] = isDeclared(source, argument, 'eClassifier') ? source.getImportedTargets(argument, 'eClassifier') : [];
  const bounds = source
    .getTargets(parameter, 'eBounds')
    .flatMap((bound) => source.getImportedTargets(bound, 'eClassifier'));
  return type?.kind === 'class' && bounds.some((bound) => bound.kind === 'class' && !type.ancestors.has(bound));
}

export const checkGenericType: ElementCheck = (genericType, { source, report }) => {
  const formatMessage = (reason: string): string =>
    `A generic type in ${describeElement(source, genericType)} ${reason}.`;
  const error = findUsageError(source, genericType);
  if (error) report('metamodel', genericType, formatMessage(error));
  const classifier = source.getTarget(genericType, 'eClassifier');
  if (classifier === undefined) return;
  const name = describeElement(source, classifier);
  const isPrimitive = JAVA_PRIMITIVE.test(source.getString(classifier, 'instanceClassName') ?? '');
  if (isPrimitive && source.state.getContainingFeature(genericType)?.name !== 'eGenericType')
    report('code', genericType, formatMessage(`uses the Java primitive ${name} as a type argument or bound`));
  // A classifier without an XML element is built in, like EEList. Its type parameters are not modeled, so the type
  // arguments cannot be checked against them.
  if (!source.getXmlElement(classifier)) return;
  const parameters = source.getTargets(classifier, 'eTypeParameters');
  const typeArguments = source.getTargets(genericType, 'eTypeArguments');
  if (typeArguments.length !== parameters.length) {
    const reason = `has ${typeArguments.length} type arguments, but ${name} has ${parameters.length} type parameters`;
    return report(typeArguments.length === 0 ? 'code' : 'metamodel', genericType, formatMessage(reason));
  }
  for (const [index, parameter] of parameters.entries()) {
    if (violatesBounds(source, typeArguments[index], parameter))
      report(
        'metamodel',
        typeArguments[index],
        formatMessage(`is outside the bounds of ${describeElement(source, parameter)}`),
      );
  }
};

/**
 * Returns the comma-separated ids of the classifiers that are the type arguments of `genericType`, or `undefined` if it
 * has no arguments or one is not a classifier.
 */
function getArgumentKey(source: EcoreSource, genericType: ObjectId): string | undefined {
  const keys = source
    .getTargets(genericType, 'eTypeArguments')
    .map((argument) => source.getTarget(argument, 'eClassifier'));
  return keys.length === 0 || keys.includes(undefined) ? undefined : keys.join();
}

export const checkGenericSupertypes: ElementCheck = (eClass, { source, report }) => {
  const getClassifier = (genericType: ObjectId): ObjectId | undefined => source.getTarget(genericType, 'eClassifier');
  const reportConflict = (genericType: ObjectId, detail: string): void => {
    const [name, supertypeName] = [eClass, getClassifier(genericType)!].map((type) => describeElement(source, type));
    report('metamodel', eClass, `${name} extends ${supertypeName} ${detail}.`);
  };
  const declared = source.getTargets(eClass, 'eGenericSuperTypes');
  const duplicates = findDuplicates(declared, getClassifier);
  for (const [genericType] of duplicates) reportConflict(genericType, 'twice');
  if (duplicates.length > 0 || ((source.imported.get(eClass) as Class | undefined)?.supertypes.length ?? 0) < 2) return;
  const lineage = new Set([eClass]);
  for (const type of lineage) for (const supertype of source.getTargets(type, 'eSuperTypes')) lineage.add(supertype);
  const instantiations = [...lineage]
    .flatMap((type) => source.getTargets(type, 'eGenericSuperTypes'))
    .filter((genericType) => getArgumentKey(source, genericType) !== undefined);
  for (const [genericType, first] of findDuplicates(instantiations, getClassifier)) {
    if (getArgumentKey(source, genericType) !== getArgumentKey(source, first))
      reportConflict(genericType, 'with conflicting type arguments');
  }
};
