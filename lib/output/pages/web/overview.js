import {counted, html, styled} from './dom.js';
import {toneOf} from './figures.js';
import {figureColumn, sortableTable} from './table.js';
import {concern, concernIcon, sweptText, troubleRate} from './verdict.js';

/** @param {Result} result */
export function outcomeStrip({outcomes}) {
  return html(
    'span',
    {class: 'strip', 'aria-hidden': true},
    outcomes.map(
      (outcome) =>
        outcome.rate[0] > 0 &&
        styled(
          html('i', {
            class: `${toneOf(outcome)}${outcome.trouble ? ' hatched' : ''}`,
            title: `${outcome.name} ${outcome.rate[1]}`,
          }),
          {part: outcome.rate[0] * 1000},
        ),
    ),
  );
}

/**
 * None for an outcome that never happens. Its heading is the key to the colours of the strips.
 * @param {Entry[]} entries
 * @param {number} index
 */
function outcomeColumn(entries, index) {
  const seen = entries.map(({result}) => result.outcomes[index]).filter(({rate}) => rate[0] > 0);
  if (seen.length === 0) return [];
  const typical = seen.find((outcome) => outcome.trouble) || seen[0];
  const column = figureColumn(
    typical.name[0].toUpperCase() + typical.name.slice(1),
    (/** @type {Entry} */ {result}) => result.outcomes[index].rate,
  );
  return [{...column, classes: `number keyed ${toneOf(typical)}`}];
}

/** @param {Entry[]} entries @returns {import('./table.js').Column<Entry>[]} */
function overviewColumns(entries) {
  /** @typedef {import('./table.js').Column<Entry>} EntryColumn */
  const first = entries[0].group;
  /** @type {(title: string, figure: (entry: Entry) => Figure) => EntryColumn} */
  const column = figureColumn;
  const passed = (/** @type {Entry} */ {result}, /** @type {boolean} */ verdictWanted) =>
    result.checks.filter((check) => check.passed === verdictWanted).length;
  /** @type {EntryColumn} */
  const checks = {
    title: 'Checks',
    classes: 'number',
    key: (entry) => passed(entry, false),
    cell: (entry) =>
      passed(entry, false) > 0
        ? html('b', {class: 'failed'}, `${passed(entry, false)} failed`)
        : passed(entry, true) > 0
          ? `${passed(entry, true)} passed`
          : html('span', {class: 'nil'}, 'none'),
  };
  return [
    {
      title: 'Status',
      classes: 'status',
      key: ({result}) => 2 * concern(result) + troubleRate(result),
      cell: ({result}) => concernIcon(concern(result)),
    },
    {
      title: 'Scene',
      key: ({group}) => group.scene,
      cell: ({group, anchor}) => html('a', {href: `#${anchor}`, title: group.file}, group.scene),
    },
    {title: 'Scenario', key: ({group}) => group.scenario, cell: ({group}) => group.scenario},
    ...first.swept.map((name, i) => column(name, ({result}) => result.swept[i] || [null, '-'])),
    {
      title: 'How runs end',
      classes: 'wide',
      key: ({result}) => troubleRate(result),
      cell: ({result}) => outcomeStrip(result),
    },
    ...first.results[0].outcomes.flatMap((_, i) => outcomeColumn(entries, i)),
    column('Mean loops', ({result}) => result.loops),
    column('Mean seconds', ({result}) => result.seconds),
    ...(entries.some(({result}) => result.checks.length > 0) ? [checks] : []),
  ];
}

/** @param {Entry[]} entries */
export function overview(entries) {
  const MOST = 12;
  const table = sortableTable('All results', overviewColumns(entries), entries, MOST);
  const search = html('input', {
    type: 'search',
    placeholder: 'Filter by name',
    'aria-label': 'Filter the results by name',
  });
  search.addEventListener('input', () =>
    table.filter((entry) =>
      `${entry.group.scene} ${entry.group.scenario} ${entry.group.file} ${sweptText(entry)}`
        .toLowerCase()
        .includes(search.value.trim().toLowerCase()),
    ),
  );
  return html(
    'section',
    {class: 'card overview'},
    entries.length > MOST + 2 &&
      html('header', {}, html('h2', {}, counted(entries.length, 'result')), search),
    table.element,
  );
}
