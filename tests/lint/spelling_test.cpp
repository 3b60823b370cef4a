#include <gtest/gtest.h>

#include "lint/lint.h"
#include "run/solve/solve.h"
#include "support/random_scene.h"
#include "support/scenes.h"

namespace animbus::test {
namespace {

/// The rule and line of each finding, and whether the search was complete.
std::vector<std::string> verdicts_on(const std::string& text) {
  constexpr std::uint64_t kBudget = 100'000;
  const std::vector<Document> documents = load_scenes("test.yaml", text);
  const LintResult result = lint(documents.at(0), {.budget = kBudget});
  std::vector<std::string> verdicts = {result.partly_analysed ? "partial" : "whole"};
  for (const Diagnostic& finding : result.findings)
    verdicts.push_back(finding.rule + " " + std::to_string(finding.span.start().line));
  return verdicts;
}

/// 0 if it is too large.
std::uint64_t states_of(const std::string& text) {
  const auto scene = std::make_shared<const Scene>(scene_from(text));
  try {
    return solve({.scene = scene, .scenario = {scene, scene->scenarios.data()}}, 4 << 20).states;
  } catch (const TooLargeToSolve&) {
    return 0;
  }
}

TEST(Spelling, ChangesNeitherFindingsNorStates) {
  const std::uint64_t seeds = seed_count(150);
  std::uint64_t respelt = 0;
  for (std::uint64_t seed = 0; seed < seeds; ++seed) {
    const std::string one = random_scene(seed, {.finite = true});
    const std::string other = random_scene(seed, {.finite = true, .respelt = true});
    respelt += one != other ? 1 : 0;
    ASSERT_EQ(verdicts_on(one), verdicts_on(other)) << other;
    ASSERT_EQ(states_of(one), states_of(other)) << other;
  }
  EXPECT_GT(respelt, seeds * 2 / 3);
}

}  // namespace
}  // namespace animbus::test
