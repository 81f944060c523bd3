// Lets preconditions and postconditions see the default value of a JavaScript parameter for which a call passes no
// argument.
import type { AnyFunction } from './api.js';
import { SetupError } from './errors.js';
import type { Monitor } from './monitor.js';

/**
 * Stands for an omitted argument whose default value only the method itself can compute, as in `f(id = nextId())`. A
 * constraint that reads it throws a `SetupError`.
 */
export class UnknownArgument {
  constructor(private readonly parameterName: string) {}

  createError(): SetupError {
    return new SetupError(
      `The call omits ${this.parameterName}, whose default value only the method can compute. ` +
        `Pass the argument, or configure({ defaults: { '${this.parameterName}': (object) => value } }).`,
    );
  }
}

/**
 * Tokenizes a JavaScript parameter list. Matches a comment, a string literal, a run of characters other than quotes,
 * slashes, commas and brackets, or any single character.
 */
const TOKEN = /\/\*[^]*?\*\/|\/\/.*|(["'`])(?:\\[^]|(?!\1)[^\\])*\1|[^"'`/,()[\]{}]+|[^]/g;
/** The values of the keyword literals in a parameter initializer, including the minified forms `!0` and `!1`. */
const NAMED_LITERALS: ReadonlyMap<string, unknown> = new Map([
  ['true', true],
  ['!0', true],
  ['false', false],
  ['!1', false],
  ['null', null],
]);

/** Returns the text of each parameter, without comments, from `source`, the source text of a function. */
function splitParameters(source: string): string[] {
  const parameters = [''];
  let depth = 0;
  for (const [token] of source.slice(source.indexOf('(') + 1).matchAll(TOKEN)) {
    if ('([{'.includes(token)) depth++;
    else if (')]}'.includes(token) && depth-- === 0) break;
    if (token === ',' && depth === 0) parameters.push('');
    else if (!/^\/[*/]/.test(token)) parameters[parameters.length - 1] += token;
  }
  return parameters.map((parameter) => parameter.trim());
}

/** Computes the default value of a parameter from the receiver and the arguments of a call. */
type DefaultSupplier = (receiver: object, args: readonly unknown[]) => unknown;

/**
 * Returns a function that computes the parameter default `text`, if that is a literal or a path such as `this.limit`.
 * Returns `undefined` for any other expression, which only the method itself can evaluate.
 */
function parseInitializer(text: string): DefaultSupplier | undefined {
  if (NAMED_LITERALS.has(text)) return () => NAMED_LITERALS.get(text);
  if (/^-?\d+n$/.test(text)) return () => BigInt(text.slice(0, -1));
  if (/^-?[\d.]/.test(text) && Number.isFinite(Number(text))) return () => Number(text);
  if (text === '[]') return () => [];
  if (/^this(\.[\w$]+)*$/.test(text)) {
    const path = text.split('.').slice(1);
    return (receiver) => path.reduce((value, key) => value[key as keyof object], receiver);
  }
  const content = /^(["'])((?:(?!\1)[^\\])*)\1$/.exec(text)?.[2];
  return content === undefined ? undefined : () => content;
}

/**
 * Returns, for each parameter of `method`, a function that computes its default value, or `undefined` if it has none.
 * `parameterNames` are the `Class::operation::parameter` keys under which the user can supply defaults with
 * `configure`.
 */
export function createDefaultSuppliers(
  monitor: Monitor,
  method: AnyFunction,
  parameterNames: readonly string[],
): (DefaultSupplier | undefined)[] {
  const source = Function.prototype.toString.call(method);
  const parameters = splitParameters(source);
  // A rest parameter, a use of `arguments` (as in code compiled to ES5) or native code means that `method` may have
  // default values that its parameter list does not show.
  const hidesDefaults = parameters.at(-1)!.startsWith('...') || /\barguments\b|\[native code\]/.test(source);
  return parameterNames.map((name, index) => {
    if (index < method.length || !(hidesDefaults || parameters[index]?.includes('='))) return undefined;
    const parsedSupplier = parseInitializer(/^[^=[{]+=([^]*)$/.exec(parameters[index] ?? '')?.[1].trim() ?? '');
    return (receiver, args) => {
      const getDefault = monitor.findDefaultGetter(name);
      if (getDefault) return getDefault(receiver, ...args);
      return parsedSupplier ? parsedSupplier(receiver, args) : new UnknownArgument(name);
    };
  });
}

/**
 * Returns `wrap(method)`, the method with its contract checks, preceded by a step that replaces each `undefined`
 * argument with its default value from `suppliers`. The constraints and `method` both receive that value, so it is
 * computed only once.
 */
export function wrapWithDefaults(
  method: AnyFunction,
  suppliers: readonly (DefaultSupplier | undefined)[],
  wrap: (method: AnyFunction) => AnyFunction,
): AnyFunction {
  if (suppliers.every((supplier) => supplier === undefined)) return wrap(method);
  // If only `method` can compute a parameter's default, the constraints must receive an `UnknownArgument` placeholder
  // for it, while `method` must receive `undefined`. So `wrapper`, which checks the constraints, is called with the
  // arguments for the constraints, followed by one array that holds the arguments for `method`.
  const wrapper = wrap(function (this: unknown, ...args: unknown[]) {
    return method.apply(this, args.at(-1) as unknown[]);
  });
  return function (this: object, ...args: unknown[]) {
    const ruleArguments = suppliers.map((supplier, index) => {
      if (args[index] !== undefined) return args[index];
      const value = supplier?.(this, args);
      if (value !== undefined && !(value instanceof UnknownArgument)) args[index] = value;
      return value;
    });
    return wrapper.call(this, ...ruleArguments, args);
  };
}
