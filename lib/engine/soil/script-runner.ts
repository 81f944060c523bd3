import type { Link } from '../../../metamodel/association-links.js';
import { isDerived } from '../../../metamodel/associations.js';
import {
  isMany,
  listStateMachines,
  type StateMachine,
  type Type,
  type Association,
  type Class,
  type Feature,
} from '../../../metamodel/elements.js';
import { createValueParser } from '../../../metamodel/identity/lexical-values.js';
import type { ObjectId } from '../../../metamodel/state/pages.js';
import { getOrCompute } from '../../../metamodel/support/cache.js';
import { LIMITS } from '../../../metamodel/support/limits.js';
import { OclError } from '../../../metamodel/support/ocl-error.js';
import type { OclText } from '../../../metamodel/support/source.js';
import { STRING } from '../../../metamodel/types.js';
import { Collection, type Value } from '../../../metamodel/values.js';
import type { Creation, Loop, Operand, Participant, Statement } from '../../io/use/script-syntax.js';
import { getOrderedItems } from '../../ocl/runtime/ordering.js';
import type { Name, Span, Syntax, TypeSyntax } from '../../ocl/syntax/syntax-tree.js';
import type { Scope } from '../../ocl/type-checker/scope.js';
import { resolveType } from '../../ocl/type-checker/type-names.js';
import type { ConstraintRegistry } from '../constraints/constraint-registry.js';
import { CallChecker, type CallMonitor } from './call-checker.js';
import { CallFailure, CallRunner } from './call-runner.js';
import { CONDITION, getExpectedValue, getLoopElementType, OBJECT_NAME } from './expected-values.js';
import type { Journal } from './journal.js';
import {
  assertNotFeatureName,
  resolveAssignedFeature,
  resolveAssociation,
  resolveCreatedClass,
} from './name-resolution.js';
import type { ObjectStore } from './object-store.js';
import { OperandResolver } from './operand-resolver.js';
import { ScriptEvaluator } from './script-evaluator.js';

export interface RunnerOptions {
  /**
   * Whether the script describes a partial state that the model finder is to complete. It may then assign derived
   * features and insert derived links, which state the values that the solution must have.
   */
  readonly partial?: boolean;
  /** The timeout in milliseconds for one command. */
  readonly timeout?: number;
  /**
   * Overrides the iteration order of `loop`: returns the reordered items of `collection`, whose static type is `type`,
   * or `undefined` for the default order.
   */
  readonly findLoopOrder?: (loop: Loop, collection: Collection, type: Type) => readonly Value[] | undefined;
}

/**
 * Executes SOIL statements. Throws an `OclError` for a statement that fails, and a `CallFailure` if a condition or a
 * state machine refuses a call.
 */
export class ScriptRunner {
  readonly evaluator: ScriptEvaluator;
  readonly checker: CallChecker;
  readonly calls: CallRunner;
  private readonly operands: OperandResolver;
  private readonly hasStateMachines: boolean;
  private readonly variableTypes = new WeakMap<TypeSyntax, Type>();
  private iterationCount = 0;
  private stepCount = 0;
  private deadline = Infinity;

  constructor(
    private readonly store: ObjectStore,
    private readonly registry: ConstraintRegistry,
    monitor: CallMonitor,
    journal: Journal,
    private readonly options: RunnerOptions,
  ) {
    const { classes } = registry.metamodel;
    this.hasStateMachines = classes.some(({ stateMachines }) => stateMachines);
    this.evaluator = new ScriptEvaluator(store, registry, journal);
    this.checker = new CallChecker(store, registry, monitor);
    this.operands = new OperandResolver(store, this.evaluator, (operand, scope) => {
      if (operand.kind !== 'new') return this.calls.tryRunCall(operand, scope);
      const object = this.runCreation(operand, scope);
      return { value: object, type: store.getClass(object) };
    });
    this.calls = new CallRunner(classes, store, this.evaluator, this.operands, this.checker, (body, scope) => {
      this.countStep({ start: 0, end: 1 }, scope);
      this.runStatement(body, scope);
    });
  }

  /**
   * Starts a new script command: resets its counts of calls and loop iterations, which are limited, and its timeout.
   */
  startCommand(): void {
    this.stepCount = this.iterationCount = 0;
    if (this.options.timeout !== undefined) this.deadline = performance.now() + this.options.timeout;
  }

  /** Runs a top-level statement. Unlike those of a nested block, its declarations remain afterwards. */
  runCommand(statement: Statement, text: OclText): void {
    const scope = this.evaluator.createScope(text);
    for (const child of statement.kind === 'block' ? statement.statements : [statement])
      this.runStatement(child, scope);
  }

