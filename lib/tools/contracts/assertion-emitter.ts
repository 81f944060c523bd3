// Emits the JavaScript that checks invariants, preconditions and postconditions, both in method wrappers and in the
// `assertions` functions that a program calls itself. Each class and operation gets its own functions, so that every
// call site is monomorphic and can be inlined. The emitted code only detects a failure; the runtime library then
// evaluates the constraints again to report it.
import type { Class } from '../../../metamodel/elements.js';
import { Prelude } from '../../ocl/codegen/code-writer.js';
import { createIdentifier, joinCode, js, quote, type Code } from '../../ocl/stdlib/code.js';
import { findDeclaredOperation } from './clauses.js';
import type { FunctionEmitter } from './function-emitter.js';
import {
  emitArrayLiteral,
  emitObjectLiteral,
  filterCode,
  joinLines,
  MONITOR,
  type ModuleWriter,
} from './module-writer.js';
import type { DeclaredFunction, RuleCode } from './rule-emitter.js';
import type { TypeEmitter } from './type-emitter.js';

const CHECKING = js`${MONITOR}.isChecking`;

const CALLS = js`${MONITOR}.calls`;

const MAX_INLINE_LINES = 40;

const emitRuleList = (rules: readonly RuleCode[]): Code => emitArrayLiteral(rules.map(({ rule }) => rule));

/**
 * Emits the evaluation of `declaredFunction` on `operands`, inline or as a call. Returns the statements to run first,
 * if any, and the result expression.
 */
type CallEmitter = (
  declaredFunction: DeclaredFunction,
  operands: readonly Code[],
) => [statements: Code | undefined, value: Code];

const emitFunctionCall: CallEmitter = ({ name }, operands) => [undefined, js`${name}(${joinCode(operands)})`];

/**
 * Emits statements that run `onFailure` for each enabled rule that does not evaluate to true. The statements may throw.
 */
function emitRuleTests(
  rules: readonly RuleCode[],
  emitCall: CallEmitter,
  getOperands: (ruleCode: RuleCode) => readonly Code[],
  onFailure: Code,
): Code {
  return joinLines(
    ...rules.map((ruleCode) => {
      const [statements, value] = emitCall(ruleCode.holds, getOperands(ruleCode));
      if (!statements) return js`if (${ruleCode.rule}.enabled && ${value} !== true) ${onFailure};`;
      return joinLines(js`if (${ruleCode.rule}.enabled) {`, statements, js`if (${value} !== true) ${onFailure};\n}`);
    }),
  );
}

function emitAssertionBlock(flagName: Code, emitTests: (onFailure: Code) => Code, report: Code): Code {
  return joinLines(
    js`let ${flagName} = true;\ntry {`,
    emitTests(js`${flagName} = false`),
    js`} catch {\n${flagName} = false;\n}`,
    js`if (!${flagName}) ${report};`,
  );
}

function emitCaptureStatement(
  { rule, capture }: RuleCode,
  emitCall: CallEmitter,
  operands: readonly Code[],
  name: Code,
): Code {
  const [statements, value] = emitCall(capture!, operands);
  if (!statements) return js`const ${name} = ${rule}.enabled ? ${value} : NOT_CAPTURED;`;
  return joinLines(js`let ${name} = NOT_CAPTURED;\nif (${rule}.enabled) {`, statements, js`${name} = ${value};\n}`);
}

/**
 * The generated statements that check an operation: `before` tests the preconditions and saves the `@pre` values, and
 * `after` tests the postconditions. They must run with `monitor.isChecking` set, which disables the checks in methods
 * that the constraints call.
 */
interface Advice {
  readonly parameters: readonly Code[];
  readonly before?: Code;
  readonly after?: Code;
  /**
   * The generated argument list (the operation's constraints, the call's arguments, the saved `@pre` values) for
   * `checkDeferredResult`, which checks the postconditions later if the method returns a promise or a generator.
   * Passing a closure over these values instead would slow every call.
   */
  readonly asyncArguments?: Code;
}

