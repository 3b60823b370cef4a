# What another player's copy reads.
scene: the result is sent, not the button
remote: [ringing]
vars: {ringing: {start: false, input: true}, button: {start: false, input: true}}
endless: true
tickets: {start: {roads: floor}}
stages:
  floor:
    ignitions: [quiet]
    on_update: {when: not rc_active, do: ringing = button}
    phases:
      quiet: {roads: [{to: ring, when: ringing}]}
      ring: {roads: [{to: quiet, when: not ringing}]}
---
scene: the copy works it out for itself
remote: [ringing]
vars: {ringing: {start: false, input: true}, button: {start: false, input: true}}
endless: true
tickets: {start: {roads: floor}}
stages:
  floor:
    ignitions: [quiet]
    on_update: ringing = button  # <- not-remote
    phases:
      quiet: {roads: [{to: ring, when: ringing}]}
      ring: {roads: [{to: quiet, when: not ringing}]}
---
scene: the first read stands for the rest
remote: [ringing]
vars: {ringing: {start: false, input: true}, button: {start: false, input: true}}
endless: true
tickets: {start: {roads: floor}}
stages:
  floor:
    ignitions: [quiet]
    on_update: ringing = button  # <- not-remote
    phases:
      quiet: {roads: [{to: ring, when: ringing}]}
      ring: {roads: [{to: quiet, when: not button}]}
---
scene: the guard comes too late
remote: [ringing]
vars: {ringing: {start: false, input: true}, button: {start: false, input: true}}
endless: true
tickets: {start: {roads: floor}}
stages:
  floor:
    ignitions: [quiet]
    on_update: {when: button and not rc_active, do: ringing = true}  # <- not-remote
    phases:
      quiet: {roads: [{to: ring, when: ringing}]}
      ring: {roads: [{to: quiet, when: not ringing}]}
---
scene: the speed is an input too
remote: [ringing]
vars: {ringing: {start: false, input: true}, button: {start: false, input: true}}
endless: true
tickets: {start: {roads: floor}}
stages:
  floor:
    ignitions: [quiet]
    on_update: {when: not rc_active, do: ringing = button}
    phases:
      quiet: {roads: [{to: ring, when: ringing}]}
      ring: {roads: [{to: quiet, when: current_speed < 0.1}]}  # <- not-remote
---
scene: a copy never gets there
remote: [ringing]
vars: {ringing: {start: false, input: true}, button: {start: false, input: true}}
endless: true
tickets: {start: {roads: floor}}
stages:
  floor:
    ignitions: [quiet]
    phases:
      quiet: {roads: [{to: test, when: not rc_active and ringing}]}  # <- softlock
      test: {roads: [{to: quiet, when: button}]}
