#include "run/diff/edits.h"

#include <gmock/gmock.h>

#include <random>

#include "read/load.h"
#include "run/diff/diff.h"
#include "run/sim/ending.h"
#include "support/random_scene.h"

namespace animbus::test {
namespace {

using testing::ElementsAre;
using testing::IsEmpty;

/// One for each scenario; none if it does not load, or runs on and on.
std::vector<Snapshot> results_of(const std::string& yaml, std::uint64_t runs = 1) {
  std::vector<Document> documents = load_scenes("test.yaml", yaml);
  if (documents.size() != 1 || !documents[0].loads) return {};
  const auto scene = std::make_shared<const Scene>(std::move(documents[0].scene));
  if (cells_of_kind(*scene, CellKind::ticket).empty()) return {};
  const auto result_of = [&](const Scenario& scenario) {
    const Study study =
        Study{.scene = scene, .scenario = {scene, &scenario}, .max_work = 100'000}.with({});
    Snapshot snapshot = take_snapshot(study, {.end = runs});
    snapshot.study = std::make_shared<const Study>(study);
    return snapshot;
  };
  try {
    return transformed(scene->scenarios, result_of);
  } catch (const TooMuchWork&) {
    return {};
  }
}

std::vector<std::string> edits_between(const std::vector<Snapshot>& before,
                                       const std::vector<Snapshot>& after) {
  const EditList list =
      list_edits(pair_up(before, after), [](const std::string& it) { return it; });
  return transformed(list.edits, [](const ListedEdit& edit) {
    return std::string(edit.kind) + "|" + edit.key + "|" + edit.field + "|" + edit.before + "|" +
           edit.after;
  });
}

constexpr std::string_view kRiver = R"(
params: {damage: 2, stride: 0.5, double: damage * 2}
vars: {wet: {start: 0, max: 3}, jump: trigger}
clips: {swim: stride * 4}
tickets: {start: {roads: river}}
stages:
  river:
    ignitions: wade
    phases:
      wade:
        play: stride * 2
        on_loop: {chance: 0.1, do: integrity -= damage}
        roads: [{to: swim, when: jump}, {to: swim, chance: 0.2}, {to: rest, chance: 0.1}]
      swim: {play: swim, roads: {to: wade, exit_time: 0.5, fade: 0.1}}
      rest: {play: 3, roads: wade}
    roads: {to: bank, when: cell_loops >= 8}
depots: {bank: }
promises: {dry: {never: wet > 2}}
measures: {hurt: integrity < 5}
scenarios:
  calm: {expect: [crashed < 5%, arrived > 0.5]}
  quick:
    set: {stride: 0.25}
    timeline: [{wait_until: at('river/wade')}, {wait: 2}, {do: fire jump}])";

std::vector<std::string> edits_for(std::string_view from, std::string_view to) {
  const std::string edited = replace_all(kRiver, from, to);
  EXPECT_NE(edited, kRiver);
  const std::vector<Snapshot> after = results_of(edited);
  EXPECT_THAT(after, testing::Not(IsEmpty())) << edited;
  return edits_between(results_of(std::string(kRiver)), after);
}

TEST(Edits, AParamIsOneEditWhateverFollowsFromIt) {
  EXPECT_THAT(edits_for("damage: 2", "damage: 3"), ElementsAre("param|damage||2|3"));
  EXPECT_THAT(edits_for("stride: 0.5", "stride: 1"), ElementsAre("param|stride||0.5|1"));
  EXPECT_THAT(edits_for("stride: 0.25", "stride: 2"),
              ElementsAre("scenario|quick|set.stride|0.25|2"));
}

TEST(Edits, AFormulaShowsUnderTheScenarioInWhichItMatters) {
  EXPECT_THAT(edits_for("play: stride * 2", "play: 1"), ElementsAre("phase|river/wade|play|0.5|1"));
  EXPECT_THAT(edits_for("play: stride * 2", "play: stride * 4"),
              ElementsAre("phase|river/wade|play|1|2"));
}

TEST(Edits, NameThePartAndTheKey) {
  EXPECT_THAT(edits_for("when: jump", "when: not jump"),
              ElementsAre("road|river/wade->river/swim|when|jump|not jump"));
  EXPECT_THAT(edits_for("exit_time: 0.5, fade: 0.1", "exit_time: 0.7"),
              ElementsAre("road|river/swim->river/wade|exit_time|0.5|0.7",
                          "road|river/swim->river/wade|fade|0.1|0"));
  EXPECT_THAT(edits_for("max: 3", "min: 0"),
              ElementsAre("variable|wet|min|none|0", "variable|wet|max|3|none"));
  EXPECT_THAT(edits_for("wet > 2", "wet > 1"), ElementsAre("promise|dry|never|wet > 2|wet > 1"));
  EXPECT_THAT(edits_for("integrity < 5", "integrity"),
              ElementsAre("measure|hurt||integrity < 5|integrity"));
  EXPECT_THAT(edits_for("crashed < 5%", "crashed < 9%"),
              ElementsAre("check|calm||crashed < 5%|crashed < 9%"));
  EXPECT_THAT(
      edits_for("at('river/wade')", "wet > 0"),
      ElementsAre(testing::EndsWith("|[{wait_until: wet > 0}, {wait: 2}, {do: fire jump}]")));
  EXPECT_THAT(edits_for("  calm:", "  slow: {max_time: 3}\n  calm:"),
              ElementsAre("scenario|slow|||max_time: 3"));
}

TEST(Edits, ARoadIsKnownByWhatItDoesAndNotByItsNumber) {
  EXPECT_THAT(edits_for("{to: swim, when: jump}, ", ""),
              ElementsAre("road|river/wade->river/swim||when: jump|"));
  EXPECT_THAT(edits_for("to: rest, chance", "to: wade, chance"),
              ElementsAre("road|river/wade->river/wade|to|rest|wade"));
  EXPECT_THAT(edits_for("{to: swim, when: jump}, {to: swim, chance: 0.2}",
                        "{to: swim, chance: 0.2}, {to: swim, when: jump}"),
              ElementsAre("road|river/wade|order|swim, swim#2, rest|swim#2, swim, rest"));
}

TEST(Edits, OrderAcrossPrioritiesMattersOnlyWhereItRenumbersRoads) {
  const auto with = [](const std::string& roads) {
    return results_of(replace_all(kRiver, "play: 3, roads: wade", "roads: [" + roads + "]"));
  };
  const std::string urgent = "{to: wade, when: jump, priority: 1}";
  EXPECT_THAT(edits_between(with(urgent + ", swim"), with("swim, " + urgent)), IsEmpty());
  EXPECT_THAT(edits_between(with(urgent + ", wade"), with("wade, " + urgent)),
              ElementsAre("road|river/rest|order|wade, wade#2|wade#2, wade"));
}

TEST(Edits, ARenamedPlaceIsOneEdit) {
  EXPECT_THAT(edits_for("rest", "pause"), ElementsAre("phase|river/pause|name|rest|pause"));
  EXPECT_THAT(edits_for("bank", "shore"), ElementsAre("depot|shore|name|bank|shore"));
}

TEST(Edits, MovedOrRespeltTextIsNone) {
  EXPECT_THAT(edits_for("chance: 0.1,", "chance: 10%,  description: slips, "), IsEmpty());
  EXPECT_THAT(edits_for("play: 3,", "play: 3000ms,"), IsEmpty());
  EXPECT_THAT(edits_for("cell_loops >= 8", "'(cell_loops>=8.0) -- far enough'"), IsEmpty());
  EXPECT_THAT(edits_for("[crashed < 5%, arrived > 0.5]", "[arrived>50%, crashed<0.05]"), IsEmpty());
  EXPECT_THAT(edits_for("damage: 2, stride: 0.5", "stride: 0.5, damage: 2"), IsEmpty());
  const std::string rest = "      rest: {play: 3, roads: wade}\n";
  const std::string moved =
      replace_all(replace_all(kRiver, rest, ""), "    phases:\n", "    phases:\n" + rest);
  EXPECT_THAT(edits_between(results_of(std::string(kRiver)), results_of(moved)), IsEmpty());
}

/// Makes one small slip in a text, which may well not load then.
class Mutator {
 public:
  explicit Mutator(std::uint64_t seed) : random_(seed) {}

