#pragma once

#include <gmock/gmock.h>

#include <string>
#include <string_view>
#include <vector>

#include "read/load.h"

namespace animbus::test {

/// A finding with its place spelt out, so that it outlives its source.
struct Found {
  std::string rule;
  /// The text under the caret.
  std::string marked;
  Position start;
  std::string message;
  std::string help;
  std::string mended_line;
};

inline std::vector<Found> spelt_out(const std::vector<Diagnostic>& diagnostics) {
  std::vector<Found> found;
  found.reserve(diagnostics.size());
  for (const Diagnostic& d : diagnostics) {
    found.push_back(
        {d.rule, std::string(d.span.text()), d.span.start(), d.message, d.help, d.mended_line()});
  }
  return found;
}

inline std::vector<Found> findings_in(std::string_view yaml) {
  std::vector<Found> all;
  for (const Document& document : load_scenes("test.yaml", yaml)) {
    for (Found& found : spelt_out(document.diagnostics)) all.push_back(std::move(found));
  }
  return all;
}

/// `RULE MARKED` for each finding.
inline std::vector<std::string> summary(const std::vector<Found>& findings) {
  std::vector<std::string> lines;
  lines.reserve(findings.size());
  for (const Found& found : findings) lines.push_back(found.rule + " " + found.marked);
  return lines;
}

/// A small scene with `line` as line 11, among the keys of a stage's road.
inline std::string with_road_key(std::string_view line) {
  return R"(vars: {x: 0, go: trigger, locked: true, is-open: false}
actor_vars: {hp: 3}
tickets: {t: {roads: s}}
depots: {d: }
stages:
  s:
    phases:
      p: {play: 1}
    roads:
      - to: d
        )" +
         std::string(line) + "\n        name: out\n";
}

/// Text with one fault, the one finding that it must give, and a part of that finding's words.
struct Fault {
  std::string text;
  std::string finding;
  std::string words;
};

inline void expect_one_finding(const std::string& yaml, const Fault& fault) {
  SCOPED_TRACE(fault.text);
  const std::vector<Found> found = findings_in(yaml);
  ASSERT_THAT(summary(found), testing::ElementsAre(fault.finding));
  EXPECT_THAT(found[0].message + "; " + found[0].help, testing::HasSubstr(fault.words));
}

}  // namespace animbus::test
