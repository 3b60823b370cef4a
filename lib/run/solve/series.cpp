#include "run/solve/series.h"

#include <algorithm>
#include <utility>
#include <vector>

namespace animbus::exact {
namespace {

class Series {
 public:
  Series(const Network& network, std::span<const Wide> sides)
      : network_(network),
        pending_(sides.begin(), sides.end()),
        terms_(sides.size()),
        sums_(sides.size()) {
    for (NodeId node = 0; node < network.size(); ++node) leaving_.push_back(network.leaving(node));
  }

  void sweep_forward() {
    for (NodeId node = 0; node < network_.size(); ++node) {
      const Wide term = terms_[node] = std::exchange(pending_[node], Wide()) / leaving_[node];
      for (std::uint32_t arc = network_.first[node]; arc < network_.first[node + 1]; ++arc) {
        pending_[network_.targets[arc]] += term * network_.weights[arc];
      }
    }
  }

  void sweep_backward() {
    for (NodeId node = network_.size(); node-- > 0;) {
      Wide term = std::exchange(pending_[node], Wide());
      for (std::uint32_t arc = network_.first[node]; arc < network_.first[node + 1]; ++arc) {
        term += network_.weights[arc] * terms_[network_.targets[arc]];
      }
      terms_[node] = term / leaving_[node];
    }
  }

  /// Returns whether each term is at most `part` of its sum so far.
  bool add_terms(Wide part) {
    bool small = true;
    size_ = Wide();
    for (NodeId node = 0; node < network_.size(); ++node) {
      small = small && !(sums_[node] * part < terms_[node]);
      sums_[node] += terms_[node];
      size_ += terms_[node];
    }
    return small;
  }

  /// Of the last sweep's terms together.
  Wide size() const { return size_; }
  const std::vector<Wide>& sums() const { return sums_; }

 private:
  const Network& network_;
  std::vector<Wide> leaving_;
  std::vector<Wide> pending_;
  std::vector<Wide> terms_;
  std::vector<Wide> sums_;
  Wide size_;
};

}  // namespace

bool sum_series(const Network& network, Direction direction, std::span<Wide> values,
                double most_operations, Allowance& budget) {
  constexpr double kTolerance = 1e-14;
  constexpr std::int64_t kFewestSweeps = 100;
  const double cost = kArcCost / 2 * static_cast<double>(network.targets.size() + network.size());
  const auto most_sweeps =
      static_cast<std::int64_t>(std::min(most_operations, budget.operations) / cost);
  if (most_sweeps < kFewestSweeps) return false;
  budget.require(4 * sizeof(Wide) * network.size());

  Series series(network, values);
  Wide largest;
  for (std::int64_t sweep = 1; sweep <= most_sweeps; ++sweep) {
    budget.spend(cost);
    if (direction == Direction::forward) {
      series.sweep_forward();
    } else {
      series.sweep_backward();
    }
    if (series.add_terms(kTolerance / static_cast<double>(sweep))) {
      std::copy(series.sums().begin(), series.sums().end(), values.begin());
      return true;
    }
    // Terms that have not halved in a tenth of the sweeps will hardly get there.
    largest = std::max(largest, series.size());
    if (sweep > most_sweeps / 10 && largest < series.size() * 2) break;
  }
  return false;
}

}  // namespace animbus::exact
