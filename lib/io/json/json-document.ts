// The top level of the two JSON notations of EMF instances: EMF JSON (emfjson-jackson) and Sirius Web JSON.
import { OclError } from '../../../metamodel/support/ocl-error.js';
import { JsonStream, type JsonNode } from './json-stream.js';

/** The keys that hold the id of an object in EMF JSON, unless its class has a feature of that name. */
export const ID_KEYS: readonly string[] = ['@id', '_id', '$id', 'id'];

/** If `root` is a Sirius Web JSON document, returns its `ns` member, which maps namespace prefixes to nsURIs. */
export function findSiriusNamespaces(stream: JsonStream, root: JsonNode): JsonNode | undefined {
  if (root.kind !== 'object') return undefined;
  let member = stream.peekChild(root);
  while (member && member.key !== 'eClass' && !(member.key === 'ns' && member.kind === 'object'))
    member = stream.peekChild(root, member);
  return member?.key === 'ns' ? member : undefined;
}

/** Returns the `$ref` member if `object` is a cross-reference: `{"$ref": uri}` or `{"eClass": …, "$ref": uri}`. */
export function findProxyUri(stream: JsonStream, object: JsonNode): JsonNode | undefined {
  const first = stream.peekChild(object);
  const member = first?.key === 'eClass' ? stream.peekChild(object, first) : first;
  return member?.key === '$ref' && member.kind === 'string' ? member : undefined;
}

/**
 * Returns the class URI (`nsURI#//Class`) of the first root object or, for a Sirius document, its first nsURI. Returns
 * `undefined` for other JSON and for a syntax error.
 */
export function findRootClassUri(file: string, chunks: Iterable<string>): string | undefined {
  const stream = new JsonStream(file, chunks);
  try {
    const root = stream.takeRoot();
    const namespaces = findSiriusNamespaces(stream, root);
    if (namespaces) return stream.peekChild(namespaces)?.text;
    const object = root.kind === 'array' ? stream.peekChild(root) : root;
    return object && stream.findMember(object, 'eClass')?.text;
  } catch (error) {
    // Syntax errors are reported later, when the file is loaded.
    if (error instanceof OclError) return undefined;
    throw error;
  } finally {
    stream.close();
  }
}
