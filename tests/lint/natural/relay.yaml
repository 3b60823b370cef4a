# Four runners carry a baton round the track against a rival club.
# fault: dead-heat | softlock | a dead heat is neither won nor lost
#   - {to: second_place, when: margin <= 0
#   + {to: second_place, when: margin < 0
# fault: record-out-of-reach | dead-road | four legs and three changes cannot be run in 33 s
#   - record: 42
#   + record: 33
scene: relay
actors: [runner, runner, runner, runner]
vars:
  leg: {start: 1, min: 1, max: 4}
  metres: 0
  rival: 0
  margin: 0
  gun_at: 0
  finish_time: 0
  record: 42
  false_starts: 0
  go: trigger
  hand: trigger
actor_vars:
  puff: {start: 6, min: 0, max: 6}
tickets:
  call_room: {roads: blocks}
stages:
  blocks:
    requires: [runner, runner, runner, runner]
    ignitions: [marks]
    phases:
      marks: {play: 2, on_exit: go = false, roads: set}
      set:
        play: 1.5
        roads: [{to: recall, when: go, immediate: true, priority: 1}, gun]
      recall: {play: 3, on_enter: false_starts += 1, roads: marks}
      gun: {play: 0.5, on_enter: gun_at = time}
    roads:
      - {to: disqualified, when: false_starts >= 2, priority: 1}
      - {to: track, when: current_phase == 'gun'}
  track:
    ignitions: [stride]
    on_loop: {do: "rival += randint(8, 11)"}
    phases:
      stride:
        play: 1
        on_loop: metres += 9
        roads: {to: sprint, when: "current_speed > 0.7 and actors[leg].puff > 0"}
      sprint:
        play: 1
        on_loop: [metres += 12, "actors[leg].puff -= 1"]
        roads:
          - {to: tie_up, when: "actors[leg].puff == 0", priority: 1}
          - {to: stride, when: current_speed < 0.5}
      tie_up: {play: 1, on_loop: metres += 7}
    roads:
      - {to: change, when: leg < 4 and metres >= leg * 100 - 10}
      - {to: finish, when: leg == 4 and metres >= 400, do: [margin = metres - rival, finish_time = time - gun_at]}
  change:
    ignitions: [reach]
    on_enter: hand = false
    on_loop: rival += 5
    phases:
      reach:
        play: 0.5
        on_loop: metres += 4
        roads: [{to: pass, when: hand, priority: 1}, {to: fumble, when: phase_loops >= 4}]
      fumble: {play: 0.5, roads: {to: pass, chance: 40%}}
      pass: {play: 0.5, on_loop: [metres += 4, leg += 1]}
    roads: {to: track, when: current_phase == 'pass'}
  finish:
    ignitions: [dip]
    phases:
      dip: {play: 0.5, roads: watch_board}
      watch_board: {play: 2}
    roads:
      - {to: club_record, when: margin > 0 and finish_time < record and cell_loops >= 2, priority: 1}
      - {to: first_place, when: margin > 0 and cell_loops >= 2}
      - {to: second_place, when: margin <= 0 and cell_loops >= 2}
depots: {club_record: , first_place: , second_place: , disqualified: }
scenarios:
  club_night:
    each_loop: [{do: "current_speed = uniform(0.3, 1)"}, {chance: 60%, do: fire hand}]
    timeline: [{wait: "uniform(3.3, 5)"}, {do: fire go}]
