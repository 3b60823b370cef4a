import {button, card, counted, html, withCode} from './dom.js';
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
 * What happened around the time shown. Other events enter the document when asked for.
 * @param {ReplayData} replay
 * @param {(time: number) => void} seek
 * @returns {Panel}
 */
export function logPanel({events}, seek) {
  const AROUND = 100;
  const MORE = 500;
  const list = html('ol');
  let shown = -2;
  let [first, end] = [0, 0];

  /** @param {number} index */
  const line = (index) => {
    const now = events[shown][0];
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

  /** @param {number} from @param {number} to */
  const fill = (from, to) => {
    [first, end] = [Math.max(from, 0), Math.min(to, events.length)];
    const lines = Array.from({length: end - first}, (_, i) => line(first + i));
    list.replaceChildren(...lines);
    earlier.hidden = first === 0;
    earlier.textContent = `Show more of ${counted(first, 'earlier event')}`;
    later.hidden = end === events.length;
    later.textContent = `Show more of ${counted(events.length - end, 'later event')}`;
    return lines;
  };
  const showEarlier = () => {
    const fromBottom = log.scrollHeight - log.scrollTop;
    fill(first - MORE, end);
    log.scrollTop = log.scrollHeight - fromBottom;
  };
  const earlier = button('', showEarlier, {class: 'more', hidden: true});
  const later = button('', () => fill(first, end + MORE), {class: 'more', hidden: true});
  const log = html(
    'div',
    {class: 'log', tabindex: 0, role: 'group', 'aria-label': 'Events'},
    earlier,
    list,
    later,
  );

  return {
    element: card(
      counted(events.length, 'event'),
      'step to one to see why a road was or was not taken',
      log,
    ),
    show(time) {
      const last = indexAt(events, time);
      if (last === shown || last < 0) return;
      shown = last;
      const lines = fill(last - AROUND, last + AROUND);
      const opening = lines.find((item) => item.matches('.now')) || lines[0];
      const bottom = lines[last - first].offsetTop + lines[last - first].offsetHeight;
      // If the moment began before the list does, the button that says so must be in sight.
      const top = opening === lines[0] ? 0 : opening.offsetTop;
      log.scrollTop = Math.min(top, (top + bottom - log.clientHeight) / 2);
    },
  };
}
