# A climber works up a crag on a rope, clipping bolts, while a partner belays.
# fault: waits-for-belayer | softlock | the climber waits on the belayer's arms, which a second fall tires for good
#   - when: "actors[1].arms >= 10"
#   + when: "actors[2].arms >= 10"
# fault: long-fall | always-broken | a fall from well above a bolt ends further below it than the rope allows
#   - height = max(bolt - (height - bolt), bolt - 2)
#   + height = bolt - (height - bolt)
# fault: unclipped-top | broken-promise | a lunge can reach the chains with the last bolt unclipped
#   - when: height >= 20 and bolt >= 16
#   + when: height >= 20 and bolt >= 12
scene: climbing_wall
actors: [climber, belayer]
integrity_per_actor: 12
vars:
  height: {start: 0, min: 0, max: 20}
  bolt: 0
  chalk: {start: 3, min: 0, max: 3}
  falls: {start: 0, min: 0, max: 5}
  lunge: trigger
  dip: trigger
actor_vars:
  arms: {start: 12, min: 0, max: 12}
always: [current_cell ~= 'rope' or height >= bolt - 2]
tickets:
  foot_of_crag: {roads: tie_in}
stages:
  tie_in:
    requires: [climber, belayer]
    ignitions: [knot]
    phases:
      knot: {play: 3, roads: check}
      check: {play: 2}
    roads: {to: face, when: current_phase == 'check'}
  face:
    ignitions: [reach]
    from_any: {to: clip, when: height >= bolt + 4}
    phases:
      reach:
        play: 1.5
        on_loop: [height += current_speed * 1.5, "actors[1].arms -= 1"]
        roads:
          - {to: leap, when: lunge, immediate: true, priority: 1}
          - {to: chalk_up, when: dip and chalk > 0}
      leap:
        play: 1
        on_loop: ["height += randint(1, 5)", "actors[1].arms -= 3"]
        roads: reach
      chalk_up: {play: 2, on_loop: [chalk -= 1, "actors[1].arms += 4"], roads: reach}
      clip: {play: 2, on_loop: bolt += 4, roads: reach}
    roads:
      - to: chains
        when: height >= 20 and bolt >= 16
        priority: 1
      - {to: rope, when: "actors[1].arms == 0"}
  rope:
    ignitions: [fall]
    on_enter:
      - falls += 1
      - height = max(bolt - (height - bolt), bolt - 2)
    phases:
      fall: {play: 0.8, on_loop: [integrity -= 3, "actors[2].arms -= 2"], roads: hang}
      hang:
        play: 3
        on_loop: "actors[1].arms += 2"
        roads: {to: swing_in, when: "actors[1].arms >= 10"}
      swing_in: {play: 1.5, on_loop: height = bolt}
    roads: {to: face, when: current_phase == 'swing_in'}
  chains:
    ignitions: [thread]
    phases:
      thread: {play: 3, roads: lower}
      lower: {play: 1, on_loop: height -= 4}
    roads:
      - {to: clean_ascent, when: height == 0 and falls == 0}
      - {to: topped_out, when: height == 0 and falls > 0}
depots: {clean_ascent: , topped_out: }
scenarios:
  weekend:
    each_loop:
      - current_speed = uniform(0.6, 1)
      - {chance: 8%, do: fire lunge}
      - {when: "actors[1].arms <= 5", chance: 60%, do: fire dip}
promises:
  protected: {never: at('chains') and bolt < 16}
  no_chalk_on_rope: {after: at('rope/fall'), never: at('face/chalk_up'), until: at('rope/swing_in')}
