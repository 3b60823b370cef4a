# Conditions, priorities and counters.
scene: the bus crashes before integrity reads 0
tickets: {start: {roads: floor}}
stages:
  floor:
    phases: {hold: {on_loop: integrity -= 4}}
    roads:
      - {to: bow, when: cell_loops >= 2}
      - {to: fall, when: integrity <= 0}  # <- dead-road
depots: {bow: , fall: }
---
scene: a larger cast has more integrity
tickets: {start: {roads: floor}}
stages:
  floor:
    phases: {hold: }
    roads: [{to: bow, when: cell_loops >= 2}, {to: lift, when: integrity > 25}]
depots: {bow: , lift: }
---
scene: but not one that must fit
tickets: {start: {roads: floor}}
stages:
  floor:
    requires: [any, any]
    phases: {hold: }
    roads:
      - {to: bow, when: cell_loops >= 2}
      - {to: lift, when: integrity > 25}  # <- dead-road
depots: {bow: , lift: }
---
scene: nothing writes the variable
vars: {has_key: false}
tickets: {start: {roads: floor}}
stages:
  floor:
    phases: {wait: }
    roads:
      - {to: bow, when: has_key}  # <- dead-road
depots: {bow: }
---
scene: conditions that contradict each other
tickets: {start: {roads: floor}}
stages:
  floor:
    phases: {wait: }
    roads:
      - {to: bow, when: [current_speed > 0.6, cell_loops > 1, current_speed < 0.4]}  # <- dead-road
      - {to: bow, when: cell_loops > 3}
depots: {bow: }
---
scene: no whole number lies between
vars: {gear: {input: true, whole: true}, lever: {input: true}}
tickets: {start: {roads: floor}}
stages:
  floor:
    phases: {wait: }
    roads:
      - {to: bow, when: gear > 1 and gear < 2}  # <- dead-road
      - {to: bow, when: lever > 1 and lever < 2}
depots: {bow: }
---
scene: no weight and no chance
tickets: {start: {roads: floor}}
stages:
  floor:
    phases: {wait: }
    roads:
      - {to: bow, weight: 0}  # <- dead-road
      - {to: bow, chance: 0}  # <- dead-road
      - bow
depots: {bow: }
---
scene: two rivals cover it between them
vars: {left: {start: false, input: true}, right: {start: false, input: true}}
tickets: {start: {roads: floor}}
stages:
  floor:
    phases: {wait: }
    roads:
      - {to: bow, when: left and right, priority: 2}
      - {to: bow, when: left and not right, priority: 1}
      - {to: bow, when: left}  # <- dead-road
depots: {bow: }
---
scene: the same comparison of two inputs comes first
vars: {push: {input: true}, pull: {input: true}}
tickets: {start: {roads: floor}}
stages:
  floor:
    phases: {wait: }
    roads:
      - {to: bow, when: push > pull, priority: 1}
      - {to: bow, when: push > pull and cell_loops > 1}  # <- dead-road
      - {to: bow, when: cell_loops > 2, priority: -1}
depots: {bow: }
---
scene: a stage's road comes before a phase's
tickets: {start: {roads: floor}}
stages:
  floor:
    ignitions: [step]
    phases:
      step:
        roads: [turn]  # <- dead-road
      turn:
    roads: [bow]
depots: {bow: }
---
scene: an immediate road leaves before the loop ends
tickets: {start: {roads: floor}}
stages:
  floor:
    ignitions: [step]
    phases:
      step:
        roads:
          - {to: dip, priority: 5}  # <- dead-road
          - {to: turn, immediate: true}
      turn:
      dip:
    roads: [{to: bow, when: cell_loops >= 3}]
depots: {bow: }
---
scene: an immediate road is not beaten by one that waits
tickets: {start: {roads: floor}}
stages:
  floor:
    ignitions: [step]
    phases:
      step: {roads: [{to: dip, priority: 5}, {to: turn, when: current_speed > 0.5, immediate: true}]}
      turn:
      dip:
    roads: [{to: bow, when: cell_loops >= 3}]
depots: {bow: }
---
scene: from any phase to the only phase
tickets: {start: {roads: floor}}
stages:
  floor:
    from_any: [{to: step, when: current_speed > 0.5}]  # <- dead-road
    phases: {step: }
    roads: [{to: bow, when: cell_loops >= 3}]
depots: {bow: }
---
scene: two flags that are never both set
vars: {up: false, down: false}
tickets: {start: {roads: floor}}
stages:
  floor:
    ignitions: [step]
    phases:
      step: {on_loop: {chance: 50%, do: [up = true, down = false], else: [up = false, down = true]}}
    roads:
      - {to: bow, when: up and down}  # <- dead-road
      - {to: bow, when: cell_loops >= 3}
depots: {bow: }
---
scene: a count that steps over the number
vars: {paces: 0}
tickets: {start: {roads: floor}}
stages:
  floor:
    phases: {step: {on_loop: paces += 2}}
    roads:
      - {to: bow, when: paces == 5}  # <- dead-road
      - {to: bow, when: paces >= 8}
depots: {bow: }
---
scene: a count that keeps step with the loops
vars: {paces: 0}
tickets: {start: {roads: floor}}
stages:
  floor:
    phases: {step: {on_loop: paces += 1}}
    roads:
      - {to: bow, when: paces >= 5}  # <- dead-road
      - {to: bow, when: cell_loops >= 3}
depots: {bow: }
---
scene: no loop has finished at a loop end
tickets: {start: {roads: floor}}
stages:
  floor:
    phases: {step: }
    roads:
      - {to: bow, when: cell_loops == 0}  # <- dead-road
      - {to: bow, when: cell_loops == 0 and current_speed > 0.5, immediate: true}
      - {to: bow, when: cell_loops >= 2}
