// Checks the invariants of a USE `dataType` (a structured value type) on every attribute value of that type.
import { conforms } from '../../../metamodel/conformance.js';
import type { StructuredType, Type } from '../../../metamodel/elements.js';
import { createCollectionType } from '../../../metamodel/types.js';
import {
  buildCall,
  buildCast,
  buildIf,
  buildIteration,
  buildLet,
  buildTypeTest,
  buildVariableRead,
  NULL,
} from '../../ocl/type-checker/builders.js';
import { computeOnce } from '../../ocl/type-checker/routines.js';
import type { Expr } from '../../ocl/type-checker/typed-tree.js';
import { checkElementBody, quantifyBody, type ConstraintSource } from './clauses.js';
import type { ConstraintRegistry } from './constraint-registry.js';

/**
 * Adds the invariant `text` of the data type `type`. Each attribute that can hold values of `type` (directly, in a
 * collection, or as a part of a tuple or of another data type's value) gets a class invariant that checks `text` on all
 * those values.
 */
export function addDataTypeInvariant(registry: ConstraintRegistry, type: StructuredType, text: ConstraintSource): void {
  const value = { name: 'self', type };
  const getValueBody = computeOnce(() => checkElementBody(text, value));
  const features = registry.metamodel.features.filter((feature) => feature.type && canContain(feature.type, type));
  for (const feature of features) {
    const context = feature.owner;
    const self = { name: 'self', type: context };
    const getTypedBody = computeOnce(() => {
      const featureValue = registry.members.buildFeatureValue(buildVariableRead(self), feature);
      return quantifyBody(getValueBody(), value, buildContainedValues(featureValue, type));
    });
    const name = registry.createRuleName(context, 'inv', text.name, feature.name);
    registry.invariants.push({ name, context, self, getTypedBody, source: text.body.source, location: text.location });
  }
}

/** Whether a value of the static `type` can be an instance of `target`. */
function canBeInstance(type: Type, target: StructuredType): boolean {
  if (type.kind === 'any') return true;
  return type.kind === 'tuple' && !!type.definition && (conforms(type, target) || conforms(target, type));
}

function canContain(type: Type, target: StructuredType): boolean {
  if (type.kind === 'collection') return canContain(type.element, target);
  if (canBeInstance(type, target)) return true;
  return type.kind === 'tuple' && type.parts.some((part) => canContain(part.type, target));
}

/** Builds the Bag of the instances of `target` that `container` is or contains. */
function buildContainedValues(container: Expr, target: StructuredType): Expr {
  const buildBag = (...elements: Expr[]): Expr => {
    return {
      kind: 'collection',
      parts: elements.map((first) => ({ first })),
      type: createCollectionType('Bag', target),
    };
  };
  const buildForNonNull = (value: Expr): Expr => {
    const { type } = value;
    if (type.kind === 'collection')
      return buildIteration('collect', buildCall('asBag', value), (element) => buildContainedValues(element, target));
    const partValues = (type.kind === 'tuple' ? type.parts : []).flatMap((part, index) =>
      canContain(part.type, target)
        ? [buildContainedValues({ kind: 'part', source: value, index, type: part.type }, target)]
        : [],
    );
    const ownValue = canBeInstance(type, target)
      ? buildIf(buildTypeTest(value, target), buildBag(buildCast(value, target)), buildBag())
      : buildBag();
    return partValues.reduce((all, values) => buildCall('union', all, values), ownValue);
  };
  return buildLet(container, (value) => buildIf(buildCall('=', value, NULL), buildBag(), buildForNonNull(value)));
}
