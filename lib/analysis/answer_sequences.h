#pragma once

#include <cstdint>
#include <span>
#include <vector>

namespace animbus {

/// Goes through every sequence of answers that some deterministic work can be given:
///
///     do { stepper.state = saved; stepper.step(); ... } while (replay.next());
class AnswerSequences {
 public:
  struct Choice {
    std::int64_t answer = 0;
    std::int64_t options = 0;
  };

  /// One of 0..options-1.
  std::int64_t choose(std::int64_t options) {
    if (asked_ == choices_.size()) choices_.push_back({0, options});
    return choices_[asked_++].answer;
  }

  /// Moves on to the next sequence. After the last it returns false and is ready for other work.
  bool next() {
    asked_ = 0;
    while (!choices_.empty() && ++choices_.back().answer == choices_.back().options) {
      choices_.pop_back();
    }
    return !choices_.empty();
  }

  /// Gives up the sequences that remain.
  void reset() {
    asked_ = 0;
    choices_.clear();
  }

  /// The sequence at hand.
  std::span<const Choice> choices() const { return {choices_.data(), asked_}; }

 private:
  std::vector<Choice> choices_;
  std::size_t asked_ = 0;
};

}  // namespace animbus
