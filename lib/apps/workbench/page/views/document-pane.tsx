import type { VNode } from 'preact';
import { Editor } from '../editor/editor.js';
import { downloadDocument } from '../files/downloads.js';
import { reportFailure, setDocument } from '../store.js';

export function DocumentPane({ name, text }: { name: string; text: string }): VNode {
  return (
    <>
      <Editor
        label={name}
        subject={{ document: name }}
        initialText={text}
        placeholderText="context ClassName inv ruleName: …"
        onChange={(newText) => setDocument(name, newText)}
      />
      <button class="corner" onClick={() => downloadDocument(name, text).catch(reportFailure)}>
        Download rules
      </button>
    </>
  );
}