function createAdvice(
  group: Code,
  rules: readonly RuleCode[],
  prelude: Prelude,
  self: Code,
  emitCall: CallEmitter,
): Advice {
  const parameters = rules.at(-1)!.clause.parameters!.map(({ name }) => prelude.createName(name));
  const operands = [self, ...parameters];
  const preconditions = rules.filter(({ clause }) => clause.kind === 'pre');
  const postconditions = rules.filter(({ clause }) => clause.kind !== 'pre');
  const captureNames = new Map(
    postconditions.filter(({ capture }) => capture).map((ruleCode) => [ruleCode, prelude.createName('preState')]),
  );
  const preconditionReport = js`${group}.reportPreconditions(${self}, ${emitArrayLiteral(parameters)})`;
  const postconditionReport = js`${group}.reportPostconditions(${self}, ${emitArrayLiteral(parameters)}, result, ${emitArrayLiteral([...captureNames.values()])})`;
  const getPostconditionOperands = (ruleCode: RuleCode): Code[] => [
    self,
    js`result`,
    captureNames.get(ruleCode) ?? js`null`,
    ...parameters,
  ];
  const before = filterCode([
    preconditions.length > 0 &&
      emitAssertionBlock(
        js`preconditionsHold`,
        (onFailure) => emitRuleTests(preconditions, emitCall, () => operands, onFailure),
        preconditionReport,
      ),
    ...[...captureNames].map(([ruleCode, name]) => emitCaptureStatement(ruleCode, emitCall, operands, name)),
  ]);
  return {
    parameters,
    before: before.length > 0 ? joinLines(...before) : undefined,
    ...(postconditions.length > 0 && {
      after: emitAssertionBlock(
        js`postconditionsHold`,
        (onFailure) => emitRuleTests(postconditions, emitCall, getPostconditionOperands, onFailure),
        postconditionReport,
      ),
      asyncArguments: joinCode([group, emitArrayLiteral(parameters), emitArrayLiteral([...captureNames.values()])]),
    }),
  };
}

/**
 * Emits a `WrapperFactory`: a function that wraps a method with invariant checks and with the statements `before` and
 * `after` the call.
 */
function emitWrapperFactory(name: Code, { parameters, before, after, asyncArguments }: Advice): Code {
  const operands = joinCode([js`this`, ...parameters]);
  return joinLines(
    js`function ${name}(method, invariants, call) {`,
    js`return function (${joinCode(parameters)}) {`,
    js`if (${CHECKING}) return method.apply(this, arguments);`,
    js`if (${MONITOR}.overlaps.watchedCount !== 0) ${MONITOR}.overlaps.recordCall(this);`,
    // Record `this` as having a call in progress, so that nested calls on it skip the invariants. This is emitted
    // inline because JavaScript engines inline only a limited amount of code per function, which is better spent on the
    // constraints.
    js`const isOutermost = invariants !== undefined && (${CALLS}.depth + ${CALLS}.pendingCount === 0 || ${CALLS}.enterNestedCall(this));`,
    js`if (isOutermost) {\n${CALLS}.depth++;\n${CALLS}.top.receiver = this;\n}\ntry {`,
    js`${CHECKING} = true;`,
    js`if (isOutermost && !invariants(this)) call.reportViolationsBefore(this);`,
    before,
    js`${CHECKING} = false;`,
    // JavaScript engines inline `Function.prototype.call`, but not `apply`.
    js`const result = arguments.length === ${parameters.length} ? method.call(${operands}) : method.apply(this, arguments);`,
    js`if (typeof result === "object" && isDeferredResult(result)) return call.checkDeferredResult(${joinCode(filterCode([js`result, this`, asyncArguments]))});`,
    js`${CHECKING} = true;`,
    after,
    js`if (isOutermost && !invariants(this)) call.reportViolationsAfter(this);`,
    js`return result;`,
    js`} finally {\n${CHECKING} = false;`,
    js`if (isOutermost) ${CALLS}.top.receiver = --${CALLS}.depth === 0 ? undefined : ${CALLS}.outerReceivers.pop();\n}`,
    js`};\n}`,
  );
}

/**
 * Emits the function behind `assertions.Class.before.operation(self, ...args)`, which a program calls at the start of a
 * method. It checks the preconditions and returns a function that checks the postconditions on the result.
 */
function emitAssertionFunction(name: Code, { parameters, before, after }: Advice): Code {
  const emitWhileChecking = (statements: Code): Code =>
    joinLines(js`${CHECKING} = true;\ntry {`, statements, js`} finally {\n${CHECKING} = false;\n}`);
  const returnStatement = after
    ? joinLines(
        js`return (result) => {\nif (${CHECKING}) return result;`,
        emitWhileChecking(joinLines(after, js`return result;`)),
        js`};`,
      )
    : js`return NO_POSTCONDITIONS;`;
  return joinLines(
    js`function ${name}(${joinCode([js`self`, ...parameters])}) {`,
    js`if (${CHECKING}) return NO_POSTCONDITIONS;`,
    before ? emitWhileChecking(joinLines(before, returnStatement)) : returnStatement,
    js`}`,
  );
}

