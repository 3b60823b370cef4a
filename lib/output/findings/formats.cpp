#include "output/findings/formats.h"

#include <fmt/core.h>

#include <map>

#include "base/json.h"
#include "base/text.h"
#include "output/findings/fingerprint.h"
#include "output/findings/junit.h"
#include "output/findings/text.h"

namespace animbus {
namespace {

Json note_as_json(const Note& note) {
  Json::Object fields = {{"message", note.message}};
  if (note.span.source != nullptr) {
    const Position start = note.span.start();
    fields.insert(
        fields.end(),
        {{"file", note.span.source->name()}, {"line", start.line}, {"column", start.column}});
  }
  return fields;
}

Json finding_as_json(const Finding& finding, const std::string& file, const std::string& path) {
  const Diagnostic& diagnostic = finding.diagnostic;
  const Position start = diagnostic.span.start();
  const Position end = diagnostic.span.finish();
  Json::Array notes;
  for (const Note& note : diagnostic.notes) notes.push_back(note_as_json(note));
  Json::Array edits;
  if (const auto& edit = diagnostic.edit) {
    const Source& source = *edit->span.source;
    edits.emplace_back(Json::Object{{"start", source.offset_in_file(edit->span.begin)},
                                    {"end", source.offset_in_file(edit->span.end)},
                                    {"text", edit->text}});
  }
  return Json::Object{{"file", file},
                      {"line", start.line},
                      {"column", start.column},
                      {"end_line", end.line},
                      {"end_column", end.column},
                      {"severity", severity_name(diagnostic.severity)},
                      {"rule", diagnostic.rule},
                      {"message", diagnostic.message},
                      {"help", diagnostic.help},
                      {"mended_line", diagnostic.edit ? Json(diagnostic.mended_line()) : Json()},
                      {"edits", std::move(edits)},
                      {"notes", std::move(notes)},
                      {"scene", finding.scene},
                      {"fingerprint", fingerprint(path, finding)}};
}

std::string github_data(std::string_view text) {
  return printable(
      replace_all(replace_all(replace_all(text, "%", "%25"), "\r", "%0D"), "\n", "%0A"));
}

std::string github_property(std::string_view text) {
  return replace_all(replace_all(github_data(text), ":", "%3A"), ",", "%2C");
}

std::string github_annotation(const Diagnostic& diagnostic, const std::string& path) {
  const Position start = diagnostic.span.start();
  const Position end = diagnostic.span.finish();
  // GitHub refuses columns on an annotation of several lines.
  const std::string columns =
      start.line == end.line ? fmt::format(",col={},endColumn={}", start.column, end.column) : "";
  // The log shows only the message, so that names the place too.
  const std::string message = fmt::format("{}:{}:{}: {}", printable(path), start.line, start.column,
                                          full_message(diagnostic));
  return fmt::format("::{} file={},line={},endLine={}{},title={}::{}\n",
                     severity_name(diagnostic.severity), github_property(path), start.line,
                     end.line, columns, github_property("animbus " + diagnostic.rule),
                     github_data(message));
}

Json gitlab_issue(const Finding& finding, const std::string& path) {
  const Diagnostic& diagnostic = finding.diagnostic;
  const Json::Object lines = {{"begin", diagnostic.span.start().line},
                              {"end", diagnostic.span.finish().line}};
  return Json::Object{{"description", diagnostic.message},
                      {"check_name", diagnostic.rule},
                      {"fingerprint", fingerprint(path, finding)},
                      {"severity", diagnostic.severity == Severity::error ? "major" : "minor"},
                      {"location", Json::Object{{"path", path}, {"lines", lines}}}};
}

JunitSuite junit_suite_for(const FileFindings& file, const PathInRepository& path_of) {
  JunitSuite suite{path_of(file.name)};
  const auto add = [&](JunitCase test) {
    test.class_name = suite.name;
    if (test.file.empty()) test.file = suite.name;
    suite.cases.push_back(std::move(test));
  };
  std::map<std::string, unsigned> repeats;
  for (const Finding& finding : file.findings) {
    const Diagnostic& diagnostic = finding.diagnostic;
    const Position start = diagnostic.span.start();
    // Services drop a case whose name they have seen.
    std::string name = fmt::format("{} at {}:{}", diagnostic.rule, start.line, start.column);
    if (const unsigned count = ++repeats[name]; count > 1) name += fmt::format(" #{}", count);
    add({.name = name,
         .file = path_of(file.file_of(diagnostic.span)),
         .line = start.line,
         .result = JunitCase::Result::failed,
         .message = diagnostic.message,
         .type = std::string(severity_name(diagnostic.severity)),
         .details = render_finding(diagnostic)});
  }
  if (!file.failures.empty()) {
    add({.name = "lint", .result = JunitCase::Result::error, .message = join(file.failures, "; ")});
  }
  if (const std::vector<std::string> gaps = file.gaps(); !gaps.empty()) {
    add({.name = "full analysis",
         .result = JunitCase::Result::skipped,
         .message = join(gaps, "; ")});
  }
  if (suite.cases.empty()) add({.name = "lint"});
  return suite;
}

}  // namespace

std::string full_message(const Diagnostic& diagnostic) {
  std::string text = printable(diagnostic.message);
  for (const Note& note : diagnostic.notes) text += "\nnote: " + printable(placed_message(note));
  if (!diagnostic.help.empty()) text += "\nhelp: " + printable(diagnostic.help);
  if (diagnostic.edit) text += "\n" + mended_excerpt(diagnostic);
  return text;
}

std::string findings_as_json(const LintReport& report) {
  Json::Array all;
  for (const FileFindings& file : report.files) {
    for (const Finding& finding : file.findings) {
      const std::string& name = file.file_of(finding.diagnostic.span);
      all.push_back(finding_as_json(finding, name, report.path_of(name)));
    }
  }
  return Json(std::move(all)).pretty() + "\n";
}

std::string findings_as_github(const LintReport& report) {
  std::string out;
  for (const FileFindings& file : report.files) {
    for (const Finding& finding : file.findings) {
      const Diagnostic& diagnostic = finding.diagnostic;
      out += github_annotation(diagnostic, report.path_of(file.file_of(diagnostic.span)));
    }
    const auto annotate = [&](std::string_view level, const std::string& message) {
      out += fmt::format("::{} file={},title=animbus::{}\n", level,
                         github_property(report.path_of(file.name)), github_data(message));
    };
    for (const std::string& gap : file.gaps()) annotate("notice", gap);
    for (const std::string& failure : file.failures) annotate("error", failure);
  }
  return out;
}

std::string findings_as_gitlab(const LintReport& report) {
  Json::Array all;
  for (const FileFindings& file : report.files) {
    for (const Finding& finding : file.findings) {
      all.push_back(gitlab_issue(finding, report.path_of(file.file_of(finding.diagnostic.span))));
    }
  }
  return Json(std::move(all)).pretty() + "\n";
}

std::string findings_as_junit(const LintReport& report) {
  std::vector<JunitSuite> suites;
  for (const FileFindings& file : report.files) {
    suites.push_back(junit_suite_for(file, report.path_of));
  }
  return render_junit("animbus lint", suites);
}

}  // namespace animbus
