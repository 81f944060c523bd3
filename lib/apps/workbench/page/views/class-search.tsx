import type { VNode } from 'preact';
import { useState } from 'preact/hooks';
import type { ClassEntry } from '../../engine/outline.js';
import { outline, selectedClass } from '../store.js';

/**
 * Returns a search field, and the classes whose name contains every word typed into it. A word with `::` is searched
 * in the qualified name. Enter selects the best match.
 */
export function useClassSearch(): { searchField: VNode; matches: readonly ClassEntry[] } {
  const [text, setText] = useState('');
  const words = text.toLowerCase().match(/\S+/g) ?? [];
  const matches = outline.value!.classes.filter(({ name, qualifiedName }) =>
    words.every((word) => (word.includes('::') ? qualifiedName : name).toLowerCase().includes(word)),
  );
  const bestMatch = matches.find(({ name }) => name.toLowerCase() === words.join(' ')) ?? matches.at(0);
  const searchField = (
    <div class="search">
      <input
        type="search"
        placeholder="Find a class"
        aria-label="Find a class"
        onInput={({ currentTarget }) => setText(currentTarget.value)}
        onKeyDown={({ key }) => key === 'Enter' && bestMatch && (selectedClass.value = bestMatch.id)}
      />
      {words.length > 0 && !bestMatch && <p class="hint">No class has such a name.</p>}
    </div>
  );
  return { searchField, matches };
}
