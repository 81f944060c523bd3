// EMF and Eclipse's Classic OCL treat an EMap as a list of entries, whereas Eclipse's Pivot OCL treats it as a Map. To
// accept both styles, the type checker picks the view that fits each operation call on an EMap.
import { conforms } from '../../../metamodel/conformance.js';
import { findFeature } from '../../../metamodel/ecore/view.js';
import type { MapType, Type } from '../../../metamodel/elements.js';
import { tryOrUndefined } from '../../../metamodel/support/ocl-error.js';
import { buildIteration, buildMap, buildMapEntry } from './builders.js';
import type { Scope } from './scope.js';
import type { Expr } from './typed-tree.js';

/**
 * Converts `entries` to an OCL Map if it is a collection of EMap entries, and otherwise returns `undefined`. A Sequence
 * is never converted, so that `at` on `details->asSequence()` still takes a position, not a key.
 */
export function tryConvertEMap(entries: Expr, { context: { members } }: Scope): Expr | undefined {
  if (entries.type.kind !== 'collection' || entries.type.collection === 'Sequence') return undefined;
  const { element } = entries.type;
  if (element.kind !== 'class' || !element.mapEntry) return undefined;
  const [key, value] = ['key', 'value'].map((name) => findFeature(element, name));
  if (!key || !value) return undefined;
  return buildMap(
    buildIteration('collectNested', entries, (mapEntry) =>
      buildMapEntry(members.buildFeatureValue(mapEntry, key), members.buildFeatureValue(mapEntry, value)),
    ),
  );
}

const getElementType = (type: Type): Type => (type.kind === 'collection' ? type.element : type);

/** Converts `source` to a Map if it is an EMap and `argument` has the key type, as in `details->at('name')`. */
export function adaptKeyedSource(source: Expr, argument: Expr | undefined, scope: Scope): Expr {
  const map = argument && tryConvertEMap(source, scope);
  if (!map) return source;
  const argumentType = getElementType(argument.type);
  return conforms(argumentType, (map.type as MapType).key) && !conforms(argumentType, getElementType(source.type))
    ? map
    : source;
}

const MAX_RETRIED_DEPTH = 4;

/**
 * Type-checks an iteration over `source` by calling `check`. If `source` is an EMap, the iterator variable ranges over
 * its entries. If that gives an error or a warning and ranging over its keys does not, the keys are used, as in
 * `details->exists(k | k = 'name')`.
 */
export function checkEntryOrKeyIteration(source: Expr, scope: Scope, check: (source: Expr) => Expr): Expr {
  const map = scope.context.dialect.name === 'standard' ? tryConvertEMap(source, scope) : undefined;
  if (!map) return check(source);
  const { warnings } = scope.context;
  const [warningCount, { depth }] = [warnings.length, scope.depthCounters];
  const tryCheck = (elements: Expr): Expr | undefined => {
    const result = tryOrUndefined(() => check(elements));
    scope.depthCounters.depth = depth;
    return warnings.splice(warningCount).length === 0 ? result : undefined;
  };
  // The iterator variable over an EMap may stand for an entry or a key, so the body is type-checked with each in turn.
  // For nested iterations that takes exponential time, so from the nesting depth `MAX_RETRIED_DEPTH` on, assume an
  // entry.
  if (scope.depthCounters.emapDepth >= MAX_RETRIED_DEPTH) return check(source);
  scope.depthCounters.emapDepth++;
  try {
    return tryCheck(source) ?? tryCheck(map) ?? check(source);
  } finally {
    scope.depthCounters.emapDepth--;
  }
}
