import {counted, html, styled, svg} from './dom.js';
import {finder} from './finder.js';
import {picking} from './picking.js';
import {viewer} from './viewer.js';

const GRAPH_MARGIN = 12;
const MANY_ROADS = 600;

/**
 * @typedef {object} Look How one page shows a node, a stage or a road.
 * @property {string} title Its full name, and a line for each fact.
 * @property {string} [detail] In place of the node's own.
 * @property {number} [weight] From 0 to 1: a node's shade, or a road's thickness.
 * @property {number} [crashes] From 0 to 1: how strongly a node is shaded for its crashes.
 * @property {boolean} [never]
 * @property {boolean} [faint] Of a road that is of little interest.
 */

/** @typedef {{nodes: Look[], stages: Look[], roads: Look[]}} Looks By id. */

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

/** @param {Graph['stages'][0]} stage @param {Look} look */
function drawStage({name, detail, isLayer, box: [x, y, width, height]}, look) {
  return styled(
    svg(
      'g',
      {class: `stage${isLayer ? ' layer' : ''}${look.crashes ? ' crashes' : ''}`},
      svg('title', {}, look.title),
      svg('rect', {x, y, width, height, rx: 12}),
      svg(
        'text',
        {x: x + 14, y: y + 20},
        svg('tspan', {class: 'name'}, name),
        svg('tspan', {class: 'detail', dx: 8}, detail),
      ),
    ),
    {crashes: look.crashes || 0},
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
  return drawNode({kind, name: '', detail: '', wholeDetail: '', box: [2, 2, 30, 18]}, look);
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

/**
 * The looks that say only what the scene does.
 * @param {Graph} graph
 * @returns {Looks}
 */
export function plainLooks(graph) {
  const look = (/** @type {string[]} */ ...lines) => ({title: lines.filter(Boolean).join('\n')});
  const nodes = graph.nodes.map(({name, wholeDetail}, id) =>
    id < graph.phases.length ? look(graph.phases[id], `plays ${wholeDetail}`) : look(name),
  );
  const stages = graph.stages.map(({name}) => look(name));
  for (const {key, node, stage} of graph.cells) {
    if (stage < 0) nodes[node] = look(key);
    else stages[stage] = look(key, graph.stages[stage].wholeDetail);
  }
  return {nodes, stages, roads: graph.roads.map((key, id) => look(key, graph.conditions[id]))};
}

/**
 * @param {Graph} graph
 * @param {Looks} looks
 * @param {{nodes: SVGElement[], stages: SVGElement[], roads: ReturnType<typeof drawEdge>[]}} drawn
 */
function pickableParts(graph, looks, drawn) {
  /** @type {(kind: Part['kind'], look: Look, drawn: SVGElement[], at: Point) => Part} */
  const part = (kind, {title}, drawn, at) => ({
    kind,
    text: title,
    drawn,
    at,
    roadsIn: [],
    roadsOut: [],
  });
  const nodes = graph.nodes.map(({box}, id) =>
    part('node', looks.nodes[id], [drawn.nodes[id]], middleOf(box)),
  );
  const stages = graph.stages.map(({box: [x, y]}, id) =>
    part('stage', looks.stages[id], [drawn.stages[id]], [x, y]),
  );
  const roads = graph.edges.map(({from, to, label, labelAt, curve, tip}, id) => {
    const at = label.length > 0 ? labelAt : curve[0] || tip;
    const road = part('road', looks.roads[id], [drawn.roads[id].group, drawn.roads[id].label], at);
    if (from >= 0) nodes[from].roadsOut.push(road);
    if (to >= 0) nodes[to].roadsIn.push(road);
    return road;
  });
  return {nodes, stages, roads};
}

/**
 * @param {Graph} graph It has a layout.
 * @param {Looks} looks
 * @param {Child[]} legend What the looks mean.
 */
export function drawGraph(graph, looks, legend) {
  const nodes = graph.nodes.map((node, id) => drawNode(node, looks.nodes[id]));
  for (const id of graph.assumed) nodes[id].append(assumedMark(graph.nodes[id].box));
  const stages = graph.stages.map((stage, id) => drawStage(stage, looks.stages[id]));
  const roads = graph.edges.map((edge, id) => drawEdge(edge, looks.roads[id]));
  const isCrowded = roads.length > MANY_ROADS;
  const hidden = isCrowded ? looks.roads.filter((look) => look.faint).length : 0;
  const remark =
    hidden > 0 &&
    html('li', {}, `${counted(hidden, 'unused road')} hidden; pick a phase to see its own`);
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

  const parts = pickableParts(graph, looks, {nodes, stages, roads});
  const allParts = Object.values(parts).flat();
  const show = (/** @type {Part | null} */ part) => {
    pick(part);
    if (!part) return;
    closeUp(shifted(part.at, GRAPH_MARGIN));
    element.scrollIntoView({block: 'nearest'});
  };
  const search = finder(allParts, show);
  const {caption, pick} = picking(picture, allParts, search.clear);
  const start = parts.nodes[graph.cells[0].node].at;
  const {pane, controls, reveal, closeUp} = viewer(picture, size, start, search.clear);
  const element = html(
    'div',
    {class: 'viewer'},
    html('header', {}, search.element, controls),
    pane,
    caption,
    html('footer', {}, html('ul', {class: 'legend'}, shapeLegend(graph), legend, remark)),
  );
  /** @type {Find} */
  const find = (kind, id) => {
    search.clear();
    show(parts[kind][id]);
  };
  return {
    element,
    picture,
    nodes,
    roads,
    find,
    reveal: (/** @type {Point} */ point) => reveal(shifted(point, GRAPH_MARGIN)),
  };
}
