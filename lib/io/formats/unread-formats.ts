// Formats that oclkit recognizes only to say that it does not read them, and what to supply instead.
import type { FileProbe } from '../loading/file-probe.js';
import type { Format } from './format.js';

const UML_1_NAMESPACE = /omg\.org\/UML\/?1\.|\/spec\/UML\/1\.|^org\.omg\.xmi\.namespace\.UML/;

function createUnreadFormat(message: string, isXml: boolean, detect: (probe: FileProbe) => boolean): Format {
  return {
    extensions: [],
    role: 'mixed',
    isXml,
    detect,
    read: (files, { problems }) => void problems.errors.push(...files.map(({ name }) => ({ file: name, message }))),
  };
}

export const UNREAD_FORMATS: readonly Format[] = [
  createUnreadFormat(
    'Xcore files are not read. Export the metamodel from Eclipse as an .ecore file.',
    false,
    ({ extension }) => extension === '.xcore',
  ),
  createUnreadFormat(
    "Henshin's textual syntax is not read. Transform it to a .henshin file in Eclipse.",
    false,
    ({ extension }) => extension === '.henshin_text',
  ),
  createUnreadFormat(
    'This is a zip archive, which is not read. Extract it, and name the model files in it.',
    true,
    (probe) => !probe.firstElement && ['PK\x03\x04', 'PK\x05\x06'].some((magic) => probe.head.startsWith(magic)),
  ),
  createUnreadFormat(
    'This is UML 1.x or XMI 1.x, which is not read. Export the model as UML 2 in XMI 2.1 or later.',
    true,
    ({ firstElement }) =>
      UML_1_NAMESPACE.test(firstElement?.namespace ?? '') || (firstElement?.name === 'XMI' && !firstElement.namespace),
  ),
];
