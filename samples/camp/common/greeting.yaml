# How every game of the camp begins and ends. A game says where `intro` leads, and goes on to
# `outro`, or to `rest` if it has a break.
library: true
clips: {walk_up: 1.5, wave: 1, sip: 2, high_five: 2}
tickets:
  start: {roads: intro}
stages:
  intro:
    ignitions: walk_up
    phases:
      walk_up: {play: walk_up, roads: wave}
      wave: {play: wave}
  rest:
    phases:
      sip: {play: sip, on_loop: integrity += 2}
  outro:
    phases:
      high_five: {play: high_five}
    roads: home
depots:
  home:
