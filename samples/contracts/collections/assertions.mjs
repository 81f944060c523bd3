// Contracts as assertions: each method calls generated checks that throw if a rule is violated. The contract module's
// `disable` and `enable` switch the checks off and on, by class and by kind of rule.

/** Returns a subclass of `Base` that runs `classAssertions` around the methods that all collection classes have. */
const addAssertions = (Base, classAssertions) =>
  class extends Base {
    constructor() {
      super();
      classAssertions.constructed(this);
    }

    size() {
      classAssertions.invariants(this);
      const checkPostconditions = classAssertions.before.size(this);
      const result = checkPostconditions(super.size());
      classAssertions.invariants(this);
      return result;
    }

    count(item) {
      classAssertions.invariants(this);
      const checkPostconditions = classAssertions.before.count(this, item);
      const result = checkPostconditions(super.count(item));
      classAssertions.invariants(this);
      return result;
    }

    includes(item) {
      classAssertions.invariants(this);
      const checkPostconditions = classAssertions.before.includes(this, item);
      const result = checkPostconditions(super.includes(item));
      classAssertions.invariants(this);
      return result;
    }

    sum() {
      classAssertions.invariants(this);
      const checkPostconditions = classAssertions.before.sum(this);
      const result = checkPostconditions(super.sum());
      classAssertions.invariants(this);
      return result;
    }

    add(item) {
      classAssertions.invariants(this);
      const checkPostconditions = classAssertions.before.add(this, item);
      checkPostconditions(super.add(item));
      classAssertions.invariants(this);
    }

    remove(item) {
      classAssertions.invariants(this);
      const checkPostconditions = classAssertions.before.remove(this, item);
      checkPostconditions(super.remove(item));
      classAssertions.invariants(this);
    }

    clear() {
      classAssertions.invariants(this);
      const checkPostconditions = classAssertions.before.clear(this);
      checkPostconditions(super.clear());
      classAssertions.invariants(this);
    }
  };

export default (plain, { assertions: { IntSet: set, IntBag: bag, IntSequence: sequence } }) => ({
  IntSet: class extends addAssertions(plain.IntSet, set) {
    addAll(other) {
      set.invariants(this);
      const checkPostconditions = set.before.addAll(this, other);
      checkPostconditions(super.addAll(other));
      set.invariants(this);
    }

    retainAll(other) {
      set.invariants(this);
      const checkPostconditions = set.before.retainAll(this, other);
      checkPostconditions(super.retainAll(other));
      set.invariants(this);
    }
  },

  IntBag: class extends addAssertions(plain.IntBag, bag) {
    removeOne(item) {
      bag.invariants(this);
      const checkPostconditions = bag.before.removeOne(this, item);
      const result = checkPostconditions(super.removeOne(item));
      bag.invariants(this);
      return result;
    }
  },

  IntSequence: class extends addAssertions(plain.IntSequence, sequence) {
    at(position) {
      const checkPostconditions = sequence.before.at(this, position);
      return checkPostconditions(super.at(position));
    }

    insertAt(position, item) {
      const checkPostconditions = sequence.before.insertAt(this, position, item);
      checkPostconditions(super.insertAt(position, item));
    }

    reverse() {
      const checkPostconditions = sequence.before.reverse(this);
      checkPostconditions(super.reverse());
    }
  },
});
