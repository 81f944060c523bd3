const SPACE = ' \\t-\\r';

/** Java's predefined character classes by escape letter, as the contents of a JavaScript character class. */
const ESCAPED_CLASSES: ReadonlyMap<string, string> = new Map(
  Object.entries({
    d: '0-9',
    w: 'a-zA-Z0-9_',
    s: SPACE,
    h: ' \\t\\xa0\\u1680\\u180e\\u2000-\\u200a\\u202f\\u205f\\u3000',
    v: '\\n-\\r\\x85\\u2028\\u2029',
  }),
);

const NAMED_CLASSES: ReadonlyMap<string, string> = new Map(
  Object.entries({
    Lower: 'a-z',
    Upper: 'A-Z',
    ASCII: '\\0-\\x7f',
    Alpha: 'a-zA-Z',
    Digit: '0-9',
    Alnum: 'a-zA-Z0-9',
    Punct: '!-\\/:-@\\[-`\\{-~',
    Graph: '!-~',
    Print: ' -~',
    Blank: ' \\t',
    Cntrl: '\\0-\\x1f\\x7f',
    XDigit: '0-9a-fA-F',
    Space: SPACE,
    javaLowerCase: '\\p{Lowercase}',
    javaUpperCase: '\\p{Uppercase}',
    javaWhitespace: '\\p{White_Space}',
    javaDigit: '\\p{Nd}',
    javaLetter: '\\p{L}',
    javaLetterOrDigit: '\\p{L}\\p{Nd}',
    javaJavaIdentifierStart: '\\p{L}\\p{Nl}\\p{Sc}\\p{Pc}',
    javaJavaIdentifierPart: '\\p{L}\\p{Nl}\\p{Sc}\\p{Pc}\\p{Nd}\\p{Mn}\\p{Mc}',
    IsDigit: '\\p{Nd}',
    IsWhiteSpace: '\\p{White_Space}',
    InBasicLatin: '\\0-\\x7f',
    IsBasicLatin: '\\0-\\x7f',
    'InLatin-1Supplement': '\\x80-\\xff',
    InGreek: '\\u0370-\\u03ff',
    InCyrillic: '\\u0400-\\u04ff',
  }),
);

/**
 * Translates Java's `\p{name}` to the contents of a JavaScript character class. Java writes both scripts (`IsLatin`)
 * and properties (`IsLetter`) with `Is`, so `name` is tried as a property first and is otherwise taken as a script.
 */
function translateNamedClass(name: string): string {
  const predefined = NAMED_CLASSES.get(name);
  if (predefined) return predefined;
  const property = name.replace(/^Is/, '').replace(/^script=/, 'sc=');
  try {
    return new RegExp(`\\p{${property}}`, 'u').source;
  } catch {
    return `\\p{sc=${property}}`;
  }
}

const LINE_BREAK = '\\n\\r\\x85\\u2028\\u2029';
const BEFORE_LAST_BREAK = `(?=(?:\\r\\n|[${LINE_BREAK}])?$)`;
const ANCHORS = new Map(
  Object.entries({
    A: '^',
    G: '^',
    z: '$',
    Z: BEFORE_LAST_BREAK,
    b: '\\b',
    B: '\\B',
    R: `(?:\\r\\n|[\\n-\\r${LINE_BREAK}])`,
  }),
);
const CONTROLS = new Map(Object.entries({ t: '\t', n: '\n', r: '\r', f: '\f', a: '\x07', e: '\x1b' }));

const escapeCharacter = (character: string): string =>
  /\w/.test(character) ? character : `\\u{${character.codePointAt(0)!.toString(16)}}`;

/**
 * Translates a java.util.regex pattern to a JavaScript pattern for the `u` flag, or throws a SyntaxError. Capture group
 * n is named `gn`, because emulating atomic groups adds capture groups and shifts the numbering.
 */
export class JavaRegexTranslator {
  /** Maps the number and the name of each Java capture group to its JavaScript group name. */
  readonly groups = new Map<string, string>();
  private groupCount = 0;
  private atomicCount = 0;
  private flags = '';

