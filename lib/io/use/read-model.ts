// Imports `.use` files into the metamodel.
import { getLinkClassAssociations } from '../../../metamodel/associations.js';
import * as create from '../../../metamodel/element-factories.js';
import {
  isMany,
  type Association,
  type Class,
  type Classifier,
  type Operation,
  type Package,
} from '../../../metamodel/elements.js';
import { isKindOf, type Metamodel } from '../../../metamodel/metamodel.js';
import type { ProblemCollector } from '../../../metamodel/support/diagnostics.js';
import { collectErrors, type Problem } from '../../../metamodel/support/ocl-error.js';
import { createOclText, type Source } from '../../../metamodel/support/source.js';
import { formatSuggestion } from '../../../metamodel/support/text-formatting.js';
import { removeModelQualifiers, replaceWithSpaces } from './common-grammar.js';
import { parseModel } from './model-grammar.js';
import { readDataTypeClauses, readDataTypes } from './read-data-types.js';
import { readStateMachine } from './read-state-machine.js';
import { parseOperationBody } from './script-grammar.js';
import { ModelScope } from './model-scope.js';
import type { AssociationSyntax, ClassSyntax, ClauseSyntax, ContextSyntax, DefinitionSyntax } from './model-syntax.js';
import { addImpliedRedefinitions, readAssociation, resolveEndRelations } from './read-associations.js';

const USE_ANNOTATION = /@(?!pre\b)\w+\s*\((?:"[^"]*"|[^")])*\)/;
/**
 * Matches `@Rank = 1` or `@Name{Rank = automatic}`, so that they can be ignored. These annotations are not USE syntax:
 * they weight constraints for the solver MaxUSE, and occur in the benchmarks of the generator OCLGen.
 */
const RANK_ANNOTATION = /@Rank\s*=\s*-?\w+|@\w+\s*(?:=\s*)?\{\s*Rank\s*=\s*-?\w+\s*\}/;
const ANNOTATION = new RegExp(`${USE_ANNOTATION.source}|${RANK_ANNOTATION.source}`);

export interface UseContext {
  readonly metamodel: Metamodel;
  readonly problems: ProblemCollector;
  readonly recoverableErrors: Problem[];
  /**
   * The `.use` files that scripts load with the `open` command. Such a file is skipped if it declares a type name that
   * an already loaded model declares.
   */
  readonly openedSources: readonly Source[];
  /** Reads the file at `path`, which is relative to `base`. */
  findSource(path: string, base: Source): Source | undefined;
}

/**
 * Returns a package for each source that could be parsed, and for each file that one imports. The sources may reference
 * each other's classes.
 */
