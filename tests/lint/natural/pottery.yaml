# Centre a lump of clay, pull up a pot, and fire it. Clay that slumps three times is spoilt.
# fault: damp-gap | softlock ?broken-promise | a pot that starts with a damp of 2 or less can dry to 0, and trimming wants it leather-hard
#   - {to: trim, when: damp <= 2}
#   + {to: trim, when: damp <= 2 and damp > 0}
# fault: vase-too-tall | dead-road | the walls give out after six pulls, which reach 24 at the most
#   - height >= 20, priority: 1}
#   + height >= 25, priority: 1}
# fault: peek-in-kiln | broken-promise | the kiln is opened while it is still above 100 degrees
#   - {to: unpack, when: kiln < 100}
#   + {to: unpack, when: kiln < 100 or phase_loops >= 4}
scene: pottery
actors: [potter]
vars:
  wobble: {start: 8, min: 0, max: 10}
  height: 0
  pulls: 0
  damp: {start: 6, min: 0, max: 8}
  slumps: 0
  kiln: {start: 20, min: 20, max: 1100}
  sponge: trigger
  cut_off: trigger
tickets:
  studio: {roads: centring}
stages:
  centring:
    ignitions: [slap_down]
    on_enter: [wobble = 8, height = 0, pulls = 0, damp = 6]
    phases:
      slap_down: {play: 1, roads: cone}
      cone: {play: 1.5, on_loop: wobble *= 1 - current_speed / 2, roads: press}
      press: {play: 1.5, on_loop: {do: "wobble += uniform(-0.5, 0.3)"}, roads: cone}
    roads: {to: throwing, when: wobble < 1}
  throwing:
    ignitions: [open_up]
    phases:
      open_up: {play: 2, roads: pull}
      pull:
        play: 2
        on_loop:
          - pulls += 1
          - height += 1 + current_speed * 3
          - damp -= 1
          - {when: damp < 2, do: wobble += current_speed * 5, else: wobble += current_speed}
        roads:
          - {to: slump, when: wobble > 7, priority: 2}
          - {to: rim, when: pulls >= 6 or (cut_off and height >= 8), priority: 1}
          - {to: wet, when: sponge}
      wet: {play: 1, on_loop: damp += 3, roads: pull}
      slump: {play: 2, on_enter: slumps += 1}
      rim: {play: 2}
    roads:
      - {to: spoilt, when: slumps == 3, priority: 1}
      - {to: centring, when: current_phase == 'slump'}
      - {to: shelf, when: current_phase == 'rim'}
  spoilt:
    phases: {sigh: {play: 2, on_loop: integrity = 0}}
  shelf:
    ignitions: [dry]
    phases:
      dry:
        play: 4
        on_loop: damp -= 2
        roads: {to: trim, when: damp <= 2}
      trim: {play: 3, roads: glaze}
      glaze: {play: 3}
    roads: {to: firing, when: current_phase == 'glaze'}
  firing:
    ignitions: [ramp]
    phases:
      ramp: {play: 2, on_loop: {do: "kiln += randint(120, 200)"}, roads: {to: cool, when: kiln >= 1000}}
      cool: {play: 3, on_loop: kiln *= 0.56, roads: {to: unpack, when: kiln < 100}}
      unpack: {play: 2}
    roads:
      - {to: vase, when: current_phase == 'unpack' and height >= 20, priority: 1}
      - {to: bowl, when: current_phase == 'unpack'}
depots: {vase: , bowl: }
scenarios:
  apprentice:
    each_loop: [{do: "current_speed = uniform(0.4, 1)"}, {chance: 15%, do: fire sponge}, {chance: 3%, do: fire cut_off}]
promises:
  no_burns: {never: at('firing/unpack') and kiln >= 100}
  shelved_is_fired: {after: at('shelf'), eventually: at('firing/cool')}
