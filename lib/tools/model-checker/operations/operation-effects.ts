// Over-approximates which objects and features the SOIL bodies of operations can change. Whatever no operation can
// change is not stored per explored state, which saves memory and makes canonicalization cheaper.
import { getLinkClassAssociations, getOtherEnds, isDerived } from '../../../../metamodel/associations.js';
import { isMany, isReference, type Class, type Feature, type Operation } from '../../../../metamodel/elements.js';
import type { Metamodel } from '../../../../metamodel/metamodel.js';
import { createProblem } from '../../../../metamodel/support/diagnostics.js';
import { OclError } from '../../../../metamodel/support/ocl-error.js';
import type { SourceLocation } from '../../../../metamodel/support/source.js';
import { parseOperationBody } from '../../../io/use/script-grammar.js';
import type { Statement } from '../../../io/use/script-syntax.js';
import type { Syntax } from '../../../ocl/syntax/syntax-tree.js';
import type { TransitionEffects } from '../graph/initial-graph.js';
import { listSoilOperations } from './operation-rules.js';
import { canHoldObjects } from './order-choices.js';
import { listNodesOfKind, listSyntaxParts } from '../../../io/use/statement-traversal.js';

/**
 * Returns what the operations with a SOIL body can create, destroy and write. All of them count, because an operation
 * selected for exploration may call any other. Throws an `OclError` if `metamodel` uses a construct that the model
 * checker cannot store, such as an association end that is both qualified and ordered.
 */
export function computeOperationEffects(metamodel: Metamodel): TransitionEffects {
  assertRepresentable(metamodel);
  const { classes, features, associations } = metamodel;
  const [createdClasses, destroyedClasses] = [new Set<Class>(), new Set<Class>()];
  const writtenFeatures = new Set<Feature | undefined>(
    classes.flatMap(({ stateMachines = [] }) => stateMachines.map(({ feature }) => feature)),
  );
  const assignedNames = new Set<string>();
  for (const operation of listSoilOperations(metamodel)) {
    const body = parseOperationBody(operation.soilBody!);
    for (const { feature } of listNodesOfKind(body, 'set')) assignedNames.add(feature.text);
    for (const { type: path } of listNodesOfKind(body, 'new'))
      for (const type of classes) if (type.name === path.at(-1)!.text && !type.abstract) createdClasses.add(type);
    for (const statement of [...listNodesOfKind(body, 'insert'), ...listNodesOfKind(body, 'delete')]) {
      for (const { ends, linkClass } of associations.filter(({ name }) => name === statement.association.text)) {
        for (const { feature } of ends) writtenFeatures.add(feature);
        if (linkClass && !linkClass.abstract) createdClasses.add(linkClass);
        for (const type of linkClass?.descendants ?? []) destroyedClasses.add(type);
      }
    }
    for (const operand of listNodesOfKind(body, 'destroy').flatMap(({ objects }) => objects))
      for (const type of findOperandClasses(operand, operation, body, metamodel) ?? classes) destroyedClasses.add(type);
  }
  // Destroying an object also destroys the association class instances that link it. Those can be linked in turn, so
  // this loop also visits the classes that it adds.
  for (const type of destroyedClasses) {
    for (const { opposite } of type.allFeatures)
      if (opposite && opposite === opposite.end?.participant)
        for (const linkClass of opposite.owner.descendants) destroyedClasses.add(linkClass);
  }
  const isTransient = (type: Class): boolean => createdClasses.has(type) || destroyedClasses.has(type);
  for (const { ends } of classes.filter(isTransient).flatMap(getLinkClassAssociations))
    for (const { participant } of ends) writtenFeatures.add(participant!.opposite);
  const refersToDestroyed = (feature: Feature): boolean =>
    isReference(feature) && feature.type.descendants.some((type) => destroyedClasses.has(type));
  return {
    createdClasses,
    orderedFeatures: new Set(features.filter(hasObservableOrder)),
    isTransient,
    mayWrite: (feature) =>
      writtenFeatures.has(feature) || assignedNames.has(feature.name) || refersToDestroyed(feature),
  };
}

/** Whether `feature` is a list of objects whose order OCL can read. */
function hasObservableOrder(feature: Feature): boolean {
  if (!isReference(feature) || !isMany(feature)) return false;
  // `end.participant` is set if the links are stored as objects, as for an association class. `feature` then lists an
  // object's link objects, and OCL can observe their order only if an association end other than `end` is ordered.
  const { end } = feature;
  return end?.participant ? getOtherEnds(end).some(({ ordered }) => ordered) : feature.ordered;
}

/**
 * Returns the possible classes of `operand`, the argument of a `destroy` statement in the `body` of `operation`.
 * Returns `undefined` (any class) unless `operand` is `self`, a parameter or a feature of `self`.
 */
function findOperandClasses(
  operand: Syntax,
  { owner, parameters }: Operation,
  body: Statement,
  { features }: Metamodel,
): Class[] | undefined {
  if (operand.kind === 'keyword' && operand.word === 'self') return owner.descendants;
  if (operand.kind !== 'access' || operand.arguments) return undefined;
  const name = operand.path.at(-1)!.text;
  const declaresName = (part: { name?: { text: string }; variable?: { text: string } }): boolean =>
    (part.name ?? part.variable)?.text === name;
  if (listSyntaxParts(body).some(declaresName)) return undefined;
  const parameter = operand.source ? undefined : parameters.find((candidate) => candidate.name === name);
  // In `x.name`, `name` could be a tuple part or a Complete OCL property, and the type of `x` is not known here. So
  // resolve `name` as a feature only if `x` is `self` or is omitted.
  const isOnSelf = !operand.source || (operand.source.kind === 'keyword' && operand.source.word === 'self');
  const ownFeatures = isOnSelf
    ? features.filter((feature) => feature.name === name && owner.ancestors.has(feature.owner))
    : [];
  const types = (parameter ? [parameter] : ownFeatures).map(({ type }) => type);
  if (types.length === 0 || !types.every((type): type is Class => type?.kind === 'class')) return undefined;
  return types.flatMap(({ descendants }) => descendants);
}

function assertRepresentable({ features, associations }: Metamodel): void {
  const throwUnsupported = (location: SourceLocation | undefined, reason: string): never => {
    throw new OclError(createProblem(location, `The states cannot be explored: ${reason}.`));
  };
  for (const feature of features) {
    if (!feature.owner.package.builtIn && !feature.derived && !isReference(feature) && canHoldObjects(feature.type))
      throwUnsupported(feature.location, `'${feature.name}' can hold objects inside a value. Use an association`);
  }
  for (const association of associations) {
    const { name, location, linkClass, ends } = association;
    if (linkClass && isDerived(association) && ends.some(({ derivation }) => derivation))
      throwUnsupported(location, `the links of ${name} are derived objects`);
    if (ends.some((end) => end.ordered && isMany(end) && end.qualifiers.length > 0))
      throwUnsupported(location, `${name} has an end that is both qualified and ordered`);
  }
}
