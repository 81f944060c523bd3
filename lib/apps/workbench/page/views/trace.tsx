import type { VNode } from 'preact';
import type {
  Binding,
  Cause,
  OperationFailure,
  Step,
  StepChange,
  Trace,
} from '../../../../tools/model-checker/result.js';
import { OverflowCount } from '../problems.js';
import { ExpressionValue } from './explanation-pane.js';

const MAX_STEPS = 500;

/** A position on a path through the state space: the state after the first `stepCount` steps of `path`. */
export interface PathPosition {
  readonly path: readonly Step[];
  readonly stepCount: number;
}

export const getStateId = ({ path, stepCount }: PathPosition): number => path[stepCount - 1]?.state ?? 0;

/**
 * Returns the longest path in a `Cause` tree, which explains the result of a temporal property: the steps of the root's
 * witness or counterexample `trace`, followed by the longest path among the `causes` of its subformulas.
 */
export function findLongestPath({ trace, causes }: Cause): readonly Step[] {
  const [continuation = []] = causes.map(findLongestPath).sort((a, b) => b.length - a.length);
  return [...(trace?.steps ?? []), ...continuation];
}

interface Props {
  /**
   * The transitions that lead from the initial state to the state in which the subformulas shown by `CauseTree` are
   * evaluated.
   */
  readonly precedingSteps: readonly Step[];
  readonly current?: PathPosition;
  onSelect(position: PathPosition): void;
}

export function CauseTree({ causes, ...props }: Props & { causes: readonly Cause[] }): VNode {
  return (
    <ul class="tree">
      {causes.map((cause) => (
        <li>
          {cause.bindings?.map((binding) => (
            <div class="muted">for {formatBinding(binding)}</div>
          ))}
          <ExpressionValue expression={cause.expression} value={cause.value} />
          {cause.trace && (
            <Steps {...props} trace={cause.trace} path={[...props.precedingSteps, ...findLongestPath(cause)]} />
          )}
          {cause.causes.length > 0 && (
            <CauseTree
              {...props}
              causes={cause.causes}
              precedingSteps={[...props.precedingSteps, ...(cause.trace?.steps ?? [])]}
            />
          )}
        </li>
      ))}
    </ul>
  );
}

function Steps({
  trace,
  path,
  precedingSteps,
  current,
  onSelect,
}: Props & { trace: Trace; path: readonly Step[] }): VNode {
  const { kind, start, steps, loop, deadlock } = trace;
  const createStepProps = (stepCount: number): { onClick(): void; 'aria-current': boolean } => ({
    onClick: () => onSelect({ path, stepCount }),
    'aria-current': current?.stepCount === stepCount && current.path[stepCount - 1] === path[stepCount - 1],
  });
  return (
    <div class="steps">
      <button class="row muted" {...createStepProps(precedingSteps.length)}>
        {kind === 'witness' ? 'Witness' : 'Counterexample'} from state {start}
      </button>
      {steps.slice(0, MAX_STEPS).map(({ rule, state, match, changes }, index) => (
        <button class="row step" {...createStepProps(precedingSteps.length + index + 1)}>
          <strong>
            {precedingSteps.length + index + 1}. {rule} → state {state}
          </strong>
          {match.length > 0 && <span class="place">with {match.map(formatBinding).join(', ')}</span>}
          {changes.map((change) => (
            <span class="muted">{formatChange(change)}</span>
          ))}
        </button>
      ))}
      <OverflowCount shown={MAX_STEPS} total={steps.length} />
      {loop !== undefined && <p class="hint">Then again from step {precedingSteps.length + loop + 1}, for ever.</p>}
      {deadlock && <p class="hint">Then no rule applies.</p>}
    </div>
  );
}

/**
 * Lists the operation calls that lead to `failure`, a violated invariant or a failing call. A click shows the state in
 * which it occurs.
 */
export function FailureCalls(props: { failure: OperationFailure; isCurrent: boolean; onSelect(): void }): VNode {
  const { constraint, state, calls } = props.failure;
  return (
    <div class="tree steps">
      <button class="row step" aria-current={props.isCurrent} onClick={props.onSelect}>
        <strong>
          {constraint} fails in state {state}
        </strong>
        {calls.slice(0, MAX_STEPS).map((call) => (
          <code>!{call}</code>
        ))}
      </button>
      <OverflowCount shown={MAX_STEPS} total={calls.length} />
    </div>
  );
}

const formatBinding = ({ name, value }: Binding): string => `${name} = ${value}`;

function formatChange(change: StepChange): string {
  if (change.kind === 'set') return `${change.object}.${change.feature}: ${change.before} → ${change.after}`;
  if ('target' in change)
    return `${change.object}.${change.feature} ${change.kind === 'add' ? '+' : '−'} ${change.target}`;
  return `${change.kind === 'create' ? '+' : '−'} ${change.object}`;
}
