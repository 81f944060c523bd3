// Contracts as decorators. Node does not run decorators yet, so this needs TypeScript, esbuild or Babel.
import type { Contracts } from 'oclkit/runtime';

export default (plain: Record<string, new () => object>, { contract }: Contracts) => {
  @contract
  class Account extends plain.Account {}

  @contract
  class Customer extends plain.Customer {}

  return { Account, Customer };
};