export function readUseModels(sources: readonly Source[], context: UseContext): Package[] {
  const { metamodel, problems, recoverableErrors } = context;
  const classifiers = new Map<string, Classifier>();
  const files: { definitions: readonly DefinitionSyntax[]; scope: ModelScope }[] = [];
  const visitedNames = new Set<string>();
  const listTypeNames = (definitions: readonly DefinitionSyntax[]): string[] =>
    definitions.flatMap((syntax) => ('name' in syntax ? [syntax.name.text] : []));
  const declaresLoadedType = (definitions: readonly DefinitionSyntax[]): boolean => {
    const loadedNames = new Set(files.flatMap((file) => listTypeNames(file.definitions)));
    return listTypeNames(definitions).some((name) => loadedNames.has(name));
  };
  const readSource = (source: Source, importers: readonly string[]): void => {
    if (visitedNames.has(source.name)) return;
    visitedNames.add(source.name);
    const text = removeModelQualifiers(replaceWithSpaces(source.text, ANNOTATION));
    const parsed = collectErrors(problems.errors, () =>
      parseModel({ ...createOclText(source), text }, recoverableErrors),
    );
    if (!parsed) return;
    const { imports, name, definitions } = parsed;
    if (context.openedSources.includes(source) && declaresLoadedType(definitions)) return;
    const model = create.createPackage({ name: name.text, location: { source, offset: name.start } });
    const scope = new ModelScope(source, text, model, classifiers, problems, recoverableErrors, metamodel.unchecked);
    const importChain = [...importers, source.name];
    for (const path of imports) {
      const imported = context.findSource(path.text, source) ?? context.findSource(`${path.text}.use`, source);
      if (!imported) scope.reportError(path, `There is no file '${path.text}' to import.`);
      else if (importChain.includes(imported.name)) scope.reportError(path, `The import of '${path.text}' is cyclic.`);
      else readSource(imported, importChain);
    }
    files.push({ definitions, scope });
  };
  for (const source of [...sources, ...context.openedSources]) readSource(source, []);
  const definitions = files.flatMap(({ scope, definitions }) => definitions.map((syntax) => ({ scope, syntax })));
  const classes = definitions.flatMap(({ scope, syntax }) => declareClassifier(scope, syntax) ?? []);
  readDataTypes(definitions.flatMap(({ scope, syntax }) => (syntax.kind === 'dataType' ? [{ scope, syntax }] : [])));
  const associations: [ModelScope, AssociationSyntax, Association][] = [];
  const addAssociation = (scope: ModelScope, syntax: AssociationSyntax, linkClass?: Class): void => {
    const association = readAssociation(scope, syntax, linkClass);
    if (association) associations.push([scope, syntax, association]);
  };
  for (const [scope, syntax, type] of classes) readClass(scope, syntax, type);
  for (const [scope, { stateMachines }, type] of classes)
    for (const machine of stateMachines) readStateMachine(scope, machine, type);
  for (const [scope, { association }, type] of classes) if (association) addAssociation(scope, association, type);
  for (const { scope, syntax } of definitions) if (syntax.kind === 'association') addAssociation(scope, syntax);

  const packages = files.map(({ scope }) => scope.model);
  metamodel.add(packages);
  const ends = associations.flatMap(([, , association]) => association.ends);
  for (const [scope, syntax, association] of associations) resolveEndRelations(scope, syntax, association, ends);
  addImpliedRedefinitions(ends);
  for (const [scope, syntax, type] of classes) checkInheritance(scope, syntax, type);
  for (const { scope, syntax } of definitions) if (syntax.kind === 'context') readContext(scope, syntax);
  return packages;
}

function declareClassifier(
  scope: ModelScope,
  syntax: DefinitionSyntax,
): [[ModelScope, ClassSyntax, Class]] | undefined {
  if (syntax.kind === 'signal')
    scope.reportWarning(syntax.name, `The signal '${syntax.name.text}' is left out: a signal is not supported.`);
  if (syntax.kind !== 'class' && syntax.kind !== 'enum') return undefined;
  const { name } = syntax;
  if (scope.classifiers.has(name.text)) return scope.reportError(name, `There are two types named '${name.text}'.`);
  if (syntax.kind === 'enum') {
    const enumeration = create.createEnumeration(scope.model, scope.createNamedElement(name));
    for (const literal of syntax.literals) create.createLiteral(enumeration, scope.createNamedElement(literal));
    return void scope.classifiers.set(name.text, enumeration);
  }
  const type = create.createClass(scope.model, { ...scope.createNamedElement(name), abstract: syntax.abstract });
  scope.classifiers.set(name.text, type);
  return [[scope, syntax, type]];
}

function readClass(scope: ModelScope, syntax: ClassSyntax, type: Class): void {
  type.supertypes.push(...syntax.supertypes.flatMap((name) => scope.resolveClass(name) ?? []));
  for (const attribute of syntax.attributes) {
    const typedElement = scope.createTypedElement(attribute.name, attribute.type);
    const [derivation, initial] = [scope.getOclText(attribute.derivation), scope.getOclText(attribute.initial)];
    create.createFeature(type, {
      ...typedElement,
      derivation,
      initial,
      derived: !!derivation,
      unsettable: isMany(typedElement),
      allowsNullElements: isMany(typedElement) && typedElement.type?.kind === 'class',
    });
  }
  for (const { name, parameters, type: returnType, body, imperativeBody, clauses } of syntax.operations) {
    const operation = create.createOperation(type, {
      ...scope.createTypedElement(name, returnType),
      parameters: parameters.map((parameter) => scope.createTypedElement(parameter.name, parameter.type)),
      body: scope.getOclText(body),
      soilBody: scope.getOclText(imperativeBody),
      replacesConditions: true,
    });
    addConditions(scope, operation, clauses);
    if (operation.soilBody) collectErrors(scope.recoverableErrors, () => parseOperationBody(operation.soilBody!));
  }
  type.invariants.push(...syntax.invariants.flatMap((clause) => scope.createConstraints(clause)));
}

