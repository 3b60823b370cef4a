# Fly a kite to the end of its line, loop it for the children, and bring it in before dusk.
# fault: knot-shortens-line | softlock | after a third tangle the line is too short to show off, and dusk is only noticed aloft
#   - on_loop: [tangles += 1, "spool = max(spool - 5, 40)"]
#   + on_loop: [tangles += 1, "spool = max(spool - 5, 30)"]
# fault: loop-cooldown | dead-road | with 20 s between loops, the fourth cannot come within the show's 40 beats
#   - time - last_loop >= 6
#   + time - last_loop >= 20
scene: kite
actors: [player]
vars:
  wind: {start: 4, min: 0, max: 10, input: true}
  line: {start: 0, min: 0, max: 50}
  spool: 50
  lift: {start: 0, min: 0, max: 20}
  tangles: {start: 0, min: 0, max: 5}
  loops: 0
  last_loop: 0
  flick: trigger
  dusk: 180
always: [line <= spool]
tickets:
  hilltop: {roads: ground}
stages:
  ground:
    ignitions: [lay_out]
    on_enter: [line = 0, lift = 0]
    phases:
      lay_out: {play: 2, roads: run}
      run:
        play: 1
        on_loop: [lift *= 0.7, lift += current_speed * 3 + wind / 5]
        roads: {to: pant, when: phase_loops >= 8}
      pant: {play: 3, on_enter: lift = 0, roads: run}
    roads: {to: climb, when: lift >= 7}
  climb:
    ignitions: [pay_out]
    phases:
      pay_out:
        play: 1.5
        on_loop: {do: "line = min(line + wind, spool)"}
        roads: {to: sag, when: wind < 2}
      sag:
        play: 1
        on_loop: line -= 3
        roads: [{to: pay_out, when: wind >= 2}, {to: dive, when: phase_loops >= 3 and wind < 2}]
      dive: {play: 1.5}
    roads:
      - {to: fallen, when: current_phase == 'dive', priority: 1}
      - {to: aloft, when: line >= 40}
  fallen:
    ignitions: [walk_over]
    on_enter: line = 0
    phases:
      walk_over: {play: 4, roads: [{to: untangle, weight: 2}, dust_off]}
      untangle:
        play: 5
        on_loop: [tangles += 1, "spool = max(spool - 5, 40)"]
        roads: dust_off
      dust_off: {play: 1}
    roads: {to: ground, when: current_phase == 'dust_off'}
  aloft:
    ignitions: [soar]
    phases:
      soar:
        play: 1
        roads:
          - to: loop
            when: [flick, wind >= 5, time - last_loop >= 6]
            immediate: true
      loop: {play: 2, on_enter: last_loop = time, on_loop: loops += 1, roads: soar}
    roads:
      - {to: applause, when: loops >= 4, priority: 1}
      - {to: reel_in, when: cell_loops >= 40 or time >= dusk}
  applause:
    phases: {bow: {play: 2}}
    roads: {to: reel_in, when: phase_loops >= count(actor.type == 'child')}
  reel_in:
    phases: {wind_up: {play: 1, on_loop: line -= 8}}
    roads: {to: home, when: line == 0}
depots: {home: }
scenarios:
  gusty:
    set: {current_speed: 0.8}
    each_loop: [{do: "wind = clamp(wind + uniform(-2, 2), 0, 10)"}, {chance: 20%, do: fire flick}]
  school_outing:
    set: {current_speed: 1, wind: 6}
    timeline: {repeat: 5, action: [{wait: "uniform(4, 10)"}, {do: [join child, fire flick]}]}
