# Three batches of bread from a wood-fired oven, if possible before the shop opens.
# fault: woodshed-shuts | softlock | once the shop is open, a baker with no logs and a cool oven can fetch none
#   - {to: fetch_wood, when: fuel == 0 and logs == 0}
#   + {to: fetch_wood, when: fuel == 0 and logs == 0 and time < opens_at}
# fault: opens-too-early | dead-road | three batches take longer than 45 s
#   - opens_at: 150
#   + opens_at: 45
# fault: loads-cool-oven | broken-promise | an impatient baker can load below 180 degrees
#   - when: heat >= 200 and current_phase == 'bellows'
#   + when: heat >= 200 - batches * 15 and current_phase == 'bellows'
scene: bakery
actors: [baker]
vars:
  heat: {start: 20, min: 20, max: 260}
  fuel: {start: 0, min: 0, max: 4}
  logs: {start: 5, min: 0, max: 5}
  crust: 0
  batches: 0
  opens_at: 150
  peel: trigger
tickets:
  dawn: {roads: dough}
stages:
  dough:
    ignitions: [mix]
    phases:
      mix: {play: 3, roads: knead}
      knead: {play: 2, roads: {to: shape, when: phase_loops >= 3}}
      shape: {play: 2}
    roads: {to: firing, when: current_phase == 'shape'}
  firing:
    ignitions: [bellows]
    phases:
      bellows:
        play: 1.5
        on_loop:
          when: fuel > 0
          do: [heat += current_speed * 30 - 5, fuel -= 1]
          else: heat *= 0.95
        roads:
          - {to: stoke, when: fuel == 0 and logs > 0}
          - {to: fetch_wood, when: fuel == 0 and logs == 0}
      stoke: {play: 2, on_loop: [logs -= 1, fuel = 4], roads: bellows}
      fetch_wood: {play: 8, on_loop: [logs = 5, heat *= 0.8], roads: stoke}
    roads:
      - to: baking
        when: heat >= 200 and current_phase == 'bellows'
  baking:
    ignitions: [load]
    on_enter: [crust = 0, peel = false]
    phases:
      load: {play: 2, roads: watch}
      watch:
        play: 2
        on_loop: [crust += heat / 100, heat *= 0.96]
        roads:
          - {to: draw, when: peel and crust >= 7, immediate: true}
          - {to: burnt, when: crust > 13, priority: 1}
      draw: {play: 2, on_loop: batches += 1}
      burnt: {play: 3, on_enter: integrity -= 2, roads: scrape}
      scrape: {play: 4}
    roads:
      - {to: counter, when: batches >= 3, priority: 1}
      - {to: firing, when: current_phase == 'draw' or current_phase == 'scrape', do: heat -= 20}
  counter:
    phases:
      arrange: {play: 3}
    roads:
      - {to: on_time, when: time <= opens_at, priority: 1}
      - queue_outside
depots: {on_time: , queue_outside: }
scenarios:
  steady:
    each_loop: [{do: "current_speed = uniform(0.6, 1)"}, {chance: 45%, do: fire peel}]
  sleepy:
    each_loop: [{do: "current_speed = uniform(0.2, 0.8)"}, {chance: 20%, do: fire peel}]
promises:
  hot_oven: {never: at('baking/load') and heat < 180}
  wood_is_used: {after: at('firing/fetch_wood'), eventually: at('firing/stoke'), within: 9}
