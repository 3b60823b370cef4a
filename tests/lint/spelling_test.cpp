#include <gtest/gtest.h>

#include <regex>

#include "base/text.h"
#include "lint/lint.h"
#include "run/sim/simulate.h"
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

/// The same scene, with each plain number of its graph and scenarios computed from params.
std::string with_params(const std::string& text) {
  static const std::regex kNumber(R"(([ (\[])(\d+(\.\d+)?)(?![\w.%]))");
  std::string params = "params: {zero: 0";
  std::string changed;
  int count = 0;
  for (const std::string_view line : split(text, '\n')) {
    std::string rest(line);
    std::smatch number;
    while (std::regex_search(rest, number, kNumber)) {
      const std::string name = "n" + std::to_string(++count);
      params += ", " + name + ": " + number.str(2) + " + zero";
      changed += number.prefix().str() + number.str(1) + name;
      rest = number.suffix();
    }
    changed += rest + "\n";
  }
  return changed + params + "}\n";
}

std::string figures_of(const std::string& text) {
  const auto scene = std::make_shared<const Scene>(scene_from(text));
  const Study study{.scene = scene, .scenario = {scene, scene->scenarios.data()}};
  const Program program = study.compile();
  return to_json(sampled_result(study, program, 0, simulate(program, {.end = 50}))).dump();
}

TEST(Spelling, AParamIsAsItsNumberWrittenOut) {
  for (std::uint64_t seed = 0, seeds = seed_count(25); seed < seeds; ++seed) {
    const std::string one = random_scene(seed, {.finite = true,
                                                .promises = seed % 4 == 0,
                                                .fades = seed % 2 == 1,
                                                .layers = seed % 5 == 0});
    const std::string other = with_params(one);
    ASSERT_NE(other.find("n20: "), std::string::npos);
    ASSERT_EQ(figures_of(one), figures_of(other)) << other;
    ASSERT_EQ(verdicts_on(one), verdicts_on(other)) << other;
    ASSERT_EQ(states_of(one), states_of(other)) << other;
  }
}

}  // namespace
}  // namespace animbus::test
