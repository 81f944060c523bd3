// Adds the clauses of a Complete OCL document (`inv`, `def`, `derive`, `init`, `body`, `pre`, `post`) to the
// `ConstraintRegistry`.
import { conforms, isSameType, OCL_ELEMENT, widenToExactReals } from '../../../metamodel/conformance.js';
import type { Association, Class, Package, Type } from '../../../metamodel/elements.js';
import { OclError } from '../../../metamodel/support/ocl-error.js';
import { formatSuggestion } from '../../../metamodel/support/text-formatting.js';
import { ANY, formatType, VOID } from '../../../metamodel/types.js';
import type { Clause, Context, OclDocument, Syntax, TypeSyntax } from '../../ocl/syntax/syntax-tree.js';
import { findAssociationByPath } from '../../ocl/type-checker/association-extents.js';
import type { Namespace } from '../../ocl/type-checker/namespace.js';
import { Scope } from '../../ocl/type-checker/scope.js';
import {
  assertUniqueNames,
  findType,
  formatPath,
  getPathSpan,
  resolveType,
  resolveTypeName,
} from '../../ocl/type-checker/type-names.js';
import { addAssociationInvariant } from './association-invariants.js';
import {
  addCondition,
  addInvariant,
  addValueInvariant,
  createRoutineFromSource,
  type ConstraintSource,
  type ExpressionSource,
  type Signature,
} from './clauses.js';
import type { ConstraintRegistry } from './constraint-registry.js';
import { createFeatureSignature } from './embedded-constraints.js';
import { addPackageInvariant } from './package-invariants.js';

const CLAUSES_BY_CONTEXT = { type: ['inv', 'def'], feature: ['derive', 'init'], operation: ['body', 'pre', 'post'] };

/** Returns the type parameters of a context such as `Collection(T)`: single capital letters that name no type. */
function listTypeParameters(type: TypeSyntax | undefined, scope: Scope): string[] {
  if (type?.kind === 'collection') return listTypeParameters(type.element, scope);
  if (type?.kind === 'map') return [type.key, type.value].flatMap((part) => listTypeParameters(part, scope));
  const name = type?.kind === 'named' && !findType(type.path, scope) ? formatPath(type.path) : '';
  return /^[A-Z]\d?$/.test(name) ? [name] : [];
}

class ContextReader {
  private readonly namespace: Namespace;
  private readonly scope: Scope;

  constructor(
    private readonly registry: ConstraintRegistry,
    private readonly document: OclDocument,
    private readonly context: Context,
    imported: Namespace,
    private readonly hasDecimals: boolean,
  ) {
    this.namespace = imported.enterPackage(this.resolvePackage(imported));
    const outer = registry.createScope(document.text, { namespace: this.namespace });
    this.scope = new Scope({ ...outer.context, typeParameters: listTypeParameters(context.constructedType, outer) });
  }

  readClauses(): void {
    const { path, constructedType, parameters, type, clauses } = this.context;
    if (path.length === 0 && !constructedType) return this.readPackageInvariants();
    const isFeature = type !== undefined || clauses.some(({ keyword }) => CLAUSES_BY_CONTEXT.feature.includes(keyword));
    const kind = parameters ? 'operation' : isFeature ? 'feature' : 'type';
    if (kind !== 'type' && path.length < 2)
      this.scope.throwError(
        constructedType ?? path[0],
        `Name the class too, as in Class::${path[0]?.text ?? 'member'}.`,
      );
    const association = kind === 'type' && !constructedType && findAssociationByPath(path, this.scope);
    if (association) return this.readAssociationInvariants(association);
    const owner = constructedType
      ? resolveType(constructedType, this.scope)
      : resolveTypeName(kind === 'type' ? path : path.slice(0, -1), this.scope);
    for (const clause of clauses) {
      this.registry.collectDeclarationErrors(() => {
        if (!CLAUSES_BY_CONTEXT[kind].includes(clause.keyword)) {
          const message = `The context of a ${kind} takes ${CLAUSES_BY_CONTEXT[kind].join(' and ')}, but no '${clause.keyword}'.`;
          this.scope.throwError({ start: clause.start, end: clause.start + clause.keyword.length }, message);
        }
        if (clause.defines) this.readDefinition(owner, clause);
        else if (kind === 'type') this.readInvariant(owner, clause);
        else if (owner.kind !== 'class')
          this.scope.throwError(getPathSpan(path), `${formatType(owner)} is not a class.`);
        else this[kind === 'feature' ? 'readFeatureClause' : 'readOperationClause'](owner, clause);
      });
    }
  }

