import {card, html, withCode} from './dom.js';
import {clockText, indexAt} from './moments.js';

/** @param {RunEvent} event @returns {Child[]} */
function eventWords([, kind, subject, detail]) {
  const name = html('code', {}, subject);
  switch (kind) {
    case 'cell':
      return [`enters ${detail} `, name];
    case 'phase':
      return ['enters ', name, detail && `, ${detail}`];
    case 'faded':
      return ['the fade into ', name, ' ends'];
    case 'loop':
      return [`loop ${detail} of `, name, ' ends'];
    case 'look':
      return [name, ...withCode(` is ${detail}`)];
    case 'road':
      return ['takes ', name, detail && `, ${detail}`];
    case 'join':
      return [name, ' queues to join'];
    case 'leave':
      return [name, ' queues to leave'];
    case 'cast':
      return ['aboard now: ', name];
    case 'promise':
      return ['promise ', name, ...withCode(` is ${detail}`)];
    case 'wait':
      return [`the timeline ${detail} `, name];
    case 'measure':
      return ['measure ', name, ` ${detail}`];
    case 'end':
      return withCode(`${subject}: ${detail}`);
    default:
      return [name, ` ${detail}`];
  }
}

/**
 * What happened around the time shown. Only those events are in the document.
 * @param {ReplayData} replay
 * @param {(time: number) => void} seek
 * @returns {Panel}
 */
export function logPanel({events}, seek) {
  const AROUND = 100;
  const list = html('ol', {class: 'log', tabindex: 0, 'aria-label': 'Events'});
  let shown = -2;

  /** @param {number} index @param {number} now */
  const line = (index, now) => {
    const [time, kind, , , layer] = events[index];
    const tense = time === now ? 'now' : time > now ? 'later' : '';
    const isFirst = index === 0 || events[index - 1][0] !== time;
    const item = html(
      'li',
      {class: `event-${kind} ${tense}${isFirst ? ' first' : ''}`},
      html('span', {class: 'when'}, isFirst && clockText(time)),
      html('span', {}, layer && html('span', {class: 'whose'}, layer), eventWords(events[index])),
    );
    item.addEventListener('click', () => seek(time));
    return item;
  };

  return {
    element: card('Events', 'step to one to see why a road was or was not taken', list),
    show(time) {
      const last = indexAt(events, time);
      if (last === shown || last < 0) return;
      shown = last;
      const first = Math.max(last - AROUND, 0);
      const length = Math.min(last + AROUND, events.length) - first;
      const lines = Array.from({length}, (_, i) => line(first + i, events[last][0]));
      list.replaceChildren(...lines);
      const opening = lines.find((item) => item.matches('.now')) || lines[0];
      const bottom = lines[last - first].offsetTop + lines[last - first].offsetHeight;
      list.scrollTop = Math.min(
        opening.offsetTop,
        (opening.offsetTop + bottom - list.clientHeight) / 2,
      );
    },
  };
}
