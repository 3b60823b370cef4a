#pragma once

#include <algorithm>
#include <cstdint>
#include <utility>
#include <vector>

#include "model/expr.h"

namespace animbus {

/// One way for the world and chance to act in a step, the same for all the states of a box. It goes
/// through all the ways that differ in something that the step asks, the plainest first.
class Plan {
 public:
  struct Decision {
    enum class Kind : std::uint8_t { input, draw, road, ignition, stop, cast };

    Kind kind = Kind::input;
    std::int32_t id = kNone;
    /// Which of the world's turns in the step.
    std::int32_t turn = 0;

    bool operator==(const Decision&) const = default;
  };

  /// Starts over, with all answers 0.
  void begin() {
    ways_.assign(1, {});
    current_ = 0;
    asked_.clear();
  }

  /// The answer, where it is not yet known to matter.
  std::int32_t peek(Decision decision) const {
    const Way& way = ways_[current_];
    const auto given = std::ranges::find(way, decision, &Answer::first);
    return given != way.end() ? given->second : 0;
  }

  /// One of 0..options-1.
  std::int32_t decide(Decision decision, std::int32_t options) {
    const auto has = [&](const Way& way) {
      return std::ranges::find(way, decision, &Answer::first) != way.end();
    };
    if (options > 1 && !has(ways_[current_]) && !has(asked_))
      asked_.emplace_back(decision, options);
    return std::min(peek(decision), options - 1);
  }

  /// Moves on to the next of the first `most` ways.
  bool next(std::size_t most) {
    Way way = ways_[current_];
    for (const auto& [decision, options] : asked_) {
      way.emplace_back(decision, 0);
      while (++way.back().second < options && ways_.size() < most) ways_.push_back(way);
      way.back().second = 0;
    }
    asked_.clear();
    return ++current_ < ways_.size();
  }

 private:
  using Answer = std::pair<Decision, std::int32_t>;
  using Way = std::vector<Answer>;

  std::vector<Way> ways_ = {{}};
  std::size_t current_ = 0;
  /// What the way at hand leaves open and was asked, each with its number of options.
  Way asked_;
};

}  // namespace animbus
