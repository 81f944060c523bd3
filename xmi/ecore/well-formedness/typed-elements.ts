// The rules for features, operations and parameters.
import { formatFeatureName, isMany, isReference, type Feature } from '../../../metamodel/elements.js';
import { createValueParser } from '../../../metamodel/identity/lexical-values.js';
import { getEnclosingFeatureMaps } from '../../../metamodel/schema-form.js';
import type { ObjectId } from '../../../metamodel/state/pages.js';
import { isFeatureMap } from '../../instances/class-layout.js';
import type { EcoreSource } from '../ecore-source.js';
import { describeElement, isDeclared, type CheckContext, type ElementCheck } from './check-context.js';

export const checkTypedElement: ElementCheck = (element, { source, report }) => {
  const [lower, upper] = [source.getNumber(element, 'lowerBound'), source.getNumber(element, 'upperBound')];
  const impact = source.isInstanceOf(element, 'EStructuralFeature') ? 'instances' : 'metamodel';
  const isUnsatisfiable = lower < 0 || (upper >= 0 && lower > upper);
  if (isUnsatisfiable || upper === 0 || upper < -2) {
    const message = `${describeElement(source, element)} has the bounds ${lower}..${upper}.`;
    report(isUnsatisfiable ? impact : 'metamodel', element, message);
  }
  if (isDeclared(source, element, 'eType') || isDeclared(source, element, 'eGenericType')) return;
  const subject = describeElement(source, element);
  if (!source.isInstanceOf(element, 'EOperation')) report(impact, element, `${subject} has no type.`);
  else if (upper !== 1) report(impact, element, `${subject} has no type, so its upper bound must be 1.`);
};

/**
 * Whether the values of `feature` are not serialized. A transient feature is serialized nevertheless if an EMF feature
 * map holds its values.
 */
function isUnsaved(feature: Feature): boolean {
  return feature.transient && getEnclosingFeatureMaps(feature).length === 0;
}

function findOppositeError(
  source: EcoreSource,
  object: ObjectId,
  feature: Feature,
  opposite: Feature,
): string | undefined {
  if (opposite.opposite !== feature) return 'does not name it as its own opposite';
  if (opposite === feature) return 'is the reference itself';
  if (isReference(feature) && feature.type !== opposite.owner) return `is not declared by '${feature.type.name}'`;
  if (feature.containment && opposite.containment) return 'is a containment too';
  if (feature.containment && isMany(opposite)) return 'allows several containers';
  const resolvesProxies = source.getBoolean(source.getTarget(object, 'eOpposite')!, 'resolveProxies');
  const isHalfSaved = isUnsaved(feature) && !isUnsaved(opposite) && resolvesProxies && !opposite.containment;
  return isHalfSaved ? 'resolves proxies, so it must be transient too' : undefined;
}

function checkReference(object: ObjectId, feature: Feature, { source, report }: CheckContext): void {
  const reportError = (reason: string): void => report('metamodel', object, `${formatFeatureName(feature)} ${reason}.`);
  const { opposite, containment } = feature;
  const error = opposite && findOppositeError(source, object, feature, opposite);
  if (error)
    report(
      'metamodel',
      object,
      `The opposite of ${formatFeatureName(feature)}, ${formatFeatureName(opposite)}, ${error}.`,
    );
  if (isMany(feature) && !feature.unique && (containment || opposite))
    reportError(`${containment ? 'is a containment' : 'has an opposite'}, so it must be unique`);
  if (!isReference(feature)) return;
  for (const key of feature.keys.filter(({ owner }) => !feature.type.ancestors.has(owner)))
    reportError(`has the key ${formatFeatureName(key)}, which is not a feature of '${feature.type.name}'`);
  const isRequiredContainer = (other: Feature): boolean =>
    other.lower > 0 && other.opposite?.containment === true && other.opposite !== feature;
  const container = containment && feature.type.allFeatures.find(isRequiredContainer);
  if (container)
    reportError(`can contain no object, because ${formatFeatureName(container)} requires another container`);
}

function checkDefaultValue(object: ObjectId, { name, type }: Feature, { source, report }: CheckContext): void {
  const literal = source.getString(object, 'defaultValueLiteral');
  if (!literal || !type || (type.kind !== 'class' && createValueParser(type)(literal) !== undefined)) return;
  // The unparsable default value is certainly wrong if `type` is a class or a built-in data type. For a user-defined
  // type it only causes a warning, because that type's hand-written Java factory may accept it.
  const isCertain = type.kind === 'class' || (type.kind === 'datatype' && type.package?.builtIn);
  const message = `The default '${literal}' of '${name}' is not a value of its type.`;
  report(isCertain ? 'metamodel' : 'advice', object, message);
}

export const checkFeature: ElementCheck = (object, context) => {
  const { source, report } = context;
  const feature = source.imported.get(object) as Feature | undefined;
  if (!feature?.type) return;
  const name = formatFeatureName(feature);
  checkDefaultValue(object, feature, context);
  if (source.isInstanceOf(object, 'EReference')) {
    if (!isReference(feature)) report('instances', object, `${name} is a reference, but its type is no class.`);
    return checkReference(object, feature, context);
  }
  if (isReference(feature)) return report('instances', object, `${name} is an attribute, but its type is a class.`);
  const type = source.getTarget(object, 'eType');
  if (type !== undefined && !source.getBoolean(type, 'serializable') && !isUnsaved(feature) && !isFeatureMap(feature))
    report('code', object, `${name} must be transient, because its type is not serializable.`);
};
