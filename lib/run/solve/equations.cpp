#include "run/solve/equations.h"

#include <optional>

#include "run/solve/factors.h"
#include "run/solve/series.h"
#include "run/solve/state_elimination.h"

namespace animbus::exact {
namespace {

std::vector<Wide> gathered(std::span<const Wide> values, std::span<const NodeId> nodes) {
  std::vector<Wide> part;
  part.reserve(nodes.size());
  for (const NodeId node : nodes) part.push_back(values[node]);
  return part;
}

void scatter(std::span<const Wide> part, std::span<const NodeId> nodes, std::span<Wide> values) {
  for (std::size_t i = 0; i < nodes.size(); ++i) values[nodes[i]] = part[i];
}

}  // namespace

/// Bypasses what is cheap to bypass, and leaves the tangle that remains to the quickest method
/// that fits.
class Equations::RegionSolver {
 public:
  RegionSolver(Network network, Allowance& budget) : RegionSolver(std::move(network), 0, budget) {}

  RegionSolver(Network network, std::uint64_t most_arcs, Allowance& budget)
      : tangle_(
            eliminate_states(std::move(network), {.most_arcs = most_arcs, .log = &log_}, budget)) {
    budget.hold(sizeof(EliminationLog::Entry) * log_.entries.size() +
                sizeof(EliminationLog::Link) * log_.links.size() + tangle_.network.memory_bytes());
  }

  void solve(Direction direction, std::span<Wide> values, Allowance& budget) {
    log_.reduce(direction, values);
    if (!tangle_.nodes.empty()) {
      std::vector<Wide> part = gathered(values, tangle_.nodes);
      solve_tangle(direction, part, budget);
      scatter(part, tangle_.nodes, values);
    }
    log_.expand(direction, values);
  }

 private:
  void solve_tangle(Direction direction, std::span<Wide> values, Allowance& budget) {
    if (factors_) return factors_->solve(direction, values);
    if (one_way_) return one_way_->solve(direction, values, budget);
    Network& network = tangle_.network;
    const auto series_within = [&](double operations) {
      is_soon_left_ = sum_series(network, direction, values, operations, budget);
      return is_soon_left_;
    };
    if (is_soon_left_ && series_within(budget.operations / 2)) return;

    budget.require(kPlanningBytes * (network.size() + network.targets.size()));
    std::optional<FrontPlan> plan = plan_fronts(network, budget.memory_left() / sizeof(double));
    const bool fits =
        plan && plan->operations <= budget.operations / 2 &&
        plan->memory_bytes() + sizeof(double) * (plan->entries + plan->passing_entries) <=
            budget.memory_left();
    if (series_within(fits ? plan->operations / 2 : budget.operations / 2)) return;
    if (fits) {
      factors_.emplace(network, std::move(*plan), budget);
    } else {
      // Fronts ignore the direction of arcs, and so overrate a tangle that mostly runs one way.
      Allowance trial = budget;
      trial.operations /= 10;
      one_way_ = std::make_unique<RegionSolver>(std::move(network), UINT64_MAX, trial);
      budget.memory_held = trial.memory_held;
    }
    network = {};
    solve_tangle(direction, values, budget);
  }

  static constexpr std::uint64_t kPlanningBytes = 32;

  EliminationLog log_;
  Remainder tangle_;
  bool is_soon_left_ = false;
  std::optional<Factors> factors_;
  std::unique_ptr<RegionSolver> one_way_;
};

Equations::Equations(Network network, Allowance& budget)
    : network_(std::move(network)), regions_(network_), budget_(budget) {}

Equations::~Equations() = default;

Regions Equations::release() && {
  solvers_.clear();
  network_ = {};
  return std::move(regions_);
}

std::vector<Wide> Equations::visits() {
  std::vector<Wide> values(network_.size());
  values[0] = 1;
  for (std::uint32_t region = 0; region < regions_.size(); ++region) {
    if (regions_.closed(region)) continue;
    solve_region(region, Direction::forward, values);
    for (const NodeId node : regions_.members(region)) {
      if (values[node].is_zero()) values[node] = Wide::trace();
      for (std::uint32_t arc = network_.first[node]; arc < network_.first[node + 1]; ++arc) {
        const NodeId target = network_.targets[arc];
        if (regions_.of(target) != region) values[target] += values[node] * network_.weights[arc];
      }
    }
  }
  return values;
}

std::vector<Wide> Equations::gains_ahead(std::vector<Wide> gains) {
  for (std::uint32_t region = regions_.size(); region-- > 0;) {
    const bool closed = regions_.closed(region);
    for (const NodeId node : regions_.members(region)) {
      if (closed) gains[node] = Wide();
      for (std::uint32_t arc = network_.first[node]; arc < network_.first[node + 1]; ++arc) {
        const NodeId target = network_.targets[arc];
        if (regions_.of(target) != region) gains[node] += network_.weights[arc] * gains[target];
      }
    }
    if (!closed) solve_region(region, Direction::backward, gains);
  }
  return gains;
}

std::vector<Wide> Equations::long_run(std::uint32_t region) const {
  std::vector<Wide> values(regions_.members(region).size());
  values[0] = 1;
  if (values.size() == 1) return values;
  // Runs that start at one node and can end only there make whole tours, which are a fair sample.
  Network tours = regions_.cut_out(network_, region);
  tours.exits[0] = 1e6;
  Allowance passing = budget_;
  RegionSolver(std::move(tours), passing).solve(Direction::forward, values, passing);
  budget_.operations = passing.operations;
  return values;
}

void Equations::solve_region(std::uint32_t region, Direction direction, std::vector<Wide>& values) {
  constexpr std::size_t kSmallestKept = 64;
  const std::span<const NodeId> members = regions_.members(region);
  if (members.size() == 1) {
    values[members[0]] = values[members[0]] / network_.leaving(members[0]);
    return;
  }
  std::vector<Wide> part = gathered(values, members);
  if (members.size() < kSmallestKept) {
    Allowance passing = budget_;
    RegionSolver(regions_.cut_out(network_, region), UINT64_MAX, passing)
        .solve(direction, part, passing);
  } else {
    std::unique_ptr<RegionSolver>& solver = solvers_[region];
    if (!solver)
      solver = std::make_unique<RegionSolver>(regions_.cut_out(network_, region), budget_);
    solver->solve(direction, part, budget_);
  }
  scatter(part, members, values);
}

}  // namespace animbus::exact
