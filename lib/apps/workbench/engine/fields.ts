// Converts between attribute values and the text of their input fields.
import { isMany, type Feature } from '../../../../metamodel/elements.js';
import { createValueParser, formatValue } from '../../../../metamodel/identity/lexical-values.js';
import type { State } from '../../../../metamodel/state/state.js';
import { OclError } from '../../../../metamodel/support/ocl-error.js';
import { quoteTruncated } from '../../../../metamodel/support/text-formatting.js';
import type { Value } from '../../../../metamodel/values.js';
import type { Model } from '../../../model/model.js';
import type { ModelObject } from '../../../model/results.js';
import { formatAttributeValues } from '../objects.js';

/** The input field for an attribute: a choice of literals, the lexical form used in files, or an OCL expression. */
export interface Field {
  readonly text: string | null;
  readonly choices?: readonly (string | null)[];
  readonly isOcl?: boolean;
}

/** Builds the form input for editing the attribute `feature`, prefilled with its current `values`. */
export function buildField(state: State, feature: Feature, values: readonly Value[]): Field {
  const { type, nullable } = feature;
  const buildOclField = (): Field => ({ text: formatAttributeValues(state, feature, values), isOcl: true });
  if (isMany(feature) || (type?.kind !== 'datatype' && type?.kind !== 'enumeration')) return buildOclField();
  const text = values.length > 0 ? formatValue(type, values[0]) : null;
  const buildChoiceField = (literals: string[]): Field => ({
    text,
    choices: nullable || text === null ? [null, ...literals] : literals,
  });
  if (type.kind === 'enumeration') return buildChoiceField(type.literals.map((literal) => literal.text));
  if (type.primitive === 'Boolean') return buildChoiceField(['true', 'false']);
  // Use an OCL string literal for an empty or multi-line string: a plain single-line field would drop the line breaks,
  // and could not distinguish the empty string from null.
  return text === '' || /[\r\n]/.test(text ?? '') ? buildOclField() : { text };
}

/**
 * Converts the text of an input field to the value to assign to `feature` in `Model.edit`. An empty field gives
 * `undefined`, which unsets the feature.
 */
export function parseField(model: Model, feature: Feature, { text, isOcl }: Field, self?: ModelObject): unknown {
  if (text === null) return undefined;
  if (isOcl) {
    const { value } = model.evaluate(text, { self });
    if (value === undefined) throw new OclError({ message: 'The expression gives invalid.' });
    return value;
  }
  const type = feature.type!;
  const value =
    type.kind === 'enumeration'
      ? type.literals.find((literal) => literal.text === text)?.name
      : createValueParser(type)(text);
  if (value !== undefined) return value;
  throw new OclError({
    message: `${quoteTruncated(text)} is not a value of ${'name' in type ? type.name : 'this type'}.`,
  });
}
