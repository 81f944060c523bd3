// Explains text that looks like valid OCL but is not: pasted look-alike characters and miswritten keywords.

const KEYWORDS = new Set(
  `and or xor not implies if then else elseif endif let in true false null invalid self
   context inv def pre post body derive init package endpackage import`.split(/\s+/),
);

const KEYWORDS_BY_SYNONYM = new Map(
  Object.entries({ invariant: 'inv', precondition: 'pre', postcondition: 'post', definition: 'def', elsif: 'elseif' }),
);

/** Returns the keyword that `word` is a misspelling of, or `undefined`. */
export function findIntendedKeyword(word: string): string | undefined {
  const normalized = word.normalize('NFKC').toLowerCase();
  const keyword = KEYWORDS.has(normalized) ? normalized : KEYWORDS_BY_SYNONYM.get(normalized);
  return keyword === word ? undefined : keyword;
}

/** Non-ASCII characters that appear in OCL pasted from a word processor or a PDF, and what to write instead. */
const CONFUSABLE_CHARACTERS: readonly [characters: RegExp, description: string, replacement: string][] = [
  [/[\u2018-\u201f\u2032\u2033\u00b4\u02bc\u00ab\u00bb]/, 'a typographic quote', "the ASCII quote '"],
  [/[\u2010-\u2015\u2212]/, 'a typographic dash', "the ASCII '-', or '--' for a comment"],
  [/[\u2192\u2794\u27f6\uf0e0\uf0e8\uf0ae]/, 'an arrow symbol', "'->'"],
  [/[\u21d2\u27f9]/, 'an arrow symbol', "'implies'"],
  [/[\u2223\u2502\u00a6]/, 'a vertical line', "the ASCII '|'"],
  [/[\u2264\u2a7d]/, 'a mathematical symbol', "'<='"],
  [/[\u2265\u2a7e]/, 'a mathematical symbol', "'>='"],
  [/\u2260/, 'a mathematical symbol', "'<>'"],
  [/[\u00d7\u2217\u22c5]/, 'a mathematical symbol', "the ASCII '*'"],
  [/[\u00f7\u2215\u2044]/, 'a mathematical symbol', "the ASCII '/'"],
  [/\u2227/, 'a mathematical symbol', "'and'"],
  [/\u2228/, 'a mathematical symbol', "'or'"],
  [/\u00ac/, 'a mathematical symbol', "'not'"],
  [/\u2026/, 'an ellipsis', "'..' for a range"],
];

const formatCodePoint = (character: string): string =>
  `U+${character.codePointAt(0)!.toString(16).toUpperCase().padStart(4, '0')}`;

/** Returns advice for an error message if `token` has a character that is invisible or looks like an ASCII one. */
export function describePastedCharacter(token: string): string | undefined {
  const invisible = /[\p{Cf}\p{Cc}\p{Default_Ignorable_Code_Point}]/u.exec(token)?.[0];
  if (invisible) return `${formatCodePoint(invisible)} is an invisible character: delete it.`;
  for (const character of token) {
    const codePoint = formatCodePoint(character);
    const [, description, replacement] = CONFUSABLE_CHARACTERS.find(([characters]) => characters.test(character)) ?? [];
    if (description) return `${codePoint} is ${description}: write ${replacement}.`;
    const ascii = character.normalize('NFKC');
    if (ascii !== character && /^[!-~]+$/.test(ascii)) {
      const kind = /^\p{L}{2,}$/u.test(ascii) ? 'ligature' : 'non-ASCII form';
      return `${codePoint} is a ${kind} of '${ascii}': write '${token.normalize('NFKC')}'.`;
    }
    if (/[\p{Script=Cyrillic}\p{Script=Greek}]/u.test(character) && /[a-z]/i.test(token))
      return `${codePoint} is not a Latin letter: retype the name.`;
    if (/[^\0-~\p{L}\p{N}\p{M}]/u.test(character)) return `${codePoint} is not an ASCII character: retype it.`;
  }
  return undefined;
}

/** Returns advice for an error message if the name or symbol `token` is a pasted or miswritten form of valid OCL. */
export function describeTypo(token: string): string | undefined {
  const keyword = findIntendedKeyword(token);
  return describePastedCharacter(token) ?? (keyword && `Write '${keyword}' instead of '${token}'.`);
}
