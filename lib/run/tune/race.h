#pragma once

#include <limits>
#include <map>
#include <span>
#include <string>
#include <vector>

#include "run/tune/laboratory.h"

namespace animbus::tuning {

/// What is known of one scenario at one point.
struct Reading {
  static constexpr std::uint64_t kExact = std::numeric_limits<std::uint64_t>::max();

  std::uint64_t runs = 0;
  /// Beside the scenario's aims.
  std::vector<double> margins;
  /// Points that agree in these, and in their margins, have as good as surely made the same runs.
  double mean_loops = 0;
  double mean_time = 0;

  // NOLINTNEXTLINE(modernize-use-nullptr): it mistakes the 0 that an ordering is compared with.
  auto operator<=>(const Reading&) const = default;
};

/// What is known of a point.
struct Trial {
  double cost = 0;
  /// By scenario.
  std::vector<Reading> readings;
  /// Why it has no results, if so.
  std::string failure;
  /// It seemed to fit, but other seeds did not confirm that.
  bool is_refuted = false;
};

/// Compares points on the same runs of one seed, and gives more runs only to those that may still
/// win. Scores are lower for better points, and any point that fits beats any that does not.
class Race {
 public:
  /// It leaves `reserve` of the budget alone.
  Race(Laboratory& laboratory, std::uint64_t reserve);

  /// Gives the points that are new their first few runs.
  void enter(std::span<const Point> points);
  /// Puts the best of the entered `points` in the place of `leader`, if it is clearly better.
  void run(std::span<const Point> points, Point& leader);
  /// Takes in full results on the search's seed.
  void record(const Point& point, std::span<const Result> results);
  void refute(const Point& point);
  void disqualify(const Point& point, std::string failure);
  /// From now on a point must fit in all its runs before it leads.
  void be_strict() { is_strict_ = true; }
  /// From now on a point that does not fit is judged as an answer, not as a step on the way.
  void give_up() { has_given_up_ = true; }

  bool is_out_of_budget() const { return is_out_of_budget_; }
  const std::map<Point, Trial>& trials() const { return trials_; }
  bool fits(const Point& point) const;
  /// Whether it fits, with at least some room in every check.
  bool fits_well(const Point& point) const;
  double score(const Point& point) const;
  /// The cost from which on a point cannot beat `leader`.
  double cost_limit(const Point& leader) const;
  /// Whether a point of that `cost` between two others could beat `leader`, if each figure there
  /// lies between theirs.
  bool may_win_between(const Point& one, const Point& other, double cost,
                       const Point& leader) const;

 private:
  /// With that part of the benefit of the doubt.
  double score(const Trial& trial, double luck) const;
  double hope(const Trial& trial) const;
  double bar(const Point& leader, double least_gain) const;
  std::uint64_t next_runs(std::size_t scenario, std::uint64_t runs) const;
  /// What it takes next to know the point well enough; empty if it is.
  std::vector<Experiment> wanted_for(const Point& point) const;
  void measure(std::span<const Experiment> experiments);
  /// On a plateau, many points make the same runs. Once one has gone on, its twins need not.
  bool follows_twin(const Experiment& experiment);
  Reading reading_of(std::size_t scenario, const Result& result) const;

  Laboratory& laboratory_;
  std::uint64_t reserve_;
  std::uint64_t full_runs_;
  bool is_strict_ = false;
  bool has_given_up_ = false;
  bool is_out_of_budget_ = false;
  std::map<Point, Trial> trials_;
  /// By scenario and reading: what the next round made of it.
  std::map<std::pair<std::size_t, Reading>, Reading> sequels_;
};

}  // namespace animbus::tuning
