#include "lint/story.h"

#include <fmt/core.h>

#include <algorithm>
#include <map>
#include <set>
#include <utility>

#include "base/text.h"
#include "lint/words.h"
#include "model/print.h"

namespace animbus {
namespace {

using Happening = Witness::Event;

/// By variable: whether its writes are worth telling. With nothing at issue, all are that are read.
std::vector<bool> telling_variables(const Scene& scene, const Usage& usage,
                                    const Conditions& at_issue) {
  if (at_issue.empty())
    return transformed(usage.variables, [](const VariableRole& role) { return role.read; });
  return transformed(steps_from(scene, at_issue),
                     [](std::int32_t steps) { return steps != kUnrelated; });
}

std::string variable_words(const Scene& scene, const Happening& event) {
  const std::string& name = variable_at(scene, event.id).name;
  return ticked(event.actor == kNone ? name : fmt::format("actors[{}].{}", event.actor + 1, name));
}

/// The long stretches in which the bus takes only roads that it has taken before: by the index of
/// each one's first event, that of the first past it.
std::map<std::size_t, std::size_t> find_repeats(const Scene& scene,
                                                const std::vector<Happening>& events) {
  constexpr std::size_t kFewestRoads = 3;
  std::vector<std::size_t> roads;
  std::size_t last_arming = 0;
  for (std::size_t i = 0; i < events.size(); ++i) {
    const Happening& event = events[i];
    if (event.kind == Happening::Kind::road) roads.push_back(i);
    const bool arms = event.kind == Happening::Kind::write && event.value != 0 &&
                      !scene.promises.empty() && event.id == scene.promises.front().active;
    if (arms) last_arming = i;
  }
  std::map<std::size_t, std::size_t> repeats;
  std::set<RoadId> told;
  for (std::size_t i = 0, first = 0; i < roads.size(); ++i) {
    const bool is_last = i + 1 == roads.size();
    const bool is_new = told.insert(events[roads[i]].id).second;
    if (!is_last && !is_new && (last_arming < roads[i] || last_arming >= roads[i + 1])) continue;
    if (i - first >= kFewestRoads) repeats[roads[first]] = roads[i];
    first = i + 1;
  }
  return repeats;
}

class Storyteller {
 public:
  Storyteller(const Scene& scene, MachineId focus, std::vector<bool> tells)
      : scene_(scene), focus_(focus), tells_(std::move(tells)) {}

  /// One step for many roads.
  void sum_up(std::span<const Happening> events, Fixed until) {
    flush();
    std::vector<std::string> places;
    std::size_t roads = 0;
    for (const Happening& event : events) {
      if (event.kind == Happening::Kind::write && !is_of_promise(event)) add_change(event);
      if (event.kind != Happening::Kind::road) continue;
      ++roads;
      add_once(places, place_words(event.id));
    }
    const std::vector<std::string> values = transformed(changes_, [&](const Change& change) {
      return fmt::format("{} is {}", variable_words(scene_, change.last), change.values.back());
    });
    changes_.clear();
    const Fixed seconds = until - events.front().time;
    say(fmt::format("it goes on through {} for {} and {} s{}", listed(places),
                    counted(roads, "more road"),
                    format_fixed(seconds - modulo(seconds, kOne / 100)),
                    values.empty() ? "" : ", until " + listed(values)));
  }

  void hear(const Happening& event) {
    switch (event.kind) {
      case Happening::Kind::loop:
        if (scene_.machine_of(scene_.phases[event.id]) != focus_) break;
        // The loops between two roads are one step.
        phase_ = event.id;
        if (loops_++ == 0) first_change_in_loops_ = changes_.size();
        break;
      case Happening::Kind::road:
        flush();
        if (is_made_up(scene_.roads[event.id])) break;
        steps_.push_back(
            {{moment_words(event) + machine_words(scene_, scene_.roads[event.id].from_cell) +
                  " takes " + road_words(scene_, event.id),
              scene_.roads[event.id].span},
             true,
             event.id});
        break;
      case Happening::Kind::ignition:
        flush();
        if (scene_.cells[scene_.phases[event.id].stage].ignitions.size() == 1) break;
        steps_.push_back(
            {{starter(event.id) + " starts in " + phase_words(scene_, event.id)}, true});
        break;
      case Happening::Kind::draw: break;
      default: add_change(event);
    }
  }

