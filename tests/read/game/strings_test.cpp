#include "read/csharp/strings.h"

#include <gmock/gmock.h>

#include <random>

#include "base/text.h"
#include "support/random_scene.h"

namespace animbus::csharp {
namespace {

using ::testing::ElementsAre;
using ::testing::IsEmpty;
using ::testing::UnorderedElementsAre;

/// What the argument of each `Use(...)` may be. An unknown part is `*`, a value that rests on a
/// guess begins with `?`, and a serialised field with `field `. The wholly unknown is left out.
std::vector<std::string> used_in(const std::vector<std::string>& texts) {
  Codebase code(
      texts.size(),
      [&](std::size_t number) { return std::make_shared<const Source>("a.cs", texts[number]); }, 1,
      [](std::size_t, const Script&) { return false; });
  StringFinder finder(code);
  std::vector<std::string> all;
  for (const std::size_t number : code.scripts_with("Use")) {
    const Script& script = code.script(number);
    for (Index at = 0; at < script.size(); ++at) {
      if (script.word(at) != "Use") continue;
      const Strings found = finder.of(script, script.expression_from(at + 2));
      for (const StringValue& value : found.values) {
        if (value.script == nullptr) continue;
        all.push_back((value.is_sure ? "" : "?") + replace_all(value.text, "\x01", "*"));
      }
      for (const SerialisedField& each : found.fields)
        all.push_back("field " + std::string(each.field->name));
    }
  }
  return all;
}

std::vector<std::string> used_in_class(const std::string& members) {
  return used_in({"class A : MonoBehaviour { " + members + " }"});
}

std::vector<std::string> used_in_body(const std::string& statements) {
  return used_in_class("void Update(int n, bool b) { " + statements + " }");
}

TEST(CsharpStrings, LiteralsAreUnescaped) {
  EXPECT_THAT(used_in_body(R"(Use("a\"b\\c\u00e9");)"), ElementsAre("a\"b\\cé"));
  EXPECT_THAT(used_in_body(R"(Use(@"a\""b");)"), ElementsAre("a\\\"b"));
  EXPECT_THAT(used_in_body("Use(nameof(Moves.Jump));"), ElementsAre("Jump"));
}

TEST(CsharpStrings, CommentsAndCharactersHoldNoCode) {
  EXPECT_THAT(used_in_body("// Use(\"a\");\n /* Use(\"b\"); */ Log(\"Use(\\\"c\\\")\");"),
              IsEmpty());
  EXPECT_THAT(used_in_body(R"(var c = '"'; var d = '\''; Log("//"); Use("a");)"), ElementsAre("a"));
  EXPECT_THAT(used_in_body("\n#region Don't\nUse(\"a\");\n#endregion\n"), ElementsAre("a"));
}

TEST(CsharpStrings, PartsAreJoined) {
  EXPECT_THAT(used_in_body(R"(Use("Hit" + n);)"), ElementsAre("Hit*"));
  EXPECT_THAT(used_in_body(R"(Use($"Hit{n}_{(b ? "L" : "R")}");)"),
              UnorderedElementsAre("Hit*_L", "Hit*_R"));
  EXPECT_THAT(used_in_body(R"(Use(string.Format("Hit{0:00}End", n));)"), ElementsAre("Hit*End"));
  EXPECT_THAT(used_in_body(R"(var s = "Hit"; s += n; Use(s);)"), ElementsAre("?Hit*"));
}

TEST(CsharpStrings, EachBranchCounts) {
  EXPECT_THAT(used_in_body(R"(Use(b ? "a" : n > 1 ? "b" : "c");)"),
              UnorderedElementsAre("a", "b", "c"));
  EXPECT_THAT(used_in_body(R"(string s = "a"; Use(name: b ? s : "b");)"),
              UnorderedElementsAre("a", "b"));
  EXPECT_THAT(used_in_body(R"(Use(n switch { 1 => "a", _ => "b" });)"),
              UnorderedElementsAre("a", "b"));
  EXPECT_THAT(used_in_body(R"(foreach (var s in new[] { "a", "b" }) Use(s);)"),
              UnorderedElementsAre("a", "b"));
}

TEST(CsharpStrings, ConstantsAndHashesAreFollowedAcrossScripts) {
  EXPECT_THAT(used_in({R"(static class Ids { const string Name = "Run";
                            public static readonly int Run = Animator.StringToHash(Name); })",
                       R"(class Other { public const string Run = "no"; })",
                       "class A { void F() { Use(Ids.Run); } }"}),
              ElementsAre("Run"));
}

