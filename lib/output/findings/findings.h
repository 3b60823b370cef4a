#pragma once

#include <memory>
#include <string>
#include <vector>

#include "base/diagnostic.h"

namespace animbus {

/// A diagnostic, with what reports need to follow it from one commit to the next.
struct Finding {
  Diagnostic diagnostic;
  std::string scene;
  /// Tells it from the others in its file. See `identify`.
  std::string identity;
  /// While it stands, the scene's runs are not looked at.
  bool stops_analysis = false;
  /// It lies in a library or a scene file that its scene includes.
  bool is_included = false;
  /// It also stands for a file in which a warning fails the run.
  bool is_strict = false;
};

/// What lint has to say about one file.
struct FileFindings {
  std::string name;
  std::vector<Finding> findings;
  /// Why the file, or a scene in it, could not be checked.
  std::vector<std::string> failures;
  /// For each scene that was only partly analysed, a sentence that names it.
  std::vector<std::string> partial;
  /// What could not be checked in the Unity project around it, or is not shown: said for one file.
  std::vector<std::string> left_out;
  /// A baseline hides a finding that `stops_analysis`.
  bool stopped_unseen = false;
  /// A warning fails the run.
  bool strict = false;
  /// It holds no scene, and is here only for a warning that it was passed over.
  bool passed_over = false;
  /// Only the scenes that include it show all its faults.
  bool is_library = false;
  /// Keeps alive what the findings point into.
  std::vector<std::shared_ptr<const Source>> sources;

  /// The sentences of `partial` and `left_out`, and one for `stopped_unseen`.
  std::vector<std::string> gaps() const {
    std::vector<std::string> all = partial;
    all.insert(all.end(), left_out.begin(), left_out.end());
    if (stopped_unseen) {
      all.push_back(
          name + ": not analysed, for a fault that the baseline hides; lint it without --baseline");
    }
    return all;
  }

  /// The file that a span lies in, which may be one that it includes or overrides.
  const std::string& file_of(const Span& span) const {
    return span.source != nullptr ? span.source->name() : name;
  }
};

}  // namespace animbus
