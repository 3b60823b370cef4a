import {button, html, onWidth} from './dom.js';

const LEGIBLE_SCALE = 0.62;
const CLOSE_SCALE = 0.8;
const LARGEST_FIT = 1.1;

/**
 * Lets the mouse drag a picture about; touch and keys scroll it anyway.
 * @param {HTMLElement} pane
 */
function makeDraggable(pane) {
  const LEAST_DRAG = 4;
  let isHeld = false;
  let dragged = 0;
  pane.addEventListener('pointerdown', ({pointerType, target}) => {
    isHeld = pointerType === 'mouse' && target !== pane;
    dragged = 0;
  });
  pane.addEventListener('pointermove', ({buttons, movementX, movementY}) => {
    isHeld = isHeld && buttons === 1;
    if (!isHeld) return;
    dragged += Math.hypot(movementX, movementY);
    pane.scrollBy(-movementX, -movementY);
  });
  // The end of a drag picks nothing.
  pane.addEventListener('click', (event) => dragged > LEAST_DRAG && event.stopPropagation(), true);
}

/**
 * A pane in which a picture can be zoomed and moved about.
 * @param {SVGSVGElement} picture
 * @param {Point} size
 * @param {Point} start What to show first, if not all of it fits.
 * @param {() => void} onFit
 */
export function viewer(picture, size, start, onFit) {
  const pane = html(
    'div',
    {class: 'pane', tabindex: 0, role: 'group', 'aria-label': 'Graph'},
    picture,
  );
  let scale = 0;
  let zoomedByHand = false;

  const fit = () => {
    const height = parseFloat(getComputedStyle(pane).maxHeight) || Infinity;
    return Math.min((pane.offsetWidth - 2) / size[0], (height - 2) / size[1], LARGEST_FIT);
  };
  /** @param {Point} point */
  const centre = ([x, y]) =>
    pane.scrollTo(x * scale - pane.clientWidth / 2, y * scale - pane.clientHeight / 2);
  /** @param {number} wanted @param {Point} about */
  const zoomTo = (wanted, about) => {
    scale = Math.min(Math.max(wanted, fit()), 2.5);
    picture.setAttribute('width', String(Math.floor(size[0] * scale)));
    picture.setAttribute('height', String(Math.floor(size[1] * scale)));
    pane.classList.toggle('movable', scale > fit());
    centre(about);
  };
  /** @param {number} factor */
  const zoom = (factor) => {
    zoomedByHand = true;
    const x = pane.scrollLeft + Math.min(pane.clientWidth, size[0] * scale) / 2;
    zoomTo(scale * factor, [x / scale, (pane.scrollTop + pane.clientHeight / 2) / scale]);
  };

  onWidth(pane, () => zoomedByHand || zoomTo(fit() >= LEGIBLE_SCALE ? fit() : CLOSE_SCALE, start));
  makeDraggable(pane);

  const controls = html(
    'div',
    {class: 'zoom', role: 'group', 'aria-label': 'Zoom'},
    button('−', () => zoom(1 / 1.5), {'aria-label': 'Zoom out'}),
    button('Fit', () => {
      onFit();
      zoom(0);
    }),
    button('+', () => zoom(1.5), {'aria-label': 'Zoom in'}),
  );

  /**
   * Scrolls only if the point is near an edge or out of sight.
   * @param {Point} point
   */
  const reveal = (point) => {
    const x = (point[0] * scale - pane.scrollLeft) / pane.clientWidth;
    const y = (point[1] * scale - pane.scrollTop) / pane.clientHeight;
    if (Math.min(x, y) < 0.1 || Math.max(x, y) > 0.9) centre(point);
    start = point;
  };
  const closeUp = (/** @type {Point} */ point) =>
    zoomTo(scale < LEGIBLE_SCALE ? CLOSE_SCALE : scale, (start = point));
  return {pane, controls, reveal, closeUp};
}
