// Helpers that generate OCL text for the derived features and operations of the built-in UML metamodel.

/** Returns OCL for the value of `expression` if it is a `type`, and otherwise null. */
export function formatCast(expression: string, type: string): string {
  return `(let candidate = ${expression} in if candidate <> null and candidate.oclIsKindOf(${type}) then candidate.oclAsType(${type}) else null endif)`;
}

/** Returns OCL for the first element of `collection`, or null if it is empty. */
export function formatFirst(collection: string): string {
  return `(let candidates = ${collection}->asSequence() in if candidates->isEmpty() then null else candidates->first() endif)`;
}

/** Quotes `text` as an OCL string literal. Prefixing the result with `_` gives an escaped identifier: `_'context'`. */
export function quoteString(text: string): string {
  return `'${text.replace(/['\\]/g, '\\$&').replace(/\r/g, '\\r').replace(/\n/g, '\\n')}'`;
}
