#include <gtest/gtest.h>

#include <set>

#include "analysis/slices.h"
#include "drawn_scenes.h"
#include "lint/all_timings.h"
#include "lint/climb.h"
#include "lint/gaps.h"
#include "lint/lint.h"
#include "lint/search/shortcuts.h"
#include "support/random_scene.h"
#include "support/scenes.h"
#include "wild_runs.h"

namespace animbus {
namespace {

constexpr std::uint64_t kSmallBudget = 20'000;

/// Takes turns among the machines.
Question question_on(const Scene& scene, std::uint64_t seed, std::uint64_t budget,
                     Question::Kind kind = Question::Kind::everything) {
  const auto focus = static_cast<MachineId>(seed / 24 % scene.machine_count());
  return {.budget = budget, .every_state = true, .kind = kind, .focus = focus};
}

TEST(LintProperty, WhatIsCalledDeadOrUnreachableIsNeverUsed) {
  std::size_t by_ranges = 0;
  std::size_t by_search = 0;
  for (std::uint64_t seed = 0; seed < test::seed_count(100) && !HasFailure(); ++seed) {
    SCOPED_TRACE(test::scene_for_lint(seed));
    const Scene scene = test::scene_from(test::scene_for_lint(seed));
    Analysis analysis(scene, question_on(scene, seed, kSmallBudget));
    test::expect_within(analysis, test::used_in_tame_runs(scene), analysis.possible());
    test::expect_within(analysis, test::used_in_wild_runs(scene, analysis.usage),
                        analysis.possible());
    // The search tries inputs that no scenario does, so it checks the range analysis too.
    test::expect_within(
        analysis, analysis.seen().reach,
        analysis.ranges().zones().empty() ? analysis.possible() : analysis.ranges().reach());
    for (RoadId id = 0; id < std::ssize(scene.roads); ++id) {
      EXPECT_FALSE(analysis.closed_anywhere()[id] && analysis.seen().reach.roads[id]);
      if (!analysis.possible().roads[id]) ++(analysis.proved_by_search(id) ? by_search : by_ranges);
    }
  }
  EXPECT_GT(by_ranges, 0);
  EXPECT_GT(by_search, 0);
}

TEST(LintProperty, NoFindingSaysNeverOfARoadThatIsTaken) {
  std::size_t dead_roads = 0;
  for (std::uint64_t seed = 0; seed < test::seed_count(100) && !HasFailure(); ++seed) {
    SCOPED_TRACE(test::scene_for_lint(seed));
    const std::string remote =
        seed % 3 == 0 && test::scene_for_lint(seed).find("remote:") == std::string::npos
            ? "\nremote: current_speed\n"
            : "";
    const Document document =
        load_scenes("scene.yaml", test::scene_for_lint(seed) + remote).front();
    ASSERT_TRUE(document.loads);
    const Reach used = test::used_in_tame_runs(document.scene);
    const LintOptions options = {.enable = {"stale-trigger"},
                                 .budget = seed % 10 == 9 ? seed : kSmallBudget};
    for (const Diagnostic& finding : lint(document, options).findings) {
      EXPECT_FALSE(finding.message.empty() || finding.help.empty()) << finding.rule;
      if (finding.rule != "dead-road" && finding.rule != "cast-mismatch") continue;
      ++dead_roads;
      for (std::size_t id = 0; id < used.roads.size(); ++id) {
        EXPECT_FALSE(used.roads[id] && document.scene.roads[id].span == finding.span)
            << finding.message;
      }
    }
  }
  EXPECT_GT(dead_roads, 0);
}

TEST(LintProperty, EveryWitnessReplaysOnTheStepper) {
  std::size_t witnesses = 0;
  for (std::uint64_t seed = 0; seed < test::seed_count(100) && !HasFailure(); ++seed) {
    SCOPED_TRACE(test::scene_for_lint(seed));
    const Scene scene = test::scene_from(test::scene_for_lint(seed));
    Analysis analysis(scene, question_on(scene, seed, kSmallBudget));
    for (StateGraph& search : analysis.searches()) {
      const std::vector<Vertex> states = search.nearest_first();
      for (std::size_t i = 0; i < states.size(); i += states.size() / 10 + 1) {
        const StateGraph::Stop& stop = search.stops()[states[i]];
        if (stop.rest == Rest::start) continue;
        const Witness witness = search.witness(search.route_to(states[i]));
        ASSERT_TRUE(witness.holds) << "state " << i;
        const MachineState& at = witness.end.position(analysis.usage.focus);
        EXPECT_EQ(at.road, stop.road);
        EXPECT_NE(witness.end.is_at_rest(), stop.instant);
        EXPECT_TRUE(stop.phase == kNone || at.phase == stop.phase);
        ++witnesses;
      }
      for (const auto& [event, outcome] :
           {std::pair(kStranding, Outcome::stranded), std::pair(kBrokenAlways, Outcome::fault)}) {
        const std::vector<StateGraph::Incident> all = search.incidents(event);
        if (all.empty()) continue;
        const Witness witness =
            search.witness(shortcut_to(search, all.back(), analysis.renew_budget()));
        EXPECT_TRUE(witness.holds && witness.end.outcome() == outcome);
      }
    }
  }
  EXPECT_GT(witnesses, test::seed_count(100));
}

TEST(LintProperty, NoRunGetsOutOfASoftlock) {
  std::size_t traps = 0;
  for (std::uint64_t seed = 0; seed < test::seed_count(100) && !HasFailure(); ++seed) {
    SCOPED_TRACE(test::scene_for_lint(seed));
    const Scene scene = test::scene_from(test::scene_for_lint(seed));
    Analysis analysis(scene, question_on(scene, seed, kSmallBudget));
    for (const Trap& trap : analysis.traps()) {
      const Witness witness = trap.search->witness(trap.search->route_to(trap.entry));
      ASSERT_TRUE(witness.holds);
      ++traps;
      Scenario world = {.cast = scene.cast,
                        .overrides = trap.search->explorer().scenario().overrides};
      const Program program = compile(scene, world);
      State stuck = witness.end;
      stuck.timeline.clear();
      Reach used(scene);
      for (std::uint64_t run = 0; run < 9; ++run) {
        const State end = test::run_wild(program, analysis.usage, stuck, run, 60, used);
        // Two runs in three keep the integrity up.
        const bool is_out = end.ending == Ending::depot || end.ending == Ending::interrupted ||
                            (end.ending == Ending::no_integrity && run % 3 != 0);
        EXPECT_FALSE(end.ended() && is_out);
      }
      EXPECT_FALSE(scene.endless && contains(used.roads, true));
    }
  }
  EXPECT_GT(traps, 0);
}

/// Calls `visit` for each rung that the budget allows, from the start with any cast.
void for_each_rung(Analysis& analysis, const std::function<void(Climb&, Budget&)>& visit) {
  Budget budget(0);
  Climb climb(analysis, budget,
              [](Ranges& ranges) { ranges.add_starts(ranges.space().at_start()); });
  while (climb.next()) visit(climb, budget);
}

TEST(LintProperty, EveryRungCoversWhatRunsAndSearchesDo) {
  std::size_t rungs = 0;
  for (std::uint64_t seed = 0; seed < test::seed_count(60) && !HasFailure(); ++seed) {
    SCOPED_TRACE(test::scene_for_lint(seed));
    const Scene scene = test::scene_from(test::scene_for_lint(seed));
    Analysis analysis(scene, question_on(scene, seed, 3 * kSmallBudget, Question::Kind::glance));
    const Reach used = test::used_in_wild_runs(scene, analysis.usage);
    for_each_rung(analysis, [&](Climb& climb, Budget& /*budget*/) {
      ++rungs;
      const Ranges& ranges = *climb.ranges();
      test::expect_within(analysis, used, ranges.reach());
      test::expect_within(analysis, analysis.seen().reach, ranges.reach());
      for (StateGraph& search : analysis.searches()) {
        if (!scene.layers.empty()) break;
        EXPECT_EQ(search.events() & ~ranges.events() & ~(kFault | kWear), 0);
        EXPECT_LE(search.circles_surely(), !ranges.circling_zones().empty());
      }
    });
  }
  EXPECT_GT(rungs, test::seed_count(60));
}

TEST(LintProperty, NoRungLetsAStuckBusEscape) {
  std::size_t trials = 0;
  for (std::uint64_t seed = 0; seed < test::seed_count(100) && !HasFailure(); ++seed) {
    SCOPED_TRACE(test::scene_for_lint(seed));
    const Scene scene = test::scene_from(test::scene_for_lint(seed));
    Analysis analysis(scene, question_on(scene, seed, 2 * kSmallBudget));
    for (const Trap& trap : analysis.traps()) {
      Explorer& explorer = trap.search->explorer();
      const Place place = explorer.place_at(trap.entry);
      Budget budget(0);
      Climb climb(analysis, budget, [&](Ranges& ranges) {
        // The first zone holds the trap, and soon much else.
        ranges.add(place, explorer.box_at(trap.entry, ranges.space()));
        ranges.add_starts(ranges.space().at_start());
      });
      for (int rung = 0; rung < 3 && climb.next(); ++rung, ++trials) {
        Ranges& ranges = *climb.ranges();
        const std::vector<bool> none(ranges.zones().size());
        EXPECT_FALSE(find_escapes(ranges, analysis.usage, analysis.aim.goal, none,
                                  climb.rung().cunning, budget)
                         .front());
      }
    }
  }
  EXPECT_GT(trials, 0);
}

TEST(LintProperty, AllTimingsCoverWhatRunsAndSearchesDo) {
  std::size_t followed = 0;
  for (std::uint64_t seed = 0; seed < test::seed_count(40) && !HasFailure(); ++seed) {
    const std::string text =
        test::random_scene(seed, {.finite = true, .fades = seed % 2 == 0, .layers = true});
    SCOPED_TRACE(text);
    const Scene scene = test::scene_from(text);
    Analysis analysis(scene, question_on(scene, 24 * seed, 5 * kSmallBudget));
    const DeclaredRuns& runs = analysis.declared().front();
    if (runs.starts.empty() || !analysis.search_proves()) continue;
    const Program program = compile(scene, runs.scenario);
    Reach used(scene);
    for (std::uint64_t run = 0; run < 24; ++run) {
      const State end =
          test::run_wild(program, analysis.usage, initial_state(program), run, 200, used);
      if (end.ending == Ending::no_road_from_ticket) used = Reach(scene);
    }
    StateGraph& search = analysis.searches().front();
    AllTimings all(analysis, runs.scenario);
    if (!all.follow(runs.starts)) continue;
    ++followed;
    const AllTimings::Outlook outlook = all.outlook();
    test::expect_within(analysis, used, all.seen().reach);
    EXPECT_EQ(search.events() & ~outlook.events, 0);
    EXPECT_LE(search.circles_surely(), outlook.circles);
    for (const Trap& trap : analysis.traps())
      EXPECT_TRUE(trap.search != &search || !outlook.stuck.empty());
  }
  EXPECT_GT(followed, 0);
}

TEST(LintProperty, NoRunComesToHarmInASceneThatIsPassed) {
  std::size_t passed = 0;
  for (std::uint64_t seed = 0; seed < test::seed_count(40) && !HasFailure(); ++seed) {
    const std::string text =
        test::random_scene(seed, {.finite = true, .fades = seed % 3 != 0, .layers = seed % 3 != 1});
    SCOPED_TRACE(text);
    const Document document = load_scenes("scene.yaml", text).front();
    const LintResult result = lint(document, {.budget = 2 * kSmallBudget});
    EXPECT_NE(result.partial_reason, kNoReplay);
    if (result.partly_analysed) continue;
    ++passed;
    const auto has = [&](std::string_view rule) {
      return std::ranges::count(result.findings, rule, &Diagnostic::rule) > 0;
    };
    const Scene& scene = document.scene;
    const Program program = compile(scene, scene.scenarios.front());
    Reach used(scene);
    const Usage usage(scene);
    for (std::uint64_t run = 0; run < 24; ++run) {
      State end = test::run_wild(program, usage, initial_state(program), run, 100, used);
      if (end.instant_moves > 20) end = test::run_wild(program, usage, end, run, 3000, used);
      if (!end.ended()) continue;
      EXPECT_LE(end.ending == Ending::always_broken, has("always-broken"));
      EXPECT_LE(end.ending == Ending::spin, has("instant-cycle"));
      // These stand for a stranding that they bring on.
      EXPECT_LE(end.outcome() == Outcome::stranded,
                has("may-strand") || has("dead-road") || has("cast-mismatch") || has("no-way-out"));
    }
  }
  EXPECT_GT(passed, 0);
}

TEST(LintProperty, APromiseFaresAlikeBesideFewerMachines) {
  std::size_t compared = 0;
  for (std::uint64_t seed = 0; seed < test::seed_count(30) && !HasFailure(); ++seed) {
    const std::string text =
        test::random_scene(seed, {.finite = true, .promises = true, .layers = true});
    SCOPED_TRACE(text);
    const Scene whole = test::scene_from(text);
    const Promise& promise = whole.promises[seed % 2];
    const Machines kept = Influences(whole, Usage(whole)).around_promise(promise);
    if (!contains(kept, false)) continue;
    // Whether it is broken, if that is decided.
    const auto verdict = [&](Scene scene) -> std::optional<bool> {
      scene.promises = {promise};
      const Analysis analysis(scene, {.budget = 3 * kSmallBudget, .kind = Question::Kind::promise});
      if (analysis.has_witnessed(kFlagRaised)) return true;
      return analysis.doubts().empty() ? std::optional(false) : std::nullopt;
    };
    const std::optional<bool> of_slice = verdict(Slice(whole, kept).scene);
    const std::optional<bool> of_whole = verdict(whole);
    if (!of_slice || !of_whole) continue;
    ++compared;
    if (of_slice == of_whole) continue;
    // A slice takes the layers that it lacks never to spin or fault.
    Scene unwatched = whole;
    unwatched.promises.clear();
    const Analysis runs(unwatched, {.budget = kSmallBudget, .kind = Question::Kind::glance});
    const auto findings =
        lint(load_scenes("scene.yaml", text).front(), {.budget = kSmallBudget}).findings;
    EXPECT_TRUE(*of_slice &&
                (runs.has_witnessed(kFault) || runs.has_witnessed(kBrokenAlways) ||
                 std::ranges::count(findings, "instant-cycle", &Diagnostic::rule) > 0));
  }
  EXPECT_GT(compared, 0);
}

TEST(LintProperty, NoRunBreaksAPromiseThatIsProved) {
  std::size_t proved = 0;
  std::size_t broken = 0;
  for (std::uint64_t seed = 0; seed < test::seed_count(30) && !HasFailure(); ++seed) {
    SCOPED_TRACE(test::scene_for_lint(seed, true));
    const Document document = load_scenes("scene.yaml", test::scene_for_lint(seed, true)).front();
    ASSERT_TRUE(document.loads);
    const Scene& scene = document.scene;
    const std::vector<Diagnostic> findings = lint(document, {.budget = kSmallBudget}).findings;

    std::set<VarId> raised;
    const auto note = [&](const State& end, bool is_games_doing) {
      const bool is_excess =
          end.ending == Ending::overflow || end.ending == Ending::too_many_actors;
      if (end.ended() && (is_games_doing || is_excess)) return;
      for (const Promise& promise : scene.promises) {
        if (end.slots[promise.flag] != 0) raised.insert(promise.flag);
      }
    };
    const Usage usage(scene);
    Reach used(scene);
    for (const Scenario& scenario : scene.scenarios) {
      const Program program = compile(scene, scenario);
      for (std::uint64_t run = 0; run < 12; ++run) {
        const State wild = test::run_wild(program, usage, initial_state(program), run, 60, used);
        note(wild, wild.outcome() == Outcome::timeout);
        const State tame = test::run_tame(program, initial_state(program), run, used);
        note(tame, tame.outcome() != Outcome::arrived && tame.outcome() != Outcome::stranded);
      }
    }
    for (const Promise& promise : scene.promises) {
      const auto finding = std::ranges::find(findings, promise.span, &Diagnostic::span);
      const bool is_called_broken = finding != findings.end() && finding->rule == "broken-promise";
      const bool is_never_raised =
          promise.is_judged_by_runs() ? finding == findings.end() : is_called_broken;
      EXPECT_FALSE(is_never_raised && raised.contains(promise.flag)) << promise.name;
      EXPECT_FALSE(finding != findings.end() && finding->message.ends_with("made to follow"))
          << promise.name;
      proved += finding == findings.end() ? 1 : 0;
      broken += is_called_broken ? 1 : 0;
    }
  }
  EXPECT_GT(proved, 0);
  EXPECT_GT(broken, 0);
}

}  // namespace
}  // namespace animbus
