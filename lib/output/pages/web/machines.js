import {html, styled, withRoomFor} from './dom.js';
import {indexAt, isFading, longestPlaceName, partPlayed, placeName} from './moments.js';

/**
 * Where each machine is, whatever part of the graph is in sight. Hidden if there is only the bus.
 * @param {ReplayData} replay
 * @returns {Panel}
 */
export function machinesPanel({graph, visits}) {
  const entries = ['bus', ...graph.layers].map((name, machine) => {
    const [place, remark] = [html('code'), html('small')];
    const title = html('span', {}, machine > 0 && 'layer ', html('b', {}, name), remark);
    const room = withRoomFor(longestPlaceName(graph, visits[machine]), place);
    return {item: html('li', {}, title, room, html('i')), place, remark};
  });
  return {
    element: html(
      'ul',
      {class: 'machines', 'aria-label': 'Machines', hidden: graph.layers.length === 0},
      entries.map(({item}) => item),
    ),
    show(time) {
      entries.forEach(({item, place, remark}, machine) => {
        const visit = visits[machine][indexAt(visits[machine], time)];
        place.textContent = visit ? placeName(graph, visit) : 'not started';
        remark.textContent = visit && isFading(visit, time) ? ' · fading in' : '';
        styled(item, {part: visit ? partPlayed(visit, time) : 0});
      });
    },
  };
}
