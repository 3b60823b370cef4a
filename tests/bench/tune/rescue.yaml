# Carry an injured hiker to the ambulance. Both have stamina; dropping the hiker costs integrity.
scene: rescue
actors: [player, hiker]
vars:
  distance: {start: 0, min: 0, max: 30}
  drop_damage: 14
  trip_chance: 0.3
  rest_gain: 3
  wants_rest: {start: false, input: true}
  carrying: false
actor_vars:
  stamina: {start: 10, min: 0, max: 10}
clips: {approach: 1.5, greet: 1, kneel: 1, lift: 1.4, lifted: 1.4, walk: 1, jog: 0.7, carried: 0.7, stumble: 0.8, drop: 1, set_down: 1.2, breathe: 2, bandage: 3, limp: 1.6, thanks: 2}
tickets:
  start: {roads: intro}
stages:
  intro:
    requires: [player, hiker]
    ignitions: [approach]
    phases:
      approach: {play: approach, roads: greet}
      greet: {play: greet}
    roads: {to: pick_up, when: current_phase == 'greet'}
  pick_up:
    ignitions: [kneel]
    phases:
      kneel: {play: kneel, roads: lift}
      lift:
        play: [lift, lifted]
        on_loop: ["actors[1].stamina -= 1", carrying = true]
    roads: {to: carry, when: carrying}
  carry:
    ignitions: [walk]
    phases:
      walk:
        play: [walk, carried]
        on_loop: [distance += 1, "actors[1].stamina -= 1"]
        roads:
          - {to: jog, when: current_speed > 0.6}
      jog:
        play: [jog, carried]
        on_loop: [distance += 3, "actors[1].stamina -= 2", "actors[2].stamina -= 2"]
        roads:
          - {to: walk, when: current_speed < 0.4}
          - {to: stumble, chance: trip_chance, priority: 1}
      stumble:
        play: stumble
        on_loop: integrity -= 2
        roads: walk
    roads:
      - {to: outro, when: distance >= 30, priority: 2, transition: set_down}
      - {to: dropped, when: "actors[1].stamina == 0", priority: 1}
      - {to: rest, when: wants_rest, transition: set_down}
  dropped:
    on_enter: [carrying = false, integrity -= drop_damage]
    phases:
      drop: {play: drop}
    roads: rest
  rest:
    on_enter: carrying = false
    ignitions: [breathe]
    phases:
      breathe:
        play: breathe
        on_loop: {each_actor: actor.stamina += rest_gain}
        roads: {to: bandage, when: "actors[2].stamina < 8"}
      bandage:
        play: bandage
        on_loop: actors[2].stamina += 4
        roads: breathe
    roads:
      - {to: pick_up, when: all(actor.stamina >= 8)}
      - {to: hobble, when: ["distance >= 26", "actors[2].stamina == 10"], priority: 1}
  hobble:
    phases:
      limp: {play: limp, on_loop: distance += 1}
    roads: {to: outro, when: distance >= 30}
  outro:
    phases:
      thanks: {play: thanks}
    roads: safe
depots: {safe: }
scenarios:
  novice:
    each_loop:
      - current_speed = uniform(0.2, 1)
      - wants_rest = false
      - {when: "actors[1].stamina <= 3", chance: 35%, do: wants_rest = true}
    expect: [crashed >= 25%, crashed <= 35%]
  expert:
    each_loop:
      - current_speed = uniform(0.5, 0.9)
      - wants_rest = false
      - {when: "actors[1].stamina <= 3", chance: 90%, do: wants_rest = true}
    expect: [crashed < 5%]
