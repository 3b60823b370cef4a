#include "run/sim/tally.h"

namespace animbus {
namespace {

template <class Sums>
void add_each(Sums& sums, const Sums& more) {
  for (std::size_t i = 0; i < sums.size(); ++i) sums[i] += more[i];
}

}  // namespace

void LoopCounts::add_rare(std::uint64_t loops, std::uint64_t runs) {
  constexpr std::uint64_t kMostSmall = 1 << 16;
  if (loops >= kMostSmall) {
    large_[loops] += runs;
    return;
  }
  small_.resize(std::min(2 * loops + 32, kMostSmall));
  small_[loops] += runs;
}

std::vector<std::pair<std::uint64_t, std::uint64_t>> LoopCounts::bars() const {
  std::vector<std::pair<std::uint64_t, std::uint64_t>> all;
  for (std::uint64_t loops = 0; loops < small_.size(); ++loops) {
    if (small_[loops] != 0) all.emplace_back(loops, small_[loops]);
  }
  append(all, large_);
  return all;
}

Tally::Tally(const Scene& scene)
    : ends(place_count(scene)),
      phases(scene.phases.size()),
      roads(scene.roads.size()),
      variables(scene.variables.size()),
      promises(scene.promises.size()),
      measures(scene.measures.size()) {}

void Tally::add_readings(const Scene& scene, const Readings& readings) {
  for (std::size_t id = 0; id < readings.all().size(); ++id)
    measures[id].add(readings.all()[id], scene.measures[id].is_condition());
}

std::uint64_t Tally::runs() const {
  std::uint64_t all = 0;
  for (const OutcomeSum& outcome : outcomes) all += outcome.count;
  return all;
}

void Tally::add(const Tally& other) {
  for (std::size_t i = 0; i < kOutcomeCount; ++i) outcomes[i].add(other.outcomes[i]);
  for (std::size_t i = 0; i < promises.size(); ++i) promises[i].add(other.promises[i]);
  for (const auto& [count, runs] : other.loops.bars()) loops.add(count, runs);
  time.add(other.time);
  is_detailed &= other.is_detailed;
  for (std::size_t i = 0; i < measures.size(); ++i) {
    measures[i].seconds += other.measures[i].seconds;
    for (const auto counts : MeasureSum::kCounts)
      (measures[i].*counts).add(other.measures[i].*counts);
  }
  for (std::size_t i = 0; i < phases.size(); ++i) {
    phases[i].loops += other.phases[i].loops;
    phases[i].entries += other.phases[i].entries;
    phases[i].reached += other.phases[i].reached;
    phases[i].seconds += other.phases[i].seconds;
  }
  for (std::size_t i = 0; i < ends.size(); ++i) add_each(ends[i], other.ends[i]);
  add_each(roads, other.roads);
  add_each(variables, other.variables);
}

}  // namespace animbus