function addConditions(scope: ModelScope, operation: Operation, clauses: readonly ClauseSyntax[]): void {
  for (const clause of clauses) {
    const name = clause.name?.text ?? scope.generateConditionName(clause.kind);
    (clause.kind === 'pre' ? operation.preconditions : operation.postconditions).push(
      ...scope.createConstraints(clause).map((constraint) => ({ ...constraint, name })),
    );
  }
}

function checkInheritance(scope: ModelScope, { name, attributes }: ClassSyntax, type: Class): void {
  if (type.supertypes.some((supertype) => isKindOf(supertype, type)))
    scope.reportError(name, `${type.name} inherits from itself.`);
  const [association, ...inherited] = getLinkClassAssociations(type);
  const conformsToInherited = ({ ends }: Association): boolean =>
    ends.length === association.ends.length &&
    ends.every((end, index) => isKindOf(association.ends[index].type, end.type));
  if (!inherited.every(conformsToInherited))
    scope.reportError(name, `The ends of ${type.name} do not fit those that it inherits.`);
  attributes.forEach((attribute, index) => {
    const feature = type.features[index];
    const firstDeclared = type.allFeatures.find(
      (other) => other.name === feature.name && !other.end && !other.implicit,
    )!;
    if (firstDeclared !== feature)
      scope.reportRecoverableError(
        attribute.name,
        `${firstDeclared.owner.name} already has an attribute '${feature.name}'.`,
      );
  });
}

function readContext(scope: ModelScope, syntax: ContextSyntax): void {
  const classifier = scope.classifiers.get(syntax.type.text);
  if (classifier?.kind === 'datatype') return readDataTypeClauses(scope, classifier, syntax.clauses, syntax.variables);
  const type = scope.resolveClass(syntax.type, 'recoverable');
  if (!type) return;
  const isCondition = ({ kind }: ClauseSyntax): boolean => kind === 'pre' || kind === 'post';
  if (syntax.clauses.some((clause) => isCondition(clause) !== (syntax.operation !== undefined))) {
    return scope.reportRecoverableError(
      syntax.type,
      "The context of 'inv' is a class, and that of 'pre' and 'post' is an operation.",
    );
  }
  if (!syntax.operation) {
    return void type.invariants.push(
      ...syntax.clauses.flatMap((clause) => scope.createConstraints(clause, syntax.variables)),
    );
  }
  const { name, parameters } = syntax.operation;
  const operations = [...type.ancestors].flatMap((ancestor) => ancestor.operations);
  const operation = operations.find(
    (candidate) => candidate.name === name.text && candidate.parameters.length === parameters.length,
  );
  if (!operation) {
    const hint = formatSuggestion(
      name.text,
      operations.map((candidate) => candidate.name),
    );
    return scope.reportRecoverableError(
      name,
      `${type.name} has no operation '${name.text}' with ${parameters.length} parameters.${hint}`,
    );
  }
  const mismatchedParameter = parameters.find(
    (parameter, index) => parameter.name.text !== operation.parameters[index].name,
  );
  if (mismatchedParameter)
    return scope.reportRecoverableError(
      mismatchedParameter.name,
      `The operation does not call this parameter '${mismatchedParameter.name.text}'.`,
    );
  // `context Sub::op() pre: ...` may name an operation that `Sub` (`type`) inherits. The conditions must not apply to
  // the superclass, so they are added to an overriding copy of the operation in `type`.
  const overrides = { owner: type, body: undefined, replacesConditions: false, preconditions: [], postconditions: [] };
  addConditions(
    scope,
    operation.owner === type ? operation : create.createOperation(type, { ...operation, ...overrides }),
    syntax.clauses,
  );
}
