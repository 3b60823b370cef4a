# A clockwork golem in three stages. After 105 s it is enraged and hits twice as hard.
scene: boss
actors: [player, golem]
integrity_per_actor: 15
vars:
  hp: {start: 60, min: 0, max: 60}
  dodge: trigger
  attack: trigger
  enraged: false
  enrage_at: 105
  boss_damage: 3
  player_damage: 3
  shield: {start: 0, min: 0, max: 3}
  hits_taken: 0
clips: {approach: 1.5, greet: 1, idle: 1.5, windup: 1, swing: 0.5, miss: 0.5, recover: 2, roar: 3, summon: 2, beam: 1.5, spin: 1, thanks: 2}
tickets:
  start: {roads: intro}
stages:
  intro:
    requires: [player, golem]
    ignitions: [approach]
    phases:
      approach: {play: approach, roads: greet}
      greet: {play: greet}
    roads: {to: one, when: current_phase == 'greet'}
  one:
    ignitions: [idle]
    on_update: &enrage {when: time >= enrage_at, do: enraged = true}
    phases:
      idle: {play: idle, roads: windup}
      windup: &windup
        play: windup
        on_enter: dodge = false
        roads:
          - {to: miss, when: dodge, priority: 1}
          - hit
      hit: &hit
        play: swing
        on_enter:
          - hits_taken += 1
          - {when: enraged, do: integrity -= boss_damage * 2, else: integrity -= boss_damage}
        roads: recover
      miss: &miss {play: miss, roads: recover}
      recover: &recover
        play: recover
        on_loop: {when: attack, do: [hp -= player_damage, attack = false]}
        roads: idle
    roads: {to: two, when: hp <= 40, transition: roar}
  two:
    ignitions: [summon]
    on_update: *enrage
    phases:
      summon: {play: summon, on_loop: shield = 2, roads: idle}
      idle:
        play: idle
        roads: [{to: windup, weight: 2}, {to: charge}]
      windup: *windup
      charge:
        play: beam
        on_enter: dodge = false
        roads:
          - {to: miss, when: dodge, priority: 1}
          - hit
      hit: *hit
      miss: *miss
      recover:
        <<: *recover
        on_loop:
          when: attack
          do:
            - {when: shield > 0, do: shield -= 1, else: hp -= player_damage}
            - attack = false
    roads: {to: three, when: hp <= 20 and shield == 0, transition: roar}
  three:
    ignitions: [idle]
    on_update: *enrage
    phases:
      idle:
        play: idle
        speed: 2
        roads: [{to: frenzy, when: enraged, priority: 1}, windup]
      windup: {<<: *windup, speed: 1.5}
      frenzy: {play: spin, roads: {to: windup, when: phase_loops >= 2}}
      hit: *hit
      miss: *miss
      recover: *recover
    roads: {to: outro, when: hp == 0}
  outro:
    phases:
      thanks: {play: thanks}
    roads: victory
depots: {victory: }
scenarios:
  novice:
    timeline:
      group:
        - {repeat: forever, action: [{wait: "uniform(0.4, 2)"}, {do: fire dodge}]}
        - {repeat: forever, action: [{wait: "uniform(1, 6)"}, {do: fire attack}]}
