import { getPosition } from '../../../metamodel/support/source.js';
import { js, quote, type Code } from '../../ocl/stdlib/code.js';
import type { Expr } from '../../ocl/type-checker/typed-tree.js';
import { isStatefulPostcondition, type Clause } from './clauses.js';
import { emitComment } from './code-formatting.js';
import type { Computation, FunctionEmitter } from './function-emitter.js';
import { emitObjectLiteral, joinLines, MONITOR, type ModuleWriter } from './module-writer.js';
import { CaptureCollector, emitCaptures } from './pre-state-capture.js';
import type { TypeEmitter } from './type-emitter.js';

/**
 * A function declared in the generated JavaScript module. `name` is its identifier, and `computation` generates the
 * code of its body, so that a caller can inline the body instead of calling the function.
 */
export interface DeclaredFunction {
  readonly name: Code;
  readonly computation: Computation;
}

/**
 * The generated code for one constraint (`clause`): the constant for its runtime `Rule` object, the function that
 * evaluates it (`holds`), and the function that saves its `@pre` values (`capture`).
 */
export interface RuleCode {
  readonly clause: Clause;
  readonly rule: Code;
  readonly holds: DeclaredFunction;
  readonly capture?: DeclaredFunction;
}

export function declareRule(
  module: ModuleWriter,
  typeEmitter: TypeEmitter,
  functions: FunctionEmitter,
  clause: Clause,
): RuleCode {
  const { name, kind, context, self, operation, parameters = [], result, source, location } = clause;
  const inputVariables = [self, ...parameters];
  const collector = new CaptureCollector(name, inputVariables);
  const rewritePreReads = (expr?: Expr): Expr | undefined =>
    expr && kind === 'post' ? collector.rewriteExpr(expr) : expr;
  const typedBody = clause.getTypedBody();
  const [condition, message, severity] = [typedBody.condition, typedBody.message, typedBody.severity].map(
    rewritePreReads,
  );
  const converters =
    operation === undefined ? undefined : functions.createConverters(context, operation, parameters, result);
  const signature = {
    parameters: result ? [self, result, collector.preStateVariable, ...parameters] : inputVariables,
    converters,
  };

  const path = name.split('::');
  const declareFunction = (computation: Computation, suffix: string[], heading?: string): DeclaredFunction => ({
    computation,
    name: module.declareFunction(clause, 'rules', [...path, ...suffix], (code) =>
      joinLines(heading !== undefined && emitComment(heading), functions.emitDeclaration(code, computation)),
    ),
  });
  const declareDetailFunction = (role: string, body?: Expr): Code | undefined =>
    body && declareFunction(functions.createComputation(signature, body), [role]).name;

  const emitResult: Computation['emitResult'] = (emitter, emitArgumentConversion) =>
    emitCaptures(emitter, emitArgumentConversion, name, inputVariables, collector.captures);
  const capture =
    collector.captures.length > 0
      ? declareFunction(
          { parameters: inputVariables, converters, emitResult },
          ['capture'],
          `Captures the @pre values of ${name}`,
        )
      : undefined;
  const holds = declareFunction(functions.createComputation(signature, condition!), [], `${kind} ${name}: ${source}`);
  const position = location && getPosition(location);
  const definition = emitObjectLiteral({
    ...{ name: quote(name), kind: quote(kind), context: typeEmitter.emitType(context), source: quote(source) },
    ...{ file: position && quote(position.file), line: position && quote(position.line) },
    ...{ holds: holds.name, capture: capture?.name, readsState: isStatefulPostcondition(clause) && js`true` },
    ...{ message: declareDetailFunction('message', message), severity: declareDetailFunction('severity', severity) },
  });
  return {
    clause,
    holds,
    capture,
    rule: module.declareConstant(clause, 'rules', path, () => js`${MONITOR}.addRule(${definition})`),
  };
}
