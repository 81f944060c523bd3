/**
 * Returns a click handler that calls `action` only for the first click of a double click. If `action` removes an
 * element, the second click would otherwise remove it again, or hit the element that has taken its position.
 */
export function ignoreRepeatedClicks(action: () => void): (event: MouseEvent) => void {
  return ({ detail: clickCount }) => void (clickCount <= 1 && action());
}