/**
 * Emits the functions of a generated module that check the constraints of each class and operation. Those of an
 * operation are cached by its list of constraints, so a subclass that adds none shares the functions of its superclass.
 */
export class AssertionEmitter {
  constructor(
    private readonly module: ModuleWriter,
    private readonly typeEmitter: TypeEmitter,
    private readonly functions: FunctionEmitter,
  ) {}

  /**
   * Emits an expression that creates an `ObjectRules`, the runtime checker for the invariants or the `init` constraints
   * (`rules`) of the class `type`. `role` becomes part of the name of the generated function.
   */
  emitObjectRules(type: Class, role: string, rules: readonly RuleCode[]): Code {
    const holds = this.module.declareFunction(type, 'assertions', [type.name, role], (name) =>
      joinLines(
        js`function ${name}(self) {\ntry {`,
        emitRuleTests(
          rules,
          this.createInliningEmitter(this.functions.createPrelude()),
          () => [js`self`],
          js`return false`,
        ),
        js`return true;\n} catch {\nreturn false;\n}\n}`,
      ),
    );
    return js`new ObjectRules(${MONITOR}, ${this.typeEmitter.emitType(type)}, ${emitRuleList(rules)}, ${holds})`;
  }

  /**
   * Emits a function that wraps a method of `type` with invariant checks only. It is used for methods that have no
   * `pre`, `post` or `body` constraint.
   */
  emitInvariantWrapper(type: Class): Code {
    return this.module.declareFunction(type, 'assertions', [type.name, 'wrap'], (name) =>
      emitWrapperFactory(name, { parameters: [] }),
    );
  }

  /**
   * Emits an `OperationContract`, the runtime object with the checking functions of one operation. `rules` are its
   * `pre`, `post` and `body` constraints, ordered from the most general class to the most specific.
   */
  emitOperationContract(rules: readonly RuleCode[], arities?: readonly number[]): Code {
    const { context, operation = '', parameters: variables = [] } = rules.at(-1)!.clause;
    const [cacheKey, path] = [emitRuleList(rules).source, [context.name, operation]];
    const parameters = variables.map(({ name }, index) => createIdentifier(name, index + 1));
    const group = this.module.declareConstant(
      cacheKey,
      'assertions',
      [...path, 'conditions'],
      () => js`new OperationRules(${MONITOR}, ${this.typeEmitter.emitType(context)}, ${emitRuleList(rules)})`,
    );
    const declareFunction = (role: string, emitDeclaration: (name: Code) => Code): Code =>
      this.module.declareFunction(cacheKey, 'assertions', [...path, role], emitDeclaration);
    const beginFunction = declareFunction('begin', (name) =>
      emitAssertionFunction(name, createAdvice(group, rules, new Prelude(), js`self`, emitFunctionCall)),
    );
    const operands = joinCode([js`self`, ...parameters]);
    const declaration = findDeclaredOperation(context, operation, variables.length);
    const ownerName = this.typeEmitter.getTypeName(declaration?.owner ?? context);
    return emitObjectLiteral({
      name: quote(operation),
      parameterNames: emitArrayLiteral(
        (declaration?.parameters ?? variables).map(({ name }) => quote(`${ownerName}::${operation}::${name}`)),
      ),
      arities: arities && emitArrayLiteral(arities.map(quote)),
      conditions: group,
      // The `before` function only tests the `enabled` flag and delegates. That keeps it small enough for JavaScript
      // engines to always inline it, so a disabled assertion costs one flag test.
      before: declareFunction(
        'before',
        (name) =>
          js`function ${name}(${operands}) {\nreturn ${group}.enabled ? ${beginFunction}(${operands}) : NO_POSTCONDITIONS;\n}`,
      ),
      wrap: declareFunction('wrap', (name) => {
        const prelude = this.functions.createPrelude();
        return emitWrapperFactory(
          name,
          createAdvice(group, rules, prelude, js`this`, this.createInliningEmitter(prelude)),
        );
      }),
    });
  }

  /**
   * Returns a function that emits the code of a constraint inline if it is short and has no loop, and otherwise as a
   * call. A call costs more than such a short constraint, and the JavaScript engine may not inline it.
   */
  private createInliningEmitter(prelude: Prelude): CallEmitter {
    return (declaredFunction, operands) => {
      const [statements, value] = this.functions.emitInline(declaredFunction.computation, operands, prelude);
      const isShort = statements.source.split('\n').length <= MAX_INLINE_LINES && !/^for /m.test(statements.source);
      return isShort ? [statements, value] : emitFunctionCall(declaredFunction, operands);
    };
  }
}
