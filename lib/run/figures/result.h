#pragma once

#include <array>
#include <cstdint>
#include <limits>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "base/json.h"
#include "engine/outcome.h"
#include "model/place.h"
#include "run/figures/premises.h"
#include "run/figures/spread.h"
#include "run/figures/study.h"

namespace animbus {

/// The `format` of JSON results.
inline constexpr unsigned kResultFormat = 1;

enum class Method { sim, exact };

/// An exact result has only the `rate`.
struct Rate {
  double rate = 0;
  std::uint64_t count = 0;
  double low = 0;
  double high = 0;
};

/// The first run with some outcome.
struct ExampleRun {
  std::uint64_t run = 0;
  /// Why and where it ended.
  std::string story;
};

struct LoopFigures {
  struct Bar {
    std::uint64_t loops = 0;
    /// A number of runs, or a probability in an exact result.
    double amount = 0;
  };

  double mean = kUnknown;
  double sd = kUnknown;
  std::optional<std::uint64_t> min, p50, p90, p99, max;
  /// Rising, with no empty bar. An exact result may leave out a tail, or all of it.
  std::vector<Bar> histogram;
  /// Of an exact result: a percentile that was not reached is at least this.
  std::uint64_t followed = 0;
};

/// The runs that ended with one outcome at one place, as a part of all runs.
struct PlaceRate {
  BusPlace place;
  double rate = 0;
  /// Of a sampled result.
  std::uint64_t count = 0;
};

struct TimeFigures : Spread {
  /// Only an exact result may have it.
  double sd = kUnknown;
  /// Of an exact result: a percentile that was not reached is at least this.
  double followed = 0;
};

struct PhaseFigures {
  double loops = 0;
  double share = 0;
  double seconds = 0;
  double entries = 0;
  double reached = 0;
};

struct PromiseFigures {
  /// The part of the runs that break it. Unknown for a promise that no run can judge.
  double broken = kUnknown;
  std::optional<std::uint64_t> first_run;
};

/// Those of a condition, then those of a number. A spread is empty if no run counts.
struct MeasureFigures {
  double reached = kUnknown;
  std::optional<Spread> first = Spread();
  double seconds = kUnknown;

  std::optional<Spread> final = Spread();
  std::optional<Spread> lowest = Spread();
  std::optional<Spread> highest = Spread();

  /// Those that the measure has, by name.
  std::vector<std::pair<std::string_view, const std::optional<Spread>*>> spreads(
      const Measure& measure) const;
};

struct CheckResult {
  std::string check;
  double value = kUnknown;
  /// Empty if it was not judged.
  std::optional<bool> passed;
  /// Of a judged check, what the figure is, in the check's unit: `is at least 5%`. Of any other,
  /// why it was not judged.
  std::string evidence;
  /// Sampled, and its interval has the bound inside.
  bool inconclusive = false;
  /// The runs that would settle it, if the value stays as it is.
  std::optional<std::uint64_t> runs_needed;
  /// Why the check is of no use as it is given, if so.
  std::string warning;
  /// Set if it is the check that no run breaks this promise of the scene.
  const Promise* promise = nullptr;
  /// The command that shows a run in which that one is broken, if there is such a run.
  std::string example;
};

/// An input that keeps roads closed because nothing writes it.
struct UndrivenInput {
  std::string variable;
  /// The flag that would, quoted for a shell.
  std::string flag;
};

/// The figures of one study. Every report and every `expect` reads this.
struct Result {
  /// With a place for each figure of the scene.
  explicit Result(Study subject);

  Study study;
  Method method = Method::sim;
  std::uint64_t seed = 0;
  std::uint64_t runs = 0;
  /// Of an exact result. `never_ends` is part of the `timeout` and `fault` rates.
  std::uint64_t states = 0;
  double never_ends = kUnknown;
  /// How much higher the `fault` rate may be, for overflows that were sampled and not followed.
  double fault_doubt = 0;

  std::array<Rate, kOutcomeCount> outcomes{};
  std::array<std::optional<ExampleRun>, kOutcomeCount> examples;
  /// By outcome: each place at which such a run ends, in the scene's order. Empty if unknown, as
  /// where such a run may never end.
  std::array<std::optional<std::vector<PlaceRate>>, kOutcomeCount> where;
  /// By `CellId`; only those of depots are used.
  std::vector<Rate> depots;
  LoopFigures loops;
  TimeFigures time;
  /// By `PhaseId`.
  std::vector<PhaseFigures> phases;
  /// By `RoadId`: the mean times taken.
  std::vector<double> roads;
  /// By `VarId`: the mean final value of each of `reported_variables`.
  std::vector<double> variables;
  /// Beside `Scene::promises`.
  std::vector<PromiseFigures> promises;
  /// Beside `Scene::measures`.
  std::vector<MeasureFigures> measures;

  /// One for each of the scenario's checks, then one for each promise.
  std::vector<CheckResult> expect;
  std::vector<UndrivenInput> undriven;
  Premises premises;
  /// What the reader should know about these figures.
  std::vector<std::string> notes;

  const Scene& scene() const { return *study.scene; }
  const Rate& outcome(Outcome which) const { return outcomes[index_of(which)]; }
  /// The two parts of `expect`.
  std::span<const CheckResult> scenario_checks() const;
  std::span<const CheckResult> promise_checks() const;
  std::size_t failed_checks() const;
  /// A check failed or a run faulted.
  bool failed() const { return failed_checks() > 0 || outcome(Outcome::fault).rate > 0; }
  /// The command that gives this result again.
  std::string command() const;
  std::string trace_command(std::uint64_t run) const;
};

/// Fills `expect`, `undriven` and `premises`, once the figures stand.
void conclude(Result& result);

/// The object that `--format json` prints.
Json to_json(const Result& result);
Json to_json(const CheckResult& check);
/// The members that say what a study is: `file`, `scene`, `scenario`, `actors` and `set`.
Json::Object identity_json(const Study& study);
/// A number or a boolean.
Json value_json(Type type, Fixed value);

/// Judges `check` on the JSON `figures` of a command that samples: `sim` or `sync`.
CheckResult judge_check(const Scene& scene, const Check& check, std::string_view command,
                        const Json& figures);

}  // namespace animbus
