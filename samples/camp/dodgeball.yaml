# Duck before the wind-up is over.
include: [common/greeting.yaml, common/players.yaml]
params:
  window: 0.65s
  sting: 3
  throws: 8
vars:
  thrown: 0
stages:
  intro:
    phases:
      wave: {roads: court}
  court:
    ignitions: ready
    phases:
      ready:
        play: 1.5
        roads:
          - {to: outro, when: thrown >= throws, priority: 1}
          - wind_up
      wind_up:
        play: window
        on_enter: [cue = true, press = false, thrown += 1]
        on_exit: cue = false
        roads: [{to: duck, when: press, priority: 1}, hit]
      duck: {play: 0.5, roads: ready}
      hit: {play: 1, on_enter: integrity -= sting, roads: ready}
scenarios:
  novice: {expect: [crashed >= 25%, crashed <= 35%]}
  expert: {expect: crashed < 5%}
