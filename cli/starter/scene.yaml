# yaml-language-server: $schema=.animbus/scene.schema.json
# A juggler warms up, and then throws until the crowd cheers. Each drop costs integrity.
scene: juggler
vars:
  throws: {start: 0, min: 0, max: 6}

tickets:  # Where a run begins.
  start: {roads: show}

stages:  # Where it loops.
  show:
    ignitions: warm_up
    phases:
      warm_up: {play: 2, roads: juggle}
      juggle: {play: 1, on_loop: throws += 1}
    roads: {to: cheers, when: throws == 6}

depots:  # Where it ends.
  cheers:

scenarios:
  clumsy:
    each_loop: {chance: 15%, do: integrity -= 4}
    expect: [crashed < 10%]
