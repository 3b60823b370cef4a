# Continuous and watched: a gradual move, a cook who reacts, two promises and two measures.
# Some runs break each promise, so that there are counts to compare.
scene: watched
vars:
  heat: {start: 35, min: 0, max: 100}
  lift: trigger
  cups: {start: 0, min: 0, max: 3}
tickets:
  start: {roads: kitchen}
stages:
  kitchen:
    ignitions: warm
    phases:
      warm: {play: 1, roads: {to: whistle, when: heat >= 80}}
      whistle: {play: 0.5, roads: {to: pour, when: lift, immediate: true}}
      pour: {play: 2, on_loop: [cups += 1, "heat -= uniform(40, 60)"], roads: warm}
    roads: {to: tea, when: cups == 3}
depots: {tea: }
promises:
  gentle: {never: heat >= 99}
  prompt: {after: at('kitchen/whistle'), eventually: at('kitchen/pour'), within: 2}
measures:
  whistling: at('kitchen/whistle')
  heat: heat
scenarios:
  teatime:
    timeline:
      repeat: forever
      action:
        - {to: {heat: "uniform(82, 100)"}, over: "uniform(4, 9)"}
        - wait_until: at('kitchen/whistle')
        - wait: uniform(0.2, 1)
        - do: fire lift
        - wait_until: at('kitchen/warm')
