#include "output/findings/formats.h"

#include <gmock/gmock.h>

#include "base/failure.h"
#include "base/json.h"
#include "output/findings/fingerprint.h"
#include "output/findings/junit.h"
#include "project/baseline.h"

namespace animbus {
namespace {

const PathInRepository kSamePath = [](const std::string& name) { return name; };

/// A file with a finding at each `mark`.
FileFindings marked_file(const std::string& text, std::string_view mark = "BAD",
                         const std::string& name = "a.yaml") {
  FileFindings file{.name = name, .sources = {std::make_shared<Source>(name, text)}};
  for (auto at = text.find(mark); at != std::string::npos; at = text.find(mark, at + 1)) {
    const Span span{file.sources[0].get(), static_cast<std::uint32_t>(at),
                    static_cast<std::uint32_t>(at + mark.size())};
    file.findings.push_back({{.rule = "dead-road", .span = span, .message = "m"}, "scene"});
  }
  identify(file.findings);
  return file;
}

std::string identity_at(const std::string& text, std::size_t index = 0) {
  return marked_file(text).findings.at(index).identity;
}

TEST(Fingerprint, SurvivesMovesCommentsAndIndentation) {
  EXPECT_EQ(identity_at("a:\n  b:\n    - to: BAD\n"),
            identity_at("# new\nz: 1\n\n'a':  # note\n    c: 2\n    b:\n    - to: BAD # why\n"));
}

TEST(Fingerprint, FollowsItsFindingWhenTheSameFaultAppearsAbove) {
  EXPECT_EQ(identity_at("slow:\n  to: BAD\n"),
            identity_at("fast:\n  to: BAD\nslow:\n  to: BAD\n", 1));
  EXPECT_EQ(identity_at("--- !u!1 &7\nx: BAD\n"),
            identity_at("--- !u!1 &6\nx: BAD\n--- !u!1 &7\nx: BAD\n", 1));
}

TEST(Fingerprint, TellsTwinsApart) {
  EXPECT_NE(identity_at("a: [BAD, BAD]", 0), identity_at("a: [BAD, BAD]", 1));
  const Finding finding = marked_file("a: BAD").findings[0];
  EXPECT_NE(fingerprint("a.yaml", finding), fingerprint("b.yaml", finding));
}

TEST(Fingerprint, NeverChangesSinceBaselinesHoldIt) {
  EXPECT_EQ(fingerprint("a.yaml", marked_file("a:\n  to: BAD\n").findings[0]),
            "d557cc091ca5bf0fa373517a60fa063d");
}

TEST(Baseline, HidesOnlyWhatItLists) {
  const std::vector old = {marked_file("a: BAD\nb: BAD\n"), marked_file("a: BAD", "BAD", "z.yaml")};
  const Baseline baseline = Baseline::parse(Baseline::write({old, kSamePath}));
  std::vector now = {marked_file("c: BAD\na: BAD\n")};
  const Baseline::Effect effect = baseline.subtract_from(now, kSamePath);
  EXPECT_EQ(effect.known, 1U);
  EXPECT_EQ(effect.mended, 1U) << "z.yaml was not checked, so nothing in it counts as mended";
  ASSERT_EQ(now[0].findings.size(), 1U);
  EXPECT_EQ(now[0].findings[0].diagnostic.span.start().line, 1U);
}

TEST(Baseline, RefusesOtherFiles) {
  for (const char* text :
       {"", "[]", R"({"format": 2, "findings": []})", R"({"format": 1, "findings": [{}]})"}) {
    EXPECT_THROW(Baseline::parse(text), Failure) << text;
  }
}

TEST(Github, EscapesDataAndProperties) {
  std::vector files = {marked_file("BAD", "BAD", "a,b:c%\n.yaml")};
  files[0].findings[0].diagnostic.message = "15%";
  files[0].findings[0].diagnostic.help = "h";
  EXPECT_EQ(findings_as_github({files, kSamePath}),
            "::error file=a%2Cb%3Ac%25%0A.yaml,line=1,endLine=1,col=1,endColumn=4,"
            "title=animbus dead-road::a,b:c%25\\n.yaml:1:1: 15%25%0Ahelp: h\n");
}

TEST(Github, GivesNoColumnsForSeveralLines) {
  const std::vector files = {marked_file("x\ny", "x\ny")};
  EXPECT_THAT(findings_as_github({files, kSamePath}),
              ::testing::HasSubstr("line=1,endLine=2,title="));
}

TEST(Sarif, KeepsUserTextFromBecomingPlaceholdersOrLinks) {
  std::vector files = {marked_file("BAD", "BAD", "my scenes/é#1.yaml")};
  files[0].findings[0].diagnostic.message = "{0} [x](1)";
  const Json log = Json::parse(findings_as_sarif({files, kSamePath}, "1.0.0", &Source::text));
  const Json& result = log.at("runs").as_array()[0].at("results").as_array()[0];
  EXPECT_EQ(result.at("message").at("text").as_string(), "{{0}} \\[x\\](1)");
  const Json& place = result.at("locations").as_array()[0].at("physicalLocation");
  EXPECT_EQ(place.at("artifactLocation").at("uri").as_string(), "my%20scenes/%C3%A9%231.yaml");
}

TEST(Xml, SpellsOutWhatItCannotHold) {
  EXPECT_EQ(xml_text("<&\">\t\n\x1b\xff\xef\xbf\xbf"),
            "&lt;&amp;&quot;&gt;\t\n\\u001b\\xff\\uffff");
  EXPECT_EQ(xml_attribute("a\n\tb"), "a&#10;&#9;b");
}

TEST(Junit, CountsEachKindOfResult) {
  using Result = JunitCase::Result;
  const JunitSuite suite{
      "s",
      {{.name = "a", .class_name = "c"},
       {.name = "b", .file = "f", .line = 3, .result = Result::failed, .message = "m"},
       {.name = "c", .result = Result::error, .details = "d"},
       {.name = "d", .result = Result::skipped, .message = "why"}}};
  EXPECT_EQ(render_junit("all", {suite}), R"(<?xml version="1.0" encoding="UTF-8"?>
<testsuites name="all" tests="4" failures="1" errors="1">
  <testsuite name="s" tests="4" failures="1" errors="1" skipped="1">
    <testcase name="a" classname="c"/>
    <testcase name="b" classname="" file="f" line="3">
      <failure message="m">m</failure>
    </testcase>
    <testcase name="c" classname="">
      <error>d</error>
    </testcase>
    <testcase name="d" classname="">
      <skipped message="why"/>
    </testcase>
  </testsuite>
</testsuites>
)");
}

}  // namespace
}  // namespace animbus
