// Formats the statements of a `.soil` script. Each result ends with a newline.
import type { Link } from '../../../metamodel/association-links.js';
import { getLinkClassAssociations, getQualifiers } from '../../../metamodel/associations.js';
import {
  getQualifiedName,
  type Association,
  type Class,
  type Feature,
  type Type,
} from '../../../metamodel/elements.js';
import { formatValue, getLexicalForm } from '../../../metamodel/identity/lexical-values.js';
import type { Metamodel } from '../../../metamodel/metamodel.js';
import type { ObjectId } from '../../../metamodel/state/pages.js';
import { getCollectionKind } from '../../../metamodel/types.js';
import { Collection, findConstructorCall, Tuple, type Value } from '../../../metamodel/values.js';
import { formatLiteral, formatName, formatReal, formatStringLiteral } from '../../ocl/runtime/formatting.js';

export class StatementFormatter {
  constructor(
    private readonly metamodel: Metamodel,
    private readonly getObjectName: (object: ObjectId) => string,
  ) {}

  /** Formats a `!new` statement. `getLink` is called only if `type` is an association class. */
  formatCreation(object: ObjectId, type: Class, getLink: (association: Association) => Link): string {
    const association = getLinkClassAssociations(type).at(0);
    const link = association ? ` between ${this.formatParticipants(association, getLink(association))}` : '';
    return `!new ${this.formatClassName(type)}(${formatStringLiteral(this.getObjectName(object))})${link}\n`;
  }

  formatAssignment(object: ObjectId, feature: Feature, value: Value): string {
    return this.formatAssignmentLine(object, feature, this.formatLiteral(value, feature.type));
  }

  formatListAssignment(object: ObjectId, feature: Feature, values: readonly Value[]): string {
    const items = values.map((value) => this.formatLiteral(value, feature.type));
    return this.formatAssignmentLine(object, feature, `${getCollectionKind(feature)}{${items.join(', ')}}`);
  }

  formatInsertion(association: Association, link: Link): string {
    return `!insert ${this.formatParticipants(association, link)} into ${formatName(association.name)}\n`;
  }

  private formatAssignmentLine(object: ObjectId, feature: Feature, value: string): string {
    return `!${formatName(this.getObjectName(object))}.${formatName(feature.name)} := ${value}\n`;
  }

  private formatClassName(type: Class): string {
    const isUnambiguous = this.metamodel.findClassifiers(type.name).length === 1;
    return isUnambiguous ? formatName(type.name) : getQualifiedName(type).split('::').map(formatName).join('::');
  }

  private formatParticipants(association: Association, link: Link): string {
    const qualifiers = getQualifiers(association);
    const participants = association.ends.map((end, endIndex) => {
      // In USE, the qualifier values of an end follow the object at the opposite end, in braces, as in `(bank{42},
      // account)`. So the object at `end` gets the values of all qualifiers except those of `end` itself.
      const values = qualifiers.flatMap((qualifier, index) =>
        end.qualifiers.includes(qualifier) ? [] : [this.formatLiteral(link.qualifiers[index], qualifier.type)],
      );
      return this.formatLiteral(link.objects[endIndex], end.type) + (values.length > 0 ? `{${values.join(', ')}}` : '');
    });
    return `(${participants.join(', ')})`;
  }

  private formatLiteral(value: Value, type: Type | undefined): string {
    if (value === null) return 'null';
    if (type?.kind === 'class') return formatName(this.getObjectName(value as ObjectId));
    if (type?.kind === 'collection' && value instanceof Collection) {
      return `${value.kind}{${value.items.map((item) => this.formatLiteral(item, type.element)).join(', ')}}`;
    }
    if (type?.kind === 'tuple' && value instanceof Tuple) {
      const call = findConstructorCall(value);
      const getPartType = (name: string): Type => type.parts[value.names.indexOf(name)].type;
      if (call)
        return `${formatName(call.name)}(${call.args.map(([name, argument]) => this.formatLiteral(argument, getPartType(name))).join(', ')})`;
      return `Tuple{${type.parts.map((part, index) => `${formatName(part.name)} = ${this.formatLiteral(value.values[index], part.type)}`).join(', ')}}`;
    }
    if (type?.kind === 'datatype' && typeof value === 'number' && type.primitive === 'Real') {
      return Number.isFinite(value) ? formatReal(value) : formatStringLiteral(formatValue(type, value));
    }
    if (type?.kind === 'datatype' && (type.primitive === 'Date' || type.primitive === 'ExactReal')) {
      return formatStringLiteral(getLexicalForm(type, value));
    }
    return formatLiteral(value, (object) => formatName(this.getObjectName(object as ObjectId)));
  }
}
