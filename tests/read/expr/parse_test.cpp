#include <gmock/gmock.h>

#include <algorithm>
#include <random>

#include "base/failure.h"
#include "fuzz/oracles.h"
#include "model/print.h"
#include "read/scene/loading.h"
#include "support/scenes.h"

namespace animbus::test {
namespace {

std::string in_block(std::string_view key, std::string_view text) {
  return with_road_key(std::string(key) + ": |\n          " +
                       replace_all(text, "\n", "\n          "));
}

/// The condition as it is printed after parsing.
std::string reprinted(std::string_view condition) {
  const Scene scene = scene_from(in_block("when", condition));
  return conditions_text(scene, scene.roads.at(1).when);
}

std::string value_of(const std::string& expression) {
  const Scene scene =
      scene_from("{vars: {x: 0}, scenarios: {a: {set: {x: '" + expression + "'}}}}");
  return format_fixed(scene.scenarios[0].set.at(0).value);
}

std::string chain_of(std::string_view first, std::string_view link, int links) {
  std::string text(first);
  for (int i = 0; i < links; ++i) text += link;
  return text;
}

TEST(Expression, BindsAsInLua) {
  EXPECT_EQ(reprinted("((go or (locked and (not go))))"), "go or locked and not go");
  EXPECT_EQ(reprinted("(go or locked) and (x + 1) * 2 > x - (1 - x)"),
            "(go or locked) and (x + 1) * 2 > x - (1 - x)");
  EXPECT_EQ(reprinted("(x < 1) == go"), "x < 1 == go");
  EXPECT_EQ(value_of("1 + 2 * 3 - 8 / 4 / 2"), "6");
  EXPECT_EQ(value_of("-1 % 3"), "2");
  EXPECT_EQ(value_of("- -2 / 3"), "0.666667");
  EXPECT_EQ(value_of("clamp(abs(-7), 0, max(1, 5)) + floor(-.5) + min(1e1, 2.)"), "6");
}

TEST(Expression, HasOtherSpellings) {
  EXPECT_EQ(reprinted("!go && x != 1 || True"), "not go and x ~= 1 or true");
  EXPECT_EQ(reprinted("math.abs(animbus.x) > animbus.actors[x + 1].`hp`"),
            "abs(x) > actors[x + 1].hp");
  EXPECT_EQ(reprinted("go --[[ a\nb ]] and -- c\n`is-open`"), "go and `is-open`");
  EXPECT_EQ(reprinted("off"), "false");
  EXPECT_EQ(reprinted(R"(any(actor.type == "\x41\66\u{e9}\\\'"))"),
            R"(any(actor.type == 'ABé\\\''))");
}

TEST(Expression, MayBeAPastedFunction) {
  EXPECT_EQ(reprinted("function(bus) return bus.go; end"), "go");
  EXPECT_EQ(reprinted("function is_ready(b)\n  if b.x > 1 then\n    return true\n  else\n"
                      "    return false\n  end\nend"),
            "x > 1");
}

TEST(Expression, DeclaredNamesWinOverWordsOfTheLanguage) {
  const Scene scene = scene_from(R"(
vars: {count: 0, fire: 0, And: true, math: 1, on: false, Time: 1, größe: 1}
always: [count + math + Time + größe > count(And and And), on]
depots: {d: {on_enter: [fire = 1, fire += 1]}}
)");
  EXPECT_EQ(conditions_text(scene, scene.always),
            "count + math + Time + `größe` > count(And and And) and on");
  EXPECT_EQ(scene.cells[0].hooks.on_enter.at(1).kind, Effect::Kind::add);
}

TEST(Expression, ErrorsPointAtTheirCause) {
  const std::vector<Fault> faults = {
      {"x", "type-mismatch x", "`x > 0`"},
      {"go + 1 > 0", "type-mismatch go", "must be a number"},
      {"x == 'a'", "type-mismatch x == 'a'", "cannot be compared"},
      {"current_phase < 'p'", "type-mismatch current_phase", "only be compared"},
      {"not x > 1", "type-mismatch x", "binds"},
      {"0 < x < 2", "type-mismatch 0 < x", "chain"},
      {"any(1)", "type-mismatch 1", "argument of `any`"},
      {"current_phase ~= 'q'", "unknown-name 'q'", "no phase"},
      {"'p' == current_cell", "unknown-name 'p'", "`current_phase`"},
      {"hp > 0", "unknown-name hp", "each actor"},
      {"flor(x) > 0", "unknown-name flor", "`floor`?"},
      {"actor.hp > 0", "bad-value actor.hp", "no actor at hand"},
      {"uniform(0, 1) > x", "bad-value uniform(0, 1)", "`chance`"},
      {"x > 1e13", "bad-value 1e13", "too large"},
      {"min(x) > 0", "syntax min(x)", "2 arguments"},
      {"x > 0x10", "syntax 0x10", "decimal"},
      {"x => 1", "syntax =>", "`>=`"},
      {"x ^ 2 > 1", "syntax ^", "operators are"},
      {"go and or", "syntax or", "a value"},
      {"current_phase == 'p", "syntax 'p", "never closed"},
      {"current_phase == '\\q'", "syntax \\", "escape"},
      {"function(b) local a = 1 return a end", "syntax local", "its body is"},
  };
  for (const Fault& fault : faults) expect_one_finding(in_block("when", fault.text), fault);
}

TEST(Effect, HasEachForm) {
  const Scene scene = scene_from(with_road_key(
      R"y(do: [x *= 2, locked = no, fire go, join big-dog, "join 'a b'", leave x + 1, "actors[randint(1, 2)].hp -= 1"])y"));
  std::vector<std::string> parts;
  for (const Effect& effect : scene.roads.at(1).effects) {
    parts.push_back((effect.target == kNone ? "" : expr_text(scene, effect.target)) + "|" +
                    (effect.value == kNone ? "" : expr_text(scene, effect.value)));
  }
  EXPECT_THAT(parts, testing::ElementsAre("x|2", "locked|false", "go|", "|'big-dog'", "|'a b'",
                                          "|x + 1", "actors[randint(1, 2)].hp|1"));
}

TEST(Effect, ErrorsPointAtTheirCause) {
  const std::vector<Fault> faults = {
      {"time = 1", "bad-value time", "cannot be written"},
      {"rc_active = true", "bad-value rc_active", "`set`"},
      {"actors[1].type = 'a'", "bad-value actors[1].type", "cannot be written"},
      {"locked += 1", "type-mismatch locked", "`+=`"},
      {"x = go", "type-mismatch go", "a value for `x`"},
      {"fire locked", "type-mismatch locked", "trigger"},
      {"leave randint(1, 2)", "bad-value randint(1, 2)", "cannot be used"},
      {"missing = yes", "unknown-name missing", "`vars`"},
      {"x = 1; x = 2", "syntax ;", "list"},
      {"x /= 2", "syntax x /= 2", "not an effect"},
      {"join", "syntax join", "type"},
  };
  for (const Fault& fault : faults) expect_one_finding(with_road_key("do: " + fault.text), fault);
}

TEST(Expression, NestsUpToItsLimit) {
  const auto nested = [](int depth) {
    return chain_of("", "(", depth) + chain_of("go", ")", depth);
  };
  EXPECT_EQ(reprinted(nested(100)), "go");
  EXPECT_THROW(reprinted(nested(101)), Failure);
  EXPECT_THROW(reprinted(chain_of("", "not ", 101) + "go"), Failure);
  EXPECT_THROW(value_of(chain_of("1", " * 1", kMaxExprHeight)), Failure);
}

TEST(Expression, LongChainsKeepTheirMeaning) {
  const std::string either = chain_of("go", " or locked or x > 1", kMaxExprHeight);
  EXPECT_EQ(reprinted(either), either);
  EXPECT_EQ(value_of(chain_of("1", " - 2 + 7 - 1", kMaxExprHeight)), "4001");
}

TEST(Expression, AnyTokensAreAnErrorOrPrintAsTheyMean) {
  const std::vector<std::string_view> values =
      split("x|1|.5|-|(|)|actors[1].hp|min(x, 2)|count(go)|`odd ``name`|flag|'a'|not", '|');
  const std::vector<std::string_view> signs = split("+|-|*|/|%|+ (|) -|<|==|and|or", '|');
  std::mt19937 random(1);
  for (int round = 0; round < 2000; ++round) {
    std::string text = round % 2 == 0 ? "x = " : "flag = ";
    for (int i = round % 5; i >= 0; --i) {
      text.append(values[random() % values.size()]).append(" ");
      if (i > 0) text.append(signs[random() % signs.size()]).append(" ");
    }
    ASSERT_NO_THROW(check_any_effect(text)) << text;
  }
}

}  // namespace
}  // namespace animbus::test
