#pragma once

#include <array>
#include <map>
#include <string>
#include <vector>

#include "command.h"

namespace animbus::cli {

inline constexpr std::array kSettingsNames = {".animbus.yaml", ".animbus.yml"};

/// A text in a settings file.
struct Setting {
  std::string text;
  /// `file:line:column`.
  std::string place;
};

/// The settings in a `.animbus.yaml`.
struct Config {
  /// Absolute. The patterns of `exclude` start here.
  std::string folder;
  std::vector<Setting> exclude;
  std::vector<Setting> ignore;
  std::vector<Setting> enable;
  bool strict = false;
};

/// Finds and reads each settings file once, honouring `--config` and `--no-config`.
class Configs {
 public:
  explicit Configs(const Arguments& arguments);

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

}  // namespace animbus::cli
