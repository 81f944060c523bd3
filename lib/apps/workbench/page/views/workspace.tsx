import type { VNode } from 'preact';
import { useState } from 'preact/hooks';
import { getTypedTexts } from '../../project.js';
import { activeView, outline, projectState, selectedClass, selectedFinding, selectedObject } from '../store.js';
import { ClassList } from './class-list.js';
import { ClassPane } from './class-pane.js';
import { ClassView } from './class-view.js';
import { DocumentPane } from './document-pane.js';
import { ExplanationPane } from './explanation-pane.js';
import { FileList } from './file-list.js';
import { Inspector } from './inspector.js';
import { ObjectView } from './object-view.js';
import { QueryPane } from './query-pane.js';
import { RuleList } from './rule-list.js';
import { StateSpaceView } from './state-space-view.js';
import { Tabs } from './tabs.js';

/** The name of the empty document offered for a model that has no OCL document. */
const NEW_DOCUMENT = 'new-rules.ocl';

export function Workspace(): VNode {
  const [listTab, setListTab] = useState('Rules');
  const [editorTab, setEditorTab] = useState('Query');
  const documents = new Map([
    ...outline.value!.documents.map(({ name, text }) => [name, text] as const),
    ...getTypedTexts(projectState.value!),
  ]);
  if (documents.size === 0) documents.set(NEW_DOCUMENT, '');
  // `project` is the Preact `key` of each `DocumentPane`, so adding or removing files remounts the panes and resets
  // their editors' texts.
  const { project } = projectState.value!;
  const selection = selectedFinding.value;
  const showsClass =
    activeView.value === 'Classes' || (selectedClass.value !== undefined && selectedObject.value === undefined);
  return (
    <main class={`workspace ${activeView.value === 'State space' ? 'exploring' : ''}`}>
      <nav class="pane lists">
        <Tabs
          label="Lists"
          current={listTab}
          onSelect={setListTab}
          panels={[
            ['Rules', <RuleList />],
            ['Model', <ClassList />],
            ['Files', <FileList />],
          ]}
        />
      </nav>
      <section class="pane views">
        <Tabs
          label="Views"
          current={activeView.value}
          onSelect={(name) => (activeView.value = name)}
          panels={[
            ['Objects', activeView.value === 'Objects' && <ObjectView />],
            ['Classes', activeView.value === 'Classes' && <ClassView />],
            ['State space', <StateSpaceView />],
          ]}
        />
      </section>
      <section class="pane texts">
        <Tabs
          label="Editors"
          current={documents.has(editorTab) ? editorTab : 'Query'}
          onSelect={setEditorTab}
          panels={[
            ['Query', <QueryPane />],
            ...[...documents].map(
              ([name, text]) => [name, <DocumentPane key={project} name={name} text={text} />] as const,
            ),
          ]}
        />
      </section>
      <aside class="pane details">
        {selection && <ExplanationPane key={selection} {...selection} />}
        {showsClass ? <ClassPane /> : <Inspector />}
      </aside>
    </main>
  );
}
