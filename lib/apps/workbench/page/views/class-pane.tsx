import type { VNode } from 'preact';
import type { ClassDetails, ClassMember } from '../../engine/class-details.js';
import { Problems } from '../problems.js';
import { engine, outline, selectedClass } from '../store.js';
import { useAsyncResult } from '../use-async-result.js';
import { useClassSearch } from './class-search.js';

/** The right pane for classes: the members of the selected class, or a search if none is selected. */
export function ClassPane(): VNode {
  const classId = selectedClass.value;
  return (
    <section class="inspector" aria-label="Class">
      {classId === undefined ? <ClassPicker /> : <ClassInspector classId={classId} />}
    </section>
  );
}

function ClassPicker(): VNode {
  const { searchField, matches } = useClassSearch();
  return (
    <>
      <h2>Classes</h2>
      <p class="hint">Pick one to see its members and constraints.</p>
      {searchField}
      {matches.map(({ id, name, qualifiedName }) => (
        <button class="row" key={id} title={qualifiedName} onClick={() => (selectedClass.value = id)}>
          <span class="clip">{name}</span>
        </button>
      ))}
    </>
  );
}

function ClassInspector({ classId }: { classId: number }): VNode {
  const { value: details, problems } = useAsyncResult(
    () => engine.callMethod('getClassDetails', classId),
    [classId, outline.value],
  );
  if (!details) return <Problems errors={problems} />;
  const { name, qualifiedName, keywords, abstract, documentation, supertypes, subtypes, sections } = details;
  return (
    <>
      <header>
        <div class="grow">
          <h3>{name}</h3>
          <span class="place">{[keywords, abstract && 'abstract', qualifiedName].filter(Boolean).join(' ')}</span>
        </div>
        <button class="quiet" aria-label="Deselect the class" onClick={() => (selectedClass.value = undefined)}>
          ×
        </button>
      </header>
      {documentation && <p class="member documentation">{documentation}</p>}
      <ClassChips label="supertypes" classes={supertypes} />
      <ClassChips label="subtypes" classes={subtypes} />
      {sections.map(([title, members]) => (
        <section key={title} aria-label={title}>
          <h2>{title}</h2>
          {members.map((member) => (
            <Member {...member} />
          ))}
        </section>
      ))}
    </>
  );
}

function ClassChips({ label, classes }: { label: string; classes: ClassDetails['supertypes'] }): VNode | null {
  if (classes.length === 0) return null;
  return (
    <div class="slot">
      <span class="muted">{label}</span>
      <div class="chips">
        {classes.map(({ id, name }) => (
          <button class="chip clip" onClick={() => (selectedClass.value = id)}>
            {name}
          </button>
        ))}
      </div>
    </div>
  );
}

function Member({ declaration, inheritedFrom, documentation, source }: ClassMember): VNode {
  return (
    <div class="member">
      {declaration} {inheritedFrom && <span class="place">from {inheritedFrom}</span>}
      {documentation && <div class="documentation">{documentation}</div>}
      {source && (
        <code>{source.split(/(->)/).map((part) => (part === '->' ? <span class="arrow">{part}</span> : part))}</code>
      )}
    </div>
  );
}
