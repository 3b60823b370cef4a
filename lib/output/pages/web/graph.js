import {counted, html, styled, svg} from './dom.js';
import {viewer} from './viewer.js';

const GRAPH_MARGIN = 12;
const MANY_ROADS = 600;

/**
 * @typedef {object} Look How one page shows a node or a road.
 * @property {string} title
 * @property {string} [detail] In place of the node's own.
 * @property {number} [weight] From 0 to 1: a node's shade, or a road's thickness.
 * @property {number} [crashes] From 0 to 1: how strongly a node is shaded for its crashes.
 * @property {boolean} [never]
 * @property {boolean} [faint] Of a road that is of little interest.
 */

/** @param {GraphNode['kind']} kind @param {Box} box @returns {SVGElement[]} */
function outline(kind, [x, y, width, height]) {
  const [right, bottom] = [x + width, y + height];
  if (kind === 'ticket') {
    const middle = y + height / 2;
    const d =
      `M${x} ${y}H${right - 12}L${right} ${middle}L${right - 12} ${bottom}H${x}` +
      `V${middle + 5}a5 5 0 0 0 0 -10z`;
    return [svg('path', {class: 'shape', d})];
  }
  if (kind === 'depot') {
    const cut = height / 4;
    const d =
      `M${x + cut} ${y}H${right - cut}l${cut} ${cut}V${bottom - cut}l${-cut} ${cut}` +
      `H${x + cut}l${-cut} ${-cut}V${y + cut}z`;
    return [svg('path', {class: 'shape', d})];
  }
  const rx = kind === 'hub' ? height / 2 : 8;
  const shape = svg('rect', {class: 'shape', x, y, width, height, rx});
  if (kind !== 'ignition') return [shape];
  return [
    shape,
    svg('rect', {
      class: 'inner',
      x: x + 3,
      y: y + 3,
      width: width - 6,
      height: height - 6,
      rx: rx - 3,
    }),
  ];
}

/** @param {Box} box @returns {Point} */
export function middleOf([x, y, width, height]) {
  return [x + width / 2, y + height / 2];
}

/** @param {GraphNode} node @param {Look} look */
function drawNode(node, look) {
  const [x, y] = middleOf(node.box);
  const detail = look.detail === undefined ? node.detail : look.detail;
  const classes = `node ${node.kind}${look.never ? ' never' : ''}${look.crashes ? ' crashes' : ''}`;
  return styled(
    svg(
      'g',
      {class: classes},
      svg('title', {}, look.title),
      outline(node.kind, node.box),
      svg('text', {class: 'name', x, y: detail ? y - 3 : y + 4}, node.name),
      detail && svg('text', {class: 'detail', x, y: y + 13}, detail),
    ),
    {weight: look.weight || 0, crashes: look.crashes || 0},
  );
}

/** @param {Box} box Of a phase whose length is a guess. A replay's bus stands on its top. */
function assumedMark([x, y, width, height]) {
  return svg('text', {class: 'assumed', x: x + width / 2, y: y + height + 2}, 'length assumed');
}

/** @param {Graph['stages'][0]} stage */
function drawStage({name, detail, isLayer, box: [x, y, width, height]}) {
  return svg(
    'g',
    {class: isLayer ? 'stage layer' : 'stage'},
    svg('rect', {x, y, width, height, rx: 12}),
    svg(
      'text',
      {x: x + 14, y: y + 20},
      svg('tspan', {class: 'name'}, name),
      svg('tspan', {class: 'detail', dx: 8}, detail),
    ),
  );
}

/**
 * An immediate road has two heads.
 * @param {GraphEdge} edge
 * @param {number} width
 */
function arrowhead({curve, tip, immediate}, width) {
  const [x, y] = curve[curve.length - 1];
  const angle = (Math.atan2(tip[1] - y, tip[0] - x) * 180) / Math.PI;
  const half = 3.4 + width * 0.55;
  const head = (/** @type {number} */ at) => `M${at} 0l-10.5 ${half}v${-2 * half}z`;
  return svg('path', {
    class: 'head',
    d: head(0) + (immediate ? head(-8) : ''),
    transform: `translate(${tip}) rotate(${angle})`,
  });
}

/** @param {GraphEdge} edge @param {Look} look */
function drawEdge(edge, look) {
  const [start, ...rest] = edge.curve;
  const width = 1.3 + 5.2 * (look.weight || 0);
  const d = start ? `M${start}${rest.length > 0 ? 'C' : ''}${rest.join(' ')}` : '';
  const line = svg('path', {class: 'line', d, 'stroke-width': width});
  const classes = `${look.never ? ' never' : ''}${look.faint ? ' faint' : ''}`;
  const group = svg(
    'g',
    {class: `road${classes}`},
    svg('title', {}, look.title),
    svg('path', {class: 'reach', d}),
    line,
    start && arrowhead(edge, width),
  );
  const [x, y] = edge.labelAt;
  const top = y + 4 - 7 * (edge.label.length - 1);
  const label = svg(
    'text',
    {class: `label${classes}`},
    svg('title', {}, look.title),
    edge.label.map((text, i) => svg('tspan', {x, y: top + 14 * i}, text)),
  );
  return {group, line, label};
}

/**
 * Pointing at a node fades the roads that do not touch it.
 * @param {Graph} graph
 * @param {SVGElement} picture
 * @param {SVGElement[]} nodes
 * @param {ReturnType<typeof drawEdge>[]} roads
 */