  private runStatement(statement: Statement, scope: Scope): void {
    switch (statement.kind) {
      case 'block':
        return this.runBlock(statement.statements, scope);
      case 'new':
        return void this.runCreation(statement, scope);
      case 'declare':
        return this.declareVariables(statement, scope);
      case 'let':
        return this.assignVariable(statement, scope);
      case 'set':
        return this.runAssignment(statement, scope);
      case 'destroy':
        return statement.objects
          .flatMap((operand) => this.operands.resolveObjects(operand, scope))
          .forEach((object) => this.store.destroyObject(object));
      case 'insert':
      case 'delete':
        return this.runLinkStatement(statement, scope);
      case 'call':
        return void this.operands.resolveValue(statement.call, scope);
      case 'enter':
        return this.calls.enterOperation(statement, scope);
      case 'exit':
        return this.calls.exitOperation(statement.result, statement.keyword, scope);
      case 'for':
        return this.runLoop(statement, scope);
      case 'while':
        while (this.evaluateCondition(statement.condition, scope)) {
          this.countStep(statement.condition, scope);
          this.runStatement(statement.body, scope);
        }
        return;
      case 'branch': {
        const branch = this.evaluateCondition(statement.condition, scope) ? statement.then : statement.else;
        return branch && this.runStatement(branch, scope);
      }
    }
  }

  private evaluateCondition(condition: Syntax, scope: Scope): boolean {
    return this.evaluator.evaluate(condition, scope, CONDITION).value === true;
  }

  private countStep(span: Span, scope: Scope): void {
    if (++this.stepCount > LIMITS.soilSteps)
      scope.throwError(span, `One command may make ${LIMITS.soilSteps} calls and 'while' iterations in all.`);
    if (this.deadline < Infinity && performance.now() > this.deadline)
      scope.throwError(span, `The command was stopped after ${this.options.timeout! / 1000} s.`);
  }

  private runBlock(statements: readonly Statement[], scope: Scope): void {
    const restorers: (() => void)[] = [];
    for (const child of statements)
      if (child.kind === 'declare')
        for (const { name } of child.variables) restorers.push(this.saveVariable(name.text));
    for (const child of statements) this.runStatement(child, scope);
    for (const restoreVariable of restorers) restoreVariable();
  }

  /** Returns a function that restores the value and declared type of the variable `name`, before a block shadows it. */
  private saveVariable(name: string): () => void {
    const { evaluator } = this;
    const [variable, type] = [evaluator.frame.variables.get(name), evaluator.frame.declaredTypes.get(name)];
    return () => {
      evaluator.setVariable(name, variable);
      evaluator.setDeclaredType(name, type);
    };
  }

  private declareVariables({ variables }: Extract<Statement, { kind: 'declare' }>, scope: Scope): void {
    const { frame } = this.evaluator;
    for (const { name, type: syntax } of variables) {
      const type = getOrCompute(this.variableTypes, syntax, () => resolveType(syntax, scope));
      this.evaluator.setVariable(name.text, { value: null, type });
      if (frame.kind === 'body') this.evaluator.setDeclaredType(name.text, type);
    }
  }

  private assignVariable({ name, type: syntax, value }: Extract<Statement, { kind: 'let' }>, scope: Scope): void {
    const { frame } = this.evaluator;
    const type = syntax ? resolveType(syntax, scope) : frame.declaredTypes.get(name.text);
    if (!type && frame.kind === 'body') assertNotFeatureName(frame.call!.operation.owner, name, scope);
    const resolved = this.operands.resolveValue(value, scope, type && { type, description: `'${name.text}'` });
    this.evaluator.setVariable(name.text, { value: resolved.value, type: type ?? resolved.type });
  }

  private runCreation(creation: Creation, scope: Scope): ObjectId {
    const { type, association } = resolveCreatedClass(creation, scope);
    const link = association && this.operands.resolveLink(association, creation.between!, creation, scope);
    const explicitName = creation.name && this.evaluator.evaluate(creation.name, scope, OBJECT_NAME).value;
    return this.createObject(type, explicitName as string | undefined, link, creation, scope);
  }

  private createObject(
    type: Class,
    name: string | undefined,
    link: Link | undefined,
    span: Span,
    scope: Scope,
  ): ObjectId {
    const { store, evaluator } = this;
    const location = scope.context.text.getLocation(span.start);
    const object = runWithErrorLocation(span, scope, () => store.createObject(type, { name, link, location }));
    if (name && evaluator.frame.kind === 'script' && evaluator.frame.variables.has(name))
      evaluator.setVariable(name, undefined);
    for (const feature of type.allFeatures) {
      const routine = this.registry.findInitialValue(feature, type);
      // Skip the `init` expression of an association end, so that only `insert` creates links. A script that recreates
      // a saved state inserts all of its links explicitly, and `init` could add links that the state did not have.
      if (!routine || feature.end || this.registry.members.findDerivation(feature, type)) continue;
      const value = evaluator.computeInitialValue(routine, object);
      if (value === undefined) scope.throwError(span, `The initial value of '${feature.name}' is invalid.`);
      this.storeValue(object, feature, value, span, scope);
    }
    if (this.hasStateMachines && !this.checker.checkCreation(object, evaluator.frame.call)) throw new CallFailure();
    return object;
  }

