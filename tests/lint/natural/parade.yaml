# A drum major leads a band down the high street; drummers fall in and drop out on the way.
# fault: lone-drummer-strands | may-strand | when a drummer of two drops out in the square, the solo wants cheers that the band may not have
#   - {to: solo, priority: 1}
#   + {to: solo, when: cheers >= 4, priority: 1}
# fault: off-the-beat | softlock | marking time goes by twos, so a band that halts on an odd beat never finds the bar
#   - on_loop: [beat += 1, "ragged *= 0.5"]
#   + on_loop: [beat += 2, "ragged *= 0.5"]
scene: parade
actors: [major, drummer, drummer]
vars:
  street: {start: 0, min: 0, max: 60}
  beat: 0
  ragged: {start: 0, min: 0, max: 10}
  cheers: 0
  toss: trigger
  last_toss: -8
tickets:
  muster: {roads: form_up}
stages:
  form_up:
    requires: [major, drummer, drummer]
    ignitions: [dress_ranks]
    phases:
      dress_ranks: {play: 3, roads: roll_off}
      roll_off: {play: 2}
    roads: {to: high_street, when: current_phase == 'roll_off'}
  high_street:
    ignitions: [march]
    phases:
      march:
        play: 1
        on_loop:
          - beat += 1
          - street += current_speed * 2
          - ragged += abs(current_speed - 0.6) * 2
        roads:
          - {to: mark_time, when: ragged >= 6, priority: 2}
          - {to: mace_toss, when: toss and beat % 4 == 0 and time - last_toss >= 8, priority: 1}
          - {to: fall_in, when: beat % 16 == 0 and actor_count < 4, chance: 50%}
      mark_time:
        play: 1
        on_loop: [beat += 1, "ragged *= 0.5"]
        roads: {to: march, when: beat % 4 == 0 and ragged < 2}
      mace_toss:
        play: 2
        on_enter: last_toss = time
        roads: [{to: catch, weight: 10 - ragged}, {to: drop, weight: 1 + ragged}]
      catch: {play: 1, on_loop: cheers += actor_count, roads: march}
      drop: {play: 2, on_loop: [ragged += 3, {when: actor_count > 2, chance: 50%, do: leave 3}], roads: march}
      fall_in: {play: 2, on_loop: join drummer, roads: march}
    roads:
      - {to: square, when: street >= 60 and current_phase == 'march', priority: 1}
      - {to: dismiss, when: street >= 60 and current_phase == 'march'}
  square:
    requires: [major, drummer, drummer]
    phases:
      salute: {play: 3, on_loop: {when: time > 80, chance: 25%, do: leave 3}}
    roads:
      - {to: solo, priority: 1}
      - {to: dismiss, when: actor_count == 3 and phase_loops >= 2}
  solo:
    requires: [major, drummer]
    phases:
      drum_solo: {play: 4, on_loop: cheers += 2}
    roads: dismiss
  dismiss:
    phases:
      fall_out: {play: 2}
    roads: [{to: encore, when: cheers >= 10, priority: 1}, tea]
depots: {encore: , tea: }
scenarios:
  gala:
    each_loop: [{do: "current_speed = uniform(0.3, 0.9)"}, {chance: 15%, do: fire toss}]
