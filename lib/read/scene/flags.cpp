#include <fmt/core.h>

#include <algorithm>
#include <set>

#include "base/failure.h"
#include "base/text.h"
#include "read/scene/checks.h"
#include "read/scene/document.h"
#include "read/scene/overlay.h"
#include "read/scene/parts.h"
#include "read/yaml/decode.h"
#include "read/yaml/errors.h"

namespace animbus {
namespace reading {
namespace {

/// Every `scenarios` in the file.
std::vector<const YamlNode*> scenarios_in(const YamlFile& file) {
  std::vector<const YamlNode*> tables;
  for (const YamlDocument& document : file.documents) {
    for (const YamlEntry& entry : document.root.entries()) {
      if (same_letters(entry.key.text(), "scenarios") && !is_absent(entry.value))
        tables.push_back(&entry.value);
    }
  }
  return tables;
}

/// A scenario with checks that has slipped out of `scenarios`, and is not there to be aliased.
void refuse_stray_scenario(const YamlFile& file) {
  for (const YamlDocument& document : file.documents) {
    for (const auto& [key, value] : document.root.entries()) {
      const bool is_check = same_letters(key.text(), "expect");
      if (same_letters(key.text(), "scenarios") || (!is_check && value["expect"].is_null()))
        continue;
      const Span gap{key.span.source, key.span.end, std::max(key.span.end, value.span.begin)};
      if (gap.text().find('&') != std::string_view::npos) continue;
      throw Failure(fmt::format(
          "{}: {} stands outside `scenarios`; indent it, and delete any `---` before it",
          key.span.place(), ticked(key.text())));
    }
  }
}

class FlagReader {
 public:
  FlagReader(Scene& scene, std::vector<Diagnostic>& errors, const ParamChoice* choice)
      : scene_(scene), reader_(scene, errors, scene.roads.size() * 50) {
    reader_.choice = choice;
  }

  void replace_scenarios(const std::shared_ptr<const Source>& source) {
    scene_.sources.push_back(source);
    const YamlFile file = parse_yaml(*source);
    const std::vector<const YamlNode*> tables = scenarios_in(file);
    if (tables.empty()) {
      reader_.bad_value({source.get(), 0, 0}, "this file has no `scenarios`", "add some");
      return;
    }
    std::vector<Scenario> all;
    std::set<std::string> names;
    for (const YamlNode* table : tables) {
      if (!report_typos(reader_, *table)) return;
      for (Scenario& scenario : read_scenarios(reader_, *table)) {
        if (!names.insert(scenario.name).second) {
          reader_.complaints.error(
              "duplicate-key", scenario.span,
              fmt::format("an earlier document has a scenario {} too", ticked(scenario.name)),
              "rename one");
        }
        all.push_back(std::move(scenario));
      }
    }
    scene_.scenarios = std::move(all);
  }

  void replace_cast(const std::string& text) {
    const YamlNode all = value_of("--actors", text);
    const std::vector<std::string_view> types = split(all.text(), ',');
    check_cast_size(types.size(), all.span);
    Cast cast;
    for (const std::string_view type : types) {
      if (const auto name = reader_.name(part_of(all, type), "an actor's type")) {
        cast.push_back(scene_.symbols.intern(*name));
      }
    }
    if (cast.empty()) return;
    for (Scenario& scenario : scene_.scenarios) {
      scenario.cast = cast;
      scenario.own_cast = true;
      scenario.cast_span = all.span;
    }
  }

  void replace_max_loops(const std::string& text) {
    const auto loops =
        reader_.whole_number(value_of("--max-loops", text), "`--max-loops`", Sign::not_negative);
    for (Scenario& scenario : scene_.scenarios) scenario.max_loops = loops;
  }

  void replace_max_time(const std::string& text) {
    const auto time = reader_.number(value_of("--max-time", text), "`--max-time`",
                                     Sign::not_negative, Unit::seconds);
    for (Scenario& scenario : scene_.scenarios) scenario.max_time = time;
  }

  void add_setting(const std::string& text) {
    const YamlNode all = value_of("--set", text);
    if (is_absent(all)) return;
    const std::size_t sign = all.text().rfind('=');
    if (sign == std::string_view::npos || sign == 0 || sign + 1 == all.size) {
      reader_.complaints.error("syntax", all.span, "this is not `VAR=VALUE`",
                               "write it as in `--set current_speed=0.5`");
      return;
    }
    const auto setting = read_setting(reader_, part_of(all, all.text().substr(0, sign)),
                                      part_of(all, all.text().substr(sign + 1)));
    if (!setting) return;
    for (Scenario& scenario : scene_.scenarios) scenario.set.push_back(*setting);
  }

