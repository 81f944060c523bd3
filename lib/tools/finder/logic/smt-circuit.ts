// A circuit extended with SMT-LIB terms over numbers and Strings. Each theory atom is abstracted by a Boolean variable.
import { getOrCompute } from '../../../../metamodel/support/cache.js';
import { Circuit, FALSE, TRUE, type Lit } from './circuit.js';

export type Sort = 'Int' | 'Real' | 'String';

/**
 * An SMT-LIB term. `text` is a declared name such as `v7` or a constant, not a whole expression, so that the text of
 * terms built from it stays short.
 */
export interface SmtTerm {
  readonly sort: Sort;
  readonly text: string;
  /**
   * Set if this String term may be the result of `toString()` on an Integer `n`. Returns a literal for "the term equals
   * `text`", encoded as e.g. `n = 42` for `'42'`, so that Z3 need not convert an integer to a string.
   */
  readonly encodeEqualsString?: (text: string) => Lit;
}

export class SmtCircuit extends Circuit {
  readonly declarations: string[] = [];
  readonly smtVariables: SmtTerm[] = [];
  /** The Boolean variable of each theory atom, keyed by its SMT-LIB text. */
  readonly theoryAtoms = new Map<string, Lit>();
  /**
   * The characters that occur in the String literals of the formula. They must be kept when the arbitrary characters in
   * Z3's solution are replaced with readable ones.
   */
  readonly literalCharacters = new Set<string>();
  private readonly definedTerms = new Map<string, SmtTerm>();
  private readonly booleanConstants = new Map<Lit, string>();

  /**
   * Whether any term does arithmetic on Reals. Z3 computes it exactly, whereas the OCL evaluator rounds to doubles, so
   * the two can disagree.
   */
  get hasRealArithmetic(): boolean {
    return [...this.definedTerms].some(([text, { sort }]) => sort === 'Real' && /^\([-+*/] /.test(text));
  }

  createSmtVariable(sort: Sort): SmtTerm {
    const variable = { sort, text: this.addDeclaration('declare-fun', sort) };
    this.smtVariables.push(variable);
    return variable;
  }

  createStringLiteral(value: string): SmtTerm {
    for (const character of value) this.literalCharacters.add(character);
    const escaped = value.replace(/[^ -~]|["\\]/gu, (character) => `\\u{${character.codePointAt(0)!.toString(16)}}`);
    return { sort: 'String', text: `"${escaped}"` };
  }

  defineTerm(sort: Sort, text: string): SmtTerm {
    return getOrCompute(this.definedTerms, text, () => ({
      sort,
      text: this.addDeclaration('define-fun', `${sort} ${text}`),
    }));
  }

  getTheoryAtom(text: string): Lit {
    return getOrCompute(this.theoryAtoms, text, () => this.createVariable());
  }

  /** Returns an `ite` term. `then` and `otherwise` must have the same sort. */
  buildIteTerm(condition: Lit, then: SmtTerm, otherwise: SmtTerm): SmtTerm {
    const simplified = this.simplifyLit(condition);
    if (simplified === TRUE || then.text === otherwise.text) return then;
    if (simplified === FALSE) return otherwise;
    return this.defineTerm(then.sort, `(ite ${this.getBooleanConstant(condition)} ${then.text} ${otherwise.text})`);
  }

  private getBooleanConstant(lit: Lit): string {
    return getOrCompute(this.booleanConstants, lit, () => {
      const name = this.addDeclaration('declare-fun', 'Bool');
      this.assertLit(this.iff(this.getTheoryAtom(name), lit));
      return name;
    });
  }

  private addDeclaration(command: string, definition: string): string {
    this.checkDeadline();
    const name = `v${this.declarations.length}`;
    this.declarations.push(`(${command} ${name} () ${definition})`);
    return name;
  }
}
