#include "lint/story.h"

#include <fmt/core.h>

#include <algorithm>

#include "base/text.h"
#include "lint/words.h"
#include "model/print.h"

namespace animbus {
namespace {

using Event = Witness::Event;

class Storyteller {
 public:
  Storyteller(const Scene& scene, const Usage& usage) : scene_(scene), usage_(usage) {}

  void hear(const Event& event) {
    switch (event.kind) {
      case Event::Kind::loop:
        // The loops between two roads are one step.
        phase_ = event.id;
        if (loops_++ == 0) first_change_in_loops_ = changes_.size();
        break;
      case Event::Kind::road:
        flush();
        if (scene_.roads[event.id].to_cell != kNone && scene_.origin->has_only_phases) break;
        say("the bus takes " + road_words(scene_, event.id), scene_.roads[event.id].span);
        break;
      case Event::Kind::ignition:
        flush();
        if (scene_.cells[scene_.phases[event.id].stage].ignitions.size() == 1) break;
        say("it starts in " + phase_words(scene_, event.id));
        break;
      case Event::Kind::draw: break;
      default: add_change(event);
    }
  }

  std::vector<Note> finish() {
    flush();
    return std::move(steps_);
  }

 private:
  /// The last event of its kind for one variable, between two roads.
  struct Change {
    Event last;
    std::vector<std::string> values;
  };

  void add_change(const Event& event) {
    const bool has_value = event.kind == Event::Kind::input || event.kind == Event::Kind::write;
    if (has_value && variable_at(scene_, event.id).is_made_up) return;
    if (event.kind == Event::Kind::write && !usage_.variables[event.id].read) return;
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
        say(fmt::format("{} plays {}", phase_words(scene_, phase_), counted(loops_, "loop")));
      }
      if (i < changes_.size()) say(describe(changes_[i]), changes_[i].last.span);
    }
    changes_.clear();
    loops_ = 0;
  }

  std::string describe(const Change& change) const {
    const Event& event = change.last;
    const std::size_t times = change.values.size();
    const std::string again = times > 1 ? fmt::format(", {} times", with_commas(times)) : "";
    if (event.kind == Event::Kind::join) {
      return fmt::format("an actor of type {} joins{}", ticked(scene_.symbols.text(event.id)),
                         again);
    }
    if (event.kind == Event::Kind::leave)
      return fmt::format("actor {} leaves{}", event.id + 1, again);
    const Variable& variable = variable_at(scene_, event.id);
    const std::string name =
        ticked(event.actor == kNone ? variable.name
                                    : fmt::format("actors[{}].{}", event.actor + 1, variable.name));
    if (event.kind == Event::Kind::write) {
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

  void say(std::string text, Span span = {}) { steps_.push_back({std::move(text), span}); }

  const Scene& scene_;
  const Usage& usage_;
  std::vector<Note> steps_;
  std::vector<Change> changes_;
  PhaseId phase_ = kNone;
  std::uint64_t loops_ = 0;
  std::size_t first_change_in_loops_ = 0;
};

}  // namespace

std::vector<Note> tell(const Scene& scene, const Usage& usage, const Witness& witness,
                       std::string_view heading) {
  constexpr std::size_t kFirstSteps = 6;
  constexpr std::size_t kLastSteps = 12;
  Storyteller teller(scene, usage);
  for (const Event& event : witness.events) teller.hear(event);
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
