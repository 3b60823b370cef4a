#include "run/solve/factors.h"

#include <algorithm>
#include <array>
#include <type_traits>

namespace animbus::exact {
namespace {

/// What a double loses to underflow, 1e-308 at a time, can grow by the number of steps that the
/// chain stays. Up to this many, it cannot show in a figure above 1e-200.
constexpr double kLongestPlainStay = 1e80;
/// How much slower the elimination is in `Wide` numbers.
constexpr double kWideCost = 10;

template <class Number>
class FrontEliminator {
 public:
  FrontEliminator(const Network& network, const FrontPlan& plan)
      : network_(network), plan_(plan), places_(network.size()) {}

  /// Empty if a pivot is too small for a `Number`.
  std::vector<Number> factors() {
    std::vector<Number> all;
    all.reserve(plan_.entries);
    for (const Front& front : plan_.fronts) {
      assemble(front);
      for (std::size_t begin = 0; begin < front.pivots; begin += kPanel) {
        if (!eliminate(begin, std::min<std::size_t>(begin + kPanel, front.pivots))) return {};
      }
      for (std::size_t pivot = 0; pivot < front.pivots; ++pivot) {
        all.insert(all.end(), row(pivot) + pivot, row(pivot) + size_);
        for (std::size_t i = pivot + 1; i < size_; ++i) all.push_back(row(i)[pivot]);
      }
      for (std::size_t i = front.pivots; i < size_; ++i) {
        borders_.insert(borders_.end(), row(i) + front.pivots, row(i + 1));
      }
      waiting_.push_back(&front);
    }
    return all;
  }

 private:
  using Front = FrontPlan::Front;

  /// So many pivot rows stay in the cache while they are added to all the others.
  static constexpr std::size_t kPanel = 32;

  static Number number(Wide value) {
    if constexpr (std::is_same_v<Number, Wide>) {
      return value;
    } else {
      return value.to_double();
    }
  }

  /// After its `size_` arcs comes its exit.
  Number* row(std::size_t index) { return matrix_.data() + index * (size_ + 1); }

  void assemble(const Front& front) {
    size_ = front.size;
    matrix_.assign(size_ * (size_ + 1), Number());
    const std::span<const NodeId> nodes = plan_.nodes_of(front);
    for (std::uint32_t i = 0; i < front.size; ++i) places_[nodes[i]] = i;
    for (std::uint32_t i = 0; i < front.pivots; ++i) {
      row(i)[size_] = number(network_.exits[nodes[i]]);
    }
    for (const auto& [from, arc] :
         std::span(plan_.arcs).subspan(front.first_arc, front.arc_count)) {
      row(places_[from])[places_[network_.targets[arc]]] += number(network_.weights[arc]);
    }
    for (std::uint32_t i = 0; i < front.children; ++i) take_over_border();
  }

  void take_over_border() {
    const Front& child = *waiting_.back();
    waiting_.pop_back();
    columns_.clear();
    for (const NodeId node : plan_.nodes_of(child).subspan(child.pivots)) {
      columns_.push_back(places_[node]);
    }
    const std::size_t rows = columns_.size();
    columns_.push_back(static_cast<std::uint32_t>(size_));
    const std::size_t begin = borders_.size() - rows * (rows + 1);
    const Number* entry = borders_.data() + begin;
    for (std::size_t i = 0; i < rows; ++i) {
      Number* target = row(columns_[i]);
      for (const std::uint32_t column : columns_) target[column] += *entry++;
    }
    borders_.resize(begin);
  }

  bool eliminate(std::size_t begin, std::size_t end) {
    for (std::size_t i = begin; i < size_; ++i) {
      Number* own = row(i);
      const std::size_t last = std::min(i, end);
      std::size_t pivot = begin;
      for (; pivot + 4 <= last; pivot += 4) bypass_pivots<4>(own, pivot);
      if (pivot + 2 <= last) bypass_pivots<2>(own, pivot);
      if ((last - pivot) % 2 == 1) bypass_pivots<1>(own, last - 1);
      if (i >= end) continue;
      own[i] = Number();
      for (std::size_t column = i + 1; column <= size_; ++column) own[i] += own[column];
      if (std::is_same_v<Number, double> && own[i] < 1 / kLongestPlainStay) return false;
    }
    return true;
  }