  private runAssignment(statement: Extract<Statement, { kind: 'set' }>, scope: Scope): void {
    const { feature: name, value: operand } = statement;
    const object = this.operands.resolveObject(statement.object, scope);
    const type = this.store.getClass(object);
    const machine = this.registry.members.getFeaturesByName(type).has(name.text)
      ? undefined
      : listStateMachines(type).find((candidate) => candidate.name === name.text);
    if (machine) return this.setMachineState(object, machine, operand, scope);
    const feature = resolveAssignedFeature(type, name, scope, this.options.partial);
    this.storeValue(object, feature, this.operands.resolveFeatureValue(feature, operand, scope), operand, scope);
  }

  /**
   * Runs `object.Machine := 'state'`, which sets the current state of the protocol state machine `Machine`. When oclkit
   * saves a model's objects as a SOIL script, it writes this statement to restore their state machines.
   */
  private setMachineState(object: ObjectId, machine: StateMachine, operand: Operand, scope: Scope): void {
    if (this.evaluator.frame.kind !== 'script')
      scope.throwError(operand, `The state of ${machine.name} cannot be set during an operation call.`);
    const state = this.operands.resolveValue(operand, scope, { type: STRING, description: 'The state' }).value;
    if (typeof state !== 'string' || !machine.states.has(state))
      scope.throwError(operand, `This is not a state of ${machine.name}: ${[...machine.states.keys()].join(', ')}.`);
    this.store.setFeature(object, machine.feature, state);
  }

  private storeValue(object: ObjectId, feature: Feature, value: Value, span: Span, scope: Scope): void {
    const { type } = feature;
    if (value === null && (isMany(feature) || !feature.nullable)) return this.store.unsetFeature(object, feature);
    const values = isMany(feature) ? getOrderedItems(value as Collection) : [value];
    if (type?.kind === 'class' && isMany(feature) && !feature.allowsNullElements && values.includes(null))
      scope.throwError(span, `'${feature.name}' cannot hold an undefined object.`);
    if (
      type?.kind === 'datatype' &&
      type.bits &&
      values.some((item) => item !== null && createValueParser(type)(String(item)) === undefined)
    ) {
      scope.throwError(span, `This is outside the range of ${type.name}.`);
    }
    runWithErrorLocation(span, scope, () => this.store.setFeature(object, feature, isMany(feature) ? values : value));
  }

  private runLinkStatement(
    { kind, association: name, between }: Extract<Statement, { kind: 'insert' | 'delete' }>,
    scope: Scope,
  ): void {
    const association = resolveAssociation(this.registry.metamodel, name, scope);
    if (isDerived(association) && this.options.partial && kind === 'insert')
      return this.requireDerivedLink(association, between, name, scope);
    if (isDerived(association))
      return scope.reportWarning(name, `This has no effect: the links of ${name.text} are derived.`);
    const link = this.operands.resolveLink(association, between, name, scope);
    const { linkClass } = association;
    if (kind === 'delete') {
      if (!this.store.deleteLink(association, link))
        scope.throwError(name, `These objects are not linked by ${name.text}.`);
    } else if (linkClass && !linkClass.implicit) this.createObject(linkClass, undefined, link, name, scope);
    else
      runWithErrorLocation(name, scope, () =>
        this.store.insertLink(association, link, scope.context.text.getLocation(name.start)),
      );
  }

  private requireDerivedLink(
    association: Association,
    between: readonly Participant[],
    span: Name,
    scope: Scope,
  ): void {
    const { ends, linkClass } = association;
    if (linkClass)
      scope.throwError(span, `The derived links of ${span.text} cannot be given. Ask for them with a requirement.`);
    if (between.length !== 2) scope.throwError(span, `A link of ${span.text} needs 2 objects.`);
    const [first, second] = ends.map((end, index) =>
      this.operands.resolveObject(between[index].object, scope, getExpectedValue(end)),
    );
    runWithErrorLocation(span, scope, () =>
      this.store.insertLink(association, { objects: [first, second], qualifiers: [] }),
    );
  }

  private runLoop(loop: Loop, scope: Scope): void {
    const { variable, source, body } = loop;
    const { value, type } = this.evaluator.evaluate(source, scope);
    const elementType = getLoopElementType(type, source, scope);
    const items =
      value instanceof Collection ? (this.options.findLoopOrder?.(loop, value, type) ?? getOrderedItems(value)) : [];
    if ((this.iterationCount += items.length) > LIMITS.collectionSize) {
      scope.throwError(source, `The 'for' loops of a command may run for ${LIMITS.collectionSize} rounds in all.`);
    }
    // At script level, the loop variable keeps its last value, as in USE.
    const restoreVariable = this.evaluator.frame.kind === 'body' ? this.saveVariable(variable.text) : undefined;
    for (const item of items) {
      this.evaluator.setVariable(variable.text, { value: item, type: elementType });
      this.runStatement(body, scope);
    }
    restoreVariable?.();
  }
}

/**
 * Runs `change`, an edit of the `ObjectStore`. The store's errors have no source location, so any `OclError` is
 * rethrown with the location `span`.
 */
function runWithErrorLocation<T>(span: Span, scope: Scope, change: () => T): T {
  try {
    return change();
  } catch (error) {
    if (error instanceof OclError) scope.throwError(span, error.message);
    throw error;
  }
}
