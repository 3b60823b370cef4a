# Tug of war at the village fair: first to two ends, or whoever leads when the bell rings.
# fault: level-at-the-bell | softlock | with the ends level after the bell, the teams walk round for ever
#   - {to: pull, when: ours == theirs or time < bell}
#   + {to: pull, when: time < bell}
# fault: weak-breather | softlock | in the third end a winded team recovers only to 4, and needs 5 to take up the rope
#   - wind = min(wind + 2, 8)
#   + wind = min(wind + 2, 8 - 2 * (ours + theirs))
scene: tug_of_war
actors: [player, rival]
vars:
  rope: {start: 0, min: -12, max: 12}
  wind: {start: 10, min: 0, max: 10}
  ours: 0
  theirs: 0
  bell: 90
  heave: trigger
  last_heave: -5
tickets:
  fair: {roads: line_up}
stages:
  line_up:
    requires: [player, rival]
    ignitions: [chalk]
    phases:
      chalk: {play: 2, roads: take_strain}
      take_strain: {play: 1.5}
    roads: {to: pull, when: current_phase == 'take_strain'}
  pull:
    ignitions: [hold]
    on_enter: [rope = 0, heave = false]
    phases:
      hold:
        play: 1
        on_loop: [rope += current_speed * 2, "rope -= uniform(0.5, 1.7)"]
        roads:
          - {to: surge, when: heave and time - last_heave >= 5, immediate: true, priority: 1}
          - {to: slip, when: current_speed > 0.9, chance: 15%}
      surge:
        play: 1
        on_enter: last_heave = time
        on_loop: [rope += 2, wind -= 3]
        roads: [{to: winded, when: wind == 0, priority: 1}, hold]
      slip: {play: 1.5, on_loop: rope -= 3, roads: hold}
      winded:
        play: 2
        on_loop: {do: "wind = min(wind + 2, 8)"}
        roads: {to: regrip, when: wind >= 5}
      regrip: {play: 1, on_loop: rope -= 2, roads: hold}
    roads:
      - {to: break, when: rope >= 10, do: ours += 1}
      - {to: break, name: end_lost, when: rope <= -10, do: theirs += 1}
  break:
    ignitions: [drop_rope]
    phases:
      drop_rope: {play: 1, roads: drink}
      drink: {play: 3, on_loop: wind += 4}
    roads:
      - {to: cheer, when: ours > theirs and (ours == 2 or time >= bell), priority: 2}
      - {to: shake_hands, when: theirs > ours and (theirs == 2 or time >= bell), priority: 2}
      - {to: change_ends, when: current_phase == 'drink'}
  change_ends:
    phases:
      walk_round: {play: 4}
    roads:
      - {to: pull, when: ours == theirs or time < bell}
      - {to: break, when: ours ~= theirs and time >= bell}
  cheer:
    phases:
      lift_cup: {play: 3}
    roads: won
  shake_hands:
    phases:
      shake: {play: 2}
    roads: lost
depots: {won: , lost: }
scenarios:
  keen:
    each_loop: [{do: "current_speed = uniform(0.5, 1)"}, {chance: 25%, do: fire heave}]
