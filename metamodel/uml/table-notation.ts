// Parses the tables of the built-in UML package.  An unindented line declares a class: `abstract Name < Supertype
// Supertype`. An indented line declares a member of it:    name: Type containment opposite=name default=text
// subsets=a,b redefines=c    a stored feature   name: Set(Type) lower=1 upper=2
// one with other bounds than 0..1 or 0..*   /name: Set(Type) union
// a derived feature   name = ocl                                                                   the derivation of a
// feature   name(parameter: Type): Type = ocl                                            an operation  A line that is
// indented further continues the previous one.
import { OPTIONAL_MULTIPLICITY } from '../element-factories.js';
import type { Type, TypedElement } from '../elements.js';

export interface TableSection {
  readonly heading: string;
  readonly members: readonly string[];
}

export function parseTable(table: string): TableSection[] {
  return table
    .trim()
    .replace(/\n {4,}/g, ' ')
    .split(/\n(?=\S)/)
    .map((section) => {
      const [heading, ...members] = section.trim().split('\n  ');
      return { heading, members };
    });
}

/** Parses `name: Type` or `name: Set(Type)`. The lower bound is 0. */
export function parseDeclaration(declaration: string, getType: (name: string) => Type): TypedElement {
  const [, name, kind, typeName] = /^(\w+): (?:(\w+)\()?(\w+)/.exec(declaration)!;
  const element = { ...OPTIONAL_MULTIPLICITY, name, type: getType(typeName) };
  if (!kind) return element;
  return { ...element, upper: Infinity, ordered: /^(OrderedSet|Sequence)$/.test(kind), unique: kind.endsWith('Set') };
}

/** Returns the words that follow a feature's type. A flag such as `union` has the value ''. */
export function parseOptions(declaration: string): ReadonlyMap<string, string> {
  const words = declaration.split(' ').slice(2);
  return new Map(words.map((word) => [word.split('=')[0], word.split('=')[1] ?? '']));
}

export function parseHeading(heading: string): { name: string; abstract: boolean; supertypes: string[] } {
  const [name, , ...supertypes] = heading.replace(/^abstract /, '').split(' ');
  return { name, abstract: heading.startsWith('abstract '), supertypes };
}
