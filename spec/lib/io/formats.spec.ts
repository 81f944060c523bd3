import test from 'ava';
import { detectFormat, findFormatByExtension, FORMATS } from '../../../lib/io/formats/registry.js';
import { createMemoryFile } from '../../../lib/io/loading/input-file.js';

const ECORE = '<ecore:EPackage xmlns:ecore="http://www.eclipse.org/emf/2002/Ecore"/>';
const UML = '<uml:Model xmlns:uml="http://www.eclipse.org/uml2/5.0.0/UML"/>';
const HENSHIN = '<henshin:Module xmlns:henshin="http://www.eclipse.org/emf/2011/Henshin"/>';

for (const [name, description, text, expectedExtension] of [
  ['a.xml', 'an EPackage', ECORE, '.ecore'],
  ['a.uml', 'an EPackage', ECORE, '.ecore'],
  ['a.ecore', 'a UML model', UML, '.uml'],
  ['a.xmi', 'a Henshin module', HENSHIN, '.henshin'],
  ['a.ecore', 'an object of another namespace', '<shop:Shop xmlns:shop="urn:shop"/>', '.xmi'],
  ['a.ecore', 'malformed XML', '<', '.ecore'],
  ['a.henshin', 'malformed XML', '<', '.henshin'],
  ['a.txt', 'OCL', 'context Book inv: true', '.xmi'],
  ['a.OCL', 'an EPackage', ECORE, '.ocl'],
  ['a.use', 'a UML model', UML, '.use'],
  ['a.cmd', 'a command', '!new Book', '.soil'],
]) {
  test(`detectFormat: ${name} containing ${description} has the format ${expectedExtension}`, (t) => {
    t.is(detectFormat(createMemoryFile(name, text)).format.extensions[0], expectedExtension);
  });
}

test('findFormatByExtension: every extension selects the format that declares it', (t) => {
  for (const format of FORMATS) {
    for (const extension of format.extensions) t.is(findFormatByExtension(`model${extension}`), format);
  }
});
