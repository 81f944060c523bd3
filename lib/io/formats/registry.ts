// The table of supported file formats. Loading and saving call a format's parser and writer through its `Format` entry.
import { ECORE_URI } from '../../../metamodel/ecore/ecore-package.js';
import { isUmlNamespace } from '../../../xmi/uml/elements.js';
import { parseXml } from '../../../xmi/xml/tree.js';
import { EPACKAGE_CLASS_URI, parseJsonEcore } from '../json/ecore-tree.js';
import { readJsonInstances } from '../json/read-instances.js';
import { FileProbe } from '../loading/file-probe.js';
import { getExtension, type InputFile } from '../loading/input-file.js';
import { writeJsonFile } from '../serialization/json-format.js';
import { EMFATIC_COMMENTS, OCLINECORE_COMMENTS } from './ecore-text/unsaved-comments.js';
import { parseEmfatic } from './emfatic/read-emfatic.js';
import { parseOclInEcore } from './oclinecore/read-oclinecore.js';
import { writeOclInEcore } from './oclinecore/write-oclinecore.js';
import { writeScriptFile } from '../serialization/script-format.js';
import { writeUmlFile } from '../serialization/uml-format.js';
import { writeEcoreFile, writeXmiFile } from '../serialization/xmi-format.js';
import type { Format } from './format.js';
import {
  readEcoreFiles,
  readHenshinFiles,
  readInstanceFiles,
  readOclFiles,
  readScriptFiles,
  readUseFiles,
} from './readers.js';
import { importUmlPackages, prepareUmlImports, readUmlFiles } from './uml-readers.js';
import { UNREAD_FORMATS } from './unread-formats.js';

/** Creates the record of a format that is detected by extension alone. */
function createTextFormat(format: Omit<Format, 'detect'>): Format {
  return { ...format, detect: ({ extension }) => format.extensions.includes(extension) };
}

/** The default format for input and output, because EMF instance files have arbitrary extensions. */
export const XMI_FORMAT: Format = {
  extensions: ['.xmi'],
  role: 'instance',
  isXml: true,
  detect: () => true,
  read: readInstanceFiles,
  write: writeXmiFile,
};

/**
 * The formats in the order in which their files are loaded: metamodels, then the OCL that imports them, then instances.
 * `XMI_FORMAT` must follow all other XML formats, because its `detect` accepts any file.
 */
export const FORMATS: readonly Format[] = [
  ...UNREAD_FORMATS,
  {
    extensions: ['.ecore'],
    role: 'metamodel',
    isXml: true,
    detect: ({ extension, firstElement }) =>
      firstElement
        ? firstElement.namespace === ECORE_URI && /(^|:)EPackage$/.test(firstElement.name)
        : extension === '.ecore',
    read: readEcoreFiles,
    write: writeEcoreFile,
    parseEcore: parseXml,
  },
  createTextFormat({
    extensions: ['.oclinecore'],
    role: 'metamodel',
    read: readEcoreFiles,
    write: writeOclInEcore,
    parseEcore: parseOclInEcore,
    commentPattern: OCLINECORE_COMMENTS,
  }),
  createTextFormat({
    extensions: ['.emf'],
    role: 'metamodel',
    read: readEcoreFiles,
    parseEcore: parseEmfatic,
    commentPattern: EMFATIC_COMMENTS,
  }),
  {
    extensions: ['.uml'],
    role: 'mixed',
    isXml: true,
    detect: ({ extension, firstElement }) => extension === '.uml' || isUmlNamespace(firstElement?.namespace),
    read: readUmlFiles,
    write: writeUmlFile,
    importPackages: importUmlPackages,
  },
  createTextFormat({ extensions: ['.use'], role: 'metamodel', read: readUseFiles }),
  createTextFormat({
    extensions: ['.ocl'],
    role: 'rules',
    read: (files, job) => prepareUmlImports(files, job).then(() => readOclFiles(files, job)),
  }),
  {
    extensions: ['.henshin'],
    role: 'rules',
    isXml: true,
    detect: ({ extension, firstElement }) =>
      firstElement ? /\/emf\/\d+\/Henshin$/.test(firstElement.namespace) : extension === '.henshin',
    read: readHenshinFiles,
  },
  XMI_FORMAT,
  createTextFormat({ extensions: ['.soil', '.cmd'], role: 'instance', read: readScriptFiles, write: writeScriptFile }),
  {
    extensions: [],
    role: 'metamodel',
    detect: (probe) => probe.isJson && probe.jsonClassUri === EPACKAGE_CLASS_URI,
    read: readEcoreFiles,
    parseEcore: parseJsonEcore,
  },
  {
    extensions: ['.json'],
    role: 'instance',
    detect: (probe) => probe.isJson,
    findNamespace: (probe) => probe.jsonClassUri?.split('#')[0],
    read: readInstanceFiles,
    write: writeJsonFile,
    parseInstance: readJsonInstances,
  },
];

const DETECTION_ORDER = [...FORMATS.filter(({ isXml }) => !isXml), ...FORMATS.filter(({ isXml }) => isXml)];

export interface DetectedFormat {
  readonly format: Format;
  /** The namespace URI of an XML file's first element, or of the class of a JSON file's first object. */
  readonly namespace?: string;
}

/** Detects text formats by extension, and XML formats by content or, if the XML is malformed, by extension. */
export function detectFormat(file: InputFile): DetectedFormat {
  const probe = new FileProbe(file);
  const format = DETECTION_ORDER.find((candidate) => candidate.detect(probe))!;
  return { format, namespace: format.isXml ? probe.firstElement?.namespace : format.findNamespace?.(probe) };
}

export function findFormatByExtension(path: string): Format | undefined {
  const extension = getExtension(path);
  return FORMATS.find(({ extensions }) => extensions.includes(extension));
}

export function hasModelExtension(path: string): boolean {
  const format = findFormatByExtension(path);
  return format !== undefined && !format.findNamespace;
}
