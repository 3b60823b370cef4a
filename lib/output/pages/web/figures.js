import {extent, fitted} from './axes.js';
import {button, card, counted, html, icon, styled} from './dom.js';
import {histogram} from './histogram.js';
import {figureColumn, sortableTable} from './table.js';

/** @param {string} outcome @param {boolean} endless */
export function meaningOf(outcome, endless) {
  /** @type {Record<string, string>} */
  const meanings = {
    arrived: 'reached an end',
    crashed: 'integrity ran out',
    interrupted: 'was broken off',
    stranded: 'had no road to take',
    timeout: endless ? 'ran on, as it should' : 'never reached an end',
    fault: 'broke a rule',
  };
  return meanings[outcome];
}

/** @param {Outcome} outcome @returns {string} The class that gives it its colour. */
export function toneOf(outcome) {
  return `tone-${outcome.trouble ? outcome.name : 'arrived'}`;
}

/** @param {number} part @param {string} tone @param {Rate['interval']} [interval] */
function meter(part, tone, interval) {
  return html(
    'span',
    {class: `meter ${tone}`, 'aria-hidden': true},
    part > 0 && styled(html('i', {class: 'fill'}), {part}),
    interval && styled(html('i', {class: 'whisker'}), {low: interval[0], high: interval[1]}),
  );
}

/** @param {Rate} rate @param {string} tone @param {Child[]} name */
function rateRow({rate, interval}, tone, name) {
  return html(
    'tr',
    {},
    html('th', {scope: 'row'}, name),
    html('td', {class: 'wide'}, meter(rate[0], tone, interval)),
    html(
      'td',
      {class: 'number'},
      html('b', {}, rate[1]),
      interval && html('small', {}, interval[2]),
    ),
  );
}

/** @param {string} text */
function remarkRow(text) {
  return html('tr', {}, html('td', {colspan: 3}, html('span', {class: 'within hint'}, text)));
}

/** @param {Outcome} outcome */
function placeRows(outcome) {
  const MOST = 6;
  const {places} = outcome;
  const rows = places
    .slice(0, MOST)
    .map(({text, rate}) =>
      rateRow({name: text, rate}, `${toneOf(outcome)} part`, [
        html('span', {class: 'within'}, text),
      ]),
    );
  const rest = places.length - MOST;
  return rest > 0 ? [...rows, remarkRow(`and ${counted(rest, 'rarer place')}`)] : rows;
}

/** @param {Group} group @param {Result} result */
export function outcomesCard(group, result) {
  const MOST_DEPOTS = 8;
  const depots =
    result.depots.length < 2 ? [] : [...result.depots].sort((a, b) => b.rate[0] - a.rate[0]);
  const depotRows = depots
    .slice(0, MOST_DEPOTS)
    .map((depot) =>
      rateRow(depot, 'tone-arrived part', [
        html('span', {class: 'within'}, 'at ', html('code', {}, depot.name)),
      ]),
    );
  if (depots.length > MOST_DEPOTS) {
    depotRows.push(remarkRow(`and ${counted(depots.length - MOST_DEPOTS, 'rarer depot')}`));
  }
  const isShown = (/** @type {Outcome} */ {name, rate}) =>
    rate[0] > 0 || (name === 'arrived' && !group.endless);
  const rows = result.outcomes
    .filter(isShown)
    .flatMap((outcome) => [
      rateRow(outcome, toneOf(outcome), [
        outcome.name,
        html('small', {}, meaningOf(outcome.name, group.endless)),
      ]),
      ...(outcome.name === 'arrived' ? depotRows : placeRows(outcome)),
    ]);
  const absent = result.outcomes.filter((outcome) => !isShown(outcome));
  const {interval} = absent[0] || {};
  return card(
    'How runs end',
    result.outcomes[0].interval ? 'with 95% intervals' : 'exactly',
    html('table', {class: 'rates', 'aria-label': 'Outcomes'}, html('tbody', {}, rows)),
    absent.length > 0 &&
      html(
        'p',
        {class: 'hint after'},
        `${interval ? 'Not seen' : 'Never'}: ${absent.map(({name}) => name).join(', ')}`,
        interval ? ` (each ${interval[2]}).` : '.',
      ),
  );
}

/**
 * For those who cannot point at a bar.
 * @param {Details['bins']} bins
 */
function binFigures(bins) {
  return html(
    'details',
    {class: 'bins hint'},
    html('summary', {}, 'The bars as figures'),
    html(
      'ul',
      {},
      bins.map(({label, part}) => html('li', {}, `${label}: `, html('b', {}, part[1]))),
    ),
  );
}

/** @param {Details} details */
export function lengthCard({bins, loops, time}) {
  return card(
    'How long runs last',
    bins.length > 1 ? 'share of runs, by loops played' : '',
    bins.length > 1 && fitted((width) => histogram(bins, width)),
    bins.length > 1 && binFigures(bins),
    html(
      'dl',
      {},
      html('dt', {}, 'Loops'),
      html('dd', {}, loops),
      html('dt', {}, 'Time'),
      html('dd', {}, time),
    ),
  );
}

/**
 * A Unity layer is one stage, whose long name would fill every row.
 * @param {Graph} graph
 * @param {string} key
 */
function briefKey({cells}, key) {
  const [stage, another] = cells.filter((cell) => cell.stage >= 0);
  return !stage || another || stage.key.length < 10 ? key : key.split(`${stage.key}/`).join('');
}

/**
 * @param {string} key
 * @param {(() => void) | null} find Shows it in the graph, if there is one.
 */
function findableName(key, find) {
  const name = html('code', {}, key);
  return find ? button(name, find, {class: 'plain', title: 'Find it in the graph'}) : name;
}

