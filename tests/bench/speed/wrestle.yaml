# A wrestling takedown: mash to escape, or be pinned for a count of three.
scene: wrestle
actors: [player, wrestler]
vars:
  mash: trigger
  counter: trigger
  struggle: {start: 0, min: 0, max: 100}
  mash_gain: 6
  decay: 8
  slam_damage: 5
  held: false
  pin_count: {start: 0, min: 0, max: 3}
  escapes: {start: 0, min: 0, max: 3}
clips: {approach: 1.5, greet: 1, circle: 1, lunge: 0.6, hold: 0.8, lift: 1, slam: 0.7, pin: 1, roll: 0.9, shove: 0.9, thanks: 2}
tickets:
  start: {roads: intro}
stages:
  intro:
    requires: [player, wrestler]
    ignitions: [approach]
    phases:
      approach: {play: approach, roads: greet}
      greet: {play: greet}
    roads: {to: standing, when: current_phase == 'greet'}
  standing:
    ignitions: [circle]
    on_enter: [struggle = 0, counter = false]
    phases:
      circle: {play: circle, roads: {to: lunge, chance: 50%}}
      lunge:
        play: lunge
        roads:
          - {to: sidestep, when: counter, immediate: true}
          - grab
      sidestep: {play: roll, on_loop: escapes += 1, roads: circle}
      grab: {play: 0.3, on_enter: held = true}
    roads:
      - {to: outro, when: escapes == 3}
      - {to: clinch, when: held}
  clinch:
    ignitions: [hold]
    on_update: &mashing {when: mash, do: [struggle += mash_gain, mash = false]}
    phases:
      hold:
        play: hold
        on_loop: struggle -= decay
        roads: {to: lift, when: phase_loops >= 3}
      lift: {play: lift, roads: slam}
      slam: {play: slam, on_loop: integrity -= slam_damage}
    roads:
      - {to: release, when: struggle >= 60 and current_phase ~= 'slam', immediate: true}
      - {to: ground, when: current_phase == 'slam'}
  ground:
    ignitions: [scramble]
    on_enter: [pin_count = 0, struggle = 0]
    on_update: *mashing
    phases:
      scramble: {play: roll, roads: pin}
      pin: {play: pin, on_loop: [pin_count += 1, struggle -= decay]}
    roads:
      - {to: release, when: struggle >= 40, immediate: true, priority: 1}
      - {to: pinned, when: pin_count == 3, do: held = false}
  release:
    on_enter: [held = false, escapes += 1]
    phases:
      shove: {play: shove}
    roads:
      - {to: outro, when: escapes == 3, priority: 1}
      - standing
  outro:
    phases:
      thanks: {play: thanks}
    roads: won
depots: {won: , pinned: {on_enter: integrity = 0}}
scenarios:
  novice:
    timeline:
      group:
        - {repeat: forever, action: [{wait: "uniform(0.15, 0.45)"}, {do: fire mash}]}
        - {repeat: forever, action: [{wait: "uniform(2, 8)"}, {do: fire counter}]}
