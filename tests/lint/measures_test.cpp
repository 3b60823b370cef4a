#include "linted.h"
#include "support/random_scene.h"

namespace animbus::test {
namespace {

/// All that lint says, in a budget that leaves some questions open.
std::vector<std::string> sayings_on(const std::string& text) {
  const Linted linted(text, {.budget = 30'000});
  std::vector<std::string> sayings = {linted.result.partly_analysed ? "partial" : "whole"};
  for (const Diagnostic& finding : linted.result.findings) {
    if (!finding.rule.starts_with("unused"))
      sayings.push_back(finding.span.place() + finding.message);
  }
  return sayings;
}

TEST(LintAndMeasures, AMeasureChangesNoFinding) {
  for (std::uint64_t seed = 0; seed < seed_count(25); ++seed) {
    SceneMix mix = {.layers = seed % 4 == 0, .reacts = seed % 3 == 0};
    const std::vector<std::string> without = sayings_on(random_scene(seed, mix));
    mix.measures = true;
    ASSERT_EQ(sayings_on(random_scene(seed, mix)), without) << seed;
  }
}

TEST(LintAndMeasures, AMeasureOrAWaitUsesAVariable) {
  const std::string scene = floor_with("phases: {a: }, roads: bow", "x: 0");
  EXPECT_THAT(Linted(scene).rules(), testing::ElementsAre("unused-var"));
  EXPECT_THAT(Linted(scene + "measures: {m: x}").rules(), testing::IsEmpty());
  EXPECT_THAT(Linted(scene + "scenarios: {a: {timeline: {wait_until: x > 0}}}").rules(),
              testing::IsEmpty());
}

}  // namespace
}  // namespace animbus::test
