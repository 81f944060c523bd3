/** Fills each kind of collection with about `size` items, and calls every operation. Returns a checksum. */
export default function runWorkload({ IntSet, IntBag, IntSequence }, size) {
  const [set, bag, sequence] = [new IntSet(), new IntBag(), new IntSequence()];
  const computeItem = (index) => (index * index * 7 + index * 31) % (2 * size + 1);
  let checksum = 0;
  for (let index = 0; index < size; index++) {
    for (const collection of [set, bag, sequence]) {
      collection.add(computeItem(index));
      checksum += collection.size() + collection.count(computeItem(index >> 1)) + Number(collection.includes(index));
    }
    checksum += sequence.at(1 + (index >> 1));
  }
  for (let index = 0; index < size; index += 4) {
    sequence.insertAt(index + 1, index);
    checksum += Number(bag.removeOne(computeItem(index)));
  }
  sequence.reverse();
  set.addAll(sequence);
  set.retainAll(bag);
  for (const collection of [set, bag, sequence]) {
    for (let index = 0; index < size; index += 4) collection.remove(computeItem(index + 1));
    checksum += collection.sum();
    collection.clear();
  }
  return checksum;
}
