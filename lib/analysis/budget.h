#pragma once

#include <cstdint>

namespace animbus {

/// The work that an analysis may still do. A unit is about one test of a condition.
class Budget {
 public:
  explicit Budget(std::int64_t units) : left_(units) {}

  void spend(std::int64_t units) { left_ -= units; }
  bool is_spent() const { return left_ < 0; }
  std::int64_t left() const { return left_; }

 private:
  std::int64_t left_;
};

}  // namespace animbus
