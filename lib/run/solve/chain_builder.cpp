#include "run/solve/chain_builder.h"

#include <algorithm>
#include <tuple>

namespace animbus::exact {
namespace {

/// What solving will need for each state and edge, beside the chain itself.
constexpr std::uint64_t kBytesPerState = 120;
constexpr std::uint64_t kBytesPerEdge = 2 * sizeof(Edge) + 20;
/// The part of the work that the edges of a single state may take.
constexpr std::int64_t kStepsShare = 40;
/// A `uniform` that leads to many states is seldom done with them after one step. Counting on this
/// many refuses such a scene at once, and not when memory has filled.
constexpr std::uint64_t kStepsOfAUniform = 100;
/// No state at rest begins with this.
constexpr char kLapMark = 'L';

/// A layer whose turn ends a run is parked as it then is.
const MachineState& last_to_act(const State& end) {
  for (const Parked& layer : end.layers) {
    if (layer.position.rest == Rest::ended) return layer.position;
  }
  return end;
}

}  // namespace

ChainBuilder::ChainBuilder(Reduction& reduction, std::int64_t max_work, Allowance& budget,
                           ExtraLooks* extra_looks)
    : reduction_(reduction),
      max_work_(max_work),
      most_sequences_(std::max<std::int64_t>(max_work / kStepsShare, 1000)),
      budget_(budget),
      walker_(reduction, most_sequences_, extra_looks),
      cut_off_(reduction.program.ranges.size()),
      start_(initial_state(reduction.program)),
      unpacked_(start_) {}

void ChainBuilder::explore() {
  if (start_.ended()) {
    chain_.edges.push_back({finish_of(start_), label_of_edge(), 1});
    chain_.first.push_back(1);
    return;
  }
  reduction_.packer().pack(start_, key_);
  states_.intern(key_);
  for (StateId id = 0; id < states_.size(); ++id) {
    expand(id, nullptr);
    append(chain_.edges, edges_);
    chain_.first.push_back(static_cast<std::uint32_t>(chain_.edges.size()));
    budget_.require(memory_bytes());
    if (chain_.edges.size() + states_.size() >= Edge::kFinishes) {
      throw OverBudget(OverBudget::Kind::memory);
    }
  }
  budget_.hold(memory_bytes());
}

std::span<const Edge> ChainBuilder::edges_under(const Limits& limits, Clock clock, StateId state) {
  reduction_.program.limits = limits;
  work_ = 0;  // Whoever asks keeps a budget of its own.
  expand(state, &clock);
  return edges_;
}

State& ChainBuilder::restore(StateId id) {
  if (states_.key(id).front() == kLapMark) id = laps_.at(id).origin;
  if (id == 0) return start_;
  std::string_view key = states_.key(id);
  reduction_.packer().unpack(key, unpacked_);
  return unpacked_;
}

bool ChainBuilder::is_exact(VarId variable) const {
  return !cut_off_[variable] && (lost_ & reduction_.liveness().bit_of(variable)) == 0 &&
         !reduction_.core.variables[variable].holds_classes;
}

void ChainBuilder::expand(StateId id, const Clock* clock) {
  const auto found = laps_.empty() ? laps_.end() : laps_.find(id);
  const Lap* lap = found != laps_.end() ? &found->second : nullptr;
  State& from = restore(id);
  if (clock != nullptr) {
    const Limits& limits = reduction_.program.limits;
    if (limits.max_time != kNever) from.slots[kTime] = clock->time;
    if (limits.max_loops != kNever) from.slots[kTotalLoops] = clock->loops * kOne;
  }
  edges_.clear();
  sequences_ = 0;
  const std::size_t states_before = states_.size();
  std::size_t merge_at = 4096;
  do {
    walker_.walk(from, lap);
    work_ += 1 + walker_.state().work;
    if (++sequences_ > most_sequences_ || work_ > max_work_)
      throw OverBudget(OverBudget::Kind::work);
    const std::uint32_t label = label_of_edge();
    edges_.push_back(
        {target_of(lap != nullptr ? lap->origin : id, from), label, walker_.probability()});
    if (edges_.size() < merge_at) continue;
    merge_equal_edges();
    merge_at = std::max(merge_at, 2 * edges_.size());
    budget_.require(memory_bytes() + kBytesPerEdge * edges_.size());
    if (draws_uniformly())
      budget_.require(kStepsOfAUniform * kBytesPerState * (states_.size() - states_before));
  } while (walker_.next());
  merge_equal_edges();
  if (id != 0) return;
  for (const VarId variable : reduction_.constant) {
    unpacked_.slots[variable] = walker_.state().slots[variable];
  }
  unpacked_.slots[kRcActive] = walker_.state().slots[kRcActive];
}

std::uint32_t ChainBuilder::target_of(StateId origin, const State& from) {
  State& state = walker_.state();
  if (state.ended()) {
    lost_ |= reduction_.liveness().forgotten_in(from) & ~walker_.assigned();
    return finish_of(state);
  }
  key_.clear();
  const bool is_lap = walker_.lap_step() != kNone;
  if (is_lap) {
    key_ += kLapMark;
    const Liveness::Mask assigned = walker_.assigned();
    for (const Fixed word : {Fixed{origin}, Fixed{walker_.lap_step()}, Fixed(assigned >> 32),
                             Fixed(assigned & UINT32_MAX)}) {
      pack_word(key_, word);
    }
  }
  for (const VarId variable : reduction_.tracked) {
    const Fixed value = state.slots[variable];
    if (reduction_.core.variables[variable].fold.apply(value) != value) cut_off_[variable] = true;
  }
  if (!is_lap) reduction_.liveness().forget(state);
  reduction_.packer().pack(state, key_);
  const auto [id, is_new] = states_.intern(key_);
  if (is_new && is_lap) {
    Lap& lap = laps_[id] = walker_.lap();
    lap.origin = origin;
    lap_bytes_ += 2 * sizeof(Lap) + sizeof(std::int64_t) * lap.answers.size();
  }
  return id;
}

std::uint32_t ChainBuilder::finish_of(const State& end) {
  const bool faulted = end.outcome() == Outcome::fault;
  const MachineState& at = faulted ? last_to_act(end) : end;
  const Finish finish{end.ending, end.place(), faulted ? at.cell : kNone,
                      faulted ? at.phase : kNone, end.culprit};
  key_.assign(1, static_cast<char>(finish.ending));
  for (const Fixed word : {end.cell, end.phase, finish.cell, finish.phase, finish.culprit})
    pack_word(key_, word);
  for (const VarId variable : reduction_.tracked) pack_word(key_, end.slots[variable]);
  const auto [id, is_new] = finishes_.intern(key_);
  if (is_new) {
    chain_.finishes.push_back(finish);
    for (const VarId variable : reduction_.tracked)
      chain_.final_values.push_back(end.slots[variable]);
  }
  return Edge::kFinishes + id;
}

std::uint32_t ChainBuilder::label_of_edge() {
  const Label& label = walker_.label();
  const std::size_t tallies = reduction_.tallies.size();
  bool as_before = !chain_.labels.empty() && chain_.labels[last_label_] == label;
  for (std::size_t i = 0; i < tallies && as_before; ++i) {
    as_before = chain_.additions[last_label_ * tallies + i] == walker_.added_to_tally(i);
  }
  if (as_before) return last_label_;

  key_.clear();
  for (const Fixed word : {label.seconds, label.loop_seconds}) pack_word(key_, word);
  for (const Fixed word :
       {label.phase, label.loops, label.entered, label.roads[0], label.roads[1]}) {
    pack_word(key_, word);
  }
  if (reduction_.follows_condition()) {
    for (const Fixed word : {label.seconds_held, label.holds_first_at}) pack_word(key_, word);
  }
  if (!start_.layers.empty()) {
    pack_word(key_, label.layer_loop);
    for (const PhaseId phase : label.layer_phases) pack_word(key_, phase);
    pack_word(key_, kNone);
  }
  for (std::size_t i = 0; i < tallies; ++i) pack_word(key_, walker_.added_to_tally(i));
  const auto [id, is_new] = labels_.intern(key_);
  if (is_new) {
    chain_.labels.push_back(label);
    label_bytes_ += sizeof(PhaseId) * label.layer_phases.size();
    for (std::size_t i = 0; i < tallies; ++i) chain_.additions.push_back(walker_.added_to_tally(i));
  }
  return last_label_ = id;
}

void ChainBuilder::merge_equal_edges() {
  // The order is total, so that every library's sort leads to the same sums.
  std::sort(edges_.begin(), edges_.end(), [](const Edge& a, const Edge& b) {
    return std::tie(a.target, a.label, a.probability) < std::tie(b.target, b.label, b.probability);
  });
  std::size_t size = 0;
  for (const Edge& edge : edges_) {
    Edge* last = size > 0 ? &edges_[size - 1] : nullptr;
    if (last != nullptr && last->target == edge.target && last->label == edge.label) {
      last->probability += edge.probability;
    } else {
      edges_[size++] = edge;
    }
  }
  edges_.resize(size);
}

bool ChainBuilder::draws_uniformly() const {
  const Site site = walker_.widest_draw().site;
  return site.kind == Site::Kind::expression && reduction_.program.nodes[site.id].op == Op::uniform;
}

std::uint64_t ChainBuilder::memory_bytes() const {
  const std::uint64_t words = chain_.additions.size() + chain_.final_values.size();
  return states_.memory_bytes() + labels_.memory_bytes() + finishes_.memory_bytes() + lap_bytes_ +
         label_bytes_ + kBytesPerState * (states_.size() + labels_.size() + finishes_.size()) +
         kBytesPerEdge * chain_.edges.size() + 2 * sizeof(Fixed) * words;
}

}  // namespace animbus::exact
