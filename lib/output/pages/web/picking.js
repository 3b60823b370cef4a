import {button, html} from './dom.js';

/** @param {Part} part */
function partWords({text}) {
  const [name, ...facts] = text.split('\n');
  return [html('code', {}, name), ' ', html('span', {class: 'hint'}, facts.join(' · '))];
}

/**
 * All the text of a part and of the roads out of it, for which the picture has no room.
 * @param {Part} part
 */
function captionText(part) {
  return html(
    'div',
    {tabindex: 0, role: 'group', 'aria-label': 'What is picked'},
    html('p', {}, partWords(part)),
    part.roadsOut.length > 0 &&
      html(
        'ul',
        {'aria-label': 'Roads out'},
        part.roadsOut.map((road) => html('li', {}, partWords(road))),
      ),
  );
}

/**
 * Makes one part and its roads stand out, or none.
 * @param {SVGElement} picture
 * @returns {(part: Part | null) => void}
 */
function spotlight(picture) {
  /** @type {SVGElement[]} */
  let lit = [];
  return (part) => {
    for (const element of lit) element.classList.remove('near');
    lit = part ? [part, ...part.roadsOut, ...part.roadsIn].flatMap(({drawn}) => drawn) : [];
    for (const element of lit) element.classList.add('near');
    picture.classList.toggle('pointed', part !== null && part.kind !== 'stage');
  };
}

/**
 * A part stays picked, with its text in a caption, until Escape or a click beside it.
 * @param {SVGElement} picture
 * @param {Part[]} parts
 * @param {() => void} dismiss Called when the user wants nothing picked.
 */
export function picking(picture, parts, dismiss) {
  const light = spotlight(picture);
  const caption = html('div', {class: 'caption', 'aria-live': 'polite'});
  const close = button('×', dismiss, {'aria-label': 'Pick nothing', title: 'Escape'});
  const onKey = (/** @type {KeyboardEvent} */ {key}) => key === 'Escape' && dismiss();
  /** @type {Part | null} */
  let picked = null;

  const pick = (/** @type {Part | null} */ part) => {
    picked = part;
    light(part);
    caption.replaceChildren(...(part ? [captionText(part), close] : []));
    if (part) addEventListener('keydown', onKey);
    else removeEventListener('keydown', onKey);
  };

  /** @type {Map<Element | null, Part>} */
  const owners = new Map(parts.flatMap((part) => part.drawn.map((element) => [element, part])));
  /** @param {EventTarget | null} target The inside of a stage counts as the background. */
  const partAt = (target) =>
    target instanceof Element && !target.matches('.stage rect')
      ? owners.get(target.closest('.node, .road, .label, .stage'))
      : undefined;
  picture.addEventListener('click', ({target}) => {
    const part = partAt(target);
    if (part) pick(part);
    else dismiss();
  });
  for (const part of parts.filter(({kind}) => kind === 'node')) {
    part.drawn[0].addEventListener('pointerenter', () => light(part));
    part.drawn[0].addEventListener('pointerleave', () => light(picked));
  }
  return {caption, pick};
}
