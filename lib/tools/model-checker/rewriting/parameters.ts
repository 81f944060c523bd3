// Tracks which parameters of a Henshin rule are bound at each point of its generated matching code, and emits the
// rule's JavaScript expressions (attribute values and conditions), which read those parameters.
import type { Feature } from '../../../../metamodel/elements.js';
import { formatSuggestion } from '../../../../metamodel/support/text-formatting.js';
import type { Prelude } from '../../../ocl/codegen/code-writer.js';
import { js, quote, type Code } from '../../../ocl/stdlib/code.js';
import type { RecordLayout } from '../graph/layout.js';
import { createResultEncoder, toScriptValue, type ScriptValue } from './script-values.js';
import type { Script } from './script.js';

/**
 * The value of a Henshin rule parameter in the generated matching code. `cell` is a JavaScript expression that yields
 * the value's integer id in the table of interned values. `feature` is the attribute that the value was read from,
 * which gives its type.
 */
interface ParameterBinding {
  readonly cell: Code;
  readonly feature: Feature;
}

export class ParameterScope {
  constructor(
    private readonly prelude: Prelude,
    private readonly layout: RecordLayout,
    private readonly declaredNames: ReadonlySet<string> = new Set(),
    readonly bindings: Map<string, ParameterBinding> = new Map(),
  ) {}

  /**
   * Creates the parameter scope for a multi-rule or a nested application condition. It inherits the bindings of this
   * scope, but the bindings added to it are not visible here.
   */
  createChildScope(additionalNames: readonly string[] = []): ParameterScope {
    return new ParameterScope(
      this.prelude,
      this.layout,
      new Set([...this.declaredNames, ...additionalNames]),
      new Map(this.bindings),
    );
  }

  isUnbound(name: string | undefined): name is string {
    return name !== undefined && this.declaredNames.has(name) && !this.bindings.has(name);
  }

  canEvaluate(script: Script): boolean {
    return ![...script.referencedNames].some((name) => this.isUnbound(name));
  }

  emitScriptValue(script: Script): Code {
    const { prelude, layout } = this;
    const createErrorThrower = (offset: number) => (message: string) => script.throwError(offset, message);
    return script.translateNode({
      emitVariable: (name, offset) => {
        const binding = this.bindings.get(name);
        if (!binding) return this.emitEnumLiteral(name, createErrorThrower(offset));
        const throwError = createErrorThrower(offset);
        const readParameter = (cell: number): ScriptValue =>
          toScriptValue(layout.valueTable.values[cell], binding.feature, throwError);
        return js`${prelude.internConstant(readParameter, name)}(${binding.cell})`;
      },
      emitStringCheck: (value, offset, allowList) => {
        const assertString = (argument: ScriptValue): ScriptValue =>
          typeof argument === 'string' || (allowList && Array.isArray(argument))
            ? argument
            : script.throwError(offset, `This must be a string, but is ${JSON.stringify(argument)}.`);
        return js`${prelude.internConstant(assertString, 'text')}(${value})`;
      },
    });
  }

  /**
   * Emits code that evaluates `script`, a JavaScript expression in a rule, converts the result to the type of the
   * attribute `feature`, and yields the id of the interned value.
   */
  emitCellValue(script: Script, feature: Feature): Code {
    const soleBinding = this.bindings.get(script.soleName ?? '');
    const hasSameScalarType = (other: Feature): boolean =>
      other.type === feature.type && other.upper === 1 && feature.upper === 1;
    if (soleBinding && (soleBinding.feature === feature || hasSameScalarType(soleBinding.feature)))
      return soleBinding.cell;
    const ownLiteral =
      feature.type?.kind === 'enumeration' && !this.declaredNames.has(script.soleName ?? '')
        ? feature.type.literals.find(({ name }) => name === script.soleName)
        : undefined;
    if (ownLiteral) return js`${this.layout.valueTable.internFeatureValues(feature, [ownLiteral])}`;
    const encodeResult = createResultEncoder(feature, this.layout.valueTable, (message) =>
      script.throwError(0, message),
    );
    const code = js`${this.prelude.internConstant(encodeResult, feature.name)}(${this.emitScriptValue(script)})`;
    const isConstant = ![...script.referencedNames].some((name) => this.bindings.has(name));
    return isConstant ? this.prelude.declareOnce(feature.name, code) : code;
  }

  private emitEnumLiteral(name: string, throwError: (message: string) => never): Code {
    if (this.declaredNames.has(name))
      throwError(`No attribute on the left side gives the parameter '${name}' a value here.`);
    const literals = this.layout.metamodel.packages
      .flatMap(({ classifiers }) => classifiers)
      .flatMap((classifier) => (classifier.kind === 'enumeration' ? classifier.literals : []));
    const texts = [...new Set(literals.filter((literal) => literal.name === name).map(({ text }) => text))];
    if (texts.length > 1)
      throwError(`Several enumerations have a literal '${name}'. Write its literal text in quotes.`);
    if (texts.length === 1) return quote(texts[0]);
    const hint =
      formatSuggestion(name, [...this.declaredNames, ...literals.map((literal) => literal.name)]) ||
      ' A string needs quotes.';
    return throwError(`'${name}' is neither a parameter nor an enumeration literal.${hint}`);
  }
}
