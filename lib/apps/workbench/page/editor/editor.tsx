import { closeBrackets, closeBracketsKeymap, closeCompletion, selectedCompletion } from '@codemirror/autocomplete';
import { defaultKeymap, history, historyKeymap } from '@codemirror/commands';
import { bracketMatching } from '@codemirror/language';
import { lintKeymap } from '@codemirror/lint';
import { Prec, type EditorState } from '@codemirror/state';
import { EditorView, keymap, lineNumbers, placeholder, tooltips } from '@codemirror/view';
import type { VNode } from 'preact';
import { useEffect, useLayoutEffect, useRef } from 'preact/hooks';
import type { EditorSubject } from '../../engine/workbench-service.js';
import { revision } from '../store.js';
import { createOclExtension, formatEditorText } from './ocl-language.js';

interface Props {
  readonly label: string;
  readonly subject: EditorSubject;
  readonly initialText?: string;
  readonly placeholderText: string;
  onChange(text: string): void;
  /** Called when the user presses Enter. If this callback is given, Shift+Enter inserts a line break instead. */
  onSubmit?(): void;
}

/** Whether accepting the selected completion would change the text before the cursor. */
function hasUnappliedCompletion(state: EditorState): boolean {
  const completion = selectedCompletion(state);
  return completion !== null && !state.sliceDoc(0, state.selection.main.head).endsWith(completion.label);
}

export function Editor(props: Props): VNode {
  const parent = useRef<HTMLDivElement>(null);
  const view = useRef<EditorView>(null);
  const latestProps = useRef(props);
  latestProps.current = props;

  useLayoutEffect(() => {
    const getSubject = (): EditorSubject => latestProps.current.subject;
    const formatKey = {
      key: 'Shift-Alt-f',
      run: (target: EditorView) => (void formatEditorText(target, getSubject()), true),
    };
    const handleEnter = (target: EditorView): boolean => {
      const { onSubmit } = latestProps.current;
      if (!onSubmit || hasUnappliedCompletion(target.state)) return false;
      closeCompletion(target);
      onSubmit();
      return true;
    };
    const extensions = [
      Prec.highest(keymap.of([{ key: 'Enter', run: handleEnter }])),
      'document' in props.subject ? lineNumbers() : EditorView.lineWrapping,
      [
        history(),
        closeBrackets(),
        bracketMatching(),
        placeholder(props.placeholderText),
        createOclExtension(getSubject),
      ],
      keymap.of([formatKey, ...closeBracketsKeymap, ...defaultKeymap, ...historyKeymap, ...lintKeymap]),
      tooltips({ parent: document.body }),
      EditorView.contentAttributes.of({ 'aria-label': props.label }),
      EditorView.updateListener.of(({ docChanged, state }) => {
        if (docChanged) latestProps.current.onChange(state.doc.toString());
      }),
    ];
    view.current = new EditorView({ doc: props.initialText, parent: parent.current!, extensions });
    return () => view.current!.destroy();
  }, []);
  useEffect(() => view.current!.dispatch({ userEvent: 'refresh' }), [JSON.stringify(props.subject), revision.value]);

  return <div class="editor" ref={parent} />;
}
