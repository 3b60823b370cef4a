/**
 * The index of the entry that holds at `time`, or -1 before the first.
 * @param {{0: number}[]} entries In the order of time, which is the first member of each.
 * @param {number} time
 */
export function indexAt(entries, time) {
  // Times have six places, and a slider may hand one back a hair short.
  const limit = time + 1e-7;
  let [low, high] = [0, entries.length];
  while (low < high) {
    const middle = (low + high) >> 1;
    if (entries[middle][0] <= limit) low = middle + 1;
    else high = middle;
  }
  return low - 1;
}

/** @param {number} time */
export function clockText(time) {
  return `${time.toFixed(2)} s`;
}

/** @param {Graph} graph @param {Visit} visit */
export function placeName(graph, [, kind, id]) {
  return kind === 'cell'
    ? graph.cells[id].key
    : kind === 'phase'
      ? graph.phases[id]
      : graph.roads[id];
}

/** @param {Graph} graph @param {Visit[]} visits */
export function longestPlaceName(graph, visits) {
  const names = visits.map((visit) => placeName(graph, visit));
  return names.reduce((a, b) => (b.length > a.length ? b : a), '');
}

/**
 * The part of its loop or transition that a machine has played at `time`.
 * @param {Visit} visit
 * @param {number} time
 */
export function partPlayed([began, , , length, , part], time) {
  return Math.min(part + (length > 0 ? Math.max(time - began, 0) / length : 0), 1);
}

/** @param {Visit} visit @param {number} time */
export function isFading([began, kind, , , , , fade], time) {
  return kind === 'phase' && time + 1e-7 < began + fade;
}
