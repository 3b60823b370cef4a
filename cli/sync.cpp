#include "run/sync/sync.h"

#include <fmt/core.h>

#include <algorithm>

#include "base/failure.h"
#include "console.h"
#include "flags.h"
#include "model/metrics.h"
#include "output/results/results.h"
#include "output/sync/reports.h"
#include "output/sync/side_by_side.h"
#include "run/sim/ending.h"
#include "verdict_messages.h"

namespace animbus::cli {
namespace {

constexpr std::uint64_t kDefaultSyncRuns = 1'000;

/// `text` less `unit`, times 10^`shift`; empty if it is no such number.
std::optional<Fixed> number_in_unit(std::string_view text, std::string_view unit, int shift) {
  if (!text.ends_with(unit)) return std::nullopt;
  const ParsedFixed parsed = parse_fixed(text.substr(0, text.size() - unit.size()), shift);
  return parsed.status == ParsedFixed::Status::ok ? std::optional(parsed.value) : std::nullopt;
}

Fixed seconds_flag(const Arguments& arguments, const std::string& flag, Fixed otherwise,
                   Fixed least) {
  const auto text = arguments.text(flag);
  if (!text) return otherwise;
  std::optional<Fixed> seconds = number_in_unit(*text, "ms", -3);
  if (!seconds) seconds = number_in_unit(*text, text->ends_with('s') ? "s" : "", 0);
  if (seconds >= least) return *seconds;
  throw Failure(
      fmt::format("{} takes a time from {} to 1e12 seconds, such as 0.1 or 50ms, not `{}`", flag,
                  format_fixed(least), *text));
}

Fixed loss_flag(const Arguments& arguments) {
  const std::string text = arguments.text("--loss").value_or("0");
  const auto loss =
      text.ends_with('%') ? number_in_unit(text, "%", -2) : number_in_unit(text, "", 0);
  if (loss >= 0 && loss <= kOne) return *loss;
  throw Failure(
      fmt::format("--loss takes the part of the packets that are lost, from 0 to 1, such as 0.05 "
                  "or 5%, not `{}`",
                  text));
}

Send send_flag(const Arguments& arguments) {
  const std::string text = arguments.text("--send").value_or("remote");
  const auto* found = std::find(kSendNames.begin(), kSendNames.end(), text);
  if (found != kSendNames.end()) return static_cast<Send>(found - kSendNames.begin());
  throw Failure(fmt::format("--send takes remote, all or position, not `{}`", text));
}

Link link_of(const Arguments& arguments) {
  return {.send = send_flag(arguments),
          .interval = seconds_flag(arguments, "--interval", Link::kDefaultInterval, 1),
          .delay = seconds_flag(arguments, "--delay", 0, 0),
          .loss = loss_flag(arguments),
          .join_at = seconds_flag(arguments, "--join-at", 0, 0)};
}

void check_single_run_flags(const Arguments& arguments, const std::string& format) {
  for (const char* flag : {"--runs", "--expect"}) {
    if (arguments.has(flag)) throw Failure(fmt::format("--run shows one run; leave out {}", flag));
  }
  if (format != "text" && format != "json" && format != "jsonl") {
    throw Failure(fmt::format("--run prints text, json or jsonl, not {}", format));
  }
}

ExitStatus show_synced_run(const Study& study, const Link& link, const Batch& batch,
                           const std::string& format, Output& output) {
  SideBySide text(study, link, batch.seed, batch.first, output.style(), output.sink());
  JsonList list(format == "jsonl", output.sink());
  const SyncResult result =
      sync_run(study, link, batch.seed, batch.first, [&](const SyncEvent& event) {
        format == "text" ? text.add(event) : list.add(to_json(*study.scene, event));
      });
  format == "text" ? text.finish(result) : list.finish();
  output.finish();
  if (!result.failed()) return ExitStatus::ok;
  print_error(fmt::format("{}: the bus faults: {}", study.label(), result.fault_story));
  return ExitStatus::findings;
}

std::vector<SyncResult> sync_each_way(const Study& study, Link link, Batch batch, bool every_way) {
  std::vector<Send> ways = {link.send};
  if (every_way) ways = {Send::remote, Send::all, Send::position};
  if (every_way && study.scene->remote.empty()) ways.erase(ways.begin());
  Progress progress;
  const std::string label = study.label();
  std::vector<SyncResult> results;
  batch.progress = [&](double done) {
    progress.update(
        label, (static_cast<double>(results.size()) + done) / static_cast<double>(ways.size()));
  };
  for (const Send way : ways) {
    link.send = way;
    results.push_back(sync_runs(study, link, batch));
  }
  return results;
}

ExitStatus print_synced(const std::vector<SyncResult>& ways, const Arguments& arguments,
                        const std::string& format, Output& output) {
  const SyncResult& first = ways.front();
  if (format == "json" || format == "jsonl") {
    JsonList list(format == "jsonl", output.sink());
    list.add(to_json(first));
    list.finish();
  } else if (format == "text" || format == "markdown") {
    output.write(format == "text" ? sync_text(ways, output.style()) : sync_markdown(ways));
  } else {
    output.write(format == "csv" ? sync_csv(first)
                                 : render_junit("animbus", {junit_suite(verdicts_of(first))}));
  }
  output.finish();
  VerdictMessages messages(arguments);
  messages.add(verdicts_of(first));
  messages.print();
  return messages.status();
}

/// `sync` takes one scenario, and no other command judges its checks.
void note_checks_elsewhere(const Study& study) {
  const auto is_ours = [](const Check& check) {
    return !check.is_typed() && figure_of(check).commands == std::vector<std::string_view>{"sync"};
  };
  for (const Scenario& other : study.scene->scenarios) {
    if (other.name == study.scenario->name || std::ranges::none_of(other.expect, is_ours)) continue;
    print_note(
        fmt::format("the checks of another scenario are not judged; for those, add --scenario {}",
                    shell_quoted(other.name)));
  }
}

ExitStatus run_sync(const Arguments& arguments) {
  constexpr std::uint64_t kMostSyncRuns = 1'000'000'000'000;
  const Link link = link_of(arguments);
  const std::string format = arguments.text("--format").value();
  const Batch batch{.seed = arguments.count("--seed", 0),
                    .first = arguments.count("--run", 0),
                    .end = arguments.count("--runs", kDefaultSyncRuns, 1),
                    .jobs = jobs_of(arguments)};
  if (batch.end > kMostSyncRuns) throw Failure("--runs is past the limit of 1e12");
  if (arguments.has("--run")) check_single_run_flags(arguments, format);
  Output output(arguments);
  const Studies studies = studies_of(arguments, true);
  if (studies.all.empty()) return studies.status;
  const Study& study = studies.all.bases().front();
  if (!arguments.has("--scenario") && !arguments.has("--run")) note_checks_elsewhere(study);
  const bool every_way = !arguments.has("--send") && (format == "text" || format == "markdown");
  try {
    return std::max(studies.status, arguments.has("--run")
                                        ? show_synced_run(study, link, batch, format, output)
                                        : print_synced(sync_each_way(study, link, batch, every_way),
                                                       arguments, format, output));
  } catch (const TooMuchWork& failure) {
    throw Failure(fmt::format("{}: {}", study.label(), failure.what()));
  }
}

}  // namespace

Command describe_sync() {
  const std::vector<Flag> own = {
      {"--send", "WHAT",
       "remote, all or position. Default: all three in text and markdown, else remote"},
      {"--interval", "SECONDS", "The time between two packets. Default: 0.1"},
      {"--delay", "SECONDS", "How long a packet takes to arrive. Default: 0"},
      {"--loss", "P", "The part of the packets that are lost. Default: 0"},
      {"--join-at", "SECONDS", "Start the copy late, as for a player who joins mid-scene"},
      {"--runs", "N", "How many runs. Default: 1,000"},
      {"--run", "K", "Show run K of sim instead, bus and copy side by side"},
      seed_flag(),
      jobs_flag(),
      {"--format",
       "FORMAT",
       "How to print the results",
       {"text", "json", "jsonl", "csv", "markdown", "junit"}},
  };
  return {
      .name = "sync",
      .summary = "Measure how well another player's copy follows the bus",
      .operands = "FILE",
      .operands_help = "A scene file or Unity controller, or - for standard input",
      .flags = joined_flags({own, scenario_flags(), input_flags()}),
      .examples = {{"animbus sync door-lamp.yaml", "Compare the three ways of sending"},
                   {"animbus sync door-lamp.yaml --delay 80ms --loss 5% --expect 'missed < 10%'",
                    "Fail if a poor connection hides too much"},
                   {"animbus sync tram-bell.yaml --join-at 12 --run 0",
                    "Watch a player join in the middle of a run"}},
      .run = run_sync,
  };
}

}  // namespace animbus::cli
