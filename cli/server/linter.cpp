#include "server/linter.h"

#include <sys/resource.h>

#include <algorithm>

#include "base/parallel.h"
#include "editor/features.h"
#include "server/messages.h"

namespace animbus::cli {
namespace {

/// Reports each file as it is `read`, the `findings` so far, and that it is `done`.
void lint_and_report(editor::Desk desk, const std::string& path, const Sink& report) {
  const auto say = [&](const char* key, const Json& value) {
    report(Json(Json::Object{{key, value}}).dump());
  };
  editor::Workspace workspace(std::move(desk), [&](std::string_view file) { say("read", file); });
  const auto tell = [&](const Json& findings) {
    say("findings", findings);
    // What is left to do gives way to the first findings of other texts.
    constexpr int kNiceness = 10;
    setpriority(PRIO_PROCESS, 0, kNiceness);
  };
  if (const auto error = error_in([&] { editor::diagnose(workspace, path, tell); }))
    tell(editor::failed_diagnosis(error->what()));
  say("done", true);
}

}  // namespace

void Linter::note_edit(const std::string& path) {
  texts_[path] = {};
  last_edited_ = path;
  tell_readers_of(path);
}

void Linter::note_closing(const std::string& path) {
  publish(path, Json::Array());
  texts_.erase(path);
  tell_readers_of(path);
}

void Linter::lint_all() {
  for (auto& open : texts_) open.second = {};
}

void Linter::tell_readers_of(const std::string& path) {
  for (auto& [other, text] : texts_) {
    if (text.read.contains(path)) text = {};
    if (text.job) text.changed.insert(path);
  }
}

/// The text that was edited last waits for no other, and none waits for a deep search.
void Linter::start_jobs() {
  const std::ptrdiff_t most = std::ptrdiff_t{4} * available_cores();
  auto running = std::ranges::count_if(
      texts_, [](const auto& it) { return it.second.job && !it.second.has_answered; });
  for (auto& [path, text] : texts_) {
    if (text.is_due && (path == last_edited_ || running++ < most)) start(path, text);
  }
}

void Linter::start(const std::string& path, Text& text) {
  text.is_due = false;
  const auto lint = [&](const Sink& report) { lint_and_report(std::move(desk_), path, report); };
  if (const auto error = error_in([&] { text.job = std::make_unique<Job>(lint); }))
    publish(path, editor::failed_diagnosis(error->what()));
}

std::vector<int> Linter::descriptors() const {
  std::vector<int> all;
  for (const auto& [path, text] : texts_) {
    if (text.job) all.push_back(text.job->reports().descriptor);
  }
  return all;
}

void Linter::hear(int descriptor) {
  for (auto& [path, text] : texts_) {
    if (!text.job || text.job->reports().descriptor != descriptor) continue;
    if (!text.job->reports().receive()) {
      publish(path, editor::failed_diagnosis(text.job->mishap()));
      text.job.reset();
    }
    while (const auto report = text.job ? text.job->reports().next() : std::nullopt)
      take_report(path, text, Json::parse(*report));
  }
}

void Linter::take_report(const std::string& path, Text& text, const Json& report) {
  if (const Json* findings = report.find("findings")) {
    publish(path, *findings);
    text.has_answered = true;
  } else if (const Json* file = report.find("read")) {
    text.read.insert(file->as_string());
    if (text.changed.contains(file->as_string())) text = {};
  } else {
    text.job.reset();
  }
}

void Linter::publish(const std::string& path, const Json& findings) {
  const editor::Desk::Text& open = desk_.open.at(path);
  Json::Object params = {{"uri", open.uri}, {"diagnostics", findings}};
  if (open.version.is_number()) params.emplace_back("version", open.version);
  send_(message_of({{"method", "textDocument/publishDiagnostics"}, {"params", params}}));
}

}  // namespace animbus::cli
