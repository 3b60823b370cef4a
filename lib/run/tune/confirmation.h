#pragma once

#include <vector>

#include "run/tune/laboratory.h"

namespace animbus::tuning {

/// `results` are by scenario. A check that should have been judged and was not does not pass.
bool all_pass(std::span<const Result> results, const Laboratory& laboratory);

/// Tries points on seeds that nothing else has used.
class Confirmer {
 public:
  /// A sign test: a check that fails on most seeds passes on five in a row at most 1 time in 32.
  static constexpr std::uint64_t kFurtherSeeds = 4;

  explicit Confirmer(Laboratory& laboratory)
      : laboratory_(laboratory), last_seed_(laboratory.options().seed) {}

  /// Whether the checks, which pass in `results`, are beyond reasonable doubt. The results that
  /// decided it take the place of those.
  bool confirms(const Point& point, std::vector<Result>& results);

 private:
  bool passes_afresh(const Point& point, std::uint64_t runs, std::vector<Result>& results);
  bool can_afford(std::uint64_t runs) const;

  Laboratory& laboratory_;
  std::uint64_t last_seed_;
};

}  // namespace animbus::tuning
