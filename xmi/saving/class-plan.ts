// Decides how each feature of a class is serialized.
import { isMany, isReference, type Feature } from '../../metamodel/elements.js';
import { getLexicalForm } from '../../metamodel/identity/lexical-values.js';
import { getSchemaForm, type XmlWrapper } from '../../metamodel/schema-form.js';
import type { ObjectId } from '../../metamodel/state/pages.js';
import type { State } from '../../metamodel/state/state.js';
import type { Value } from '../../metamodel/values.js';
import { ERASURES } from '../ecore/generics.js';
import { isFeatureMap } from '../instances/class-layout.js';
import { getObjectExtras } from '../instances/extras.js';
import { getValuesWithRepeats } from '../instances/repeated-values.js';

export interface FeaturePlan {
  readonly feature: Feature;
  readonly name: string;
  /**
   * The preferred XML construct for the feature's values. A nil value, or an `href` in an instance document, needs an
   * element instead of an attribute.
   */
  readonly placement: 'attribute' | 'element' | 'text';
  /**
   * Whether the feature's XML Schema declaration makes it mandatory, so that its value is serialized even if it equals
   * the default.
   */
  readonly isRequired: boolean;
  readonly wrapper?: XmlWrapper;
  /**
   * Whether this feature's references to objects in other documents are written as URI text, as in
   * `eType="other.ecore#//A"`, rather than as child elements with an `href`.
   */
  readonly usesUriText: boolean;
  /**
   * Whether a reference to an object in the same document is written without the leading `#`: `//@books.2` instead of
   * `#//@books.2`.
   */
  readonly usesBareFragments: boolean;
  /**
   * The generic counterpart of `feature`, such as `eGenericType` for `eType`. If the counterpart has a value, `feature`
   * is not serialized.
   */
  readonly generic: Feature | undefined;
}

const isSaved = ({ transient, derived }: Feature): boolean => !transient && !derived;

/**
 * Whether `feature` can be omitted on save because loading recomputes it: it is transient or derived, and either has a
 * serialized opposite or belongs to a built-in package. Other transient features are saved, so that values read from
 * the source file are not lost.
 */
function isRecomputedOnLoad(feature: Feature): boolean {
  if (isSaved(feature) || feature.opposite?.containment) return false;
  return feature.opposite ? isSaved(feature.opposite) : feature.owner.package.builtIn === true;
}

function selectPlacement(feature: Feature, kind: string | undefined): FeaturePlan['placement'] {
  if (kind === 'simple') return 'text';
  // A feature called `href` needs an element, because an `href` attribute would make the object a proxy.
  if (feature.containment || kind === 'element' || (feature.name === 'href' && !kind)) return 'element';
  return kind === 'attribute' || isReference(feature) || !isMany(feature) ? 'attribute' : 'element';
}

/**
 * Returns a `FeaturePlan` (XML name and placement) for each of `features` that is serialized. If `usesXmlNames` is
 * true, these follow the feature's ExtendedMetaData annotation instead of XMI's defaults.
 */
export function createClassPlan(
  features: readonly Feature[],
  usesXmlNames: boolean,
  qualifyName: (namespace: string | undefined, name: string, isElement: boolean) => string,
): FeaturePlan[] {
  return features
    .filter((feature) => !isFeatureMap(feature) && !isRecomputedOnLoad(feature))
    .map((feature) => {
      const xml = usesXmlNames ? getSchemaForm(feature) : undefined;
      const { builtIn } = feature.owner.package;
      const usesUriText = builtIn === true || xml?.kind !== undefined;
      const placement = selectPlacement(feature, xml?.kind);
      return {
        feature,
        name: xml ? qualifyName(xml.namespace, xml.name, placement === 'element') : feature.name,
        placement,
        isRequired: xml !== undefined && feature.lower > 0,
        wrapper: isReference(feature) ? xml?.wrapper : undefined,
        usesUriText,
        usesBareFragments: !usesUriText || xml?.isIdRef === true,
        generic: builtIn ? feature.owner.features.find(({ name }) => ERASURES.get(name) === feature.name) : undefined,
      };
    });
}

/**
 * Returns the values of `feature` of `object` to serialize. Omits those that loading restores anyway: a default value,
 * or an `eType` that follows from `eGenericType`.
 */
export function getValuesToWrite(
  state: State,
  object: ObjectId,
  { feature, generic, isRequired }: FeaturePlan,
): readonly Value[] {
  if (generic && state.getValues(object, generic).length > 0) return [];
  if (isMany(feature))
    return isReference(feature) ? state.getValues(object, feature) : getValuesWithRepeats(state, object, feature);
  const value = state.getValue(object, feature);
  const { defaultValue, type } = feature;
  if (feature.unsettable && state.isAssigned(object, feature)) return [value];
  const isExplicit = (): boolean =>
    (isRequired && !feature.unsettable && value !== null) ||
    getObjectExtras(state, object)?.explicitDefaults?.includes(feature.name) === true;
  if (Object.is(value, defaultValue)) return feature.xml && isExplicit() ? [value] : [];
  const isBoxed = typeof value === 'object' && value !== null && defaultValue !== null;
  return isBoxed && getLexicalForm(type, value) === getLexicalForm(type, defaultValue) ? [] : [value];
}