  /// Passes on what `own` sends to `Count` pivots, in one sweep of the row.
  template <std::size_t Count>
  void bypass_pivots(Number* own, std::size_t first) {
    std::array<Number, Count> shares;
    bool sends = false;
    for (std::size_t k = 0; k < Count; ++k) {
      const Number* pivot = row(first + k);
      shares[k] = own[first + k] / pivot[first + k];
      sends |= Number() < shares[k];
      for (std::size_t c = first + k + 1; c < first + Count; ++c) own[c] += shares[k] * pivot[c];
    }
    if (sends) add_rows(own, row(first), size_ + 1, first + Count, shares);
  }

  template <std::size_t Count>
  static void add_rows(Number* __restrict own, const Number* __restrict rows, std::size_t width,
                       std::size_t from, std::array<Number, Count> shares) {
    for (std::size_t c = from; c < width; ++c) {
      Number sum = shares[0] * rows[c];
      if constexpr (Count >= 2) sum += shares[1] * rows[width + c];
      if constexpr (Count == 4) {
        sum += shares[2] * rows[2 * width + c] + shares[3] * rows[3 * width + c];
      }
      own[c] += sum;
    }
  }

  const Network& network_;
  const FrontPlan& plan_;
  /// By node: its row and column in the front at hand.
  std::vector<std::uint32_t> places_;
  std::size_t size_ = 0;
  std::vector<Number> matrix_;
  /// What is left of the fronts in `waiting_`.
  std::vector<Number> borders_;
  std::vector<const Front*> waiting_;
  std::vector<std::uint32_t> columns_;
};

template <class Number, class Value>
void substitute(const FrontPlan& plan, const std::vector<Number>& factors, Direction direction,
                std::span<Value> values) {
  const bool forward = direction == Direction::forward;
  const Number* at = factors.data();
  for (const FrontPlan::Front& front : plan.fronts) {
    for (std::size_t pivot = 0; pivot < front.pivots; ++pivot) {
      const std::span<const NodeId> later = plan.nodes_of(front).subspan(pivot + 1);
      const Value share = values[plan.nodes_of(front)[pivot]] / *at;
      const Number* weight = at + 1 + (forward ? 0 : later.size());
      at += 1 + 2 * later.size();
      if (!(Value() < share)) continue;
      for (const NodeId node : later) values[node] += share * *weight++;
    }
  }
  for (auto front = plan.fronts.rbegin(); front != plan.fronts.rend(); ++front) {
    for (std::size_t pivot = front->pivots; pivot-- > 0;) {
      const std::span<const NodeId> later = plan.nodes_of(*front).subspan(pivot + 1);
      at -= 1 + 2 * later.size();
      const Number* weight = at + 1 + (forward ? later.size() : 0);
      Value& own = values[plan.nodes_of(*front)[pivot]];
      Value sum = own;
      for (const NodeId node : later) sum += values[node] * *weight++;
      own = sum / *at;
    }
  }
}

}  // namespace

Factors::Factors(const Network& network, FrontPlan plan, Allowance& budget)
    : plan_(std::move(plan)) {
  const auto pay = [&](std::uint64_t bytes_each, double cost) {
    budget.spend(cost * plan_.operations);
    budget.require(bytes_each * (plan_.entries + plan_.passing_entries));
  };
  budget.hold(plan_.memory_bytes());
  pay(sizeof(double), 1);
  plain_ = FrontEliminator<double>(network, plan_).factors();
  if (!plain_.empty()) {
    std::vector<Wide> stays(network.size(), 1);
    solve(Direction::backward, stays);
    if (*std::max_element(stays.begin(), stays.end()) < kLongestPlainStay) {
      budget.hold(sizeof(double) * plan_.entries);
      return;
    }
  }
  plain_ = std::vector<double>();
  pay(sizeof(Wide), kWideCost);
  wide_ = FrontEliminator<Wide>(network, plan_).factors();
  budget.hold(sizeof(Wide) * plan_.entries);
}

void Factors::solve(Direction direction, std::span<Wide> values) const {
  if (!wide_.empty()) return substitute(plan_, wide_, direction, values);
  // Doubles are much quicker, and right if the answer is nowhere near their bounds.
  std::vector<double> plain;
  plain.reserve(values.size());
  for (const Wide value : values) plain.push_back(value.to_double());
  substitute(plan_, plain_, direction, std::span(plain));
  if (std::ranges::all_of(plain, [](double x) { return x > 1e-200 && x < 1e200; })) {
    std::copy(plain.begin(), plain.end(), values.begin());
  } else {
    substitute(plan_, plain_, direction, values);
  }
}

}  // namespace animbus::exact