  std::string mutated(const std::string& text) {
    const std::size_t way = below(8);
    if (way < 2) return with_lines_changed(text, way == 0);
    if (way == 2) return without_a_key(text);
    if (way == 3) return with_a_word_changed(text);
    std::string changed = text;
    const std::size_t digit = text.find_first_of("0123456789", below(text.size()));
    if (digit != std::string::npos) changed[digit] = static_cast<char>('0' + below(4));
    return changed;
  }

 private:
  std::size_t below(std::size_t count) { return random_() % count; }

  std::string with_lines_changed(const std::string& text, bool drops) {
    const std::vector<std::string_view> views = split(text, '\n');
    std::vector<std::string> lines(views.begin(), views.end());
    const std::size_t at = below(lines.size() - 1);
    std::swap(lines[at], lines[at + 1]);
    if (drops) lines[at].clear();
    return join(lines, "\n");
  }

  std::string without_a_key(std::string text) {
    const std::size_t comma = text.find(", ", below(text.size()));
    if (comma != std::string::npos) text.erase(comma, text.find_first_of(",}]", comma + 1) - comma);
    return text;
  }

  std::string with_a_word_changed(std::string text) {
    const std::vector<std::pair<std::string, std::string>> words = {{"true", "false"},
                                                                    {"not ", ""},
                                                                    {" < ", " > "},
                                                                    {">=", "<="},
                                                                    {"+=", "-="},
                                                                    {" and ", " or "},
                                                                    {"score", "mood"},
                                                                    {"flag", "lever"},
                                                                    {"walk", "wave"},
                                                                    {"npc", "player"},
                                                                    {"on_loop", "on_enter"},
                                                                    {"on_exit", "on_update"},
                                                                    {"source", "target"},
                                                                    {"chance", "weight"},
                                                                    {"by:", "to:"},
                                                                    {"in_out", "out"},
                                                                    {"never", "eventually"},
                                                                    {"sequence", "group"},
                                                                    {"fade:", "transition:"},
                                                                    {"do:", "else:"}};
    auto [from, to] = words[below(words.size())];
    if (!to.empty() && below(2) == 0) std::swap(from, to);
    const std::size_t at = text.find(from, below(text.size()));
    return at == std::string::npos ? text : text.replace(at, from.size(), to);
  }

