import { LIMITS } from '../../../metamodel/support/limits.js';
import type { Outcome, Value } from '../../../metamodel/values.js';
import { joinCode, js, quote, type Code } from '../stdlib/code.js';
import { containsNode } from '../type-checker/traversal.js';
import type { Expr, Routine, Variable } from '../type-checker/typed-tree.js';
import { Prelude } from './code-writer.js';
import { createNullableOperand, Emitter, type CodegenTarget } from './emitter.js';
import { emitCallOperands } from './expressions.js';
import * as runtime from './runtime-namespace.js';

export function hasSelfTailCall(routine: Routine, expr: Expr): boolean {
  if (expr.kind === 'if') return hasSelfTailCall(routine, expr.then) || hasSelfTailCall(routine, expr.else);
  if (expr.kind === 'let') return hasSelfTailCall(routine, expr.body);
  return expr.kind === 'invoke' && expr.routine === routine && !expr.atPre;
}

interface TailCallLoop {
  readonly routine: Routine;
  readonly name: string;
  /**
   * The parameter identifiers of a tail-recursive function whose body is emitted as a loop. Each tail call assigns its
   * arguments to them and starts the next iteration.
   */
  readonly parameters: readonly Code[];
  declareParameters(): void;
}

/**
 * Emits `body` as a loop in which each tail call of the function to itself starts the next iteration, in constant stack
 * space. OCL has no `while`, so users often write loops as tail recursion.
 */
export function emitTailCallLoop(
  emitter: Emitter,
  body: Expr,
  { routine, name, parameters, declareParameters }: TailCallLoop,
): void {
  const [label, depth] = [emitter.prelude.createName('calls'), emitter.prelude.createName('depth')];
  const emitTailPosition = (expr: Expr): void => {
    if (!hasSelfTailCall(routine, expr)) emitter.writeLine(js`return ${emitter.emitValue(expr).code};`);
    else if (expr.kind === 'if') {
      emitter.writeBlock(js`if (${emitter.emitNonNull(expr.condition).code})`, () => emitTailPosition(expr.then));
      emitter.writeBlock(js`else`, () => emitTailPosition(expr.else));
    } else if (expr.kind === 'let') {
      emitter.bindVariable(expr.variable, emitter.emitOrInvalid(expr.value));
      emitTailPosition(expr.body);
    } else if (expr.kind === 'invoke') {
      const next = emitCallOperands(emitter, expr).map((code) => emitter.declareConst('next', code));
      parameters.forEach((parameter, index) => emitter.writeLine(js`${parameter} = ${next[index]};`));
      emitter.writeLine(js`continue ${label};`);
    }
  };
  emitter.writeBlock(js`${label}: for (let ${depth} = 0; ${depth} <= ${LIMITS.recursion}; ${depth}++)`, () => {
    declareParameters();
    const failure = emitter.target.dialect.failureValue === 'invalid' ? js`undefined` : js`null`;
    emitter.writeLine(
      js`return ${emitter.catchFailures(() => (emitTailPosition(body), { code: failure }), failure).code};`,
    );
  });
  emitter.writeLine(js`return throwRecursionError(${quote(name)});`);
}

export interface FunctionDefinition {
  readonly name: string;
  /** The function's parameters. The first is assumed to be non-null if it is named `self`; all others may be null. */
  readonly parameters: readonly Variable[];
  readonly body: Expr;
  /**
   * Whether the function may be recursive. If so, `emitRecursionGuard` adds code that prevents a JavaScript stack
   * overflow: it unwinds the stack, evaluates and memoizes a deeply nested call on the emptier stack, and then retries
   * the outer calls.
   */
  readonly mayRecurse?: boolean;
  /**
   * The operation whose body is being compiled, if its tail calls to itself may be compiled to a loop. Omitted if its
   * results are memoized, because a loop would bypass the memo table.
   */
  readonly routine?: Routine;
}

/** The generated JavaScript source of one function, not yet bound to the model state that it will read. */
export interface CompilationUnit {
  /**
   * JavaScript statements that end by returning the function. They can refer to `constants`, to the names in `helpers`,
   * and to `session`, the object that gives access to the model state.
   */
  readonly source: string;
  readonly constants: readonly unknown[];
  /** The names of the functions and classes of the OCL runtime library that `source` uses. */
  readonly helpers: readonly string[];
}