/**
 * @param {Graph} graph
 * @param {Details} details
 * @param {Find | null} find
 */
export function phasesCard(graph, details, find) {
  const machines = [...new Set(graph.machineOf)];
  return (
    machines.length > 0 &&
    card(
      'Where the loops go',
      graph.layers.length > 0 ? 'means per run; shares are by machine' : 'means per run',
      machines.map((machine) => phasesTable(graph, details, machine, find)),
    )
  );
}

/**
 * @param {Graph} graph
 * @param {Details} details
 * @param {number} machine
 * @param {Find | null} find
 */
function phasesTable(graph, {phases}, machine, find) {
  const MOST = 10;
  const layer = machine > 0 && `Layer ${graph.layers[machine - 1]}`;
  const rows = graph.machineOf.flatMap((owner, id) =>
    owner === machine ? [{...phases[id], id, key: briefKey(graph, graph.phases[id])}] : [],
  );
  const largest = extent(rows.map(({share}) => Number(share[0])))[1] || 1;
  if (rows.length > MOST + 2) rows.sort((a, b) => Number(b.share[0]) - Number(a.share[0]));
  const assumed = new Set(graph.assumed);
  /** @typedef {typeof rows[0]} Row */
  /** @type {import('./table.js').Column<Row>[]} */
  const columns = [
    {
      title: layer || 'Phase',
      key: (row) => row.key,
      cell: ({key, id}) => [
        findableName(key, find && (() => find('nodes', id))),
        assumed.has(id) && html('small', {class: 'assumed'}, 'length assumed'),
      ],
    },
    {
      title: '',
      classes: 'wide',
      cell: (row) => meter(Number(row.share[0]) / largest, 'tone-plain'),
    },
    figureColumn('Share', (row) => row.share),
    figureColumn('Loops', (row) => row.loops),
    figureColumn('Seconds', (row) => row.seconds),
    {
      ...figureColumn('Reached', (/** @type {Row} */ row) => row.reached),
      cell: (row) =>
        row.reached[0] === 0 ? html('span', {class: 'tag'}, 'never') : row.reached[1],
    },
  ];
  return sortableTable(layer || 'Phases', columns, rows, MOST, ({id}) => graph.phases[id]);
}

/** @param {Graph} graph @param {Details} details @param {Find | null} find */
export function roadsCard(graph, {roads}, find) {
  const rows = roads.map((taken, id) => ({
    id,
    taken,
    key: briefKey(graph, graph.roads[id]),
    when: graph.conditions[id],
  }));
  rows.sort((a, b) => Number(b.taken[0] === 0) - Number(a.taken[0] === 0));
  const untaken = rows.filter((row) => row.taken[0] === 0).length;
  /** @typedef {typeof rows[0]} Row */
  /** @type {import('./table.js').Column<Row>[]} */
  const columns = [
    {
      title: 'Road',
      key: (row) => row.key,
      cell: ({id, key, when}) => [
        findableName(key, find && (() => find('roads', id))),
        when && html('small', {}, when),
      ],
    },
    {
      ...figureColumn('Times per run', (/** @type {Row} */ row) => row.taken),
      cell: (row) => (row.taken[0] === 0 ? html('span', {class: 'tag'}, 'never') : row.taken[1]),
    },
  ];
  return (
    rows.length > 0 &&
    card(
      'Roads',
      untaken > 0
        ? `${untaken.toLocaleString('en')} of ${counted(rows.length, 'road')} never taken`
        : 'all were taken',
      sortableTable('Roads', columns, rows, 5, ({id, when}) => `${graph.roads[id]} ${when}`),
    )
  );
}

/** @param {Check} check */
function checkItem({check, passed, inconclusive, evidence}) {
  const mark =
    passed === null
      ? icon('none', 'skipped')
      : !passed
        ? icon('bad', 'failed')
        : inconclusive
          ? icon('warn', 'passed, but inconclusive')
          : icon('good', 'passed');
  return html(
    'li',
    {},
    mark,
    html(
      'span',
      {},
      html('code', {}, check),
      ' ',
      html(
        'span',
        {class: 'hint'},
        passed === null
          ? `skipped: ${evidence}`
          : [
              html('b', {class: !passed && 'failed'}, passed ? 'passed' : 'failed'),
              `: it ${evidence}`,
            ],
      ),
    ),
  );
}

/** @param {Result} result */
export function checksCard({checks}) {
  return (
    checks.length > 0 &&
    card(
      'Checks',
      'what is expected or promised',
      html('ul', {class: 'marked'}, checks.map(checkItem)),
    )
  );
}

/** @param {Details} details */
export function measuresCard({measures: [titles, ...rows]}) {
  const MOST = 18;
  /** @type {import('./table.js').Column<string[]>[]} */
  const columns = titles.map((title, i) => ({
    title: ['Measure', 'Figure'][i] || title,
    classes: i > 1 ? 'number' : undefined,
    cell: (row) => (i === 0 && row[i] ? html('code', {}, row[i]) : row[i]),
  }));
  return (
    rows.length > 0 &&
    card(
      'Measures',
      'over the runs; first is a time in seconds',
      sortableTable('Measures', columns, rows, MOST),
    )
  );
}

/** @param {Details} details */
export function variablesCard({variables}) {
  /** @type {import('./table.js').Column<typeof variables[0]>[]} */
  const columns = [
    {title: 'Variable', key: (row) => row.name, cell: (row) => html('code', {}, row.name)},
    figureColumn('Mean', (row) => row.mean),
  ];
  return card(
    'Final values',
    'true counts as 1',
    sortableTable('Final values', columns, variables, 5, ({name}) => name),
  );
}
