import type { VNode } from 'preact';
import { formatPosition, type Problem } from '../../../../metamodel/support/ocl-error.js';
import { formatThousands } from '../../../engine/reporting/text-formatting.js';
import { getBaseName } from '../project.js';

const MAX_PROBLEMS = 50;

export function LocationLabel({ file, line, column }: Omit<Problem, 'message'>): VNode | null {
  // A source that is not a file, such as a query, has a name in angle brackets.
  if (!file || /^<.*>$/.test(file)) return null;
  return (
    <span class="place" title={file}>
      {formatPosition({ file: getBaseName(file), line, column })}
    </span>
  );
}

export function OverflowCount({ shown, total }: { shown: number; total: number }): VNode | null {
  return total > shown ? <span class="more">and {formatThousands(total - shown)} more</span> : null;
}

export function Problems(props: { errors?: readonly Problem[]; warnings?: readonly Problem[] }): VNode | null {
  const { errors = [], warnings = [] } = props;
  const problems = [...errors, ...warnings];
  if (problems.length === 0) return null;
  return (
    <div class="problems">
      {problems.slice(0, MAX_PROBLEMS).map((problem, index) => (
        <div class={`problem ${index < errors.length ? 'bad' : 'mild'}`}>
          {problem.message} <LocationLabel {...problem} />
          {problem.excerpt && <pre>{problem.excerpt}</pre>}
        </div>
      ))}
      <OverflowCount shown={MAX_PROBLEMS} total={problems.length} />
    </div>
  );
}
