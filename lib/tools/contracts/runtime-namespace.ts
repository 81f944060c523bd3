// Re-exports the contract runtime library for the compiler's `import * as runtime`. Importing `runtime/index.js` that
// way directly would put a namespace object with all its exports into the built library, which prevents tree shaking in
// users' bundles.
export * from './runtime/index.js';
