// Typed access to the nodes of a benchmark's YAML file, with a source location for every error.
import { isAlias, isMap, isScalar, isSeq, parseDocument, visit, type Document, type Node } from 'yaml';
import { createProblem } from '../../../metamodel/support/diagnostics.js';
import { OclError } from '../../../metamodel/support/ocl-error.js';
import type { Source, SourceLocation } from '../../../metamodel/support/source.js';
import { formatSuggestion } from '../../../metamodel/support/text-formatting.js';

/**
 * The parameter values for one expansion of a parameterized benchmark case: maps `name` to the text that replaces the
 * placeholder `$name`.
 */
export type Row = ReadonlyMap<string, string>;

const PLACEHOLDER = /\$(?:\$|\{(\w+)\}|(\w+))/g;
const QUOTING_ADVICE = " OCL that holds ': ' or starts with a quote goes after '|', on lines of its own.";

export class YamlEntry {
  private constructor(
    private readonly node: unknown,
    readonly location: SourceLocation,
    private readonly aliases: ReadonlyMap<unknown, Node | undefined>,
    private readonly row?: Row,
  ) {}

  /** Parses with the failsafe schema, in which every scalar is a string, so that `1.0` and `null` remain OCL text. */
  static parseSource(source: Source): YamlEntry {
    // The YAML specification treats a lone CR as a line break, but the `yaml` package does not.
    const document = parseDocument(source.text.replace(/\r(?!\n)/g, '\n'), { schema: 'failsafe', prettyErrors: false });
    const [parseError] = [...document.errors, ...document.warnings];
    if (!parseError) return new YamlEntry(document.contents, { source, offset: 0 }, resolveAliases(document));
    const message = `${parseError.message}.${parseError.code === 'DUPLICATE_KEY' ? '' : QUOTING_ADVICE}`;
    throw new OclError(createProblem({ source, offset: parseError.pos[0] }, message));
  }

  get isList(): boolean {
    return isSeq(this.node);
  }

  get isMapping(): boolean {
    return isMap(this.node);
  }

  throwError(message: string): never {
    throw new OclError(createProblem(this.location, message));
  }

  /**
   * Returns a copy of this YAML node in whose text each `$name` placeholder is replaced by the value of `name` in
   * `row`.
   */
  withRow(row: Row): YamlEntry {
    return new YamlEntry(this.node, this.location, this.aliases, row);
  }

  getText(): string {
    const { node, row } = this;
    const text = isScalar(node) ? String(node.value ?? '').trim() : '';
    if (!text) this.throwError('Text is expected here.');
    if (!row) return text;
    return text.replace(PLACEHOLDER, (_, braced?: string, bare?: string) => {
      const name = braced ?? bare;
      if (name === undefined) return '$';
      return (
        row.get(name) ??
        this.throwError(`No table in 'for' has the column '${name}'.${formatSuggestion(name, row.keys())}`)
      );
    });
  }

  /** Returns the text of a cell in a benchmark's parameter table. Unlike `getText`, it accepts an empty value. */
  getCellText(): string {
    return isScalar(this.node) && !this.node.value ? '' : this.getText();
  }

  getChoice<Choice extends string>(...choices: Choice[]): Choice {
    const text = this.getText();
    return choices.find((choice) => choice === text) ?? this.throwError(`Write ${choices.join(' or ')} here.`);
  }

  /** Returns the items of a list. A single value is treated as a list of one. */
  getItems(): YamlEntry[] {
    return isSeq(this.node) ? this.node.items.map((item) => this.createChild(item)) : [this];
  }

  getTexts(): string[] {
    return this.getItems().map((item) => item.getText());
  }

  /** Returns the values of a mapping by key. A key outside `allowed` is an error. */
  getFields(allowed?: readonly string[]): Map<string, YamlEntry> {
    if (!isMap(this.node)) return this.throwError("Lines of the form 'key: value' are expected here.");
    return new Map(
      this.node.items.map(({ key, value }) => {
        const keyEntry = this.createChild(key);
        const name = keyEntry.getText();
        if (allowed && !allowed.includes(name))
          keyEntry.throwError(
            `'${name}' has no meaning here.${formatSuggestion(name, allowed) || ` Use ${allowed.join(', ')}.`}`,
          );
        return [name, this.createChild(value)];
      }),
    );
  }

  private createChild(node: unknown): YamlEntry {
    const offset = (node as Node | null)?.range?.[0] ?? this.location.offset;
    const resolved = isAlias(node) ? this.aliases.get(node) : node;
    const child = new YamlEntry(resolved, { ...this.location, offset }, this.aliases, this.row);
    return isAlias(node) && !resolved ? child.throwError(`No anchor is named '${node.source}'.`) : child;
  }
}

/**
 * Maps each YAML alias in `document` to its anchor node in one pass. The lookup of the `yaml` package traverses the
 * whole document for each alias.
 */
function resolveAliases(document: Document): Map<unknown, Node | undefined> {
  const [anchors, aliases] = [new Map<string, Node>(), new Map<unknown, Node | undefined>()];
  visit(document, {
    Alias: (_, alias) => void aliases.set(alias, anchors.get(alias.source)),
    Value: (_, node) => void (node.anchor && anchors.set(node.anchor, node)),
  });
  return aliases;
}
