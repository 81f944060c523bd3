// Compiles OCL expressions to JavaScript functions for the module that `oclkit compile` generates, using the same code
// generator as the evaluator.
import type { Class } from '../../../metamodel/elements.js';
import type { ConstraintRegistry } from '../../engine/constraints/constraint-registry.js';
import { Prelude } from '../../ocl/codegen/code-writer.js';
import { emitRecursionGuard } from '../../ocl/codegen/compilation-unit.js';
import { createNullableOperand, Emitter, type CodegenTarget } from '../../ocl/codegen/emitter.js';
import { Code, joinCode, js } from '../../ocl/stdlib/code.js';
import { buildFeatureRead, buildVariableRead } from '../../ocl/type-checker/builders.js';
import { formatRoutineName } from '../../ocl/type-checker/routines.js';
import { containsNode, getFreeVariables } from '../../ocl/type-checker/traversal.js';
import { getSourceText, type Expr, type Routine, type Variable } from '../../ocl/type-checker/typed-tree.js';
import { findDeclaredOperation } from './clauses.js';
import { emitComment } from './code-formatting.js';
import { createHostAccess, selfContexts } from './host-access.js';
import { createInputOperand, getConverterOptions, type ConverterRef, type InputEmitter } from './input-emitter.js';
import { optimizeAndLower } from './lowering.js';
import { emitMemberAccess, joinLines, type ModuleWriter } from './module-writer.js';
import type { TypeEmitter } from './type-emitter.js';

/** A `Prelude` (the local names and constants of a generated function) that declares the constants at module level. */
class ModulePrelude extends Prelude {
  constructor(
    private readonly module: ModuleWriter,
    private readonly typeEmitter: TypeEmitter,
  ) {
    super();
  }

  override internConstant(value: unknown): Code {
    return this.typeEmitter.emitConstant(value);
  }

  override declareOnce(hint: string, code: Code): Code {
    return this.module.declareConstant(code.source, 'routines', [hint], () => code);
  }
}

export interface Signature {
  /** The parameters, starting with `self`. */
  readonly parameters: readonly Variable[];
  /**
   * For each parameter that receives a raw JavaScript value, a callback that declares a converter in the generated
   * module and returns a reference to it. At run time the converter type-checks the argument and turns it into an OCL
   * value.
   */
  readonly converters?: ReadonlyMap<Variable, () => ConverterRef>;
}

/**
 * Emits the code that converts arguments from JavaScript values to OCL values, only for the parameters that
 * `expressions` read.
 */
export type ArgumentConverter = (expressions: readonly Expr[]) => void;

/** Code that can be emitted as a function declaration or inlined at a call site. */
export interface Computation extends Signature {
  /**
   * Emits the statements of the computation into `emitter`, and returns the name of the variable that holds its result.
   */
  readonly emitResult: (emitter: Emitter, emitArgumentConversion: ArgumentConverter) => Code;
}

const getStatements = (emitter: Emitter): Code => new Code(emitter.lines.filter(Boolean).join('\n'));

export class FunctionEmitter {
  private readonly target: CodegenTarget;
  private readonly declaredRoutines: ReadonlySet<Routine>;

  constructor(
    private readonly module: ModuleWriter,
    private readonly typeEmitter: TypeEmitter,
    private readonly inputEmitter: InputEmitter,
    { dialect, members }: ConstraintRegistry,
  ) {
    this.target = {
      // Use binary floating point for Real, so that the contracts round like the checked JavaScript program.
      dialect: { ...dialect, realArithmetic: 'binary' },
      access: createHostAccess(typeEmitter, inputEmitter, (routine) => this.declareRoutine(routine)),
    };
    this.declaredRoutines = new Set(members.listRoutines());
  }

  /**
   * Wraps the OCL expression `body` as a `Computation`, which can be emitted as a function or inline. The emitted code
   * yields `undefined` for `invalid`.
   */
  createComputation(signature: Signature, body: Expr): Computation {
    const emitResult: Computation['emitResult'] = (emitter, emitArgumentConversion) => {
      emitArgumentConversion([body]);
      return emitter.emitOrInvalid(optimizeAndLower(body, signature.parameters, this.target.dialect)).code;
    };
    return { ...signature, emitResult };
  }

