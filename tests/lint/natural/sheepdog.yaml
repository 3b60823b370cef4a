# A shepherd's dog gathers stray sheep one by one, calms them and pens three at least.
# fault: calms-wrong-actor | softlock | lying down settles only the first sheep, so one that was startled behind it never calms
#   - on_loop: {each_actor: actor.fright -= 2}
#   + on_loop: {do: "actors[2].fright -= 2"}
# fault: hill-runs-empty | softlock | sheep that bolt are lost for good, until too few are left to pen
#   - on_enter: [leave 3, strays += 1]
#   + on_enter: [leave 3]
scene: sheepdog
actors: [dog, sheep]
vars:
  strays: {start: 4, min: 0, max: 4}
  ground: {start: 0, min: 0, max: 20}
  whistle: trigger
  lie_down: trigger
  allowed: 120
actor_vars:
  fright: {start: 0, min: 0, max: 6}
tickets:
  post: {roads: send_off}
stages:
  send_off:
    requires: [dog, sheep]
    phases:
      wait_at_heel: {play: 2}
    roads: {to: hill, when: whistle}
  hill:
    ignitions: [cast_wide]
    phases:
      cast_wide:
        play: 3
        roads: [{to: spot, when: strays > 0, chance: 60%, priority: 1}, sniff]
      sniff: {play: 1.5, roads: cast_wide}
      spot: {play: 1, roads: [{to: startle, when: current_speed > 0.8, priority: 1}, lift]}
      startle: {play: 1, on_loop: integrity -= 1, roads: cast_wide}
      lift: {play: 2, on_loop: [join sheep, strays -= 1], roads: cast_wide}
    roads:
      - to: drive
        when: count(actor.type == 'sheep') >= 3 and (whistle or strays == 0)
  drive:
    ignitions: [walk_up]
    on_enter: [ground = 0, {each_actor: actor.fright = 0}]
    phases:
      walk_up:
        play: 1.5
        on_loop:
          - ground += current_speed * 4
          - each_actor: {when: actor.type == 'sheep' and current_speed > 0.6, chance: 50%, do: actor.fright += 2}
        roads:
          - {to: bolt, when: any(actor.fright == 6), priority: 2}
          - {to: down, when: lie_down, immediate: true}
      down:
        play: 2
        on_loop: {each_actor: actor.fright -= 2}
        roads: {to: walk_up, when: all(actor.fright == 0)}
      bolt:
        play: 2
        on_enter: [leave 3, strays += 1]
    roads:
      - {to: hill, when: current_phase == 'bolt', priority: 1}
      - {to: pen, when: ground >= 20 and all(actor.fright <= 2)}
  pen:
    ignitions: [open_gate]
    phases:
      open_gate: {play: 2, roads: press}
      press: {play: 1.5, roads: {to: shut_gate, when: phase_loops >= actor_count - 1}}
      shut_gate: {play: 1}
    roads:
      - {to: rosette, when: current_phase == 'shut_gate' and actor_count == 6 and time <= allowed, priority: 1}
      - {to: penned, when: current_phase == 'shut_gate'}
depots: {rosette: , penned: }
scenarios:
  trial:
    each_loop:
      - current_speed = uniform(0.3, 0.85)
      - {chance: 8%, do: fire whistle}
      - {when: any(actor.fright >= 4), chance: 70%, do: fire lie_down}
