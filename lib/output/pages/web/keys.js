/**
 * Whether the focused element has a use of its own for the key.
 * @param {Element} focused
 * @param {string} key
 */
function usesKey(focused, key) {
  return focused.matches(key === ' ' ? 'button, select' : 'input, select, .pane.movable');
}

/**
 * Space plays and the arrows step. A control keeps those keys if it was reached by keyboard, but
 * not if a click merely left the focus on it. A text box keeps them always.
 * @param {{toggle: () => void, step: (direction: 1 | -1) => void}} player
 */
export function listenToKeys(player) {
  /** @type {EventTarget[]} */
  let clicked = [];
  addEventListener('pointerdown', (event) => (clicked = event.composedPath()));
  addEventListener('keydown', (event) => {
    const {key, target} = event;
    if (key === 'Tab') clicked = [];
    if (![' ', 'ArrowLeft', 'ArrowRight'].includes(key) || !(target instanceof Element)) return;
    if (event.altKey || event.ctrlKey || event.metaKey || target.matches('[type=search]')) return;
    if (usesKey(target, key) && !clicked.includes(target)) return;
    event.preventDefault();
    if (key !== ' ') player.step(key === 'ArrowLeft' ? -1 : 1);
    else if (!event.repeat) player.toggle();
  });
}
