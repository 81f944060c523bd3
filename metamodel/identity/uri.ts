// URIs of documents and cross-document references. A document is identified by its absolute URI, as normalized by
// `resolveUri`.

export interface Href {
  /** The part of the href before the `#`. Empty if the target is in the referring document. */
  readonly document: string;
  readonly fragment: string;
}

/** Splits `href` at its first `#`. Without a `#`, the entire string is the fragment. */
export function splitHref(href: string): Href {
  const hash = href.indexOf('#');
  return { document: href.slice(0, Math.max(0, hash)), fragment: href.slice(hash + 1) };
}

/** Decodes percent escapes. Returns `text` unchanged if it is malformed. */
export function decodePercentEscapes(text: string): string {
  try {
    return decodeURIComponent(text);
  } catch {
    return text;
  }
}

export function encodePath(path: string): string {
  return path.replace(/[%#? "<>\\^`{|}\t\r\n]/g, encodeURIComponent);
}

/**
 * Resolves `reference` against `base` to a normalized absolute URI. Returns `reference` unchanged if it is not a valid
 * URI.
 */
export function resolveUri(reference: string, base: string): string {
  if (!URL.canParse(reference, base)) return reference;
  const url = new URL(reference, base);
  if (url.protocol !== 'file:') return URL.canParse(reference) ? reference : url.href;
  return `file://${url.host}${url.pathname.split('/').map(decodePercentEscapes).map(encodePath).join('/')}`;
}

/**
 * Returns `uri` as a path relative to `base` if both are file URIs on the same drive or network share. Otherwise
 * returns `uri` unchanged.
 */
export function toRelativeUri(uri: string, base: string): string {
  const [to, from] = [uri.split('/'), base.split('/').slice(0, -1)];
  if (!uri.startsWith('file:') || to[0] !== from[0] || to[2] !== from[2]) return uri;
  const hasVolume = to[2] !== '' || [to[3], from[3]].some((segment) => /^[a-z]:$/i.test(segment));
  if (hasVolume && to[3]?.toLowerCase() !== from[3]?.toLowerCase()) return uri;
  let commonLength = hasVolume ? 4 : 0;
  while (commonLength < from.length && commonLength < to.length - 1 && to[commonLength] === from[commonLength])
    commonLength++;
  const path = '../'.repeat(from.length - commonLength) + to.slice(commonLength).join('/');
  return /^[^/]*:/.test(path) ? `./${path}` : path;
}

/**
 * Splits the value of an XMI attribute into its space-separated references, dropping the type name that may precede
 * each: `ecore:EClass a.ecore#//A` yields only `a.ecore#//A`.
 */
export function splitReferences(value: string): string[] {
  if (/^[^\s:]+$/.test(value)) return [value];
  return value.split(/[ \t\r\n]+/).filter((token) => token !== '' && (token.includes('#') || !token.includes(':')));
}
