// Reads the constraints that Enterprise Architect exports only under `xmi:Extension`.
import type { OclText } from '../../metamodel/support/source.js';
import { getAttributeOcl } from '../xml/locations.js';
import { getChildrenByName, type XmlElement } from '../xml/tree.js';
import { maskCommentsAndStrings, splitClauses } from './constraint-clauses.js';
import type { ConstraintText } from './constraints.js';

/** Matches the formatting tags and character references in an Enterprise Architect notes field, which contains HTML. */
const NOTES_MARKUP = /<\/?(?:[biu]|su[bp]|[ou]l|li|font|a)>|<(?:font|a) \w+="[^<>]*>|&(?:(\w+)|#(\d{1,5}));/g;
const NAMED_CHARACTERS = new Map(Object.entries({ lt: '<', gt: '>', amp: '&', quot: '"', apos: "'", nbsp: ' ' }));

/** Converts the HTML of a notes field to plain text, whose offsets still map to the source. */
function decodeNotes(notes: OclText): OclText {
  // Maps offsets in the decoded text back to the HTML. Each entry is for one tag or character reference: the offset
  // just after it in the decoded text, and the total number of characters that decoding has removed up to there.
  const shifts: [offset: number, removedCount: number][] = [];
  let removedCount = 0;
  const text = notes.text.replace(NOTES_MARKUP, (markup, name?: string, code?: string, offset: number = 0) => {
    const replacement = name ? (NAMED_CHARACTERS.get(name) ?? markup) : code ? String.fromCodePoint(Number(code)) : '';
    removedCount += markup.length - replacement.length;
    shifts.push([offset + markup.length - removedCount, removedCount]);
    return replacement;
  });
  return {
    text,
    getLocation: (offset) => notes.getLocation(offset + (shifts.findLast(([start]) => start <= offset)?.[1] ?? 0)),
  };
}

/**
 * Reads a `constraint` element under Enterprise Architect's `xmi:Extension`. The OCL may be in its `description`,
 * `notes` or `name` attribute. Its `type` attribute is free text, and so does not reliably say whether it is OCL.
 */
function readEntry(entry: XmlElement): ConstraintText {
  const rawNotes = getAttributeOcl(entry, 'description') ?? getAttributeOcl(entry, 'notes');
  const notes = rawNotes?.text.trim() ? decodeNotes(rawNotes) : undefined;
  const name = getAttributeOcl(entry, 'name');
  const hasHead = (text: OclText | undefined): boolean => !!text && splitClauses(text).some(({ keyword }) => keyword);
  const isInName = !notes || (hasHead(name) && !hasHead(notes));
  const text = isInName ? name : notes;
  const type = entry.attributes.get('type') ?? '';
  const identity = { name: isInName && hasHead(name) ? undefined : name?.text.trim() || undefined, location: entry };
  if (/^(pre|post)-?condition$|^process$/i.test(type) && !hasHead(text)) return identity;
  const isDeclaredOcl = /^OCL/i.test(type) && /->|\w\.\w+\(/.test(maskCommentsAndStrings(text?.text ?? ''));
  return { ...identity, text, mayBeProse: !isDeclaredOcl };
}

export interface ExtensionConstraint extends ConstraintText {
  /** The `xmi:id` of the class, attribute, operation or connector that has the constraint. */
  readonly constrainedId?: string;
}

export function findArchitectExtensions(root: XmlElement): XmlElement[] {
  return getChildrenByName(root, 'xmi:Extension').filter(
    ({ attributes }) => attributes.get('extender') === 'Enterprise Architect',
  );
}

export function collectExtensionConstraints(extension: XmlElement): ExtensionConstraint[] {
  const constraints: ExtensionConstraint[] = [];
  const visitElement = (element: XmlElement, outerId?: string): void => {
    // In a connector (Enterprise Architect's term for a relationship), the `xmi:idref` of `source` and `target` is that
    // of a class. Constraints nested in them belong to the connector, so keep the connector's id.
    const isConnectorEnd = element.name === 'source' || element.name === 'target';
    const constrainedId = (isConnectorEnd ? undefined : element.attributes.get('xmi:idref')) ?? outerId;
    if (element.name.toLowerCase() === 'constraint') constraints.push({ ...readEntry(element), constrainedId });
    else for (const child of element.children) visitElement(child, constrainedId);
  };
  visitElement(extension);
  return constraints;
}

/**
 * Returns whether `rule`, from the UML model, duplicates `entry`, from `xmi:Extension`. The text of such a duplicate
 * may start with the entry's name and a colon.
 */
export function isCopyOfEntry(rule: ConstraintText, entry: ConstraintText): boolean {
  const normalize = (text: OclText | undefined): string =>
    (text ? splitClauses(decodeNotes(text)) : []).map(({ body }) => body.text.replace(/\s+/g, '')).join();
  const [ruleText, entryText] = [normalize(rule.text), normalize(entry.text)];
  const label = `${entry.name?.replace(/\s+/g, '')}:`;
  return ruleText ? ruleText === entryText || ruleText === label + entryText : !entryText && rule.name === entry.name;
}
