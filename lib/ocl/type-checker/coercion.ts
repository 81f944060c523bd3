// Assignability rules, and coercion of values to a declared type.
import { conforms, findPresumedClass, mapLeafTypes, widenToExactReals } from '../../../metamodel/conformance.js';
import type { Type } from '../../../metamodel/elements.js';
import { INTEGER, REAL } from '../../../metamodel/types.js';
import { buildCall, buildCast, buildConversion, buildIf, buildLet, NULL } from './builders.js';
import type { Expr } from './typed-tree.js';

/** Whether a value of `type` can be assigned to `declared`. A declared Real accepts any number, including decimals. */
export function isAssignable(type: Type, declared: Type): boolean {
  return isConvertible(
    mapLeafTypes(type, (leaf) => findPresumedClass(leaf) ?? leaf),
    declared,
  );
}

function isConvertible(type: Type, declared: Type): boolean {
  return conforms(type, declared) || conforms(type, widenToExactReals(declared));
}

/**
 * Returns the type for a value declared as `declared` whose expression has type `actual`. This is `declared`, except
 * where an Integer or decimal is assigned to a Real, as in `let x : Real = 1`: Real then becomes `EXACT_REAL`, which is
 * not rounded to a double.
 */
export function refineDeclaredType(declared: Type, actual: Type): Type {
  const withoutIntegers = mapLeafTypes(actual, (leaf) => (leaf === INTEGER ? widenToExactReals(REAL) : leaf));
  return conforms(withoutIntegers, declared) ? declared : widenToExactReals(declared);
}

/**
 * Converts `value` to `declared`, with a run-time cast if it is not assignable. As in Eclipse, any collection or single
 * value is accepted for a collection type.
 */
export function coerceToType(value: Expr, declared: Type): Expr {
  if (isConvertible(value.type, declared)) return buildConversion(value, declared);
  if (declared.kind !== 'collection' || value.type.kind === 'any') return buildCast(value, declared);
  const collection = value.type.kind === 'collection' ? value : buildCall('oclAsSet', value);
  const kind = declared.collection;
  if (kind === 'Collection') return buildCast(collection, declared);
  return buildCast(
    buildLet(collection, (shared) => buildIf(buildCall('=', shared, NULL), NULL, buildCall(`as${kind}`, shared))),
    declared,
  );
}
