import {extent} from './axes.js';
import {card, commandLine, counted, html, notice, styled, svg, withCode} from './dom.js';
import {premisesList, undrivenBanner} from './dom.js';
import {checksCard, lengthCard, outcomesCard, phasesCard, roadsCard} from './figures.js';
import {measuresCard, variablesCard} from './figures.js';
import {drawGraph, legendEntry, nodeKeys, roadTitle, sampleNode, sampleRoad} from './graph.js';
import {sweepCards} from './sweep.js';

const MANY_PHASES = 30;

/** @param {Graph} graph @param {Labels | null} labels @returns {Graph} */
function relabelled(graph, labels) {
  if (!labels) return graph;
  const {nodes, roads} = labels;
  return {
    ...graph,
    nodes: graph.nodes.map((node, id) => (id in nodes ? {...node, detail: nodes[id]} : node)),
    edges: graph.edges.map((edge, id) =>
      id in roads && edge.label.length > 0 ? {...edge, label: roads[id][0]} : edge,
    ),
    conditions: graph.conditions.map((text, id) => (id in roads ? roads[id][1] : text)),
  };
}

/**
 * Where runs crash, by node, and by stage for those that crash before they are in a phase.
 * @param {Graph} graph
 * @param {Result} result
 */
function crashSites(graph, result) {
  const places = result.outcomes.flatMap(({name, places}) => (name === 'crashed' ? places : []));
  /** @type {Map<number, {shade: number, text: string}>[]} */
  const [nodes, stages] = [new Map(), new Map()];
  for (const {cell, phase, rate} of places.filter((place) => place.cell >= 0)) {
    const site = {shade: rate[0] / places[0].rate[0], text: `${rate[1]} crash`};
    const {node, stage} = graph.cells[cell];
    if (phase < 0 && stage >= 0) stages.set(stage, site);
    else nodes.set(phase < 0 ? node : phase, site);
  }
  return {nodes, stages};
}

/** @param {Graph} graph @param {Result} result @param {Details} details */
function travelledGraph(graph, result, {phases, roads}) {
  const keys = nodeKeys(graph);
  const depots = new Map(result.depots.map((depot) => [graph.cells[depot.cell].node, depot.rate]));
  const largestShares = [0, ...graph.layers.map(() => 0)];
  graph.machineOf.forEach((machine, id) => {
    largestShares[machine] = Math.max(largestShares[machine], Number(phases[id].share[0]));
  });
  const busiest = extent(roads.map(([taken]) => Number(taken)))[1] || 1;

  /** @param {number} id @returns {import('./graph.js').Look} */
  const travelLook = (id) => {
    const rate = depots.get(id);
    if (rate) {
      const detail = rate[0] === 0 ? 'never reached' : `${rate[1]} arrive`;
      return {title: `${keys[id]}\n${detail}`, detail, never: rate[0] === 0};
    }
    if (id >= phases.length) return {title: keys[id]};
    const {share, reached, loops} = phases[id];
    const never = reached[0] === 0;
    const words = share[0] === null ? `${loops[1]} loops` : `${share[1]} of loops`;
    return {
      title: [
        keys[id],
        `plays ${graph.nodes[id].detail}`,
        words,
        `reached in ${reached[1]} of runs`,
      ].join('\n'),
      detail: never ? 'never reached' : words.length > 15 && share[0] ? share[1] : words,
      weight: Number(share[0]) / (largestShares[graph.machineOf[id]] || 1),
      never,
    };
  };
  const crashes = crashSites(graph, result);
  /** @param {number} id @returns {import('./graph.js').Look} */
  const nodeLook = (id) => {
    const [look, site] = [travelLook(id), crashes.nodes.get(id)];
    if (!site) return look;
    const title = `${look.never ? keys[id] : look.title}\n${site.text} here`;
    return {...look, title, detail: site.text, crashes: site.shade, never: false};
  };
  /** @param {number} id @returns {import('./graph.js').Look} */
  const roadLook = (id) => {
    const [taken, text] = roads[id];
    const from = phases[graph.edges[id].from];
    return {
      title: `${roadTitle(graph, id)}\n${taken === 0 ? 'never taken' : `times per run: ${text}`}`,
      weight: text === 'infinite' ? 1 : Number(taken) / busiest,
      never: taken === 0,
      // The road into a phase that is never reached says more than those out of it.
      faint: from !== undefined && from.reached[0] === 0,
    };
  };
  const view = drawGraph(graph, nodeLook, roadLook, [
    phases.length > 0 && legendEntry(sampleNode('phase', {title: '', weight: 1}), 'more loops'),
    crashes.nodes.size + crashes.stages.size > 0 &&
      legendEntry(sampleNode('phase', {title: '', crashes: 1}), 'more runs crash here'),
    legendEntry(sampleRoad({title: '', weight: 0.8}), 'taken more often'),
    roads.some(([taken]) => taken === 0) &&
      legendEntry(sampleRoad({title: '', never: true}), 'never taken'),
  ]);
  for (const [id, {shade, text}] of crashes.stages) {
    const stage = styled(view.stages[id], {crashes: shade});
    stage.classList.add('crashes');
    stage.prepend(svg('title', {}, `${text} as they enter ${graph.stages[id].name}`));
  }
  if (phases.length > MANY_PHASES) {
    view.pane.before(
      phaseTiles(
        phases.map((_, id) => nodeLook(id)),
        view.find,
      ),
    );
  }
  return view;
}

