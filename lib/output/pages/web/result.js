import {card, commandLine, html, notice, withCode} from './dom.js';
import {premisesList, undrivenBanner} from './dom.js';
import {checksCard, lengthCard, outcomesCard, phasesCard, roadsCard} from './figures.js';
import {measuresCard, variablesCard} from './figures.js';
import {sweepCards} from './sweep.js';
import {travelledGraph} from './travel.js';

/** @param {Graph} graph @param {Labels | null} labels @returns {Graph} */
function relabelled(graph, labels) {
  if (!labels) return graph;
  const {nodes, roads} = labels;
  return {
    ...graph,
    nodes: graph.nodes.map((node, id) =>
      id in nodes ? {...node, detail: nodes[id][0], wholeDetail: nodes[id][1]} : node,
    ),
    edges: graph.edges.map((edge, id) =>
      id in roads && edge.label.length > 0 ? {...edge, label: roads[id][0]} : edge,
    ),
    conditions: graph.conditions.map((text, id) => (id in roads ? roads[id][1] : text)),
  };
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
  const inputs = details ? details.undriven : [];
  const rest = inputs.slice(MOST_INPUTS).map(({variable}) => `\`${variable}\``);
  return [
    ...notes.map((note) => html('p', {class: 'notice'}, withCode(`Note: ${note}`))),
    ...inputs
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
    rest.length > 0 && notice(`nor does anything drive ${rest.join(', ')}`),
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
        details && [lengthCard(details), roadsCard(graph, details, view && view.find)],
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
