// Formats instances of Ecore as the declarations of OCLinEcore.
import type { EcoreView } from '../../../../metamodel/ecore/view.js';
import type { ObjectId } from '../../../../metamodel/state/pages.js';
import { formatStringLiteral } from '../../../ocl/syntax/lexer.js';
import { eraseTypeArguments, QUALIFIER_ATTRIBUTES } from '../ecore-text/common-grammar.js';
import { AnnotationFormatter } from './annotation-formatter.js';
import type { ClauseOwner } from './clause-formatter.js';
import { IMPORT_URI } from './embedded-ocl.js';
import { escapeName, type NameFormatter } from './name-formatter.js';

/**
 * The text of an OCLinEcore declaration without its comment and annotations: a `header` such as `class A extends B`,
 * and the lines of its body in `members`.
 */
interface DeclarationText {
  readonly header: string;
  readonly members?: readonly string[];
  readonly clauseOwner?: ClauseOwner;
}

const SYMBOLS_BY_BOUNDS: Readonly<Record<string, string>> = { '0..1': '?', '0..*': '*', '1..*': '+' };
const DECLARATION_CLASSES = ['EPackage', 'EClassifier', 'EStructuralFeature', 'EOperation', 'EEnumLiteral'];

function formatBlock(header: string, members: readonly string[]): string[] {
  return members.length === 0 ? [`${header};`] : [header, '{', ...members.map((line) => line && `  ${line}`), '}'];
}

function formatList(prefix: string, items: readonly string[], suffix = '', separator = ', '): string {
  return items.length === 0 ? '' : prefix + items.join(separator) + suffix;
}

export class PackageFormatter {
  /** `reportLoss` is called for each `element` with content that OCLinEcore cannot express; `description` names it. */
  constructor(
    private readonly view: EcoreView,
    private readonly names: NameFormatter,
    private readonly reportLoss: (element: ObjectId, description: string) => void,
  ) {}

