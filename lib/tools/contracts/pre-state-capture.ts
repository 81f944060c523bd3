// Implements `@pre`. Splits a postcondition into captures, which are evaluated before the call, and an expression that
// reads the captured values after it.
import { isComparableByIdentity } from '../../../metamodel/conformance.js';
import type { Class } from '../../../metamodel/elements.js';
import { getOrCompute } from '../../../metamodel/support/cache.js';
import { createProblem } from '../../../metamodel/support/diagnostics.js';
import { OclError } from '../../../metamodel/support/ocl-error.js';
import { ANY, BOOLEAN, DATE } from '../../../metamodel/types.js';
import type { Emitter, Operand } from '../../ocl/codegen/emitter.js';
import { emitForEach } from '../../ocl/codegen/streams.js';
import { getIdentityId } from '../../ocl/runtime/equality.js';
import { joinCode, js, quote, type Code } from '../../ocl/stdlib/code.js';
import {
  buildCall,
  buildExtent,
  buildIf,
  buildLet,
  buildLiteral,
  buildVariableRead,
  NULL,
} from '../../ocl/type-checker/builders.js';
import { containsNode, getFreeVariables, mapChildren, substituteVariable } from '../../ocl/type-checker/traversal.js';
import { getExprLocation, getSourceText, type Expr, type Variable } from '../../ocl/type-checker/typed-tree.js';
import type { ArgumentConverter } from './function-emitter.js';
import { buildIntrinsicCall } from './intrinsics.js';
import { lowerExpr, lowerInclusion, optimizeAndLower } from './lowering.js';
import { MONITOR } from './module-writer.js';

function getNameHint(expr: Expr): string {
  return expr.kind === 'feature' ? `${expr.feature.name}AtPre` : 'atPre';
}

/**
 * Maps each `@pre` subexpression to the `Operand` (generated code plus nullability flags) that evaluates it before the
 * call. When the postcondition is emitted later, this map tells whether the saved value can be null or `invalid`.
 */
const capturedOperands = new WeakMap<Expr, Operand>();

function emitCapturedValue(emitter: Emitter, value: Expr, optimized: Expr): Code {
  return capturedOperands.set(value, emitter.emitOrInvalid(optimized)).get(value)!.code;
}

function createCapturedOperand(emitter: Emitter, value: Expr, code: Code, mayBeAbsent = false): Operand {
  const operand = capturedOperands.get(value)!;
  return emitter.emitInvalidCheck({
    ...operand,
    code: emitter.declareConst(getNameHint(value), code),
    mayBeInvalid: operand.mayBeInvalid || mayBeAbsent,
  });
}

function emitTableKey(keys: readonly Variable[], codes: readonly Code[]): Code {
  if (keys.length > 1) return js`[${joinCode(codes)}].map(serializeKey).join()`;
  return isComparableByIdentity(keys[0].type) ? codes[0] : js`computeValueKey(${codes[0]})`;
}

/**
 * Emits a read of one value that was saved for `@pre` before the call. At run time `preState` is an array if the
 * postcondition saves several values, and otherwise the only value itself.
 */
function emitCaptureAccess(emitter: Emitter, preState: Expr, { captures }: CaptureCollector, capture: Capture): Code {
  const { code } = emitter.emitValue(preState);
  return captures.length > 1 ? js`${code}[${captures.indexOf(capture)}]` : code;
}

export function buildCaptureRead(collector: CaptureCollector, expr: Expr): Expr {
  return buildIntrinsicCall(
    'preState',
    expr.type,
    [buildVariableRead(collector.preStateVariable)],
    (emitter, [preState]) => {
      const captured = emitCaptureAccess(emitter, preState, collector, expr);
      const read = js`typeof ${captured} === "object" ? readCapture(${captured}) : ${captured}`;
      return createCapturedOperand(emitter, expr, read);
    },
  );
}

