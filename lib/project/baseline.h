#pragma once

#include <map>
#include <span>
#include <string>
#include <string_view>

#include "output/findings/formats.h"

namespace animbus {

/// The findings that a project has chosen to live with. Its paths start at its own folder, so the
/// `path_of` that goes with it must too.
class Baseline {
 public:
  static constexpr std::size_t kMaxBytes = std::size_t{1} << 30;

  /// True of what `write` made, even after a merge has left it broken.
  static bool resembles(std::string_view text);
  /// Throws `Failure` for what `write` did not make.
  static Baseline parse(std::string_view text);
  /// A line for each finding, in an order that moved lines do not change.
  static std::string write(const LintReport& report);

  struct Effect {
    std::size_t known = 0;
    /// Entries for these files that no longer match a finding.
    std::size_t mended = 0;
  };

  /// Takes the known findings out of `files`.
  Effect subtract_from(std::span<FileFindings> files, const PathInRepository& path_of) const;

 private:
  std::map<std::string, std::string> file_by_fingerprint_;
};

}  // namespace animbus
