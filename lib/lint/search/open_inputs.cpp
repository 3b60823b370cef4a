#include "lint/search/open_inputs.h"

#include "analysis/packing.h"

namespace animbus {

OpenInputs::Knowledge& OpenInputs::of(const State& state, VarId variable) {
  Knowledge& it = knowledge_[variable];
  if (it.known) return it;
  const Variable& declared = scene_.variables[variable];
  it = {.written = {declared.min, declared.max}, .known = true};
  if (variable == kIntegrity) it.written = {1, state.slots[kIntegrityMax]};
  if (is_stepped(variable)) it.written = whole_part(it.written);
  if (is_empty(it.written)) it.written = point(declared.start);
  known_.push_back(variable);
  return it;
}

bool OpenInputs::is_stepped(VarId variable) const {
  return scene_.variables[variable].whole || scene_.variables[variable].type == Type::boolean;
}

OpenInputs::Parts OpenInputs::divide(const State& state, VarId variable, Interval bounds) {
  const Knowledge& it = of(state, variable);
  const Interval values = it.values();
  Parts parts;
  if (is_point(values)) {
    const int side = values.low < bounds.low ? -1 : values.low > bounds.high ? 1 : 0;
    parts.list[parts.count++] = {it.written, side};
    return parts;
  }
  const auto add = [&](Fixed low, Fixed high, int side) {
    Interval written = overlap(it.written, {low - it.offset, high - it.offset});
    if (is_stepped(variable)) written = whole_part(written);
    if (!is_empty(written)) parts.list[parts.count++] = {written, side};
  };
  add(values.low, bounds.low - 1, -1);
  add(bounds.low, bounds.high, 0);
  add(bounds.high + 1, values.high, 1);
  return parts;
}

void OpenInputs::forget() {
  const bool keeps_one = knowledge_[kRcActive].known;
  forget_all();
  knowledge_[kRcActive].known = keeps_one;
  if (keeps_one) known_.push_back(kRcActive);
}

void OpenInputs::forget_all() {
  for (const VarId variable : known_) knowledge_[variable].known = false;
  known_.clear();
}

void OpenInputs::list_settings(std::vector<Script::Setting>& settings) const {
  for (const VarId variable : known_) {
    if (variable != kRcActive) settings.push_back({variable, knowledge_[variable].written});
  }
}

void OpenInputs::pack(std::string& key) {
  std::sort(known_.begin(), known_.end());
  for (const VarId variable : known_) {
    const Knowledge& it = knowledge_[variable];
    const Interval values = it.values();
    const Fixed offset = is_point(values) ? 0 : it.offset;
    for (const Fixed word : {Fixed{variable}, values.low, values.high, offset})
      pack_word(key, word);
  }
}

void OpenInputs::unpack(std::string_view key) {
  forget_all();
  while (!key.empty()) {
    known_.push_back(static_cast<VarId>(unpack_word(key)));
    const Fixed low = unpack_word(key);
    const Fixed high = unpack_word(key);
    const Fixed offset = unpack_word(key);
    knowledge_[known_.back()] = {{low - offset, high - offset}, offset, false, true};
  }
}

std::vector<Fixed> sample_values(Interval values, const std::vector<Fixed>& thresholds,
                                 bool stepped) {
  constexpr Fixed kModest = 1000 * kOne;
  const Fixed step = stepped ? kOne : 1;
  // The ends of a range that was never declared would only overflow.
  const Interval modest = {std::clamp(-kModest, values.low, values.high),
                           std::clamp(kModest, values.low, values.high)};
  std::vector<Fixed> samples = {modest.low, modest.high, 0, kOne, modest.low / 2 + modest.high / 2};
  for (const Fixed threshold : thresholds) {
    samples.insert(samples.end(), {threshold - step, threshold, threshold + step});
  }
  for (Fixed& sample : samples) {
    sample = std::clamp(stepped ? floor_whole(sample) : sample, values.low, values.high);
  }
  sort_unique(samples);
  return samples;
}

std::vector<Fixed> with_values_between(std::vector<Fixed> samples, bool stepped) {
  constexpr Fixed kSteps = 10;
  const Interval all = {samples.front(), samples.back()};
  for (Fixed step = 1; step < kSteps; ++step) {
    // A range that a strict comparison has left ends just short of a round number.
    const Fixed value = all.low + (all.high - all.low + 1) / kSteps * step;
    samples.push_back(std::max(value - modulo(value, stepped ? kOne : 1000), all.low));
  }
  sort_unique(samples);
  return samples;
}

}  // namespace animbus
