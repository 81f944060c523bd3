// Writes documents in the Eclipse UML2 5 format, as a stream of text chunks.
import type { State } from '../../../metamodel/state/state.js';
import type { Source } from '../../../metamodel/support/source.js';
import { XmlWriter } from '../../xml/writer.js';
import { generateInstanceNodes } from './instance-writer.js';
import { ModelWriter } from './model-writer.js';
import {
  createHrefReferenceWriter,
  createIdReferenceWriter,
  createNode,
  XmiIdAllocator,
  type XmlNode,
} from './nodes.js';

type Dialect = 'standard' | 'use';

const ROOT_ATTRIBUTES = {
  'xmi:version': '20131001',
  'xmlns:xmi': 'http://www.omg.org/spec/XMI/20131001',
  'xmlns:uml': 'http://www.eclipse.org/uml2/5.0.0/UML',
  'xmi:id': '_0',
};

/** Writes the metamodel and all objects of `state`. */
export function writeUmlModel(state: State, dialect: Dialect): Iterable<string> {
  const packages = state.metamodel.packages.filter(({ parent, builtIn }) => !parent && !builtIn);
  const modelWriter = new ModelWriter();
  const singlePackage = packages.length === 1 ? packages[0] : undefined;
  function* generateContents(): Generator<XmlNode | undefined> {
    if (dialect === 'use')
      yield createNode('xmi:Extension', { extender: 'oclkit' }, [createNode('dialect', {}, dialect)]);
    yield* singlePackage
      ? modelWriter.generateContentNodes(singlePackage)
      : packages.map((rootPackage) => modelWriter.createPackageNode(rootPackage));
    for (const type of modelWriter.externalTypes) yield modelWriter.createClassifierNode(type);
    yield* generateInstanceNodes(
      state,
      modelWriter.ids,
      createIdReferenceWriter((element) => modelWriter.getElementId(element)),
    );
  }
  return serializeDocument(
    createNode(
      'uml:Model',
      { ...ROOT_ATTRIBUTES, name: singlePackage?.name ?? 'Model', URI: singlePackage?.uri },
      generateContents(),
    ),
  );
}

/**
 * Writes only the objects of `state`. `getDocumentUri` returns the URI by which the output references a UML file of the
 * metamodel.
 */
export function writeUmlState(state: State, getDocumentUri: (source: Source) => string): Iterable<string> {
  return serializeDocument(
    createNode(
      'uml:Package',
      { ...ROOT_ATTRIBUTES, name: 'State' },
      generateInstanceNodes(state, new XmiIdAllocator(), createHrefReferenceWriter(getDocumentUri)),
    ),
  );
}

function* serializeDocument(root: XmlNode): Generator<string> {
  const writer = new XmlWriter();
  yield* serializeNode(writer, root);
  yield writer.takeOutput();
}

function* serializeNode(writer: XmlWriter, { name, attributes, children }: XmlNode): Generator<string> {
  writer.openElement(name, attributes);
  if (typeof children === 'string') writer.writeText(children);
  else for (const child of children) if (child) yield* serializeNode(writer, child);
  if (writer.closeElement().isFull) yield writer.takeOutput();
}
