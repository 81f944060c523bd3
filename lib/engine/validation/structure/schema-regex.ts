// Translates XML Schema regular expressions, in which `^` and `$` are literals and a character class may subtract
// another.
import { compileJavaRegex } from '../../../ocl/runtime/java-regex.js';

const NAME_START = '\\p{L}\\p{Nl}_:';
const CHARACTER_CLASSES: Readonly<Record<string, string>> = {
  d: '\\p{Nd}',
  w: '\\p{L}\\p{M}\\p{N}',
  s: ' \\t\\n\\r',
  i: NAME_START,
  c: `${NAME_START}\\p{Nd}\\p{M}.\\-\\u00b7`,
};

/** Returns a regex that matches complete strings, or `undefined` if `pattern` is malformed. */
export function compileSchemaRegex(pattern: string): RegExp | undefined {
  let javaPattern = '';
  /** For each open character class, its start offset and whether it has a subtraction. */
  const openClasses: { start: number; subtracts: boolean }[] = [];
  for (const [token] of pattern.matchAll(/\\[^]|-\[\^?|\[\^?|[^]/gu)) {
    const currentClass = openClasses.at(-1);
    if (token.startsWith('-[') && currentClass) {
      // XML Schema's character class subtraction `[A-[B]]` becomes `[A](?<![B])`: a match of `A` that is not in `B`.
      currentClass.subtracts = true;
      javaPattern += '](?<!';
      openClasses.push({ start: javaPattern.length, subtracts: false });
      javaPattern += token.slice(1);
    } else if (/^-?\[/.test(token)) {
      openClasses.push({ start: javaPattern.length + token.indexOf('['), subtracts: false });
      javaPattern += token;
    } else if (token === ']' && currentClass) {
      openClasses.pop();
      javaPattern = currentClass.subtracts
        ? `${javaPattern.slice(0, currentClass.start)}(?:${javaPattern.slice(currentClass.start)}))`
        : `${javaPattern}]`;
    } else javaPattern += toJavaToken(token);
  }
  return compileJavaRegex(javaPattern, 'full');
}

function toJavaToken(token: string): string {
  if ('^$&'.includes(token)) return `\\${token}`;
  const letter = /^\\([dwsic])$/i.exec(token)?.[1];
  if (!letter) return token;
  return letter in CHARACTER_CLASSES
    ? `[${CHARACTER_CLASSES[letter]}]`
    : `[^${CHARACTER_CLASSES[letter.toLowerCase()]}]`;
}
