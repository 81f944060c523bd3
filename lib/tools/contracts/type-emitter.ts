// Emits the runtime representations of the types and constants of a model.
import { isUniversalClass } from '../../../metamodel/conformance.js';
import {
  getQualifiedName,
  type Class,
  type Enumeration,
  type EnumLiteral,
  type Type,
} from '../../../metamodel/elements.js';
import type { Metamodel } from '../../../metamodel/metamodel.js';
import * as types from '../../../metamodel/types.js';
import { isDecimal } from '../../ocl/runtime/numbers.js';
import { Code, js, quote } from '../../ocl/stdlib/code.js';
import { emitArrayLiteral, emitObjectLiteral, MONITOR, type ModuleWriter } from './module-writer.js';

const NAMED_TYPES = new Map<unknown, Code>(Object.entries(types).map(([name, type]) => [type, new Code(name)]));

export function getMemberNames({ features, operations }: Class): string[] {
  return [...new Set([...features, ...operations].map(({ name }) => name))];
}

export class TypeEmitter {
  /** The model classes for which a runtime class descriptor has been emitted into the generated module so far. */
  readonly classes = new Set<Class>();

  constructor(
    private readonly module: ModuleWriter,
    private readonly metamodel: Metamodel,
  ) {}

  /** Returns the name of `type`, qualified with its packages if another class has the same name. */
  getTypeName(type: Type): string {
    if (type.kind !== 'class') return types.formatType(type);
    const isNameConflict = (other: Type): boolean =>
      other !== type && other.kind === 'class' && (!other.package.builtIn || !!type.package.builtIn);
    return this.metamodel.findClassifiers(type.name).some(isNameConflict) ? getQualifiedName(type) : type.name;
  }

  emitType(type: Type): Code {
    if (NAMED_TYPES.has(type)) return NAMED_TYPES.get(type)!;
    switch (type.kind) {
      case 'class':
        return isUniversalClass(type) ? js`${MONITOR}.classes.root` : this.declareClass(type);
      case 'enumeration':
        return this.declareEnumeration(type);
      case 'collection':
        return js`createCollectionType(${quote(type.collection)}, ${this.emitType(type.element)})`;
      case 'map':
        return js`createMapType(${this.emitType(type.key)}, ${this.emitType(type.value)})`;
      case 'tuple':
        return js`createTupleType(${emitArrayLiteral(type.parts.map((part) => emitObjectLiteral({ name: quote(part.name), type: this.emitType(part.type) })))})`;
      default:
        return this.module.declareConstant(type, 'model', [type.name], () =>
          emitObjectLiteral({ kind: js`'datatype'`, name: quote(type.name), primitive: js`'Opaque'` }),
        );
    }
  }

  /**
   * Emits a reference to a value that has no JavaScript literal: a decimal, a date, a type or an enumeration literal.
   */
  emitConstant(value: unknown): Code {
    if (isDecimal(value)) {
      return this.module.declareConstant(
        value,
        'model',
        ['decimal'],
        () => js`new Decimal(${quote(value.toString())})`,
      );
    }
    if (value instanceof Date) {
      return this.module.declareConstant(value, 'model', ['date'], () => js`new Date(${quote(value.toISOString())})`);
    }
    const element = value as EnumLiteral | Type;
    if (element.kind === 'class' || element.kind === 'enumeration' || NAMED_TYPES.has(value)) {
      return this.emitType(value as Type);
    }
    if (element.kind !== 'literal')
      return this.module.declareConstant(value, 'model', ['type'], () => this.emitType(element));
    const { enumeration, name, ordinal } = element;
    return this.module.declareConstant(
      value,
      'model',
      [enumeration.name, name],
      () => js`${this.emitType(enumeration)}.literals[${ordinal}]`,
    );
  }

  private declareClass(type: Class): Code {
    return this.module.declareConstant(type, 'model', [type.name], () => {
      this.classes.add(type);
      const supertypes = type.supertypes.filter(
        (supertype) => !isUniversalClass(supertype) && !supertype.ancestors.has(type),
      );
      const members = getMemberNames(type);
      const details = emitObjectLiteral({
        supertypes:
          supertypes.length > 0 && emitArrayLiteral(supertypes.map((supertype) => this.declareClass(supertype))),
        abstract: type.abstract && js`true`,
        members: members.length > 0 && emitArrayLiteral(members.map(quote)),
      });
      return js`${MONITOR}.classes.defineClass(${quote(this.getTypeName(type))}, ${details})`;
    });
  }

  private declareEnumeration(type: Enumeration): Code {
    const [names, texts] = (['name', 'text'] as const).map((key) =>
      emitArrayLiteral(type.literals.map((literal) => quote(literal[key]))),
    );
    const literalArguments = texts.source === names.source ? names : js`${names}, ${texts}`;
    return this.module.declareConstant(
      type,
      'model',
      [type.name],
      () => js`new JsEnumeration(${quote(type.name)}, ${literalArguments})`,
    );
  }
}
