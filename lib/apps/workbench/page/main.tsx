import { render } from 'preact';
import { openInitialProject } from './files/startup.js';
import { hasUnsavedChanges, redoEdit, reportFailure, undoEdit } from './store.js';
import { restoreTheme } from './theme.js';
import { App } from './views/app.js';

restoreTheme();
render(<App />, document.body);
openInitialProject().catch(reportFailure);

addEventListener('beforeunload', (event) => hasUnsavedChanges.value && event.preventDefault());

addEventListener('keydown', (event) => {
  // While the user is typing in a text input, leave the undo and redo keys to that input instead of undoing model
  // edits.
  const isTyping = (event.target as Element).closest('.cm-editor, [type=search], .unsent') !== null;
  if (isTyping || !(event.ctrlKey || event.metaKey) || event.key.toLowerCase() !== 'z') return;
  event.preventDefault();
  (event.shiftKey ? redoEdit : undoEdit)();
});
