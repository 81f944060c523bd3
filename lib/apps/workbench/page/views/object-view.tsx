import type { VNode } from 'preact';
import { useState } from 'preact/hooks';
import { Canvas } from '../drawing/canvas.js';
import { engine, hiddenClasses, highlightedObjects, revision, selectedObject, selectObject } from '../store.js';
import { useAsyncResult } from '../use-async-result.js';

const DEPTH_OPTIONS = { '1 link away': 1, '2 links away': 2, '3 links away': 3, 'All that fit': Infinity };

export function ObjectView(): VNode {
  const [depthOption, setDepthOption] = useState<keyof typeof DEPTH_OPTIONS>('1 link away');
  const [selected, highlighted, hiddenClassIds] = [selectedObject.value, highlightedObjects.value, hiddenClasses.value];
  const focusObjects = [...new Set([...highlighted, ...(selected === undefined ? [] : [selected])])];
  const diagram = useAsyncResult(
    () => engine.callMethod('buildObjectDiagram', { focusObjects, depth: DEPTH_OPTIONS[depthOption], hiddenClassIds }),
    [focusObjects.join(), depthOption, hiddenClassIds, revision.value],
  );
  return (
    <Canvas
      label="Object diagram"
      diagram={diagram}
      selectedId={selected}
      highlightedIds={highlighted}
      emptyMessage={
        hiddenClassIds.size > 0 ? 'All objects are hidden.' : 'There are no objects. Drop an .xmi or .soil file.'
      }
      onSelect={selectObject}
    >
      <select
        aria-label="Reach"
        hidden={focusObjects.length === 0}
        onChange={({ currentTarget }) => setDepthOption(currentTarget.value as typeof depthOption)}
      >
        {Object.keys(DEPTH_OPTIONS).map((name) => (
          <option>{name}</option>
        ))}
      </select>
    </Canvas>
  );
}
