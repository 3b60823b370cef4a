#include "run/solve/assembly.h"

#include <algorithm>
#include <cmath>
#include <functional>
#include <map>
#include <optional>

#include "run/solve/part.h"

namespace animbus::exact {
namespace {

class Assembly {
 public:
  Assembly(Allowance budget, Layers layers, Result& result)
      : budget_(budget),
        result_(result),
        scene_(result.scene()),
        all_(scene_.machine_count(), true) {
    if (layers == Layers::apart && !scene_.layers.empty())
      influences_.emplace(scene_, *result.study.scenario);
  }

  std::vector<ExprId> solve() {
    for (std::vector<Machines> wanted = covering_slices(); wanted != cover_;
         wanted = covering_slices()) {
      cover_ = std::move(wanted);
      for (const Machines& machines : cover_) part(machines).find_figures();
      if (influences_) add_influences_found();
    }
    gather_figures();
    find_means();
    follow_promises();
    follow_measures();
    return ignored_risks_;
  }

 private:
  Part& part(const Machines& machines) {
    Part& found = parts_.try_emplace(machines, result_.study, machines, budget_).first->second;
    if (!ignored_risks_.empty()) found.ignore_overflow();
    return found;
  }

  /// The bus's slice, and then as few as hold every layer.
  std::vector<Machines> covering_slices() const {
    if (!influences_) return {all_};
    std::vector<Machines> slices;
    slices.reserve(all_.size());
    for (MachineId id = 0; id < scene_.machine_count(); ++id)
      slices.push_back(influences_->around(id));
    if (contains(slices, all_)) return {all_};
    std::stable_sort(slices.begin() + 1, slices.end(), [](const Machines& a, const Machines& b) {
      return std::count(a.begin(), a.end(), true) > std::count(b.begin(), b.end(), true);
    });
    std::vector<Machines> cover;
    Machines covered(all_.size());
    for (const Machines& slice : slices) {
      const Machines before = covered;
      add_to(covered, slice);
      if (covered != before) cover.push_back(slice);
    }
    return cover;
  }

  /// What the text of a scene cannot rule out, but only its chains.
  void add_influences_found() {
    const auto machines_that = [&](bool (Part::*can)(MachineId) const) {
      std::vector<MachineId> found;
      for (MachineId id = 0; id < scene_.machine_count(); ++id) {
        const auto shows_it = [&](const Machines& slice) { return (parts_.at(slice).*can)(id); };
        if (std::ranges::any_of(cover_, shows_it)) found.push_back(id);
      }
      return found;
    };
    influences_->add_needs(kBus, machines_that(&Part::can_fault_in));
    const std::vector<MachineId> waking = machines_that(&Part::can_end_a_loop_at_max_time);
    for (const MachineId id : machines_that(&Part::would_move_at_max_time))
      influences_->add_needs(id, waking);
    // Any stop would decide when such a road is taken, and any clock keep such a run going.
    const auto stands_still = [&](const Machines& slice) {
      return parts_.at(slice).report().stands_still;
    };
    if (!machines_that(&Part::would_move_in_a_fade).empty() ||
        std::ranges::any_of(cover_, stands_still))
      influences_.reset();
  }

  void gather_figures() {
    // The smallest chain for a figure is the likeliest to have it, so the bus's comes last.
    for (auto slice = cover_.rbegin(); slice != cover_.rend(); ++slice)
      parts_.at(*slice).copy_figures_to(result_);
    for (const Machines& slice : cover_) {
      const Part& solved = parts_.at(slice);
      result_.states += solved.result().states;
      main_.memory = std::max(main_.memory, solved.report().memory);
      main_.work = std::max(main_.work, solved.report().work);
      for (const ExprId risk : solved.ignored_risks()) add_once(ignored_risks_, risk);
    }
    const Result& bus = parts_.at(cover_.front()).result();
    result_.outcomes = bus.outcomes;
    result_.where = bus.where;
    std::ranges::copy(bus.depots, result_.depots.begin());
    result_.never_ends = bus.never_ends;
    result_.loops = bus.loops;
    result_.time = bus.time;
    result_.notes = bus.notes;
  }

