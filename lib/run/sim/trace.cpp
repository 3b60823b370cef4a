#include "run/sim/trace.h"

#include <fmt/core.h>

#include <array>
#include <unordered_map>
#include <unordered_set>

#include "engine/scenario_world.h"
#include "engine/stepper.h"
#include "model/print.h"
#include "run/figures/result.h"
#include "run/sim/ending.h"
#include "run/sim/fade_story.h"
#include "run/sim/readings.h"
#include "run/sim/seeded_chance.h"
#include "run/sim/why_false.h"

namespace animbus {
namespace {

constexpr std::array<std::string_view, 7> kVerdictNames = {
    "open", "exit_time", "already_there", "cast", "when", "weight", "chance"};

class Narrator : public Unobserved {
 public:
  using Kind = TraceEvent::Kind;

  Narrator(const Program& program, const std::function<void(const TraceEvent&)>& listen)
      : program_(program),
        scene_(*program.scene),
        listen_(listen),
        machines_(scene_.machine_count()),
        readings_(program) {}

  void entered_cell(const State& state) {
    const Cell& cell = scene_.cells[state.cell];
    const std::string_view kind = name_of(cell.kind);
    tell(state, Kind::cell, cell.key, std::string(kind), {{"cell", cell.key}, {"kind", kind}});
  }

  void entered_phase(const State& state) {
    const std::string& key = scene_.phases[state.phase].key;
    Json::Object fields = {{"phase", key}};
    if (state.fade.left > 0) fields.emplace_back("fade", value_json(Type::number, state.fade.left));
    if (state.offset > 0) fields.emplace_back("offset", value_json(Type::number, state.offset));
    machines_[state.machine] = {.fade = state.fade.left};
    tell(state, Kind::phase, key, entrance_story(scene_, state), std::move(fields));
  }

  void time_passed(const State& state, Fixed /*seconds*/) {
    tried_.clear();
    for (MachineId id = 0; id < state.machine_count(); ++id) {
      const MachineState& at = state.position(id);
      if (machines_[id].fade == 0 || at.fade.left > 0) continue;
      const std::string& key = scene_.phases[at.phase].key;
      TraceEvent faded = event_of(id, state, Kind::faded, key, "", {{"phase", key}});
      faded.is_made_up = std::exchange(machines_[id].fade, 0) <= scene_.frame;
      listen_(faded);
    }
  }

  /// Tells of each live phase whose loop has a new length.
  void rested(const State& state) {
    for (MachineId id = 0; id < state.machine_count(); ++id) {
      const MachineState& at = state.position(id);
      if (at.rest != Rest::loop || !scene_.phases[at.phase].is_live()) continue;
      const Fixed length = at.stands ? kNever : at.length;
      if (std::exchange(machines_[id].length, length) == length) continue;
      const std::string& key = scene_.phases[at.phase].key;
      listen_(event_of(
          id, state, Kind::pace, key,
          at.stands ? "stands still" : fmt::format("plays a loop in {} s", format_fixed(length)),
          {{"phase", key}, {"length", at.stands ? Json() : value_json(Type::number, length)}}));
    }
  }

  void stayed_in_fade(const State& state, std::span<const FlowOp> passed_over, bool on_time) {
    for (const RoadId id : ready_roads(program_, state, passed_over, on_time)) {
      if (contains(tried_, id)) continue;
      const std::string why = fade_excuse(scene_, state);
      tell_look(
          state, id, "not tried: " + why,
          {{"road", scene_.roads[id].key}, {"open", false}, {"closed_by", "fade"}, {"why", why}});
    }
    tried_.clear();
  }

  void finished_loop(const State& state) {
    const std::string& key = scene_.phases[state.phase].key;
    const Fixed loops = state.slots[kPhaseLoops] / kOne;
    machines_[state.machine].looks.clear();
    tell(state, Kind::loop, key, std::to_string(loops),
         {{"phase", key},
          {"phase_loops", loops},
          {"cell_loops", state.slots[kCellLoops] / kOne},
          {"total_loops", state.slots[kTotalLoops] / kOne}});
  }

