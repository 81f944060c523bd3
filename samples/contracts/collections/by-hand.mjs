// The rules of collections.ocl, written in JavaScript as a baseline. These checks do not test the types of properties.
import { throwViolation } from '../violations.mjs';

function isSame(a, b) {
  if (a.length !== b.length) return false;
  for (let index = 0; index < a.length; index++) if (a[index] !== b[index]) return false;
  return true;
}

function countOccurrences(items, item) {
  let count = 0;
  for (let index = 0; index < items.length; index++) if (items[index] === item) count++;
  return count;
}

const addChecks = (Base) =>
  class extends Base {
    constructor() {
      super();
      this._assertInvariants();
    }

    _assertInvariants() {}

    size() {
      this._assertInvariants();
      const result = super.size();
      if (result !== this.items.length) throwViolation('IntCollection::size::body');
      this._assertInvariants();
      return result;
    }

    count(item) {
      this._assertInvariants();
      const result = super.count(item);
      if (result !== countOccurrences(this.items, item)) throwViolation('IntCollection::count::counted');
      this._assertInvariants();
      return result;
    }

    includes(item) {
      this._assertInvariants();
      const result = super.includes(item);
      if (result !== this.items.includes(item)) throwViolation('IntCollection::includes::found');
      this._assertInvariants();
      return result;
    }

    sum() {
      this._assertInvariants();
      const result = super.sum();
      let sum = 0;
      for (const item of this.items) sum += item;
      if (result !== sum) throwViolation('IntCollection::sum::summed');
      this._assertInvariants();
      return result;
    }

    _add(item) {
      super.add(item);
      if (!this.items.includes(item)) throwViolation('IntCollection::add::added');
    }

    remove(item) {
      this._assertInvariants();
      const expected = this.items.filter((element) => element !== item);
      super.remove(item);
      if (!isSame(this.items, expected)) throwViolation('IntCollection::remove::removed');
      this._assertInvariants();
    }

    clear() {
      this._assertInvariants();
      super.clear();
      if (this.items.length > 0) throwViolation('IntCollection::clear::emptied');
      this._assertInvariants();
    }
  };

export default (plain) => ({
  IntSet: class extends addChecks(plain.IntSet) {
    _assertInvariants() {
      if (new Set(this.items).size !== this.items.length) throwViolation('IntSet::distinct');
    }

    add(item) {
      this._assertInvariants();
      const size = this.items.length + (this.items.includes(item) ? 0 : 1);
      this._add(item);
      if (this.items.length !== size) throwViolation('IntSet::add::grownIfNew');
      this._assertInvariants();
    }

    addAll(other) {
      this._assertInvariants();
      const before = this.items.slice();
      super.addAll(other);
      const currentItems = new Set(this.items);
      if (![before, other.items].every((items) => items.every((item) => currentItems.has(item))))
        throwViolation('IntSet::addAll::united');
      this._assertInvariants();
    }

    retainAll(other) {
      this._assertInvariants();
      const before = this.items.slice();
      super.retainAll(other);
      const expected = before.filter((item) => other.items.includes(item));
      if (!isSame(this.items, expected)) throwViolation('IntSet::retainAll::intersected');
      this._assertInvariants();
    }
  },

  IntBag: class extends addChecks(plain.IntBag) {
    _assertInvariants() {
      const { items } = this;
      for (let index = 1; index < items.length; index++) if (!(items[index - 1] <= items[index])) throwViolation('IntBag::sorted');
    }

    add(item) {
      this._assertInvariants();
      const count = countOccurrences(this.items, item);
      this._add(item);
      if (countOccurrences(this.items, item) !== count + 1) throwViolation('IntBag::add::oneMore');
      this._assertInvariants();
    }

    removeOne(item) {
      this._assertInvariants();
      const wasIncluded = this.items.includes(item);
      const size = this.items.length;
      const result = super.removeOne(item);
      if (result !== wasIncluded || this.items.length !== size - (result ? 1 : 0)) throwViolation('IntBag::removeOne::oneLess');
      this._assertInvariants();
      return result;
    }
  },

  IntSequence: class extends addChecks(plain.IntSequence) {
    add(item) {
      const expected = [...this.items, item];
      this._add(item);
      if (!isSame(this.items, expected)) throwViolation('IntSequence::add::appended');
    }

    at(position) {
      if (!(position >= 1 && position <= this.items.length)) throwViolation('IntSequence::at::inRange');
      const result = super.at(position);
      if (result !== this.items[position - 1]) throwViolation('IntSequence::at::picked');
      return result;
    }

    insertAt(position, item) {
      if (!(position >= 1 && position <= this.items.length + 1)) throwViolation('IntSequence::insertAt::inRange');
      const expected = this.items.toSpliced(position - 1, 0, item);
      super.insertAt(position, item);
      if (!isSame(this.items, expected)) throwViolation('IntSequence::insertAt::inserted');
    }

    reverse() {
      const expected = this.items.toReversed();
      super.reverse();
      if (!isSame(this.items, expected)) throwViolation('IntSequence::reverse::reversed');
    }
  },
});
