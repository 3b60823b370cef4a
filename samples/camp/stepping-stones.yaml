# Jump before the stone sinks. There is a rest on the island, half-way.
include: [common/greeting.yaml, common/players.yaml]
params:
  sinks_in: 0.68s
  stones: 10
vars:
  crossed: 0
stages:
  intro:
    phases:
      wave: {roads: river}
  rest:
    roads: river
  river:
    ignitions: balance
    phases:
      balance:
        play: sinks_in
        on_enter: [cue = true, press = false]
        on_exit: [cue = false, crossed += 1]
        roads: [{to: jump, when: press, priority: 1}, splash]
      jump: {play: 0.5, roads: look}
      splash: {play: 2, on_enter: integrity -= 2.5, roads: look}
      look:
        play: 0.5
        roads:
          - {to: outro, when: crossed >= stones, priority: 2}
          - {to: rest, when: crossed == floor(stones / 2), priority: 1}
          - balance
scenarios:
  novice: {expect: crashed < 30%}
  expert: {expect: crashed < 1%}