  private readPackageInvariants(): void {
    for (const clause of this.context.clauses) {
      this.registry.collectDeclarationErrors(() => {
        if (clause.keyword !== 'inv')
          this.scope.throwError(clause, `A package takes inv, but no '${clause.keyword}'. Add a context.`);
        addPackageInvariant(
          this.registry,
          this.context.package!.at(-1)!.text,
          this.createConstraintSource(clause, ANY),
        );
      });
    }
  }

  private resolvePackage(imported: Namespace): Package | undefined {
    const path = this.context.package;
    if (!path || formatPath(path) === 'ocl') return undefined;
    const [resolved] = imported.findPackages(path.map(({ text }) => text));
    if (resolved) return resolved;
    const candidateNames = imported.metamodel.packages.map(({ name }) => name);
    const hint =
      formatSuggestion(path.at(-1)!.text, candidateNames) || ' Name its metamodel among the files, or import it.';
    return this.registry
      .createScope(this.document.text)
      .throwError(getPathSpan(path), `There is no package '${formatPath(path)}'.${hint}`);
  }

  private createExpressionSource(syntax: Syntax | undefined, owner: Type): ExpressionSource {
    const { text } = this.document;
    const namespace =
      this.context.package || owner.kind !== 'class' ? this.namespace : this.namespace.enterPackage(owner.package);
    return {
      source: syntax ? text.text.slice(syntax.start, syntax.end) : '',
      parse: () => {
        // `syntax` is absent if the expression has a syntax error. The parser has reported that, so this error has no
        // message.
        if (!syntax) throw new OclError();
        return syntax;
      },
      createScope: (options) =>
        this.registry.createScope(text, { namespace, typeParameters: this.scope.context.typeParameters, ...options }),
    };
  }

  private createConstraintSource({ name, body, message, start }: Clause, owner: Type): ConstraintSource {
    return {
      name: name?.text,
      location: this.document.text.getLocation(start),
      body: this.createExpressionSource(body, owner),
      message: message && this.createExpressionSource(message, owner),
      variables: this.context.variables.map(({ text }) => text),
    };
  }

  private resolveDeclaredType(syntax: TypeSyntax): Type {
    const type = resolveType(syntax, this.scope);
    return this.hasDecimals ? widenToExactReals(type) : type;
  }

  private readAssociationInvariants(association: Association): void {
    for (const clause of this.context.clauses) {
      this.registry.collectDeclarationErrors(() => {
        if (clause.keyword !== 'inv') this.scope.throwError(clause, 'The context of an association takes only inv.');
        addAssociationInvariant(
          this.registry,
          association,
          this.createConstraintSource(clause, association.ends[0].type),
        );
      });
    }
  }

  private readInvariant(owner: Type, clause: Clause): void {
    const text = this.createConstraintSource(clause, owner);
    if (owner.kind === 'class' || owner === ANY)
      return addInvariant(this.registry, owner === ANY ? OCL_ELEMENT : (owner as Class), text);
    const [classifier] = this.context.constructedType
      ? []
      : this.namespace.findClassifiers(this.context.path.map((name) => name.text));
    if (classifier?.kind === 'enumeration' || classifier?.kind === 'datatype')
      return addValueInvariant(this.registry, classifier, text);
    const name = this.registry.createRuleName({ ...owner, name: formatType(owner) }, 'inv', text.name);
    this.registry.unchecked.push({ name, reason: `${formatType(owner)} is not a class`, location: text.location });
  }

  private readDefinition(owner: Type, clause: Clause): void {
    const { name, type, parameters, static: isStatic } = clause.defines!;
    if (!type)
      this.scope.throwError(
        name,
        `Give '${name.text}' a type, as in ${name.text}${parameters ? '(...)' : ''} : Integer = ...`,
      );
    assertUniqueNames(parameters?.map((parameter) => parameter.name) ?? [], this.scope);
    const feature =
      !parameters && owner.kind === 'class' ? this.registry.members.getFeaturesByName(owner).get(name.text) : undefined;
    if (feature && !feature.derived)
      this.scope.reportWarning(name, `This hides the stored feature '${name.text}' of ${feature.owner.name}.`);
    const signature: Signature = {
      ...{
        kind: parameters ? 'operation' : 'property',
        name: name.text,
        owner,
        isStatic,
        type: this.resolveDeclaredType(type),
      },
      parameters:
        parameters?.map((parameter) => ({
          name: parameter.name.text,
          type: this.resolveDeclaredType(parameter.type),
          declaration: parameter.name,
        })) ?? [],
      location: this.document.text.getLocation(name.start),
    };
    const isDuplicate = this.registry.members.findRoutines(owner, name.text, signature.kind).some(
      (existing) =>
        existing.owner === owner &&
        !existing.isAbstract &&
        hasParameters(
          existing,
          signature.parameters.map((parameter) => parameter.type),
        ),
    );
    if (isDuplicate)
      this.scope.reportWarning(
        name,
        `'${name.text}' is defined twice for ${formatType(owner)}. This definition counts.`,
      );
    this.registry.members.defineRoutine(
      createRoutineFromSource(
        signature,
        this.createExpressionSource(clause.body, owner),
        this.context.variables[0]?.text,
      ),
    );
  }