/**
 * Every phase at a glance, for a graph too large to take in.
 * @param {import('./graph.js').Look[]} looks
 * @param {(phase: number) => void} find
 */
function phaseTiles(looks, find) {
  const tiles = looks.map(({title, weight, crashes, never}, id) => {
    const tile = styled(html('i', {title, class: crashes ? 'crashes' : never && 'never'}), {
      weight: crashes || weight || 0,
    });
    tile.addEventListener('click', () => find(id));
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

/** @param {Result} result */
function commandsCard({command, outcomes, checks}) {
  return card(
    'Reproduce',
    '',
    commandLine(command),
    outcomes.flatMap(({name, trouble, example}) =>
      !trouble || !example
        ? []
        : [
            html(
              'p',
              {class: 'after'},
              html('b', {}, `Watch run ${example.run}`),
              withCode(` (${name}): ${example.story}.`),
            ),
            commandLine(example.command),
          ],
    ),
    checks
      .filter((check) => check.command)
      .flatMap((check) => [
        html('p', {class: 'after'}, 'Watch a run that fails ', html('code', {}, check.check), '.'),
        commandLine(check.command),
      ]),
  );
}

/** @param {Result} result */
function remarks({notes, details}) {
  const MOST_INPUTS = 5;
  return [
    ...notes.map((note) => html('p', {class: 'notice'}, withCode(`Note: ${note}`))),
    ...(details ? details.undriven : [])
      .slice(0, MOST_INPUTS)
      .map(({variable, flag}) =>
        html(
          'p',
          {class: 'notice'},
          'Roads wait for ',
          html('code', {}, variable),
          ', which nothing drives in this scenario. Try ',
          html('code', {}, flag),
          '.',
        ),
      ),
    !details &&
      notice(
        'the page had no room for the phases and roads of this result; the ' +
          'command below gives them',
      ),
  ];
}

/** @param {Child[]} cards */
function cardGrid(cards) {
  return html('div', {class: 'cards'}, cards);
}

/** @param {Group} group @param {Graph} graph @param {Result} result */
function resultParts(group, graph, result) {
  const {details} = result;
  const view = details && !graph.missing ? travelledGraph(graph, result, details) : null;
  const facts = [group.file, `cast: ${group.cast}`, result.settings, result.method];
  return html(
    'div',
    {class: 'stack'},
    html('p', {class: 'facts'}, facts.filter(Boolean).join(' · ')),
    premisesList(group.premises),
    view ? view.element : graph.missing && notice(`no graph: ${graph.missing}`),
    remarks(result),
    cardGrid([
      html(
        'div',
        {class: 'stack'},
        outcomesCard(group, result),
        checksCard(result),
        details && measuresCard(details),
        details && phasesCard(graph, details, view && view.find),
        details && variablesCard(details),
      ),
      html(
        'div',
        {class: 'stack'},
        details && [lengthCard(details), roadsCard(graph, details)],
        commandsCard(result),
      ),
    ]),
  );
}

/**
 * A list of values for each swept variable.
 * @param {Group} group
 * @param {(result: Result) => void} choose
 */
function sweepPicker(group, choose) {
  const lists = group.swept.map((_, axis) =>
    html(
      'select',
      {},
      [...new Set(group.results.map((result) => result.swept[axis][1]))].map((text) =>
        html('option', {}, text),
      ),
    ),
  );
  const element = html(
    'div',
    {class: 'picker'},
    html('b', {}, 'In detail, at'),
    lists.map((list, axis) => html('label', {}, html('code', {}, group.swept[axis]), ' = ', list)),
  );
  element.addEventListener('change', () => {
    const result = group.results.find(({swept}) =>
      swept.every(([, text], axis) => text === lists[axis].value),
    );
    if (result) choose(result);
  });
  const show = (/** @type {Result} */ {swept}) =>
    lists.forEach((list, axis) => (list.value = swept[axis][1]));
  return {element, show};
}

/**
 * All that is shown of a scene under a scenario.
 * @param {Group} group
 * @param {Graph} graph
 * @param {boolean} isAlone If so, the page has opened with whether anything drives it.
 */
export function groupView(group, graph, isAlone) {
  const plots = html('div', {class: 'stack'});
  const parts = html('div');
  const choose = (/** @type {Result} */ result) => {
    picker.show(result);
    plots.replaceChildren(
      ...group.swept.map((_, axis) => cardGrid(sweepCards(group, axis, result, choose))),
    );
    parts.replaceChildren(resultParts(group, relabelled(graph, result.labels), result));
  };
  const picker = sweepPicker(group, choose);
  const isSweep = group.swept.length > 0;
  return {
    element: html(
      'div',
      {class: 'stack'},
      !isAlone && group.undriven && undrivenBanner(group.undriven),
      isSweep && [plots, picker.element],
      parts,
    ),
    choose,
  };
}
