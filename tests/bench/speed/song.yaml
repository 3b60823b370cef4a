# A campfire song. People join and leave; harmony needs three, and voices tire.
scene: song
actors: [player]
vars:
  verses: {start: 0, min: 0, max: 4}
  mood: {start: 2, min: 0, max: 10}
  logs: {start: 8, min: 0, max: 8}
  who: 2
actor_vars:
  voice: {start: 6, min: 0, max: 6}
  knows_words: false
clips: {approach: 1.5, greet: 1, tune: 2, verse: 8, chorus: 6, harmony: 6, hum: 4, solo: 5, stoke: 3, sip: 2, thanks: 2}
tickets:
  start: {roads: intro}
stages:
  intro:
    ignitions: [approach]
    phases:
      approach: {play: approach, roads: greet}
      greet: {play: greet}
    roads: {to: singing, when: current_phase == 'greet'}
  singing:
    ignitions: [tune]
    on_loop: logs -= 1
    phases:
      tune: {play: tune, roads: verse}
      verse:
        play: verse
        on_loop: [verses += 1, {each_actor: actor.voice -= 1}]
        roads:
          - {to: harmony, when: count(actor.knows_words) >= 3, priority: 2}
          - {to: chorus, when: actor_count >= 2, priority: 1}
          - solo
      chorus:
        play: chorus
        on_loop: [mood += 1, {each_actor: [actor.knows_words = true, actor.voice -= 1]}]
        roads: [verse, hum]
      harmony:
        play: harmony
        on_loop: [mood += 3, {each_actor: actor.voice -= 2}]
        roads: verse
      solo: {play: solo, on_loop: mood -= 1, roads: verse}
      hum: {play: hum, roads: verse}
    roads:
      - {to: outro, when: verses >= 4 and current_phase ~= 'verse', priority: 1}
      - {to: interval, when: logs == 0 or any(actor.voice == 0)}
  interval:
    ignitions: [stoke]
    phases:
      stoke: {play: stoke, on_loop: logs += 6, roads: sip}
      sip: {play: sip, on_loop: {each_actor: actor.voice += 2}}
    roads: {to: singing, when: all(actor.voice >= 4)}
  outro:
    phases:
      thanks: {play: thanks}
    roads:
      - {to: cheers, when: mood >= 6}
      - {to: goodnight, when: mood < 6}
depots: {cheers: , goodnight: }
scenarios:
  evening:
    each_loop:
      - {when: actor_count < 5, chance: 30%, do: join npc}
      - {when: actor_count > 1, chance: 12%, do: ["who = randint(2, actor_count)", leave who]}
