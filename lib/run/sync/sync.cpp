#include "run/sync/sync.h"

#include <fmt/core.h>

#include <algorithm>
#include <atomic>

#include "base/parallel.h"
#include "run/sim/ending.h"
#include "run/sim/runner.h"
#include "run/sync/copy.h"

namespace animbus {
namespace {

/// Runs a bus and its copy, one run after another, and sums them up.
class BusAndCopy {
 public:
  BusAndCopy(const Program& program, std::uint64_t seed, const Link& link, SyncListener listener)
      : link_(link),
        tally_(*program.scene),
        layout_(*program.scene, link.send),
        runner_(program, seed),
        packets_(link, seed, program.limits.max_work),
        screens_(program, seed, link, layout_, packets_, std::move(listener)) {
    const CopySetup setup{program, seed, link, layout_, packets_, screens_, tally_};
    copy_ = link.send == Send::position ? puppet_copy(setup) : running_copy(setup);
  }

  void run(std::uint64_t number) {
    const State& last = runner_.run(number);
    const Fixed end = last.slots[kTime];
    if (last.outcome() == Outcome::fault) tally_.faults.add(number, end);
    if (link_.join_at > 0 && end <= link_.join_at) return;
    // A copy that is behind, even by the whole scene, has as long again to reach the same end.
    const Fixed last_news = packets_.departure_at(end + 1) + link_.delay;
    const Fixed patience = last_news + end + link_.interval;
    const bool cut_off = last.outcome() == Outcome::timeout;
    const RunPlan plan{.run = number,
                       .end = end,
                       .loops = last.slots[kTotalLoops],
                       .fate = fate_of(last),
                       .last_news = last_news,
                       .horizon = cut_off ? last_news : patience};
    packets_.begin(number, patience);
    screens_.begin(plan);
    screens_.finish(copy_->follow(plan), tally_);
  }

  const SyncTally& tally() const { return tally_; }

 private:
  const Link& link_;
  SyncTally tally_;
  PacketLayout layout_;
  Runner runner_;
  Packets packets_;
  Screens screens_;
  std::unique_ptr<Copy> copy_;
};

double part_of(Int128 top, Int128 bottom, double of_nothing = 0) {
  return bottom == 0 ? of_nothing : static_cast<double>(top) / static_cast<double>(bottom);
}

void require_something_to_send(const Study& study, const Link& link) {
  if (link.send != Send::remote || !study.scene->remote.empty()) return;
  throw Failure(fmt::format(
      "{}: the scene {} has no `remote`, so there are no remote variables to send; "
      "list them, as in `remote: [current_speed]`, or use --send all or --send position",
      study.scene->file, study.scene->name));
}

SyncTally follow_batch(const Program& program, const Link& link, const Batch& batch) {
  constexpr std::uint64_t kRunsPerChunk = 16;
  const std::uint64_t chunks = (batch.end - batch.first + kRunsPerChunk - 1) / kRunsPerChunk;
  std::vector<std::unique_ptr<BusAndCopy>> workers(batch.jobs);
  std::atomic<std::uint64_t> done = 0;
  parallel_for(chunks, batch.jobs, [&](std::uint64_t chunk, unsigned thread) {
    std::unique_ptr<BusAndCopy>& worker = workers[thread];
    if (!worker) worker = std::make_unique<BusAndCopy>(program, batch.seed, link, nullptr);
    const std::uint64_t first = batch.first + chunk * kRunsPerChunk;
    const std::uint64_t end = std::min(first + kRunsPerChunk, batch.end);
    for (std::uint64_t run = first; run < end; ++run) worker->run(run);
    if (batch.progress) batch.progress(part_of(++done, chunks));
  });
  SyncTally sum(*program.scene);
  for (const auto& worker : workers) {
    if (worker) sum.add(worker->tally());
  }
  return sum;
}

SyncResult completed(SyncResult result, const Program& program) {
  if (result.tally.joined_runs == 0) {
    throw Failure(fmt::format("{}: {} is over by --join-at {}; join sooner", result.study.label(),
                              result.runs == 1 ? "the run" : "every run",
                              format_fixed(result.link.join_at)));
  }
  if (const Occurrences& faults = result.tally.faults; faults.count > 0) {
    Runner runner(program, result.seed);
    result.fault_story = ending_story(result.scene(), runner.run(faults.first_run));
  }
  return result;
}

std::string command_start(const SyncResult& result) {
  const Link& link = result.link;
  std::string text = "animbus sync " + result.study.arguments;
  const auto add = [&](std::string_view flag, Fixed value, Fixed usual) {
    if (value != usual) text += fmt::format(" {} {}", flag, format_fixed(value));
  };
  if (link.send != Send::remote) text += fmt::format(" --send {}", name_of(link.send));
  add("--interval", link.interval, Link::kDefaultInterval);
  add("--delay", link.delay, 0);
  add("--loss", link.loss, 0);
  add("--join-at", link.join_at, 0);
  return result.seed == 0 ? text : fmt::format("{} --seed {}", text, result.seed);
}

/// They only watch, and what they read would pass for what a copy needs to be sent.
Program without_promises(const Study& study) {
  Program program = study.compile();
  program.watches = {};
  return program;
}

}  // namespace

double SyncResult::agreement() const { return part_of(tally.time_agreed, tally.time, 1); }

double SyncResult::agreement(MachineId machine) const {
  return part_of(tally.machines_agreed[machine], tally.time, 1);
}

double SyncResult::missed() const {
  Int128 short_by = 0;
  Int128 entries = 0;
  for (const SyncTally::Entries& phase : tally.phases) {
    short_by += phase.missed;
    entries += phase.bus;
  }
  return part_of(short_by, entries);
}

double SyncResult::missed(PhaseId phase) const {
  return part_of(tally.phases[phase].missed, tally.phases[phase].bus);
}

double SyncResult::bytes_per_second() const { return part_of(tally.bytes * kOne, tally.time); }

double SyncResult::per_run(std::uint64_t count) const { return part_of(count, tally.joined_runs); }

bool SyncResult::failed() const {
  const auto fails = [](const CheckResult& check) { return check.passed == false; };
  return tally.faults.count > 0 || std::ranges::any_of(expect, fails);
}

std::string SyncResult::command() const {
  return fmt::format("{}{} --runs {}", command_start(*this), study.check_arguments, runs);
}

std::string SyncResult::run_command(std::uint64_t run) const {
  return fmt::format("{} --run {}", command_start(*this), run);
}

SyncResult sync_runs(const Study& study, const Link& link, const Batch& batch) {
  require_something_to_send(study, link);
  const Program program = without_promises(study);
  SyncResult result = completed(
      {study, link, batch.seed, batch.end - batch.first, follow_batch(program, link, batch)},
      program);
  const Json figures = Json::Object{{"runs", result.runs},
                                    {"agreement", result.agreement()},
                                    {"missed", result.missed()},
                                    {"bytes_per_second", result.bytes_per_second()},
                                    {"ended_differently", result.ended_differently()}};
  for (const Check& check : study.scenario->expect) {
    result.expect.push_back(judge_check(*study.scene, check, "sync", figures));
  }
  return result;
}

SyncResult sync_run(const Study& study, const Link& link, std::uint64_t seed, std::uint64_t run,
                    const SyncListener& listener) {
  require_something_to_send(study, link);
  const Program program = without_promises(study);
  BusAndCopy pair(program, seed, link, listener);
  pair.run(run);
  return completed({study, link, seed, 1, pair.tally()}, program);
}

}  // namespace animbus
