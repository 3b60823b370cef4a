#include "output/findings/text.h"

#include <gmock/gmock.h>

#include <random>

#include "base/text.h"
#include "output/findings/excerpt.h"

namespace animbus {
namespace {

using ::testing::EndsWith;
using ::testing::HasSubstr;
using ::testing::Not;
using ::testing::StartsWith;

Span span_over(const Source& source, std::string_view text) {
  const auto begin = static_cast<std::uint32_t>(source.text().find(text));
  return {&source, begin, static_cast<std::uint32_t>(begin + text.size())};
}

TEST(FindingText, HasPlaceCaretNotesHelpAndMendedLine) {
  const Source source("a.yaml", "bow:\nroads: [bwo]\n");
  const Diagnostic finding{.rule = "unknown-name",
                           .span = span_over(source, "bwo"),
                           .message = "no such cell",
                           .help = "did you mean `bow`?",
                           .edit = Edit{span_over(source, "bwo"), "bow"},
                           .notes = {{"declared here", span_over(source, "bow")}, {"unplaced"}}};
  EXPECT_EQ(render_finding(finding),
            "error[unknown-name]: no such cell\n"
            " --> a.yaml:2:9\n"
            "  |\n"
            "2 | roads: [bwo]\n"
            "  |         ^^^\n"
            "  = note: declared here (a.yaml:1:1)\n"
            "  = note: unplaced\n"
            "  = help: did you mean `bow`?\n"
            "2 | roads: [bow]\n");
  EXPECT_EQ(render_concise_finding(finding), "a.yaml:2:9: error: no such cell [unknown-name]\n");
}

TEST(FindingText, NeedsNoPlace) {
  EXPECT_EQ(render_finding({.rule = "r", .severity = Severity::warning, .message = "m"}),
            "warning[r]: m\n");
}

TEST(FindingText, MarksOnlyTheFirstLineOfASpan) {
  const Source source("a", "- to: x\n  when: y\n");
  EXPECT_THAT(render_finding({.span = span_over(source, "to: x\n  when")}),
              EndsWith("1 | - to: x\n  |   ^^^^^\n"));
}

TEST(FindingText, PointsPastTheEndOfAFile) {
  const Source source("a", "x: [\n");
  EXPECT_THAT(render_finding({.span = {&source, 5, 5}}), EndsWith("2 |\n  | ^\n"));
}

TEST(FindingText, LetsNoUserTextSteerTheTerminal) {
  const Source source("a\x1b", "x\x1b[2J\n");
  const std::string text = render_finding({.span = {&source, 0, 1},
                                           .message = "\x1b",
                                           .help = "\x1b",
                                           .edit = Edit{{&source, 0, 1}, "\x1b"},
                                           .notes = {{"\x1b"}}});
  EXPECT_THAT(text, Not(HasSubstr("\x1b")));
  EXPECT_THAT(text, HasSubstr("x\\u001b[2J"));
}

TEST(Excerpt, CountsColumnsAsATerminalDoes) {
  const Excerpt tab = make_excerpt("\ta: b", 4, 5);
  EXPECT_EQ(tab.text, "    a: b");
  EXPECT_EQ(tab.indent, 7U);

  const Excerpt wide = make_excerpt("踊り: 終わり", 8, 17);
  EXPECT_EQ(wide.indent, 6U);
  EXPECT_EQ(wide.width, 6U);

  EXPECT_EQ(make_excerpt("e\u0301: x", 5, 6).indent, 3U);
}

TEST(Excerpt, CutsALongLineAroundTheMark) {
  const std::string line = std::string(5000, 'a') + "HERE" + std::string(5000, 'b');
  const Excerpt excerpt = make_excerpt(line, 5000, 5004);
  EXPECT_THAT(excerpt.text, StartsWith("...a"));
  EXPECT_THAT(excerpt.text, EndsWith("b..."));
  EXPECT_EQ(excerpt.text.substr(excerpt.indent, excerpt.width), "HERE");
}

TEST(Excerpt, NeverSplitsACharacterOrGrowsLong) {
  const std::vector<std::string> pieces = {"a", " ", "é", "踊", "🙂"};
  std::mt19937 random(1);
  for (int round = 0; round < 500; ++round) {
    std::string line;
    for (auto count = random() % 400; count > 0; --count) line += pieces[random() % pieces.size()];
    const std::size_t begin = random() % (line.size() + 2);
    const Excerpt excerpt = make_excerpt(line, begin, line.size());
    ASSERT_THAT(excerpt.text, Not(HasSubstr("\\x")));
    ASSERT_LE(count_characters(excerpt.text), 126U);
    ASSERT_LE(excerpt.indent + excerpt.width, display_width(excerpt.text) + 1);
  }
}

}  // namespace
}  // namespace animbus
