import type { VNode } from 'preact';
import { getBaseName } from '../../project.js';
import { downloadModel } from '../files/downloads.js';
import { chooseFiles } from '../files/local-files.js';
import { closeProject } from '../files/project-changes.js';
import { projectState, redoEdit, redoStack, reportFailure, undoEdit } from '../store.js';
import { switchTheme } from '../theme.js';

export function Toolbar(): VNode {
  const currentState = projectState.value;
  const names = currentState?.project.files.map(({ name }) => name) ?? [];
  return (
    <header class="toolbar">
      <img src="icon.svg" alt="" width="22" height="22" />
      <strong>oclkit</strong>
      <span class="muted clip grow" title={names.join('\n')}>
        {currentState ? names.map(getBaseName).join('  ·  ') : 'workbench'}
      </span>
      {currentState && (
        <>
          <button class="quiet" disabled={currentState.edits.length === 0} onClick={undoEdit} title="Ctrl+Z">
            Undo
          </button>
          <button class="quiet" disabled={redoStack.value.length === 0} onClick={redoEdit} title="Ctrl+Shift+Z">
            Redo
          </button>
          <button onClick={() => downloadModel().catch(reportFailure)}>Download model</button>
          <button onClick={chooseFiles}>Open…</button>
          <button onClick={closeProject}>Close</button>
        </>
      )}
      <button class="quiet" onClick={switchTheme} aria-label="Switch between light and dark" title="Light or dark">
        ◐
      </button>
    </header>
  );
}
