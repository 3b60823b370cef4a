import {html, onWidth} from './dom.js';

/** @param {number[]} values @returns {Point} The least and the greatest. */
export function extent(values) {
  return [
    values.reduce((a, b) => Math.min(a, b), Infinity),
    values.reduce((a, b) => Math.max(a, b), -Infinity),
  ];
}

/** @param {Point} from @param {Point} to @returns {(value: number) => number} */
export function linear([low, high], [start, end]) {
  return (value) => start + (end - start) * (high === low ? 0.5 : (value - low) / (high - low));
}

/** @param {number} least @returns {number} 1, 2 or 5 times a power of ten. */
export function roundStep(least) {
  const power = 10 ** Math.floor(Math.log10(least));
  return power * ([1, 2, 5].find((factor) => factor * power >= least * 0.999999) || 10);
}

/**
 * Round values within a range, at most `most` steps apart.
 * @param {Point} range
 * @param {number} most
 */
export function ticks([low, high], most) {
  if (high <= low) return [low];
  const step = roundStep((high - low) / Math.max(most, 1));
  const first = Math.ceil(low / step - 1e-9);
  const length = Math.floor(high / step + 1e-9) - first + 1;
  return Array.from({length}, (_, i) => Number(((first + i) * step).toPrecision(12)));
}

/**
 * The top of an axis from 0 that holds `value`.
 * @param {number} value
 * @param {number} most
 */
export function axisTop(value, most) {
  if (value <= 0) return 1;
  const step = roundStep(value / most);
  return Math.ceil(value / step - 1e-9) * step;
}

/** @param {number} value */
export function shortNumber(value) {
  const notation = Math.abs(value) >= 1e5 ? 'compact' : 'standard';
  return (value + 0).toLocaleString('en', {notation, maximumSignificantDigits: 5});
}

/** @param {number} part */
export function shortPercent(part) {
  return `${shortNumber(part * 100)}%`;
}

/**
 * A picture that is drawn anew for each width, so that its text keeps its size.
 * @param {(width: number) => Element} draw
 */
export function fitted(draw) {
  const holder = html('div', {class: 'chart'});
  onWidth(holder, (width) => holder.replaceChildren(draw(width)));
  return holder;
}
