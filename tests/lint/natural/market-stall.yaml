# A fruit seller haggles through a market morning, restocks from the cart and counts the till.
# fault: closing-needs-stock | softlock | a seller who is sold out with an empty cart never gets to pack up
#   - {to: pack_up, when: time >= closes_at or stock + cart == 0,
#   + {to: pack_up, when: time >= closes_at and stock > 0,
# fault: till-target | dead-road | twelve baskets at 10 at the most cannot make 125
#   - good_day: 70
#   + good_day: 125
# fault: endless-haggle | broken-promise | a seller who keeps holding out is never left by the customer
#   - {to: shrug, when: rounds >= 3, priority: 1}
#   + {to: shrug, when: rounds >= 3 and offer < 6, priority: 1}
scene: market_stall
actors: [seller]
vars:
  stock: {start: 4, min: 0, max: 4}
  cart: {start: 8, min: 0, max: 8}
  till: 0
  asking: {start: 8, min: 4, max: 10, input: true}
  offer: {start: 0, min: 0, max: 10}
  rounds: 0
  shout: trigger
  last_shout: -10
  closes_at: 240
  good_day: 70
tickets:
  morning: {roads: set_up}
stages:
  set_up:
    requires: [seller]
    ignitions: [awning]
    phases:
      awning: {play: 4, roads: stack}
      stack: {play: 3}
    roads: {to: stall, when: current_phase == 'stack'}
  stall:
    requires: [seller]
    ignitions: [wait]
    phases:
      wait:
        play: 3
        on_loop: {when: stock > 0, chance: 25%, do: join customer}
        roads:
          - {to: restock, when: stock == 0 and cart > 0, priority: 1}
          - {to: call_out, when: shout and time - last_shout >= 10, immediate: true}
      call_out:
        play: 2
        on_enter: last_shout = time
        on_loop: {when: stock > 0, chance: 70%, do: join customer}
        roads: wait
      restock: {play: 5, on_loop: [stock = 4, cart -= 4], roads: wait}
    roads:
      - {to: haggle, priority: 1}
      - {to: pack_up, when: time >= closes_at or stock + cart == 0, transition: 1}
  haggle:
    requires: [seller, customer]
    ignitions: [browse]
    on_enter: [rounds = 0, "offer = uniform(3, 7)"]
    phases:
      browse: {play: 2, roads: bid}
      bid:
        play: 1.5
        roads:
          - {to: bag, when: offer >= asking, priority: 2}
          - {to: shrug, when: rounds >= 3, priority: 1}
          - hold_out
      hold_out: {play: 1.5, on_loop: [rounds += 1, "offer += uniform(0, 1.5)"], roads: bid}
      bag: {play: 2, on_loop: [stock -= 1, till += offer, leave 2]}
      shrug: {play: 1, on_loop: leave 2}
    roads: stall
  pack_up:
    ignitions: [sweep]
    phases:
      sweep: {play: 4, roads: count_till}
      count_till: {play: 3}
    roads:
      - {to: treat, when: current_phase == 'count_till' and till >= good_day, priority: 1}
      - {to: home, when: current_phase == 'count_till'}
depots: {treat: , home: }
scenarios:
  saturday:
    each_loop: [{chance: 30%, do: fire shout}, {chance: 10%, do: "asking = uniform(5, 9)"}]
promises:
  served_soon: {after: at('haggle'), eventually: at('stall'), within: 16}
  can_sell_out: {possible: stock == 0 and cart == 0}
