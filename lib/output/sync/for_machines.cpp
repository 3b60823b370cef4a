#include "output/results/results.h"
#include "output/results/table.h"
#include "output/sync/remarks.h"
#include "output/sync/reports.h"
#include "run/figures/premises.h"

namespace animbus {
namespace {

constexpr int kSyncFormat = 1;

/// `measure` names the count per run.
Json occurrences_json(const SyncResult& result, const Occurrences& seen, const char* measure) {
  const bool any = seen.count > 0;
  return Json::Object{{measure, result.per_run(seen.count)},
                      {"first_run", any ? Json(seen.first_run) : Json()},
                      {"time", any ? Json(to_double(seen.first_time)) : Json()}};
}

Json variables_json(const SyncResult& result, const std::vector<Occurrences>& seen,
                    const char* measure) {
  Json::Object out;
  for (std::size_t id = 0; id < seen.size(); ++id) {
    if (seen[id].count == 0) continue;
    out.emplace_back(result.scene().variables[id].name,
                     occurrences_json(result, seen[id], measure));
  }
  return out;
}

Json entries_json(const SyncResult& result) {
  Json::Object out;
  for (PhaseId id = 0; id < std::ssize(result.tally.phases); ++id) {
    const SyncTally::Entries& entries = result.tally.phases[id];
    out.emplace_back(result.scene().phases[id].key,
                     Json::Object{{"entries", result.per_run(entries.bus)},
                                  {"copy_entries", result.per_run(entries.copy)},
                                  {"missed", result.missed(id)}});
  }
  return out;
}

Json agreements_json(const SyncResult& result) {
  Json::Object layers;
  for (const CellId id : result.scene().layers) {
    const Cell& layer = result.scene().cells[id];
    layers.emplace_back(layer.key, result.agreement(layer.machine));
  }
  return Json::Object{{"bus", result.agreement(kBus)}, {"layers", std::move(layers)}};
}

Json endings_json(const SyncResult& result) {
  Json::Object out;
  for (std::size_t i = 0; i < kOutcomeCount; ++i) {
    out.emplace_back(kOutcomeNames[i], Json::Object{{"bus", result.tally.bus_outcomes[i]},
                                                    {"copy", result.tally.copy_outcomes[i]}});
  }
  return out;
}

}  // namespace

Json to_json(const SyncResult& result) {
  const Link& link = result.link;
  const SyncTally& tally = result.tally;
  Json::Array checks;
  for (const CheckResult& check : result.expect) checks.push_back(to_json(check));
  Json::Object out = identity_json(result.study);
  out.emplace(out.begin(), "format", kSyncFormat);
  out.insert(out.end(), {{"method", "sync"},
                         {"seed", result.seed},
                         {"runs", result.runs},
                         {"send", name_of(link.send)},
                         {"interval", to_double(link.interval)},
                         {"delay", to_double(link.delay)},
                         {"loss", to_double(link.loss)},
                         {"join_at", to_double(link.join_at)},
                         {"joined_runs", tally.joined_runs},
                         {"agreement", result.agreement()},
                         {"missed", result.missed()},
                         {"bytes_per_second", result.bytes_per_second()},
                         {"ended_differently", result.ended_differently()},
                         {"parted", occurrences_json(result, tally.parted, "rate")},
                         {"phases", entries_json(result)},
                         {"endings", endings_json(result)},
                         {"picks", result.per_run(tally.picks)},
                         {"guesses", occurrences_json(result, tally.guesses, "per_run")},
                         {"lost_pulses", variables_json(result, tally.lost_pulses, "per_run")},
                         {"not_sent", variables_json(result, tally.unsent, "rate")},
                         {"expect", std::move(checks)}});
  if (!result.scene().layers.empty()) out.emplace_back("agreement_of", agreements_json(result));
  append(out, premises_json(premises_of(result.study)));
  return out;
}

std::string sync_csv(const SyncResult& result) {
  const Link& link = result.link;
  const Occurrences& parted = result.tally.parted;
  const bool any = parted.count > 0;
  return "file,scene,scenario,set,runs,send,interval,delay,loss,join_at,agreement,missed,"
         "bytes_per_second,ended_differently,parted,parted_run,parted_time,remarks\n" +
         csv_line(
             {csv_identity(result.study), std::to_string(result.runs),
              std::string(name_of(link.send)), format_fixed(link.interval),
              format_fixed(link.delay), format_fixed(link.loss), format_fixed(link.join_at),
              csv_number(result.agreement()), csv_number(result.missed()),
              csv_number(result.bytes_per_second()), csv_number(result.ended_differently()),
              csv_number(result.per_run(parted.count)), any ? std::to_string(parted.first_run) : "",
              any ? format_fixed(parted.first_time) : "", csv_remarks(premises_of(result.study))});
}

Verdicts verdicts_of(const SyncResult& result) {
  Verdicts verdicts{.study = result.study, .checks = result.expect, .command = result.command()};
  if (result.tally.faults.count > 0) {
    verdicts.fault = fault_text(result);
    verdicts.fault_command = result.run_command(result.tally.faults.first_run);
  }
  return verdicts;
}

}  // namespace animbus
