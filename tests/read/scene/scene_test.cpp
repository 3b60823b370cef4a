#include <span>

#include "model/print.h"
#include "read/scene/loading.h"
#include "support/scenes.h"

namespace animbus::test {
namespace {

using testing::ElementsAre;
using testing::IsEmpty;

template <class Thing>
std::vector<std::string> keys_of_all(const std::vector<Thing>& things) {
  std::vector<std::string> keys;
  keys.reserve(things.size());
  for (const Thing& thing : things) keys.push_back(thing.key);
  return keys;
}

TEST(Load, OrdersAndNamesCellsPhasesAndRoads) {
  const Scene scene = scene_from(R"(
depots: {end: , "a.`b": }
stages:
  s:
    phases:
      p: {roads: [q/r, q/r]}
      q/r: {roads: {to: p, name: back}}
    from_any: p
    roads: [end, {to: end, name: back}, end]
tickets: {t: {roads: s}}
from_any: a.`b
)");
  EXPECT_THAT(keys_of_all(scene.cells), ElementsAre("t", "s", "end", "`a.``b`"));
  EXPECT_THAT(keys_of_all(scene.phases), ElementsAre("s/p", "s/`q/r`"));
  EXPECT_THAT(keys_of_all(scene.roads),
              ElementsAre("*->`a.``b`", "t->s", "s->end", "back", "s->end#2", "s/*->s/p",
                          "s/p->s/`q/r`", "s/p->s/`q/r`#2", "back#2"));
  EXPECT_THAT(scene.cells[1].ignitions, ElementsAre(0, 1));
  EXPECT_EQ(scene.roads[6].from_cell, 1);
  EXPECT_EQ(scene.roads[6].to_phase, 1);
}

TEST(Load, FillsInDefaults) {
  const Scene scene =
      scene_from("{vars: {x: }, stages: {s: {phases: {p: ~}, roads: []}}, clips: }");
  EXPECT_EQ(scene.name, "test");
  EXPECT_EQ(cast_text(scene, scene.cast), "player");
  EXPECT_EQ(scene.variables.back().type, Type::number);
  EXPECT_EQ(scene.phases[0].play.entries.at(0).seconds, kOne);
  EXPECT_EQ(scene.scenarios.at(0).name, "default");
  EXPECT_EQ(scene.scenarios[0].cast, scene.cast);
}

TEST(Load, TakesTheCastFromTheFirstRequires) {
  const Scene scene = scene_from(R"(
stages:
  a: {phases: {p: }}
  b: {phases: {p: }, requires: [any, [dog, cat], [cat, any]]}
  c: {phases: {p: }, requires: bird}
)");
  EXPECT_EQ(cast_text(scene, scene.cast), "player, dog, cat");
  EXPECT_FALSE(scene.own_cast);
  EXPECT_THAT(scene.cells[1].required, ElementsAre(IsEmpty(), testing::SizeIs(2), IsEmpty()));
}

TEST(Load, ReadsNamesAsTheTextThatTheyAre) {
  const Scene scene = scene_from(
      "stages: {1: {phases: {no: {roads: 010}, 010: {roads: 'null'}, null: {roads: cafe\u0301}, "
      "caf\u00e9: }}}");
  EXPECT_THAT(keys_of_all(scene.roads),
              ElementsAre("1/no->1/010", "1/010->1/null", "1/null->1/caf\u00e9"));
}

TEST(Load, ReadsUnitsAsOneConstant) {
  const Scene scene = scene_from(R"(
clips: {wave: 1.5s}
stages:
  s:
    phases:
      p:
        play: [250ms, wave]
        speed: 2
        roads: {to: p, chance: 15%, weight: -3, exit_time: 0.5, transition_share: 25%}
)");
  const Road& road = scene.roads.at(0);
  EXPECT_EQ(scene.exprs.size(), 3);
  EXPECT_EQ(scene.exprs[road.chance].value, 150'000);
  EXPECT_EQ(scene.exprs[road.weight].value, -3 * kOne);
  EXPECT_EQ(road.exit_time, kOne / 2);
  EXPECT_EQ(road.transition_share, kOne / 4);
  EXPECT_EQ(scene.phases[0].speed, 2 * kOne);
  EXPECT_TRUE(scene.phases[0].play.per_actor);
  EXPECT_EQ(scene.phases[0].play.entries[0].seconds, kOne / 4);
  EXPECT_EQ(scene.clips[scene.phases[0].play.entries[1].clip].length, 1'500'000);
}

TEST(Load, MarksWhatIsUsed) {
  const Scene scene = scene_from(R"(
vars: {sent: 0, set: 0, checked: 0, idle: 0}
clips: {played: 1, stand_in: 1, spare: 1}
remote: sent
stages: {s: {phases: {p: {play: played, description: idle spare}}}}
scenarios: {a: {set: {set: 1}, overrides: {played: stand_in}, expect: vars.checked.mean > 0}}
)");
  for (const Variable& variable : std::span(scene.variables).subspan(kBuiltinCount)) {
    EXPECT_EQ(variable.used, variable.name != "idle") << variable.name;
  }
  for (const Clip& clip : scene.clips) EXPECT_EQ(clip.used, clip.name != "spare") << clip.name;
}

TEST(Load, NestsTheScopesOfAllow) {
  const Scene scene = scene_from(R"(
stages:
  s:
    phases: {p: {roads: [p, {to: p, when: time > 1, allow: [c, d]}]}}
    allow: b
allow: a
)");
  ASSERT_EQ(scene.scopes.size(), 3);
  EXPECT_EQ(scene.scopes[kSceneScope].allows.at(0).rule, "a");
  EXPECT_EQ(scene.roads[0].scope, scene.cells[0].scope);
  EXPECT_EQ(scene.scopes[scene.roads[1].scope].parent, scene.cells[0].scope);
  EXPECT_EQ(scene.exprs[scene.roads[1].when[0]].scope, scene.roads[1].scope);
}

TEST(Load, EndsOnEnterWithTheEntranceGate) {
  const Scene scene = scene_from(
      "{actor_vars: {hp: 1}, depots: {d: {gate_entrance: actor.hp = 2, on_enter: integrity = 1}}}");
  const Effects& effects = scene.cells[0].hooks.on_enter;
  ASSERT_EQ(effects.size(), 2);
  EXPECT_EQ(effects[1].kind, Effect::Kind::each_actor);
  EXPECT_EQ(expr_text(scene, effects[1].body.at(0).target), "actor.hp");
}

TEST(Load, TurnsAReversedActionRound) {
  const Scene scene = scene_from(R"(
scenarios:
  a:
    timeline:
      reverse:
        - group: [{wait: 1}, {reverse: {by: {integrity: 1}, ease: in}}]
        - {by: {integrity: 2}, ease: in}
)");
  const std::vector<Action>& parts = scene.scenarios[0].timeline.value().parts;
  EXPECT_TRUE(parts.at(0).negated);
  EXPECT_EQ(parts[0].ease, Ease::out);
  EXPECT_EQ(parts.at(1).parts.at(0).kind, Action::Kind::wait);
  EXPECT_FALSE(parts[1].parts.at(1).negated);
  EXPECT_EQ(parts[1].parts[1].ease, Ease::in);
}

TEST(Load, TakesAClipsLengthFromItsAction) {
  const Scene scene = scene_from(R"(
clips:
  a: {action: [{wait: 250ms}, {repeat: 3, action: {group: [{wait: 1}, {by: {x: 1 + 1}, over: 4 / 2}]}}]}
  b: {length: 2, action: {repeat: forever, action: {wait: 1}}}
  c: {action: {repeat: 0, action: {repeat: forever, action: {wait: 1}}}}
)");
  EXPECT_EQ(scene.clips[0].length, 6'250'000);
  EXPECT_EQ(scene.clips[1].length, 2 * kOne);
  EXPECT_EQ(scene.clips[2].length, 0);
  const Move& move = scene.clips[0].action.value().parts[1].parts[0].parts[1].moves.at(0);
  EXPECT_EQ(expr_text(scene, move.amount), "2");
}

TEST(Load, ParsesChecks) {
  const Scene scene = scene_from(R"(
stages: {s: {phases: {a.b: {roads: a.b}}}}
scenarios:
  a: {expect: [crashed<=0.7%, roads.s/`a.b`->s/`a.b`.taken > 1e-9, loops.p99 == 4, missed < 1]}
)");
  const std::vector<Check>& checks = scene.scenarios[0].expect;
  EXPECT_THAT(checks.at(0).metric, ElementsAre("outcomes", "crashed", "rate"));
  EXPECT_EQ(checks[0].bound, 0.007);
  EXPECT_THAT(checks.at(1).metric, ElementsAre("roads", "s/`a.b`->s/`a.b`", "taken"));
  EXPECT_EQ(checks[1].comparison, Op::greater);
  EXPECT_EQ(checks[1].bound, 1e-9);
  EXPECT_THAT(checks.at(2).metric, ElementsAre("loops", "p99"));
  EXPECT_THAT(checks.at(3).metric, ElementsAre("missed"));
}

TEST(Load, ReadsEachDocumentOnItsOwn) {
  const auto documents = load_scenes("dir/two.yaml", "scene: a\n---\nx: 1\n---\n---\nscene: [\n");
  ASSERT_EQ(documents.size(), 3);
  EXPECT_TRUE(documents[0].loads);
  EXPECT_FALSE(documents[1].loads);
  EXPECT_EQ(documents[1].scene.name, "two");
  EXPECT_EQ(documents[2].diagnostics.at(0).rule, "syntax");
}

}  // namespace
}  // namespace animbus::test
