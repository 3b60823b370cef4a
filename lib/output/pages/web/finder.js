import {button, html} from './dom.js';
import {matchCount, matcher, searchBox, searchForm} from './search.js';

/**
 * Those of that very name, then those with it in their name, then those with it in their text.
 * @param {Part[]} parts
 * @param {string} query
 */
function partsMatching(parts, query) {
  const [matches, wanted] = [matcher(query), searchForm(query)];
  /** @type {Part[][]} */
  const ranks = [[], [], []];
  for (const part of parts.filter(({text}) => matches(text))) {
    const name = searchForm(part.text.split('\n')[0]);
    const isIt = name === wanted || (name.endsWith(`/${wanted}`) && !name.includes('->'));
    ranks[isIt ? 0 : matches(name) ? 1 : 2].push(part);
  }
  return ranks.flat();
}

/**
 * A search that goes from match to match. With no text, it goes through the whole graph.
 * @param {Part[]} parts
 * @param {(part: Part | null) => void} show
 */
export function finder(parts, show) {
  const count = html('span', {class: 'hint', role: 'status'});
  let found = parts;
  let place = -1;

  /** @param {1 | -1} direction */
  const move = (direction) => {
    place = direction > 0 ? (place + 1) % found.length : (place > 0 ? place : found.length) - 1;
    count.textContent = matchCount(found[place] ? place + 1 : 0, found.length);
    show(found[place] || null);
  };
  const clear = () => {
    [box.value, count.textContent, found, place] = ['', '', parts, -1];
    show(null);
  };
  const box = searchBox('Find a phase or road', () => {
    if (!box.value) return clear();
    [found, place] = [partsMatching(parts, box.value), -1];
    move(1);
  });
  box.addEventListener('keydown', ({key, shiftKey, isComposing}) => {
    if (isComposing) return;
    if (key === 'Enter') move(shiftKey ? -1 : 1);
    if (key === 'Escape') clear();
  });
  const element = html(
    'div',
    {class: 'finder', role: 'search'},
    box,
    button('↑', () => move(-1), {'aria-label': 'Previous match', title: 'Shift+Enter'}),
    button('↓', () => move(1), {'aria-label': 'Next match', title: 'Enter'}),
    count,
  );
  return {element, clear};
}
