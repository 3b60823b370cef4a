scene: an effect that ends the run is a way out
vars: {gives_up: {start: false, input: true}}
tickets: {start: {roads: fight}}
stages:
  fight:
    phases: {swing: }
    roads: [won, knocked_out, towel, worn_down]
  knocked_out:
    phases: {fall: {on_loop: integrity = 0}}
  towel:
    phases: {wait: {on_loop: {when: gives_up, do: interrupted = true}}}
  worn_down:
    phases: {reel: {on_loop: [integrity -= 6, integrity -= 6]}}
    requires: player
depots: {won: }
---
scene: harm that the game can heal is none
tickets: {start: {roads: fight}}
stages:
  fight:
    phases: {swing: }
    roads: [won, bruised]
  bruised:  # <- no-way-out
    phases: {limp: {on_loop: integrity -= 9}}
depots: {won: }
---
scene: a blow that only a smaller cast would not survive
actors: [player, rival]
tickets: {start: {roads: fight}}
stages:
  fight:
    phases: {swing: }
    roads: [won, bruised]
  bruised:  # <- softlock
    phases: {limp: {on_loop: integrity -= 12}}
depots: {won: }
---
scene: a door that jams in an endless scene
endless: true
vars: {use: trigger, jammed: false}
tickets: {start: {roads: door}}
stages:
  door:
    ignitions: shut
    phases:
      shut: {roads: {to: open, when: use and not jammed}}  # <- softlock
      open: {on_loop: {chance: 5%, do: jammed = true}, roads: shut}
---
scene: a last phase without roads is meant to go on
endless: true
tickets: {start: {roads: lamp}}
stages:
  lamp:
    ignitions: flicker
    phases:
      flicker: {roads: glow}
      glow:
---
scene: roads that are dead only behind a softlock
vars:
  distance: {start: 0, min: 0, max: 9}
  stamina: {start: 3, min: 0, max: 3}
  tired: {start: false, input: true}
tickets: {start: {roads: carry}}
stages:
  carry:
    phases: {walk: {on_loop: [distance += 1, stamina -= 1]}}
    roads:
      - {to: safe, when: distance >= 9, priority: 1}
      - {to: rest, when: stamina == 0 or tired}
  rest:  # <- softlock
    phases: {breathe: {on_loop: stamina += 0}}
    roads:
      - {to: carry, when: stamina >= 2}
      - {to: safe, when: distance >= 8, priority: 1}
depots: {safe: }
---
scene: a cast that can grow gets nobody out
vars: {line: 0, spool: 50}
tickets: {start: {roads: climb}}
stages:
  climb:  # <- softlock
    on_enter: line = 0
    phases: {pay_out: {on_loop: "line = min(line + current_speed * 9, spool)"}}
    roads:
      - {to: climb, chance: 10%, do: "spool = max(spool - 5, 30)"}
      - {to: home, when: line >= 40 and count(actor.type == 'child') >= 0}
depots: {home: }
scenarios: {outing: {each_loop: {chance: 10%, do: join child}}}
---
scene: nor do actors who come and go
actors: [dog, sheep]
vars: {strays: {start: 3, min: 0, max: 3}, ground: 0}
tickets: {start: {roads: hill}}
stages:
  hill:
    ignitions: search
    phases:
      search:  # <- softlock
        on_loop: ground += current_speed
        roads: [{to: lift, when: strays > 0}, {to: bolt, when: actor_count > 2}]
      lift: {on_loop: [join sheep, strays -= 1], roads: search}
      bolt: {on_enter: leave 3, roads: search}
    roads: {to: pen, when: actor_count >= 4 and ground >= 9}
depots: {pen: }
---
scene: the queues are empty at a loop's end
tickets: {start: {roads: floor}}
stages:
  floor:
    phases: {step: {on_loop: current_speed *= 0.5}}
    roads:
      - {to: bow, when: join_queue == 0}
      - {to: bow, when: cell_loops >= 3}  # <- dead-road
depots: {bow: }
scenarios: {crowd: {each_loop: join npc}}
