#include <fmt/core.h>

#include <random>

#include "fuzz/oracles.h"
#include "read/scene/loading.h"
#include "read/yaml/text.h"

namespace animbus::test {
namespace {

using testing::HasSubstr;

std::string many_times(std::string_view text, int times) {
  std::string all;
  for (int i = 0; i < times; ++i) all += text;
  return all;
}

/// Empty if there is none.
std::string refusal_of(const std::string& yaml) try {
  load_scenes("t", yaml);
  return {};
} catch (const Failure& failure) {
  return failure.what();
}

TEST(Limits, OfNesting) {
  const auto lists = [](int depth) { return many_times("[", depth) + many_times("]", depth); };
  EXPECT_EQ(refusal_of(lists(100)), "");
  EXPECT_THAT(refusal_of(lists(101)), HasSubstr("t:1:101: YAML nesting passes the limit of 100"));
  EXPECT_THAT(refusal_of(std::string(4'000'000, '[')), HasSubstr("nesting"));
  EXPECT_THAT(refusal_of(many_times("- ", 1000)), HasSubstr("nesting"));
  EXPECT_THAT(refusal_of("- &a " + lists(99) + "\n- [*a]"), HasSubstr("nesting"));
  EXPECT_EQ(refusal_of("description: '" + std::string(5000, '[') + "'"), "");
}

TEST(Limits, DeepBracketsAreFoundBeforeParsing) {
  EXPECT_EQ(find_bracket_depth("[[]][[[", 3), 6);
  EXPECT_EQ(find_bracket_depth("[']', [ # ]\n[", 3), 12);
  EXPECT_EQ(find_bracket_depth("['[', ['[']]['[']", 6), std::string_view::npos);
}

TEST(Limits, AChainOfMergesIsNoNesting) {
  std::string yaml = "description:\n- &a0 {k: 1}\n";
  for (int i = 1; i < 200; ++i) yaml += fmt::format("- &a{} {{<<: *a{}}}\n", i, i - 1);
  EXPECT_EQ(refusal_of(yaml), "");
}

TEST(Limits, OfAliases) {
  std::string bomb = "- &a0 [x, x]\n";
  for (int i = 1; i < 40; ++i) bomb += fmt::format("- &a{0} [*a{1}, *a{1}]\n", i, i - 1);
  EXPECT_THAT(refusal_of(bomb), HasSubstr("1,000,000 nodes"));
  EXPECT_THAT(refusal_of("- &a " + std::string(40'000, 'x') + many_times("\n- *a", 1000)),
              HasSubstr("32 MiB"));
}

TEST(Limits, OfActors) {
  EXPECT_EQ(refusal_of("actors: [" + many_times("a, ", 1000) + "]"), "");
  EXPECT_THAT(refusal_of("actors: [" + many_times("a, ", 1001) + "]"), HasSubstr("1,000 actors"));
}

TEST(Limits, OfDocuments) {
  EXPECT_THAT(refusal_of(many_times("---\n", 100'001)), HasSubstr("100,000 documents"));
}

TEST(Limits, SuggestionsStopButErrorsDoNot) {
  std::string yaml = "stages:\n  s:\n    phases:\n";
  for (int i = 0; i < 2000; ++i) yaml += fmt::format("      phase{0}: {{roads: phaes{0}}}\n", i);
  const std::vector<Found> found = findings_in(yaml);
  ASSERT_EQ(found.size(), 2000);
  EXPECT_EQ(found.front().help, "did you mean `phase0`?");
  EXPECT_THAT(found.back().help, HasSubstr("add it"));
}

constexpr std::string_view kEveryFeature = R"(scene: all
vars: {x: {start: 1, max: 2}, go: trigger}
actor_vars: {hp: 3}
clips: {c: {action: {repeat: 2, action: {by: {x: 1}, over: 250ms}}}}
tickets: {t: &t {roads: s}, u: {<<: *t}}
stages:
  s:
    requires: [any]
    gate_entrance: actor.hp -= 1
    phases:
      p: {play: [c], roads: [{to: p, when: "min(x, 1) > 0", chance: 5%}]}
    roads:
      - to: d
        when: |
          function(bus) return bus.go -- why
          and current_phase == 'p' end
depots:
  d:
scenarios:
  a: {set: {x: 2}, timeline: [{wait: 1}, {do: fire go}], expect: phases.s/p.share > 1%}
)";

TEST(AnyInput, ADamagedSceneLoadsOrIsExplained) {
  ASSERT_TRUE(findings_in(kEveryFeature).empty());
  const std::vector<std::string_view> pieces = split(
      "|,|:|: |- |\n|\t| |[|]|{|}|'|\"|`|#|!|&|*t|~|(|)|=|\\|?|\u00a0|\u201c|\u00e9|---|0|.", '|');
  std::mt19937 random(1);
  for (int round = 0; round < 1500; ++round) {
    std::string yaml(kEveryFeature);
    for (int edits = 1 + round % 3; edits > 0; --edits) {
      const std::size_t at = random() % yaml.size();
      const std::size_t length = random() % 3;
      yaml.replace(at, length, pieces[random() % pieces.size()]);
    }
    ASSERT_NO_THROW(check_any_file(yaml)) << yaml;
  }
}

TEST(AnyInput, ThatTheFuzzersFoundFaultWith) {
  for (const char* yaml : {
           "{a: 'b,'\u00e9 c}",
           "always: |\n  a\u201e b\n  c\n",
       }) {
    EXPECT_NO_THROW(check_any_file(yaml)) << yaml;
  }
}

}  // namespace
}  // namespace animbus::test
