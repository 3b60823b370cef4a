# A hotel lift that serves six floors, reopens for luggage and is serviced every twelve trips.
# fault: service-stepped-over | softlock | a heavy trip counts twice and can step from 11 to 13, where the lift neither works nor is serviced
#   - {to: service, when: trips >= 12 and
#   + {to: service, when: trips == 12 and
# fault: nudge-leaves-open | always-broken ?broken-promise | after three reopenings the doors are nudged shut but still count as open
#   - nudge: {play: 4, on_exit: doors_open = false, roads: idle}
#   + nudge: {play: 4, roads: idle}
# fault: slow-when-heavy | broken-promise | five floors at the heavy pace take longer than promised
#   - labour: {play: 3,
#   + labour: {play: 4,
scene: hotel_lift
endless: true
actors: [lift]
vars:
  wanted: {start: 0, min: 0, max: 5, input: true, whole: true}
  load: {start: 0, min: 0, max: 800, input: true}
  blocked: {start: false, input: true}
  call: trigger
  level: {start: 0, min: 0, max: 5}
  target: {start: 0, min: 0, max: 5}
  doors_open: false
  reopened: 0
  trips: 0
always: [not (doors_open and current_cell == 'shaft')]
tickets:
  power_on: {roads: landing}
stages:
  landing:
    ignitions: [opening]
    on_enter: reopened = 0
    phases:
      opening: {play: 1.5, on_enter: doors_open = true, roads: open}
      open:
        play: 4
        roads:
          - {to: buzzer, when: load > 630, priority: 2}
          - {to: nudge, when: reopened >= 3, priority: 1}
          - closing
      buzzer: {play: 1, roads: {to: open, when: load <= 600}}
      closing:
        play: 1.5
        roads:
          - {to: opening, when: blocked, immediate: true, priority: 1, do: reopened += 1}
          - {to: idle, do: doors_open = false}
      nudge: {play: 4, on_exit: doors_open = false, roads: idle}
      idle:
        play: 1
        roads: {to: opening, when: call and wanted == level and trips < 12, immediate: true, do: reopened = 0}
    roads:
      - {to: service, when: trips >= 12 and current_phase == 'idle'}
      - to: shaft
        when: [current_phase == 'idle', call, wanted ~= level, trips < 12]
        immediate: true
        do: target = wanted
  shaft:
    ignitions: [release]
    phases:
      release:
        play: 1
        roads: [{to: labour, when: load > 450, priority: 1, do: trips += 1}, glide]
      glide:
        play: 2
        on_loop: &move {do: "level += clamp(target - level, -1, 1)"}
        roads: &there {to: settle, when: level == target}
      labour: {play: 3, on_loop: *move, roads: *there}
      settle: {play: 1, on_loop: trips += 1}
    roads: {to: landing, when: current_phase == 'settle'}
  service:
    ignitions: [sign_up]
    phases:
      sign_up: {play: 2, roads: grease}
      grease: {play: 5, on_loop: trips -= 4, roads: {to: sign_down, when: trips <= 1}}
      sign_down: {play: 2}
    roads: {to: landing, when: current_phase == 'sign_down'}
scenarios:
  check_in:
    max_time: 900
    each_loop: {chance: 10%, do: blocked = true, else: blocked = false}
    timeline:
      repeat: forever
      action: [{wait: "uniform(5, 25)"}, {do: ["wanted = randint(0, 5)", "load = uniform(60, 660)", fire call]}]
promises:
  short_ride: {after: at('shaft'), eventually: at('landing'), within: 18}
