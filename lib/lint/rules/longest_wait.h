#pragma once

#include <optional>

#include "lint/analysis.h"

namespace animbus {

/// For how long the debt has been open as the witness ends, or was if that has just paid it.
Fixed wait_in(const Witness& witness, const Promise& promise);

/// Looks for the longest that the debt of a scene's one promise can stay open, by putting its
/// deadline far off.
class LongestWait {
  /// It comes first, as the analysis is of it.
  Scene patient_;

 public:
  LongestWait(Scene scene, std::uint64_t budget);

  Analysis analysis;
  Fixed seconds = 0;
  /// Even that deadline can pass. It is `seconds`, and there is no witness.
  bool is_endless = false;
  std::optional<Witness> witness;

 private:
  void look_through(StateGraph& search);
};

}  // namespace animbus
