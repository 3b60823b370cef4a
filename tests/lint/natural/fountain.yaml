# A park fountain plays on the beat, drains its tank, rests in high wind and gives a show for a coin.
# fault: tank-gap | softlock ?broken-promise | the float valve shuts at 55, but the pump only restarts at 60
#   - {when: tank < 80, do: "tank += randint(6, 10)"}
#   + {when: tank < 55, do: "tank += randint(6, 10)"}
# fault: geyser-pressure | dead-road | pressure that leaks a fifth a beat levels out below 20
#   - {to: geyser, when: pressure >= 16
#   + {to: geyser, when: pressure >= 20
# fault: show-on-low-tank | broken-promise | a show that starts on a low tank pumps it dry
#   - when: coin and tank >= 60 and
#   + when: coin and tank >= 35 and
scene: fountain
endless: true
actors: [fountain]
vars:
  tank: {start: 100, min: 0, max: 100}
  pressure: {start: 0, min: 0, max: 30}
  wind: {start: 0, min: 0, max: 12, input: true}
  coin: trigger
  last_show: -30
  silt: {start: 0, min: 0, max: 9}
tickets:
  switch_on: {roads: playing}
stages:
  playing:
    ignitions: [bubble]
    from_any: {to: low_jet, when: wind > 8}
    on_loop: tank -= 1
    phases:
      bubble:
        play: 2
        roads:
          - {to: arcs, when: cell_loops % 4 == 0}
          - {to: mist, when: cell_loops % 6 == 3}
      arcs: {play: 3, on_loop: tank -= 2, roads: bubble}
      mist: {play: 2, roads: bubble}
      low_jet: {play: 2, roads: {to: bubble, when: wind < 6}}
    roads:
      - {to: refill, when: tank <= 20, priority: 1}
      - to: show
        when: coin and tank >= 60 and time - last_show >= 30
        immediate: true
        transition: 0.5
  show:
    ignitions: [build]
    on_enter: pressure = 0
    on_exit: last_show = time
    phases:
      build:
        play: 1
        on_loop: [pressure *= 0.8, "pressure += uniform(2.5, 4)", tank -= 2]
        roads:
          - {to: geyser, when: pressure >= 16 and wind < 4, priority: 1}
          - {to: fan, when: phase_loops >= 12}
      geyser: {play: 4, on_loop: tank -= 20, roads: patter}
      fan: {play: 4, on_loop: tank -= 10, roads: patter}
      patter: {play: 2}
    roads: {to: playing, when: current_phase == 'patter'}
  refill:
    ignitions: [sputter]
    on_enter: silt += 1
    phases:
      sputter: {play: 1.5, roads: [{to: flush, when: silt >= 3, priority: 1}, fill]}
      flush: {play: 5, on_loop: [silt = 0, tank -= 10], roads: fill}
      fill:
        play: 2
        on_loop: {when: tank < 80, do: "tank += randint(6, 10)"}
        roads: {to: prime, when: tank >= 60}
      prime: {play: 2}
    roads: {to: playing, when: current_phase == 'prime'}
scenarios:
  afternoon:
    max_time: 900
    each_loop: [{do: "wind = clamp(wind + uniform(-2, 2), 0, 12)"}, {chance: 4%, do: fire coin}]
promises:
  never_dry_on_show: {never: at('show') and tank == 0}
  back_in_time: {after: at('refill'), eventually: at('playing'), within: 30}