export function buildTableLookup(collector: CaptureCollector, table: TableCapture, operands: readonly Expr[]): Expr {
  const { text, extent, keys, value } = table;
  const missingKeyMessage = extent
    ? `${text} is read on an object that the iterator did not reach before the call. Supply the extent of ${extent.name}.`
    : `${text} is read with values that the iterator did not reach before the call.`;
  const messageArgument = table.traversal?.isExact === false ? js`, ${quote(missingKeyMessage)}` : js``;
  const isReceiver = (key: Variable): boolean => {
    const source = 'source' in value ? value.source : 'operands' in value ? value.operands[0] : undefined;
    return source?.kind === 'variable' && source.variable === key;
  };
  return buildIntrinsicCall(
    'preState',
    value.type,
    [buildVariableRead(collector.preStateVariable), ...operands],
    (emitter, [preState, ...keyOperands]) => {
      const codes = keyOperands.map(
        (key, index) => (isReceiver(keys[index]) ? emitter.emitNonNull(key) : emitter.emitValue(key)).code,
      );
      const captured = emitCaptureAccess(emitter, preState, collector, table);
      return createCapturedOperand(
        emitter,
        value,
        js`readTableCapture(${captured}, ${emitTableKey(keys, codes)}${messageArgument})`,
        true,
      );
    },
  );
}

/**
 * Emits the code of `emitValue` inside a try block, and returns the variable that holds its value. If the code throws,
 * the variable holds a `DeferredError`, which is rethrown only if the postcondition reads that `@pre` value.
 */
function emitWithDeferredError(emitter: Emitter, ruleName: string, hint: string, emitValue: () => Code): Code {
  const code = emitter.declareLet(hint);
  emitter.writeBlock(js`try`, () => emitter.writeLine(js`${code} = ${emitValue()};`));
  emitter.writeBlock(js`catch (error)`, () => emitter.writeLine(js`${code} = deferError(error, ${quote(ruleName)});`));
  return code;
}

/**
 * Emits one nested block for each `VariableBinding`, outermost first, with the code of `emitBody` innermost. An
 * iterator variable gets a loop over its collection, and a `let` variable gets its value. If a collection or the body
 * evaluates to `invalid`, only the current iteration is skipped.
 */
function emitBindingLoops(
  emitter: Emitter,
  [binding, ...innerBindings]: readonly VariableBinding[],
  emitBody: () => void,
): void {
  const bindAndContinue = (operand: Operand): void => {
    emitter.bindVariable(binding.variable, operand);
    emitBindingLoops(emitter, innerBindings, emitBody);
  };
  emitter.catchFailures(() => {
    if (!binding) emitBody();
    else if (binding.isLoop) emitForEach(emitter, lowerExpr(binding.source), bindAndContinue);
    else bindAndContinue(emitter.emitOrInvalid(lowerExpr(binding.source)));
    return { code: js`true` };
  });
}

function emitTable(emitter: Emitter, ruleName: string, { text, value, keys, extent, traversal }: TableCapture): Code {
  const type = extent && emitter.prelude.internConstant(extent);
  const hasExtent =
    type && (traversal ? emitter.declareConst('hasExtent', js`${MONITOR}.extents.hasExtent(${type})`) : js`true`);
  const tableName = emitter.declareConst('table', js`new CaptureTable(${hasExtent ?? quote(traversal!.isExact)})`);
  const emitEntry = (operands: readonly Operand[]): void => {
    keys.forEach((key, index) => emitter.bindVariable(key, operands[index]));
    const captured = emitWithDeferredError(emitter, ruleName, getNameHint(value), () =>
      emitCapturedValue(emitter, value, lowerExpr(value)),
    );
    const codes = operands.map(({ code }) => code);
    emitter.writeLine(js`${tableName}.addEntry(${emitTableKey(keys, codes)}, ${captured});`);
  };
  const emitTraversal = (): void =>
    emitBindingLoops(emitter, traversal!.bindings, () =>
      emitEntry(traversal!.keys.map((key) => emitter.emitValue(lowerExpr(key)))),
    );
  const emitExtentLoop = (): void =>
    emitter.writeArrayLoop(js`${MONITOR}.extents.getExtent(${type!}, ${quote(text)}).items`, (code) =>
      emitEntry([{ code }]),
    );
  if (!hasExtent) emitTraversal();
  else if (!traversal) emitExtentLoop();
  else {
    emitter.writeBlock(js`if (${hasExtent})`, emitExtentLoop);
    emitter.writeBlock(js`else`, emitTraversal);
  }
  return tableName;
}

