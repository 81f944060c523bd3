import { formatList } from '../../engine/reporting/text-formatting.js';
import type { Task, Violations } from './cases.js';
import { canonicalizeLiteral } from './literals.js';
import type { YamlEntry } from './yaml-entry.js';

const COMMON_KEYS = ['name', 'for', 'files', 'dialect'];

/**
 * The additional YAML keys that each kind of benchmark case allows. A case's kind is the key under which it gives its
 * OCL, as in `query: 1 + 1`.
 */
const KEYS_BY_KIND: Readonly<Record<Task['kind'], readonly string[]>> = {
  query: ['self', 'pre', 'expect', 'type', 'timed'],
  invariant: ['context', 'violations', 'timed'],
  constraint: ['violations', 'timed'],
  refused: ['self', 'pre', 'because'],
  call: ['self', 'pre', 'result', 'violations'],
};
const KINDS = Object.keys(KEYS_BY_KIND) as Task['kind'][];

export const CASE_KEYS: readonly string[] = [...new Set([COMMON_KEYS, KINDS, ...Object.values(KEYS_BY_KIND)].flat())];

export function readTask(entry: YamlEntry, timed: boolean): Task {
  const [kind, second] = KINDS.filter((candidate) => entry.getFields().has(candidate));
  if (!kind || second) entry.throwError(`A case needs just one of ${formatList(KINDS)}.`);
  const fields = entry.getFields([...COMMON_KEYS, kind, ...KEYS_BY_KIND[kind]]);
  const getRequired = (key: string): YamlEntry => fields.get(key) ?? entry.throwError(`This case needs '${key}'.`);
  const getExpectation = (key: string): YamlEntry | undefined => (timed ? fields.get(key) : getRequired(key));
  const getOptionalText = (key: string): string | undefined => fields.get(key)?.getText();
  const [text, self] = [getRequired(kind).getText(), getOptionalText('self')];
  switch (kind) {
    case 'query': {
      const expect = fields.has('type') ? getRequired('expect') : getExpectation('expect');
      return { kind, text, self, expect: expect && readLiteral(expect), type: getOptionalText('type') };
    }
    case 'invariant':
    case 'constraint': {
      const violationsEntry = getExpectation('violations');
      const rule = { text, violations: violationsEntry && readViolations(violationsEntry) };
      return kind === 'constraint' ? { kind, ...rule } : { kind, ...rule, context: getRequired('context').getText() };
    }
    case 'refused':
      return { kind, text, self, because: getRequired('because').getText() };
    case 'call':
      getRequired('pre');
      return {
        kind,
        text,
        self,
        result: getOptionalText('result'),
        violations: readViolations(getRequired('violations')),
      };
  }
}

function readLiteral(entry: YamlEntry): string {
  const text = entry.getText();
  if (canonicalizeLiteral(text) === undefined)
    entry.throwError("An expected value is a literal, such as Set{1, 'a', null}.");
  return text;
}

function readViolations(entry: YamlEntry): Violations {
  if (entry.isList) return entry.getTexts();
  return /^\d+$/.test(entry.getText())
    ? Number(entry.getText())
    : entry.throwError('Write a list in [ ] here, or a count.');
}
