# Cast, wait, strike in time, then reel without snapping the line.
scene: fishing
vars:
  strike: trigger
  bait: {start: 3, min: 0, max: 3}
  fish: {start: 0, min: 0, max: 2}   # 0 perch, 1 trout, 2 pike
  line: {start: 20, min: 0, max: 30}
  tension: {start: 0, min: 0, max: 10}
  strain: 5
  caught: {start: 0, min: 0, max: 3}
clips: {approach: 1.5, greet: 1, bait: 2, cast: 1.2, wait: 2, nibble: 0.6, bite: 0.8, reel: 0.5, run: 1, leap: 1.2, tire: 1.5, net: 2, thanks: 2}
tickets:
  start: {roads: intro}
stages:
  intro:
    ignitions: [approach]
    phases:
      approach: {play: approach, roads: greet}
      greet: {play: greet}
    roads: {to: bank, when: current_phase == 'greet'}
  bank:
    ignitions: [bait]
    phases:
      bait: {play: bait, on_enter: bait -= 1, roads: cast}
      cast: {play: cast, on_loop: "line = randint(12, 20)", roads: wait}
      wait: {play: wait, roads: [{to: nibble, chance: 30%}, {to: bite, chance: 20%}]}
      nibble: {play: nibble, roads: [wait, bite]}
      bite:
        play: bite
        on_enter: [strike = false, "fish = randint(0, 2)"]
        roads: missed
      missed: {play: 1, roads: {to: bait, when: bait > 0}}
    roads:
      - {to: fight, when: current_phase == 'bite' and strike, immediate: true}
      - {to: outro, when: current_phase == 'missed' and bait == 0}
  fight:
    ignitions: [reel]
    on_enter: tension = 0
    on_loop: {when: tension >= 9, do: integrity -= strain}
    phases:
      reel:
        play: reel
        on_loop: [line -= current_speed * 3, tension += current_speed * 2 - 1]
        roads: {to: run, chance: 0.1 + fish * 0.1}
      run:
        play: run
        on_loop: [line += 1 + fish, tension += current_speed * 4]
        roads: [tire, {to: leap, when: fish == 2}]
      leap: {play: leap, on_loop: tension += 2, roads: tire}
      tire: {play: tire, on_loop: tension -= 3, roads: reel}
    roads:
      - {to: landing, when: line <= 0}
      - {to: outro, when: line >= 30}
  landing:
    phases:
      net: {play: net, on_loop: caught += 1}
    roads:
      - {to: bank, when: bait > 0}
      - {to: outro, when: bait == 0}
  outro:
    phases:
      thanks: {play: thanks}
    roads:
      - {to: trophy, when: caught == 3, priority: 2}
      - {to: supper, when: caught > 0, priority: 1}
      - empty_handed
depots: {trophy: , supper: , empty_handed: }
scenarios:
  novice:
    each_loop: current_speed = uniform(0.6, 1)
    timeline: {repeat: forever, action: [{wait: "uniform(0.5, 2)"}, {do: fire strike}]}
