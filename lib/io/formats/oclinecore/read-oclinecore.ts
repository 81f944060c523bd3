// Reads OCLinEcore (.oclinecore) files.
import type { Parser } from 'parsimmon';
import { createOclText, type Source } from '../../../../metamodel/support/source.js';
import { parseAll } from '../../../ocl/syntax/combinators.js';
import { linkNames } from '../ecore-text/link-names.js';
import { createRoot, type TextElement } from '../ecore-text/text-element.js';
import type { EcoreTree } from '../../loading/ecore-catalog.js';
import { addDelegates, IMPORT_URI } from './embedded-ocl.js';
import { createFileParser, type OclInEcoreFile } from './grammar.js';

let fileParser: Parser<OclInEcoreFile> | undefined;

/** Parses `source` to the tree of the equivalent .ecore file. Throws an `OclError` for a syntax error. */
export function parseOclInEcore(source: Source): EcoreTree {
  fileParser ??= createFileParser();
  const { imports, packages } = parseAll(fileParser, createOclText(source));
  // Record the imports in an annotation of each package, from which its embedded OCL resolves imported names.
  for (const ePackage of packages)
    for (const { alias = '', uri, offset } of imports) ePackage.addDetail(IMPORT_URI, alias, uri, offset);
  const root = createRoot(source, packages);
  addDelegates(root);
  return Object.assign<TextElement, Pick<EcoreTree, 'linkNames'>>(root, {
    linkNames: (resolveImport) => linkNames(root, { imports, separator: '::' }, resolveImport),
  });
}
