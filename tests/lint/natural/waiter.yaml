# A waiter's legs and arms: three tables to serve, with a tray that can be dropped.
# fault: tray-never-refilled | softlock | arms that have dropped the tray wait for a place that the legs have left for good
#   - {to: empty, when: at('round/tidy'), immediate: true, fade: 0.2}
#   + {to: empty, when: at('round/tidy') and served == 0, immediate: true, fade: 0.2}
# fault: bows-with-a-tray | dead-road | the tray is always empty by then
#   - {to: nod, when: at('arms/empty')}
#   + {to: nod, when: at('arms/carry')}
# fault: stumbles-for-ever | self-retrigger ?unused-allow | a wet floor restarts the stumble
#   - when: bump and at('round/walk'), immediate: true, fade: 0.1}
#   + when: wet, self: true, immediate: true, fade: 0.1}
scene: waiter
vars:
  served: {start: 0, min: 0, max: 3}
  bump: trigger
  wet: {start: false, input: true, allow: unused-var}
tickets: {start: {roads: round}}
stages:
  round:
    ignitions: counter
    from_any: {to: stumble, when: bump and at('round/walk'), immediate: true, fade: 0.1}
    phases:
      counter: {roads: {to: walk, when: at('arms/carry'), immediate: true, fade: 0.25}}
      walk: {play: 0.8, roads: {to: table, when: phase_loops >= 4, fade: 0.25}}
      stumble: {play: 0.6, roads: {to: tidy, fade: 0.2}}
      tidy: {play: 3, roads: {to: counter, when: at('arms/empty')}}
      table:
        roads:
          - {to: nod, when: at('arms/empty')}
          - {to: counter, when: at('arms/empty') and bump, priority: 1}
      nod: {play: 0.5, roads: [{to: home, when: served == 3, priority: 1}, counter]}
depots: {home: }
layers:
  arms:
    ignitions: empty
    phases:
      empty: {roads: {to: lift, when: at('round/counter'), fade: 0.2}}
      lift: {play: 0.7, roads: {to: carry, fade: 0.1}}
      carry:
        roads:
          - {to: set_down, when: at('round/table'), immediate: true, fade: 0.2}
          - {to: flail, when: at('round/stumble'), immediate: true, fade: 0.05}
      set_down: {play: 0.9, roads: {to: empty, do: served += 1, fade: 0.2}}
      flail:
        play: 0.3
        roads:
          - {to: empty, when: at('round/tidy'), immediate: true, fade: 0.2}
promises:
  no_walk_without_tray: {never: at('round/walk') and not at('arms/carry')}
