import {html} from './dom.js';

/**
 * Without what differs between the spellings of a name: `Grapple / idle` is `grapple/idle`.
 * @param {string} text
 */
export function searchForm(text) {
  return text
    .normalize('NFKC')
    .toLowerCase()
    .replace(/`/g, '')
    .replace(/\s+/g, ' ')
    .replace(/ ?(\/|=|->) ?/g, '$1')
    .trim();
}

/**
 * @param {string} query Words, in any order.
 * @returns {(text: string) => boolean} Whether the text has them all.
 */
export function matcher(query) {
  // A road's target may be given without its stage.
  const words = searchForm(query).replace(/->/g, '-> ').split(' ');
  return (text) => {
    const form = searchForm(text);
    return words.every((word) => form.includes(word));
  };
}

/** @param {number} some @param {number} all */
export function matchCount(some, all) {
  return some === 0 ? 'No match' : `${some.toLocaleString('en')} of ${all.toLocaleString('en')}`;
}

/** @param {string} purpose @param {() => void} search Called whenever the text changes. */
export function searchBox(purpose, search) {
  const box = html('input', {
    type: 'search',
    placeholder: purpose,
    'aria-label': purpose,
    autocapitalize: 'none',
    spellcheck: 'false',
  });
  box.addEventListener('input', search);
  return box;
}
