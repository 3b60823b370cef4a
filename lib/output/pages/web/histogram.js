import {axisTop, linear, shortPercent, ticks} from './axes.js';
import {svg} from './dom.js';

/**
 * Single counts get their true places, with gaps.
 * @param {Details['bins']} bins
 */
function histogramSlots(bins) {
  const counts = bins.map((bin) => Number(bin.label.replace(/,/g, '')));
  const span = counts[counts.length - 1] - counts[0] + 1;
  if (counts.some(Number.isNaN) || span > 60) {
    return {labels: bins.map((bin) => bin.label), places: bins.map((_, i) => i)};
  }
  return {
    labels: Array.from({length: span}, (_, i) => (counts[0] + i).toLocaleString('en')),
    places: counts.map((count) => count - counts[0]),
  };
}

/** @param {Details['bins']} bins @param {number} width */
export function histogram(bins, width) {
  const [left, top, bottom, height] = [46, 8, 128, 150];
  const {labels, places} = histogramSlots(bins);
  const tallest = axisTop(Math.max(...bins.map((bin) => bin.part[0])), 4);
  const y = linear([0, tallest], [bottom, top]);
  const slot = Math.min((width - left - 8) / labels.length, 64);
  const every = Math.ceil((Math.max(...labels.map((label) => label.length)) * 7 + 12) / slot);
  const words = bins.map((bin) => `${bin.label} loops: ${bin.part[1]} of runs`);
  return svg(
    'svg',
    {width, height, role: 'img', 'aria-label': words.join('; ')},
    ticks([0, tallest], 4).flatMap((part) => [
      svg('path', {class: 'grid', d: `M${left} ${y(part)}H${width}`}),
      svg('text', {class: 'end', x: left - 8, y: y(part) + 4}, shortPercent(part)),
    ]),
    bins.map(({part}, i) => {
      const size = part[0] > 0 ? Math.max(bottom - y(part[0]), 1.5) : 0;
      const x = left + (places[i] + 0.1) * slot;
      return svg(
        'g',
        {class: 'bin'},
        svg('title', {}, words[i]),
        svg('rect', {class: 'reach', x, y: top, width: slot * 0.8, height: bottom - top}),
        svg('rect', {class: 'bar', x, y: bottom - size, width: slot * 0.8, height: size, rx: 2}),
      );
    }),
    labels.map(
      (label, i) =>
        i % every === 0 &&
        i + every / 2 <= labels.length + 0.5 &&
        svg('text', {class: 'middle', x: left + (i + 0.5) * slot, y: bottom + 17}, label),
    ),
  );
}