/**
 * Emits the code that runs before a call and evaluates `captures`, the `@pre` subexpressions of one postcondition.
 * Returns the code for the saved values, which the postcondition receives as `preState`.
 */
export function emitCaptures(
  emitter: Emitter,
  emitArgumentConversion: ArgumentConverter,
  ruleName: string,
  inputVariables: readonly Variable[],
  captures: readonly Capture[],
): Code {
  const { dialect } = emitter.target;
  const codes = captures.map((capture) =>
    emitWithDeferredError(emitter, ruleName, 'kind' in capture ? getNameHint(capture) : 'table', () => {
      if ('kind' in capture) {
        emitArgumentConversion([capture]);
        return emitCapturedValue(
          emitter,
          capture,
          lowerInclusion(optimizeAndLower(capture, inputVariables, dialect), inputVariables[0]),
        );
      }
      const { keys = [], bindings = [] } = capture.traversal ?? {};
      emitArgumentConversion([capture.value, ...keys, ...bindings.map(({ source }) => source)]);
      return emitTable(emitter, ruleName, capture);
    }),
  );
  return codes.length > 1 ? js`[${joinCode(codes)}]` : codes[0];
}

/**
 * A `let` or iterator variable that encloses a `@pre` read in a postcondition. `source` is the expression that yields
 * its values when evaluated before the call.
 */
export interface VariableBinding {
  readonly variable: Variable;
  readonly source: Expr;
  readonly isLoop: boolean;
  /**
   * Whether the values that this `let` or iterator variable takes in the postcondition can be computed exactly before
   * the call, by evaluating `source` (its initializer or collection). True for `x` in `items@pre->forAll(x | ...)`.
   */
  readonly isExact: boolean;
}

/**
 * A `@pre` read whose operands have no single known value before the call, such as `x.size@pre` in `items->forAll(x |
 * ...)`. It is evaluated before the call for every candidate value of the operands, and the results are stored in a
 * table with those values as keys.
 */
export interface TableCapture {
  readonly text: string;
  /**
   * The `@pre` read without its `@pre`, such as `k.size` for `x.size@pre`, where a variable `k` of `keys` replaces each
   * operand that is unknown before the call. It is evaluated before the call for every candidate value of `keys`, and
   * the results are saved in a table.
   */
  readonly value: Expr;
  readonly keys: readonly Variable[];
  /**
   * For a read such as `x.size@pre`, where the object `x` is not known before the call: the class of `x`, so that
   * `size` can be saved for all its instances.
   */
  readonly extent?: Class;
  /**
   * For a postcondition such as `items->forAll(x | x.size@pre > 0)`: how to find, before the call, each `x` whose
   * `size` must be saved. Loop over the enclosing variables (`bindings`) and evaluate `keys`, here `x`. If that may
   * miss objects (`isExact` is false), a user-supplied list of all instances of `x`'s class takes precedence.
   */
  readonly traversal?: {
    readonly bindings: readonly VariableBinding[];
    readonly keys: readonly Expr[];
    readonly isExact: boolean;
  };
}

export type Capture = Expr | TableCapture;

type BindingMap = ReadonlyMap<Variable, VariableBinding>;

function readsState(expr: Expr): boolean {
  if (expr.kind === 'reflect') return expr.query !== 'type' && expr.query !== 'text' && expr.query !== 'metaObject';
  return 'atPre' in expr;
}

const isPreStateRead = (expr: Expr): boolean => 'atPre' in expr && expr.atPre;
const readsOnlyPreState = (expr: Expr): boolean =>
  !containsNode(expr, (node) => readsState(node) && !isPreStateRead(node));

