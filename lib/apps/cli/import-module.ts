// Wraps `import()`. This file is built separately from the CLI bundle, because that bundle runs as a cached
// `vm.Script`, in which `import()` is not available.
export function importModule(url: string): Promise<{ default?: unknown }> {
  return import(url);
}
