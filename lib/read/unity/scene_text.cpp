#include "read/unity/scene_text.h"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <set>

#include "base/text.h"
#include "model/print.h"

namespace animbus::unity {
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
      std::all_of(text.begin(), text.end(), may_follow) &&
      std::find(kWords.begin(), kWords.end(), ascii_lower(text)) == kWords.end()) {
    return std::string(text);
  }
  return "'" + replace_all(text, "'", "''") + "'";
}

std::string when_text(const std::vector<std::string>& conditions) {
  constexpr std::size_t kMostInOneExpression = 8;
  if (conditions.size() <= kMostInOneExpression) return yaml_text(join(conditions, " and "));
  std::vector<std::string> items(conditions.size());
  std::transform(conditions.begin(), conditions.end(), items.begin(), yaml_text);
  return "[" + join(items, ", ") + "]";
}

std::string declaration_text(const Parameter& parameter) {
  if (parameter.kind == Parameter::Kind::trigger) return "trigger";
  if (parameter.kind == Parameter::Kind::boolean) {
    return fmt::format("{{start: {}, input: true}}", parameter.start != 0);
  }
  return fmt::format("{{start: {}, input: true{}}}", format_fixed(parameter.start),
                     parameter.kind == Parameter::Kind::whole ? ", whole: true" : "");
}

class SceneWriter {
 public:
  SceneWriter(const Layer& layer, const Plan& plan, const std::vector<Parameter>& parameters)
      : layer_(layer), plan_(plan), parameters_(parameters), origin_(layer.span) {}

  SceneText write() {
    line(0, "scene: " + yaml_text(layer_.name));
    line(0, "endless: true");
    write_variables();
    write_clips();
    write_ticket();
    section("stages");
    line(1, yaml_text(layer_.name) + ":");
    if (plan_.phases.size() > 1 && !has_roads()) {
      line(2, "allow: [unreachable-phase]  # Scripts play these by name.");
    }
    line(2, fmt::format("ignitions: [{}]", yaml_text(plan_.phases[plan_.start].name)));
    write_roads(2, "from_any", plan_.from_any);
    line(2, "phases:");
    for (const PlannedPhase& phase : plan_.phases) write_phase(phase);
    return std::move(out_);
  }

 private:
  void line(std::size_t depth, std::string_view text) {
    out_.text.append(2 * depth, ' ').append(text).push_back('\n');
    out_.origins.push_back(origin_);
  }

  void section(const std::string& key) {
    origin_ = layer_.span;
    line(0, "");
    line(0, key + ":");
  }

  bool has_roads() const {
    return !plan_.from_any.empty() ||
           std::any_of(plan_.phases.begin(), plan_.phases.end(),
                       [](const PlannedPhase& phase) { return !phase.roads.empty(); });
  }

  void write_variables() {
    if (parameters_.empty() && plan_.never.empty() && plan_.routing.empty()) return;
    if (has_idle_parameter()) line(0, "allow: [unused-var]  # Every layer has all the parameters.");
    section("vars");
    for (const Parameter& parameter : parameters_) {
      origin_ = parameter.span;
      line(1, yaml_text(parameter.name) + ": " + declaration_text(parameter));
    }
    origin_ = layer_.span;
    for (const std::string& name : plan_.never) {
      line(1, yaml_text(name) + ": trigger  # A faulty transition waits for this.");
    }
    if (!plan_.routing.empty()) {
      line(1, yaml_text(plan_.routing) + ": false  # True in an Entry or Exit.");
    }
  }

  static bool starts_fired(const Parameter& parameter) {
    return parameter.kind == Parameter::Kind::trigger && parameter.start != 0;
  }

  bool has_idle_parameter() const {
    for (std::size_t i = 0; i < parameters_.size(); ++i) {
      if (!plan_.tested.contains(i) && !starts_fired(parameters_[i])) return true;
    }
    return false;
  }

  void write_clips() {
    std::set<std::string_view> written;
    for (const State& state : layer_.states) {
      if (state.clip.empty() || !written.insert(state.clip).second) continue;
      if (written.size() == 1) section("clips");
      origin_ = state.span;
      line(1, yaml_text(state.clip) + ": " + format_fixed(state.seconds));
    }
  }

  void write_ticket() {
    section("tickets");
    line(1, layer_.name == "start" ? "begin:" : "start:");
    std::vector<std::string> effects;
    for (const Parameter& parameter : parameters_) {
      if (!starts_fired(parameter)) continue;
      effects.push_back(yaml_text("fire " + identifier_text(parameter.name)));
    }
    if (!effects.empty()) line(2, fmt::format("on_enter: [{}]", join(effects, ", ")));
    line(2, fmt::format("roads: [{}]", yaml_text(layer_.name)));
  }

  void write_phase(const PlannedPhase& phase) {
    origin_ = phase.span;
    line(3, yaml_text(phase.name) + ":");
    if (const State* state = phase.state) {
      const std::string play =
          state->clip.empty() ? format_fixed(state->seconds) : yaml_text(state->clip);
      line(4, "play: " + play + (state->length_assumed ? "  # Assumed." : ""));
      if (state->speed != kOne) line(4, "speed: " + format_fixed(state->speed));
    } else if (!plan_.routing.empty()) {
      line(4, "on_enter: " + yaml_text(identifier_text(plan_.routing) + " = true"));
      line(4, "on_exit: " + yaml_text(identifier_text(plan_.routing) + " = false"));
    }
    write_roads(4, "roads", phase.roads);
  }

  std::vector<std::string> road_fields(const PlannedRoad& road, std::size_t priority) const {
    std::vector<std::string> fields = {"to: " + yaml_text(plan_.phases[road.to].name)};
    if (!road.when.empty()) fields.push_back("when: " + when_text(road.when));
    if (!road.exit_time) {
      fields.emplace_back("immediate: true");
    } else if (*road.exit_time != kOne) {
      fields.push_back("exit_time: " + format_fixed(*road.exit_time));
    }
    if (road.self) fields.emplace_back("self: true");
    if (road.seconds != 0) fields.push_back("transition: " + format_fixed(road.seconds));
    if (road.share != 0) fields.push_back("transition_share: " + format_fixed(road.share));
    if (priority != 0) fields.push_back(fmt::format("priority: {}", priority));
    if (!trim(road.name).empty()) fields.push_back("description: " + yaml_text(road.name));
    return fields;
  }

  void write_roads(std::size_t depth, const std::string& key,
                   const std::vector<PlannedRoad>& roads) {
    if (!roads.empty()) line(depth, key + ":");
    for (std::size_t i = 0; i < roads.size(); ++i) {
      origin_ = roads[i].span;
      const std::vector<std::string> fields = road_fields(roads[i], roads.size() - 1 - i);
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

  const Layer& layer_;
  const Plan& plan_;
  const std::vector<Parameter>& parameters_;
  /// What the next line stands for.
  Span origin_;
  SceneText out_;
};

}  // namespace

SceneText write_scene(const Layer& layer, const Plan& plan,
                      const std::vector<Parameter>& parameters) {
  return SceneWriter(layer, plan, parameters).write();
}

}  // namespace animbus::unity
