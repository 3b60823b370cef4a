import {button, html, onWidth} from './dom.js';
import {matchCount, matcher, searchBox} from './search.js';

/**
 * @template Row
 * @typedef {object} Column
 * @property {string} title
 * @property {(row: Row) => Child | Child[]} cell
 * @property {(row: Row) => string | number} [key] What it sorts by, if it does.
 * @property {string} [classes]
 */

/**
 * A column of figures. An infinite one sorts as the greatest.
 * @template Row
 * @param {string} title
 * @param {(row: Row) => Figure} figure
 * @returns {Column<Row>}
 */
export function figureColumn(title, figure) {
  return {
    title,
    classes: 'number',
    key: (row) => (figure(row)[0] === null ? Number.MAX_VALUE : Number(figure(row)[0])),
    cell: (row) => html('span', {class: figure(row)[0] === 0 && 'nil'}, figure(row)[1]),
  };
}

const MORE_ROWS = 1000;
const MOST_UNFILTERED = 14;
const byName = new Intl.Collator('en', {numeric: true}).compare;

/**
 * Names rise and numbers fall.
 * @param {string | number} a
 * @param {string | number} b
 */
function naturalOrder(a, b) {
  return typeof a === 'string' ? byName(a, String(b)) : Number(b) - a;
}

/**
 * A table that sorts by a press on a heading, and shows its first `most` rows until asked for more.
 * Where its columns have no room side by side, each row becomes a few lines of labelled figures.
 * @template Row
 * @param {string} name
 * @param {Column<Row>[]} columns
 * @param {Row[]} rows
 * @param {number} most
 * @param {(row: Row) => string} [textOf] What a filter looks at. A long table then has one.
 */
export function sortableTable(name, columns, rows, most, textOf) {
  const body = html('tbody');
  const scroller = html('div', {class: 'scroller'});
  let sorted = rows;
  const filter = searchBox(`Filter ${name.toLowerCase()}`, () => fill());
  const count = html('span', {class: 'hint', role: 'status'});
  const more = button(
    '',
    () => {
      most += MORE_ROWS;
      fill();
    },
    {class: 'more'},
  );

  const arrange = () => {
    scroller.classList.remove('stacked');
    scroller.classList.toggle('stacked', scroller.scrollWidth > scroller.clientWidth);
  };
  const fill = () => {
    const matches = matcher(filter.value);
    const kept = textOf && filter.value ? sorted.filter((row) => matches(textOf(row))) : sorted;
    count.textContent = kept === sorted ? '' : matchCount(kept.length, rows.length);
    // A button for a row or two would take more room than they do.
    const shown = kept.length <= most + 2 ? kept : kept.slice(0, most);
    body.replaceChildren(
      ...shown.map((row) =>
        html(
          'tr',
          {},
          columns.map(({title, classes, cell}) =>
            html('td', {class: classes, 'data-title': title}, cell(row)),
          ),
        ),
      ),
    );
    more.hidden = shown.length === kept.length;
    const part = kept.length > most + MORE_ROWS ? 'more of' : 'all';
    more.textContent = `Show ${part} ${kept.length.toLocaleString('en')}`;
    arrange();
  };

  const headings = columns.map(({title, key, classes}) => {
    const heading = html('th', {scope: 'col', class: classes});
    let sign = -1;
    heading.append(
      !key || rows.length < 2
        ? title
        : button(title, () => {
            sign = heading.hasAttribute('aria-sort') ? -sign : 1;
            sorted = [...rows].sort((a, b) => sign * naturalOrder(key(a), key(b)));
            for (const other of headings) other.removeAttribute('aria-sort');
            const rises = (typeof key(rows[0]) === 'string') === sign > 0;
            heading.setAttribute('aria-sort', rises ? 'ascending' : 'descending');
            fill();
          }),
    );
    return heading;
  });

  fill();
  scroller.append(
    html('table', {'aria-label': name}, html('thead', {}, html('tr', {}, headings)), body),
  );
  onWidth(scroller, arrange);
  const hasFilter = textOf && rows.length > MOST_UNFILTERED;
  const head = hasFilter && html('div', {class: 'finder'}, filter, count);
  return html('div', {}, head, scroller, more);
}
