# A sliding gate that reverses where it stands, and opens faster the harder it is pushed.
# fault: held-too-long | dead-road | the gate has closed before it has been open that long
#   - when: phase_time >= 2 and not pushed
#   + when: phase_time >= 12 and not pushed
# fault: latch-in-the-fade | lost-exit-time | the moment at which it latches comes during the fade
#   - {to: rest, exit_time: 1.5}
#   + {to: rest, exit_time: 0.5}
scene: garden gate
endless: true
vars:
  pushed: {start: false, input: true}
  swings: 0
tickets: {start: {roads: gate}}
stages:
  gate:
    ignitions: rest
    phases:
      rest: {roads: {to: opening, when: pushed, immediate: true, fade: 0.1, do: swings += 1}}
      opening:
        play: 2
        speed: 1 + current_speed
        roads: open
      open:
        play: 10
        roads:
          - {to: closing, when: phase_time >= 2 and not pushed, immediate: true}
          - closing
      closing:
        play: 2
        roads:
          - {to: opening, when: pushed and progress < 0.9, immediate: true, offset: 1 - progress}
          - {to: latching, fade: 0.25}
      latching:
        play: 0.2
        roads:
          - {to: rest, exit_time: 1.5}
          - {to: opening, when: pushed, immediate: true}
promises:
  not_left_open: {never: at('gate/open') and phase_time > 10}
