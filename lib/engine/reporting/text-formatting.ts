// Escaping and number formatting for reports.

/**
 * Control characters can rewrite a terminal's screen, and most are illegal in XML. Bidirectional overrides reorder a
 * line.
 */
const UNSAFE_CHARACTERS = /(?![\n\t])[\p{Cc}\p{Cs}\u202a-\u202e\u2066-\u2069\ufffe\uffff]/gu;

/**
 * Replaces the control characters (except newline and tab), lone surrogates and bidirectional overrides in `text` with
 * `\u` escapes, which are valid in both OCL and JSON.
 */
export function escapeControlCharacters(text: string): string {
  return text.replace(UNSAFE_CHARACTERS, (character) => `\\u${character.charCodeAt(0).toString(16).padStart(4, '0')}`);
}

/** Like `escapeControlCharacters`, but also replaces line breaks, so that `text` cannot forge lines of a report. */
export function escapeSingleLine(text: string): string {
  return escapeControlCharacters(text.replace(/[\r\n]\s*/g, ' '));
}

/** Formats a count with its noun: `1 rule`, `1,200 objects`. */
export function formatCount(count: number, noun: string, plural = `${noun}s`): string {
  return `${formatThousands(count)} ${count === 1 ? noun : plural}`;
}

/**
 * Inserts thousands separators. `Intl` is avoided because it takes longer to initialize than a small validation takes
 * to run.
 */
export function formatThousands(count: number): string {
  return String(count).replace(/\B(?=(\d{3})+$)/g, ',');
}

/** Joins `parts` as an English list: `a`, `a and b`, `a, b and c`. */
export function formatList(parts: readonly string[]): string {
  return parts.length < 2 ? parts.join('') : `${parts.slice(0, -1).join(', ')} and ${parts.at(-1)}`;
}
