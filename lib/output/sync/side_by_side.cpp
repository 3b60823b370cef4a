#include "output/sync/side_by_side.h"

#include <fmt/core.h>

#include <algorithm>
#include <utility>

#include "model/print.h"
#include "output/results/premise_words.h"
#include "output/results/wording.h"
#include "output/sync/remarks.h"

namespace animbus {
namespace {

using EventKind = SyncEvent::Kind;

constexpr std::array<std::string_view, 8> kSyncEventNames = {"start", "phase", "write", "join",
                                                             "leave", "wait",  "guess", "end"};

std::string fate_text(const Scene& scene, const Fate& fate) {
  if (fate.depot != kNone) return "arrived at " + scene.cells[fate.depot].key;
  return std::string(name_of(fate.outcome));
}

std::string write_text(const Scene& scene, const SyncEvent& event) {
  const Variable& variable = scene.variables[event.id];
  const std::string name = identifier_text(variable.name);
  if (variable.trigger && event.value != 0) return "fire " + name;
  return name + " = " + value_text(scene, variable.type, event.value);
}

std::string sync_event_text(const Scene& scene, const SyncEvent& event) {
  switch (event.kind) {
    case EventKind::start: return "(joins)";
    case EventKind::phase: return scene.phases[event.id].key;
    case EventKind::write: return "  " + write_text(scene, event);
    case EventKind::join: return fmt::format("  join {}", scene.symbols.text(event.id));
    case EventKind::leave: return fmt::format("  leave {}", event.id + 1);
    case EventKind::wait:
      if (event.value == kNever) return "  (waits for a packet, and none comes)";
      return fmt::format("  (waits for the packet at {})", format_fixed(event.value));
    case EventKind::guess: return "  (guesses a pick)";
    default: return "(" + fate_text(scene, event.fate) + ")";
  }
}

Json phase_json(const Scene& scene, PhaseId phase) {
  return phase == kNone ? Json() : Json(scene.phases[phase].key);
}

Json layers_shown_json(const Scene& scene, const SyncEvent& event) {
  Json::Object layers;
  for (const CellId id : scene.layers) {
    const Cell& layer = scene.cells[id];
    layers.emplace_back(
        layer.key, Json::Object{{"bus", phase_json(scene, event.bus_phases[layer.machine])},
                                {"copy", phase_json(scene, event.copy_phases[layer.machine])}});
  }
  return layers;
}

}  // namespace

SideBySide::SideBySide(const Study& study, const Link& link, std::uint64_t seed, std::uint64_t run,
                       Style style, Sink out)
    : scene_(*study.scene),
      style_(style),
      out_(std::move(out)),
      folder_(out_, [style, sink = out_](std::uint64_t rounds) {
        sink(style.dim(fmt::format("{:>11}  {} more like these; --format jsonl has them", "...",
                                   with_commas(rounds))) +
             "\n");
      }) {
  constexpr std::size_t kRoomForValue = 13;
  constexpr std::size_t kWidest = 44;
  for (const Phase& phase : scene_.phases) {
    bus_width_ = std::max(bus_width_, display_width(printable(phase.key)));
  }
  for (const VarId id : shown_variables(scene_)) {
    bus_width_ = std::max(bus_width_, display_width(scene_.variables[id].name) + kRoomForValue);
  }
  bus_width_ = std::min(bus_width_, kWidest);
  const std::string facts =
      fmt::format("run {}, seed {} · sending {}", run, seed, name_of(link.send));
  const Premises premises = premises_of(study);
  heading_ = undriven_opening(premises, style) +
             heading_text(study, {facts, link_text(link)}, style) + premise_paragraphs(premises) +
             "\n" + style.bold(line("time", "bus", " ", "copy")) + "\n";
}

void SideBySide::add(const SyncEvent& event) {
  if (event.kind == EventKind::write && scene_.variables[event.id].is_made_up) return;
  if (event.time != last_.time) {
    print_moment();
  } else if (event.kind == EventKind::guess && last_.kind == EventKind::guess) {
    return;
  }
  last_ = event;
  (event.side == SyncEvent::Side::bus ? bus_ : copy_)
      .push_back(printable(sync_event_text(scene_, event)));
}

void SideBySide::finish(const SyncResult& result) {
  print_moment();
  folder_.finish();
  const SyncTally& tally = result.tally;
  std::string summary =
      fmt::format("agreement {}, missed {}, {} bytes per second", percent_text(result.agreement()),
                  percent_text(result.missed()), number_text(result.bytes_per_second()));
  if (tally.parted.count > 0) {
    summary += fmt::format("; they part for good at {} s", format_fixed(tally.parted.first_time));
  }
  if (tally.ended_differently.count > 0) summary += " and end differently";
  out_(fmt::format("\n{}\n", style_.bold(summary)));
}

std::string SideBySide::line(std::string_view time, std::string_view bus, std::string_view sign,
                             std::string_view copy) const {
  const std::string padding(bus_width_ - std::min(bus_width_, display_width(bus)), ' ');
  std::string text = fmt::format("{:>11}  {}{}  {}  {}", time, bus, padding, sign, copy);
  text.erase(text.find_last_not_of(' ') + 1);
  return text;
}

void SideBySide::print_moment() {
  const std::size_t rows = std::max(bus_.size(), copy_.size());
  if (rows == 0) return;
  bus_.resize(rows);
  copy_.resize(rows);
  const std::string sign = last_.bus_phases == last_.copy_phases ? "=" : style_.red("≠");
  std::string text = std::exchange(heading_, "");
  for (std::size_t i = 0; i < rows; ++i) {
    text += line(i == 0 ? format_fixed(last_.time) : "", bus_[i], sign, copy_[i]) + "\n";
  }
  folder_.add(text, std::hash<std::string>()(sign + join(bus_, "\n") + join(copy_, "\n")));
  bus_.clear();
  copy_.clear();
}

Json to_json(const Scene& scene, const SyncEvent& event) {
  Json::Object out = {{"time", to_double(event.time)},
                      {"side", event.side == SyncEvent::Side::bus ? "bus" : "copy"},
                      {"event", kSyncEventNames[static_cast<std::size_t>(event.kind)]},
                      {"bus", phase_json(scene, event.bus_phases[kBus])},
                      {"copy", phase_json(scene, event.copy_phases[kBus])}};
  if (!scene.layers.empty()) {
    out.emplace_back("layers", layers_shown_json(scene, event));
    if (event.kind == EventKind::phase) out.emplace_back("phase", phase_json(scene, event.id));
  }
  if (event.kind == EventKind::write) {
    const Variable& variable = scene.variables[event.id];
    out.insert(out.end(),
               {{"var", variable.name}, {"value", value_json(variable.type, event.value)}});
  } else if (event.kind == EventKind::join) {
    out.emplace_back("type", scene.symbols.text(event.id));
  } else if (event.kind == EventKind::leave) {
    out.emplace_back("actor", event.id + 1);
  } else if (event.kind == EventKind::wait) {
    out.emplace_back("until", event.value == kNever ? Json() : Json(to_double(event.value)));
  } else if (event.kind == EventKind::end) {
    out.emplace_back("outcome", name_of(event.fate.outcome));
    if (event.fate.depot != kNone) out.emplace_back("depot", scene.cells[event.fate.depot].key);
  }
  return out;
}

}  // namespace animbus
