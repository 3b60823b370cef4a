#include "read/scene/loading.h"

namespace animbus::test {
namespace {

using testing::ElementsAre;

TEST(LoadErrors, OfAScene) {
  const std::vector<Fault> faults = {
      {"- a", "bad-value - a", "cannot be a list"},
      {"{format: 2, future: 1}", "bad-value 2", "newer"},
      {"endless: maybe", "bad-value maybe", "`true` or `false`"},
      {"integrity_per_actor: 0", "bad-value 0", "above 0"},
      {"actors: player, npc", "bad-value player, npc", "brackets"},
      {"actors: [a, ~]", "bad-value ~", "empty"},
      {"tikets:", "unknown-key tikets", "did you mean `tickets`?"},
      {"depots: {d: {roads: d}}", "unknown-key roads", "belongs in a ticket"},
      {"{depots: {a: }, tickets: {\"a\": }}", "duplicate-key \"a\"", "two cells"},
      {"depots: {caf\u00e9: , cafe\u0301: }", "duplicate-key cafe\u0301", "twice"},
      {"depots: {<<: 1}", "bad-value 1", "merges only"},
      {"stages: {s: {ignitions: p}}", "bad-value s", "no phases"},
      {"stages: {s: {phases: {idle: }, ignitions: idel}}", "unknown-name idel", "`idle`?"},
      {"stages: {s: {phases: {p: {play: -1}}}}", "bad-value -1", "negative"},
      {"stages: {s: {phases: {p: {play: 2x}}}}", "bad-value 2x", "`250ms`"},
      {"stages: {s: {phases: {p: {speed: -1}}}}", "bad-value -1", "negative"},
      {"stages: {s: {phases: {p: }, from_any: s}}", "unknown-name s", "it is a cell"},
      {"stages: {s: {phases: {p: }, roads: p}}", "unknown-name p", "it is a phase"},
      {"{clips: {walk: 1}, stages: {s: {phases: {p: {play: wakl}}}}}", "unknown-name wakl",
       "`walk`?"},
      {"tickets: {t: {roads: t}}", "bad-value t", "is a ticket"},
      {"tickets: {t: {roads: {chance: 1}}}", "bad-value {chance: 1}", "no `to`"},
      {"{tickets: {t: {roads: {to: d, immediate: yes}}}, depots: {d: }}", "bad-value immediate",
       "ticket"},
      {"{tickets: {t: {roads: {to: d, exit_time: 1}}}, depots: {d: }}", "bad-value exit_time",
       "ticket"},
      {"vars: {time: 0}", "bad-value time", "built in"},
      {"vars: {x: {min: 1}}", "bad-value x", "starts at 0"},
      {"vars: {x: {min: 2, max: 1}}", "bad-value 1", "swap"},
      {"vars: {x: {start: no, max: 1}}", "bad-value max", "boolean"},
      {"vars: {x: 1e13}", "bad-value 1e13", "10^12"},
      {"vars: {x: 1e-7}", "bad-value 1e-7", "rounds to 0"},
      {"actor_vars: {x: trigger}", "bad-value trigger", "under `vars`"},
      {"remote: nothing", "unknown-name nothing", "no variable"},
      {"clips: {c: {action: {repeat: forever, action: {wait: 1}}}}", "bad-value c", "`length`"},
      {"clips: {c: {action: {wait: time}}}", "bad-value time", "constant"},
      {"clips: {c: {action: {do: integrity = 1}}}", "bad-value do", "cannot run effects"},
      {"clips: {c: {action: {by: {rotate: 1}}}}", "unknown-name rotate", "`rotation`"},
  };
  for (const Fault& fault : faults) expect_one_finding(fault.text, fault);
}

TEST(LoadErrors, OfARoad) {
  const std::vector<Fault> faults = {
      {"when:", "bad-value when", "empty"},
      {"when: []", "bad-value when", "empty"},
      {"to: d", "duplicate-key to", "twice"},
      {"condition: go", "unknown-key condition", "`when`?"},
      {"priority: 1.5", "bad-value 1.5", "whole"},
      {"self: true", "bad-value self", "`from_any`"},
      {"immediate: true\n        exit_time: 1", "bad-value exit_time", "both"},
      {"transition_share: -1%", "bad-value -1%", "negative"},
      {"do: {when: go, each_actor: x = 1}", "bad-value when", "beside"},
  };
  for (const Fault& fault : faults) expect_one_finding(with_road_key(fault.text), fault);
}

TEST(LoadErrors, OfAScenario) {
  const std::vector<Fault> faults = {
      {"ticket: s", "unknown-name s", "use `t`"},
      {"set: {time: 1}", "bad-value time", "cannot be written"},
      {"set: {hp: 1}", "unknown-name hp", "each actor"},
      {"set: {x: x + 1}", "bad-value x", "constant"},
      {"set: {x: 1 / 0}", "bad-value 1 / 0", "zero"},
      {"set: {locked: 1}", "type-mismatch 1", "boolean"},
      {"max_loops: -1", "bad-value -1", "negative"},
      {"overrides: {walk: 2}", "bad-value 2", "not a clip"},
      {"anchor: {x: 1, actor: 1}", "bad-value {x: 1, actor: 1}", "either"},
      {"timeline: {wait: -1}", "bad-value -1", "negative"},
      {"timeline: {wait: 1, do: x = 1}", "bad-value {wait: 1, do: x = 1}", "both"},
      {"timeline: {wait: 1, over: 1}", "unknown-key over", "`to` and `by`"},
      {"timeline: {over: 1}", "bad-value {over: 1}", "what to do"},
      {"timeline: {repeat: 2}", "bad-value repeat", "`action`"},
      {"timeline: {repeat: 0.5, action: {wait: 1}}", "bad-value 0.5", "whole"},
      {"timeline: {to: {locked: 1}}", "type-mismatch locked", "only a number"},
      {"timeline: {by: {x: 1}, ease: soft}", "bad-value soft", "`in_out`"},
      {"timeline: {reverse: {reverse: {to: {x: 1}}}}", "bad-value to", "reversed"},
      {"expect: crashed", "syntax crashed", "METRIC OP NUMBER"},
      {"expect: crashed != 0", "syntax !=", "=="},
      {"expect: crashed < few", "syntax few", "not a number"},
      {"expect: crashd < 1", "unknown-name crashd", "`crashed`?"},
      {"expect: loops < 1", "unknown-name loops", "`p99`"},
      {"expect: loops.p95 < 1", "unknown-name p95", "figure"},
      {"expect: depots.e.rate < 1", "unknown-name e", "`d`"},
      {"expect: phases.p.share < 1", "unknown-name p", "`s/p`?"},
      {"expect: roads.s->d.taken < 1", "unknown-name s->d", "no road"},
  };
  for (const Fault& fault : faults) {
    expect_one_finding(with_road_key("") + "scenarios:\n  a:\n    " + fault.text, fault);
  }
}

TEST(LoadErrors, ACauseIsReportedOnceWhateverDependsOnIt) {
  const std::vector<Fault> faults = {
      {"{variables: {x: 0}, always: [x > 0, x < 2]}", "unknown-key variables"},
      {"{vars: {x: lots}, always: [x, x > 0], remote: x}", "bad-value lots"},
      {"{vars: {x: {strat: true}}, always: x}", "unknown-key strat"},
      {"{depots: [a, b], from_any: [a, b]}", "bad-value [a, b]"},
      {"{depots: , end: , from_any: end}", "unknown-key end"},
      {"stages: {s: {phase: {p: }, ignitions: p, from_any: p}}", "unknown-key phase"},
      {"{from_any: {too: d}, scenarios: {a: {expect: roads.*->d.taken > 0}}}", "unknown-key too"},
      {"{tickets: {a: &same {roads: nowhere}, b: *same}}", "unknown-name nowhere"},
      {"always: not missing and missing_too(1) > (2", "syntax not missing and missing_too(1) > (2"},
  };
  for (const Fault& fault : faults) expect_one_finding(fault.text, fault);
}

TEST(LoadErrors, OnePassReportsAllInFileOrder) {
  EXPECT_THAT(
      summary(findings_in(R"(
scenarios: {a: {max_loops: many}}
stages:
  s:
    phases: {p: {plya: 1}}
    roads: [{to: nowhere, when: a and b}, {to: s, when: time = 1}, {to: s, when: !x y}]
vars: {x: 0, x: 1}
)")),
      ElementsAre("bad-value many", "unknown-key plya", "unknown-name nowhere", "unknown-name a",
                  "unknown-name b", "syntax =", "bad-value !x", "duplicate-key x"));
}

TEST(LoadErrors, AnotherLetterCaseOnlyWarns) {
  const auto documents = load_scenes("t", R"(
VARS: {go: Trigger, lit: YES}
stages:
  s: {Requires: Any, allow: key-case, phases: {p: {on_loop: [FIRE go, lit = False]}}}
scenarios: {a: {expect: Loops.mean > 1, timeline: {repeat: FOREVER, action: {by: {Integrity: 1}, ease: In}}}}
)");
  const Document& document = documents.at(0);
  EXPECT_TRUE(document.loads);
  EXPECT_THAT(summary(spelt_out(document.diagnostics)),
              ElementsAre("key-case VARS", "key-case Trigger", "key-case Requires", "key-case Any",
                          "key-case FIRE", "key-case Loops", "key-case FOREVER",
                          "key-case Integrity", "key-case In"));
  EXPECT_EQ(document.diagnostics[1].scope, kSceneScope);
  EXPECT_EQ(document.diagnostics[2].scope, document.scene.cells[0].scope);
  EXPECT_EQ(document.diagnostics[4].scope, document.scene.cells[0].scope);
}

}  // namespace
}  // namespace animbus::test
