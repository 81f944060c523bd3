// The XML serialization details of features in a metamodel that was generated from an XML Schema.
import type { Feature, XmlForm } from './elements.js';

/**
 * Describes a feature that is serialized as in ReqIF and AUTOSAR: as a wrapper XML element named after the feature,
 * whose child elements are the feature's values, each named after its class.
 */
export interface XmlWrapper {
  /**
   * Whether all values of the feature are written inside one wrapper, an XML element named after the feature. Otherwise
   * each value has its own wrapper.
   */
  readonly isShared: boolean;
  /**
   * Each value of the feature is written as an XML element whose name is its class name plus this suffix, as in
   * `SPEC-OBJECT-REF` for the suffix `-REF`.
   */
  readonly suffix: string;
}

/**
 * How a feature that was imported from an .ecore file is written in XML. It is stored in `Feature.xml`, and extends
 * `XmlForm` with wrapper elements and feature maps.
 */
export interface SchemaForm extends XmlForm {
  readonly wrapper?: XmlWrapper;
  /**
   * The EMF feature maps (XML Schema groups or mixed content) that also hold each value of this feature, innermost
   * first.
   */
  featureMaps?: readonly Feature[];
}

export function getSchemaForm({ xml }: Feature): SchemaForm | undefined {
  return xml;
}

export function getEnclosingFeatureMaps(feature: Feature): readonly Feature[] {
  return getSchemaForm(feature)?.featureMaps ?? [];
}
