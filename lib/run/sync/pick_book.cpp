#include "run/sync/pick_book.h"

#include <fmt/core.h>

#include <algorithm>

#include "base/text.h"
#include "run/sim/ending.h"

namespace animbus {

void PickBook::begin(std::uint64_t run) {
  bus_.begin(run);
  for (auto& site : sites_) site.second.clear();
  kept_ = 0;
}

PickBook::Answer PickBook::take(Site site, Fixed now) {
  const Fixed recent = now - link_.latency();
  const Fixed departure = packets_.departure_at(now);
  while (const BusEvent* pick = bus_.next(departure)) file(*pick, recent);
  std::deque<Pick>& picks = sites_[key_of(site)];
  if (picks.empty()) return {std::nullopt, packets_.carrying(now).arrival};
  drop_before(picks, std::min(recent, picks.back().time));
  const Pick pick = picks.front();
  picks.pop_front();
  --kept_;
  // Only the packet that leaves next can show that an old pick is the latest.
  return {pick.value, packets_.carrying(pick.time >= recent ? pick.time : now).arrival};
}

void PickBook::file(const BusEvent& pick, Fixed recent) {
  constexpr std::size_t kMostKept = 4'000'000;
  std::deque<Pick>& picks = sites_[key_of(pick.site)];
  drop_before(picks, std::min(recent, pick.time));
  picks.push_back({pick.time, pick.value});
  if (++kept_ <= kMostKept) return;
  throw TooMuchWork(fmt::format(
      "the random picks on their way to the copy are past the limit of {}; shorten --interval or "
      "--delay",
      with_commas(kMostKept)));
}

void PickBook::drop_before(std::deque<Pick>& picks, Fixed time) {
  for (; !picks.empty() && picks.front().time < time; --kept_) picks.pop_front();
}

}  // namespace animbus
