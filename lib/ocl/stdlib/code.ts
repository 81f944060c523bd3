// Fragments of generated JavaScript that are safe from code injection. A `Code` is composed only from other `Code`, and
// strings from a user's model or OCL text enter only through `quote`, which escapes them.

export class Code {
  /** `source` is used verbatim as JavaScript. For a string from a user's model or OCL text, use `quote` instead. */
  constructor(readonly source: string) {}
}

export function js(strings: TemplateStringsArray, ...parts: readonly (Code | number)[]): Code {
  let source = strings[0];
  parts.forEach((part, index) => (source += (typeof part === 'number' ? part : part.source) + strings[index + 1]));
  return new Code(source);
}

export function joinCode(parts: readonly Code[], separator: Code = js`, `): Code {
  return new Code(parts.map((part) => part.source).join(separator.source));
}

/** Returns the JavaScript literal for `value`. It is also safe inside an HTML script element. */
export function quote(value: string | number | bigint | boolean | null | undefined): Code {
  if (typeof value === 'string') return new Code(JSON.stringify(value).replaceAll('<', '\\u003c'));
  const text = typeof value === 'bigint' ? `${value}n` : String(value);
  return new Code(text.startsWith('-') ? `(${text})` : text);
}

/**
 * Creates a JavaScript identifier such as `owner$12` from the readable name `hint` and the unique number `suffix`. The
 * `$` keeps it distinct from all keywords and from the names of the runtime library.
 */
export function createIdentifier(hint: string, suffix: number): Code {
  return new Code(`${/[a-zA-Z]\w{0,30}/.exec(hint)?.[0] ?? 'v'}$${suffix}`);
}