function showNeighbours(graph, picture, nodes, roads) {
  const pointAt = (/** @type {number | null} */ id) => {
    picture.classList.toggle('pointed', id !== null);
    nodes.forEach((node, other) => node.classList.toggle('near', other === id));
    graph.edges.forEach(({from, to}, road) => {
      const {group, label} = roads[road];
      for (const part of [group, label]) part.classList.toggle('near', from === id || to === id);
    });
  };
  nodes.forEach((node, id) => {
    node.addEventListener('pointerenter', () => pointAt(id));
    node.addEventListener('pointerleave', () => pointAt(null));
  });
  return pointAt;
}

/** @param {Child | Child[]} sample @param {string} meaning */
export function legendEntry(sample, meaning) {
  return html(
    'li',
    {},
    svg('svg', {class: 'graph', width: 34, height: 22, 'aria-hidden': true}, sample),
    meaning,
  );
}

/** @param {Look} look @param {boolean} [immediate] */
export function sampleRoad(look, immediate = false) {
  return drawEdge(
    {
      from: -1,
      to: -1,
      immediate,
      curve: [
        [1, 11],
        [8, 11],
        [16, 11],
        [23, 11],
      ],
      tip: [33, 11],
      label: [],
      labelAt: [0, 0],
    },
    look,
  ).group;
}

/** @param {GraphNode['kind']} kind @param {Look} look */
export function sampleNode(kind, look = {title: ''}) {
  return drawNode({kind, name: '', detail: '', box: [2, 2, 30, 18]}, look);
}

/** @param {Graph} graph */
function shapeLegend(graph) {
  /** @type {[GraphNode['kind'], string][]} */
  const shapes = [
    ['ticket', 'ticket: a start'],
    ['ignition', 'first phase of a stage'],
    ['depot', 'depot: an end'],
  ];
  return [
    ...shapes
      .filter(([kind]) => graph.nodes.some((node) => node.kind === kind))
      .map(([kind, meaning]) => legendEntry(sampleNode(kind), meaning)),
    graph.layers.length > 0 &&
      legendEntry(
        svg('g', {class: 'stage layer'}, svg('rect', {x: 2, y: 2, width: 30, height: 18, rx: 5})),
        'layer: runs beside the bus',
      ),
    graph.edges.some((edge) => edge.immediate) &&
      legendEntry(sampleRoad({title: ''}, true), 'cuts the loop short'),
  ];
}

/** @param {Graph} graph @returns {string[]} The full name of each node. */
export function nodeKeys(graph) {
  const keys = graph.nodes.map((node, id) => graph.phases[id] || node.name);
  for (const cell of graph.cells) if (cell.stage < 0) keys[cell.node] = cell.key;
  return keys;
}

/** @param {Graph} graph @param {number} road */
export function roadTitle(graph, road) {
  return `${graph.roads[road]}\n${graph.conditions[road]}`.trim();
}

/**
 * @param {Graph} graph It has a layout.
 * @param {(node: number) => Look} nodeLook
 * @param {(road: number) => Look} roadLook
 * @param {Child[]} legend What the looks mean.
 */
export function drawGraph(graph, nodeLook, roadLook, legend) {
  const nodes = graph.nodes.map((node, id) => drawNode(node, nodeLook(id)));
  for (const id of graph.assumed) nodes[id].append(assumedMark(graph.nodes[id].box));
  const stages = graph.stages.map(drawStage);
  const looks = graph.edges.map((_, id) => roadLook(id));
  const roads = graph.edges.map((edge, id) => drawEdge(edge, looks[id]));
  const isCrowded = roads.length > MANY_ROADS;
  const hidden = isCrowded ? looks.filter((look) => look.faint).length : 0;
  const remark =
    hidden > 0 &&
    html('li', {}, `${counted(hidden, 'unused road')} hidden; point at a phase to see its own`);
  /** @type {(point: Point, by: number) => Point} */
  const shifted = ([x, y], by) => [x + by, y + by];
  const size = shifted(graph.size, 2 * GRAPH_MARGIN);
  const picture = svg(
    'svg',
    {
      class: isCrowded ? 'graph crowded' : 'graph',
      viewBox: [-GRAPH_MARGIN, -GRAPH_MARGIN, ...size].join(' '),
      role: 'img',
      'aria-label': `${graph.phases.length} phases and ${graph.roads.length} roads`,
    },
    stages,
    roads.map((road) => road.group),
    nodes,
    roads.map((road) => road.label),
  );
  const pointAt = showNeighbours(graph, picture, nodes, roads);

  const start = middleOf(graph.nodes[graph.cells[0].node].box);
  const {pane, controls, reveal, closeUp} = viewer(picture, size, start);
  const element = html(
    'div',
    {class: 'viewer'},
    pane,
    html('footer', {}, html('ul', {class: 'legend'}, shapeLegend(graph), legend, remark), controls),
  );
  /** @param {number} id */
  const find = (id) => {
    pointAt(id);
    closeUp(shifted(middleOf(graph.nodes[id].box), GRAPH_MARGIN));
    element.scrollIntoView({block: 'nearest'});
  };
  return {
    element,
    pane,
    picture,
    nodes,
    stages,
    roads,
    find,
    reveal: (/** @type {Point} */ point) => reveal(shifted(point, GRAPH_MARGIN)),
  };
}
