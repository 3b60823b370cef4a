#pragma once

#include "run/tape/lower/timing.h"

namespace animbus::tape {

/// Writes what `Chooser` does. The tape goes on if no road is open.
class ChoiceWriter : public TimingWriter {
 public:
  using TimingWriter::TimingWriter;

 protected:
  ~ChoiceWriter() = default;

  void choose_among(const FlowOp& op);
  /// For a look in a fade, after the frame in which no road is tried.
  void choose_in_fade(const Body& after_those_of_the_scene);
  void pick_ignition();

  /// Where the tape goes on when that road is taken from here, and when that phase is entered.
  virtual Label taking(RoadId id) = 0;
  virtual Label entering(PhaseId id) = 0;

 private:
  struct List {
    Range groups;
    /// Whether a road can be due at its exit part.
    bool is_timed = true;
    /// In a fade.
    std::optional<FadeList::Whose> whose;
    RoadId fading = kNone;
    /// Of the loop, if that is known.
    std::optional<Fixed> left;
  };

  struct Option {
    Label label;
    /// It goes on if the option is open, and gives its weight.
    std::function<Value(Label closed)> weigh;
  };

  struct Ballot {
    /// For each option so far that may be open, the running sum of the weights of those that are.
    std::vector<std::pair<Value, Label>> sums;
    Value count;

    Value sum() const { return sums.empty() ? 0 : sums.back().first; }
  };

  void choose_from(const List& list);
  void write_list(const List& list);
  Value weight_if_open(const List& list, Candidate candidate, Label closed);
  Value weight_of(const Operand& operand, Label closed);
  void pick(std::span<const Option> options, Ballot ballot);
  void draw_among(const Ballot& ballot);
  void search(std::span<const std::pair<Value, Label>> sums,
              const std::function<Condition(Value sum)>& is_under);
};

}  // namespace animbus::tape
