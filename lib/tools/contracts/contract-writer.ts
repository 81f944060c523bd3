import { isUniversalClass } from '../../../metamodel/conformance.js';
import type { Class } from '../../../metamodel/elements.js';
import type { ConstraintRegistry } from '../../engine/constraints/constraint-registry.js';
import { quote, type Code } from '../../ocl/stdlib/code.js';
import { buildVariableRead } from '../../ocl/type-checker/builders.js';
import { buildInvocation } from '../../ocl/type-checker/routines.js';
import type { Routine } from '../../ocl/type-checker/typed-tree.js';
import { AssertionEmitter } from './assertion-emitter.js';
import {
  collectClauses,
  computeArityRange,
  getUserRoutines,
  groupByOperation,
  isStatefulPostcondition,
  selectClauses,
  type Clause,
} from './clauses.js';
import { FunctionEmitter } from './function-emitter.js';
import { InputEmitter } from './input-emitter.js';
import { emitArrayLiteral, emitObjectLiteral, ModuleWriter } from './module-writer.js';
import { declareRule, type RuleCode } from './rule-emitter.js';
import { TypeEmitter } from './type-emitter.js';

/**
 * Generates the JavaScript module that checks the OCL constraints of one model on the objects of a running program. The
 * constructor throws an `OclError` for a constraint that cannot be checked that way, such as one that calls `eClass()`.
 */
export class ContractWriter {
  private readonly module = new ModuleWriter();
  readonly typeEmitter: TypeEmitter;
  readonly clauses: readonly Clause[];
  /**
   * The OCL operations and derived properties that the generated module exports as `queries`, keyed by `Class::name`.
   * Only the first overload of a name is included.
   */
  readonly queries = new Map<string, Routine>();
  private readonly functions: FunctionEmitter;
  private readonly assertions: AssertionEmitter;
  private readonly rules = new Map<Clause, RuleCode>();
  /**
   * The source text of a JavaScript expression whose value holds the exports of the generated module, such as `check`
   * and `weave`.
   */
  readonly source: string;

  constructor(private readonly registry: ConstraintRegistry) {
    const { module } = this;
    const typeEmitter = (this.typeEmitter = new TypeEmitter(module, registry.metamodel));
    const inputEmitter = new InputEmitter(module, typeEmitter, registry.dialect);
    this.functions = new FunctionEmitter(module, typeEmitter, inputEmitter, registry);
    this.assertions = new AssertionEmitter(module, typeEmitter, this.functions);
    this.clauses = collectClauses(registry, inputEmitter);

    for (const type of registry.metamodel.classes)
      if (!type.package.builtIn && !type.implicit) typeEmitter.emitType(type);
    for (const clause of this.clauses) this.rules.set(clause, declareRule(module, typeEmitter, this.functions, clause));
    for (const routine of getUserRoutines(registry)) {
      const name = `${typeEmitter.getTypeName(routine.owner)}::${routine.name}`;
      if (routine.owner.kind === 'class' && !routine.isStatic && !this.queries.has(name))
        this.queries.set(name, routine);
    }
    const queries = [...this.queries].map(([name, routine]) =>
      emitArrayLiteral([quote(name), typeEmitter.emitType(routine.owner), this.emitQuery(routine)]),
    );
    const contracts: Code[] = [];
    // Emitting the checks of one class may add a built-in Ecore class to the Set `typeEmitter.classes`; this loop
    // visits such additions too.
    for (const type of typeEmitter.classes) if (!isUniversalClass(type)) contracts.push(this.emitClassContract(type));
    this.source = module.emitSource(
      emitObjectLiteral({ classes: emitArrayLiteral(contracts), queries: emitArrayLiteral(queries) }),
    );
  }

  /**
   * Emits the function that the generated module exports in `queries` for `routine`, an OCL operation or derived
   * property. It converts its JavaScript arguments to OCL values and dispatches on the class of the receiver.
   */
  private emitQuery(routine: Routine): Code {
    const { owner, name, self, parameters, kind } = routine;
    const { members } = this.registry;
    const overridable = members.findRoutines(owner, name, kind).includes(routine);
    const [object, args] = [buildVariableRead(self), parameters.map(buildVariableRead)];
    const body = overridable
      ? members.buildDynamicCall(routine, object, args, false)
      : buildInvocation(routine, object, args);
    if (parameters.length === 0 && body.kind === 'invoke') return this.functions.declareRoutine(body.routine);
    const signature = {
      parameters: [self, ...parameters],
      converters: this.functions.createConverters(owner as Class, name, parameters),
    };
    return this.module.declareFunction(
      routine,
      'routines',
      [this.typeEmitter.getTypeName(owner), name, 'dispatch'],
      (code) => this.functions.emitDeclaration(code, this.functions.createComputation(signature, body)),
    );
  }

  /**
   * Emits the `ClassContract` of `type`: the object literal that holds the checks for its invariants, initial values
   * and operations.
   */
  private emitClassContract(type: Class): Code {
    const { assertions } = this;
    const clauses = selectClauses(type, this.clauses);
    const getRuleCodes = (selectedClauses: readonly Clause[]): RuleCode[] =>
      selectedClauses.map((clause) => this.rules.get(clause)!);
    const invariants = getRuleCodes(clauses.filter(({ kind }) => kind === 'inv' || kind === 'derive'));
    const initClauses = clauses.filter(({ kind }) => kind === 'init');
    const operations = groupByOperation(clauses).map((group) =>
      assertions.emitOperationContract(getRuleCodes(group), computeArityRange(type, group[0])),
    );
    const initialValues = initClauses.map(({ routine }) =>
      emitArrayLiteral([quote(routine!.name), this.functions.declareRoutine(routine!)]),
    );
    return emitObjectLiteral({
      type: this.typeEmitter.emitType(type),
      invariants: invariants.length > 0 && assertions.emitObjectRules(type, 'invariants', invariants),
      // Even without invariants, all methods need wrappers if a postcondition reads object state. The wrappers detect a
      // call made while an async call on the same object is pending, which makes the postcondition of the async call
      // unreliable.
      wrap: (invariants.length > 0 || clauses.some(isStatefulPostcondition)) && assertions.emitInvariantWrapper(type),
      initial: initClauses.length > 0 && assertions.emitObjectRules(type, 'initial', getRuleCodes(initClauses)),
      initialValues: initClauses.length > 0 && emitArrayLiteral(initialValues),
      operations: operations.length > 0 && emitArrayLiteral(operations),
    });
  }
}