/** A compiled OCL function that is ready to call. It returns `undefined` for OCL's `invalid`. */
export type CompiledFunction = (...operands: Value[]) => Outcome;

export function emitUnit(
  { name, parameters, body, mayRecurse, routine }: FunctionDefinition,
  target: CodegenTarget,
): CompilationUnit {
  const prelude = new Prelude();
  const spansStates =
    target.spansStates || containsNode(body, (node) => ('atPre' in node && node.atPre) || node.kind === 'temporal');
  const emitter = new Emitter(prelude, target, spansStates);
  const functionName = prelude.createName(name.split('::').at(-1)!);
  const names = parameters.map((parameter) => prelude.createName(parameter.name));
  const operands = joinCode(names);
  const declareParameters = (): void =>
    parameters.forEach((parameter, index) => {
      const isSelf = index === 0 && parameter.name === 'self';
      emitter.bindVariable(parameter, { ...createNullableOperand(names[index]), nullable: !isSelf });
    });
  const emitBody = (): void => {
    if (routine && !target.access.emitInvocation && hasSelfTailCall(routine, body))
      return emitTailCallLoop(emitter, body, { routine, name, parameters: names, declareParameters });
    declareParameters();
    emitter.writeLine(js`return ${emitter.emitOrInvalid(body).code};`);
  };
  if (mayRecurse) emitRecursionGuard(emitter, name, functionName, operands, emitBody);
  else emitBody();
  // The parentheses make V8 compile the function eagerly. Without them, V8 would pre-parse it now and parse it again on
  // its first call.
  const header = js`return (function ${functionName}(${operands}) {`;
  const lines = [...prelude.lines, header.source, ...emitter.lines, '});'];
  const source = lines.filter(Boolean).join('\n');
  return { source, constants: prelude.constants, helpers: findUsedExports(source, runtime) };
}

/**
 * Wraps the body of `functionName` in code that lets it recurse deeper than the JavaScript stack allows. The code
 * tracks stack usage and throws when the stack is full. runtime/deep-recursion.ts then runs the interrupted call on an
 * emptier stack and memoizes its result, which the code returns when the call is retried.
 */
export function emitRecursionGuard(
  emitter: Emitter,
  name: string,
  functionName: Code,
  operands: Code,
  emitBody: () => void,
): void {
  emitter.writeLine(js`const memoized = recursionState.results?.get(computeCallKey(${functionName}, [${operands}]));`);
  emitter.writeLine(js`if (memoized) return memoized.outcome;`);
  const [entrySlot, linesBefore] = [emitter.reserveSlot(), emitter.lines.length];
  emitter.writeBlock(js`try`, () => {
    emitter.writeLine(js`if (recursionState.stack < 0) throw recursionState;`);
    emitBody();
  });
  // Estimate the function's stack frame as one 8-byte variable per generated line, plus 400 bytes for the frames of the
  // wrapper functions that memoize and lazily compile a call.
  const frameBytes = Math.min(400 + 8 * (emitter.lines.length - linesBefore), 20_000);
  entrySlot.addLine(js`recursionState.stack -= ${frameBytes};`);
  emitter.writeBlock(js`catch (error)`, () =>
    emitter.writeLine(js`return handleCallError(error, ${quote(name)}, ${functionName}, [${operands}]);`),
  );
  emitter.writeBlock(js`finally`, () => emitter.writeLine(js`recursionState.stack += ${frameBytes};`));
}

/** Returns the keys of `exports` that occur as words in `source`. Only names of letters and underscores are found. */
export function findUsedExports(source: string, exports: object): string[] {
  return [...new Set(source.match(/(?<![\w$])[a-zA-Z_]+(?![\w$])/g))].filter((word) => Object.hasOwn(exports, word));
}

/**
 * Instantiates a generated function for `session`, the object through which the function reads one model state and
 * calls other compiled OCL operations.
 */
export type Linker = (session: object) => CompiledFunction;

export function createLinker({ source, constants, helpers }: CompilationUnit): Linker {
  const link = new Function('session', 'constants', ...helpers, `'use strict';\n${source}`);
  const helperFunctions = helpers.map((name) => runtime[name as keyof typeof runtime]);
  return (session) => link(session, constants, ...helperFunctions) as CompiledFunction;
}