  void judged(const State& state, RoadId id, Verdict verdict, Fixed number) {
    if (verdict == Verdict::not_due) return;
    if (state.fade.left > 0) tried_.push_back(id);
    const Road& road = scene_.roads[id];
    std::vector<FalsePart> parts;
    if (verdict == Verdict::condition_false) {
      parts = false_parts(program_, state, road.when);
      if (parts.empty()) verdict = Verdict::not_due;
    }
    const std::string why = parts.empty() ? reason(state, road, verdict, number) : describe(parts);
    Json::Object fields = {{"road", road.key}, {"open", verdict == Verdict::open}};
    if (verdict == Verdict::open) {
      fields.emplace_back("weight", value_json(Type::number, number));
    } else {
      fields.emplace_back("closed_by", kVerdictNames.at(static_cast<std::size_t>(verdict)));
      fields.emplace_back("why", why);
    }
    Json::Object values;
    for (const FalsePart& part : parts) {
      for (const auto& value : part.values) {
        const auto same_name = [&](const auto& other) { return other.first == value.first; };
        if (std::ranges::none_of(values, same_name)) values.push_back(value);
      }
    }
    if (!values.empty()) fields.emplace_back("values", std::move(values));
    // Each roll of a chance is news.
    if (verdict == Verdict::chance_failed) machines_[state.machine].looks.erase(id);
    tell_look(state, id, verdict == Verdict::open ? why : "closed: " + why, std::move(fields));
  }

  void took(const State& state, RoadId id) {
    const std::string& key = scene_.roads[id].key;
    const bool cuts = state.rest == Rest::loop && state.left > 0;
    const bool cuts_fade = state.fade.left > 0;
    Json::Object fields = {{"road", key}, {"cuts_loop", cuts}};
    if (cuts_fade) fields.emplace_back("cuts_fade", true);
    const std::string_view cut = !cuts_fade ? "loop" : cuts ? "loop and the fade" : "fade";
    tell(state, Kind::road, key, cuts || cuts_fade ? fmt::format("cutting the {} short", cut) : "",
         std::move(fields));
    machines_[state.machine] = {};
    tried_.clear();
    source_ = "road";
  }

  void running(const State& /*state*/, Hook hook) {
    constexpr std::array<std::string_view, 14> kSources = {
        "on_enter",  "on_exit",        "on_loop", "on_update", "on_enter",  "on_exit",  "on_loop",
        "on_update", "on_first_frame", "do",      "set",       "each_loop", "timeline", "promises"};
    source_ = kSources.at(static_cast<std::size_t>(hook));
  }

  void wrote(const State& state, VarId variable, Fixed before, const Effect* cause) {
    const Variable& of = scene_.variables[variable];
    if (of.is_of_promise) {
      if (!of.is_clock && state.slots[variable] != before) tell_of_promise(state, variable);
      return;
    }
    // Beside layers, the triggers that roads have used are cleared later, at the rest.
    if (of.trigger && cause == nullptr && state.slots[variable] == 0) source_ = "road";
    tells_of_made_up_ = of.is_made_up;
    tell_write(state, of.name, of.type, before, state.slots[variable], cause);
    tells_of_made_up_ = false;
  }

  void wrote_actor(const State& state, std::int32_t actor, std::int32_t variable, Fixed before,
                   const Effect* cause) {
    const Variable& of = scene_.actor_variables[variable];
    tell_write(state, fmt::format("actors[{}].{}", actor + 1, of.name), of.type, before,
               state.actor(actor)[State::kActorVariables + variable], cause);
  }

  void queued_join(const State& state, Symbol type) {
    const std::string& name = scene_.symbols.text(type);
    tell(state, Kind::join, name, std::string(source_), {{"type", name}, {"by", source_}});
  }

  void queued_leave(const State& state, std::int32_t actor) {
    const std::string& type = scene_.symbols.text(state.actor(actor)[State::kActorType]);
    tell(state, Kind::leave, fmt::format("actor {} ({})", actor + 1, type), std::string(source_),
         {{"actor", actor + 1}, {"type", type}, {"by", source_}});
  }

