# A tram's door, with a lamp that flashes and a bell that rings as it is about to close. The door is
# the bus; the lamp and the bell are layers, which run beside it and watch where it is.
#
#   animbus trace samples/tram.yaml --format html -o tram.html
scene: tram
endless: true
actors: [door]

vars:
  button: trigger
  obstructed: {start: false, input: true}
remote: [button, obstructed]

clips:
  fold_open: {action: {to: {rotation: 90}, over: 1.5}}
  fold_shut: {action: {to: {rotation: 0}, over: 1.5}}

tickets:
  start: {roads: door}

stages:
  door:
    ignitions: [shut]
    phases:
      shut:
        play: 4
        roads: {to: opening, when: button, immediate: true, fade: 0.25}
      opening: {play: fold_open, on_update: button = false, roads: open}
      open:
        play: 4
        # A press while the door is open would otherwise wait, and open it again.
        on_update: button = false
        roads: warning
      warning:
        play: 2
        roads: [{to: open, when: button, immediate: true, priority: 1}, closing]
      closing:
        play: fold_shut
        roads:
          - {name: reverse, to: opening, when: obstructed or button, immediate: true, offset: 1 - progress, priority: 1}
          - shut

layers:
  lamp:
    ignitions: [dark]
    from_any: {to: dark, when: not (at('door/warning') or at('door/closing')), immediate: true}
    phases:
      dark:
        play: 4
        roads: {to: lit, when: at('door/warning'), immediate: true}
      lit: {play: 0.25, roads: unlit}
      unlit: {play: 0.25, roads: lit}
  bell:
    ignitions: [silent]
    phases:
      silent:
        play: 4
        roads: {to: ringing, when: at('door/warning'), immediate: true}
      ringing:
        play: 0.5
        roads: {to: silent, when: not at('door/warning')}

promises:
  dark_when_shut: {never: at('door/shut') and not at('lamp/dark')}
  warns_while_closing: {never: at('door/closing') and at('lamp/dark')}
  never_traps_anyone: {never: obstructed and at('door/closing')}

scenarios:
  rush_hour:
    description: Passengers press the button, and now and then a bag is in the way.
    max_time: 60
    timeline:
      group:
        - repeat: forever
          action: [{wait: "uniform(5, 20)"}, {do: fire button}]
        - repeat: forever
          action: [{wait: "uniform(2, 10)"}, {do: obstructed = true}, {wait: 0.5}, {do: obstructed = false}]
    expect:
      - phases.bell/ringing.reached == 1
      - roads.reverse.taken > 0.5
      - missed < 5% # judged by sync
  one_stop:
    max_time: 12
    timeline: [{wait: 1}, {do: fire button}]
    expect: [phases.lamp/lit.loops == 7, phases.bell/ringing.loops == 4]
