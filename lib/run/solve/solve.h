#pragma once

#include <cstdint>
#include <functional>
#include <span>
#include <variant>
#include <vector>

#include "base/failure.h"
#include "run/figures/result.h"

namespace animbus {

/// The failure of one study alone, after which the others can go on. Its message names the cause.
class TooLargeToSolve : public Failure {
 public:
  using Failure::Failure;
};

struct SolveOptions {
  static constexpr std::uint64_t kDefaultMemory = std::uint64_t{1} << 30;

  /// In bytes, for all the studies that are solved at one time.
  std::uint64_t max_memory = kDefaultMemory;
  unsigned jobs = 1;
  /// Called as each study starts, from any thread.
  std::function<void(std::size_t study)> progress;
};

/// Whether layers that cannot affect each other get chains of their own. The figures are the same.
enum class Layers { apart, together };

/// The exact figures of a study, or `TooLargeToSolve`.
Result solve(const Study& study, std::uint64_t max_memory = SolveOptions::kDefaultMemory,
             Layers layers = Layers::apart);

/// The same for each study, side by side where they fit. `jobs` changes no result.
std::vector<std::variant<Result, TooLargeToSolve>> solve_all(std::span<const Study> studies,
                                                             const SolveOptions& options);

}  // namespace animbus
