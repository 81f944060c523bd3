import type { ComponentChildren, VNode } from 'preact';
import { useState } from 'preact/hooks';
import { formatThousands } from '../../../../engine/reporting/text-formatting.js';
import type { LinkList as Links, LinkPage } from '../../engine/object-details.js';
import { ignoreRepeatedClicks } from '../clicks.js';
import { ObjectChip } from './object-chip.js';

const PAGE_SIZE = 100;

interface Props {
  readonly name: string;
  readonly links: Links;
  readonly isSelectable: boolean;
  /** The control that adds a link. */
  readonly children: ComponentChildren;
  onPageChange(page: LinkPage): void;
  /** Called when the user removes the link to the object with the id `target`. Absent if the links are read-only. */
  onRemove?(target: number): void;
}

/** Lists the first targets of one reference of an object, with controls to filter them and to show more. */
export function LinkList({ name, links, isSelectable, children, onPageChange, onRemove }: Props): VNode {
  const { targets, matchCount, total } = links;
  const [page, setPage] = useState<LinkPage>();
  const changePage = (newPage: LinkPage): void => (setPage(newPage), onPageChange(newPage));
  return (
    <div class="chips">
      {(page || total > targets.length) && (
        <input
          type="search"
          placeholder={`Filter ${formatThousands(total)} links`}
          aria-label={`Filter ${name}`}
          onInput={({ currentTarget }) => changePage({ filter: currentTarget.value, limit: PAGE_SIZE })}
        />
      )}
      {targets.map((link) => (
        <span class="link">
          {isSelectable ? (
            <ObjectChip {...link} />
          ) : (
            <span class="chip clip" title={link.label}>
              {link.label}
            </span>
          )}
          {onRemove && (
            <button
              class="quiet small"
              aria-label={`Remove ${link.label} from ${name}`}
              onClick={ignoreRepeatedClicks(() => onRemove(link.object))}
            >
              ×
            </button>
          )}
        </span>
      ))}
      {matchCount > targets.length && (
        <button
          class="small"
          onClick={() => changePage({ filter: page?.filter ?? '', limit: targets.length + PAGE_SIZE })}
        >
          Show more ({formatThousands(matchCount - targets.length)} left)
        </button>
      )}
      {!onRemove && total === 0 && <span class="muted">none</span>}
      {children}
    </div>
  );
}
