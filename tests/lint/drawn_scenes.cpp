#include "drawn_scenes.h"

#include <fmt/core.h>

#include "run/sim/seeded_chance.h"
#include "support/random_scene.h"

namespace animbus::test {
namespace {

/// Unbounded counters and inputs inside arithmetic, which the search has its own ways to keep
/// finite.
std::string arithmetic_scene(std::uint64_t seed) {
  SeededChance dice(2, seed);
  const auto one_of = [&](std::initializer_list<std::string_view> choices) {
    return choices.begin()[dice.range(std::ssize(choices), {})];
  };
  const auto comparison = [&] {
    const std::string_view left =
        one_of({"n", "n", "m", "n % 3", "m % 2", "cell_loops", "cell_loops % 4", "actors[1].steps",
                "current_speed * 4", "m - current_speed", "floor(integrity / 3)"});
    const std::string_view op = one_of({"<", "<=", "==", "==", "~=", ">=", ">"});
    return fmt::format("{} {} {}", left, op,
                       one_of({"-4", "0", "1", "2", "5", "n", "goal", "actors[1].aim"}));
  };
  const auto effect = [&] {
    return one_of({"n += 1", "n = n + 2", "n -= 3", "m -= 1", "m = m - 2", "m = 3", "n = m",
                   "goal = 4", "actors[1].steps += 2", "current_speed -= 0.25"});
  };
  const auto road = [&](std::string_view to) {
    std::string when = comparison();
    if (dice.range(2, {}) == 0) when += " and " + comparison();
    return fmt::format("{{to: {}, when: '{}', immediate: {}}}", to, when, dice.range(5, {}) == 0);
  };
  std::string text = R"(
vars: {n: 0, m: 2, goal: 1}
actor_vars: {steps: 0, aim: {min: -6, max: 6, input: true, whole: true}}
tickets: {start: {roads: floor}}
depots: {bow: }
stages:
  floor:
    requires: player
    ignitions: a
)";
  text += fmt::format("    on_loop: '{}'\n    roads:\n", effect());
  for (int i = 0; i < 2; ++i) text += fmt::format("      - {}\n", road("bow"));
  text += "    phases:\n";
  for (const auto& [phase, next] : {std::pair("a", "b"), std::pair("b", "a")}) {
    text += fmt::format("      {}:\n        on_loop: '{}'\n", phase, effect());
    text += fmt::format("        roads: {}\n", road(next));
  }
  return text;
}

/// What no search sees all of: deadlines, cooldowns, inputs that add up, and a cast that changes.
class AnalogueWriter {
 public:
  explicit AnalogueWriter(std::uint64_t seed) : dice_(3, seed), with_cast_(one_in(3)) {}

  std::string scene(bool promises) {
    std::string text = R"(
actors: [player, npc]
vars: {heat: {start: 2, min: 0, max: 10}, lead: 0, rival: 0, last: 0, dusk: 7, hot: false, tap: trigger}
actor_vars: {pep: {start: 2, min: 0, max: 4}}
tickets: {start: {roads: s0}}
depots: {bow: }
)";
    if (one_in(5)) text += "endless: true\n";
    if (one_in(5)) text += fmt::format("always: \"{} or {}\"\n", comparison(), "heat < 9");
    text += "stages:\n";
    for (const auto& [stage, next] : {std::pair("s0", "s1"), std::pair("s1", "bow")}) {
      text += fmt::format("  {}:\n    ignitions: p0\n", stage);
      if (with_cast_ && one_in(4)) text += "    requires: [player, npc]\n";
      if (one_in(3))
        text += fmt::format("    {}: {}\n", one_of({"on_enter", "on_update"}), effect());
      text += "    roads:\n      - " + road(next) + "\n";
      if (one_in(2)) text += "      - " + road(one_of({"s0", "s1", "bow"})) + "\n";
      text += "    phases:\n" + phase("p0", "p1");
      text += phase("p1", "p0");
    }
    if (with_cast_ && one_in(3))
      text += "scenarios: {a: {each_loop: {chance: 20%, do: join child}}}\n";
    return promises ? text + all_promises() : text;
  }

 private:
  bool one_in(int n) { return dice_.range(n, {}) == 0; }
  std::string_view one_of(std::initializer_list<std::string_view> choices) {
    return choices.begin()[dice_.range(std::ssize(choices), {})];
  }