  std::vector<Note> finish() {
    constexpr std::size_t kFewSteps = 12;
    flush();
    if (steps_.size() <= kFewSteps)
      return transformed(steps_, [](const Step& step) { return step.note; });
    // Roads on which nothing happens are one step, but for the last of all.
    std::vector<Note> notes;
    for (auto first = steps_.begin(); first != steps_.end();) {
      std::vector<std::string> places;
      auto past = first;
      for (; past + 1 < steps_.end() && past->is_routine; ++past) {
        if (past->road != kNone) places.push_back(place_words(past->road));
      }
      if (places.size() > 1) {
        notes.push_back(
            {(scene_.layers.empty() ? "the bus goes through " : "the machines go through ") +
             listed(places)});
        first = past;
      } else {
        notes.push_back(first++->note);
      }
    }
    return notes;
  }

 private:
  struct Step {
    Note note;
    /// It only says that the bus moves on.
    bool is_routine = false;
    RoadId road = kNone;
  };

  /// The last event of its kind for one variable, between two roads.
  struct Change {
    Happening last;
    std::vector<std::string> values;
  };

  std::string place_words(RoadId id) const {
    const Road& road = scene_.roads[id];
    if (scene_.layers.empty() || road.to_phase == kNone) return target_words(scene_, id);
    return ticked(scene_.phases[road.to_phase].key);
  }

  /// Said only where the loops that are told do not show all that matters of the time.
  std::string moment_words(const Happening& event) {
    const bool matters = !scene_.origin->has_only_phases &&
                         (!scene_.layers.empty() || scene_.variables[kPhaseTime].used ||
                          scene_.variables[kProgress].used);
    if (!matters || std::exchange(time_told_, event.time) == event.time) return "";
    return fmt::format("at {} s, ", format_fixed(event.time));
  }

  std::string starter(PhaseId phase) const {
    const CellId cell = scene_.phases[phase].stage;
    return scene_.cells[cell].kind == CellKind::layer ? cell_words(scene_, cell) : "it";
  }

  bool is_made_up(const Road& road) const {
    return road.to_cell != kNone &&
           (scene_.origin->has_only_phases || scene_.cells[road.to_cell].kind == CellKind::layer);
  }

  bool is_of_promise(const Happening& event) const {
    return event.kind == Happening::Kind::write && variable_at(scene_, event.id).is_of_promise;
  }

  void add_turn_of_promise(const Happening& event) {
    const Promise& promise = scene_.promises.front();
    if (event.id == promise.age) return;
    const bool owes = promise.kind == Promise::Kind::eventually;
    flush();
    say(event.id == promise.flag ? "the promise is broken"
        : event.value != 0       ? (owes ? "the debt opens" : "the promise is armed")
                                 : (owes ? "the debt is paid" : "the promise is disarmed"));
  }

  void add_change(const Happening& event) {
    const bool has_value =
        event.kind == Happening::Kind::input || event.kind == Happening::Kind::write;
    if (is_of_promise(event)) return add_turn_of_promise(event);
    if (has_value && variable_at(scene_, event.id).is_made_up) return;
    if (event.kind == Happening::Kind::write && !tells_[event.id]) return;
    auto same = std::ranges::find_if(changes_, [&](const Change& change) {
      return change.last.kind == event.kind && change.last.id == event.id &&
             change.last.actor == event.actor;
    });
    if (same == changes_.end()) same = changes_.insert(same, Change{});
    same->last = event;
    same->values.push_back(
        has_value ? value_text(scene_, variable_at(scene_, event.id).type, event.value) : "");
  }

  void flush() {
    for (std::size_t i = 0; i <= changes_.size(); ++i) {
      if (loops_ > 0 && i == first_change_in_loops_) {
        steps_.push_back(
            {{fmt::format("{} plays {}", phase_words(scene_, phase_), counted(loops_, "loop"))},
             loops_ == 1});
      }
      if (i < changes_.size()) say(describe(changes_[i]), changes_[i].last.span);
    }
    changes_.clear();
    loops_ = 0;
  }

