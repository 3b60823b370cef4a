import {axisTop, extent, fitted, linear, shortNumber, shortPercent, ticks} from './axes.js';
import {card, html, svg} from './dom.js';
import {toneOf} from './figures.js';

/**
 * @typedef {object} Line
 * @property {string} name
 * @property {string} tone
 * @property {(result: Result) => Figure} figure
 * @property {(result: Result) => Rate['interval']} [interval]
 */

/** @typedef {{points: Result[], axis: number, name: string, chosen: Result}} Slice */

const MARKERS = [
  'M-3.5 0a3.5 3.5 0 1 0 7 0a3.5 3.5 0 1 0-7 0',
  'M-3.2-3.2h6.4v6.4h-6.4z',
  'M0-4.5L4.2 3.2h-8.4z',
  'M0-4.5L4.5 0 0 4.5-4.5 0z',
  'M0 4.5L4.2-3.2h-8.4z',
  'M-1.5-4.5h3v3h3v3h-3v3h-3v-3h-3v-3h3z',
];
const MOST_LINES = MARKERS.length;
const DASHES = ['none', '7 3', '2 3', '9 3 2 3', '4 4', '12 4'];

/**
 * @param {Line} line
 * @param {number} index
 * @param {Slice} slice
 * @param {(result: Result) => number} x
 * @param {(value: number) => number} y
 */
function drawLine({name, tone, figure, interval}, index, slice, x, y) {
  const MOST_MARKERS = 40;
  const known = slice.points.filter((point) => figure(point)[0] !== null);
  const at = (/** @type {Result} */ point) => [x(point), y(Number(figure(point)[0]))];
  // An infinite mean leaves a gap.
  const d = slice.points
    .map((point, i, all) =>
      figure(point)[0] === null
        ? ''
        : `${i > 0 && figure(all[i - 1])[0] !== null ? 'L' : 'M'}${at(point)}`,
    )
    .join('');
  const edge = (/** @type {0 | 1} */ side) =>
    known.flatMap((point) => {
      const bounds = interval && interval(point);
      return bounds ? [`${x(point)},${y(bounds[side])}`] : [];
    });
  const every = Math.ceil(known.length / MOST_MARKERS);
  return svg(
    'g',
    {class: tone},
    svg('polygon', {class: 'band', points: [...edge(0), ...edge(1).reverse()].join(' ')}),
    svg('path', {class: 'trend', d, 'stroke-dasharray': DASHES[index % 6]}),
    known.map(
      (point, i) =>
        i % every === 0 &&
        svg(
          'path',
          {class: 'marker', d: MARKERS[index % 6], transform: `translate(${at(point)})`},
          svg(
            'title',
            {},
            `${slice.name} = ${point.swept[slice.axis][1]}: ${name} ${figure(point)[1]}`,
          ),
        ),
    ),
  );
}

/**
 * @param {Slice} slice
 * @param {Line[]} lines
 * @param {(value: number) => string} format
 * @param {(result: Result) => void} choose
 * @param {number} width
 */
function sweepPlot(slice, lines, format, choose, width) {
  const [left, right, top, bottom, height] = [50, width - 16, 10, 190, 232];
  const {points, axis} = slice;
  const range = extent(points.map((point) => point.swept[axis][0]));
  const across = linear(range, [left + 10, right]);
  const x = (/** @type {Result} */ point) => across(point.swept[axis][0]);
  const [least, most] = extent(
    lines.flatMap((line) => points.map((point) => Number(line.figure(point)[0]))),
  );
  const lowest = least < 0 ? -axisTop(-least, 5) : 0;
  const highest = least < 0 && most <= 0 ? 0 : axisTop(most, 5);
  const y = linear([lowest, highest], [bottom, top]);
  const isCrowded = points.some((point, i) => i > 0 && x(point) - x(points[i - 1]) < 40);
  /** @type {[number, string][]} */
  const marks = isCrowded
    ? ticks(range, width / 80).map((value) => [value, shortNumber(value)])
    : points.map((point) => point.swept[axis]);

  const picture = svg(
    'svg',
    {
      width,
      height,
      class: 'pickable',
      role: 'img',
      'aria-label': `${lines.map((line) => line.name).join(', ')} against ${slice.name}`,
    },
    ticks([lowest, highest], 5).flatMap((value) => [
      svg('path', {class: 'grid', d: `M${left} ${y(value)}H${width}`}),
      svg('text', {class: 'end', x: left - 8, y: y(value) + 4}, format(value)),
    ]),
    marks.map(([value, text]) =>
      svg('text', {class: 'middle', x: across(value), y: bottom + 18}, text),
    ),
    svg('text', {class: 'middle title', x: (left + right) / 2, y: height - 4}, slice.name),
    svg('path', {class: 'cursor', d: `M${x(slice.chosen)} ${top - 6}V${bottom}`}),
    lines.map((line, index) => drawLine(line, index, slice, x, y)),
  );
  picture.addEventListener('click', (event) => {
    const distance = (/** @type {Result} */ point) =>
      Math.abs(x(point) - event.clientX + picture.getBoundingClientRect().left);
    choose(points.reduce((best, point) => (distance(point) < distance(best) ? point : best)));
  });
  return picture;
}

