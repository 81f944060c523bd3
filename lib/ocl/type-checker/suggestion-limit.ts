import { getOrCompute } from '../../../metamodel/support/cache.js';
import type { Source, SourceLocation } from '../../../metamodel/support/source.js';

const MAX_SUGGESTIONS_PER_SOURCE = 100;

const suggestionOffsets = new WeakMap<Source, Set<number>>();

/**
 * Returns whether the error for the unknown name at `offset` gets a "Did you mean" suggestion. Only the first
 * `MAX_SUGGESTIONS_PER_SOURCE` such errors in the file `source` do: each suggestion scans all known names, so a file
 * with many errors would take quadratic time.
 */
export function reserveSuggestion({ source, offset }: SourceLocation): boolean {
  const offsets = getOrCompute(suggestionOffsets, source, () => new Set<number>());
  if (offsets.size < MAX_SUGGESTIONS_PER_SOURCE) offsets.add(offset);
  return offsets.has(offset);
}
