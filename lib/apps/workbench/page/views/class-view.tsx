import type { VNode } from 'preact';
import { Canvas } from '../drawing/canvas.js';
import { engine, hiddenClasses, outline, selectedClass } from '../store.js';
import { useAsyncResult } from '../use-async-result.js';

export function ClassView(): VNode {
  const [hiddenClassIds, selectedId] = [hiddenClasses.value, selectedClass.value];
  const diagram = useAsyncResult(
    () => engine.callMethod('buildClassDiagram', hiddenClassIds, selectedId),
    [hiddenClassIds, selectedId, outline.value],
  );
  return (
    <Canvas
      label="Class diagram"
      diagram={diagram}
      selectedId={selectedId}
      emptyMessage={
        hiddenClassIds.size > 0 ? 'All classes are hidden.' : 'There are no classes. Drop an .ecore, .uml or .use file.'
      }
      onSelect={(id) => (selectedClass.value = id)}
    />
  );
}
