# Two players, who press a button some time after a game gives its cue.
library: true
params:
  quickest: 0.2s
  slowest: 0.6s
vars:
  cue: false
  press: trigger
measures:
  hurt: integrity < integrity_max
scenarios:
  novice:
    set: {slowest: 0.9s}
    timeline: &reacts
      repeat: forever
      action:
        - wait_until: cue
        - wait: uniform(quickest, slowest)
        - do: fire press
        - wait_until: not cue
  expert:
    set: {slowest: 0.7s}
    timeline: *reacts
