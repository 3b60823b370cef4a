import {extent, fitted, roundStep, shortNumber, ticks} from './axes.js';
import {card, html, styled, svg} from './dom.js';
import {indexAt} from './moments.js';

const STAGE_HEIGHT = 250;
const BOX_THICKNESS = 0.4;

/**
 * Actors share an anchor, so each is a little shorter than the one before.
 * @param {number} place
 */
function boxLength(place) {
  return 1 - 0.2 * (place % 4);
}

/**
 * The part of the plane in which every box stays, and the length of a box.
 * @param {Track[]} tracks
 */
function fieldOfView(tracks) {
  const keys = tracks.flatMap((track) => track.keys);
  const [xs, ys] = [extent(keys.map((key) => key[2])), extent(keys.map((key) => key[3]))];
  const unit = Math.max((xs[1] - xs[0]) / 6, (ys[1] - ys[0]) / 3, 1);
  for (const [, , x, y, rotation, scaleX, scaleY] of keys) {
    const [cos, sin] = [Math.cos((rotation * Math.PI) / 180), Math.sin((rotation * Math.PI) / 180)];
    for (const [along, side] of [
      [0, -0.5],
      [0, 0.5],
      [1, -0.5],
      [1, 0.5],
    ]) {
      const [u, v] = [along * scaleX * unit, side * BOX_THICKNESS * scaleY * unit];
      const [cornerX, cornerY] = [x + u * cos - v * sin, y + u * sin + v * cos];
      [xs[0], xs[1]] = [Math.min(xs[0], cornerX), Math.max(xs[1], cornerX)];
      [ys[0], ys[1]] = [Math.min(ys[0], cornerY), Math.max(ys[1], cornerY)];
    }
  }
  return {xs, ys, unit};
}

/** @param {Point} xs @param {Point} ys @param {number} step @param {number} scale */
function floorGrid(xs, ys, step, scale) {
  const lines = (/** @type {Point} */ range) => ticks(range, (range[1] - range[0]) / step);
  return [
    ...lines(xs).map((x) => svg('path', {class: 'grid', d: `M${x} ${ys[0]}V${ys[1]}`})),
    ...lines(ys).map((y) => svg('path', {class: 'grid', d: `M${xs[0]} ${y}H${xs[1]}`})),
    svg('circle', {class: 'origin', r: 3 / scale}),
  ];
}

/** @param {PoseKey} key */
function poseTransform([, , x, y, rotation, scaleX, scaleY]) {
  return `translate(${x} ${y}) rotate(${rotation}) scale(${scaleX} ${scaleY})`;
}

/** @param {number} length @param {number} unit @param {string} name */
function boxShape(length, unit, name) {
  const height = BOX_THICKNESS * unit;
  return svg('rect', {class: name, y: -height / 2, width: length * unit, height, rx: unit / 25});
}

/** @typedef {{id: number, track: Track, key: PoseKey}} Aboard */

