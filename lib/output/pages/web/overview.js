import {badness, concern, concernIcon, troubleRate} from './concern.js';
import {html, styled} from './dom.js';
import {toneOf} from './figures.js';
import {figureColumn, sortableTable} from './table.js';
import {entryName} from './verdict.js';

/** @typedef {import('./table.js').Column<Entry>} EntryColumn */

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

/**
 * It counts the checks with the worst verdict.
 * @returns {EntryColumn}
 */
function checksColumn() {
  const VERDICTS = ['passed', 'not judged', 'inconclusive', 'failed'];
  const rankOf = (/** @type {Check} */ {passed, inconclusive}) =>
    passed === null ? 1 : !passed ? 3 : inconclusive ? 2 : 0;
  const worst = (/** @type {Entry} */ {result}) => {
    const ranks = result.checks.map(rankOf);
    const rank = Math.max(0, ...ranks);
    return {rank, count: ranks.filter((other) => other === rank).length};
  };
  return {
    title: 'Checks',
    classes: 'number',
    key: (entry) => worst(entry).rank + 1 - 1 / (worst(entry).count + 1),
    cell: (entry) => {
      const {rank, count} = worst(entry);
      if (count === 0) return html('span', {class: 'nil'}, 'none');
      const text = `${count} ${VERDICTS[rank]}`;
      return rank === 3 ? html('b', {class: 'failed'}, text) : text;
    },
  };
}

/** @param {Entry[]} entries @returns {EntryColumn[]} */
function overviewColumns(entries) {
  const first = entries[0].group;
  /** @type {(title: string, figure: (entry: Entry) => Figure) => EntryColumn} */
  const column = figureColumn;
  return [
    {
      title: 'Status',
      classes: 'status',
      key: ({result}) => badness(result),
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
    ...(entries.some(({result}) => result.checks.length > 0) ? [checksColumn()] : []),
  ];
}

/** @param {Entry[]} entries */
export function overview(entries) {
  const MOST = 12;
  const textOf = (/** @type {Entry} */ entry) => `${entryName(entry)} ${entry.group.file}`;
  return html(
    'section',
    {class: 'card overview'},
    sortableTable('All results', overviewColumns(entries), entries, MOST, textOf),
  );
}
