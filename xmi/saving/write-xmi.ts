// Serializes instances of Ecore metamodels as EMF-compatible XMI.
import { isReference, type Feature } from '../../metamodel/elements.js';
import type { Document, State } from '../../metamodel/state/state.js';
import type { Namespaces } from '../xml/namespaces.js';
import { XmlWriter } from '../xml/writer.js';
import { ObjectWriter, type WriteTask } from './object-writer.js';
import { OutputDocument } from './output-document.js';
import { PrefixTable } from './prefix-table.js';
import { writeRawElement } from './raw-xml.js';
import type { XmiGraph } from './xmi-graph.js';

export interface XmiTarget {
  /** The URI of the output document. References to other files are written relative to it. */
  readonly uri: string;
  /**
   * The loaded documents whose objects are written. Defaults to the input files (role `named`), which excludes files
   * that were loaded only as metamodels or because an input refers to them.
   */
  readonly documents?: readonly Document[];
  /** The output URIs of other documents that are saved in the same operation. References into them use these URIs. */
  readonly moved?: ReadonlyMap<Document, string>;
  /** Whether to list in `xsi:schemaLocation` the .ecore file of each package whose classes have instances. */
  readonly writesSchemaLocation?: boolean;
}

/** Yields the text of one XMI document in chunks. Throws an `OclError` for content that XMI cannot represent. */
export function* writeXmi(state: State, target: XmiTarget): Generator<string> {
  yield* writeXmiGraph(createOutputDocument(state, target));
}

export function createOutputDocument(state: State, target: XmiTarget): XmiGraph {
  const sources = target.documents ?? state.data.documents.filter(({ role }) => role === 'named');
  return new OutputDocument(state, sources, target.uri, target.moved, target.writesSchemaLocation);
}

/** Yields the XMI document for `graph` in chunks. */
export function* writeXmiGraph(graph: XmiGraph): Generator<string> {
  const { roots, documentExtras: extras = [], documentAttributes: attributes = new Map<string, string>() } = graph;
  const xml = new XmlWriter();
  const usesXmlNames = extras.some((source) => source.usesXmlNames);
  const aliases = new Map(extras.flatMap(({ packageNamespaces }) => [...packageNamespaces]));
  const prefixes = new PrefixTable(collectLoadedNamespaces(graph, usesXmlNames), aliases);
  const objects = new ObjectWriter(graph, xml, prefixes, usesXmlNames);
  reservePrefixes(graph, objects);

  const extraElements = extras.flatMap(({ elements }) => elements);
  const isWrapped = roots.length !== 1 || extraElements.length > 0;
  const isPlainXml = !isWrapped && (usesXmlNames || graph.getClass([...roots][0]).xml?.name === '');
  objects.onFirstElement = () => {
    xml.writeAttribute('xmi:version', attributes.get('xmi:version') ?? (isPlainXml ? undefined : '2.0'));
    prefixes.declareRootNamespaces(xml);
    for (const [name, value] of attributes) if (name !== 'xmi:version') xml.writeAttribute(name, value);
  };
  objects.writeTrivia(extras.flatMap(({ prologue }) => prologue));
  if (isWrapped) objects.openElement('xmi:XMI');
  for (const element of extraElements) writeRawElement(xml, prefixes, element);
  for (const root of roots) {
    // An explicit stack, because the containment depth may exceed the call stack.
    for (const taskStack: WriteTask[] = [objects.writeRoot(root)]; taskStack.length > 0;) {
      const { done, value } = taskStack.at(-1)!.next();
      if (done) taskStack.pop();
      else if (value) taskStack.push(value);
      if (xml.isFull) yield xml.takeOutput();
    }
  }
  if (isWrapped) xml.closeElement();
  objects.writeTrivia(extras.flatMap(({ epilogue }) => epilogue));
  yield xml.takeOutput();
}

/**
 * Returns the namespace declarations of the source files. The default namespace (`xmlns="..."`) is kept only if the
 * output uses ExtendedMetaData names (`usesXmlNames`) and none of its elements must be in no namespace.
 */
function collectLoadedNamespaces({ documentExtras = [], classes }: XmiGraph, usesXmlNames: boolean): Namespaces {
  const declarations = documentExtras
    .toReversed()
    .flatMap((source) => [...source.valueNamespaces, ...(source.namespaces ?? [])]);
  const isUnqualifiedElement = ({ xml }: Feature): boolean => xml?.kind === 'element' && !xml.namespace;
  const keepsDefault = usesXmlNames && !classes.some(({ allFeatures }) => allFeatures.some(isUnqualifiedElement));
  const namespaces = new Map(declarations);
  const defaultNamespace = namespaces.get('');
  if (keepsDefault || !defaultNamespace) return namespaces;
  namespaces.delete('');
  // The output does not declare `defaultNamespace` as its default namespace, but an `xsi:type` value copied from the
  // source file may name a type in it. Declare it under the prefix `ns`, unless it already has a prefix.
  const needsPrefix = usesXmlNames && !namespaces.has('ns') && ![...namespaces.values()].includes(defaultNamespace);
  return needsPrefix ? namespaces.set('ns', defaultNamespace) : namespaces;
}

/**
 * Registers every namespace that may be needed, because the root element declares them before the content is written.
 */
function reservePrefixes(graph: XmiGraph, objects: ObjectWriter): void {
  const features = graph.classes.flatMap((type) => {
    objects.getClassName(type);
    return objects.getClassPlan(type).map(({ feature }) => feature);
  });
  for (const type of graph.getExternalClasses?.(features.filter(isReference)) ?? []) objects.getClassName(type);
}
