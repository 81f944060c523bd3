// A metamodel as EMF derives it from an XML Schema, and a document of that schema.
import { buildAnnotation, buildEAttribute, buildEClass, buildEPackage, buildEReference } from './ecore-text.js';

export const buildXmlAnnotation = (details: Record<string, string>) =>
  buildAnnotation('http:///org/eclipse/emf/ecore/util/ExtendedMetaData', details);
const derivedFlags = { derived: true, transient: true, volatile: true };
const derivedContainment = { ...derivedFlags, containment: true, upperBound: -1 };
const buildGlobalElementAnnotation = (name: string, extraDetails = {}) =>
  buildXmlAnnotation({ kind: 'element', name, namespace: '##targetNamespace', ...extraDetails });
const mixedAttribute = buildEAttribute(
  'mixed',
  'EFeatureMapEntry',
  { upperBound: -1 },
  buildXmlAnnotation({ kind: 'elementWildcard', name: ':mixed' }),
);

export const SCHEMA = {
  name: 'text.ecore',
  text: buildEPackage(
    buildEClass(
      'DocumentRoot',
      {},
      buildXmlAnnotation({ name: '', kind: 'mixed' }),
      mixedAttribute,
      buildEReference(
        'paragraph',
        'Paragraph',
        { ...derivedContainment, upperBound: -2 },
        buildGlobalElementAnnotation('p'),
      ),
      buildEReference(
        'note',
        'Span',
        { ...derivedContainment, upperBound: -2 },
        buildGlobalElementAnnotation('note', { affiliation: 'span' }),
      ),
    ),
    buildEClass(
      'Paragraph',
      {},
      buildXmlAnnotation({ name: 'para', kind: 'mixed' }),
      mixedAttribute,
      buildEAttribute(
        'bold',
        'EString',
        { ...derivedFlags, upperBound: -1 },
        buildXmlAnnotation({ kind: 'element', name: 'b' }),
      ),
      buildEReference('spans', 'Span', derivedContainment, buildGlobalElementAnnotation('span')),
    ),
    buildEClass(
      'Span',
      {},
      buildXmlAnnotation({ name: 'span', kind: 'simple' }),
      buildEAttribute('text', 'EString', {}, buildXmlAnnotation({ kind: 'simple', name: ':0' })),
      buildEAttribute('language', 'EString', {}, buildXmlAnnotation({ kind: 'attribute', name: 'lang' })),
    ),
  ),
};

export const MIXED_CONTENT = 'One <m:span lang="fr">deux</m:span>, <b>three</b> &amp; <m:note>four</m:note>.';

export const PARAGRAPH = { name: 'p.xml', text: `<m:p xmlns:m="urn:m">${MIXED_CONTENT}</m:p>` };
