// Mutation tests: every checking approach, including the hand-written checks, must report the same rule for each
// mutation of a sample.
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import test from 'ava';
import { compileContracts, load } from '../../../../lib/index.js';
import { getModelFiles, INSTRUMENTATION_VARIANTS, SAMPLES_DIRECTORY } from '../../../support/contract-samples.js';

/**
 * Each entry is the class, the method, the mutant (which receives the original method), and the rule that must detect
 * it.
 */
const MUTATIONS = {
  bank: [
    ['Account', 'deposit', (_, original, amount) => original(amount + 1), 'Account::deposit::credited'],
    ['Account', 'withdraw', (_, original, amount) => (original(amount), amount), 'Account::withdraw::debited'],
    ['Account', 'protectWith', () => {}, 'Account::protectWith::linked'],
    [
      'Account',
      'deposit',
      (self, original, amount) => (original(amount), (self.overdraft = self)),
      'Account::notOwnOverdraft',
    ],
    [
      'Customer',
      'addAccount',
      (self, original, account) => (self.accounts.clear(), original(account)),
      'Customer::addAccount::added',
    ],
    ['Customer', 'payInterest', (_, original, percent) => original(2 * percent), 'Customer::payInterest::paid'],
    [
      'Customer',
      'addAccount',
      (_, original, account) => (original(account), (account.balance = -1)),
      'Account::covered',
    ],
  ],
  collections: [
    ['IntSet', 'size', (_, original) => original() + 1, 'IntCollection::size::body'],
    ['IntBag', 'count', (_, original, item) => Math.min(1, original(item)), 'IntCollection::count::counted'],
    ['IntSet', 'includes', () => true, 'IntCollection::includes::found'],
    ['IntSequence', 'sum', (self, original) => original() - self.items.at(-1), 'IntCollection::sum::summed'],
    ['IntSet', 'add', () => {}, 'IntCollection::add::added'],
    ['IntSet', 'add', (self, _, item) => self.items.push(item), 'IntSet::add::grownIfNew'],
    ['IntBag', 'remove', (self) => self.items.pop(), 'IntCollection::remove::removed'],
    ['IntBag', 'clear', (self) => self.items.pop(), 'IntCollection::clear::emptied'],
    ['IntSet', 'addAll', (self, _, other) => self.items.push(...other.items), 'IntSet::distinct'],
    ['IntSet', 'addAll', () => {}, 'IntSet::addAll::united'],
    ['IntSet', 'retainAll', () => {}, 'IntSet::retainAll::intersected'],
    ['IntBag', 'add', (self, _, item) => self.items.push(item), 'IntBag::sorted'],
    ['IntBag', 'add', (_, original, item) => (original(item), original(item)), 'IntBag::add::oneMore'],
    ['IntBag', 'removeOne', (_, original, item) => !original(item), 'IntBag::removeOne::oneLess'],
    ['IntSequence', 'add', (self, _, item) => self.items.unshift(item), 'IntSequence::add::appended'],
    ['IntSequence', 'at', (_, original, position) => original(position) + 1, 'IntSequence::at::picked'],
    [
      'IntSequence',
      'insertAt',
      (_, original, position, item) => original(position + 1, item),
      'IntSequence::insertAt::inserted',
    ],
    ['IntSequence', 'reverse', () => {}, 'IntSequence::reverse::reversed'],
  ],
};

const importFile = (path: string) => import(pathToFileURL(path).href);

/** Creates fresh subclasses with one mutation applied. They cannot be reused, because weaving modifies them. */
function createMutatedClasses(plainModule, [className, method, mutant] = []) {
  const concreteClasses = Object.entries<new () => object>(plainModule).filter(([name]) => name !== 'IntCollection');
  const classes = Object.fromEntries(concreteClasses.map(([name, Base]) => [name, class extends Base {}]));
  if (!className) return classes;
  classes[className].prototype[method] = function (...args) {
    return mutant(this, plainModule[className].prototype[method].bind(this), ...args);
  };
  return classes;
}

for (const [sample, mutations] of Object.entries(MUTATIONS)) {
  for (const [approach, getModulePath] of Object.entries(INSTRUMENTATION_VARIANTS)) {
    test(`${sample}, ${approach}: accepts the correct program and detects each mutation`, async (t) => {
      const model = await load(getModelFiles(sample));
      const plainModule = await importFile(join(SAMPLES_DIRECTORY, sample, 'plain.mjs'));
      const { default: runWorkload } = await importFile(join(SAMPLES_DIRECTORY, sample, 'workload.mjs'));
      const { default: addChecks } = await importFile(getModulePath(sample));
      const runMutant = (mutation?) =>
        runWorkload(addChecks(createMutatedClasses(plainModule, mutation), compileContracts(model)), 30);
      t.is(runMutant(), runWorkload(plainModule, 30));
      for (const mutation of mutations)
        t.like(
          t.throws(() => runMutant(mutation), undefined, mutation[3]),
          { constraint: mutation[3] },
        );
    });
  }
}