/** Converts `original` for evaluation before the call: `@pre` is removed and `oclIsNew()` becomes false. */
function toPreStateExpr(original: Expr): Expr {
  if (original.kind === 'reflect' && original.query === 'isNew') return buildLiteral(false, BOOLEAN);
  const expr = mapChildren(original, toPreStateExpr);
  return isPreStateRead(expr) ? ({ ...expr, atPre: false } as Expr) : expr;
}

/**
 * Removes the outermost `select` and `reject` calls from the iterator source `source`. `@pre` values must be saved for
 * the rejected elements too, because those may pass the filter after the call.
 */
function stripFilters(source: Expr): Expr {
  const isFilter = source.kind === 'iteration' && (source.iterator === 'select' || source.iterator === 'reject');
  return isFilter ? stripFilters(source.source) : source;
}

export class CaptureCollector {
  readonly captures: Capture[] = [];
  /**
   * The parameter through which the rewritten postcondition receives the values that were saved for `@pre` before the
   * call.
   */
  readonly preStateVariable: Variable = { name: 'preState', type: ANY };
  private readonly readsByKey = new Map<unknown, Expr>();

  /** `inputVariables` are `self` and the parameters of the operation. */
  constructor(
    private readonly ruleName: string,
    private readonly inputVariables: readonly Variable[],
  ) {}

  /**
   * Returns the postcondition `expr` with each `@pre` read replaced by a read of a saved value from `preStateVariable`.
   * Adds the expressions that must be evaluated and saved before the call to `captures`.
   */
  rewriteExpr(expr: Expr, bindings: BindingMap = new Map()): Expr {
    if (
      this.isEvaluableBeforeCall(expr) &&
      expr.kind !== 'collection' &&
      containsNode(expr, (node) => this.mayChange(node))
    ) {
      return this.getOrCreateRead(expr, () => this.captureValue(expr));
    }
    if (expr.kind === 'let' && this.isEvaluableBeforeCall(expr.value)) {
      return this.rewriteExpr(substituteVariable(expr.body, expr.variable, expr.value), bindings);
    }
    if (expr.kind === 'reflect' && expr.query === 'isNew')
      return this.rewriteExpr(buildIsNewTest(expr.source), bindings);
    if (isPreStateRead(expr)) return this.getOrCreateRead(expr, () => this.captureTable(expr, bindings));
    return mapChildren(expr, (child, boundVariables) =>
      this.rewriteExpr(child, boundVariables.length > 0 ? this.extendBindings(expr, bindings) : bindings),
    );
  }

  private isEvaluableBeforeCall(expr: Expr): boolean {
    return (
      [...getFreeVariables(expr)].every((variable) => this.inputVariables.includes(variable)) && readsOnlyPreState(expr)
    );
  }

  /**
   * Whether `expr` must be saved before the operation call, because evaluating it afterwards could give a different
   * value: it is a `@pre` read, or a mutable argument such as an array.
   */
  private mayChange(expr: Expr): boolean {
    const isMutable = ['collection', 'map', 'tuple', 'any'].includes(expr.type.kind) || expr.type === DATE;
    return (
      isPreStateRead(expr) || (expr.kind === 'variable' && isMutable && this.inputVariables.includes(expr.variable))
    );
  }

  /**
   * Returns the expression that reads the saved value of `expr`, calling `createRead` only the first time. Two
   * occurrences of `self.size@pre` thus share one saved value.
   */
  private getOrCreateRead(expr: Expr, createRead: () => Expr): Expr {
    const [source, featureId] = expr.kind === 'feature' ? [expr.source, expr.feature.id] : [expr, ''];
    const key = source.kind === 'variable' ? `${getIdentityId(source.variable)}.${featureId}` : expr;
    return getOrCompute(this.readsByKey, key, createRead);
  }

  private captureValue(expr: Expr): Expr {
    const capture = toPreStateExpr(expr);
    this.captures.push(capture);
    return buildCaptureRead(this, capture);
  }