  /// Text, or like an entry of `each_loop` in `{...}` or `[...]`.
  void add_effect(const std::string& text) {
    YamlNode node = value_of("--each-loop", text);
    YamlFile file;
    if (node.text().starts_with('{') || node.text().starts_with('[')) {
      file = parse_yaml(*node.span.source);
      if (file.error) {
        reader_.complaints.replace_since(reader_.complaints.size(),
                                         explain_yaml_error(*file.error));
        return;
      }
      node = file.documents.at(0).root;
      if (!report_typos(reader_, node)) return;
    }
    const Effects effects = read_effects(reader_, node);
    for (Scenario& scenario : scene_.scenarios) {
      append(scenario.each_loop, effects);
    }
  }

  /// It takes the place of the scene's own of that name.
  void add_measure(const std::string& text) {
    const YamlNode all = value_of("--measure", text);
    if (is_absent(all)) return;
    const std::size_t sign = all.text().find_first_of("=<>~!");
    if (sign == std::string_view::npos || sign == 0 || all.text()[sign] != '=' ||
        all.text().substr(sign).starts_with("==")) {
      reader_.complaints.error("syntax", all.span, "this is not `NAME=EXPRESSION`",
                               "name it, as in `--measure 'hurt=integrity < 5'`");
      return;
    }
    const YamlNode key = part_of(all, all.text().substr(0, sign));
    const YamlNode value = part_of(all, all.text().substr(sign + 1));
    std::vector<Measure>& measures = scene_.measures;
    const Named entry{composed(key.text()), key, value};
    const auto place = std::ranges::find(measures, entry.name, &Measure::name) - measures.begin();
    read_measure(reader_, entry);
    if (place + 1 >= std::ssize(measures) || measures.back().name != entry.name) return;
    measures[place] = std::move(measures.back());
    measures.pop_back();
  }

  void add_check(const std::string& text) {
    const YamlNode node = value_of("--expect", text);
    const std::optional<Check> check = is_absent(node) ? std::nullopt : checks_.read(node);
    if (!check) return;
    for (Scenario& scenario : scene_.scenarios) scenario.expect.push_back(*check);
  }

 private:
  /// The value as a scalar, in a source that is named after its flag.
  YamlNode value_of(const std::string& flag, const std::string& text) {
    scene_.sources.push_back(decode(flag, trim(text)).source);
    const Source& source = *scene_.sources.back();
    const Span span{&source, 0, static_cast<std::uint32_t>(source.text().size())};
    if (source.text().empty()) {
      reader_.bad_value(span, fmt::format("`{}` is empty", flag), "give it a value");
    }
    return scalar_at(span);
  }

  static YamlNode part_of(const YamlNode& whole, std::string_view part) {
    part = trim(part);
    const auto begin = static_cast<std::uint32_t>(part.data() - whole.text().data());
    return scalar_at({whole.span.source, begin, begin + static_cast<std::uint32_t>(part.size())});
  }

  Scene& scene_;
  Reader reader_;
  CheckReader checks_{reader_};
};

bool changes_nothing(const ScenarioFlags& flags) {
  return !flags.scenarios && !flags.actors && !flags.max_loops && !flags.max_time &&
         flags.set.empty() && flags.each_loop.empty() && flags.measures.empty() &&
         flags.expect.empty() && !flags.random_player;
}

}  // namespace
}  // namespace reading

std::vector<Diagnostic> apply_scenario_flags(Scene& scene, const ScenarioFlags& flags,
                                             const ParamChoice* choice) {
  std::vector<Diagnostic> errors;
  if (reading::changes_nothing(flags)) return errors;
  reading::FlagReader reader(scene, errors, choice);
  for (const std::string& text : flags.measures) reader.add_measure(text);
  if (flags.scenarios) reader.replace_scenarios(flags.scenarios);
  tidy_findings(errors);
  if (flags.actors) reader.replace_cast(*flags.actors);
  if (flags.max_loops) reader.replace_max_loops(*flags.max_loops);
  if (flags.max_time) reader.replace_max_time(*flags.max_time);
  for (const std::string& text : flags.set) reader.add_setting(text);
  for (const std::string& text : flags.each_loop) reader.add_effect(text);
  for (const std::string& text : flags.expect) reader.add_check(text);
  for (Scenario& scenario : scene.scenarios) scenario.random_player |= flags.random_player;
  std::erase_if(errors, [](const Diagnostic& found) { return found.severity != Severity::error; });
  return errors;
}

std::shared_ptr<const Source> read_scenarios_file(const std::string& path) {
  const auto [source, file] = reading::read_plain_yaml(path);
  for (const YamlDocument& document : file.documents) {
    const YamlNode& include = reading::field_of(document.root, "include");
    if (reading::is_absent(include)) continue;
    throw Failure(
        fmt::format("{}: --scenarios follows no `include`; include this file in a scene "
                    "instead, or write its scenarios out",
                    include.span.place()));
  }
  if (reading::scenarios_in(file).empty()) {
    throw Failure(fmt::format("{} has no `scenarios`; give --scenarios a file that has", path));
  }
  reading::refuse_stray_scenario(file);
  return source;
}

}  // namespace animbus
