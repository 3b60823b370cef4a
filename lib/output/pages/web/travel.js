import {extent} from './axes.js';
import {counted, html, styled} from './dom.js';
import {drawGraph, legendEntry, plainLooks, sampleNode, sampleRoad} from './graph.js';

/** @typedef {import('./graph.js').Looks} GraphLooks */

const MANY_PHASES = 30;

/** @param {GraphLooks} looks @param {Graph} graph @param {PhaseFigures[]} phases */
function markLoops(looks, graph, phases) {
  const largestShares = [0, ...graph.layers.map(() => 0)];
  graph.machineOf.forEach((machine, id) => {
    largestShares[machine] = Math.max(largestShares[machine], Number(phases[id].share[0]));
  });
  phases.forEach(({share, reached, loops}, id) => {
    const never = reached[0] === 0;
    const words = share[0] === null ? `${loops[1]} loops` : `${share[1]} of loops`;
    const facts = never ? 'never reached' : `${words}\nreached in ${reached[1]} of runs`;
    looks.nodes[id] = {
      title: `${looks.nodes[id].title}\n${facts}`,
      detail: never ? facts : words.length > 15 && share[0] ? share[1] : words,
      weight: Number(share[0]) / (largestShares[graph.machineOf[id]] || 1),
      never,
    };
  });
}

/** @param {GraphLooks} looks @param {Graph} graph @param {Place[]} places The commonest first. */
function markCrashes(looks, graph, places) {
  for (const {cell, phase, rate} of places) {
    const {node, stage} = graph.cells[cell];
    const isAtEntry = phase < 0 && stage >= 0;
    const look = isAtEntry ? looks.stages[stage] : looks.nodes[phase < 0 ? node : phase];
    // A run that crashes on its way in has not reached the place.
    if (look.never) look.title = look.title.replace(/\nnever reached$/, '');
    look.never = false;
    look.detail = `${rate[1]} crash`;
    look.title += `\n${look.detail} ${isAtEntry ? 'as they enter' : 'here'}`;
    look.crashes = rate[0] / places[0].rate[0];
  }
}

/** @param {GraphLooks} looks @param {Graph} graph @param {Result['depots']} depots */
function markArrivals(looks, graph, depots) {
  for (const {cell, rate} of depots) {
    const look = looks.nodes[graph.cells[cell].node];
    look.never = rate[0] === 0;
    look.detail = look.never ? 'never reached' : `${rate[1]} arrive`;
    look.title += `\n${look.detail}`;
  }
}

/** @param {GraphLooks} looks @param {Graph} graph @param {Details} details */
function markRoads(looks, graph, {phases, roads}) {
  const busiest = extent(roads.map(([taken]) => Number(taken)))[1] || 1;
  roads.forEach(([taken, text], id) => {
    const from = phases[graph.edges[id].from];
    looks.roads[id] = {
      title: `${looks.roads[id].title}\n${taken === 0 ? 'never taken' : `times per run: ${text}`}`,
      weight: text === 'infinite' ? 1 : Number(taken) / busiest,
      never: taken === 0,
      // The road into a phase that is never reached says more than those out of it.
      faint: from !== undefined && from.reached[0] === 0,
    };
  });
}

/**
 * Every phase at a glance, for a graph too large to take in.
 * @param {import('./graph.js').Look[]} looks
 * @param {Find} find
 */
function phaseTiles(looks, find) {
  const tiles = looks.map(({title, weight, crashes, never}, id) => {
    const tile = styled(html('i', {title, class: crashes ? 'crashes' : never && 'never'}), {
      weight: crashes || weight || 0,
    });
    tile.addEventListener('click', () => find('nodes', id));
    return tile;
  });
  const unreached = looks.filter((look) => look.never).length;
  return html(
    'div',
    {class: 'tiles'},
    html(
      'p',
      {class: 'hint'},
      html('b', {}, counted(looks.length, 'phase')),
      unreached > 0 && `, ${unreached} never reached`,
      '. Pick one to find it in the graph.',
    ),
    html('div', {'aria-hidden': true}, tiles),
  );
}

/**
 * The graph, marked with where runs go and where they end.
 * @param {Graph} graph
 * @param {Result} result
 * @param {Details} details
 */
export function travelledGraph(graph, {outcomes, depots}, details) {
  const {phases, roads} = details;
  const crashes = outcomes
    .flatMap(({name, places}) => (name === 'crashed' ? places : []))
    .filter((place) => place.cell >= 0);
  const looks = plainLooks(graph);
  markLoops(looks, graph, phases);
  markArrivals(looks, graph, depots);
  markCrashes(looks, graph, crashes);
  markRoads(looks, graph, details);
  const view = drawGraph(graph, looks, [
    phases.length > 0 && legendEntry(sampleNode('phase', {title: '', weight: 1}), 'more loops'),
    crashes.length > 0 &&
      legendEntry(sampleNode('phase', {title: '', crashes: 1}), 'more runs crash here'),
    legendEntry(sampleRoad({title: '', weight: 0.8}), 'taken more often'),
    roads.some(([taken]) => taken === 0) &&
      legendEntry(sampleRoad({title: '', never: true}), 'never taken'),
  ]);
  if (phases.length > MANY_PHASES)
    view.element.prepend(phaseTiles(looks.nodes.slice(0, phases.length), view.find));
  return view;
}
