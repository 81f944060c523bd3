// Calls a plugin's JavaScript function from OCL: converts the arguments, checks the type of the result, and reports an
// exception with its file and line in the plugin.
import { host } from '#host';
import type { Type, TypedElement } from '../../../metamodel/elements.js';
import type { ObjectId } from '../../../metamodel/state/pages.js';
import { createProblem } from '../../../metamodel/support/diagnostics.js';
import { formatPosition, tryOrUndefined, type Problem } from '../../../metamodel/support/ocl-error.js';
import { formatType } from '../../../metamodel/types.js';
import { BoxedObject, Collection, type Value } from '../../../metamodel/values.js';
import { HostFunctionError } from '../../engine/constraints/host-routine.js';
import { mapStoredValue } from '../../engine/state-matching/stored-values.js';
import { createDiskFile, readSource } from '../../io/loading/input-file.js';
import type { CompiledFunction } from '../../ocl/codegen/compilation-unit.js';
import { isStackOverflow } from '../../ocl/runtime/deep-recursion.js';
import { formatRoutineName } from '../../ocl/type-checker/routines.js';
import type { Routine } from '../../ocl/type-checker/typed-tree.js';
import { convertToType, formatInput } from '../edit/input-values.js';
import type { SessionViews } from './object-views.js';
import type { PluginFunction, PluginObject } from './plugin.js';

export interface PluginMember {
  readonly routine: Routine;
  /** The metamodel feature or operation that the plugin implements. Undefined for an operation declared only in OCL. */
  readonly declaration?: TypedElement;
  /** The key under which the plugin lists the function `compute`, such as `Plant::load`. */
  readonly key: string;
  readonly compute: PluginFunction;
  readonly pluginName?: string;
}

type StackPosition = Required<Pick<Problem, 'file' | 'line' | 'column'>>;

/** Returns the innermost position in the stack trace of `error` that is in the file of the plugin's function. */
function findThrowPosition(error: unknown, pluginName?: string): StackPosition | undefined {
  const lines = error instanceof Error ? (error.stack?.split('\n') ?? []) : [];
  const callerIndex = lines.findIndex((line) => /^\s*at /.test(line) && line.includes(callPluginFunction.name));
  const positions = lines.slice(0, callerIndex < 0 ? undefined : callerIndex).flatMap((text) => {
    const [, file, line, column] = /^\s*at (?:.*? \()?(?!node:)(.+):(\d+):(\d+)\)?$/.exec(text) ?? [];
    return file && !file.includes('(node:') ? [{ file, line: Number(line), column: Number(column) }] : [];
  });
  const position = positions.find(({ file }) => file === positions.at(-1)!.file);
  if (!position) return undefined;
  const path = position.file.startsWith('file:') ? decodeURIComponent(new URL(position.file).pathname) : position.file;
  const isPluginFile = pluginName !== undefined && path.endsWith(pluginName.replace(/^(\.\.?\/)+/, '/'));
  return { ...position, file: isPluginFile ? pluginName : path };
}

/**
 * Creates a diagnostic that points into the plugin's source file: at the string literal `key`, such as `'Plant::load'`,
 * or else at the source text of the function `compute`.
 */
function createMemberProblem({ pluginName, key, compute }: PluginMember, message: string): Problem {
  if (pluginName === undefined) return { message };
  const uri = host.toUri(pluginName);
  const status = host.getStatus(uri);
  const source =
    status?.kind === 'file' && tryOrUndefined(() => readSource(createDiskFile(pluginName, uri, status.size)));
  if (!source) return { file: pluginName, message };
  const offset = [`'${key}'`, `"${key}"`, String(compute)]
    .map((text) => source.text.indexOf(text))
    .find((index) => index >= 0);
  return offset === undefined ? { file: pluginName, message } : createProblem({ source, offset }, message);
}

function callPluginFunction(member: PluginMember, views: SessionViews, self: ObjectId, parameters: unknown[]): unknown {
  const { compute, routine, pluginName } = member;
  let result: unknown;
  try {
    result = compute(views.getView(self) as unknown as PluginObject, ...parameters);
  } catch (error) {
    if (!views.readFailure) {
      // Rethrow a stack overflow unwrapped. runtime/deep-recursion.ts must recognize it in order to continue a deep OCL
      // recursion, by repeating the call from an empty stack.
      if (isStackOverflow(error)) throw error;
      const position = findThrowPosition(error, pluginName) ?? { file: pluginName };
      const origin = position.file ? ` at ${formatPosition(position)}` : '';
      const cause = error instanceof Error ? `${error.name}: ${error.message}` : formatInput(error, views);
      const message = `${formatRoutineName(routine)} threw for ${views.session.getObjectName(self)}${origin}: ${cause}`;
      throw new HostFunctionError({ ...position, message });
    }
  }
  const { readFailure } = views;
  views.readFailure = undefined;
  if (readFailure) throw readFailure.error;
  return result;
}

/**
 * Converts the `result` of a plugin function to an OCL value. Returns `undefined` if it does not conform to the type of
 * the feature or operation that the function implements.
 */
function convertResult(
  result: unknown,
  { routine: { type }, declaration }: PluginMember,
  views: SessionViews,
): Value | undefined {
  const declaredType = declaration?.type;
  const isJavaPrimitive = declaredType?.kind === 'datatype' && declaredType.zero !== undefined;
  if (result === null) return type.kind === 'collection' || isJavaPrimitive ? undefined : null;
  // Accept `undefined` as null for an optional object result, because `Array.prototype.find` returns it for no match.
  if (result === undefined) return type.kind === 'class' && !declaration?.lower ? null : undefined;
  const value = convertToType(result, type, views);
  const holdsNullObject = value instanceof Collection && declaredType?.kind === 'class' && value.items.includes(null);
  return holdsNullObject ? undefined : value;
}

function formatResult(result: unknown, type: Type, views: SessionViews): string {
  if (!Array.isArray(result) || type.kind !== 'collection') return formatInput(result, views);
  const index = result.findIndex((element) => (convertToType(element, type.element, views) ?? null) === null);
  return `an array with ${formatInput(result[index], views)} at index ${index}`;
}

export function linkPluginMember(member: PluginMember, views: SessionViews): CompiledFunction {
  const { routine } = member;
  const toParameter = (value: Value, index: number): unknown => {
    const { type } = routine.parameters[index];
    const mapObject = (id: ObjectId): Value => new BoxedObject(id);
    return views.toPluginValue(type.kind === 'any' ? value : mapStoredValue(value, type, { mapObject }));
  };
  return (self, ...operands) => {
    const result = callPluginFunction(member, views, self as ObjectId, operands.map(toParameter));
    const value = convertResult(result, member, views);
    if (value !== undefined) return value;
    const expected = `${formatRoutineName(routine)} must be ${formatType(routine.type)}`;
    const actual = `${formatResult(result, routine.type, views)} for ${views.session.getObjectName(self as ObjectId)}`;
    throw new HostFunctionError(createMemberProblem(member, `${expected}, but the plugin returned ${actual}.`));
  };
}