  std::string describe(const Change& change) const {
    const Happening& event = change.last;
    const std::size_t times = change.values.size();
    const std::string again = times > 1 ? fmt::format(", {} times", with_commas(times)) : "";
    if (event.kind == Happening::Kind::join) {
      return fmt::format("an actor of type {} joins{}", ticked(scene_.symbols.text(event.id)),
                         again);
    }
    if (event.kind == Happening::Kind::leave)
      return fmt::format("actor {} leaves{}", event.id + 1, again);
    const Variable& variable = variable_at(scene_, event.id);
    const std::string name = variable_words(scene_, event);
    if (event.kind == Happening::Kind::write) {
      return fmt::format("{}{} {} {}", event.by_chance ? "by chance, " : "", name,
                         times > 1 ? "gets to" : "becomes", change.values.back());
    }
    if (variable.trigger && event.value != 0) return "the game fires " + name;
    constexpr std::size_t kMostValues = 4;
    return fmt::format("the game sets {} to {}", name,
                       times <= kMostValues
                           ? join(change.values, ", then ")
                           : fmt::format("{} values in turn, the last {}", with_commas(times),
                                         change.values.back()));
  }

  void say(std::string text, Span span = {}) { steps_.push_back({{std::move(text), span}}); }

  const Scene& scene_;
  MachineId focus_;
  std::vector<bool> tells_;
  std::vector<Step> steps_;
  std::vector<Change> changes_;
  PhaseId phase_ = kNone;
  std::uint64_t loops_ = 0;
  Fixed time_told_ = 0;
  std::size_t first_change_in_loops_ = 0;
};

}  // namespace

std::string_view way_in_heading(const StateGraph& search) {
  return search.is_exhaustive() ? "the shortest way in" : "a way in";
}

std::vector<Note> tell(const Scene& scene, const Usage& usage, const Witness& witness,
                       std::string_view heading, const Conditions& at_issue) {
  constexpr std::size_t kFirstSteps = 6;
  constexpr std::size_t kLastSteps = 12;
  Storyteller teller(scene, usage.focus, telling_variables(scene, usage, at_issue));
  const std::vector<Happening>& events = witness.events;
  const std::map<std::size_t, std::size_t> repeats = find_repeats(scene, events);
  for (std::size_t i = 0; i < events.size(); ++i) {
    if (const auto repeat = repeats.find(i); repeat != repeats.end()) {
      teller.sum_up(std::span(events).subspan(i, repeat->second - i), events[repeat->second].time);
      i = repeat->second;
    }
    teller.hear(events[i]);
  }
  std::vector<Note> steps = teller.finish();
  if (steps.empty()) return steps;

  std::string title(heading);
  if (!scene.origin->has_only_phases)
    title += ", for the cast " + cast_words(scene, witness.start.cast);
  if (!witness.scenario.empty()) title += " in scenario " + ticked(witness.scenario);
  std::vector<Note> notes = {{title + ":"}};
  for (std::size_t i = 0; i < steps.size(); ++i) {
    if (i == kFirstSteps && steps.size() > kFirstSteps + kLastSteps + 1) {
      i = steps.size() - kLastSteps;
      notes.push_back({fmt::format("  ... {} more steps", with_commas(i - kFirstSteps))});
    }
    notes.push_back({fmt::format("  {}. {}", i + 1, steps[i].message), steps[i].span});
  }
  return notes;
}

std::string final_values(const Scene& scene, const Witness& witness,
                         const std::vector<VarId>& variables) {
  std::vector<std::string> parts;
  for (const VarId id : variables) {
    if (id >= std::ssize(scene.variables) || variable_at(scene, id).is_made_up) continue;
    const Variable& variable = scene.variables[id];
    parts.push_back(fmt::format("{} is {}", ticked(variable.name),
                                value_text(scene, variable.type, witness.end.slots[id])));
  }
  return listed(parts);
}

}  // namespace animbus