  /**
   * Emits `computation` as a function declaration. `recursionLabel`, given for a recursive function, is its name in
   * error messages. Such a function throws before the JavaScript stack overflows, so that the runtime can run the deep
   * call separately and then retry with its cached result.
   */
  emitDeclaration(name: Code, computation: Computation, recursionLabel?: string): Code {
    const prelude = this.createPrelude();
    const names = computation.parameters.map((parameter) => prelude.createName(parameter.name));
    const [emitter, emitArgumentConversion] = this.createEmitter(computation, names, prelude);
    const emitBody = (): void =>
      emitter.writeLine(js`return ${computation.emitResult(emitter, emitArgumentConversion)};`);
    if (recursionLabel) emitRecursionGuard(emitter, recursionLabel, name, joinCode(names), emitBody);
    else emitBody();
    return joinLines(js`function ${name}(${joinCode(names)}) {`, getStatements(emitter), js`}`);
  }

  /**
   * Emits `computation` as statements to insert into another generated function. `operands` is the code of its
   * arguments, and `prelude` allocates that function's local names. Returns the statements and the variable that holds
   * the result.
   */
  emitInline(computation: Computation, operands: readonly Code[], prelude: Prelude): [statements: Code, value: Code] {
    const [emitter, emitArgumentConversion] = this.createEmitter(computation, operands, prelude);
    const value = computation.emitResult(emitter, emitArgumentConversion);
    return [getStatements(emitter), value];
  }

  /**
   * Creates the `Prelude` for one generated function. It allocates the function's local variable names, and declares
   * the constants that the function uses at the top level of the generated module.
   */
  createPrelude(): Prelude {
    return new ModulePrelude(this.module, this.typeEmitter);
  }

  private createEmitter(
    { parameters, converters }: Signature,
    names: readonly Code[],
    prelude: Prelude,
  ): [Emitter, ArgumentConverter] {
    const emitter = new Emitter(prelude, this.target, false);
    selfContexts.set(emitter, { self: names[0], lists: new Map() });
    parameters.forEach((parameter, index) =>
      emitter.bindVariable(parameter, { ...createNullableOperand(names[index]), nullable: index > 0 }),
    );
    const emitArgumentConversion: ArgumentConverter = (expressions) =>
      parameters.forEach((parameter, index) => {
        const converter =
          expressions.some((expr) => getFreeVariables(expr).has(parameter)) && converters?.get(parameter)?.();
        if (!converter) return;
        const convertedValue = emitter.declareConst(
          parameter.name,
          this.inputEmitter.emitConversion(converter, names[index], names[0]),
        );
        emitter.bindVariable(parameter, createInputOperand(converter, convertedValue));
      });
    return [emitter, emitArgumentConversion];
  }

  /**
   * Maps each of the `parameters` and the `result` of the operation `name` to a function that declares, on first use,
   * the runtime object which type-checks its JavaScript value and converts it to an OCL value.
   */
  createConverters(
    owner: Class,
    name: string,
    parameters: readonly Variable[],
    result?: Variable,
  ): Signature['converters'] {
    const operation = owner.kind === 'class' ? findDeclaredOperation(owner, name, parameters.length) : undefined;
    const ownerName = this.typeEmitter.getTypeName(operation?.owner ?? owner);
    const declareConverter = (variable: Variable, index: number): ConverterRef => {
      const details = getConverterOptions(variable === result ? operation : operation?.parameters[index]);
      const path = [ownerName, name, variable.name];
      return this.inputEmitter.declareConverter(path, path.join('::'), variable.type, {
        ...details,
        isPassedCollection: variable.type.kind === 'collection',
      });
    };
    return new Map(
      [...parameters, ...(result ? [result] : [])].map((variable, index) => [
        variable,
        () => declareConverter(variable, index),
      ]),
    );
  }

