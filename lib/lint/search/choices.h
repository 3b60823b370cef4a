#pragma once

#include <algorithm>
#include <cstdint>
#include <functional>
#include <vector>

#include "model/expr.h"

namespace animbus {

/// The choice at `position`, counted from 0, gets `answer`.
struct Deviation {
  std::int32_t position = 0;
  std::int32_t answer = 0;
};

/// What may come of an answer.
enum class Prospect : std::uint8_t {
  none,  ///< For certain nothing new: it is never given.
  little,
  much,
};

/// What is asked, for one who answers by habit.
struct Matter {
  enum class Kind : std::uint8_t {
    any,
    amount,  ///< The answers are in order of size.
    stop,    ///< 1 stops a loop on the way.
    harm,    ///< Any answer but 0 is likely to end the run.
  };

  Kind kind = Kind::any;
  /// The same wherever the same is asked.
  std::int32_t id = kNone;
};

/// Answers in place of going through all answers.
using Habit = std::function<std::int32_t(Matter, std::int32_t options)>;

/// A sequence of answers, all 0 but these, in order.
using Answers = std::vector<Deviation>;

/// Goes through the sequences of answers that a step can be given, as `AnswerSequences` does, but
/// takes the promising ones first. A step with too many sequences can then be cut short and still
/// have shown nearly all that it does.
class Choices {
 public:
  /// Starts over, with all answers 0.
  void begin() {
    forks_.clear();
    promising_.clear();
    others_.clear();
    taken_ = {};
    listing_ = true;
    habit_ = nullptr;
    go_to(kNone);
  }

  /// Gives just these answers.
  void follow(const Answers& answers) {
    answers_ = answers;
    position_ = next_deviation_ = 0;
    listing_ = false;
    habit_ = nullptr;
  }

  /// Gives one sequence: whatever the habit says.
  void follow(const Habit& habit) {
    begin();
    habit_ = &habit;
  }

  /// One of 0..options-1. `promise_of(answer)` is asked once for each answer that is left for
  /// later.
  template <class Judge>
  std::int32_t choose(Matter matter, std::int32_t options, Judge promise_of) {
    if (options == 1) return 0;
    const std::int32_t position = position_++;
    if (habit_ != nullptr) {
      const std::int32_t answer = (*habit_)(matter, options);
      if (answer != 0) answers_.push_back({position, answer});
      return answer;
    }
    if (next_deviation_ < std::ssize(answers_)) {
      const bool deviates = answers_[next_deviation_].position == position;
      return deviates ? std::min(answers_[next_deviation_++].answer, options - 1) : 0;
    }
    for (std::int32_t answer = 1; listing_ && answer < options; ++answer) {
      const Prospect promise = promise_of(answer);
      if (promise == Prospect::none) continue;
      (promise == Prospect::much ? promising_ : others_).push_back(static_cast<int>(forks_.size()));
      forks_.push_back({fork_, {position, answer}});
    }
    return 0;
  }

  /// Moves on, but to no more than `most_others` sequences in all that are not promising.
  bool next(std::size_t most_others) {
    if (taken_.promising < promising_.size()) {
      go_to(promising_[taken_.promising++]);
    } else if (taken_.others < std::min(others_.size(), most_others)) {
      go_to(others_[taken_.others++]);
    } else {
      return false;
    }
    return true;
  }

  bool is_exhausted() const {
    return habit_ == nullptr && taken_.promising + taken_.others == forks_.size();
  }

  const Answers& answers() const { return answers_; }

 private:
  struct Fork {
    std::int32_t parent = kNone;
    Deviation deviation;
  };
  struct Taken {
    std::size_t promising = 0;
    std::size_t others = 0;
  };

  void go_to(std::int32_t fork) {
    fork_ = fork;
    answers_.clear();
    for (; fork != kNone; fork = forks_[fork].parent) answers_.push_back(forks_[fork].deviation);
    std::reverse(answers_.begin(), answers_.end());
    position_ = next_deviation_ = 0;
  }

  std::vector<Fork> forks_;
  std::vector<std::int32_t> promising_;
  std::vector<std::int32_t> others_;
  Taken taken_;
  std::int32_t fork_ = kNone;
  Answers answers_;
  std::int32_t position_ = 0;
  std::int32_t next_deviation_ = 0;
  bool listing_ = false;
  const Habit* habit_ = nullptr;
};

}  // namespace animbus
