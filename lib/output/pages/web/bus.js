import {html, notice, svg} from './dom.js';
import {drawGraph, legendEntry, middleOf, plainLooks, sampleRoad} from './graph.js';
import {indexAt, isFading, partPlayed} from './moments.js';

function busMarker() {
  return svg(
    'g',
    {class: 'bus'},
    svg('rect', {class: 'body', x: -14, y: -9, width: 28, height: 16, rx: 4}),
    svg('path', {class: 'windows', d: 'M-10-5h5v5h-5zM-3-5h5v5h-5zM4-5h6v5h-6z'}),
    [-7, 7].map((cx) => svg('circle', {class: 'wheel', cx, cy: 7, r: 3})),
  );
}

function layerMarker() {
  return svg('g', {class: 'token'}, svg('circle', {cy: 2, r: 7}));
}

/**
 * One machine's marker on the graph, and its trail.
 * @param {Graph} graph
 * @param {ReturnType<typeof drawGraph>} view
 * @param {Visit[]} visits
 * @param {boolean} isBus The view keeps the bus in sight.
 * @returns {(time: number) => void}
 */
function traveller(graph, view, visits, isBus) {
  const marker = isBus ? busMarker() : layerMarker();
  const progress = svg('path', {class: 'progress'});
  view.picture.append(progress, marker);

  /** @param {Visit} visit */
  const nodeOf = ([, kind, id]) => (kind === 'cell' ? graph.cells[id].node : id);
  /** @param {Visit} visit */
  const elementOf = (visit) =>
    visit[1] === 'road' ? view.roads[visit[2]].group : view.nodes[nodeOf(visit)];
  const isDrawn = (/** @type {Visit} */ [, kind, id]) =>
    kind !== 'cell' || graph.cells[id].stage < 0;
  /** @type {Map<SVGElement, number>} */
  const firstSeen = new Map();
  visits.forEach((visit, i) => {
    if (isDrawn(visit) && !firstSeen.has(elementOf(visit))) firstSeen.set(elementOf(visit), i);
  });

  /** @param {Visit} visit @param {number} part @returns {Point} */
  const placeOf = (visit, part) => {
    if (visit[1] !== 'road') {
      const {box} = graph.nodes[nodeOf(visit)];
      return [middleOf(box)[0], box[1] - 9];
    }
    const {line} = view.roads[visit[2]];
    if (graph.edges[visit[2]].curve.length === 0) return graph.edges[visit[2]].tip;
    const {x, y} = line.getPointAtLength(part * line.getTotalLength());
    return [x, y];
  };

  let shown = -2;
  /** @param {number} index */
  const markTrail = (index) => {
    const current = index >= 0 && elementOf(visits[index]);
    for (const [element, first] of firstSeen) {
      element.classList.toggle('seen', first <= index);
      element.classList.toggle('current', element === current);
    }
    shown = index;
  };

  return (time) => {
    const index = indexAt(visits, time);
    const hasMoved = index !== shown;
    if (hasMoved) markTrail(index);
    marker.classList.toggle('away', index < 0);
    if (index < 0) return;
    const visit = visits[index];
    const [, kind, id] = visit;
    const part = partPlayed(visit, time);
    const place = placeOf(visit, part);
    marker.style.transform = `translate(${place[0]}px, ${place[1]}px)`;
    marker.classList.toggle('fading', isFading(visit, time));
    if (isBus && (hasMoved || kind === 'road')) view.reveal(place);
    const [x, y, width, height] = kind === 'phase' ? graph.nodes[id].box : [0, 0, 0, 0];
    progress.setAttribute(
      'd',
      width > 0 ? `M${x + 8} ${y + height + 5}h${part * (width - 16)}` : '',
    );
  };
}

/**
 * The bus and the layers moving over the graph.
 * @param {ReplayData} replay
 * @returns {Panel}
 */
export function busPanel({graph, visits}) {
  if (graph.missing) return {element: notice(`no graph: ${graph.missing}`), show() {}};
  const roads = visits.flat().filter(([, kind]) => kind === 'road');
  const taken = new Set(roads.map(([, , id]) => id));
  const sample = sampleRoad({title: '', weight: 0.2});
  sample.classList.add('seen');
  const looks = plainLooks(graph);
  looks.roads.forEach((look, id) => (look.faint = !taken.has(id)));
  const view = drawGraph(graph, looks, [legendEntry(sample, 'taken so far')]);
  const travellers = visits.map((own, machine) => traveller(graph, view, own, machine === 0));
  return {
    element: html('div', {class: graph.layers.length > 0 && 'layered'}, view.element),
    show: (time) => travellers.forEach((show) => show(time)),
  };
}
