// Contracts as statements: the program calls one generated function for each rule, and throws if it returns false.
import { createAssertions } from '../violations.mjs';

export default (plain, { constraints }) => {
  const { assertRule, preparePostcondition } = createAssertions(constraints);

  const addChecks = (Base) =>
    class extends Base {
      constructor() {
        super();
        this._assertInvariants();
      }

      _assertInvariants() {}

      size() {
        this._assertInvariants();
        const assertAgrees = preparePostcondition('IntCollection::size::body', this);
        const result = super.size();
        assertAgrees(result);
        this._assertInvariants();
        return result;
      }

      count(item) {
        this._assertInvariants();
        const assertCounted = preparePostcondition('IntCollection::count::counted', this, item);
        const result = super.count(item);
        assertCounted(result);
        this._assertInvariants();
        return result;
      }

      includes(item) {
        this._assertInvariants();
        const assertFound = preparePostcondition('IntCollection::includes::found', this, item);
        const result = super.includes(item);
        assertFound(result);
        this._assertInvariants();
        return result;
      }

      sum() {
        this._assertInvariants();
        const assertSummed = preparePostcondition('IntCollection::sum::summed', this);
        const result = super.sum();
        assertSummed(result);
        this._assertInvariants();
        return result;
      }

      add(item) {
        this._assertInvariants();
        const assertAdded = preparePostcondition('IntCollection::add::added', this, item);
        const more = this._promiseAdd(item);
        super.add(item);
        assertAdded();
        more();
        this._assertInvariants();
      }

      remove(item) {
        this._assertInvariants();
        const assertRemoved = preparePostcondition('IntCollection::remove::removed', this, item);
        assertRemoved(super.remove(item));
        this._assertInvariants();
      }

      clear() {
        this._assertInvariants();
        const assertEmptied = preparePostcondition('IntCollection::clear::emptied', this);
        assertEmptied(super.clear());
        this._assertInvariants();
      }
    };

  class IntSet extends addChecks(plain.IntSet) {
    _assertInvariants() {
      assertRule('IntSet::distinct', this);
    }

    _promiseAdd(item) {
      return preparePostcondition('IntSet::add::grownIfNew', this, item);
    }

    addAll(other) {
      this._assertInvariants();
      const assertUnited = preparePostcondition('IntSet::addAll::united', this, other);
      assertUnited(super.addAll(other));
      this._assertInvariants();
    }

    retainAll(other) {
      this._assertInvariants();
      const assertIntersected = preparePostcondition('IntSet::retainAll::intersected', this, other);
      assertIntersected(super.retainAll(other));
      this._assertInvariants();
    }
  }

  class IntBag extends addChecks(plain.IntBag) {
    _assertInvariants() {
      assertRule('IntBag::sorted', this);
    }

    _promiseAdd(item) {
      return preparePostcondition('IntBag::add::oneMore', this, item);
    }

    removeOne(item) {
      this._assertInvariants();
      const assertOneLess = preparePostcondition('IntBag::removeOne::oneLess', this, item);
      const result = super.removeOne(item);
      assertOneLess(result);
      this._assertInvariants();
      return result;
    }
  }

  class IntSequence extends addChecks(plain.IntSequence) {
    _promiseAdd(item) {
      return preparePostcondition('IntSequence::add::appended', this, item);
    }

    at(position) {
      assertRule('IntSequence::at::inRange', this, position);
      const assertPicked = preparePostcondition('IntSequence::at::picked', this, position);
      const result = super.at(position);
      assertPicked(result);
      return result;
    }

    insertAt(position, item) {
      assertRule('IntSequence::insertAt::inRange', this, position, item);
      const assertInserted = preparePostcondition('IntSequence::insertAt::inserted', this, position, item);
      assertInserted(super.insertAt(position, item));
    }

    reverse() {
      const assertReversed = preparePostcondition('IntSequence::reverse::reversed', this);
      assertReversed(super.reverse());
    }
  }

  return { IntSet, IntBag, IntSequence };
};