  void emptied_queues(const State& state, Fixed integrity_before) {
    const Cast cast = cast_of(state);
    Json::Array types;
    for (const Symbol type : cast) types.emplace_back(scene_.symbols.text(type));
    tell(state, Kind::cast, cast.empty() ? "nobody" : cast_text(scene_, cast), "",
         {{"actors", types}});
    source_ = "cast";
    wrote(state, kIntegrity, integrity_before, nullptr);
  }

  void waited_until(const State& state, const Timeline::Step& step, bool holds) {
    if (holds) {
      waiting_.erase(&step);
    } else if (!waiting_.insert(&step).second) {
      return;
    }
    const std::string condition = conditions_text(scene_, *step.conditions);
    tell(state, Kind::wait, condition, holds ? "is done waiting for" : "waits for",
         {{"until", condition}, {"holds", holds}});
  }

  bool is_measuring() const { return !readings_.empty(); }
  void measured(const State& state, std::size_t id, std::optional<Fixed> value) {
    const bool has_held = readings_.all()[id].first != kNever;
    readings_.note(id, state.slots[kTime], value);
    const Measure& measure = scene_.measures[id];
    if (measure.is_condition() && !has_held && value.value_or(0) != 0)
      tell(state, Kind::measure, measure.name, "first holds",
           {{"measure", measure.name}, {"status", "reached"}});
  }

  void ended(const State& state) {
    for (std::size_t id = 0; id < readings_.all().size(); ++id) tell_reading(state, id);
    std::string story = ending_story(scene_, state);
    if (state.ending == Ending::always_broken) {
      story += ": " + describe(false_parts(program_, state, scene_.always));
    }
    Json::Object variables;
    for (const VarId id : reported_variables(scene_)) {
      const Variable& of = scene_.variables[id];
      variables.emplace_back(of.name, value_json(of.type, state.slots[id]));
    }
    Json::Object fields = {
        {"outcome", name_of(state.outcome())},
        {"why", story},
        {"cell", state.cell == kNone ? Json() : Json(scene_.cells[state.cell].name)},
        {"phase", state.phase == kNone ? Json() : Json(scene_.phases[state.phase].name)},
        {"loops", state.slots[kTotalLoops] / kOne},
        {"vars", std::move(variables)}};
    Json::Object layers;
    for (const CellId layer : scene_.layers) {
      const PhaseId phase = state.position(scene_.cells[layer].machine).phase;
      layers.emplace_back(scene_.cells[layer].key,
                          phase == kNone ? Json() : Json(scene_.phases[phase].name));
    }
    if (!layers.empty()) fields.emplace_back("layers", std::move(layers));
    tell(state, Kind::end, std::string(name_of(state.outcome())), story, std::move(fields));
  }

 private:
  /// What has been told of a machine since it entered its phase.
  struct Told {
    /// The length of a fade that has not been told to end.
    Fixed fade = 0;
    Fixed length = kNone;
    /// What the last look at each road found, in the present loop.
    std::unordered_map<RoadId, std::string> looks;
  };

  std::string reason(const State& state, const Road& road, Verdict verdict, Fixed number) const {
    switch (verdict) {
      case Verdict::open: return number == kOne ? "open" : "open, weight " + format_fixed(number);
      case Verdict::already_there:
        return state.machine == kBus ? "the bus is already there" : "the layer is already there";
      case Verdict::no_weight: return "its weight was 0";
      case Verdict::chance_failed:
        return fmt::format("its chance of {} failed", format_fixed(number));
      case Verdict::cast_does_not_fit:
        return fmt::format("the cast ({}) does not fit {}", cast_text(scene_, cast_of(state)),
                           scene_.cells[road.to_cell].key);
      default:
        return fmt::format("its exit time is {}", format_fixed(road.exit_time.value_or(kOne)));
    }
  }

