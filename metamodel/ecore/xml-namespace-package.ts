// EMF's package for the `xml:` namespace: the types of `xml:lang` and `xml:space`.
import { createEnumeration, createLiteral, createPackage } from '../element-factories.js';
import type { Package } from '../elements.js';
import { addJavaType } from './class-specs.js';
import { XML_NAMESPACE_URI } from './xml-type-package.js';

export function createXmlNamespacePackage(): Package {
  const types = createPackage({ name: 'namespace', uri: XML_NAMESPACE_URI, prefix: 'xml', builtIn: true });
  addJavaType(types, 'LangType', 'java.lang.String', { format: 'xsd' });
  addJavaType(types, 'LangTypeNull', 'java.lang.String');
  addJavaType(types, 'SpaceTypeObject', 'java.lang.String', { facets: { enumeration: ['default', 'preserve'] } });
  const space = createEnumeration(types, { name: 'SpaceType' });
  for (const name of ['default', 'preserve']) createLiteral(space, { name, text: name });
  return types;
}
