#include "lint/rules/table.h"

// The reader of scene files reports these.

namespace animbus {

const Rule kSyntax = {
    .name = "syntax",
    .can_be_silenced = false,
    .summary = "The file is not YAML, or a condition or effect is not an expression.",
    .reason =
        "Nothing can be checked or run until the text can be read. Common causes are a tab in the"
        " indentation, a quote that is never closed, `=` where a comparison needs `==`, and a "
        "comma inside braces, where YAML ends the value. Put an expression in quotes if it holds "
        "a comma, a bracket or a `#`.",
    .bad_example = R"(tickets: {start: {roads: floor}}
stages:
  floor:
    phases: {waltz: {play: 3}}
    roads: [{to: bow, when: cell_loops => 4}]
depots: {bow: }
)",
    .good_example = R"(tickets: {start: {roads: floor}}
stages:
  floor:
    phases: {waltz: {play: 3}}
    roads: [{to: bow, when: cell_loops >= 4}]
depots: {bow: }
)",
};

const Rule kUnknownKey = {
    .name = "unknown-key",
    .can_be_silenced = false,
    .summary = "A mapping has a key that the format does not know.",
    .reason =
        "A misspelt or misplaced key would otherwise do nothing, and the scene would run without "
        "it. Correct the spelling, or move the key to the mapping that it belongs in. Free text "
        "goes in `description`.",
    .bad_example = R"(tickets: {start: {roads: floor}}
stages:
  floor:
    phases: {waltz: {play: 3}}
    roads: [{to: bow, transtion: 0.5}]
depots: {bow: }
)",
    .good_example = R"(tickets: {start: {roads: floor}}
stages:
  floor:
    phases: {waltz: {play: 3}}
    roads: [{to: bow, transition: 0.5}]
depots: {bow: }
)",
};

const Rule kDuplicateKey = {
    .name = "duplicate-key",
    .can_be_silenced = false,
    .summary = "A key or a name is given twice.",
    .reason =
        "Most YAML readers keep one of the two and drop the other without a word. Merge them, or "
        "rename one. Several conditions go in one `when`, as a list. Tickets, stages and depots "
        "share one set of names.",
    .bad_example = R"(tickets: {start: {roads: floor}}
stages:
  floor:
    phases: {waltz: {play: 3}}
    roads:
      - to: bow
        when: cell_loops >= 4
        when: current_speed < 0.2
depots: {bow: }
)",
    .good_example = R"(tickets: {start: {roads: floor}}
stages:
  floor:
    phases: {waltz: {play: 3}}
    roads:
      - to: bow
        when: [cell_loops >= 4, current_speed < 0.2]
depots: {bow: }
)",
};

const Rule kBadValue = {
    .name = "bad-value",
    .can_be_silenced = false,
    .summary = "A value has the wrong form or is out of range.",
    .reason =
        "The key is known, but its value cannot be used: a negative length, a `start` outside "
        "`min` and `max`, an empty `when`, or a YAML tag. YAML reads `!locked` as a tag, so write"
        " `not locked`.",
    .bad_example = R"(tickets: {start: {roads: floor}}
stages:
  floor:
    phases: {waltz: {play: -3}}
    roads: [bow]
depots: {bow: }
)",
    .good_example = R"(tickets: {start: {roads: floor}}
stages:
  floor:
    phases: {waltz: {play: 3}}
    roads: [bow]
depots: {bow: }
)",
};

const Rule kUnknownName = {
    .name = "unknown-name",
    .can_be_silenced = false,
    .summary = "No cell, phase, variable or clip has this name.",
    .reason =
        "This is what a rename or a deletion leaves behind. Correct the name, or declare it. A "
        "cell's roads lead to stages and depots, and a phase's roads to phases of the same stage."
        " Text compared with `current_phase` or `current_cell` is checked too.",
    .bad_example = R"(tickets: {start: {roads: floor}}
stages:
  floor:
    phases: {waltz: {play: 3}}
    roads: [{to: bows}]
depots: {bow: }
)",
    .good_example = R"(tickets: {start: {roads: floor}}
stages:
  floor:
    phases: {waltz: {play: 3}}
    roads: [{to: bow}]
depots: {bow: }
)",
};

const Rule kTypeMismatch = {
    .name = "type-mismatch",
    .can_be_silenced = false,
    .summary = "A number, a boolean or a text stands where another type belongs.",
    .reason =
        "Types are never converted. In Lua every number counts as true, even 0, so a bare number "
        "as a condition is nearly always a slip. Write the comparison out.",
    .bad_example = R"(tickets: {start: {roads: floor}}
stages:
  floor:
    phases: {waltz: {play: 3}}
    roads: [{to: bow, when: cell_loops}]
depots: {bow: }
)",
    .good_example = R"(tickets: {start: {roads: floor}}
