#pragma once

#include <span>
#include <string>
#include <vector>

#include "run/figures/study.h"

namespace animbus {

struct Sweep {
  std::string variable;
  Type type = Type::number;
  std::vector<Fixed> values;
};

inline constexpr std::size_t kMaxSweepPoints = 100'000;

/// Reads `VAR=a,b,c` or `VAR=FROM:TO:STEP` each. Throws `Failure`.
std::vector<Sweep> parse_sweeps(const std::vector<std::string>& texts);

std::size_t count_points(const std::vector<Sweep>& sweeps);

/// Some studies, each at every point of a sweep, whose last variable varies fastest. A point is
/// made only when it is asked for.
class StudyList {
 public:
  explicit StudyList(std::vector<Sweep> sweeps = {}) : sweeps_(std::move(sweeps)) {}

  /// Throws `Failure` if the scene cannot take the sweep.
  void add(Study base);

  std::size_t size() const { return bases_.size() * count_points(sweeps_); }
  bool empty() const { return bases_.empty(); }
  Study operator[](std::size_t index) const;
  /// The studies as they are without the sweep.
  std::span<const Study> bases() const { return bases_; }

  /// A sentence for each variable to which one of `bases` or the sweep gives a value out of range.
  std::vector<std::string> clamp_notes(const Study& base) const;

 private:
  std::vector<Sweep> sweeps_;
  std::vector<Study> bases_;
};

}  // namespace animbus
