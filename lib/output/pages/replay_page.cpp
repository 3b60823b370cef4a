#include <fmt/core.h>

#include <array>

#include "output/pages/assets.h"
#include "output/pages/page.h"
#include "output/pages/pages.h"
#include "output/results/premise_words.h"
#include "output/results/wording.h"
#include "run/replay/recording.h"

namespace animbus {
namespace {

Json fixed_json(Fixed value) { return value_json(Type::number, value); }

Json event_entry(const TraceEvent& event) {
  constexpr std::size_t kMostColumns = 300;
  return Json::Array{fixed_json(event.time), name_of(event.kind),
                     clipped(event.subject, kMostColumns), clipped(event.detail, kMostColumns),
                     clipped(event.layer, kMostColumns)};
}

Json visit_entry(const Recording::Visit& visit) {
  constexpr std::array<std::string_view, 3> kKinds = {"cell", "phase", "road"};
  return Json::Array{fixed_json(visit.time),
                     kKinds.at(static_cast<std::size_t>(visit.kind)),
                     visit.id,
                     fixed_json(visit.length),
                     visit.loops,
                     fixed_json(visit.part),
                     fixed_json(visit.fade)};
}

Json visit_list(const std::vector<Recording::Visit>& visits) {
  return json_array(visits, visit_entry);
}

Json series_entry(const Recording::Series& series) {
  const auto value = [](const Recording::Series::Value& of) {
    return Json::Array{fixed_json(of.time), fixed_json(of.value)};
  };
  return Json::Object{{"name", series.name},
                      {"boolean", series.type == Type::boolean},
                      {"actor", series.actor},
                      {"values", json_array(series.values, value)}};
}

Json track_entry(const Scene& scene, const Recording::Track& track) {
  const auto key = [](const Recording::Track::Key& of) {
    Json::Array fields = {fixed_json(of.time), of.clip};
    for (const Fixed channel : of.pose) fields.push_back(fixed_json(channel));
    return fields;
  };
  return Json::Object{{"type", scene.symbols.text(track.type)},
                      {"leftAt", track.left_at == kNever ? Json() : fixed_json(track.left_at)},
                      {"keys", json_array(track.keys, key)}};
}

std::string cut_words(const Recording& recording) {
  if (!recording.is_cut) return "";
  return fmt::format(
      "the page has room for only the first {} s of this run, which lasts {} s; `animbus trace` "
      "prints all of it as text",
      number_text(to_double(recording.until)), number_text(to_double(recording.end.slots[kTime])));
}

}  // namespace

Omissions write_replay_page(const Study& study, std::uint64_t seed, std::uint64_t run,
                            const Recording& recording, const Sink& out) {
  const Scene& scene = *study.scene;
  const Diagram diagram = diagram_of(scene, kRoomOnPage);
  const Layout layout = lay_out({&diagram, 1}, 1).front();
  Result subject(study);
  subject.seed = seed;
  const Outcome outcome = recording.end.outcome();
  const auto clip = [](const Clip& of) { return of.name; };
  const auto track = [&](const Recording::Track& of) { return track_entry(scene, of); };
  const Premises premises = premises_of(study);
  const Json data = Json::Object{{"file", scene.file},
                                 {"scene", scene.name},
                                 {"scenario", study.scenario->name},
                                 {"settings", settings_text(study)},
                                 {"run", fmt::format("run {}, seed {}", run, seed)},
                                 {"command", subject.trace_command(run)},
                                 {"outcome", name_of(outcome)},
                                 {"trouble", is_trouble(subject, outcome)},
                                 {"story", recording.story},
                                 {"length", fixed_json(recording.until)},
                                 {"cut", cut_words(recording)},
                                 {"undriven", undriven_text(premises)},
                                 {"premises", json_array(premise_notes(premises))},
                                 {"graph", graph_json(scene, diagram, layout)},
                                 {"clips", json_array(scene.clips, clip)},
                                 {"events", json_array(recording.events, event_entry)},
                                 {"visits", json_array(recording.visits, visit_list)},
                                 {"series", json_array(recording.series, series_entry)},
                                 {"tracks", json_array(recording.tracks, track)}};
  write_page(replay_assets(), fmt::format("{}, run {} · animbus replay", scene.name, run), data,
             out);

  Omissions omissions;
  if (!layout.missing.empty()) {
    omissions.push_back(fmt::format("no graph of {}: {}", scene.name, layout.missing));
  }
  if (recording.is_cut) omissions.push_back(cut_words(recording));
  return omissions;
}

}  // namespace animbus
