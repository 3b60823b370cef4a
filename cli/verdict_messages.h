#pragma once

#include <set>
#include <string>
#include <vector>

#include "command.h"
#include "output/results/verdicts.h"

namespace animbus::cli {

/// What standard error has to say about results: what was not judged, and what failed or was noted
/// if the output does not show that at a glance. It waits until the results are written.
class VerdictMessages {
 public:
  explicit VerdictMessages(const Arguments& arguments);

  void add(const Verdicts& verdicts);
  void print() const;
  /// `findings` if a check has failed or a run has faulted.
  ExitStatus status() const { return status_; }

 private:
  struct Message {
    void (*print)(std::string_view);
    std::string text;
  };

  /// The points of a sweep have most of these in common.
  void add_once(void (*printer)(std::string_view), std::string text);

  bool tells_failures_;
  bool tells_notes_;
  std::vector<Message> messages_;
  std::set<std::string> said_;
  ExitStatus status_ = ExitStatus::ok;
};

}  // namespace animbus::cli
