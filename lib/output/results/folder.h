#pragma once

#include <cstdint>
#include <deque>
#include <functional>
#include <string>
#include <vector>

#include "base/text.h"

namespace animbus {

/// Passes on passages of text, but not the middle of a long stretch in which their shapes go round.
class Folder {
 public:
  /// `gap` is told how many rounds are left out, in their place.
  Folder(Sink out, std::function<void(std::uint64_t rounds)> gap);

  /// Passages that differ only in their values have the same `shape`.
  void add(std::string text, std::size_t shape);
  void finish();

 private:
  void follow(std::size_t shape);
  std::size_t oldest_period() const;

  Sink out_;
  std::function<void(std::uint64_t)> gap_;
  /// The latest first.
  std::deque<std::size_t> shapes_;
  /// For each period less 1: how many passages in a row were like the one that far before.
  std::vector<std::uint64_t> matches_;
  /// Of the stretch that is being held back, or 0.
  std::size_t period_ = 0;
  std::deque<std::string> held_;
  std::uint64_t left_out_ = 0;
};

}  // namespace animbus
