import type { Problem } from '../../../../metamodel/support/ocl-error.js';
import { evaluateQuery } from '../../../model/evaluate.js';
import type { Model } from '../../../model/model.js';
import { getCore } from '../../../model/model-core.js';
import { ModelObject, type OclValue } from '../../../model/results.js';
import { createObjectHyperlink, findModelObject, type ObjectHyperlink } from '../objects.js';

const MAX_OBJECTS = 60;
const MAX_TEXT_LENGTH = 5000;
/**
 * Encloses each object ID in the formatted result of a query, so that the IDs can be turned into hyperlinks. NUL occurs
 * nowhere else in that text, because string literals escape control characters.
 */
const ID_DELIMITER = '\0';

export interface QueryResult {
  readonly type: string;
  /** The element count, if the result is a collection. */
  readonly size?: number;
  /** Whether the result is one object or a non-empty collection of objects. */
  readonly hasOnlyObjects: boolean;
  /**
   * The result for display: hyperlinks to the first `MAX_OBJECTS` objects if `hasOnlyObjects`, and otherwise its OCL
   * literal, split into plain text and a hyperlink for each object.
   */
  readonly segments: readonly (string | ObjectHyperlink)[];
  readonly warnings: readonly Problem[];
}

export function runQuery(model: Model, query: string, self?: number): QueryResult {
  const { engine, session, state } = getCore(model);
  const options = { self: findModelObject(state, self) };
  const evaluation = evaluateQuery(engine, session, query, options, (object) =>
    state.has(object) ? ID_DELIMITER + object + ID_DELIMITER : session.getObjectName(object),
  );
  const { type, value, warnings } = evaluation;
  const items: OclValue[] = Array.isArray(value) ? value : [value];
  const size = Array.isArray(value) ? value.length : undefined;
  const hasOnlyObjects = items.length > 0 && items.every((item) => item instanceof ModelObject);
  const createHyperlink = (object: number): ObjectHyperlink => createObjectHyperlink(state, object);
  const segments = hasOnlyObjects
    ? items.slice(0, MAX_OBJECTS).map((item) => createHyperlink(ModelObject.locate(item).id))
    : splitLiteral(evaluation.text, createHyperlink);
  return { type, size, hasOnlyObjects, segments, warnings };
}

/**
 * Splits the first `MAX_TEXT_LENGTH` characters of `text` into plain text and a hyperlink for each object ID that is
 * enclosed in `ID_DELIMITER`.
 */
function splitLiteral(
  text: string,
  createHyperlink: (object: number) => ObjectHyperlink,
): (string | ObjectHyperlink)[] {
  const parts = text.slice(0, MAX_TEXT_LENGTH).split(ID_DELIMITER);
  const endsInsideId = parts.length % 2 === 0;
  const segments = (endsInsideId ? parts.slice(0, -1) : parts).map((part, index) =>
    index % 2 === 0 ? part : createHyperlink(Number(part)),
  );
  return text.length > MAX_TEXT_LENGTH ? [...segments, '…'] : segments;
}
