// Adds the constraints, derivations and operation bodies that are embedded in a metamodel to the `ConstraintRegistry`.
import { getDeclaredType } from '../../../metamodel/conformance.js';
import type {
  Association,
  Class,
  Classifier,
  Constraint,
  Feature,
  Operation,
  Type,
  TypedElement,
} from '../../../metamodel/elements.js';
import { collectErrors, type Problem } from '../../../metamodel/support/ocl-error.js';
import type { OclText } from '../../../metamodel/support/source.js';
import { ANY, VOID } from '../../../metamodel/types.js';
import { DIALECTS, type Dialect } from '../../ocl/stdlib/dialect.js';
import { parseExpression } from '../../ocl/syntax/expression-grammar.js';
import type { Namespace } from '../../ocl/type-checker/namespace.js';
import { addAssociationInvariant } from './association-invariants.js';
import {
  addCondition,
  addInvariant,
  addValueInvariant,
  createCondition,
  createRoutineFromSource,
  type ConstraintSource,
  type ExpressionSource,
  type Signature,
} from './clauses.js';
import { addDataTypeInvariant } from './data-type-invariants.js';
import { defineInvariantOperation } from './invariant-operations.js';
import type { ConstraintRegistry, Rule } from './constraint-registry.js';
import { createStaticAttributeRoutine } from './static-attributes.js';

export function createFeatureSignature(feature: Feature, owner: Class = feature.owner): Signature {
  const { name, location, isStatic } = feature;
  return { kind: 'property', name, location, owner, isStatic, parameters: [], type: getDeclaredType(feature) };
}

function createOperationSignature(
  operation: TypedElement & Pick<Operation, 'parameters' | 'body' | 'isStatic'> & { owner: Type },
): Signature {
  const { name, location, documentation, owner } = operation;
  const parameters = operation.parameters.map((parameter) => ({
    name: parameter.name,
    type: getDeclaredType(parameter),
  }));
  // If the operation declares no return type, `type` defaults to `OclVoid`, or to `OclAny` if the operation has a body,
  // because that body may yield a value.
  return {
    kind: 'operation',
    documentation,
    name,
    location,
    owner,
    parameters,
    isStatic: operation.isStatic,
    type: getDeclaredType(operation, operation.body ? ANY : VOID),
  };
}

/**
 * `tentativeRules` are constraints whose text may be natural language instead of OCL. Moves those that do not compile
 * to `registry.unchecked`. Call it only after all operations and derived properties are registered, since a valid rule
 * would otherwise fail to compile.
 */
export function demoteProseRules(registry: ConstraintRegistry, tentativeRules: readonly Rule[]): void {
  for (const rule of tentativeRules) {
    const errors: Problem[] = [];
    if (collectErrors(errors, () => rule.getTypedBody())) continue;
    const rules: Rule[] = registry.invariants.includes(rule) ? registry.invariants : registry.conditions;
    rules.splice(rules.indexOf(rule), 1);
    const detail = errors[0] ? ` (${errors[0].message.replace(/\.$/, '')})` : '';
    registry.unchecked.push({ name: rule.name, reason: `its text is not OCL${detail}`, location: rule.location });
  }
}

/**
 * Adds the OCL that the metamodel embeds in `owner` to `registry`. A constraint whose text may be natural language
 * instead of OCL is also appended to `tentativeRules`.
 */
