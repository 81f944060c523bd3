export interface IndexedItem<T> {
  readonly item: T;
  readonly index: number;
}

/** Multiset difference: splits `items` into those `missing` from `others` and those `shared` with it. */
export function subtractList<T>(items: readonly T[], others: readonly T[]): { missing: IndexedItem<T>[]; shared: T[] } {
  const counts = new Map<T, number>();
  for (const item of others) counts.set(item, (counts.get(item) ?? 0) + 1);
  const [missing, shared]: [IndexedItem<T>[], T[]] = [[], []];
  items.forEach((item, index) => {
    const count = counts.get(item) ?? 0;
    if (count === 0) missing.push({ item, index });
    else shared.push(item);
    counts.set(item, Math.max(0, count - 1));
  });
  return { missing, shared };
}

export function areEqualLists<T>(first: readonly T[], second: readonly T[]): boolean {
  return first.length === second.length && first.every((item, index) => item === second[index]);
}

/**
 * Three-way merge: applies the change from `from` to `to` to `current`. Returns `undefined` if a removed item is not in
 * `current`.
 */
export function mergeLists<T>(
  current: readonly T[],
  from: readonly T[],
  to: readonly T[],
  unique: boolean,
): T[] | undefined {
  if (areEqualLists(current, from)) return [...to];
  const removed = subtractList(from, to).missing.map(({ item }) => item);
  if (subtractList(removed, current).missing.length > 0) return undefined;
  const remaining = subtractList(current, removed).missing.map(({ item }) => item);
  const present = new Set(unique ? remaining : []);
  const added = subtractList(to, from).missing.flatMap(({ item }) => (present.has(item) ? [] : [item]));
  // Order the result of the three-way merge: first the items that the new list `to` contains, in its order, then those
  // that only the list being patched (`current`) contains.
  const combined = [...remaining, ...added];
  return [...subtractList(to, combined).shared, ...subtractList(combined, to).missing.map(({ item }) => item)];
}
