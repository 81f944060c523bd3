import { host } from '#host';
import { OclError } from '../../../metamodel/support/ocl-error.js';
import { extendNamespaces, getPrefix, INITIAL_NAMESPACES, toCanonicalName } from '../../../xmi/xml/namespaces.js';
import { streamXml } from '../../../xmi/xml/stream.js';
import { findRootClassUri } from '../json/json-document.js';
import { getExtension, type InputFile } from './input-file.js';

class FirstElement {
  constructor(
    readonly name: string,
    readonly namespace: string,
  ) {}
}

/**
 * Returns the root element of the XML `file` or, if that is a wrapper such as `xmi:XMI`, its first child outside the
 * XMI namespace. The rest of the file is not read.
 */
function findFirstElement(file: InputFile): FirstElement | undefined {
  let rootNamespaces = INITIAL_NAMESPACES;
  let depth = 0;
  try {
    streamXml(file.name, file.readChunks(), {
      openElement({ name, attributes }) {
        if (++depth > 2) return;
        const declarations = attributes.map(({ name, value }) => [name, value] as const);
        const namespaces = extendNamespaces(rootNamespaces, declarations);
        if (depth === 1) rootNamespaces = namespaces;
        if (!toCanonicalName(name, namespaces).startsWith('xmi:'))
          throw new FirstElement(name, namespaces.get(getPrefix(name)) ?? '');
      },
      addText() {},
      closeElement: () => depth--,
    });
  } catch (error) {
    if (error instanceof FirstElement) return error;
    // XML errors are reported later, when the file is loaded.
    if (!(error instanceof OclError)) throw error;
  }
  return undefined;
}

const HEAD_LENGTH = 256;

function readHead(file: InputFile): string {
  try {
    const [chunk = ''] = file.isOnDisk ? host.readChunks(file.uri) : file.readChunks();
    return typeof chunk === 'string'
      ? chunk.slice(0, HEAD_LENGTH)
      : String.fromCharCode(...chunk.slice(0, HEAD_LENGTH));
  } catch (error) {
    // A file system error is reported later, when the file is loaded.
    if (error instanceof Error && 'code' in error) return '';
    throw error;
  }
}

/**
 * The properties of a file from which its format is detected. Each is read from the file on first use and then cached.
 */
export class FileProbe {
  readonly extension: string;
  private cached: { firstElement: FirstElement | undefined } | undefined;

  private cachedHead: string | undefined;
  private cachedJson: { classUri: string | undefined } | undefined;

  constructor(readonly file: InputFile) {
    this.extension = getExtension(file.name);
  }

  /** The start of the file, not decoded: each byte of a file on disk is one character. */
  get head(): string {
    return (this.cachedHead ??= readHead(this.file));
  }

  /**
   * Whether the file is treated as JSON: its first visible character is `{` or `[` or, if its extension is `.json`,
   * anything but `<`.
   */
  get isJson(): boolean {
    if (this.extension !== '.json' && this.firstElement) return false;
    // `[^!-~]*` skips whitespace, a byte order mark and the zero bytes of UTF-16.
    const [, firstCharacter] = /^[^!-~]*(.?)/.exec(this.head)!;
    return this.extension === '.json' ? firstCharacter !== '<' : firstCharacter === '{' || firstCharacter === '[';
  }

  /**
   * For a JSON model, the URI that identifies its metamodel: the `eClass` of the first root object (`nsURI#//Class`),
   * or the first nsURI of a Sirius document.
   */
  get jsonClassUri(): string | undefined {
    this.cachedJson ??= { classUri: findRootClassUri(this.file.name, this.file.readChunks()) };
    return this.cachedJson.classUri;
  }

  /** The first XML element outside the XMI namespace. Undefined if there is none, or the XML before it is malformed. */
  get firstElement(): FirstElement | undefined {
    this.cached ??= { firstElement: findFirstElement(this.file) };
    return this.cached.firstElement;
  }
}
