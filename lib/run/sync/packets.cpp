#include "run/sync/packets.h"

#include <fmt/core.h>

#include "base/text.h"
#include "run/sim/ending.h"
#include "run/sim/seeded_chance.h"

namespace animbus {

void Packets::begin(std::uint64_t run, Fixed horizon) {
  // Sets these draws apart from the bus's, which start from the same sum.
  constexpr std::uint64_t kLossStream = 0x6C6F7373;
  run_ = run;
  key_ = mix(mix(mix(seed_) + run) ^ kLossStream);
  last_ = (horizon - link_.delay) / link_.interval;
  work_ = 0;
  lost_from_ = 0;
  found_ = -1;
}

Packet Packets::carrying(Fixed time) {
  if (time == kNever || link_.loss >= kOne) return {};
  const std::int64_t number = link_.loss == 0 ? number_at(time) : first_not_lost(number_at(time));
  if (number > last_) return {};
  return {number * link_.interval, number * link_.interval + link_.delay};
}

std::int64_t Packets::first_not_lost(std::int64_t number) {
  if (number >= lost_from_ && number <= found_) return found_;
  lost_from_ = number;
  for (found_ = number; found_ <= last_; ++found_) {
    if (SeededChance::below(mix(key_ + mix(found_)), kOne) >= link_.loss) break;
    if (++work_ > max_work_) refuse_copys_work(run_, max_work_);
  }
  return found_;
}

void refuse_copys_work(std::uint64_t run, std::int64_t max_work) {
  throw TooMuchWork(
      fmt::format("the copy of run {} is past the limit of {} units of work; lengthen --interval, "
                  "stop runs sooner with --max-loops or --max-time, or raise --max-work",
                  run, with_commas(max_work)));
}

}  // namespace animbus