TEST(CsharpStrings, ALocalHidesAField) {
  EXPECT_THAT(used_in_class(R"(const string s = "no"; void F() { string s = "a"; Use(s); }
                               void G() { string s = "no"; })"),
              ElementsAre("a"));
}

TEST(CsharpStrings, ArgumentsGoThroughWrappers) {
  EXPECT_THAT(used_in({"class View { public void Show(float fade, string s) { Use(s); } }",
                       "class Menu { public void Show(float fade, string s) {} }",
                       R"(class A { View view; Menu menu; void F() {
                            view.Show(1, "a"); view.Show(s: "b", fade: 2); menu.Show(1, "no"); } })"}),
              UnorderedElementsAre("a", "b"));
}

TEST(CsharpStrings, ArgumentsGoThroughConstructorsAndOverrides) {
  EXPECT_THAT(used_in({"class State { string flag; public State(string f) { flag = f; } "
                       "void Enter() { Use(flag); } }",
                       "class Idle : State { public Idle(string f) : base(f) {} }",
                       R"(class A { void F() { var s = new Idle("a"); } })"}),
              ElementsAre("a"));
  EXPECT_THAT(used_in({"interface IView { void Show(string s); }",
                       "class View : IView { public void Show(string s) { Use(s); } }",
                       R"(class A { IView view; void F() { view.Show("a"); } })"}),
              ElementsAre("?a"));
}

TEST(CsharpStrings, ResultsAndPropertiesAreFollowed) {
  EXPECT_THAT(used_in_class(R"(string P => "a"; string Q { get { return "b"; } }
                               string M() { return Q; } void F() { Use(P); Use(M()); })"),
              ElementsAre("a", "b"));
}

TEST(CsharpStrings, OnlyExposedFieldsAreSerialised) {
  EXPECT_THAT(used_in_class("public string a; [SerializeField] string b; string c; public static "
                            "string d; void F() { Use(a); Use(b); Use(c); Use(d); }"),
              ElementsAre("field a", "field b"));
}

TEST(CsharpStrings, AWrapperOfAnyStringIsNotSure) {
  std::vector<std::string> texts = {
      "struct Text { public string text; }",
      R"(class A { Text label, state; void F() { label.text = "a"; Use(state.text); } })"};
  EXPECT_THAT(used_in(texts), testing::Contains("a"));
  for (int i = 0; i < 10; ++i) texts.push_back("class B" + std::to_string(i) + " { Text t; }");
  EXPECT_THAT(used_in(texts), testing::Contains("?a"));
}

TEST(CsharpStrings, ValuesThatLeadToEachOtherEnd) {
  EXPECT_THAT(used_in_class(R"(string a = "a", b; void F() { a = b; b = a; Use(b); })"),
              ElementsAre("a"));
}

TEST(CsharpStrings, ANameThatAllScriptsShareIsLookedUpOnce) {
  std::vector<std::string> texts(1000);
  for (std::size_t i = 0; i < texts.size(); ++i) {
    texts[i] = "class A" + std::to_string(i) + R"( { string s = "a"; void Show(string t) {
                       Use(t); } void F() { Show(s); any.Show("no"); any.s = "no"; } })";
  }
  EXPECT_EQ(used_in(texts), std::vector<std::string>(texts.size(), "a"));
}

TEST(CsharpStrings, PatternsFit) {
  EXPECT_TRUE(fits("Hit\x01_\x01", "Hit12_L"));
  EXPECT_FALSE(fits("Hit\x01_L", "Hit1_R"));
  EXPECT_FALSE(
      fits("ab\x01"
           "ba",
           "aba"));
}

TEST(CsharpStrings, BrokenCodeAfterAClassChangesNothing) {
  const std::vector<std::string_view> pieces = {
      "class", "B",  "x", "string", "new", "return", "this",   "base", "(",  ")",
      "{",     "}",  "[", "]",      "<",   ">",      "=",      "=>",   "+",  "+=",
      "?",     ":",  ",", ";",      ".",   "\"",     "$\"",    "@\"",  "'",  "\\",
      "/*",    "\n", "#", "enum",   "Use", "\"x\"",  "Format", "in",   "var"};
  for (std::uint64_t seed = 0; seed < test::seed_count(2000); ++seed) {
    std::mt19937 luck(seed);
    std::string text = R"(class A { const string k = "a"; void F() { Use(k); } } )";
    for (auto left = luck() % 200; left > 0; --left)
      text.append(pieces[luck() % pieces.size()]) += luck() % 4 == 0 ? "" : " ";
    const std::vector<std::string> used = used_in({text});
    ASSERT_FALSE(used.empty()) << text;
    EXPECT_EQ(used.front(), "a") << text;
  }
}

}  // namespace
}  // namespace animbus::csharp
