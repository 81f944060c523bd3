// Generates the XMI of the documents that UML tools provide: primitive types, the metaclasses and two profiles.
import { ENUMERATIONS, METACLASSES } from '../../../metamodel/uml/metaclasses.js';
import {
  ECORE_PROFILE,
  PRIMITIVE_TYPE_LIBRARIES,
  STANDARD_PROFILE,
  type BuiltInProfile,
} from '../../../metamodel/uml/libraries.js';
import { UML_URI } from '../../../metamodel/uml/namespaces.js';
import { parseHeading, parseOptions, parseTable } from '../../../metamodel/uml/table-notation.js';

export interface BuiltInDocument {
  readonly uri: string;
  /**
   * Matches the URIs by which other documents refer to this built-in document and, for a profile, its XML namespaces.
   */
  readonly pattern: RegExp;
  createText(): string;
}

const METAMODEL_URI = 'pathmap://UML_METAMODELS/UML.metamodel.uml';
const OMG = String.raw`^https?://(www|schema)\.omg\.org/spec/UML/[\d.]+`;
const getLibraryUri = (name: string): string => `pathmap://UML_LIBRARIES/${name}PrimitiveTypes.library.uml`;

function formatRoot(metaclass: string, name: string, uri: string, content: readonly string[]): string {
  const namespaces = `xmlns:xmi="http://www.omg.org/spec/XMI/20131001" xmlns:uml="${UML_URI}"`;
  return `<uml:${metaclass} ${namespaces} xmi:id="_0" name="${name}" URI="${uri}">\n${content.join('\n')}\n</uml:${metaclass}>`;
}

function formatMember(metaclass: string, name: string, content = '', attributes = ''): string {
  return `<packagedElement xmi:type="uml:${metaclass}" xmi:id="${name}" name="${name}"${attributes}>${content}</packagedElement>`;
}

function formatEnumerations(enumerations: Readonly<Record<string, string>>): string[] {
  return Object.entries(enumerations).map(([name, literals]) => {
    const content = literals
      .split(' ')
      .map((literal) => `<ownedLiteral xmi:id="${name}-${literal}" name="${literal}"/>`);
    return formatMember('Enumeration', name, content.join(''));
  });
}

function formatClass(metaclass: string, heading: string, content: readonly string[]): string {
  const { name, abstract, supertypes } = parseHeading(heading);
  const generalizations = supertypes
    .filter((supertype) => supertype !== 'EModelElement')
    .map((supertype, index) => `<generalization xmi:id="${name}-_generalization.${index}" general="${supertype}"/>`);
  return formatMember(metaclass, name, [...generalizations, ...content].join(''), ` isAbstract="${abstract}"`);
}

