// The collection classes without any checks. The other files of this directory add the rules of collections.ocl to them.
export class IntCollection {
  items = [];

  size() {
    return this.items.length;
  }

  count(item) {
    let count = 0;
    for (const element of this.items) if (element === item) count++;
    return count;
  }

  includes(item) {
    return this.items.includes(item);
  }

  sum() {
    return this.items.reduce((sum, element) => sum + element, 0);
  }

  add(item) {
    this.items.push(item);
  }

  remove(item) {
    this.items = this.items.filter((element) => element !== item);
  }

  clear() {
    this.items = [];
  }
}

export class IntSet extends IntCollection {
  add(item) {
    if (!this.items.includes(item)) this.items.push(item);
  }

  addAll(other) {
    for (const item of other.items) if (!this.items.includes(item)) this.items.push(item);
  }

  retainAll(other) {
    this.items = this.items.filter((item) => other.items.includes(item));
  }
}

/** A multiset of integers, which stores its items in ascending order. */
export class IntBag extends IntCollection {
  add(item) {
    this.items.splice(this.items.findLastIndex((element) => element <= item) + 1, 0, item);
  }

  removeOne(item) {
    const index = this.items.indexOf(item);
    if (index >= 0) this.items.splice(index, 1);
    return index >= 0;
  }
}

export class IntSequence extends IntCollection {
  at(position) {
    return this.items[position - 1];
  }

  insertAt(position, item) {
    this.items.splice(position - 1, 0, item);
  }

  reverse() {
    this.items.reverse();
  }
}
