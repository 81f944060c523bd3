// Converts UML Constraint elements to the metamodel's `Constraint` records.
import type { Constraint } from '../../metamodel/elements.js';
import type { OclText } from '../../metamodel/support/source.js';
import { getPropertyOcl } from '../xml/locations.js';
import type { XmlElement } from '../xml/tree.js';
import { maskCommentsAndStrings, splitClauses, type ConstraintClause } from './constraint-clauses.js';
import { findChild, getElementName, getMetaclassName, getPropertyText } from './elements.js';
import { createSyntheticOcl, findOclText, getLanguages } from './value-specifications.js';

/** A constraint with the keyword and context from the header of its text, such as `context C inv:`, if it has one. */
export type ClauseConstraint = Constraint & Pick<ConstraintClause, 'keyword' | 'contextPath'>;

/**
 * A constraint as stored in a UML file. Its text may contain several OCL expressions, each after a header such as `inv
 * name:`.
 */
export interface ConstraintText {
  readonly name?: string;
  readonly location: XmlElement;
  readonly text?: OclText;
  /** For a constraint that is not written in OCL, and so has no `text`: the language that it declares. */
  readonly language?: string;
  /**
   * Whether `text` may be natural language rather than OCL, because UML tools use its XML field (for example a
   * LiteralString) for both.
   */
  readonly mayBeProse?: boolean;
}

/**
 * Reads the name and text of the constraint `element`. An opaque expression that names no language is taken to be OCL
 * or, if `isLanguageRequired` is true, flagged as possibly being natural language (`mayBeProse`).
 */
export function readConstraintText(element: XmlElement, isLanguageRequired = false): ConstraintText {
  const identity = { name: getElementName(element) || undefined, location: element };
  const specification = findChild(element, 'specification');
  if (!specification) return identity;
  const metaclass = getMetaclassName(specification);
  if (metaclass === 'LiteralBoolean')
    return { ...identity, text: createSyntheticOcl(specification, getPropertyText(specification, 'value') ?? 'false') };
  if (metaclass === 'LiteralString')
    return { ...identity, text: getPropertyOcl(specification, 'value'), mayBeProse: true };
  const text = findOclText(specification);
  if (text) return { ...identity, text, mayBeProse: isLanguageRequired && !getLanguages(specification).some(Boolean) };
  return { ...identity, language: getLanguages(specification).find((language) => !/^OCL|^$/i.test(language)) };
}

/**
 * Splits `text` at headers such as `inv name:`, and returns one constraint for each OCL expression. If there is no
 * expression, returns a single constraint without a `body`.
 */
export function createConstraints({ name, location, text, language, mayBeProse }: ConstraintText): ClauseConstraint[] {
  const clauses = text ? splitClauses(text) : [];
  if (clauses.length === 0) return [{ name, location, language }];
  return clauses.map(({ label, ...clause }, index) => {
    const sharedName = name ?? label;
    return {
      ...clause,
      location,
      name:
        clauses.length === 1
          ? (name ?? clause.name ?? label)
          : (clause.name ?? (sharedName && `${sharedName}${index + 1}`)),
      tentative:
        mayBeProse && !clause.keyword && !/^\s*self\s*(\.\w|->)/.test(maskCommentsAndStrings(clause.body.text)),
    };
  });
}

export function readConstraints(element: XmlElement): ClauseConstraint[] {
  return createConstraints(readConstraintText(element));
}
