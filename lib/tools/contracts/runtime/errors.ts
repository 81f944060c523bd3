// The error classes of the contract runtime, message formatting and argument validation.
import { OclError } from '../../../../metamodel/support/ocl-error.js';
import type { ContractFailure, RuleKind } from './api.js';

const MAX_PROPERTY_COUNT = 4;
const MAX_STRING_LENGTH = 40;

function formatPrimitive(value: unknown): string {
  if (typeof value !== 'string') return typeof value === 'bigint' ? `${value}n` : String(value);
  return JSON.stringify(value.length > MAX_STRING_LENGTH ? `${value.slice(0, MAX_STRING_LENGTH)}…` : value);
}

/**
 * Formats `value` for a message without calling its getters or methods, because the object may be in an invalid state.
 */
export function describeValue(value: unknown): string {
  if (typeof value === 'function') return 'a function';
  if (typeof value !== 'object' || value === null) return formatPrimitive(value);
  if (Array.isArray(value)) return 'an array';
  const name: unknown = Object.getPrototypeOf(value)?.constructor?.name;
  const parts: string[] = [];
  for (const key of Object.keys(value)) {
    const propertyValue: unknown = Object.getOwnPropertyDescriptor(value, key)!.value;
    if (!['string', 'number', 'bigint', 'boolean'].includes(typeof propertyValue)) continue;
    if (parts.length === MAX_PROPERTY_COUNT) {
      parts.push('…');
      break;
    }
    parts.push(`${/^[\w$]+$/.test(key) ? key : formatPrimitive(key)}: ${formatPrimitive(propertyValue)}`);
  }
  const prefix = typeof name === 'string' && name && name !== 'Object' ? `${name} ` : '';
  return parts.length > 0 ? `${prefix}{ ${parts.join(', ')} }` : `${prefix}{…}`;
}

export const KIND_NAMES: Readonly<Record<RuleKind, string>> = {
  inv: 'Invariant',
  pre: 'Precondition',
  post: 'Postcondition',
  init: 'Initial value',
  derive: 'Derivation',
  body: 'Body',
};

export function formatFailure(failure: ContractFailure): string {
  const { kind, constraint, object, when, message, file, line, source } = failure;
  const location = file === undefined ? '' : `${file}:${line}: `;
  const subject = when ? `${describeValue(object)} ${when}` : describeValue(object);
  return `${KIND_NAMES[kind]} ${constraint} fails for ${subject}. ${message}\n  ${location}${source}`;
}

/** Thrown when a rule with severity `error` is violated and no `onViolation` handler is configured. */
export class ContractViolation extends Error {
  /** Always `'ContractViolation'`. */
  override readonly name = 'ContractViolation';
  /** The name of the violated rule. */
  readonly constraint: string;
  /** The kind of the violated rule. */
  readonly kind: RuleKind;
  /** The object that violated the rule. */
  readonly object: object;

  /** @param violation - The details of the violation. */
  constructor(readonly violation: ContractFailure) {
    super(formatFailure(violation), 'cause' in violation ? { cause: violation.cause } : undefined);
    this.constraint = violation.constraint;
    this.kind = violation.kind;
    this.object = violation.object;
  }
}

/** Thrown when the contracts are misconfigured or used incorrectly. It is never passed to the `onViolation` handler. */
export class SetupError extends Error {
  /** Always `'SetupError'`. */
  override readonly name = 'SetupError';

  /**
   * Creates a copy of this error that names the affected rule.
   * @param constraint - The name of the rule that cannot be checked.
   * @returns The new error.
   */
  addConstraintName(constraint: string): SetupError {
    return new SetupError(`${constraint} cannot be checked. ${this.message}`);
  }
}

/**
 * Aborts the evaluation of a constraint that reads a missing or ill-typed JavaScript value. Yielding `invalid` instead
 * could hide the error, because `invalid or true` is true.
 */
export class UnreadableValueError extends OclError {
  constructor(
    message: string,
    readonly details: Pick<ContractFailure, 'result' | 'property' | 'cause'>,
  ) {
    super({ message });
  }
}

/**
 * Throws a `SetupError` unless `value` is an object with only `allowedKeys`, since a misspelled key could silently skip
 * a check. `keyKind` names the keys in the message, such as `setting`.
 */
export function assertKnownKeys(value: unknown, keyKind: string, allowedKeys: readonly string[]): void {
  if (typeof value !== 'object' || value === null) {
    throw new SetupError(`Expected an object with any of ${allowedKeys.join(', ')}, but got ${describeValue(value)}.`);
  }
  const unknownKey = Object.keys(value).find((name) => !allowedKeys.includes(name));
  if (unknownKey !== undefined)
    throw new SetupError(`There is no ${keyKind} '${unknownKey}'. Use ${allowedKeys.join(', ')}.`);
}

export function assertOptionalFunction(value: unknown, subject: string): void {
  if (value === undefined || typeof value === 'function') return;
  throw new SetupError(`${subject} must be a function, not ${describeValue(value)}.`);
}
