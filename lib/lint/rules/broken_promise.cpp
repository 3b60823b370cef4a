#include <fmt/core.h>

#include "analysis/slices.h"
#include "lint/closure.h"
#include "lint/gaps.h"
#include "lint/rules/checks.h"
#include "lint/rules/longest_wait.h"
#include "lint/search/shortcuts.h"
#include "lint/story.h"
#include "lint/words.h"

namespace animbus {
namespace {

/// And with only the machines that bear on it.
Scene with_only(const Scene& scene, const Promise& promise) {
  Scene copy = scene.layers.empty()
                   ? scene
                   : Slice(scene, Influences(scene, Usage(scene)).around_promise(promise)).scene;
  copy.promises = {promise};
  return copy;
}

bool raises_flag(const Analysis& analysis, const Witness& witness) {
  if (!witness.holds) return false;
  const Promise& promise = analysis.scene.promises.front();
  const std::vector<Fixed>& slots = witness.end.slots;
  const bool ends_owing =
      analysis.aim.debt != kNone && witness.end.ended() && slots[promise.active] != 0;
  return slots[promise.flag] != 0 || ends_owing;
}

/// A start that stands for any larger cast has no limit to its integrity, so a real run may need
/// more actors to last as long.
Witness with_enough_actors(const Analysis& analysis, StateGraph& search, Route route) {
  Witness witness = search.witness(route);
  Cast& cast = route.start.cast;
  const bool may_grow = std::exchange(route.start.or_larger, false);
  while (may_grow && !raises_flag(analysis, witness) && cast.size() < kMaxActors) {
    cast.resize(std::min(2 * cast.size(), kMaxActors), Symbol{cast.back()});
    witness = search.witness(route);
  }
  return witness;
}

/// A run that raises the flag of the analysis's promise, if it knows one.
std::optional<std::pair<Witness, StateGraph*>> flag_raiser(Analysis& analysis) {
  constexpr std::size_t kMostPlayed = 16;
  for (StateGraph& search : analysis.searches()) {
    const std::vector<StateGraph::Incident> all = search.incidents(kFlagRaised);
    for (std::size_t i = 0; i < all.size(); i += all.size() / kMostPlayed + 1) {
      Witness witness = with_enough_actors(analysis, search,
                                           shortcut_to(search, all[i], analysis.renew_budget(4)));
      if (raises_flag(analysis, witness)) return {{std::move(witness), &search}};
    }
  }
  return std::nullopt;
}

class PromiseJudge {
 public:
  PromiseJudge(const Scene& scene, const Promise& promise, std::uint64_t budget, Findings& findings)
      : scene_(with_only(scene, promise)),
        promise_(promise),
        budget_(budget),
        findings_(findings) {}

  /// Returns why it is in doubt, if it is.
  std::optional<std::string> judge() {
    const bool is_possibility = promise_.kind == Promise::Kind::possible;
    Analysis analysis(
        scene_, {.budget = budget_, .kind = Question::Kind::promise, .any_cast = is_possibility});
    const auto raiser = flag_raiser(analysis);
    if (raiser) {
      if (!is_possibility) report_raised(analysis, raiser->first, *raiser->second);
      return std::nullopt;
    }
    for (const Trap& trap : analysis.traps()) {
      const Witness witness = trap.search->witness(trap.search->route_to(trap.entry));
      if (!witness.holds) continue;
      report(fmt::format("{} can be owed when no input leads to it any more", target()),
             "add a way to it from there, or undo what closes the ways", analysis, witness,
             *trap.search);
      return std::nullopt;
    }
    if (!analysis.doubts().empty()) return report_doubt(analysis.doubts().front().cause);
    if (!analysis.traps().empty() || analysis.has_witnessed(kFlagRaised))
      return report_doubt(std::string(kNoReplay));
    if (is_possibility) {
      findings_.add(kBrokenPromise, promise_, broken(target() + " holds in no run"),
                    "open a way to it, or correct the promise");
    }
    return std::nullopt;
  }

 private:
  std::string target() const { return condition_words(scene_, promise_.target); }
  std::string broken(std::string_view why) const {
    return fmt::format("promise {} is broken: {}", ticked(promise_.name), why);
  }

  std::string report_doubt(std::string cause) {
    findings_.add(kUndecided, promise_,
                  fmt::format("lint could not tell whether promise {} is kept: {}",
                              ticked(promise_.name), cause),
                  remedy_for(cause));
    return cause;
  }

  void report(std::string_view why, std::string help, const Analysis& analysis,
              const Witness& witness, const StateGraph& search, Fixed wait = 0) {
    Diagnostic& finding = findings_.add(kBrokenPromise, promise_, broken(why), std::move(help));
    finding.notes = tell(analysis.scene, analysis.usage, witness, way_in_heading(search),
                         promise_.conditions());
    finding.gravity = wait;
  }

  void report_raised(const Analysis& analysis, const Witness& witness, const StateGraph& search) {
    const std::string after = condition_words(scene_, promise_.after);
    if (promise_.kind == Promise::Kind::never) {
      const std::string until = condition_words(scene_, promise_.until);
      return report(fmt::format("{} can hold{}{}", target(), after.empty() ? "" : " after " + after,
                                until.empty() ? "" : ", before " + until),
                    "close the way that leads there, or correct the promise", analysis, witness,
                    search);
    }
    if (promise_.within && wait_in(witness, promise_) > *promise_.within)
      return report_wait(analysis, witness, search);
    const Outcome outcome = witness.end.outcome();
    report(
        fmt::format("a bus can {} while {} is still owed",
                    outcome == Outcome::arrived
                        ? "arrive at " + cell_words(scene_, witness.end.cell)
                        : fmt::format("end its run {}",
                                      outcome == Outcome::fault ? "in a fault" : name_of(outcome)),
                    target()),
        "pay it before the run ends, or have the way out wait for it", analysis, witness, search);
  }

  void report_wait(const Analysis& analysis, const Witness& late, const StateGraph& search) {
    const LongestWait longest(scene_, budget_);
    const bool is_longer = longest.witness && longest.seconds > wait_in(late, promise_);
    const Fixed seconds =
        is_longer || longest.is_endless ? longest.seconds : wait_in(late, promise_);
    const std::string why =
        fmt::format("{} is due within {} s of {}, and can be owed for {}{} s", target(),
                    format_fixed(*promise_.within), condition_words(scene_, promise_.after),
                    longest.is_endless ? "more than " : "", format_fixed(seconds));
    report(why, "shorten what plays in between, let an `immediate` road cut it, or allow more time",
           is_longer ? longest.analysis : analysis, is_longer ? *longest.witness : late, search,
           seconds);
  }

  const Scene scene_;
  const Promise& promise_;
  std::uint64_t budget_;
  Findings& findings_;
};

}  // namespace

std::vector<std::string> check_promises(const Scene& scene, std::uint64_t budget,
                                        Findings& findings) {
  std::vector<std::string> causes;
  for (const Promise& promise : scene.promises) {
    if (auto cause = PromiseJudge(scene, promise, budget, findings).judge())
      causes.push_back(*cause);
  }
  return causes;
}

}  // namespace animbus
