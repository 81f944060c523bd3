// The runtime library: every function that generated code calls. It does not depend on the parser or the compiler.
export { conforms } from '../../../metamodel/conformance.js';
export { BoxedObject, Collection, MapValue, Tuple } from '../../../metamodel/values.js';
export * from './collections.js';
export * from './deep-recursion.js';
export * from './dynamic-types.js';
export * from './element-index.js';
export * from './equality.js';
export * from './errors.js';
export * from './formatting.js';
export * from './in-place-updates.js';
export * from './java-regex.js';
export * from './maps.js';
export * from './membership.js';
export * from './memo-table.js';
export * from './memory-limits.js';
export * from './numbers.js';
export * from './ordering.js';
export * from './strings.js';
