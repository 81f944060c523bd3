import type { ComponentChildren, VNode } from 'preact';
import { getBaseName } from '../../project.js';

interface Props<T> {
  readonly label: string;
  /** The name and content of each tab. Hidden tabs stay mounted, so that they keep what the user has typed in them. */
  readonly panels: readonly (readonly [name: T, content: ComponentChildren])[];
  readonly current: T;
  onSelect(name: T): void;
}

const KEY_OFFSETS: Partial<Record<string, number>> = { ArrowLeft: -1, ArrowRight: 1 };

export function Tabs<T extends string>({ label, panels, current, onSelect }: Props<T>): VNode {
  const handleKeyDown = ({ key, currentTarget }: KeyboardEvent): void => {
    if (!KEY_OFFSETS[key]) return;
    const nextIndex =
      (panels.findIndex(([name]) => name === current) + KEY_OFFSETS[key] + panels.length) % panels.length;
    onSelect(panels[nextIndex][0]);
    ((currentTarget as HTMLElement).children[nextIndex] as HTMLElement).focus();
  };
  return (
    <>
      <div role="tablist" aria-label={label} onKeyDown={handleKeyDown}>
        {panels.map(([name]) => (
          <button
            role="tab"
            aria-selected={name === current}
            tabIndex={name === current ? 0 : -1}
            onClick={() => onSelect(name)}
          >
            {getBaseName(name)}
          </button>
        ))}
      </div>
      {panels.map(([name, content]) => (
        <div role="tabpanel" key={name} aria-label={getBaseName(name)} hidden={name !== current}>
          {content}
        </div>
      ))}
    </>
  );
}
