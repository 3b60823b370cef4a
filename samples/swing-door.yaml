# A shop's door that reverses mid-swing when someone steps up while it is closing.
#
#   animbus trace samples/swing-door.yaml --format html -o door.html
scene: swing-door
endless: true
actors: [door]

vars:
  someone_near: {start: false, input: true}

clips:
  swing_open: {action: {to: {rotation: 90}, over: 2}}
  swing_shut: {action: {to: {rotation: 0}, over: 2}}

tickets:
  start: {roads: door}

stages:
  door:
    ignitions: [shut]
    phases:
      shut:
        roads: {to: opening, when: someone_near, immediate: true}
      opening: {play: swing_open, roads: open}
      open:
        roads: {to: closing, when: not someone_near}
      closing:
        play: swing_shut
        roads:
          # A door that is 30% shut is 70% open, so it skips that much of the opening.
          - {name: reverse, to: opening, when: someone_near, immediate: true, offset: 1 - progress, priority: 1}
          - shut

promises:
  never_shuts_on_anyone: {never: someone_near and at('door/closing')}
  opens_in_time: {after: someone_near, eventually: at('door/open'), within: 2}

scenarios:
  second_thoughts:
    description: A customer walks off, and turns back when the door is three quarters shut.
    max_time: 12
    timeline:
      - do: someone_near = true
      - wait: 2.5
      - do: someone_near = false
      - wait: 2
      - do: someone_near = true
      - wait: 2
      - do: someone_near = false
    expect: [roads.reverse.taken == 1, phases.door/opening.seconds == 3.5]
  market_day:
    max_time: 60
    timeline:
      repeat: forever
      action:
        - wait: uniform(1, 8)
        - do: someone_near = true
        - wait: uniform(1, 3)
        - do: someone_near = false
    expect: [roads.reverse.taken > 1, phases.door/shut.entries > 2]
