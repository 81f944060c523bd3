import { isMany, type Feature } from '../../../metamodel/elements.js';
import { INTEGER, INVALID } from '../../../metamodel/types.js';
import {
  buildCall,
  buildExtent,
  buildFeatureRead,
  buildIf,
  buildIteration,
  buildLet,
  buildLiteral,
  buildVariableRead,
  ensureOrdered,
  NULL,
} from '../../ocl/type-checker/builders.js';
import { coerceToType } from '../../ocl/type-checker/coercion.js';
import { buildInvocation, createRoutine } from '../../ocl/type-checker/routines.js';
import type { Expr, Routine } from '../../ocl/type-checker/typed-tree.js';
import type { Signature } from './clauses.js';

/**
 * Creates the derivation of a static attribute that is not a constant. A UML file can store its value only in the slots
 * of individual objects, so the result is the value that those slots share, `defaultValue` if no slot has a value, or
 * invalid if two slots differ.
 */
export function createStaticAttributeRoutine(feature: Feature, signature: Signature, defaultValue?: Routine): Routine {
  return createRoutine(signature, ({ self, type }) => {
    const slots = buildIteration('collectNested', buildExtent(feature.owner), (object) =>
      buildFeatureRead(object, feature),
    );
    const values = buildIteration('reject', slots, (value) =>
      isMany(feature) ? buildCall('isEmpty', value) : buildCall('=', value, NULL),
    );
    const noValue: Expr = isMany(feature) ? { kind: 'collection', parts: [], type } : NULL;
    const fallback = defaultValue ? buildInvocation(defaultValue, buildVariableRead(self), []) : noValue;
    return buildLet(ensureOrdered(buildCall('asSet', values)), (distinct) => {
      const isConsistent = buildCall('=', buildCall('size', distinct), buildLiteral(1, INTEGER));
      const value = buildIf(isConsistent, buildCall('first', distinct), buildLiteral(undefined, INVALID));
      return coerceToType(buildIf(buildCall('isEmpty', distinct), fallback, value), type);
    });
  });
}
