// Contracts as decorators. Node does not run decorators yet, so this needs TypeScript, esbuild or Babel.
import type { Contracts } from 'oclkit/runtime';

export default (plain: Record<string, new () => object>, { contract }: Contracts) => {
  @contract
  class IntSet extends plain.IntSet {}

  @contract
  class IntBag extends plain.IntBag {}

  @contract
  class IntSequence extends plain.IntSequence {}

  return { IntSet, IntBag, IntSequence };
};
