#include "output/scene_file.h"

#include <fmt/core.h>

#include <algorithm>
#include <array>

#include "base/text.h"
#include "model/fields.h"

namespace animbus {
namespace {

constexpr std::size_t kLineWidth = 100;

/// `text`, which is printable, as a scalar that any YAML reader takes for that text.
std::string yaml_text(std::string_view text) {
  static constexpr std::array<std::string_view, 9> kWords = {"null", "true", "false", "yes", "no",
                                                             "on",   "off",  "y",     "n"};
  const auto may_begin = [](char c) {
    return (c >= 'a' && c <= 'z') || (c >= 'A' && c <= 'Z') || c == '_' || c == '(' ||
           static_cast<unsigned char>(c) >= 0x80;
  };
  const auto may_follow = [&](char c) {
    return may_begin(c) || std::string_view("0123456789 .-+/)<>=~`'").find(c) != std::string::npos;
  };
  if (!text.empty() && may_begin(text.front()) && text.back() != ' ' &&
      std::ranges::all_of(text, may_follow) && !contains(kWords, ascii_lower(text))) {
    return std::string(text);
  }
  return "'" + replace_all(text, "'", "''") + "'";
}

class SceneFileWriter {
 public:
  explicit SceneFileWriter(const Scene& scene) : scene_(scene), printer_(scene, yaml_text) {}

  std::string write() {
    line(0, "scene: " + yaml_text(scene_.name));
    line(0, fmt::format("endless: {}", scene_.endless));
    line(0, "frame: " + format_fixed(scene_.frame));
    const std::span own(scene_.variables.begin() + kBuiltinCount, scene_.variables.end());
    if (!std::ranges::all_of(own, &Variable::used))
      line(0, "allow: [unused-var]  # Every layer has all the parameters.");
    if (!own.empty()) line(0, "\nvars:");
    for (const Variable& variable : own)
      line(1, yaml_text(variable.name) + ": " + declaration_text(variable));
    if (!scene_.clips.empty()) line(0, "\nclips:");
    for (const Clip& clip : scene_.clips)
      line(1, yaml_text(clip.name) + ": " + format_fixed(clip.length));
    write_ticket(scene_.cells.front());
    line(0, "\nstages:");
    write_machine(only_stage());
    if (!scene_.layers.empty()) line(0, "\nlayers:");
    for (const CellId layer : scene_.layers) write_machine(scene_.cells[layer]);
    return std::move(out_);
  }

 private:
  void line(std::size_t depth, std::string_view text) {
    out_.append(2 * depth, ' ').append(text).push_back('\n');
  }

  const Cell& only_stage() const { return scene_.cells[scene_.roads.front().to_cell]; }

  std::string declaration_text(const Variable& variable) const {
    const FieldList fields = printer_.of(variable);
    if (variable.input) return "{" + join(written_fields(fields), ", ") + "}";
    const std::string_view why = variable.trigger ? "  # A faulty transition waits for this."
                                                  : "  # True in an Entry or Exit.";
    return fields.front().text + std::string(variable.is_made_up ? why : "");
  }

  void write_effects(std::size_t depth, const std::string& key, const Effects& effects) {
    if (effects.size() == 1) return line(depth, key + ": " + printer_.text_of(effects.front()));
    if (!effects.empty()) line(depth, key + ":");
    for (const Effect& effect : effects) line(depth + 1, "- " + printer_.text_of(effect));
  }

  void write_ticket(const Cell& ticket) {
    line(0, "\ntickets:");
    line(1, ticket.name + ":");
    write_effects(2, "on_enter", ticket.hooks.on_enter);
    line(2, fmt::format("roads: [{}]", yaml_text(only_stage().name)));
  }

  void write_machine(const Cell& stage) {
    line(1, yaml_text(stage.name) + ":");
    const auto has_roads = [&](PhaseId id) { return !scene_.phases[id].roads.empty(); };
    if (stage.phases.size() > 1 && stage.from_any.empty() &&
        std::ranges::none_of(stage.phases, has_roads)) {
      line(2, "allow: [unreachable-phase]  # Scripts play these by name.");
    }
    line(2, fmt::format("ignitions: [{}]", yaml_text(scene_.phases[stage.ignitions.front()].name)));
    write_roads(2, "from_any", stage.from_any);
    line(2, "phases:");
    for (const PhaseId id : stage.phases) write_phase(scene_.phases[id]);
  }

  void write_phase(const Phase& phase) {
    line(3, yaml_text(phase.name) + ":");
    const std::string comment = phase.play.is_assumed ? "  # Assumed." : "";
    if (phase.live_length != kNone) {
      line(4, "length: " + printer_.number_text(phase.live_length) + comment);
    } else if (!phase.is_made_up) {
      line(4, "play: " + printer_.text_of(phase.play) + comment);
    }
    if (phase.speed != kOne) line(4, "speed: " + format_fixed(phase.speed));
    if (phase.live_speed != kNone) line(4, "speed: " + printer_.number_text(phase.live_speed));
    write_effects(4, "on_enter", phase.hooks.on_enter);
    write_effects(4, "on_first_frame", phase.hooks.on_first_frame);
    write_effects(4, "on_exit", phase.hooks.on_exit);
    write_roads(4, "roads", phase.roads);
  }

  std::vector<std::string> road_fields(const Road& road) const {
    std::vector<std::string> fields = written_fields(printer_.of(road));
    if (!trim(road.description).empty())
      fields.push_back("description: " + yaml_text(road.description));
    return fields;
  }

  void write_roads(std::size_t depth, const std::string& key, const std::vector<RoadId>& roads) {
    if (!roads.empty()) line(depth, key + ":");
    for (const RoadId id : roads) {
      const std::vector<std::string> fields = road_fields(scene_.roads[id]);
      const std::string one_line = "- {" + join(fields, ", ") + "}";
      if (2 * (depth + 1) + one_line.size() <= kLineWidth) {
        line(depth + 1, one_line);
        continue;
      }
      for (const std::string& field : fields) {
        line(depth + 1, (&field == fields.data() ? "- " : "  ") + field);
      }
    }
  }

  const Scene& scene_;
  FieldPrinter printer_;
  std::string out_;
};

}  // namespace

std::string scene_file_text(const Scene& scene) { return SceneFileWriter(scene).write(); }

}  // namespace animbus
