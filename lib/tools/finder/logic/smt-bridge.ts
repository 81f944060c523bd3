// Passes SMT-LIB predicates over numbers and Strings to Z3, and reads the values of SMT variables from Z3's model.
import type { Z3_ast, Z3_context, Z3_model, Z3_parser_context } from 'z3-solver';
import type { Lit } from './circuit.js';
import type { SmtCircuit, SmtTerm } from './smt-circuit.js';
import { readAstVector, type Z3 } from './z3.js';

const READABLE_CHARACTERS = [...'abcdefghijklmnopqrstuvwxyz0123456789ABCDEFGHIJKLMNOPQRSTUVWXYZ'];

/**
 * Makes the Strings of a Z3 model printable: Z3 fills unconstrained positions with arbitrary characters, even NUL,
 * which cannot be saved to a file. Each character other than `[\w+.-]` is replaced with its own unused letter, so equal
 * `texts` stay equal and different ones stay different. `literalCharacters`, which occur in the formula's String
 * literals, are kept.
 */
export function replaceUnreadableCharacters(
  texts: readonly string[],
  literalCharacters: ReadonlySet<string>,
): string[] {
  const used = new Set([...literalCharacters, ...texts.join('')]);
  const unused = READABLE_CHARACTERS.filter((character) => !used.has(character));
  const unreadable = [...used]
    .filter((character) => !literalCharacters.has(character) && !/[\w+.-]/.test(character))
    .sort();
  const replacements = new Map(
    unreadable.map((character, index) => [character, unused[index] ?? String.fromCodePoint(0x100 + index)]),
  );
  return texts.map((text) => Array.from(text, (character) => replacements.get(character) ?? character).join(''));
}

const Z3_OK = 0;
const DECIMAL_PLACES = 60;

export class SmtBridge {
  private readonly parser: Z3_parser_context;
  private readonly z3Variables = new Map<SmtTerm, Z3_ast>();
  /** The number of SMT-LIB commands in `circuit.declarations` that have already been passed to Z3. */
  private declaredCount = 0;

  constructor(
    private readonly z3: Z3,
    private readonly context: Z3_context,
    private readonly circuit: SmtCircuit,
  ) {
    this.parser = z3.mk_parser_context(context);
    z3.parser_context_inc_ref(context, this.parser);
  }

  release(): void {
    this.z3.parser_context_dec_ref(this.context, this.parser);
  }

  /**
   * Passes the circuit's new SMT-LIB declarations to Z3. For each new theory atom, such as `(< x 5)`, adds an entry to
   * `terms` from the atom's Boolean variable to its Z3 term.
   */
  syncDeclarations(terms: Map<Lit, Z3_ast>): void {
    const { z3, context, circuit } = this;
    const parseAssertion = (text: string): Z3_ast => {
      circuit.checkDeadline();
      const parsed = z3.parser_context_from_string(context, this.parser, text);
      if (z3.get_error_code(context) !== Z3_OK) throw new Error(`Z3 cannot parse ${text}`);
      const [term] = readAstVector(z3, context, parsed);
      z3.inc_ref(context, term);
      return term;
    };
    for (const text of circuit.declarations.slice(this.declaredCount)) parseAssertion(`${text} (assert true)`);
    this.declaredCount = circuit.declarations.length;
    for (const [text, lit] of circuit.theoryAtoms)
      if (!terms.has(lit)) terms.set(lit, parseAssertion(`(assert ${text})`));
    for (const variable of circuit.smtVariables.slice(this.z3Variables.size)) {
      const equation = z3.to_app(context, parseAssertion(`(assert (= ${variable.text} ${variable.text}))`));
      this.z3Variables.set(variable, z3.get_app_arg(context, equation, 0));
    }
  }

  readValues(model: Z3_model): Map<SmtTerm, string> {
    const { smtVariables, literalCharacters } = this.circuit;
    const texts = replaceUnreadableCharacters(
      smtVariables.map((variable) => this.readValue(model, variable)),
      literalCharacters,
    );
    return new Map(smtVariables.map((variable, index) => [variable, texts[index]]));
  }

  private readValue(model: Z3_model, variable: SmtTerm): string {
    const { z3, context } = this;
    const value = z3.model_eval(context, model, this.z3Variables.get(variable)!, true)!;
    if (variable.sort !== 'String')
      return z3.get_numeral_decimal_string(context, value, DECIMAL_PLACES).replace('?', '');
    return this.readString(value);
  }

  /** Decodes a String value. Z3 may represent a long String as a concatenation or a repetition. */
  private readString(value: Z3_ast): string {
    const { z3, context } = this;
    if (z3.is_string(context, value)) {
      const codes = z3.get_string_contents(context, value, z3.get_string_length(context, value));
      return Array.from(codes, (code) => String.fromCodePoint(code)).join('');
    }
    const call = z3.to_app(context, value);
    const parts = Array.from({ length: z3.get_app_num_args(context, call) }, (_, index) =>
      z3.get_app_arg(context, call, index),
    );
    return parts.length === 2 && z3.is_numeral_ast(context, parts[1])
      ? this.readString(parts[0]).repeat(Number(z3.get_numeral_string(context, parts[1])))
      : parts.map((part) => this.readString(part)).join('');
  }
}
