# Row a passenger across a river against the current, bailing on the way, before the tide turns.
# fault: bailer-lost | softlock | with the bailer lost, hands take out no more than seeps in
#   - else: water -= 2}
#   + else: water -= 1}
# fault: tow-before-tide | softlock | the launch only tows before the tide turns, and after it a boat in the reeds cannot pole free
#   - {to: towed, when: hail and current_phase == 'wave'}
#   + {to: towed, when: hail and current_phase == 'wave' and time < tide_turns}
scene: rowing_ferry
actors: [rower, passenger]
vars:
  across: {start: 0, min: 0, max: 40}
  drift: 0
  water: {start: 0, min: 0, max: 12}
  has_bailer: true
  tide_turns: 70
  bail: trigger
  hail: trigger
tickets:
  slipway:
    roads:
      - {to: boarding, when: current_speed < 0.5}
      - {to: boarding, name: in_a_hurry, when: current_speed >= 0.5, do: water = 2}
stages:
  boarding:
    requires: [rower, passenger]
    ignitions: [steady]
    phases:
      steady: {play: 2, roads: step_in}
      step_in: {play: 2, roads: push_off}
      push_off: {play: 1.5}
    roads: {to: river, when: current_phase == 'push_off'}
  river:
    ignitions: [catch]
    phases:
      catch: {play: 0.5, roads: [{to: crab, when: current_speed > 0.85, chance: 20%, priority: 1}, drive]}
      drive:
        play: 1
        on_loop:
          - across += current_speed * 3
          - {when: time < tide_turns, do: drift += 1 - current_speed * 2, else: drift += 1.5 - current_speed * 2}
        roads: feather
      feather: {play: 1, on_loop: {chance: 30%, do: water += 1}, roads: catch}
      crab: {play: 2, on_loop: [water += 3, integrity -= 1], roads: catch}
    roads:
      - {to: jetty, when: across >= 40, priority: 2}
      - {to: reeds, when: drift >= 12, priority: 1}
      - {to: bailing, when: water >= 9 or (bail and water >= 4)}
  bailing:
    ignitions: [ship_oars]
    phases:
      ship_oars: {play: 1, roads: scoop}
      scoop:
        play: 1.5
        on_loop:
          - water += 1
          - {when: has_bailer, do: water -= 4, else: water -= 2}
        roads: {to: lose_bailer, when: has_bailer, chance: 10%}
      lose_bailer: {play: 1, on_enter: has_bailer = false, roads: scoop}
    roads: {to: river, when: water <= 2, do: drift += 2}
  reeds:
    ignitions: [pole]
    phases:
      pole:
        play: 2
        on_loop: {when: time < tide_turns, do: "drift -= uniform(0, 3)"}
        roads: {to: wave, when: phase_loops >= 4}
      wave: {play: 2, roads: pole}
    roads:
      - {to: river, when: drift <= 6, priority: 1}
      - {to: towed, when: hail and current_phase == 'wave'}
  jetty:
    ignitions: [glide]
    phases:
      glide: {play: 2, roads: [{to: walk_back, when: abs(drift) > 5, priority: 1}, tie_up]}
      walk_back: {play: 2, on_loop: drift *= 0.5, roads: {to: tie_up, when: abs(drift) <= 2}}
      tie_up: {play: 2}
    roads: {to: landed, when: current_phase == 'tie_up'}
depots: {landed: , towed: }
scenarios:
  old_hand:
    each_loop: [{do: "current_speed = uniform(0.5, 0.9)"}, {chance: 10%, do: fire bail}]
  beginner:
    each_loop: [{do: "current_speed = uniform(0, 0.7)"}, {chance: 5%, do: fire hail}]
