/**
 * Returns a function that maps rule names to unique identifiers, because CI servers merge results that have the same
 * identifier. A repeated name gets a number: the second `Book::titled` becomes `Book::titled (2)`.
 */
export function createRuleIdAllocator(): (name: string) => string {
  const counts = new Map<string, number>();
  return (name) => {
    const count = (counts.get(name) ?? 0) + 1;
    counts.set(name, count);
    return count === 1 ? name : `${name} (${count})`;
  };
}
