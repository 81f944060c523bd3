// Reads Emfatic (.emf) files.
import type { Parser } from 'parsimmon';
import { ECORE_URI } from '../../../../metamodel/ecore/ecore-package.js';
import { createOclText, type Source } from '../../../../metamodel/support/source.js';
import { parseAll } from '../../../ocl/syntax/combinators.js';
import { linkNames } from '../ecore-text/link-names.js';
import { collectElements, createRoot, GENMODEL_URI, type TextElement } from '../ecore-text/text-element.js';
import type { EcoreTree } from '../../loading/ecore-catalog.js';
import { createFileParser, type EmfaticFile } from './grammar.js';
import { scanEmfaticToken } from './lexer.js';

const ECORE_NAMES = new Map(
  Object.entries({
    boolean: 'EBoolean',
    byte: 'EByte',
    char: 'EChar',
    double: 'EDouble',
    float: 'EFloat',
    int: 'EInt',
    long: 'ELong',
    short: 'EShort',
    Boolean: 'EBooleanObject',
    Byte: 'EByteObject',
    Character: 'ECharacterObject',
    Double: 'EDoubleObject',
    Float: 'EFloatObject',
    Integer: 'EIntegerObject',
    Long: 'ELongObject',
    Short: 'EShortObject',
    String: 'EString',
    Date: 'EDate',
    Object: 'EJavaObject',
    Class: 'EJavaClass',
  }),
);

const LABEL_MAP_URI = 'http://www.eclipse.org/emf/2004/EmfaticAnnotationMap';

/** Maps the lower-cased short labels that Emfatic predefines, as in `@GenModel(...)`, to EAnnotation `source` URIs. */
const PREDEFINED_LABELS = Object.entries({
  ecore: ECORE_URI,
  genmodel: GENMODEL_URI,
  extendedmetadata: 'http:///org/eclipse/emf/ecore/util/ExtendedMetaData',
  emfaticannotationmap: LABEL_MAP_URI,
});

function getDetails({ children }: TextElement): Map<string, string> {
  return new Map(children.map(({ attributes }) => [attributes.get('key')!.toLowerCase(), attributes.get('value')!]));
}

/**
 * Replaces the label of each annotation, such as `GenModel` in `@GenModel(...)`, with its `source` URI. Converts each
 * `@namespace(uri=..., prefix=...)` annotation to the `nsURI` and `nsPrefix` of its package.
 */
function expandLabels(rootPackage: TextElement): void {
  const annotations = collectElements(rootPackage).filter(({ name }) => name === 'eAnnotations');
  const getLabel = ({ attributes }: TextElement): string => attributes.get('source')!.toLowerCase();
  const labelMaps = annotations.filter((annotation) => getLabel(annotation) === 'emfaticannotationmap');
  const sources = new Map([...PREDEFINED_LABELS, ...labelMaps.flatMap((annotation) => [...getDetails(annotation)])]);
  for (const annotation of annotations) {
    const owner = annotation.parent!;
    if (getLabel(annotation) === 'namespace' && owner.name === 'eSubpackages') {
      const details = getDetails(annotation);
      owner.setAttributes({ nsURI: details.get('uri'), nsPrefix: details.get('prefix') });
      owner.children.splice(owner.children.indexOf(annotation), 1);
    } else annotation.setAttributes({ source: sources.get(getLabel(annotation)) });
  }
}

let fileParser: Parser<EmfaticFile> | undefined;

/** Parses `source` to the tree of the equivalent .ecore file. Throws an `OclError` for a syntax error. */
export function parseEmfatic(source: Source): EcoreTree {
  fileParser ??= createFileParser();
  const { rootPackage, imports } = parseAll(fileParser, createOclText(source), { scanToken: scanEmfaticToken });
  expandLabels(rootPackage);
  const root = createRoot(source, [rootPackage]);
  const options = { imports, separator: '.', getEcoreName: (name: string) => ECORE_NAMES.get(name) ?? name };
  return Object.assign<TextElement, Pick<EcoreTree, 'linkNames'>>(root, {
    linkNames: (resolveImport) => linkNames(root, options, resolveImport),
  });
}
