#pragma once

#include <array>
#include <map>
#include <optional>
#include <string>
#include <vector>

namespace animbus {

inline constexpr std::array kSettingsNames = {".animbus.yaml", ".animbus.yml"};

/// A text in a settings file.
struct ConfigText {
  std::string text;
  /// `file:line:column`.
  std::string place;
};

/// The settings in a `.animbus.yaml`.
struct Config {
  /// Absolute. The patterns of `exclude` start here.
  std::string folder;
  std::vector<ConfigText> exclude;
  std::vector<ConfigText> ignore;
  std::vector<ConfigText> enable;
  bool strict = false;
};

/// Finds and reads each settings file once.
class Configs {
 public:
  /// With a `file`, that one serves every folder; with `none`, no folder has any.
  Configs(const std::optional<std::string>& file, bool none);

  /// The nearest settings at or above an absolute folder. Throws `Failure` for a bad file.
  const Config& in_folder(const std::string& folder);

 private:
  const Config& read_once(const std::string& path);

  /// Set if a flag has chosen the settings for every folder.
  const Config* chosen_ = nullptr;
  Config defaults_;
  std::map<std::string, Config> by_file_;
  std::map<std::string, const Config*> by_folder_;
};

}  // namespace animbus