/** @param {Track[]} tracks @param {ReturnType<typeof fieldOfView>} field @param {number} width */
function drawFloor(tracks, {xs, ys, unit}, width) {
  const scale = Math.min(
    (width - 40) / (xs[1] - xs[0]),
    (STAGE_HEIGHT - 40) / (ys[1] - ys[0]),
    150 / unit,
  );
  /** @type {(range: Point, pixels: number) => Point} */
  const widened = ([low, high], pixels) => [
    (low + high - pixels / scale) / 2,
    (low + high + pixels / scale) / 2,
  ];
  const [across, up] = [widened(xs, width), widened(ys, STAGE_HEIGHT)];
  const step = roundStep(28 / scale);
  const boxes = svg('g');
  const numbers = svg('g');
  const trail = (/** @type {Track} */ {keys}) =>
    svg('polyline', {
      class: 'trail',
      points: keys
        .filter((key, i) => i === 0 || key[2] !== keys[i - 1][2] || key[3] !== keys[i - 1][3])
        .map((key) => `${key[2]},${key[3]}`)
        .join(' '),
    });
  const picture = svg(
    'svg',
    {
      class: 'floor',
      width,
      height: STAGE_HEIGHT,
      role: 'img',
      'aria-label': 'The actors, drawn as boxes',
    },
    svg(
      'g',
      {transform: `scale(${scale} ${-scale}) translate(${-across[0]} ${-up[1]})`},
      floorGrid(across, up, step, scale),
      tracks.slice(0, 8).map(trail),
      svg('g', {transform: poseTransform(tracks[0].keys[0])}, boxShape(1, unit, 'ghost')),
      boxes,
    ),
    numbers,
    svg('text', {class: 'end', x: width - 8, y: STAGE_HEIGHT - 8}, `grid: ${shortNumber(step)}`),
  );

  /** @param {Aboard[]} aboard */
  const place = (aboard) => {
    boxes.replaceChildren(
      ...aboard.map(({id, key}, i) =>
        svg(
          'g',
          {class: `actor tone-${id % 6}`, 'data-actor': id + 1, transform: poseTransform(key)},
          boxShape(boxLength(i), unit, 'box'),
          svg('circle', {class: 'pivot', r: unit / 22}),
        ),
      ),
    );
    numbers.replaceChildren(
      ...aboard.slice(0, 12).map(({id, key: [, , x, y, rotation, scaleX]}, i) => {
        const reach = (boxLength(i) - (aboard.length > 1 ? 0.1 : 0.5)) * unit * scaleX;
        const angle = (rotation * Math.PI) / 180;
        return svg(
          'text',
          {
            class: 'badge middle',
            x: (x + reach * Math.cos(angle) - across[0]) * scale,
            y: (up[1] - y - reach * Math.sin(angle)) * scale + 4,
          },
          String(id + 1),
        );
      }),
    );
  };
  return {picture, place};
}

/** @param {Aboard} actor @param {string[]} clips */
function actorLine({id, track, key: [, clip, x, y, rotation, scaleX, scaleY]}, clips) {
  const brief = (/** @type {number} */ value) => shortNumber(Number(value.toFixed(2)));
  return html(
    'li',
    {},
    html('span', {class: `swatch tone-${id % 6}`}, String(id + 1)),
    html(
      'span',
      {class: 'who'},
      html('b', {}, track.type),
      clip >= 0 && [' ', html('code', {}, clips[clip])],
    ),
    html(
      'span',
      {class: 'hint pose'},
      `at ${brief(x)}, ${brief(y)} · ${brief(rotation)}°`,
      (scaleX !== 1 || scaleY !== 1) && ` · scale ${brief(scaleX)}, ${brief(scaleY)}`,
    ),
  );
}

/**
 * The actors as boxes. The poses come ready-made.
 * @param {ReplayData} replay
 * @returns {Panel}
 */
export function boxesPanel({tracks, clips}) {
  const field = fieldOfView(tracks);
  const list = styled(html('ul', {class: 'cast'}), {rows: Math.min(tracks.length, 4)});
  /** @type {Aboard[]} */
  let aboard = [];
  /** @type {ReturnType<typeof drawFloor> | undefined} */
  let floor;
  const chart = fitted((width) => {
    floor = drawFloor(tracks, field, width);
    floor.place(aboard);
    return floor.picture;
  });
  const moves = tracks.some(({keys}) =>
    keys.some((key) => key.some((value, i) => i > 1 && value !== keys[0][i])),
  );
  return {
    element: card(
      'Actors',
      moves ? 'as their clips move them' : 'no clip of this run moves them',
      chart,
      list,
    ),
    show(time) {
      const now = tracks
        .map((track, id) => ({id, track, key: track.keys[indexAt(track.keys, time)]}))
        .filter(({key, track}) => key && (track.leftAt === null || time + 1e-7 < track.leftAt));
      if (now.length === aboard.length && now.every(({key}, i) => key === aboard[i].key)) return;
      aboard = now;
      if (floor) floor.place(aboard);
      list.replaceChildren(...aboard.map((actor) => actorLine(actor, clips)));
    },
  };
}
