import {boxesPanel} from './boxes.js';
import {busPanel} from './bus.js';
import {button, card, commandLine, counted, html, icon, masthead, notice, pageData} from './dom.js';
import {premisesList, undrivenBanner, withCode, withRoomFor} from './dom.js';
import {listenToKeys} from './keys.js';
import {logPanel} from './log.js';
import {machinesPanel} from './machines.js';
import {clockText, indexAt, isFading, longestPlaceName, placeName} from './moments.js';
import {plotsPanel} from './plots.js';
import {followScrubbing} from './scrubbing.js';

/** The time shown, and whether it runs. */
class Player {
  /** @param {ReplayData} replay */
  constructor({length, events}) {
    this.length = length;
    this.events = events;
    this.time = 0;
    this.speed = 1;
    this.playing = false;
    this.frameRequest = 0;
    /** @type {Panel[]} */
    this.panels = [];
  }

  /** @param {number} time */
  show(time) {
    this.time = Math.min(Math.max(time, 0), this.length);
    for (const panel of this.panels) panel.show(this.time);
  }

  /**
   * Pauses there.
   * @param {number} time
   */
  seek(time) {
    this.playing = false;
    cancelAnimationFrame(this.frameRequest);
    this.show(time);
  }

  /**
   * To the next or the last time at which something happens.
   * @param {1 | -1} direction
   */
  step(direction) {
    const index =
      direction > 0 ? indexAt(this.events, this.time) + 1 : indexAt(this.events, this.time - 5e-7);
    this.seek(index < 0 ? 0 : index < this.events.length ? this.events[index][0] : this.length);
  }

  toggle() {
    if (this.playing) return this.seek(this.time);
    this.playing = true;
    let before = performance.now();
    const tick = () => {
      const now = performance.now();
      // A tab that was hidden goes on where it was.
      const time = this.time + (Math.min(now - before, 250) / 1000) * this.speed;
      before = now;
      if (time >= this.length) return this.seek(this.length);
      this.show(time);
      this.frameRequest = requestAnimationFrame(tick);
    };
    if (this.time >= this.length) this.time = 0;
    tick();
  }
}

/** @param {ReplayData} replay @param {number} time */
function whereabouts({graph, visits: [visits], length, cut, outcome}, time) {
  const visit = visits[indexAt(visits, time)];
  if (!visit) return outcome;
  const place = `${visit[1] === 'road' ? 'on' : 'in'} ${placeName(graph, visit)}`;
  if (time >= length && !cut) return `${outcome} ${place}`;
  return `${isFading(visit, time) ? 'fading ' : ''}${place}, ${counted(visit[4], 'loop')} done`;
}

/** @param {ReplayData} replay */
function longestWhereabouts({graph, visits: [visits]}) {
  const loops = visits.length > 0 ? visits[visits.length - 1][4] : 0;
  return `fading in ${longestPlaceName(graph, visits)}, ${counted(loops, 'loop')} done`;
}

/** @param {ReplayData} replay @param {Player} player @returns {Panel} */
function transport(replay, player) {
  const play = button(null, () => player.toggle(), {id: 'play', class: 'primary', title: 'Space'});
  const slider = html('input', {
    id: 'time',
    type: 'range',
    min: 0,
    max: replay.length,
    step: 'any',
    'aria-label': 'Time',
  });
  slider.addEventListener('input', () => player.seek(slider.valueAsNumber));
  // Left to itself, a slider jumps to a finger that only means to scroll the page.
  const track = html('div', {class: 'track'}, slider);
  followScrubbing(track, (part) => player.seek(replay.length * part));
  const speed = html(
    'select',
    {'aria-label': 'Speed'},
    [0.25, 0.5, 1, 2, 5, 20].map((value) =>
      html('option', {value, selected: value === 1}, `${value}×`),
    ),
  );
  speed.addEventListener('change', () => (player.speed = Number(speed.value)));
  const clock = html('b');
  const where = html('code', {id: 'where'});
  const element = html(
    'div',
    {class: 'transport', role: 'group', 'aria-label': 'Playback'},
    button(icon('back'), () => player.step(-1), {
      id: 'back',
      'aria-label': 'Step back',
      title: 'Step back (←)',
    }),
    play,
    button(icon('next'), () => player.step(1), {
      id: 'next',
      'aria-label': 'Step on',
      title: 'Step on (→)',
    }),
    track,
    html('span', {class: 'clock'}, clock, ` / ${clockText(replay.length)}`),
    speed,
    withRoomFor(longestWhereabouts(replay), where),
  );
  return {
    element,
    show(time) {
      const action = player.playing ? 'Pause' : 'Play';
      if (play.textContent !== action)
        play.replaceChildren(icon(player.playing ? 'pause' : 'play'), action);
      slider.valueAsNumber = time;
      clock.textContent = time.toFixed(2);
      where.textContent = whereabouts(replay, time);
      slider.setAttribute('aria-valuetext', `${clockText(time)}, ${where.textContent}`);
    },
  };
}

/** @param {ReplayData} replay */
function showReplay(replay) {
  const player = new Player(replay);
  const seek = (/** @type {number} */ time) => player.seek(time);
  player.panels = [
    transport(replay, player),
    machinesPanel(replay),
    busPanel(replay),
    boxesPanel(replay),
    logPanel(replay, seek),
    plotsPanel(replay, seek),
  ];
  const [controls, machines, bus, boxes, log, plots] = player.panels.map(({element}) => element);
  const tone = replay.outcome === 'fault' ? 'bad' : replay.trouble ? 'warn' : 'good';
  const isEndless = replay.outcome === 'timeout' && !replay.trouble;
  const heading = masthead(
    'replay',
    [replay.scene, html('span', {}, ` / ${replay.scenario}`)],
    [replay.file, replay.settings, replay.run],
  );
  const ending = html(
    'p',
    {class: `verdict ${tone}`},
    icon(tone),
    html(
      'span',
      {},
      html('b', {}, replay.outcome),
      isEndless && ', the healthy end of an endless scene',
      withCode(`: ${replay.story}`),
    ),
  );
  document.body.append(
    html(
      'main',
      {class: 'stack replay'},
      html('div', {class: 'opening'}, heading, ending),
      replay.undriven && undrivenBanner(replay.undriven),
      premisesList(replay.premises),
      replay.cut && notice(replay.cut),
      controls,
      machines,
      bus,
      html('div', {class: 'cards'}, boxes, log),
      plots,
      card('Reproduce', 'as text', commandLine(replay.command)),
      html('p', {class: 'facts'}, 'Space plays and pauses; ← and → step from event to event.'),
    ),
  );
  listenToKeys(player);
  player.show(0);
}

showReplay(/** @type {ReplayData} */ (pageData()));