export function addEmbeddedConstraints(
  registry: ConstraintRegistry,
  owner: Classifier | Association,
  namespace: Namespace,
  isDialectForced: boolean,
  tentativeRules: Rule[],
): void {
  const getDialect = ({ dialect }: OclText): Dialect =>
    dialect && !isDialectForced ? DIALECTS[dialect] : registry.dialect;
  const createExpressionSource = (text: OclText): ExpressionSource => ({
    source: text.text.trim(),
    parse: () => registry.parseEmbeddedText?.(text) ?? parseExpression(text, registry.dialect.syntaxOptions),
    createScope: (options) => registry.createScope(text, { namespace, dialect: getDialect(text), ...options }),
  });
  const addConstraint = (
    constraint: Constraint,
    keyword: string,
    register: (text: ConstraintSource) => void,
    operation?: string,
  ): void => {
    const { body, message, language, location = body?.getLocation(0) ?? owner.location } = constraint;
    if (body) {
      const rules = keyword === 'inv' ? registry.invariants : registry.conditions;
      const firstIndex = rules.length;
      register({
        ...constraint,
        location,
        body: createExpressionSource(body),
        message: message && createExpressionSource(message),
      });
      if (constraint.tentative) tentativeRules.push(...rules.slice(firstIndex));
      return;
    }
    const reason = language ? `it is written in ${language}` : 'it has no OCL';
    registry.unchecked.push({
      name: registry.createRuleName(owner, keyword, constraint.name, operation),
      reason,
      location,
      context: owner.kind === 'class' ? owner : undefined,
    });
  };

  const structure = owner.kind === 'datatype' ? owner.structure : undefined;
  for (const operation of structure?.definition.operations ?? []) {
    const body = operation.body && createExpressionSource(operation.body);
    registry.members.defineRoutine(
      createRoutineFromSource(createOperationSignature({ ...operation, owner: structure! }), body),
    );
  }
  if (owner.kind === 'association') {
    for (const invariant of owner.invariants ?? [])
      addConstraint(invariant, 'inv', (text) => addAssociationInvariant(registry, owner, text));
    return;
  }
  if (structure) {
    for (const invariant of owner.invariants ?? [])
      addConstraint(invariant, 'inv', (text) => addDataTypeInvariant(registry, structure, text));
    return;
  }
  if (owner.kind !== 'class') {
    for (const invariant of owner.invariants ?? [])
      addConstraint(invariant, 'inv', (text) => addValueInvariant(registry, owner, text));
    return;
  }
  for (const invariant of owner.invariants) {
    addConstraint(invariant, 'inv', (text) => addInvariant(registry, owner, text));
    if (invariant.isOperation)
      defineInvariantOperation(registry, owner, invariant.name!, invariant.body && registry.invariants.at(-1));
  }
  for (const feature of owner.features) {
    // As in Eclipse, the initial-value expression of a derived feature serves as its derivation if it has none.
    const derivation = feature.derivation ?? (feature.derived ? feature.initial : undefined);
    const value = derivation ?? feature.initial;
    const routine = value && createRoutineFromSource(createFeatureSignature(feature), createExpressionSource(value));
    if (feature.isStatic && !feature.derived)
      registry.members.defineRoutine(createStaticAttributeRoutine(feature, createFeatureSignature(feature), routine));
    else if (!routine) continue;
    else if (derivation) registry.members.defineRoutine(routine);
    else registry.addInitialValue(feature, routine);
  }
  for (const { name, feature, states, transitions } of owner.stateMachines ?? []) {
    const addStateCondition = (kind: 'pre' | 'post', signature: Signature, text: OclText | undefined): void => {
      const source = text && { name, location: text.getLocation(0), body: createExpressionSource(text) };
      if (source) registry.stateConditions.set(text, createCondition(registry, kind, { ...signature, owner }, source));
    };
    for (const invariant of states.values()) addStateCondition('pre', createFeatureSignature(feature), invariant);
    for (const { operation, guard, postcondition } of transitions) {
      addStateCondition('pre', createOperationSignature(operation), guard);
      addStateCondition('post', createOperationSignature(operation), postcondition);
    }
  }
  for (const operation of owner.operations) {
    const signature = createOperationSignature(operation);
    registry.members.defineRoutine(
      createRoutineFromSource(signature, operation.body && createExpressionSource(operation.body)),
    );
    for (const kind of ['pre', 'post'] as const) {
      for (const condition of operation[`${kind}conditions`]) {
        addConstraint(condition, kind, (text) => addCondition(registry, kind, signature, text), operation.name);
      }
    }
  }
}
