// How bad a result is. Every list of results takes its order from here.

import {icon} from './dom.js';

/** @param {Result} result */
export function troublesOf(result) {
  return result.outcomes.filter((outcome) => outcome.trouble && outcome.rate[0] > 0);
}

/** @param {Result} result */
export function troubleRate(result) {
  return troublesOf(result).reduce((sum, outcome) => sum + outcome.rate[0], 0);
}

/**
 * 2 for a failure, 1 for bad endings that no check allows, else 0.
 * @param {Result} result
 */
export function concern(result) {
  if (result.failed) return 2;
  return troublesOf(result).some(({allowedBy}) => allowedBy.length === 0) ? 1 : 0;
}

/**
 * By concern, and then by how many runs end badly.
 * @param {Result} result
 */
export function badness(result) {
  return 2 * concern(result) + troubleRate(result);
}

/** @param {Group} group */
export function worstOf({results}) {
  return results.reduce((a, b) => (badness(b) > badness(a) ? b : a));
}

/**
 * Whether it passed by too little to be sure, or was not judged.
 * @param {Check} check
 */
export function isDoubtful({passed, inconclusive}) {
  return passed === null || (passed && inconclusive);
}

/** @param {number} level Of `concern`. */
export function concernIcon(level) {
  return level === 2
    ? icon('bad', 'failed')
    : level === 1
      ? icon('warn', 'some runs end badly')
      : icon('good', 'fine');
}