  private readFeatureClause(owner: Class, clause: Clause): void {
    const name = this.context.path.at(-1)!;
    const features = this.registry.members.getFeaturesByName(owner);
    const feature = features.get(name.text);
    if (!feature)
      this.scope.throwError(
        name,
        `${owner.name} has no property '${name.text}'.${formatSuggestion(name.text, features.keys())}`,
      );
    const routine = createRoutineFromSource(
      { ...createFeatureSignature(feature, owner), location: this.document.text.getLocation(name.start) },
      this.createExpressionSource(clause.body, owner),
    );
    // As in Eclipse, the `init:` expression of a derived feature serves as its derivation if it has no `derive:`
    // clause.
    const lacksDerivation =
      feature.derived && this.registry.members.findRoutines(owner, name.text, 'property').length === 0;
    if (clause.keyword === 'derive' || lacksDerivation) this.registry.members.defineRoutine(routine);
    else this.registry.addInitialValue(feature, routine);
  }

  private readOperationClause(owner: Class, clause: Clause): void {
    const signature = this.resolveOperation(owner);
    if (clause.keyword === 'body')
      this.registry.members.defineRoutine(
        createRoutineFromSource(signature, this.createExpressionSource(clause.body, owner)),
      );
    else
      addCondition(
        this.registry,
        clause.keyword as 'pre' | 'post',
        signature,
        this.createConstraintSource(clause, owner),
      );
  }

  /**
   * Returns the signature of the operation in `context Class::operation(a : T)`. The parameters get the names written
   * in that `context` line, which may differ from those in the metamodel.
   */
  private resolveOperation(owner: Class): Signature {
    const { path, parameters = [], type } = this.context;
    const name = path.at(-1)!;
    const { members } = this.registry;
    const types = parameters.map((parameter) => parameter.type && resolveType(parameter.type, this.scope));
    const candidates = members
      .findRoutines(owner, name.text, 'operation')
      .filter((candidate) => candidate.parameters.length === types.length);
    const operation = candidates.find((candidate) => hasParameters(candidate, types)) ?? candidates[0];
    if (!operation) {
      const hint = formatSuggestion(name.text, members.listRoutineNames(owner, 'operation'));
      this.scope.throwError(
        name,
        `${owner.name} has no operation '${name.text}' with ${types.length} parameters.${hint}`,
      );
    }
    return {
      ...{ kind: 'operation', name: name.text, owner, location: this.document.text.getLocation(name.start) },
      parameters: parameters.map((parameter, index) => ({
        name: parameter.name.text,
        type: operation.parameters[index].type,
        declaration: parameter.name,
      })),
      type: type && conforms(operation.type, VOID) ? this.resolveDeclaredType(type) : operation.type,
    };
  }
}

function hasParameters({ parameters }: Signature, types: readonly (Type | undefined)[]): boolean {
  return (
    parameters.length === types.length &&
    parameters.every(({ type }, index) => !types[index] || isSameType(type, types[index]))
  );
}

export function addDocumentConstraints(
  registry: ConstraintRegistry,
  document: OclDocument,
  namespace: Namespace,
): void {
  // If an attribute of the metamodel is an arbitrary-precision decimal (`ExactReal`, such as EBigDecimal), each `Real`
  // that the document declares is widened to `ExactReal`, so that it holds such values without rounding.
  const hasDecimals = registry.metamodel.features.some(
    ({ type }) => type?.kind === 'datatype' && type.primitive === 'ExactReal',
  );
  for (const context of document.contexts) {
    registry.collectDeclarationErrors(() =>
      new ContextReader(registry, document, context, namespace, hasDecimals).readClauses(),
    );
  }
}
