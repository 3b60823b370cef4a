/** In pixels: a finger that has moved less may still be tapping. */
const TOUCH_SLACK = 8;

/**
 * Follows a press or a drag across an element. A finger counts only once it has tapped or gone
 * sideways, since it may be about to scroll the page.
 * @param {HTMLElement} element
 * @param {(part: number) => void} scrub Takes a part of the element's width.
 */
export function followScrubbing(element, scrub) {
  /** @type {'none' | 'undecided' | 'scrub'} */
  let gesture = 'none';
  let start = [0, 0];
  const follow = (/** @type {PointerEvent} */ {clientX}) => {
    const {left, width} = element.getBoundingClientRect();
    scrub((clientX - left) / width);
  };
  element.addEventListener('pointerdown', (event) => {
    if (event.button !== 0) return;
    element.setPointerCapture(event.pointerId);
    start = [event.clientX, event.clientY];
    gesture = event.pointerType === 'mouse' ? 'scrub' : 'undecided';
    if (gesture === 'scrub') follow(event);
  });
  element.addEventListener('pointermove', (event) => {
    const [across, down] = [Math.abs(event.clientX - start[0]), Math.abs(event.clientY - start[1])];
    if (gesture === 'undecided' && Math.max(across, down) > TOUCH_SLACK)
      gesture = across > down ? 'scrub' : 'none';
    if (gesture === 'scrub') follow(event);
  });
  element.addEventListener('pointerup', (event) => {
    if (gesture === 'undecided') follow(event);
    gesture = 'none';
  });
  element.addEventListener('pointercancel', () => (gesture = 'none'));
}
