#include "project/config.h"

#include <fmt/core.h>

#include <set>

#include "base/failure.h"
#include "base/text.h"
#include "project/paths.h"
#include "read/yaml/errors.h"
#include "read/yaml/tree.h"

namespace animbus {
namespace {

constexpr std::array<std::string_view, 4> kConfigKeys = {"exclude", "ignore", "enable", "strict"};

[[noreturn]] void refuse_setting(const Span& span, std::string_view message) {
  throw Failure(fmt::format("{}: {}", span.place(), message));
}

/// One text stands for a list of one.
std::vector<ConfigText> setting_list(const YamlEntry& entry, std::string_view what) {
  const YamlNode& value = entry.value;
  const bool is_many = value.is_list() || (value.is_null() && !value.tagged);
  std::vector<ConfigText> texts;
  for (const YamlNode& item : is_many ? value.items() : std::span(&value, 1)) {
    if (item.tagged || item.text().starts_with('!')) {
      refuse_setting(item.span, "`!` has no meaning here; list only what is to be left out");
    }
    if (!item.is_scalar()) {
      refuse_setting(item.span, fmt::format("`{}` takes a list of {}", entry.key.text(), what));
    }
    texts.push_back({std::string(item.text()), item.span.place()});
  }
  return texts;
}

bool setting_switch(const YamlEntry& entry) {
  const std::string word = ascii_lower(entry.value.text());
  if (word == "true" || word == "yes" || word == "on") return true;
  if (word == "false" || word == "no" || word == "off") return false;
  refuse_setting(entry.value.span, fmt::format("`{}` takes true or false", entry.key.text()));
}

void read_setting(const YamlEntry& entry, Config& config) {
  const std::string_view key = entry.key.text();
  if (key == "exclude") {
    config.exclude = setting_list(entry, "patterns");
  } else if (key == "ignore") {
    config.ignore = setting_list(entry, "rules");
  } else if (key == "enable") {
    config.enable = setting_list(entry, "rules");
  } else if (key == "strict") {
    config.strict = setting_switch(entry);
  } else {
    refuse_setting(entry.key.span,
                   fmt::format("there is no setting `{}`; {}", key,
                               guess_or(key, kConfigKeys,
                                        "the settings are exclude, ignore, enable and strict")));
  }
}

Config read_config(const std::string& path) {
  const auto [source, file] = reading::read_plain_yaml(path);
  Config config{parent_folder(absolute_path(path))};
  std::set<std::string_view> keys;
  for (const YamlDocument& document : file.documents) {
    if (!document.root.is_map() && !document.root.is_null()) {
      refuse_setting(document.root.span,
                     "settings are keys with values, as in `ignore: [no-stage]`");
    }
    for (const YamlEntry& entry : document.root.entries()) {
      read_setting(entry, config);
      if (!keys.insert(entry.key.text()).second) {
        refuse_setting(entry.key.span,
                       fmt::format("`{}` is given twice; join the two", entry.key.text()));
      }
    }
  }
  return config;
}

}  // namespace

Configs::Configs(const std::optional<std::string>& file, bool none) {
  if (file && none) throw Failure("--config and --no-config contradict each other; give one");
  if (file) chosen_ = &read_once(*file);
  if (none) chosen_ = &defaults_;
}

const Config& Configs::in_folder(const std::string& folder) {
  if (chosen_ != nullptr) return *chosen_;
  const Config*& known = by_folder_[folder];
  if (known == nullptr) {
    const std::optional<std::string> path = find_upward(folder, kSettingsNames);
    known = path ? &read_once(path_from(absolute_path("."), *path)) : &defaults_;
  }
  return *known;
}

const Config& Configs::read_once(const std::string& path) {
  const auto known = by_file_.find(path);
  return known != by_file_.end() ? known->second : by_file_[path] = read_config(path);
}

}  // namespace animbus