  constructor(private remaining: string) {}

  translatePattern(): string {
    this.remaining = this.remaining.replace(/\\Q([^]*?)(?:\\E|$)|\\[^]/g, (rawText, quoted?: string) =>
      quoted === undefined ? rawText : quoted.replace(/[^\p{L}\d]/gu, '\\$&'),
    );
    const source = this.translateAlternatives();
    if (this.remaining) throw new SyntaxError('Unmatched )');
    return source;
  }

  private tryConsume(pattern: RegExp): RegExpExecArray | null {
    const match = pattern.exec(this.remaining);
    if (match) this.remaining = this.remaining.slice(match[0].length);
    return match;
  }

  private expectMatch(pattern: RegExp): RegExpExecArray {
    const match = this.tryConsume(pattern);
    if (!match) throw new SyntaxError('Malformed pattern');
    return match;
  }

  private translateAlternatives(): string {
    let source = '';
    for (;;) {
      if (this.flags.includes('x')) this.tryConsume(/^(?:\s|#.*)+/);
      if (!this.remaining || this.remaining[0] === ')') return source;
      source += this.tryConsume(/^\|/) ? '|' : this.applyQuantifier(this.translateAtom());
    }
  }

  private applyQuantifier(atom: string): string {
    const quantifier = this.tryConsume(/^([*+?]|\{\d+(?:,\d*)?\})([?+]?)/);
    if (!quantifier) return atom;
    return quantifier[2] === '+'
      ? this.emulateAtomicGroup(`(?:${atom})${quantifier[1]}`)
      : `(?:${atom})${quantifier[0]}`;
  }

  private emulateAtomicGroup(source: string): string {
    const name = `atomic${this.atomicCount++}`;
    return `(?=(?<${name}>${source}))\\k<${name}>`;
  }

  private translateAtom(): string {
    const multiline = this.flags.includes('m');
    if (this.tryConsume(/^\(/)) return this.translateGroup();
    if (this.tryConsume(/^\[/)) return this.translateCharacterClass();
    if (this.tryConsume(/^\./)) return this.flags.includes('s') ? '[^]' : `[^${LINE_BREAK}]`;
    if (this.tryConsume(/^\^/)) return multiline ? `(?<![^${LINE_BREAK}])` : '^';
    if (this.tryConsume(/^\$/)) return multiline ? `(?![^${LINE_BREAK}])` : BEFORE_LAST_BREAK;
    if (/^[*+?{]/.test(this.remaining)) throw new SyntaxError('Nothing to repeat');
    const anchor = this.tryConsume(/^\\([AGzZbBR])/);
    if (anchor) return ANCHORS.get(anchor[1])!;
    const backreference = this.tryConsume(/^\\(?:([1-9])|k<(\w+)>)/);
    if (backreference) return `\\k<${this.groups.get(backreference[1] ?? backreference[2])}>`;
    const predefined = this.translatePredefinedClass();
    if (predefined) return predefined;
    const character = this.readCharacter();
    const variants = this.listCaseVariants(character, character);
    return variants ? `[${escapeCharacter(character)}${variants}]` : escapeCharacter(character);
  }

  private translateGroup(): string {
    const outerFlags = this.flags;
    const inlineFlags = this.tryConsume(/^\?([idmsuxU]*)(?:-([idmsuxU]*))?([:)])/);
    if (inlineFlags) {
      this.flags = [...(outerFlags + inlineFlags[1])].filter((flag) => !inlineFlags[2]?.includes(flag)).join('');
      if (inlineFlags[3] === ')') return '';
    }
    const opening = inlineFlags ? '?:' : (this.tryConsume(/^\?(?:<?[=!]|>)/)?.[0] ?? this.translateCapturePrefix());
    const contents = this.translateAlternatives();
    this.expectMatch(/^\)/);
    this.flags = outerFlags;
    return opening === '?>' ? this.emulateAtomicGroup(contents) : `(${opening}${contents})`;
  }

  private translateCapturePrefix(): string {
    const group = `g${++this.groupCount}`;
    const name = this.tryConsume(/^\?<([a-zA-Z]\w*)>/)?.[1];
    for (const key of [String(this.groupCount), name]) if (key) this.groups.set(key, group);
    return `?<${group}>`;
  }

  private translateCharacterClass(): string {
    const negated = this.tryConsume(/^\^/);
    const operands = [this.translateClassUnion(true)];
    while (this.tryConsume(/^&&/)) operands.push(this.translateClassUnion(false));
    this.expectMatch(/^\]/);
    const positive = operands.reduce((combined, operand) => `(?=${operand})${combined}`);
    return negated ? `(?:(?!${positive})[^])` : `(?:${positive})`;
  }

  private translateClassUnion(isFirst: boolean): string {
    const nested: string[] = [];
    let ranges = '';
    for (
      let isBracketLiteral = isFirst;
      isBracketLiteral || !/^(\]|&&)/.test(this.remaining);
      isBracketLiteral = false
    ) {
      const inner = this.tryConsume(/^\[/) ? this.translateCharacterClass() : this.translatePredefinedClass();
      if (inner) {
        if (/^\[[^^]/.test(inner)) ranges += inner.slice(1, -1);
        else nested.push(inner);
        continue;
      }
      const first = this.readCharacter();
      const last = this.tryConsume(/^-(?![[\]]|\\[dwspDWSP])/) ? this.readCharacter() : first;
      ranges += `${escapeCharacter(first)}-${escapeCharacter(last)}${this.listCaseVariants(first, last)}`;
    }
    // Match a union of character classes as `(?=a|b)[^]`, not `(?:a|b)`. The engine never backtracks into a lookahead,
    // so classes that overlap cannot cause exponential backtracking.
    return nested.length > 0 ? `(?=${[`[${ranges}]`, ...nested].join('|')})[^]` : `[${ranges}]`;
  }

  private translatePredefinedClass(): string | undefined {
    const match = this.tryConsume(/^\\(?:([dwshvDWSHV])|([pP])(?:\{([\w=-]+)\}|(\w)))/);
    if (!match) return undefined;
    const letter = match[1] ?? match[2];
    const contents = match[1] ? ESCAPED_CLASSES.get(letter.toLowerCase()) : translateNamedClass(match[3] ?? match[4]);
    return letter === letter.toLowerCase() ? `[${contents}]` : `[^${contents}]`;
  }

  private readCharacter(): string {
    const code = this.tryConsume(
      /^\\(?:x([\da-fA-F]{2})|x\{([\da-fA-F]{1,5})\}|u([\da-fA-F]{4})|0([0-3]?[0-7]{1,2})|c(.))/,
    );
    if (code?.[5]) return String.fromCharCode(code[5].charCodeAt(0) ^ 64);
    if (code) return String.fromCodePoint(code[4] ? parseInt(code[4], 8) : parseInt(code[1] ?? code[2] ?? code[3], 16));
    const [, control, punctuation, literal] = this.expectMatch(/^(?:\\([tnrfae])|\\([^a-zA-Z\d])|([^\\]))/u);
    return control ? CONTROLS.get(control)! : (punctuation ?? literal);
  }

  /**
   * Returns the case variants of the characters from `first` to `last` if `(?i)` is active. Without `(?u)`, only ASCII
   * characters have variants.
   */
  private listCaseVariants(first: string, last: string): string {
    if (!this.flags.includes('i')) return '';
    const end = Math.min(last.codePointAt(0)!, /u/i.test(this.flags) ? 0x2000 : 0x7f);
    let variants = '';
    for (let code = first.codePointAt(0)!; code <= end; code++) {
      const character = String.fromCodePoint(code);
      for (const variant of [character.toLowerCase(), character.toUpperCase()]) {
        if (variant !== character && variant.length === 1) variants += escapeCharacter(variant);
      }
    }
    return variants;
  }
}
