// Imports USE's `dataType` definitions as tuple types with a name, a constructor and operations.
import { isSameType } from '../../../metamodel/conformance.js';
import type { DataType, StructuredType, TuplePart } from '../../../metamodel/elements.js';
import { ANY, createTupleType, STRING } from '../../../metamodel/types.js';
import { TYPE_TAG } from '../../../metamodel/values.js';
import type { Name, Parameter, TypeSyntax } from '../../ocl/syntax/syntax-tree.js';
import type { ModelScope } from './model-scope.js';
import type { ClauseSyntax, DataTypeSyntax } from './model-syntax.js';

interface Declaration {
  readonly scope: ModelScope;
  readonly syntax: DataTypeSyntax;
}

function getConstructorParameters({ name, operations, attributes }: DataTypeSyntax): readonly Parameter[] {
  return operations.find((operation) => operation.name.text === name.text)?.parameters ?? attributes;
}

function listTypeNames(type: TypeSyntax): Name[] {
  if (type.kind === 'named') return type.path.slice(-1);
  if (type.kind === 'collection') return listTypeNames(type.element);
  return type.kind === 'tuple' ? type.parts.flatMap((part) => listTypeNames(part.type)) : [];
}

/**
 * Adds the invariants among `clauses` to `type`. Two kinds of clause are listed as unchecked instead: an invariant that
 * quantifies over all values, since a data type has no extent, and a pre- or postcondition, since those are checked
 * only for operation calls in a script.
 */
export function readDataTypeClauses(
  scope: ModelScope,
  type: DataType,
  clauses: readonly ClauseSyntax[],
  variables: readonly Name[] = [],
): void {
  for (const clause of clauses) {
    if (clause.kind === 'inv' && variables.length <= 1)
      (type.invariants ??= []).push(...scope.createConstraints(clause, variables));
    else {
      const isCondition = clause.kind === 'pre' || clause.kind === 'post';
      scope.unchecked.push({
        name: `${type.name}::${clause.name?.text ?? clause.kind}`,
        reason: isCondition ? 'it is a condition of a data type' : 'it ranges over all values of a data type',
        location: scope.getLocation(clause),
      });
    }
  }
}

export function readDataTypes(declarations: readonly Declaration[]): void {
  const byName = new Map<string, Declaration>();
  for (const declaration of declarations) {
    const { scope, syntax } = declaration;
    if (byName.has(syntax.name.text) || scope.classifiers.has(syntax.name.text))
      scope.reportError(syntax.name, `There are two types named '${syntax.name.text}'.`);
    else byName.set(syntax.name.text, declaration);
  }
  const listHierarchy = (root: Declaration): Declaration[] => [
    root,
    ...declarations.filter(({ syntax }) => syntax.supertypes[0]?.text === root.syntax.name.text).flatMap(listHierarchy),
  ];
  let pending = [...byName.values()].filter(({ syntax }) => syntax.supertypes.length === 0).map(listHierarchy);
  // Define each inheritance hierarchy after the data types that its attributes use. Repeat until no more can be
  // defined.
  for (let count = Infinity; pending.length < count;) {
    count = pending.length;
    pending = pending.filter((hierarchy) => {
      const names = hierarchy.flatMap(({ syntax }) =>
        getConstructorParameters(syntax).flatMap(({ type }) => listTypeNames(type)),
      );
      if (names.some(({ text }) => byName.has(text) && !hierarchy[0].scope.classifiers.has(text))) return true;
      defineHierarchy(hierarchy);
      return false;
    });
  }
  for (const { scope, syntax } of byName.values()) {
    const dataType = scope.classifiers.get(syntax.name.text) as DataType | undefined;
    if (dataType?.structure) readMembers(scope, syntax, dataType);
    else
      scope.reportError(
        syntax.name,
        `The data type ${syntax.name.text} contains itself, or its supertype is not a data type.`,
      );
  }
}

/** Defines the data types of one inheritance hierarchy. `hierarchy` must list each type before its subtypes. */
function defineHierarchy(hierarchy: readonly Declaration[]): void {
  const parts = new Map<string, TuplePart>([[TYPE_TAG, { name: TYPE_TAG, type: STRING }]]);
  const attributeLists = hierarchy.map(({ scope, syntax }) =>
    getConstructorParameters(syntax).map(({ name, type }) => {
      const part = { name: name.text, type: scope.resolveType(type) ?? ANY };
      if (!parts.has(part.name)) parts.set(part.name, part);
      else if (!isSameType(parts.get(part.name)!.type, part.type))
        scope.reportError(name, `A related data type has an attribute '${part.name}' of another type.`);
      return part;
    }),
  );
  const tuple = createTupleType([...parts.values()]);
  hierarchy.forEach(({ scope, syntax }, index) => {
    const [element, attributes] = [scope.createNamedElement(syntax.name), attributeLists[index]];
    const tag = `${element.name}(${attributes.map(({ name }) => name).join()})`;
    const supertype = (scope.classifiers.get(syntax.supertypes[0]?.text) as DataType | undefined)?.structure;
    if (syntax.supertypes.length > 1)
      scope.reportError(syntax.supertypes[1], 'A data type can have only one supertype.');
    const definition = {
      ...element,
      abstract: syntax.abstract,
      attributes,
      tag,
      supertype,
      descendantTags: [],
      operations: [],
    };
    const structure: StructuredType = { ...tuple, definition };
    for (let type: StructuredType | undefined = structure; type; type = type.definition.supertype)
      type.definition.descendantTags.push(tag);
    const dataType: DataType = { ...element, kind: 'datatype', primitive: 'Opaque', package: scope.model, structure };
    scope.model.classifiers.push(dataType);
    scope.classifiers.set(element.name, dataType);
  });
}

function readMembers(scope: ModelScope, syntax: DataTypeSyntax, dataType: DataType): void {
  const { definition } = dataType.structure!;
  for (const { name, parameters, type, body } of syntax.operations) {
    if (name.text === definition.name) continue;
    definition.operations.push({
      ...scope.createTypedElement(name, type),
      parameters: parameters.map((parameter) => scope.createTypedElement(parameter.name, parameter.type)),
      body: scope.getOclText(body),
    });
  }
  readDataTypeClauses(scope, dataType, [...syntax.operations.flatMap(({ clauses }) => clauses), ...syntax.invariants]);
}
