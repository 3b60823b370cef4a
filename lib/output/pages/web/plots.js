import {extent, fitted, linear, shortNumber, ticks} from './axes.js';
import {button, card, counted, html, styled, svg} from './dom.js';
import {indexAt, placeName} from './moments.js';
import {followScrubbing} from './scrubbing.js';

/**
 * Keeps the extremes of what falls on one pixel.
 * @param {Point[]} points In pixels.
 */
function stepPath(points) {
  let d = `M${points[0]}`;
  for (let i = 1; i < points.length;) {
    const column = Math.round(points[i][0]);
    const ys = [];
    while (i < points.length && Math.round(points[i][0]) === column) ys.push(points[i++][1]);
    const [low, high] = extent(ys);
    d += `H${column}V${low}V${high}V${ys[ys.length - 1]}`;
  }
  return d;
}

/** @param {Series} series @param {number} length @param {number} width */
function seriesPlot({name, boolean, values}, length, width) {
  const height = boolean ? 24 : 46;
  const [low, high] = extent([0, ...values.map(([, value]) => value)]);
  const [x, y] = [linear([0, length || 1], [0, width]), linear([low, high], [height - 3, 4])];
  const d = `${stepPath(values.map(([time, value]) => [x(time), y(value)]))}H${width}`;
  return svg(
    'svg',
    {width, height, class: 'tone-plain', role: 'img', 'aria-label': `${name} over time`},
    svg('path', {class: 'band', d: `${d}V${y(0)}H${x(values[0][0])}z`}),
    svg('path', {class: 'steps', d}),
  );
}

/**
 * Where a machine is over time.
 * @param {ReplayData} replay
 * @param {Visit[]} visits
 * @param {number} width
 */
function ribbon({length, graph}, visits, width) {
  const x = linear([0, length || 1], [0, width]);
  const parts = [];
  for (let first = 0, next = 1; first < visits.length; first = next++) {
    const [time, kind, id] = visits[first];
    while (next < visits.length && visits[next][1] === kind && visits[next][2] === id) ++next;
    const size = x(next < visits.length ? visits[next][0] : length) - x(time);
    if (size < 0.05) continue;
    const name = placeName(graph, visits[first]);
    const label = [...(kind === 'phase' && !graph.missing ? graph.nodes[id].name : name)];
    const room = Math.floor((size - 4) / 6.7);
    parts.push(
      svg(
        'g',
        {class: kind === 'phase' ? `stretch tone-${id % 6}` : 'stretch passage'},
        svg('title', {}, name),
        svg('rect', {
          x: x(time),
          y: 2,
          width: size > 3 ? size - 1 : size,
          height: 22,
          rx: size > 8 ? 3 : 0,
        }),
        room >= Math.min(label.length, 4) &&
          svg(
            'text',
            {class: 'middle', x: x(time) + size / 2, y: 17},
            label.length <= room ? label.join('') : `${label.slice(0, room - 1).join('')}…`,
          ),
      ),
    );
  }
  return svg('svg', {width, height: 26, role: 'img', 'aria-label': 'The phases over time'}, parts);
}

/** @param {number} length @param {number} width */
function timeAxis(length, width) {
  const x = linear([0, length || 1], [0, width]);
  return svg(
    'svg',
    {width, height: 18, 'aria-hidden': true},
    ticks([0, length], width / 80).map((time) =>
      svg(
        'text',
        {class: time === 0 ? '' : x(time) > width - 24 ? 'end' : 'middle', x: x(time), y: 13},
        `${shortNumber(time)} s`,
      ),
    ),
  );
}

/**
 * The phases and the variables against time.
 * @param {ReplayData} replay
 * @param {(time: number) => void} seek
 * @returns {Panel}
 */
export function plotsPanel(replay, seek) {
  const MOST_AT_FIRST = 12;
  const {series, length, tracks} = replay;
  /** @type {(name: Child[], draw: (width: number) => Element) => HTMLElement} */
  const lane = (name, draw) => {
    const chart = fitted(draw);
    followScrubbing(chart, (part) => seek(length * part));
    return html('div', {class: 'lane'}, html('div', {class: 'lane-name'}, name), chart);
  };
  const readings = series.map(() => html('b'));
  const seriesLane = (/** @type {Series} */ one, /** @type {number} */ i) => {
    const owner = one.actor < 0 ? '' : `${tracks[one.actor].type} ${one.actor + 1}: `;
    const [low, high] = extent(one.values.map(([, value]) => value)).map(shortNumber);
    return lane(
      [
        html('code', {}, owner + one.name),
        readings[i],
        !one.boolean && html('small', {}, `${low} to ${high}`),
      ],
      (width) => seriesPlot(one, length, width),
    );
  };

  const axis = lane([], (width) => timeAxis(length, width));
  const lanes = html(
    'div',
    {class: 'lanes'},
    replay.visits.map((visits, machine) => {
      const layer = replay.graph.layers[machine - 1];
      const name = machine > 0 ? html('code', {}, layer) : html('span', {}, 'phase');
      return lane([name], (width) => ribbon(replay, visits, width));
    }),
    series.slice(0, MOST_AT_FIRST).map(seriesLane),
    axis,
  );
  let drawn = MOST_AT_FIRST;
  const more = button(
    'Show more variables',
    () => {
      axis.before(...series.slice(drawn, drawn + 100).map((one, i) => seriesLane(one, drawn + i)));
      drawn += 100;
      more.hidden = drawn >= series.length;
    },
    {class: 'more', hidden: drawn >= series.length},
  );

  return {
    element: card(
      'Over time',
      series.length === 0
        ? 'no variable changes in this run'
        : `${counted(series.length, 'variable')} changed`,
      lanes,
      more,
    ),
    show(time) {
      styled(lanes, {now: length > 0 ? time / length : 0});
      series.forEach(({values, boolean}, i) => {
        const entry = values[indexAt(values, time)];
        const text = !entry ? '' : boolean ? String(entry[1] !== 0) : String(entry[1]);
        if (readings[i].textContent !== text) readings[i].textContent = text;
      });
    },
  };
}
