#include "output/sync/remarks.h"

#include <fmt/core.h>

#include <algorithm>

#include "output/results/wording.h"

namespace animbus {
namespace {

std::string first_seen_text(const Occurrences& seen) {
  return fmt::format("first in run {} at {} s", seen.first_run, format_fixed(seen.first_time));
}

/// `arrived 80.0%, crashed 20.0%`.
std::string outcomes_text(const SyncResult& result,
                          const std::array<std::uint64_t, kOutcomeCount>& counts) {
  std::vector<std::string> parts;
  for (std::size_t i = 0; i < kOutcomeCount; ++i) {
    if (counts[i] == 0) continue;
    std::string_view name = kOutcomeNames[i];
    if (i == index_of(Outcome::timeout)) name = "still going";
    if (i == index_of(Outcome::fault)) name = "faulted";
    parts.push_back(fmt::format("{} {}", name, percent_text(result.per_run(counts[i]))));
  }
  return join(parts, ", ");
}

/// One remark for each variable that was seen, the most frequent first.
template <class Describe>
void remark_on_variables(const std::vector<Occurrences>& seen, const std::string& topic,
                         std::vector<SyncRemark>& remarks, Describe describe) {
  constexpr std::size_t kMostVariables = 8;
  std::vector<VarId> ids;
  for (VarId id = 0; id < std::ssize(seen); ++id) {
    if (seen[id].count > 0) ids.push_back(id);
  }
  std::ranges::stable_sort(ids, [&](VarId a, VarId b) { return seen[a].count > seen[b].count; });
  for (std::size_t i = 0; i < std::min(ids.size(), kMostVariables); ++i) {
    remarks.push_back({topic, describe(ids[i], seen[ids[i]]), seen[ids[i]].first_run});
  }
  if (ids.size() <= kMostVariables) return;
  remarks.push_back({topic, fmt::format("{} more; --format json has them all",
                                        with_commas(ids.size() - kMostVariables))});
}

}  // namespace

std::string link_text(const Link& link) {
  std::string text = fmt::format("a packet every {} s", format_fixed(link.interval));
  if (link.delay > 0) text += fmt::format(", delay {} s", format_fixed(link.delay));
  if (link.loss > 0) text += fmt::format(", loss {}%", format_fixed(link.loss * 100));
  if (link.join_at > 0) text += fmt::format(", joining at {} s", format_fixed(link.join_at));
  return text;
}

std::string fault_text(const SyncResult& result) {
  const Occurrences& faults = result.tally.faults;
  const double rate = static_cast<double>(faults.count) / static_cast<double>(result.runs);
  return fmt::format("{} of the runs fault; in run {}, {}", percent_text(rate), faults.first_run,
                     result.fault_story);
}

std::vector<SyncRemark> sync_remarks(const SyncResult& result) {
  const SyncTally& tally = result.tally;
  const auto name = [&](VarId id) { return result.scene().variables[id].name; };
  const auto share = [&](const Occurrences& of) { return percent_text(result.per_run(of.count)); };
  const auto mean = [&](const Occurrences& of) { return number_text(result.per_run(of.count)); };
  std::vector<SyncRemark> remarks;
  if (tally.faults.count > 0) remarks.push_back({"fault", fault_text(result)});
  if (tally.parted.count > 0) {
    remarks.push_back(
        {"parted for good",
         fmt::format("in {} of the runs, {}", share(tally.parted), first_seen_text(tally.parted)),
         tally.parted.first_run});
  }
  if (tally.ended_differently.count > 0) {
    remarks.push_back(
        {"ended differently",
         fmt::format("the bus {}; the copy {}", outcomes_text(result, tally.bus_outcomes),
                     outcomes_text(result, tally.copy_outcomes)),
         tally.ended_differently.first_run});
  }
  remark_on_variables(tally.unsent, "not sent", remarks, [&](VarId id, const Occurrences& seen) {
    return fmt::format("the copy needs {}, which changed, in {} of the runs; add it to remote",
                       name(id), share(seen));
  });
  remark_on_variables(
      tally.lost_pulses, "lost pulse", remarks, [&](VarId id, const Occurrences& seen) {
        return fmt::format(
            "{} changes and changes back between two packets {} times a run, {}; hold it "
            "longer, or send a trigger",
            name(id), mean(seen), first_seen_text(seen));
      });
  if (tally.guesses.count > 0) {
    remarks.push_back({"guessed",
                       fmt::format("the copy comes to a random pick that the bus did not make {} "
                                   "times a run, {}",
                                   mean(tally.guesses), first_seen_text(tally.guesses)),
                       tally.guesses.first_run});
  }
  if (tally.joined_runs < result.runs) {
    remarks.push_back({"left out", fmt::format("{} that ended before the copy joined",
                                               counted(result.runs - tally.joined_runs, "run"))});
  }
  return remarks;
}

}  // namespace animbus
