# A train, the barrier that waits for it, and the lights that warn of the barrier.
# fault: barrier-too-slow | broken-promise | the train is on the road before the barrier is down
#   - lowering: {play: 4, roads: down}
#   + lowering: {play: 9, roads: down}
# fault: waits-for-each-other | dead-road | after a hold at the signal the train waits for a barrier that has gone up again
#   - when: at('line/away') or at('line/leaving')
#   + when: at('line/away') or at('line/leaving') or at('line/held')
# fault: lights-never-stop | broken-promise | the lights miss the barrier's rise if it comes while the left one is lit
#   - from_any: {to: dark, when: at('barrier/up'), immediate: true, priority: 1}
#   + from_any: {to: dark, when: at('barrier/up') and at('lights/right'), immediate: true, priority: 1}
# fault: brief-wobble | lost-exit-time | the wobble is shorter than its fade
#   - rising: {play: 3, roads: {to: settling, fade: 0.2}}
#   + rising: {play: 3, roads: {to: settling, fade: 0.6}}
scene: level crossing
endless: true
vars:
  train_due: trigger
  red_signal: {start: false, input: true}
tickets: {start: {roads: line}}
stages:
  line:
    ignitions: away
    phases:
      away: {roads: {to: nearing, when: train_due and at('barrier/up'), immediate: true}}
      nearing:
        play: 8
        roads: [{to: held, when: red_signal, priority: 1}, passing]
      held: {play: 2, roads: {to: passing, when: not red_signal and at('barrier/down')}}
      passing: {play: 5, roads: leaving}
      leaving: {play: 2, roads: away}
layers:
  barrier:
    ignitions: up
    phases:
      up: {roads: {to: warning, when: at('line/nearing'), immediate: true}}
      warning: {play: 2, roads: lowering}
      lowering: {play: 4, roads: down}
      down:
        roads:
          - to: rising
            when: at('line/away') or at('line/leaving')
            immediate: true
      rising: {play: 3, roads: {to: settling, fade: 0.2}}
      settling: {play: 0.3, roads: up}
  lights:
    ignitions: dark
    from_any: {to: dark, when: at('barrier/up'), immediate: true, priority: 1}
    phases:
      dark: {roads: {to: left, when: not at('barrier/up'), immediate: true}}
      left: {play: 0.5, roads: right}
      right: {play: 0.5, roads: left}
promises:
  safe: {never: at('line/passing') and not at('barrier/down')}
  dark_when_up: {never: at('barrier/up') and not at('lights/dark')}
  warns: {after: at('line/nearing'), eventually: at('barrier/down'), within: 7}