depots: {bow: }
---
scene: an input that is overwritten before each look
tickets: {start: {roads: floor}}
stages:
  floor:
    on_update: current_speed = 0.2
    phases: {step: }
    roads:
      - {to: bow, when: current_speed > 0.5}  # <- dead-road
      - {to: bow, when: cell_loops >= 2}
depots: {bow: }
---
scene: an input that the world writes again
tickets: {start: {roads: floor}}
stages:
  floor:
    on_loop: current_speed = 0.2
    phases: {step: }
    roads: [{to: bow, when: current_speed > 0.5}]
depots: {bow: }
---
scene: no time passes between two reads of an input
endless: true
tickets: {start: {roads: floor}}
stages:
  floor:
    ignitions: [idle]
    phases:
      idle: {roads: [{to: choose, when: current_speed > 0.5}]}
      choose:
        roads:
          - {to: idle, when: current_speed < 0.3, immediate: true, priority: 1}  # <- dead-road
          - {to: run, immediate: true}
      run: {roads: idle}
---
scene: a transition lets it change
endless: true
tickets: {start: {roads: floor}}
stages:
  floor:
    ignitions: [idle]
    phases:
      idle: {roads: [{to: choose, when: current_speed > 0.5, transition: 0.1}]}
      choose:
        roads:
          - {to: idle, when: current_speed < 0.3, immediate: true, priority: 1}
          - {to: run, immediate: true}
      run: {roads: idle}
---
scene: rc_active is fixed for a run
tickets:
  start: {roads: [{to: floor, when: rc_active}, {to: bow, priority: -1}]}
stages:
  floor:
    phases: {step: }
    roads:
      - {to: bow, when: not rc_active}  # <- dead-road
      - {to: bow, when: cell_loops >= 2}
depots: {bow: }
---
scene: always rules the state out
always: current_speed <= 0.8  # <- always-broken
tickets: {start: {roads: floor}}
stages:
  floor:
    phases: {step: }
    roads:
      - {to: bow, when: current_speed > 0.9}  # <- dead-road
      - {to: bow, when: cell_loops >= 2}
depots: {bow: }
---
scene: a random number stays in its bounds
vars: {roll: 0}
tickets: {start: {roads: floor}}
stages:
  floor:
    on_enter: roll = randint(1, 6)
    phases: {step: }
    roads:
      - {to: bow, when: roll == 6}
      - {to: bow, when: roll == 7}  # <- dead-road
      - {to: bow, when: cell_loops >= 2}
depots: {bow: }
---
scene: an input that feeds a sum
vars: {charge: {max: 3}}
tickets: {start: {roads: floor}}
stages:
  floor:
    phases: {wind: {on_loop: charge += current_speed}}
    roads: [{to: bow, when: charge >= 2.5}, {to: bow, when: charge > 0.3 and charge < 0.31}]
depots: {bow: }
---
scene: every other loop
tickets: {start: {roads: floor}}
stages:
  floor:
    phases: {step: }
    roads: [{to: bow, when: cell_loops % 2 == 0 and current_speed > 0.5}]
depots: {bow: }
---
scene: a count that falls and rises
vars: {rope: 0}
tickets: {start: {roads: floor}}
stages:
  floor:
    phases: {tug: {on_loop: {chance: 50%, do: rope += 1, else: rope -= 1}}}
    roads: [{to: bow, when: rope >= 5}, {to: bow, when: rope <= -5}]
depots: {bow: }
---
scene: an ignition without weight
tickets: {start: {roads: floor}}
stages:
  floor:
    phases:
      step:
      dip: {weight: 0}  # <- unreachable-phase
    roads: [bow]
depots: {bow: }
---
scene: the run ends on the way
tickets: {start: {roads: floor}}
stages:
  floor:
    phases: {step: }
    roads: [bow, {to: fall, do: integrity = 0}]
depots:
  bow:
  fall:  # <- unreachable-depot
---
scene: a count that is compared with another variable
vars: {paces: 0, goal: 5}
tickets: {start: {roads: floor}}
stages:
  floor:
    phases: {step: {on_loop: [paces += 1, {when: paces == 3, do: goal = 9}]}}
    roads: [{to: bow, when: paces >= goal}, {to: bow, when: paces == 8 and current_speed > 0.5}]
depots: {bow: }
---
scene: a count that goes far up and comes down
vars: {height: 0}
tickets: {start: {roads: floor}}
stages:
  floor:
    ignitions: [climb]
    phases:
      climb: {on_loop: height += 1, roads: [{to: slide, when: phase_loops >= 10}]}
      slide: {on_loop: height -= 1}
    roads: [{to: bow, when: height <= 0 and total_loops == 20}]
depots: {bow: }
---
scene: a weight and a chance that follow the speed
tickets: {start: {roads: floor}}
stages:
  floor:
    phases: {step: }
    roads: [{to: bow, weight: current_speed}, {to: bow, chance: 1 - current_speed}]
depots: {bow: }
---
scene: a count of looks
vars: {looks: 0}
tickets: {start: {roads: floor}}
stages:
  floor:
    on_update: looks += 1
    phases: {step: }
    roads: [{to: bow, priority: -1}, {to: bow, when: looks >= 7}]
depots: {bow: }
---
scene: damage that is felt before the world can heal it
tickets: {start: {roads: floor}}
stages:
  floor:
    requires: [player]
    on_update: integrity -= 4
    phases: {step: }
    roads:
      - {to: bow, when: integrity > 6}  # <- dead-road
      - {to: bow, when: integrity > 5}
depots: {bow: }