  std::string_view comparison() {
    if (with_cast_ && one_in(3)) {
      return one_of({"all(actor.pep >= 3)", "any(actor.pep == 0)", "count(actor.pep > 1) >= 3",
                     "actors[1].pep == 4", "actors[2].pep < 2", "actor_count >= 3",
                     "count(actor.type == 'npc') == 2", "phase_loops >= actor_count"});
    }
    return one_of({"heat >= 8",
                   "heat < 1",
                   "heat == 5",
                   "heat > 5",
                   "heat < 5",
                   "lead >= 4",
                   "lead == 3",
                   "lead <= -3",
                   "lead > rival",
                   "abs(lead - rival) < 2",
                   "time >= dusk",
                   "time < dusk",
                   "time - last >= 3",
                   "time < last + 1.5",
                   "hot",
                   "not hot",
                   "tap",
                   "current_speed > 0.5",
                   "phase_loops >= 2",
                   "cell_loops % 3 == 0",
                   "total_loops < 6",
                   "heat * 2 > lead"});
  }

  std::string condition() {
    std::string text(comparison());
    if (one_in(3)) text += one_of({" and ", " and ", " or "});
    return "\"" + text + (text.ends_with(' ') ? std::string(comparison()) : "") + "\"";
  }

  std::string effect() {
    if (one_in(5)) {
      const std::string guard = one_in(2) ? "when: " + condition() : "chance: 40%";
      return fmt::format("{{{}, do: {}}}", guard, effect());
    }
    if (with_cast_ && one_in(2)) {
      return std::string(
          one_of({"{when: actor_count < 4, do: join npc}", "join child",
                  "{when: actor_count > 1, do: leave 2}", "leave 1", "{each_actor: actor.pep += 1}",
                  "{each_actor: actor.pep -= 2}",
                  "{each_actor: {when: actor.pep > 1, do: [lead += 1, actor.pep = 0]}}",
                  "{each_actor: {chance: 50%, do: actor.pep += 2}}", "\"actors[1].pep += 1\""}));
    }
    return fmt::format(
        "\"{}\"",
        one_of({"heat += current_speed * 3 - 1", "heat -= 2", "heat += 1.5", "heat *= 0.5",
                "heat = min(heat + 3, 7)", "heat += uniform(0, 2)", "lead += 1", "lead -= 1",
                "lead += randint(-1, 2)", "lead = max(lead - 2, rival)", "rival += 1",
                "rival = lead - 1", "last = time", "hot = heat > 6", "hot = true",
                "integrity -= 12", "integrity -= heat"}));
  }

  std::string road(std::string_view to) {
    const std::string when = condition();
    return fmt::format("{{to: {}, when: {}{}}}", to, when,
                       one_of({"", "", "", ", chance: 50%", ", transition: 0.5",
                               ", immediate: true", ", immediate: true, transition: 1"}));
  }

  std::string phase(std::string_view name, std::string_view next) {
    std::string text =
        fmt::format("      {}:\n        play: {}\n", name, one_of({"1", "0.5", "2"}));
    text += "        on_loop:\n";
    for (int i = one_in(2) ? 2 : 1; i > 0; --i) text += "          - " + effect() + "\n";
    return text + "        roads: " + (one_in(3) ? std::string(next) : road(next)) + "\n";
  }

  std::string all_promises() {
    const auto watched = [&] {
      return one_in(3) ? std::string(one_of({"at('s0/p1')", "at('s1')"})) : condition();
    };
    std::string text = "promises:\n";
    for (const std::string_view form : {"never", "after never until", "after eventually",
                                        "after eventually within", "possible"}) {
      text += fmt::format("  p{}:\n", text.size());
      for (const std::string_view key : {"after", "never", "until", "eventually", "possible"}) {
        if (form.find(key) != std::string_view::npos)
          text += fmt::format("    {}: {}\n", key, watched());
      }
      if (form.ends_with("within"))
        text += fmt::format("    within: {}\n", one_of({"1", "2.5", "9"}));
    }
    return text;
  }

  SeededChance dice_;
  bool with_cast_;
};

}  // namespace

std::string scene_for_lint(std::uint64_t seed, bool promises) {
  if (seed % 3 == 2) {
    const std::uint64_t kind = seed / 3 % 4;
    return random_scene(seed, {.finite = seed / 12 % 2 == 0,
                               .promises = promises,
                               .fades = kind != 1,
                               .layers = kind % 2 == 1});
  }
  if (seed % 7 == 6 && !promises) return arithmetic_scene(seed);
  if (seed % 7 % 2 == 1) return AnalogueWriter(seed).scene(promises);
  return random_scene(seed, {.finite = seed % 2 == 0, .promises = promises});
}

}  // namespace animbus::test
