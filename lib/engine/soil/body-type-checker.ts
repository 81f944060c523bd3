// Type-checks the operation bodies that are written in SOIL, USE's imperative language, without running them.
import type { Association, Class, Operation, Type } from '../../../metamodel/elements.js';
import { captureProblems, collectErrors, type Problem } from '../../../metamodel/support/ocl-error.js';
import type { Source } from '../../../metamodel/support/source.js';
import { formatType, VOID } from '../../../metamodel/types.js';
import { parseOperationBody } from '../../io/use/script-grammar.js';
import type { Creation, Operand, Participant, Statement } from '../../io/use/script-syntax.js';
import { listNodesOfKind } from '../../io/use/statement-traversal.js';
import type { Access, Span, Syntax } from '../../ocl/syntax/syntax-tree.js';
import { buildVariableRead } from '../../ocl/type-checker/builders.js';
import { checkExpression } from '../../ocl/type-checker/expressions.js';
import type { Scope } from '../../ocl/type-checker/scope.js';
import { resolveType } from '../../ocl/type-checker/type-names.js';
import type { ConstraintRegistry } from '../constraints/constraint-registry.js';
import {
  coerceToExpectedType,
  CONDITION,
  getDeclaredTypes,
  getExpectedValue,
  getLoopElementType,
  OBJECT_NAME,
  parseLexicalValue,
  type ExpectedValue,
} from './expected-values.js';
import {
  assertNotFeatureName,
  assertParticipantCount,
  findOperation,
  resolveAssignedFeature,
  resolveAssociation,
  resolveCreatedClass,
} from './name-resolution.js';

/** Returns the type errors in all operation bodies that are written in SOIL, or only in those of the file `source`. */
export function collectBodyErrors(registry: ConstraintRegistry, source?: Source): Problem[] {
  return registry.metamodel.classes
    .flatMap(({ operations }) => operations)
    .filter(({ soilBody, location }) => soilBody && (!source || location?.source === source))
    .flatMap((operation) => {
      // Discard syntax errors, which were already reported when the model was loaded.
      const body = collectErrors([], () => parseOperationBody(operation.soilBody!));
      return body ? new BodyTypeChecker(registry, operation, body).collectErrors() : [];
    });
}

/**
 * Type-checks the SOIL body of one operation. Operands whose type is known only at run time, because it depends on an
 * undeclared variable or on the dynamic class of an object, are skipped.
 */
class BodyTypeChecker {
  private readonly errors: Problem[] = [];
  private readonly assignedNames: ReadonlySet<string>;
  /** The variables in scope, each with its static type, or with `undefined` if it is assigned without a declaration. */
  private variableTypes: Map<string, Type | undefined>;
  private readonly scope: Scope;

  constructor(
    private readonly registry: ConstraintRegistry,
    private readonly operation: Operation,
    private readonly body: Statement,
  ) {
    this.assignedNames = new Set(
      listNodesOfKind(body, 'let').flatMap((node) => ('name' in node ? [node.name.text] : [])),
    );
    this.variableTypes = new Map([...this.assignedNames].map((name) => [name, undefined]));
    for (const [name, type] of getDeclaredTypes(operation)) this.variableTypes.set(name, type);
    // Discard warnings here, because they are reported when the operation body is executed.
    this.scope = registry.createScope(operation.soilBody!, { tolerant: false, warnings: [], observer: undefined });
  }

  collectErrors(): Problem[] {
    this.checkNested(this.body);
    return this.errors;
  }

  /** Checks the statements of a block, or a single one, and then discards the variables that they declare. */
  private checkNested(statement: Statement): void {
    const outerTypes = this.variableTypes;
    this.variableTypes = new Map(outerTypes);
    for (const child of statement.kind === 'block' ? statement.statements : [statement])
      this.errors.push(...captureProblems(() => this.checkStatement(child)));
    this.variableTypes = outerTypes;
  }

  private checkStatement(statement: Statement): void {
    const { scope, variableTypes } = this;
    switch (statement.kind) {
      case 'block':
        return this.checkNested(statement);
      case 'new':
        return void this.checkCreation(statement);
      case 'declare':
        for (const { name, type } of statement.variables)
          variableTypes.set(
            name.text,
            collectErrors(this.errors, () => resolveType(type, scope)),
          );
        return;
      case 'let': {
        const { name, value } = statement;
        const type = statement.type ? resolveType(statement.type, scope) : variableTypes.get(name.text);
        if (!type) assertNotFeatureName(this.operation.owner, name, scope);
        return void this.checkOperand(value, type && { type, description: `'${name.text}'` });
      }
      case 'set':
        return this.checkAssignment(statement);
      case 'destroy':
        for (const operand of statement.objects) {
          const type = this.checkOperand(operand);
          this.requireClass(type?.kind === 'collection' ? type.element : type, operand);
        }
        return;
      case 'insert':
      case 'delete': {
        const association = resolveAssociation(this.registry.metamodel, statement.association, scope);
        return this.checkLink(association, statement.between, statement.association);
      }
      case 'call':
        return void this.checkOperand(statement.call);
      case 'for': {
        const { variable, source, body } = statement;
        const sourceType = this.checkOperand(source);
        const elementType = sourceType && getLoopElementType(sourceType, source, scope);
        this.variableTypes = new Map(variableTypes).set(
          variable.text,
          this.assignedNames.has(variable.text) ? undefined : elementType,
        );
        this.checkNested(body);
        this.variableTypes = variableTypes;
        return;
      }
      case 'while':
        this.checkOperand(statement.condition, CONDITION);
        return this.checkNested(statement.body);
      case 'branch':
        this.checkOperand(statement.condition, CONDITION);
        this.checkNested(statement.then);
        return statement.else && this.checkNested(statement.else);
    }
  }

