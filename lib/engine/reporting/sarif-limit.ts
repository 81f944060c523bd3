/** The maximum number of results that GitHub code scanning accepts in one SARIF run. */
export const MAX_SARIF_RESULTS = 25_000;

/** The number of SARIF results that one rule has, and their SARIF severity level. */
export interface ResultGroup {
  readonly level: 'error' | 'warning' | 'note';
  readonly length: number;
}

/**
 * Returns how many results of each group fit into `capacity`. Errors come before warnings and notes, and the groups of
 * one level get equal shares, so that one rule with many results does not displace the others.
 */
export function allocateResults(groups: readonly ResultGroup[], capacity: number): Map<ResultGroup, number> {
  const counts = new Map<ResultGroup, number>();
  let remainingCount = Math.max(0, capacity);
  for (const level of ['error', 'warning', 'note']) {
    const sortedGroups = groups.filter((group) => group.level === level).sort((a, b) => a.length - b.length);
    sortedGroups.forEach((group, index) => {
      const count = Math.min(group.length, Math.floor(remainingCount / (sortedGroups.length - index)));
      counts.set(group, count);
      remainingCount -= count;
    });
  }
  return counts;
}
