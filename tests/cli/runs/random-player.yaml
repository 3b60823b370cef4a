# Every kind of input, value and aim that a random player has.
scene: yard
endless: true
actors: [guard, guard]
vars:
  late: {start: false, input: true}
  lean: {start: 0, input: true}
  pace: {start: 1, min: 0.5, max: 2.5, input: true}
  blend: {start: 1, input: true}
  aim: {start: 0, input: true}
  key: {start: 0, input: true, whole: true}
  alarm: trigger
  knock: trigger
  pressed: false
  limit: 4
actor_vars:
  armed: {start: false, input: true}
tickets:
  start: {roads: [{to: tower, when: late, priority: 1}, gate]}
from_any: {to: tower, when: alarm and not late}
stages:
  gate:
    ignitions: idle
    from_any: {to: startled, when: knock, immediate: true, fade: 0.2}
    roads: {to: tower, when: current_speed > 0.5, chance: 10%}
    phases:
      idle:
        roads:
          - {to: walk, when: lean > 0.1 or lean < -2.5, immediate: true}
          - {to: drill, when: any(actor.armed) and pressed}
      walk: {speed: pace, roads: {to: idle, when: abs(lean) < 0.1}}
      drill: {length: "clamp(blend, 0.5, 3)", on_enter: pressed = false, roads: idle}
      startled: {play: 0.4, roads: idle}
  tower:
    phases:
      watch: {on_loop: limit = 9 - limit}
    roads: {to: gate, when: aim > limit}
layers:
  lock:
    ignitions: shut
    phases:
      shut: {roads: {to: open, when: key != 2 and key != 4 and key != 6 and key != 8 and key != 10}}
      open: {roads: {to: shut, when: key == 12 or key == 14 or key == 16, immediate: true}}
  lamp:
    ignitions: dark
    phases:
      dark: {roads: {to: lit, when: alarm, immediate: true}}
      lit: {play: 2, roads: dark}
scenarios:
  alone: {random_player: true}
  beside_a_script:
    random_player: true
    max_time: 40
    set: {late: false}
    timeline: {repeat: forever, action: [{wait: "uniform(1, 5)"}, {do: pressed = true}]}
