#pragma once

#include <map>
#include <memory>
#include <set>
#include <string>
#include <vector>

#include "editor/workspace.h"
#include "server/job.h"

namespace animbus::cli {

/// Keeps the findings of the open texts current. A lint that an edit has outdated is stopped.
class Linter {
 public:
  /// `send` takes the messages for the editor.
  Linter(editor::Desk& desk, Sink send) : desk_(desk), send_(std::move(send)) {}

  void note_edit(const std::string& path);
  /// While the desk still has it.
  void note_closing(const std::string& path);
  void lint_all();
  void stop() { texts_.clear(); }

  void start_jobs();
  /// Those of the jobs, to wait on.
  std::vector<int> descriptors() const;
  /// Takes what has come there, if that is one of them.
  void hear(int descriptor);

 private:
  struct Text {
    bool is_due = true;
    std::unique_ptr<Job> job;
    /// Its job has given findings, if not all.
    bool has_answered = false;
    /// The files that the findings rest on; and those that have changed since the job began.
    std::set<std::string> read;
    std::set<std::string> changed;
  };

  void tell_readers_of(const std::string& path);
  void start(const std::string& path, Text& text);
  void take_report(const std::string& path, Text& text, const Json& report);
  void publish(const std::string& path, const Json& findings);

  editor::Desk& desk_;
  Sink send_;
  std::map<std::string, Text> texts_;
  std::string last_edited_;
};

}  // namespace animbus::cli