  /** Returns the lines of a package, classifier, feature, operation or literal. */
  formatDeclaration(element: ObjectId): string[] {
    const { header, members = [], clauseOwner } = this.formatParts(element);
    const annotations = new AnnotationFormatter(this.view, element);
    const imports = [...this.names.imports.values()];
    if (this.view.state.getContainer(element) === null)
      annotations.takeDetails(({ source, key, value }) =>
        imports.find(({ alias, uri }) => source === IMPORT_URI && alias === key && uri === value?.replace(/#\/$/, '')),
      );
    const comment = annotations.takeComment();
    const clauses = clauseOwner ? annotations.takeClauses(clauseOwner) : [];
    return [...comment, ...formatBlock(header, [...this.formatAnnotations(annotations), ...members, ...clauses])];
  }

  private formatParts(element: ObjectId): DeclarationText {
    const { view } = this;
    const name = this.names.formatName(element);
    if (view.isInstanceOf(element, 'EClassifier')) return this.formatClassifier(element, name);
    if (view.isInstanceOf(element, 'EStructuralFeature')) return this.formatFeature(element, name);
    if (view.isInstanceOf(element, 'EOperation')) return this.formatOperation(element, name);
    if (view.isInstanceOf(element, 'EEnumLiteral')) {
      const value = view.getNumber(element, 'value');
      const literalText = this.formatString(' : ', element, 'literal');
      return { header: `literal ${name}${literalText}${value === 0 ? '' : ` = ${value}`}` };
    }
    const prefix = view.getString(element, 'nsPrefix');
    const members = [...view.getTargets(element, 'eClassifiers'), ...view.getTargets(element, 'eSubpackages')];
    return {
      header: `package ${name}${prefix === undefined ? '' : ` : ${escapeName(prefix)}`}${this.formatString(' = ', element, 'nsURI')}`,
      members: members.flatMap((member, index) => [...(index > 0 ? [''] : []), ...this.formatDeclaration(member)]),
    };
  }

  private formatString(prefix: string, element: ObjectId, attribute: string): string {
    const value = this.view.getString(element, attribute);
    return value === undefined ? '' : prefix + formatStringLiteral(value);
  }

  private formatClassifier(element: ObjectId, name: string): DeclarationText {
    const { view } = this;
    const signature = name + this.formatTypeParameters(element);
    const instanceClass =
      this.formatString(' : ', element, 'instanceTypeName') || this.formatString(' : ', element, 'instanceClassName');
    const typeName = view.getString(element, 'instanceTypeName');
    if (
      typeName !== undefined &&
      typeName === eraseTypeArguments(typeName) &&
      typeName !== view.getString(element, 'instanceClassName')
    )
      this.reportLoss(element, 'an instanceTypeName without type arguments (it becomes the instanceClassName)');
    const members = ['eStructuralFeatures', 'eOperations', 'eLiterals']
      .flatMap((feature) => view.getTargets(element, feature))
      .flatMap((member) => this.formatDeclaration(member));
    const supertypes = formatList(' extends ', this.formatTypes(element, 'eSuperTypes', 'eGenericSuperTypes'));
    const header = view.isInstanceOf(element, 'EClass')
      ? `${view.getBoolean(element, 'abstract') ? 'abstract ' : ''}class ${signature}${supertypes}${instanceClass}` +
        (view.getBoolean(element, 'interface') ? ' { interface }' : '')
      : `${view.isInstanceOf(element, 'EEnum') ? 'enum' : 'datatype'} ${signature}${instanceClass}` +
        ` { ${view.getBoolean(element, 'serializable') ? '' : '!'}serializable }`;
    return { header, members, clauseOwner: 'classifier' };
  }

  private formatFeature(element: ObjectId, name: string): DeclarationText {
    const { view, names } = this;
    const keyword = view.isInstanceOf(element, 'EReference') ? 'property' : 'attribute';
    const [type, opposite] = [view.getTarget(element, 'eType'), view.getTarget(element, 'eOpposite')];
    if (type !== undefined && view.isInstanceOf(type, 'EClass') !== (keyword === 'property'))
      this.reportLoss(element, 'an attribute whose type is a class, or a reference whose type is a data type');
    const keys = view.getTargets(element, 'eKeys').map((key) => names.formatName(key));
    const signature = `${name}${opposite === undefined ? '' : `#${names.formatName(opposite)}`}${this.formatTypeAndBounds(element)}`;
    return {
      header: `${keyword} ${signature}${this.formatString(' = ', element, 'defaultValueLiteral')}${this.formatQualifiers(element)}`,
      members: keys.length > 0 ? [formatList('key ', keys, ';')] : [],
      clauseOwner: 'feature',
    };
  }

  private formatOperation(element: ObjectId, name: string): DeclarationText {
    const parameters = this.view.getTargets(element, 'eParameters').map((parameter) => {
      const annotations = formatList(
        ' { ',
        this.formatAnnotations(new AnnotationFormatter(this.view, parameter)),
        ' }',
        ' ',
      );
      return (
        this.names.formatName(parameter) +
        this.formatTypeAndBounds(parameter) +
        this.formatQualifiers(parameter) +
        annotations
      );
    });
    const exceptions = formatList(' throws ', this.formatTypes(element, 'eExceptions', 'eGenericExceptions'));
    const signature = `${name}(${parameters.join(', ')})${this.formatTypeAndBounds(element)}${exceptions}`;
    return {
      header: `operation${this.formatTypeParameters(element)} ${signature}${this.formatQualifiers(element)}`,
      clauseOwner: 'operation',
    };
  }

  private formatQualifiers(element: ObjectId): string {
    const { view } = this;
    const upperBound = view.getNumber(element, 'upperBound');
    const isMany = view.getTarget(element, 'eType') !== undefined && (upperBound > 1 || upperBound === -1);
    const defaults: Readonly<Record<string, boolean>> = {
      ordered: !isMany,
      unique: true,
      resolveProxies: view.isInstanceOf(element, 'EReference'),
      changeable: view.isInstanceOf(element, 'EStructuralFeature'),
    };
    const qualifiers = Object.entries(QUALIFIER_ATTRIBUTES).flatMap(([keyword, attribute]) => {
      const value = view.getBoolean(element, attribute);
      if (value === (defaults[attribute] ?? false)) return [];
      return value || keyword === 'readonly' ? keyword : `!${keyword}`;
    });
    return formatList(' { ', qualifiers, ' }', ' ');
  }

  private formatTypeAndBounds(element: ObjectId): string {
    const [lower, upper] = ['lowerBound', 'upperBound'].map((name) => this.view.getNumber(element, name));
    const upperText = upper === -1 ? '*' : String(upper < 0 ? Math.max(1, lower) : upper);
    const range = `${Math.max(0, lower)}..${upperText}`;
    const [type] = this.formatTypes(element, 'eType', 'eGenericType', lower <= 0 && /^[01]$/.test(upperText));
    if (type === undefined && range !== '0..1') this.reportLoss(element, 'the bounds of an element without a type');
    if (lower < 0 || upper < -1) this.reportLoss(element, 'a negative bound, such as the unspecified upper bound -2');
    return type === undefined ? '' : ` : ${type}[${SYMBOLS_BY_BOUNDS[range] ?? (lower === upper ? upperText : range)}]`;
  }

  /**
   * Formats the types that `element` references through `feature`, such as `eSuperTypes`. A type that also occurs in
   * the generic counterpart `genericFeature`, such as `eGenericSuperTypes`, is written with its type arguments.
   */
  private formatTypes(element: ObjectId, feature: string, genericFeature: string, isOptional = false): string[] {
    const { view } = this;
    const genericTypes = view.getTargets(element, genericFeature);
    const erasures = genericTypes.map((genericType) => view.getTarget(genericType, 'eRawType'));
    const plainTypes = view.getTargets(element, feature).filter((type) => !erasures.includes(type));
    return [
      ...plainTypes.map((type) => this.formatTypeName(type, element, isOptional)),
      ...genericTypes.map((genericType) => this.formatGenericType(genericType, isOptional)),
    ];
  }

  private formatTypeName(type: ObjectId, context: ObjectId, isOptional: boolean): string {
    return this.names.findTypeKeyword(type, isOptional) ?? this.names.formatReference(type, context);
  }

  private formatGenericType(genericType: ObjectId, isOptional = false): string {
    const formatChildren = (feature: string): string[] =>
      this.view.getTargets(genericType, feature).map((child) => this.formatGenericType(child));
    const type = this.view.getTarget(genericType, 'eClassifier') ?? this.view.getTarget(genericType, 'eTypeParameter');
    if (type === undefined)
      return `?${formatList(' extends ', formatChildren('eUpperBound'))}${formatList(' super ', formatChildren('eLowerBound'))}`;
    return this.formatTypeName(type, genericType, isOptional) + formatList('(', formatChildren('eTypeArguments'), ')');
  }

  private formatTypeParameters(element: ObjectId): string {
    const parameters = this.view.getTargets(element, 'eTypeParameters').map((parameter) => {
      if (this.view.getTargets(parameter, 'eAnnotations').length > 0)
        this.reportLoss(parameter, 'an annotation of a type parameter');
      const bounds = this.view.getTargets(parameter, 'eBounds').map((bound) => this.formatGenericType(bound));
      return this.names.formatName(parameter) + formatList(' extends ', bounds, '', ' && ');
    });
    return formatList('(', parameters, ')');
  }

  private formatAnnotations(annotations: AnnotationFormatter): string[] {
    const { view, names } = this;
    return annotations.formatHeaders().flatMap(([annotation, header]) => {
      const contents = view.getTargets(annotation, 'contents').flatMap((content) => {
        if (DECLARATION_CLASSES.some((name) => view.isInstanceOf(content, name)))
          return this.formatDeclaration(content);
        this.reportLoss(content, 'annotation contents other than a package, classifier, feature, operation or literal');
        return [];
      });
      const references = view.getTargets(annotation, 'references').flatMap((target) => {
        if (names.getAncestors(target).every((ancestor) => view.isInstanceOf(ancestor, 'ENamedElement')))
          return `reference ${names.formatReference(target, annotation)};`;
        this.reportLoss(annotation, 'an annotation reference to an element without a qualified name');
        return [];
      });
      return formatBlock(header, [
        ...this.formatAnnotations(new AnnotationFormatter(view, annotation)),
        ...contents,
        ...references,
      ]);
    });
  }
}