function formatAttribute(owner: string, declaration: string, isLocalType: (name: string) => boolean): string {
  const [, derived, name, collection, type] = /^(\/?)(\w+): (\w+\()?(\w+)/.exec(declaration)!;
  const isPrimitive = PRIMITIVE_TYPE_LIBRARIES.UML.split(' ').includes(type);
  const document = isPrimitive ? getLibraryUri('UML') : isLocalType(type) ? '' : METAMODEL_URI;
  const defaultValue = parseOptions(declaration).get('default');
  return [
    `<ownedAttribute xmi:id="${owner}-${name}" name="${name}" isDerived="${derived !== ''}">`,
    `<type href="${document}#${type}"/><lowerValue xmi:type="uml:LiteralInteger"/>`,
    collection ? '<upperValue xmi:type="uml:LiteralUnlimitedNatural" value="*"/>' : '',
    defaultValue ? `<defaultValue xmi:type="uml:LiteralString" value="${defaultValue}"/>` : '',
    '</ownedAttribute>',
  ].join('');
}

function formatMetamodel(): string {
  const classes = parseTable(METACLASSES)
    .filter(({ heading }) => !/^E[A-Z]/.test(parseHeading(heading).name))
    .map(({ heading, members }) => {
      const { name } = parseHeading(heading);
      return formatClass(
        'Class',
        heading,
        members.map((member) => formatAttribute(name, member, () => true)),
      );
    });
  const content = [...classes, ...formatEnumerations(ENUMERATIONS)];
  return formatRoot('Model', 'UML', 'http://www.omg.org/spec/UML/20131001', content);
}

function formatProfile({ name: profileName, uri, enumerations, stereotypes }: BuiltInProfile): string {
  const extensions: string[] = [];
  const formatExtension = (stereotype: string, metaclass: string): string => {
    const [name, base] = [`${metaclass}_${stereotype}`, `${stereotype}-base_${metaclass}`];
    const end = `${name}-extension_${stereotype}`;
    const endNode = `<ownedEnd xmi:type="uml:ExtensionEnd" xmi:id="${end}" name="extension_${stereotype}" type="${stereotype}" aggregation="composite"/>`;
    extensions.push(formatMember('Extension', name, endNode, ` memberEnd="${end} ${base}"`));
    return `<ownedAttribute xmi:id="${base}" name="base_${metaclass}"><type href="${METAMODEL_URI}#${metaclass}"/></ownedAttribute>`;
  };
  const classes = parseTable(stereotypes).map(({ heading, members }) => {
    const { name } = parseHeading(heading);
    const content = members.flatMap((member) => {
      const [keyword, ...words] = member.split(' ');
      if (keyword === 'extends') return words.map((metaclass) => formatExtension(name, metaclass));
      if (keyword !== 'inv') return formatAttribute(name, member, (type) => type in enumerations);
      const specification = `<specification xmi:type="uml:OpaqueExpression" language="OCL"><body><![CDATA[${words.slice(2).join(' ')}]]></body></specification>`;
      return `<ownedRule xmi:id="${name}-${words[0]}" name="${words[0]}">${specification}</ownedRule>`;
    });
    return formatClass('Stereotype', heading, content);
  });
  return formatRoot('Profile', profileName, uri, [...classes, ...extensions, ...formatEnumerations(enumerations)]);
}

const BUILT_IN_DOCUMENTS: readonly BuiltInDocument[] = [
  ...Object.entries(PRIMITIVE_TYPE_LIBRARIES).map(([library, types]): BuiltInDocument => {
    const isUml = library === 'UML';
    const [name, uri] = [isUml ? 'PrimitiveTypes' : `${library}PrimitiveTypes`, getLibraryUri(library)];
    const packageUri = isUml
      ? 'http://www.omg.org/spec/PrimitiveTypes/20131001'
      : `http://www.eclipse.org/uml2/4.2.0/${name}`;
    return {
      uri,
      pattern: new RegExp(`^${uri}$${isUml ? String.raw`|${OMG}/PrimitiveTypes\.xmi$` : ''}`),
      createText: () =>
        formatRoot(
          'Model',
          name,
          packageUri,
          types.split(/\s+/).map((type) => formatMember('PrimitiveType', type)),
        ),
    };
  }),
  {
    uri: METAMODEL_URI,
    pattern: new RegExp(String.raw`^${METAMODEL_URI}$|${OMG}/(UML\.xmi|uml\.xml)$`),
    createText: formatMetamodel,
  },
  {
    uri: 'pathmap://UML_PROFILES/Standard.profile.uml',
    pattern: new RegExp(
      String.raw`^pathmap://UML_PROFILES/Standard(L\d)?\.profile\.uml$|${OMG}/StandardProfile(L\d)?(\.xmi)?$|` +
        String.raw`^http://www\.eclipse\.org/uml2/([\d.]+/UML/Profile/(Standard|L\d)|schemas/Standard/\d+)$`,
    ),
    createText: () => formatProfile(STANDARD_PROFILE),
  },
  {
    uri: 'pathmap://UML_PROFILES/Ecore.profile.uml',
    pattern: /^pathmap:\/\/UML_PROFILES\/Ecore\.profile\.uml$|^http:\/\/www\.eclipse\.org\/uml2\/schemas\/Ecore\/\d+$/,
    createText: () => formatProfile(ECORE_PROFILE),
  },
];

export function findBuiltInDocument(reference: string): BuiltInDocument | undefined {
  return BUILT_IN_DOCUMENTS.find(({ pattern }) => pattern.test(reference));
}