  void find_means() {
    std::map<Machines, std::vector<VarId>> groups;
    for (const VarId id : reported_variables(scene_))
      groups[influences_ ? influences_->around_variable(id) : all_].push_back(id);
    for (const auto& [machines, variables] : groups) {
      // The main figures may have come with it, from a larger slice.
      std::vector<VarId> unknown = variables;
      for (const Machines& slice : cover_) {
        if (!holds(slice, machines)) continue;
        const std::vector<double>& means = parts_.at(slice).result().variables;
        for (const VarId id : unknown) result_.variables[id] = means[id];
        std::erase_if(unknown, [&](VarId id) { return !std::isnan(means[id]); });
      }
      if (!unknown.empty()) part(machines).find_means(unknown, main_, result_);
    }
  }

  void follow_promises() {
    std::map<Machines, std::vector<std::size_t>> groups;
    for (std::size_t id = 0; id < scene_.promises.size(); ++id) {
      const Promise& promise = scene_.promises[id];
      if (promise.is_judged_by_runs())
        groups[influences_ ? influences_->around_promise(promise) : all_].push_back(id);
    }
    for (const auto& [machines, promises] : groups)
      part(machines).follow_promises(promises, main_, result_);
  }

  // Each figure gets a chain of its own. The extremes of a number need all that its end does.
  void follow_measures() {
    constexpr int kMostFailures = 8;
    int failures = 0;
    for (std::size_t id = 0; id < scene_.measures.size() && failures < kMostFailures; ++id) {
      using Kind = Probe::Kind;
      const bool fits =
          scene_.measures[id].is_condition()
              ? follow(id, Kind::condition)
              : follow(id, Kind::final) && follow(id, Kind::lowest) && follow(id, Kind::highest);
      failures += fits ? 0 : 1;
    }
  }

  bool follow(std::size_t measure, Probe::Kind kind) {
    Study study = result_.study;
    const auto scene = std::make_shared<Scene>(scene_);
    const Probe probe = attach_probe(*scene, scene_.measures[measure], kind);
    study.scene = scene;
    Part probed(study, machines_around_probe(study), budget_);
    if (!ignored_risks_.empty()) probed.ignore_overflow();
    return probed.follow_probe(probe, main_, result_.measures[measure]);
  }

  Machines machines_around_probe(const Study& probed) const {
    if (!influences_) return all_;
    const Machines asked =
        Influences(*probed.scene, *probed.scenario).around_promise(probed.scene->promises.front());
    // Only `influences_` knows what the chains have shown.
    Machines needed = asked;
    for (MachineId id = 0; id < scene_.machine_count(); ++id) {
      if (asked[id]) add_to(needed, influences_->around(id));
    }
    return needed;
  }

  static void add_to(Machines& machines, const Machines& more) {
    for (std::size_t id = 0; id < more.size(); ++id) machines[id] = machines[id] || more[id];
  }

  static bool holds(const Machines& slice, const Machines& machines) {
    return std::equal(slice.begin(), slice.end(), machines.begin(), std::greater_equal<bool>());
  }

  Allowance budget_;
  Result& result_;
  const Scene& scene_;
  Machines all_;
  /// Empty if all machines are followed together.
  std::optional<Influences> influences_;
  std::map<Machines, Part> parts_;
  /// The slices that the main figures come from.
  std::vector<Machines> cover_;
  /// The most that any of them has taken.
  AttemptReport main_;
  std::vector<ExprId> ignored_risks_;
};

}  // namespace

std::vector<ExprId> solve_in_parts(Allowance budget, Layers layers, Result& result) {
  return Assembly(budget, layers, result).solve();
}

}  // namespace animbus::exact