  void tell_reading(const State& state, std::size_t id) {
    const Measure& measure = scene_.measures[id];
    const Reading& reading = readings_.all()[id];
    Json::Object fields = {{"measure", measure.name}, {"status", "ended"}};
    append(fields, reading_json(measure, reading));
    tell(state, Kind::measure, measure.name, reading_text(measure, reading), std::move(fields));
  }

  void tell_of_promise(const State& state, VarId variable) {
    const Promise& promise = *std::ranges::find_if(scene_.promises, [&](const Promise& one) {
      return one.flag == variable || one.active == variable;
    });
    const PromiseChange change = change_of(scene_, promise, variable, state.slots);
    tell(state, Kind::promise, promise.name, fmt::format("{}: {}", change.status, change.why),
         {{"promise", promise.name}, {"status", change.status}, {"why", change.why}});
  }

  void tell_write(const State& state, const std::string& name, Type type, Fixed before, Fixed after,
                  const Effect* cause) {
    if (before == after) return;
    const bool is_of_player = cause != nullptr && cause->is_of_player;
    const std::string_view source = is_of_player ? "random_player" : source_;
    const std::string effect = cause == nullptr || is_of_player ? "" : effect_text(scene_, *cause);
    tell(state, Kind::write, name,
         fmt::format("{} → {}  ({}{}{})", value_text(scene_, type, before),
                     value_text(scene_, type, after), source, effect.empty() ? "" : ": ", effect),
         {{"variable", name},
          {"from", value_json(type, before)},
          {"to", value_json(type, after)},
          {"by", source},
          {"effect", effect.empty() ? Json() : Json(effect)}});
  }

  void tell_look(const State& state, RoadId id, const std::string& found, Json::Object fields) {
    TraceEvent look =
        event_of(state.machine, state, Kind::look, scene_.roads[id].key, found, std::move(fields));
    if (!scene_.layers.empty())
      look.is_repeat = std::exchange(machines_[state.machine].looks[id], found) == found;
    listen_(look);
  }

  void tell(const State& state, Kind kind, std::string subject, std::string detail,
            Json::Object fields) {
    listen_(event_of(state.machine, state, kind, std::move(subject), std::move(detail),
                     std::move(fields)));
  }

  TraceEvent event_of(MachineId machine, const State& state, Kind kind, std::string subject,
                      std::string detail, Json::Object fields) const {
    return {kind,
            state.slots[kTime],
            std::move(subject),
            std::move(detail),
            std::move(fields),
            tells_of_made_up_,
            machine == kBus ? "" : scene_.cells[scene_.layers[machine - 1]].key};
  }

  const Program& program_;
  const Scene& scene_;
  const std::function<void(const TraceEvent&)>& listen_;
  std::vector<Told> machines_;
  Readings readings_;
  std::unordered_set<const Timeline::Step*> waiting_;
  /// The roads that the look at hand has tried in a fade.
  std::vector<RoadId> tried_;
  bool tells_of_made_up_ = false;
  /// Whose writes are at hand.
  std::string_view source_;
};

}  // namespace

std::string_view name_of(TraceEvent::Kind kind) {
  constexpr std::array<std::string_view, 15> kNames = {
      "cell", "phase",   "loop", "look",  "road", "write", "join",   "leave",
      "cast", "promise", "end",  "faded", "pace", "wait",  "measure"};
  return kNames.at(static_cast<std::size_t>(kind));
}

State trace_run(const Program& program, std::uint64_t seed, std::uint64_t run,
                const std::function<void(const TraceEvent&)>& listen) {
  Stepper<SeededChance, ScenarioWorld, Narrator> bus(
      program, initial_state(program), SeededChance(seed, run), {}, Narrator(program, listen));
  while (!bus.state.ended()) {
    bus.step();
    if (!bus.state.ended() && bus.state.is_at_rest()) bus.observer.rested(bus.state);
  }
  refuse_too_much_work(program, bus.state, run);
  bus.observer.ended(bus.state);
  return std::move(bus.state);
}

}  // namespace animbus
