// Generates, for each stereotype, the OCL operations that implement UML's `Element::getValue` and `Element::hasValue`,
// which select a tagged value by its name at run time.
import { createOperation, OPTIONAL_MULTIPLICITY } from '../../../metamodel/element-factories.js';
import { getQualifiedName, isMany, type Class, type Feature, type Type } from '../../../metamodel/elements.js';
import { linearizeSupertypes } from '../../../metamodel/metamodel.js';
import { ANY, BOOLEAN, STRING } from '../../../metamodel/types.js';
import { formatFirst, quoteString } from '../../../metamodel/uml/ocl-templates.js';
import type { XmlElement } from '../../xml/tree.js';
import { createSyntheticOcl } from '../value-specifications.js';

const formatRead = ({ name }: Feature): string => `self._${quoteString(name)}`;

/** Returns OCL that tests whether the feature differs from its default value. */
function formatIsSet(feature: Feature): string {
  const { defaultValue } = feature;
  const value = formatRead(feature);
  if (isMany(feature)) return `${value}->notEmpty()`;
  if (defaultValue === null) return `${value} <> null`;
  if (typeof defaultValue === 'object' && 'ordinal' in defaultValue)
    return `${value}.name <> ${quoteString(defaultValue.name)}`;
  return `${value} <> ${typeof defaultValue === 'string' ? quoteString(defaultValue) : String(defaultValue)}`;
}

/**
 * Adds to the class `stereotype`, whose instances are stereotype applications, the OCL operation `getStereotype()`,
 * which returns the UML Stereotype element. It reads the reference `definingStereotype`, which only loading a file
 * sets; for an application created later, it searches the applied profiles by name.
 */
function addStereotypeLookup(stereotype: Class, element: XmlElement): void {
  const { type } = linearizeSupertypes(stereotype).find(({ location }) => !location)!.features[0];
  const isMatch = `s.qualifiedName.endsWith(${quoteString(getQualifiedName(stereotype))})`;
  const lookup = formatFirst(
    `uml::ProfileApplication.allInstances().appliedProfile.allApplicableStereotypes()->select(s | ${isMatch})`,
  );
  const body = createSyntheticOcl(element, `if definingStereotype = null then ${lookup} else definingStereotype endif`);
  createOperation(stereotype, { name: 'getStereotype', type, body });
}

export function addTagOperations(stereotype: Class, element: XmlElement): void {
  const features = linearizeSupertypes(stereotype).flatMap((type) => (type.location ? type.features : []));
  const tags = [...new Map(features.map((feature) => [feature.name, feature])).values()];
  const addOperation = (name: string, type: Type, formatCase: (tag: Feature) => string): void => {
    const text = tags.reduce(
      (otherwise, tag) => `if tag = ${quoteString(tag.name)} then ${formatCase(tag)} else ${otherwise} endif`,
      'invalid',
    );
    const parameters = [{ ...OPTIONAL_MULTIPLICITY, name: 'tag', type: STRING }];
    createOperation(stereotype, { name, type, parameters, body: createSyntheticOcl(element, text) });
  };
  addStereotypeLookup(stereotype, element);
  addOperation('getTaggedValue', ANY, (tag) => `(let value : OclAny = ${formatRead(tag)} in value)`);
  addOperation('hasTaggedValue', BOOLEAN, formatIsSet);
}