  private checkAssignment({ object, feature: name, value }: Extract<Statement, { kind: 'set' }>): void {
    const { scope } = this;
    const type = this.requireClass(this.checkOperand(object), object);
    const declaresFeature = (candidate: Class): boolean =>
      this.registry.members.getFeaturesByName(candidate).has(name.text);
    if (!type || (!declaresFeature(type) && type.descendants.some(declaresFeature)))
      return void this.checkOperand(value);
    const feature = resolveAssignedFeature(type, name, scope);
    const items = value.kind === 'collection' ? value.parts.map(({ first }) => first) : [value];
    if (items.every((item) => parseLexicalValue(feature, item, scope) === undefined))
      this.checkOperand(value, getExpectedValue(feature));
  }

  private checkCreation(creation: Creation): Class {
    const { type, association } = resolveCreatedClass(creation, this.scope);
    if (association) this.checkLink(association, creation.between!, creation);
    if (creation.name) this.checkOperand(creation.name, OBJECT_NAME);
    return type;
  }

  private checkLink(association: Association, between: readonly Participant[], span: Span): void {
    assertParticipantCount(association, between, span, this.scope);
    between.forEach(({ object, qualifiers }, index) => {
      this.checkOperand(object, getExpectedValue(association.ends[index]));
      for (const qualifier of qualifiers) this.checkOperand(qualifier);
    });
  }

  /** Returns `type` if it is a class, or `undefined` if it is unknown. Throws an `OclError` for any other type. */
  private requireClass(type: Type | undefined, span: Span): Class | undefined {
    if (!type || type.kind === 'class') return type;
    return this.scope.throwError(span, `This must be an object, but is ${formatType(type)}.`);
  }

  /**
   * Type-checks `operand` (an OCL expression, a `new` or a call) and returns its static type. Returns `undefined` if it
   * reads an undeclared variable, whose type is known only at run time.
   */
  private checkOperand(operand: Operand, expected?: ExpectedValue): Type | undefined {
    const isUntypedVariable = ({ source, path: [{ text }] }: Access): boolean =>
      !source && this.variableTypes.has(text) && !this.variableTypes.get(text);
    if (listNodesOfKind(operand, 'access').some(isUntypedVariable)) return undefined;
    let scope = this.scope;
    for (const [name, type] of this.variableTypes)
      if (type) scope = name === 'self' ? scope.addSelf({ name, type }) : scope.addVariable({ name, type });
    const resultType =
      operand.kind === 'new'
        ? this.checkCreation(operand)
        : operand.kind === 'access'
          ? this.tryCheckCall(operand)
          : undefined;
    const expr = resultType
      ? buildVariableRead({ name: 'value', type: resultType })
      : checkExpression(operand as Syntax, scope);
    return (expected ? coerceToExpectedType(expr, expected, operand, scope) : expr).type;
  }

  /**
   * If the expression may call an operation with a SOIL body, in the receiver's static class or a subclass, type-checks
   * the arguments and returns the result type. Otherwise returns `undefined`.
   */
  private tryCheckCall({ source, operator, path, arguments: callArguments }: Access): Type | undefined {
    if (!callArguments || operator?.endsWith('>')) return undefined;
    const [name, args] = [path.at(-1)!, callArguments.values];
    const isSoilOperation = (operation: Operation): boolean => !!operation.soilBody && operation.name === name.text;
    if (!this.registry.metamodel.classes.some(({ operations }) => operations.some(isSoilOperation))) return undefined;
    const type = source ? this.checkOperand(source) : this.operation.owner;
    if (type?.kind !== 'class') return undefined;
    const implementingClass = type.descendants.find(
      (subclass) => findOperation(subclass, name.text, args.length)?.soilBody,
    );
    if (!implementingClass) return undefined;
    const operation =
      findOperation(type, name.text, args.length) ?? findOperation(implementingClass, name.text, args.length)!;
    operation.parameters.forEach((parameter, index) => this.checkOperand(args[index], getExpectedValue(parameter)));
    return getDeclaredTypes(operation).get('result') ?? VOID;
  }
}
