#include "base/text.h"
#include "model/print.h"
#include "read/scene/loading.h"

namespace animbus::test {
namespace {

using testing::HasSubstr;
using testing::IsEmpty;

struct Mend {
  std::string typed;
  std::string cause;
  std::string mended;
};

/// The one finding names the cause, and its mended line makes the scene load.
void expect_mend(const std::string& yaml, const Mend& mend) {
  SCOPED_TRACE(mend.typed);
  const std::vector<Found> found = findings_in(yaml);
  ASSERT_EQ(found.size(), 1) << testing::PrintToString(summary(found));
  EXPECT_THAT(found[0].message, HasSubstr(mend.cause));
  EXPECT_THAT(found[0].mended_line, HasSubstr(mend.mended));
  const std::string line(split(yaml, '\n').at(found[0].start.line - 1));
  EXPECT_THAT(summary(findings_in(replace_all(yaml, line, found[0].mended_line))), IsEmpty());
}

TEST(Slips, InABlockAreMended) {
  const std::vector<Mend> mends = {
      {"when: !locked", "tag", "when: not locked"},
      {"when: ! locked", "tag", "when: not locked"},
      {"when: !locked && !go", "tag", "when: not locked && !go"},
      {"when: #actors > 1", "comment", "when: actor_count > 1"},
      {"weight: #actors", "comment", "weight: actor_count"},
      {"when: x < #actors", "comment", "when: x < actor_count"},
      {"when: x = 1", "assigns", "when: x == 1"},
      {"do: x == 1", "compares", "do: x = 1"},
      {"when: x >= 0,75", "comma", "when: x >= 0.75"},
      {"transition: 1,5", "comma", "transition: 1.5"},
      {"priority: 10,000", "comma", "priority: 10000"},
      {"when: x ≥ 1", "typeset", "when: x >= 1"},
      {"when: time > 250ms", "not a number", "when: time > 0.25"},
      {"when: current_phase == ‘p’", "curly quote", "when: current_phase == 'p'"},
      {"when: “x > 1”", "curly quote", "when: \"x > 1\""},
      {"description: “a: b”", "curly quote", "description: \"a: b\""},
      {"description: \"a”", "never closed", "description: \"a\""},
      {"description: 'a", "never closed", "description: 'a'"},
      {"description: note: this", "colon", "description: \"note: this\""},
      {"when:\u00a0go", "no-break space", "when: go"},
      {"when: x\u00a0> 1", "no-break space", "when: x > 1"},
      {"transition: 2\u00a0", "no-break space", "transition: 2"},
      {"when:go", "space", "when: go"},
      {"when\uff1ago", "full-width colon", "when: go"},
      {"when\uff1a go", "full-width colon", "when: go"},
      {"do:\n          \u2013 when: go\n            do: x = 1", "a dash", "- when: go"},
      {"priority: \u22121", "minus sign", "priority: -1"},
      {"when: x > \u20141", "a dash", "when: x > -1"},
      {"description:a\uff1az", "space", "description: a\uff1az"},
      {"when go", "no colon", "when: go"},
      {"when: go\n\tchance: 1", "tab", "        chance: 1"},
      {"when: go\n\u00a0       chance: 1", "no-break space", "        chance: 1"},
      {"when: 'p' == current_phase", "closing quote", "when: \"'p' == current_phase\""},
      {"when: 'current_phase == 'p''", "quote inside", "when: \"current_phase == 'p'\""},
      {"when: `is-open`", "backtick", "when: \"`is-open`\""},
      {"when: not is-open", "several words", "when: not `is-open`"},
      {"when: current_phase == p", "no variable", "when: current_phase == 'p'"},
      {"when: 'current_phase == p'", "no variable", "when: 'current_phase == \"p\"'"},
      {"when: lokced", "no variable", "when: locked"},
      {"wehn: go", "not a key", "when: go"},
  };
  for (const Mend& mend : mends) expect_mend(with_road_key(mend.typed), mend);
}

TEST(Slips, InBracketsAreMended) {
  const std::vector<Mend> mends = {
      {"{when: min(x, 1) > 0, chance: 1}", "comma", "{when: \"min(x, 1) > 0\", chance: 1}"},
      {"[x = clamp(x, 0, 1), x += 1]", "comma", "[\"x = clamp(x, 0, 1)\", x += 1]"},
      {"{chance: 0,5}", "comma", "{chance: 0.5}"},
      {"[x = 0,5]", "comma", "[x = 0.5]"},
      {"{description: one, two}", "comma", "{description: \"one, two\"}"},
      {"{when: actors[1].hp > 0}", "`[`", "{when: \"actors[1].hp > 0\"}"},
      {"{when: #actors > 1}", "comment", "{when: actor_count > 1}"},
      {"{when: go chance: 1}", "comma is missing", "{when: go, chance: 1}"},
      {"{when: go,, chance: 1}", "comma too many", "{when: go, chance: 1}"},
      {"{when:go}", "not a key", "{when: go}"},
      {"{when: \"go}", "never closed", "{when: \"go\"}"},
  };
  for (const Mend& mend : mends) expect_mend(with_road_key("do: " + mend.typed), mend);
  expect_mend("vars: {x: 0,5}", {"a variable", "comma", "{x: 0.5}"});
}

TEST(Slips, WithoutOneRemedyAreNamed) {
  const std::vector<Fault> faults = {
      {"when: x > 1 -- why\n          and go", "syntax --", "swallows"},
      {"when: >\n          x > 1 -- why\n          and go", "syntax --", "swallows"},
      {"when: [go, locked", "syntax [", "never closed"},
      {"when: *missing", "syntax *missing", "no anchor"},
      {"when: !!bool true", "bad-value !!bool", "tags"},
      {"  when: go", "syntax when", "indented"},
      {"when: go\n<<<<<<< HEAD\n=======\n>>>>>>> other", "syntax <<<<<<< HEAD", "merge conflict"},
  };
  for (const Fault& fault : faults) expect_one_finding(with_road_key(fault.text), fault);
  expect_one_finding("```yaml\n" + with_road_key("") + "```\n", {"", "syntax ```yaml", "fence"});
  const std::string pointer = "version https://git-lfs.github.com/spec/v1";
  expect_one_finding(pointer + "\nsize 3\n", {"", "syntax " + pointer, "git lfs pull"});
  EXPECT_THAT(findings_in(std::string("\177ELF\0", 5)).at(0).message, HasSubstr("not text"));
  expect_one_finding("depots:\n\u00a0a:\n\u00a0b:\n", {"", "syntax \u00a0", "no-break space"});
}

TEST(Slips, CaretsFindTheirPlaceInQuotedAndFoldedText) {
  for (const char* line :
       {"when: \"go\\tand\\x20\\\n          nope\"", "when: 'current_phase == ''p'' and nope'",
        R"(when: "any(actor.type == '\ud83d\ude00\_') and nope")",
        "when: go and\n\n           nope", "when: |\n          go -- nope\n          and nope",
        "when: >-  # nope\n          go and\n          nope or go"}) {
    expect_one_finding(with_road_key(line), {line, "unknown-name nope"});
  }
}

std::string in_utf16(std::string_view ascii) {
  std::string bytes = "\xff\xfe";
  for (const char c : ascii) bytes.append({c, '\0'});
  return bytes;
}

TEST(Slips, HowAFileIsSavedChangesNothing) {
  const std::string clean = with_road_key("when: |\n          go -- why\n          and x > 1\n");
  for (const std::string& saved :
       {replace_all(clean, "\n", "\r\n"), replace_all(clean, "\n", "\r"), "\xef\xbb\xbf" + clean,
        in_utf16(replace_all(clean, "\n", "\r\n")), clean.substr(0, clean.size() - 1),
        replace_all(clean, "\n", "  \n"), replace_all(clean, "\n", "\t\n"),
        "---\n" + clean + "\t# end\n...\n", clean + "---\n# nothing\n",
        replace_all(replace_all(clean, "x: 0", "x: '0'"), "locked: true", "locked: Yes")}) {
    const auto documents = load_scenes("t", saved);
    ASSERT_EQ(documents.size(), 1) << saved;
    ASSERT_THAT(summary(spelt_out(documents[0].diagnostics)), IsEmpty()) << saved;
    const Scene& scene = documents[0].scene;
    EXPECT_EQ(conditions_text(scene, scene.roads.at(1).when), "go and x > 1");
    EXPECT_EQ(scene.roads[1].key, "out");
  }
}

}  // namespace
}  // namespace animbus::test