  /**
   * Returns the name of the generated function for `routine`, an OCL operation or derived property, and declares that
   * function on first use. It takes and returns OCL values.
   */
  declareRoutine(routine: Routine): Code {
    const { owner, name: routineLabel, self, parameters } = routine;
    const isHostMethod = this.isHostMethod(routine);
    const path = [this.typeEmitter.getTypeName(owner), routineLabel, isHostMethod ? 'query' : 'value'];
    return this.module.declareFunction(routine, isHostMethod ? 'reading' : 'routines', path, (name) => {
      if (isHostMethod) return this.emitHostMethodCall(name, routine);
      const body = this.getRoutineBody(routine);
      const recursionLabel = this.mayRecurse(routine) ? formatRoutineName(routine) : undefined;
      return joinLines(
        emitComment(
          `${formatRoutineName(routine)} = ${getSourceText(body) ?? (body.kind === 'feature' ? 'the property' : 'dispatched on the class of self')}`,
        ),
        this.emitDeclaration(name, this.createComputation({ parameters: [self, ...parameters] }, body), recursionLabel),
      );
    });
  }

  /**
   * Whether `routine` is an operation of the model without an OCL body, so that a method of the checked JavaScript
   * object must be called. The `declaredRoutines` test excludes the dispatchers that the compiler generates for
   * overridden operations, which can also have `isAbstract` set.
   */
  private isHostMethod(routine: Routine): boolean {
    return routine.kind === 'operation' && !!routine.isAbstract && this.declaredRoutines.has(routine);
  }

  /**
   * Returns the OCL body of `routine`. For a derived feature without an OCL derivation, returns a read of the property
   * of that name, which the checked JavaScript object must therefore have.
   */
  private getRoutineBody(routine: Routine): Expr {
    if (routine.kind !== 'property' || !routine.isAbstract) return routine.getBody();
    const feature = (routine.owner as Class).allFeatures.find(({ name }) => name === routine.name)!;
    return buildFeatureRead(buildVariableRead(routine.self), feature);
  }

  private mayRecurse(routine: Routine): boolean {
    const visited = new Set<Routine>();
    const reachesRoutine = (expr: Expr): boolean => {
      if (expr.kind !== 'invoke' || visited.has(expr.routine) || this.isHostMethod(expr.routine)) return false;
      visited.add(expr.routine);
      return expr.routine === routine || containsNode(this.getRoutineBody(expr.routine), reachesRoutine);
    };
    return containsNode(this.getRoutineBody(routine), reachesRoutine);
  }

  /**
   * Emits the function for an operation without an OCL body. It calls the method of that name on the checked JavaScript
   * object, or the replacement that the user gave in `configure({ getters })`.
   */
  private emitHostMethodCall(name: Code, { owner, name: methodName, parameters, type }: Routine): Code {
    const operation = findDeclaredOperation(owner as Class, methodName, parameters.length);
    const ownerName = this.typeEmitter.getTypeName(owner);
    const converter = this.inputEmitter.declareConverter(
      [ownerName, methodName],
      `${ownerName}::${methodName}`,
      type,
      getConverterOptions(operation),
    );
    const { converterCode } = converter;
    const prelude = new Prelude();
    const names = parameters.map((parameter) => prelude.createName(parameter.name));
    const isObjectParameter = (index: number): boolean => parameters[index].type.kind === 'class';
    const hostArguments = names.map((parameterName, index) =>
      isObjectParameter(index) ? parameterName : js`toJavaScript(${parameterName})`,
    );
    const methodCall = js`${emitMemberAccess(js`self`, methodName)}(${joinCode(hostArguments)})`;
    return joinLines(
      js`function ${name}(${joinCode([js`self`, ...names])}) {`,
      js`let result;\ntry {`,
      js`result = ${converterCode}.getter === undefined ? ${methodCall} : ${converterCode}.getter(${joinCode([js`self`, ...hostArguments])});`,
      js`} catch (error) {\n${converterCode}.throwQueryError(error, self);\n}`,
      js`return ${this.inputEmitter.emitConversion(converter, js`result`, js`self`)};`,
      js`}`,
    );
  }
}
