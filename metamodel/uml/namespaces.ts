export const UML_URI = 'http://www.eclipse.org/uml2/5.0.0/UML';

/** Returns whether OCL `text` refers to the built-in `uml` package, by its name or by a UML 2 namespace URI. */
export function mentionsUmlPackage(text: string): boolean {
  return /\b(uml|UML)\s*::|\bpackage\s+(uml|UML)\b|\/uml2\/[\d.]+\/UML|\/spec\/UML\/|\/model\/UML\.ecore/.test(text);
}