  private extendBindings(expr: Expr, bindings: BindingMap): BindingMap {
    if (expr.kind !== 'let' && (expr.kind !== 'iteration' || expr.iterator === 'closure')) return bindings;
    const [source, isLoop] = expr.kind === 'let' ? [expr.value, false] : [expr.source, true];
    const isExact = this.hasExactBindings([source], bindings);
    const preStateSource = isLoop && !isExact ? stripFilters(source) : source;
    if (!this.findRequiredBindings([preStateSource], bindings)) return bindings;
    return new Map(bindings).set(expr.variable, {
      variable: expr.variable,
      source: toPreStateExpr(preStateSource),
      isLoop,
      isExact,
    });
  }

  /**
   * Returns the enclosing `let` and iterator variables that `exprs` depend on, directly or indirectly, outermost first.
   * Returns `undefined` if they depend on a variable that has no value before the call, such as `result`.
   */
  private findRequiredBindings(exprs: readonly Expr[], bindings: BindingMap): VariableBinding[] | undefined {
    const requiredVariables = new Set(exprs.flatMap((expr) => [...getFreeVariables(expr)]));
    for (const variable of requiredVariables) {
      if (this.inputVariables.includes(variable)) continue;
      if (!bindings.has(variable)) return undefined;
      for (const dependency of getFreeVariables(bindings.get(variable)!.source)) requiredVariables.add(dependency);
    }
    return [...bindings.values()].filter(({ variable }) => requiredVariables.has(variable));
  }

  private hasExactBindings(exprs: readonly Expr[], bindings: BindingMap): boolean {
    return (
      exprs.every(readsOnlyPreState) && !!this.findRequiredBindings(exprs, bindings)?.every(({ isExact }) => isExact)
    );
  }

  /**
   * Rewrites the `@pre` read `expr` for the case that its source or arguments are known only after the call, or vary in
   * a loop. Before the call, `expr` is evaluated for every candidate value of those operands, such as all instances of
   * a class, and stored in a table. The returned expression looks up the actual operand values in that table.
   */
  private captureTable(expr: Expr, bindings: BindingMap): Expr {
    const [postStateOperands, keys]: [Expr[], Variable[]] = [[], []];
    const value = mapChildren(expr, (operand) => {
      if (this.isEvaluableBeforeCall(operand)) return operand;
      postStateOperands.push(operand);
      keys.push({ name: operand.type.kind === 'class' ? 'object' : 'operand', type: operand.type });
      return buildVariableRead(keys.at(-1)!);
    });
    const text = getSourceText(expr)?.replace(/\s+/g, ' ') ?? `${'feature' in expr ? expr.feature.name : ''}@pre`;
    const [enclosingBindings, isExact] = [
      this.findRequiredBindings(postStateOperands, bindings),
      this.hasExactBindings(postStateOperands, bindings),
    ];
    const canTraverse = enclosingBindings && (isExact || enclosingBindings.some(({ isLoop }) => isLoop));
    const traversal = canTraverse
      ? { bindings: enclosingBindings, keys: postStateOperands.map(toPreStateExpr), isExact }
      : undefined;
    const [{ type }] = keys;
    const extent = !isExact && keys.length === 1 && type.kind === 'class' ? type : undefined;
    if (!traversal && !extent) {
      const cause = `${text} would have to be evaluated before the call, with arguments that are known only after it.`;
      throw new OclError(
        createProblem(getExprLocation(expr), `${this.ruleName} cannot be checked on a program. ${cause}`),
      );
    }
    const table: TableCapture = { text, value: toPreStateExpr(value), keys, extent, traversal };
    const operands = postStateOperands.map((operand) => this.rewriteExpr(operand, bindings));
    this.captures.push(table);
    return buildTableLookup(this, table, operands);
  }
}

/** Builds `source.oclIsNew()` as `Type.allInstances@pre()->excludes(source)`, or `invalid` if `source` is null. */
function buildIsNewTest(source: Expr): Expr {
  const type = source.type as Class;
  return buildLet(source, (object) =>
    buildIf(
      buildCall('=', object, NULL),
      buildLiteral(undefined, BOOLEAN),
      buildCall('excludes', buildExtent(type, true), object),
    ),
  );
}
