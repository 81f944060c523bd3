// Compares the result of evaluating a benchmark case's OCL with the result that the case expects.
import { findObject } from '../../../metamodel/identity/object-names.js';
import type { ObjectId } from '../../../metamodel/state/pages.js';
import { collectErrors } from '../../../metamodel/support/ocl-error.js';
import type { Outcome } from '../../../metamodel/values.js';
import type { Session } from '../../engine/evaluation/session.js';
import { formatCount } from '../../engine/reporting/text-formatting.js';
import { formatLiteral } from '../../ocl/runtime/formatting.js';
import type { Violations } from './cases.js';
import { canonicalizeLiteral, canonicalizeType } from './literals.js';

export interface Verdict {
  readonly passed: boolean;
  readonly expected: string;
  readonly actual: string;
}

export function compareValue(
  session: Session,
  { value, type }: { value: Outcome; type: string },
  expected: string,
  expectedType?: string,
): Verdict {
  // Replace each object name with the object's internal id before comparing, because the expected text may name an
  // object in several ways (such as its ID attribute or its URI fragment).
  const toObjectKey = (name: string): string => {
    const [object] = [session, session.pre].flatMap(
      (candidateSession) =>
        (candidateSession && collectErrors([], () => findObject(candidateSession.state, name))) ?? [],
    );
    return object === undefined ? `?${name}` : `@${object}`;
  };
  const actual = formatLiteral(value, (object) => `@${object as ObjectId}`);
  const normalizeName = (name: string): string => (name.includes('::') ? name : toObjectKey(name));
  const isSame =
    canonicalizeLiteral(expected, normalizeName) ===
    canonicalizeLiteral(actual, (name) => (name[0] === '@' ? name : normalizeName(name)));
  const appendType = (text: string, typeName?: string): string =>
    expectedType === undefined ? text : `${text} : ${typeName}`;
  return {
    passed: isSame && canonicalizeType(expectedType ?? type) === canonicalizeType(type),
    expected: appendType(expected, expectedType),
    actual: appendType(
      formatLiteral(value, (object) => session.getObjectName(object as ObjectId)),
      type,
    ),
  };
}

export function compareViolations(
  actual: readonly string[],
  expected: Violations,
  getFullName: (name: string) => string = (name) => name,
): Verdict {
  const formatViolations = (violations: Violations): string => {
    if (typeof violations === 'number') return formatCount(violations, 'violation');
    return violations.length > 0 ? `violations [${violations.toSorted().join(', ')}]` : 'no violation';
  };
  const [expectedViolations, actualViolations] =
    typeof expected === 'number' ? [expected, actual.length] : [expected.map(getFullName), actual];
  return {
    passed: formatViolations(expectedViolations) === formatViolations(actualViolations),
    expected: formatViolations(expectedViolations),
    actual: formatViolations(actualViolations),
  };
}
