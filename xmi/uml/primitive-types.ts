// The primitive types of UML, and those of the Java, Ecore and XML type libraries that UML tools provide.
import type { DataType, Primitive } from '../../metamodel/elements.js';
import { splitHref } from '../../metamodel/identity/uri.js';
import { BOOLEAN, INTEGER, REAL, STRING, UNLIMITED_NATURAL } from '../../metamodel/types.js';

export const UML_PRIMITIVE_TYPES: ReadonlyMap<string, DataType> = new Map(
  [BOOLEAN, INTEGER, REAL, STRING, UNLIMITED_NATURAL].map((type) => [type.name, type]),
);

const PRIMITIVE_NAME_PATTERNS: [Primitive, RegExp][] = [
  ['Boolean', /^e?bool(ean)?(object)?$/i],
  ['Integer', /^e?(unsigned ?)?(int|integer|long|short|byte|biginteger)(object)?$/i],
  ['Real', /^e?(real|double|float|decimal|bigdecimal)(object)?$/i],
  ['String', /^e?(string|char|character)(object)?$/i],
  ['UnlimitedNatural', /^unlimitednatural$/i],
];

/** Returns the OCL primitive for a data type called `name`, if the name is recognized. */
export function findPrimitiveByName(name: string): Primitive | undefined {
  return PRIMITIVE_NAME_PATTERNS.find(([, pattern]) => pattern.test(name))?.[0];
}

/** Returns whether `reference` points into a library bundled with a UML tool, as opposed to a user's file. */
export function isLibraryReference(reference: string): boolean {
  return /^(pathmap:|https?:)|(^|\/)(UML_Standard_Profile\.\w+|\w*PrimitiveTypes(\.library)?\.\w+)#/.test(reference);
}

/** Returns the type name at the end of `reference`: `String` for `#//String` or `#test-datatypes-String`. */
export function getReferencedTypeName(reference: string): string {
  return splitHref(reference)
    .fragment.split(/[/:.-]/)
    .at(-1)!;
}