  std::mt19937_64 random_;
};

bool runs_differ(const std::vector<Snapshot>& before, const std::vector<Snapshot>& after) {
  return std::ranges::any_of(compare(before, after).results, [](const ResultDiff& result) {
    return !result.paired() || !result.differences.empty() || !result.details.empty();
  });
}

TEST(Edits, WhateverChangesARunIsAnEdit) {
  constexpr std::uint64_t kRuns = 12;
  constexpr int kMutationsEach = 15;
  int changed = 0;
  for (std::uint64_t seed = 0; seed < seed_count(150); ++seed) {
    const std::string text =
        random_scene(seed, {.promises = true, .fades = seed % 3 > 0, .layers = seed % 2 == 0});
    const std::vector<Snapshot> before = results_of(text, kRuns);
    if (before.empty()) continue;
    ASSERT_THAT(edits_between(before, results_of("# moved down\n" + text)), IsEmpty());
    Mutator mutator(seed);
    for (int i = 0; i < kMutationsEach; ++i) {
      const std::string mutant = mutator.mutated(text);
      const std::vector<Snapshot> after = results_of(mutant, kRuns);
      if (after.empty() || !runs_differ(before, after)) continue;
      ++changed;
      ASSERT_THAT(edits_between(before, after), testing::Not(IsEmpty())) << text << "---\n"
                                                                         << mutant;
    }
  }
  RecordProperty("mutations_that_changed_runs", changed);
  EXPECT_GT(changed, seed_count(150));
}

}  // namespace
}  // namespace animbus::test