/** @param {Line[]} lines @param {Result} chosen */
function lineLegend(lines, chosen) {
  return html(
    'ul',
    {class: 'legend'},
    lines.map((line, i) =>
      html(
        'li',
        {},
        svg(
          'svg',
          {class: line.tone, width: 34, height: 14, 'aria-hidden': true},
          svg('path', {class: 'trend', d: 'M0 7H34', 'stroke-dasharray': DASHES[i % 6]}),
          svg('path', {class: 'marker', d: MARKERS[i % 6], transform: 'translate(17 7)'}),
        ),
        line.name,
        html('b', {}, line.figure(chosen)[1]),
      ),
    ),
  );
}

/**
 * The plots against one swept variable, with the others as they are in the chosen result.
 * @param {Group} group
 * @param {number} axis
 * @param {Result} chosen
 * @param {(result: Result) => void} choose
 */
export function sweepCards(group, axis, chosen, choose) {
  const points = group.results
    .filter(({swept}) => swept.every(([value], i) => i === axis || value === chosen.swept[i][0]))
    .sort((a, b) => a.swept[axis][0] - b.swept[axis][0]);
  const slice = {points, axis, chosen, name: group.swept[axis]};
  const held = group.swept
    .map((name, i) => `${name} = ${chosen.swept[i][1]}`)
    .filter((_, i) => i !== axis)
    .join(', ');
  /** @type {(title: string, lines: Line[], format: (value: number) => string) => HTMLElement} */
  const plot = (title, all, format) => {
    const lines = all.slice(0, MOST_LINES);
    const cut = all.length > lines.length && `the first ${lines.length} of ${all.length}`;
    return card(
      `${title}, by ${slice.name}`,
      [held && `at ${held}`, cut].filter(Boolean).join('; '),
      fitted((width) => sweepPlot(slice, lines, format, choose, width)),
      lineLegend(lines, chosen),
    );
  };

  /** @type {(rate: (result: Result) => Rate, tone: string) => Line} */
  const rateLine = (rate, tone) => ({
    name: rate(chosen).name,
    tone,
    figure: (result) => rate(result).rate,
    interval: (result) => rate(result).interval,
  });
  const happens = (/** @type {Line} */ line) => points.some((point) => line.figure(point)[0]);
  const outcomes = chosen.outcomes
    .map((outcome, i) => rateLine((result) => result.outcomes[i], toneOf(outcome)))
    .filter(happens);
  const depots = chosen.depots
    .map((_, i) => rateLine((result) => result.depots[i], `tone-${i % 6}`))
    .filter(happens);
  /** @type {(isCondition: boolean) => Line[]} */
  const measureLines = (isCondition) =>
    chosen.measures
      .flatMap((measure, i) => (measure.isCondition === isCondition ? [i] : []))
      .map((i, place) => ({
        name: chosen.measures[i].name,
        tone: `tone-${place % 6}`,
        figure: (result) => result.measures[i].figure,
      }));
  const [conditions, numbers] = [measureLines(true), measureLines(false)];
  return [
    plot('How runs end', outcomes, shortPercent),
    plot(
      'How long runs last',
      [
        {name: 'mean loops', tone: 'tone-0', figure: (result) => result.loops},
        {name: 'mean seconds', tone: 'tone-1', figure: (result) => result.seconds},
      ],
      shortNumber,
    ),
    depots.length > 1 && plot('Where runs arrive', depots, shortPercent),
    conditions.length > 0 && plot('Runs that reach a measure', conditions, shortPercent),
    numbers.length > 0 && plot('Final means of measures', numbers, shortNumber),
  ];
}