stages:
  floor:
    phases: {waltz: {play: 3}}
    roads: [{to: bow, when: cell_loops > 3}]
depots: {bow: }
)",
};

const Rule kKeyCase = {
    .name = "key-case",
    .severity = Severity::warning,
    .summary = "A key or keyword of the format is written in another letter case.",
    .reason =
        "It is read all the same, but editors that check the file against the schema, and anyone "
        "who searches for the key, will miss it. Write it in lower case.",
    .bad_example = R"(tickets: {start: {roads: floor}}
stages:
  floor:
    phases: {waltz: {Play: 3}}
    roads: [bow]
depots: {bow: }
)",
    .good_example = R"(tickets: {start: {roads: floor}}
stages:
  floor:
    phases: {waltz: {play: 3}}
    roads: [bow]
depots: {bow: }
)",
};

const Rule kNotAClip = {
    .name = "not-a-clip",
    .severity = Severity::warning,
    .summary = "What was meant as a length is read as the name of a clip.",
    .reason =
        "In a scene without `clips`, any `play` or `transition` that is no number names a clip of "
        "1 s. This one looks like an expression, a number with an unknown unit, or a word for "
        "nothing. Write seconds, or declare the clip.",
    .bad_example = R"(tickets: {start: {roads: floor}}
stages:
  floor:
    phases: {waltz: {play: .25 sec}}
    roads: [bow]
depots: {bow: }
)",
    .good_example = R"(tickets: {start: {roads: floor}}
stages:
  floor:
    phases: {waltz: {play: .25s}}
    roads: [bow]
depots: {bow: }
)",
};

const Rule kChanceRange = {
    .name = "chance-range",
    .severity = Severity::warning,
    .summary = "A `chance` is a number outside 0 to 1.",
    .reason =
        "Any chance from 1 up means always, and any from 0 down never. Most often a `%` is "
        "missing.",
    .bad_example = R"(tickets: {start: {roads: floor}}
stages:
  floor:
    phases: {waltz: {play: 3}}
    roads: [{to: bow, chance: 15}]
depots: {bow: }
)",
    .good_example = R"(tickets: {start: {roads: floor}}
stages:
  floor:
    phases: {waltz: {play: 3}}
    roads: [{to: bow, chance: 15%}]
depots: {bow: }
)",
};

const Rule kConstantCheck = {
    .name = "constant-check",
    .severity = Severity::warning,
    .summary = "A check has the same verdict whatever the scene does.",
    .reason =
        "A rate lies between 0 and 1, so `crashed < 5` always passes and guards nothing. Most "
        "often "
        "a `%` is missing. The commands that judge checks warn of this too, and heed no `allow`.",
    .bad_example = R"(tickets: {start: {roads: floor}}
stages:
  floor:
    phases: {waltz: {play: 3}}
    roads: [bow]
depots: {bow: }
scenarios:
  calm: {expect: crashed < 5}
)",
    .good_example = R"(tickets: {start: {roads: floor}}
stages:
  floor:
    phases: {waltz: {play: 3}}
    roads: [bow]
depots: {bow: }
scenarios:
  calm: {expect: crashed < 5%}
)",
};

const Rule kPassedOver = {
    .name = "passed-over",
    .severity = Severity::warning,
    .can_be_allowed = false,
    .summary = "A search of a folder passed over what may be a scene, or a part of one.",
    .reason =
        "In a folder, YAML that is no scene is left alone, since other tools keep their files "
        "there "
        "too. This has the marks of a scene: it stands behind a stray `---`, or the file has lost "
        "its colons, line ends or indentation, or is filled with NUL bytes. Nothing in it is "
        "checked or run. Mend it, or `exclude` the file if it is no scene.",
    .bad_example = R"(tickets: {start: {roads: floor}}
stages:
  floor:
    phases: {waltz: {play: 3}}
    roads: [bow]
depots: {bow: }
---
scenarios:
  calm: {expect: crashed == 0}
)",
    .good_example = R"(tickets: {start: {roads: floor}}
stages:
  floor:
    phases: {waltz: {play: 3}}
    roads: [bow]
depots: {bow: }
scenarios:
  calm: {expect: crashed == 0}
)",
};

}  // namespace animbus
