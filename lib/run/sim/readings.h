#pragma once

#include <algorithm>
#include <optional>
#include <vector>

#include "base/json.h"
#include "engine/program.h"

namespace animbus {

/// What one measure has shown in one run. A condition is 0 or `kOne`.
struct Reading {
  /// At the last test; empty if that would have faulted.
  std::optional<Fixed> last;
  /// Over the tests that would not have. They cross if there was none.
  Fixed lowest = kMaxFixed;
  Fixed highest = -kMaxFixed;
  /// Of a condition: when it first held, or `kNever`; and for how long in all.
  Fixed first = kNever;
  Fixed seconds = 0;
  Fixed noted_at = 0;

  bool has_extremes() const { return lowest <= highest; }
};

/// Follows the measures through a run.
class Readings {
 public:
  explicit Readings(const Program& program) : all_(program.measures.size()) {}

  void note(std::size_t measure, Fixed time, std::optional<Fixed> value) {
    Reading& reading = all_[measure];
    // Time passes only from a rest, which is a test.
    if (reading.last.value_or(0) != 0) reading.seconds += time - reading.noted_at;
    reading.noted_at = time;
    reading.last = value;
    if (!value) return;
    reading.lowest = std::min(reading.lowest, *value);
    reading.highest = std::max(reading.highest, *value);
    if (*value != 0) reading.first = std::min(reading.first, time);
  }

  void clear() { std::ranges::fill(all_, Reading()); }
  bool empty() const { return all_.empty(); }
  /// Beside `Scene::measures`.
  const std::vector<Reading>& all() const { return all_; }
  Reading& operator[](std::size_t measure) { return all_[measure]; }

 private:
  std::vector<Reading> all_;
};

/// One run's figures of a measure, named as those of a result: `first` and `seconds`, or `final`,
/// `lowest` and `highest`. One that the run lacks is empty.
std::vector<std::pair<std::string_view, std::optional<Fixed>>> figures_of(const Measure& measure,
                                                                          const Reading& reading);

Json::Object reading_json(const Measure& measure, const Reading& reading);
/// `held for 2.5 s in all`, or `ends at 3, and went from 0 to 4`.
std::string reading_text(const Measure& measure, const Reading& reading);

}  // namespace animbus
