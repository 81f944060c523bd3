// OCL support for CodeMirror. Highlighting uses oclkit's tokenizer; everything else uses the language service in the
// worker.
import { autocompletion, type CompletionSource } from '@codemirror/autocomplete';
import { StreamLanguage, syntaxHighlighting } from '@codemirror/language';
import { linter } from '@codemirror/lint';
import type { Extension } from '@codemirror/state';
import { hoverTooltip, type EditorView } from '@codemirror/view';
import { classHighlighter } from '@lezer/highlight';
import { RESERVED_WORDS, scanToken, type Token } from '../../../../ocl/syntax/lexer.js';
import type { EditorSubject } from '../../engine/workbench-service.js';
import { engine } from '../store.js';

const CLAUSE_KEYWORDS = /^(import|package|endpackage|context|inv|def|pre|post|body|derive|init|static)$/;
const TEMPORAL_KEYWORDS = /^(Always|Exists|Next|Globally|Eventually|Until|Unless)$/;

function getTokenStyle({ kind, text }: Token): string | null {
  if (kind === 'integer' || kind === 'real') return 'number';
  if (kind !== 'word') return kind === 'string' ? kind : null;
  if (RESERVED_WORDS.has(text) || CLAUSE_KEYWORDS.test(text) || TEMPORAL_KEYWORDS.test(text)) return 'keyword';
  return /^\p{Lu}/u.test(text) ? 'typeName' : null;
}

const language = StreamLanguage.define({
  startState: () => ({ inComment: false }),
  languageData: { commentTokens: { line: '--' }, closeBrackets: { brackets: ['(', '{', '[', "'"] } },
  token(stream, state) {
    if (stream.eatSpace()) return null;
    if (state.inComment || stream.match('/*')) {
      state.inComment = !stream.match(/^.*?\*\//);
      if (state.inComment) stream.skipToEnd();
      return 'comment';
    }
    if (stream.match(/^--.*/)) return 'comment';
    if (stream.match(/^_?'(?:[^'\\]|\\.)*\\?$/)) return 'string';
    const token = scanToken(stream.string, stream.pos);
    stream.pos = token.end;
    return getTokenStyle(token);
  },
});

/** Resolves to `undefined` if `promise` rejects, so that a cancelled request does not disturb the editor. */
const ignoreRejection = <T>(promise: Promise<T>): Promise<T | undefined> => promise.catch(() => undefined);

export function createOclExtension(getSubject: () => EditorSubject): Extension {
  const provideCompletions: CompletionSource = async (context) => {
    if (!context.explicit && !context.matchBefore(/[\p{L}_.]|->|::/u)) return null;
    const completions = await ignoreRejection(
      engine.callMethod('getCompletions', getSubject(), context.state.doc.toString(), context.pos),
    );
    if (!completions) return null;
    const options = completions.items.map(({ name, text, detail, documentation }, index) => ({
      label: name,
      apply: text,
      detail: detail?.slice(detail.lastIndexOf(' : ') + 1 || detail.length).slice(2),
      info: documentation,
      // Sort the `ocl*` operations, which every value has, last.
      boost: -index / completions.items.length - Number(name.startsWith('ocl')),
    }));
    return { from: completions.start, options, validFor: /^[\p{L}\p{N}_$]*$/u };
  };

  const lint = linter(
    async ({ state }) => {
      const text = state.doc.toString();
      const diagnostics = text.trim()
        ? await ignoreRejection(engine.callMethod('getDiagnostics', getSubject(), text))
        : [];
      return (diagnostics ?? []).map(({ start, end, ...rest }) => ({ from: Math.min(start, end), to: end, ...rest }));
    },
    {
      delay: 300,
      needsRefresh: ({ transactions }) => transactions.some((transaction) => transaction.isUserEvent('refresh')),
    },
  );

  const hover = hoverTooltip(async ({ state }, offset) => {
    const hoverInfo = await ignoreRejection(engine.callMethod('getHover', getSubject(), state.doc.toString(), offset));
    if (!hoverInfo) return null;
    const textContent = [hoverInfo.declaration, hoverInfo.type, hoverInfo.documentation].filter(Boolean).join('\n');
    const dom = Object.assign(document.createElement('div'), { className: 'hover', textContent });
    return { pos: hoverInfo.start, end: hoverInfo.end, above: true, create: () => ({ dom }) };
  });

  return [
    language,
    syntaxHighlighting(classHighlighter),
    autocompletion({ override: [provideCompletions], icons: false }),
    lint,
    hover,
  ];
}

/** Formats the editor's text, unless it does not parse or changes while the request is pending. */
export async function formatEditorText(view: EditorView, subject: EditorSubject): Promise<void> {
  const { doc } = view.state;
  const insert = await ignoreRejection(engine.callMethod('formatText', subject, doc.toString()));
  if (insert !== undefined && view.state.doc === doc) view.dispatch({ changes: { from: 0, to: doc.length, insert } });
}
