import type { VNode } from 'preact';
import { useState } from 'preact/hooks';
import { openDroppedItems } from '../files/local-files.js';
import { openCount, projectState } from '../store.js';
import { Notices } from './notices.js';
import { Toolbar } from './toolbar.js';
import { Welcome } from './welcome.js';
import { Workspace } from './workspace.js';

export function App(): VNode {
  const [isDropping, setDropping] = useState(false);
  const handleDragOver = (event: DragEvent): void => {
    if (!event.dataTransfer?.types.includes('Files')) return;
    event.preventDefault();
    setDropping(true);
  };
  const handleDrop = (event: DragEvent): void => {
    setDropping(false);
    if (!event.dataTransfer?.files.length) return;
    // Prevent an editor from inserting the text of the dropped files.
    event.stopPropagation();
    event.preventDefault();
    openDroppedItems(event.dataTransfer.items);
  };
  return (
    <div class="app" onDragOver={handleDragOver} onDropCapture={handleDrop}>
      <Toolbar />
      {projectState.value ? <Workspace key={openCount.value} /> : <Welcome />}
      <Notices />
      {isDropping && (
        <div class="drop" onDragLeave={() => setDropping(false)}>
          Drop the files to open them
        </div>
      )}
    </div>
  );
}
