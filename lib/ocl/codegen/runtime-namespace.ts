// Re-exports the runtime library for `import * as runtime`, through which the compiler looks up functions by name.
// Importing runtime/index.ts itself that way would stop bundlers from dropping its unused exports in applications.
export * from '../runtime/index.js';
