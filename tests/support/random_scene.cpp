#include "support/random_scene.h"

#include <array>
#include <cstdlib>
#include <initializer_list>
#include <random>

namespace animbus::test {
namespace {

// Each draw is a statement of its own, since compilers order the operands of `+` differently.
class SceneWriter {
 public:
  SceneWriter(std::uint64_t seed, SceneMix mix)
      : random_(seed),
        mix_(mix),
        stages_(1 + below(3)),
        with_cast_(one_in(3)),
        only_watches_(mix.layers && one_in(2)) {}

  std::string scene() {
    std::string text =
        "actors: [player, npc]\n"
        "integrity_per_actor: 3\n"
        "vars:\n"
        "  score: {start: 0, min: 0, max: 4}\n"
        "  mood: {start: 1, min: -2, max: 2}\n"
        "  steps: 0\n"
        "  debt: 0\n"
        "  luck: 0\n"
        "  flag: false\n"
        "  lever: {start: false, input: true}\n"
        "  ping: trigger\n"
        "actor_vars: {pep: {start: 1, min: 0, max: 2}}\n"
        "clips: {walk: 1.5, wave: 0.75}\n"
        "depots: {d0: , d1: }\n"
        "tickets:\n";
    for (int i = 0, count = 1 + below(2); i < count; ++i) {
      text += "  t" + std::to_string(i) + ":\n    roads:\n";
      if (one_in(2)) text += "      - " + road(cell(), false, false) + "\n";
      text += "      - s" + std::to_string(below(stages_)) + "\n";
    }
    if (one_in(5)) text += "from_any: " + road(cell(), true, true) + "\n";
    if (one_in(12)) text += "always: score < 4\n";
    text += "stages:\n";
    for (int i = 0; i < stages_; ++i) text += "  s" + std::to_string(i) + ":\n" + stage();
    if (mix_.fades && one_in(4)) text += "frame: 0.25\n";
    if (mix_.layers) text += "layers:\n  l0:\n" + layer();
    if (mix_.layers && (mix_.loosely_coupled || one_in(2))) text += "  l1:\n" + layer();
    if (mix_.loosely_coupled && one_in(2)) text += "  l2:\n" + layer();
    text += "scenarios:\n  a:\n" + scenario();
    text += "  b:\n" + scenario();
    if (mix_.promises) text += promises();
    return mix_.measures ? text + measures() : text;
  }

 private:
  using Choices = std::initializer_list<const char*>;

  int below(int n) { return static_cast<int>(random_() % n); }
  bool one_in(int n) { return below(n) == 0; }
  std::string any_of(Choices choices) { return choices.begin()[random_() % choices.size()]; }
  std::string cell() {
    return one_in(2) ? any_of({"d0", "d1"}) : "s" + std::to_string(below(stages_));
  }

  /// Each is written in two ways that mean the same.
  std::string any_spelt(std::initializer_list<std::array<const char*, 2>> choices) {
    return choices.begin()[random_() % choices.size()].at(mix_.respelt ? 1 : 0);
  }

  std::string comparison() {
    if (mix_.restful && !one_in(8)) {
      return any_of({"score >= 2", "score == 4", "score > mood", "flag", "not flag", "ping", "ping",
                     mix_.layers ? "at('l0/p0')" : "lever"});
    }
    if (mix_.layers && !only_watches_ && one_in(in_layer_ ? 3 : 12))
      return any_of({"at('l0/p0')", "not at('l0/p0')", "at('s0/p0')", "not at('s0')"});
    if (in_layer_ && one_in(3)) return any_of({"at('s0/p0')", "not at('s0/p0')"});
    if (mix_.fades && one_in(12))
      return any_of({"phase_time >= 1.5", "progress > 0.5", "progress == 0", "sum(actor.pep) < 2"});
    if (one_in(4)) {
      return any_spelt({{"steps >= 3", "not (steps < 3)"},
                        {"steps == 5", "not (steps ~= 5)"},
                        {"steps * 2 >= 8", "8 <= 2 * steps"},
                        {"steps % 3 == 1", "1 == steps % 3"},
                        {"debt < -2", "not (debt >= -2)"},
                        {"luck < 0.25", "0.25 > luck"},
                        {"score < mood", "not (score >= mood)"},
                        {"cell_loops + 1 > 3", "not (1 + cell_loops <= 3)"}});
    }
    if (!mix_.finite && one_in(8))
      return any_of({"time > 4", "time <= 2.5", "total_loops % 2 == 0"});
    if (with_cast_ && one_in(4)) {
      return any_of(
          {"actor_count > 2", "any(actor.pep < 1)", "actors[2].pep >= 1", "join_queue == 0"});
    }
    return any_of({"cell_loops >= 2",
                   "cell_loops >= 4",
                   "phase_loops == 1",
                   "phase_loops >= 3",
                   "total_loops > 5",
                   "score >= 2",
                   "score < 3",
                   "score == 4",
                   "score > mood",
                   "mood < 0",
                   "flag",
                   "not flag",
                   "lever",
                   "not lever",
                   "ping",
                   "current_speed >= 0.5",
                   "current_speed < 0.3",
                   "integrity <= 3",
                   "current_phase == 'p0'",
                   "rc_active"});
  }

  std::string condition() {
    std::string text = comparison();
    if (one_in(3)) {
      text += any_of({" and ", " and ", " or "});
      text += comparison();
    }
    return "\"" + text + "\"";
  }

  /// `count` of them, as a list.
  template <class Make>
  static std::string many(int count, Make make) {
    std::string text = "[" + make();
    while (--count > 0) text += ", " + make();
    return text + "]";
  }

  std::string from_any(int phases) {
    if (!mix_.crowded) return road(phase_among(phases), true, true);
    return many(12 + below(8), [&] { return road(phase_among(phases), true, true); });
  }

  std::string effect(int depth) {
    if (mix_.crowded && depth == 0 && one_in(8))
      return many(26, [&] { return "{chance: 3%, do: " + effect(1) + "}"; });
    if (depth < 2 && one_in(3)) {
      std::string text = one_in(2) ? "{when: " + condition() : "{chance: " + any_of({"0.5", "20%"});
      text += ", do: " + effect(depth + 1);
      if (one_in(3)) text += ", else: " + effect(depth + 1);
      return text + "}";
    }
    if (with_cast_ && one_in(3)) {
      return any_of({"{when: actor_count + join_queue < 3, do: join npc}",
                     "{chance: 0.3, do: leave 1}", "{each_actor: actor.pep -= 1}",
                     "\"actors[1].pep += 1\""});
    }
    if (one_in(4)) {
      return any_spelt({{"steps += 1", "steps = steps + 1"},
                        {"steps += 2", "steps = 2 + steps"},
                        {"steps = 0", "steps = 1 - 1"},
                        {"debt -= 1", "debt = debt - 1"},
                        {"score += 2", "score = 2 + score"},
                        {"integrity -= 2", "integrity = integrity - 2"}});
    }
    if (!mix_.finite && one_in(5)) {
      return any_of({"\"luck = uniform(0, 1)\"", "\"mood += uniform(-0.5, 0.5)\"", "mood *= 0.9",
                     "mood = score / (time + 1)"});
    }
    return any_of({"score += 1", "score += 1", "score = 0", "\"score = randint(0, 3)\"",
                   "mood -= 1", "mood = score - 2", "flag = true", "flag = not flag", "fire ping",
                   "integrity -= 1", "integrity += 1", "current_speed += 0.25",
                   "{chance: 0.1, do: interrupted = true}"});
  }

  std::string road(const std::string& to, bool in_stage, bool from_any) {
    std::string text = "{to: " + to;
    if (from_any && mix_.crowded) {
      text += ", when: " + many(3, [&] { return condition(); });
    } else if (from_any || !one_in(mix_.restful ? 16 : 4)) {
      text += ", when: " + condition();
    }
    const bool rolls = one_in(mix_.restful ? 30 : 4);
    if (rolls) text += ", chance: " + any_of({"0.3", "0.75", "current_speed"});
    if (one_in(5)) text += ", weight: " + any_of({"2", "0.5", "score"});
    if (one_in(5)) text += ", priority: " + any_of({"1", "-1"});
    const bool is_to_phase = mix_.fades && to[0] == 'p';
    if (is_to_phase && one_in(5))
      text += ", offset: " + any_of({"0.5", "0.25", "1 - progress", "1", "progress"});
    if (is_to_phase && one_in(2)) {
      text += fade();
    } else {
      if (one_in(3)) text += ", transition: " + any_of({"0.5", "walk", "[wave, 1]"});
      if (in_stage && one_in(8)) text += ", transition_share: " + any_of({"25%", "1.5"});
    }
    if (one_in(5) && !is_idle()) text += ", do: " + effect(0);
    if (in_stage && one_in(mix_.crowded || mix_.restful ? 2 : 4) && !(rolls && is_spared())) {
      text += any_of({", immediate: true", ", immediate: true", ", immediate: true",
                      ", exit_time: 0.5", ", exit_time: 1.5", ", exit_time: 2"});
    }
    if (from_any && one_in(4)) text += ", self: true";
    if (from_any && is_to_phase && text.find("immediate") == std::string::npos && one_in(2))
      text += ", cuts_fades: true";
    return text + "}";
  }

  std::string fade() {
    std::string text =
        any_of({", fade: 0.25", ", fade: 0.5", ", fade: 1", ", fade: 2.5", ", fade_share: 50%"});
    if (one_in(4) != mix_.crowded) {
      text += ", interrupted_by: " +
              any_of({"source", "target", "[source, target]", "[target, source]"});
    }
    return one_in(5) ? text + ", ordered: true" : text;
  }

  bool is_idle() const { return in_layer_ && only_watches_; }
  /// From what would tie all machines together.
  bool is_spared() { return mix_.loosely_coupled && !one_in(12); }

  std::string hooks(const std::string& indent, bool has_exit = true) {
    std::string text;
    for (const std::string hook : {"on_enter", "on_loop", "on_exit", "on_update"}) {
      if (one_in(mix_.restful ? 9 : 6) && !is_idle() && (has_exit || hook != "on_exit") &&
          !(hook == "on_update" && is_spared()))
        text += indent + hook + ": " + effect(0) + "\n";
    }
    return text;
  }

  std::string layer() {
    in_layer_ = true;
    const int count = 1 + below(mix_.crowded ? 14 : 3);
    std::string text = hooks("    ", false);
    if (!one_in(4)) text += "    ignitions: p0\n";
    if (one_in(3)) text += "    from_any: " + from_any(count) + "\n";
    text += phases(count);
    in_layer_ = false;
    return text;
  }

  std::string phase_among(int count) { return "p" + std::to_string(below(count)); }

  std::string stage() {
    const int count = 1 + below(mix_.crowded ? 14 : 3);
    std::string text = hooks("    ");
    if (with_cast_ && one_in(3))
      text += "    requires: " + any_of({"[player, npc]", "[any, any, any]"}) + "\n";
    if (one_in(2)) text += "    ignitions: p0\n";
    if (one_in(4)) text += "    from_any: " + from_any(count) + "\n";
    text += "    roads:\n";
    for (int i = 1 + below(3); i > 0; --i) text += "      - " + road(cell(), true, false) + "\n";
    return text + phases(count);
  }

  std::string phases(int count) {
    std::string text = "    phases:\n";
    for (int i = 0; i < count; ++i) {
      text += "      p" + std::to_string(i) + ":\n";
      text += "        play: " +
              (mix_.restful ? any_of({"0.05", "0.05", "0.02", "0.000002", "5", "[0.01, 0.1]"})
                            : any_of({"1", "1", "0.5", "2", "walk", "[wave, walk]", "0"})) +
              "\n";
      if (one_in(5)) {
        text += "        speed: " + any_of({"2", "0.5"}) + "\n";
      } else if (mix_.restful && one_in(5)) {
        text += any_of({"        speed: sum(actor.pep) + 1\n", "        speed: 1 + score\n"});
      } else if (mix_.fades && one_in(12)) {
        text += any_of({"        speed: score / 2\n", "        length: 1 + score\n"});
      }
      if (mix_.fades && one_in(20) && !is_idle())
        text += "        on_first_frame: " + effect(0) + "\n";
      if (one_in(5)) text += "        weight: 3\n";
      text += hooks("        ") + "        roads:\n";
      for (int j = below(mix_.crowded ? 7 : 3); j > 0; --j) {
        const bool leaves = mix_.fades && !in_layer_ && one_in(5);
        text += "          - " + road(leaves ? cell() : phase_among(count), true, false) + "\n";
      }
    }
    return text;
  }

  std::string wait_until() { return "{wait_until: " + watched() + "}"; }

  /// Most wait between two turns, and some may spin.
  std::string reacting_timeline() {
    std::string steps = wait_until();
    if (one_in(2))
      steps += mix_.finite ? ", {wait: \"randint(0, 2) / 4\"}" : ", {wait: \"uniform(0, 1)\"}";
    steps += ", {do: " + effect(1) + "}";
    if (one_in(2)) steps += ", " + action(1);
    if (one_in(4)) return "[" + steps + "]";
    steps += ", " + (one_in(6) ? wait_until() : "{wait: 0.75}");
    return "{repeat: " + any_of({"forever", "forever", "3"}) + ", action: [" + steps + "]}";
  }

  std::string action(int depth) {
    if (mix_.reacts && one_in(5)) return wait_until();
    if (depth < 2 && one_in(2)) {
      const std::string first = action(depth + 1);
      const std::string both = "[" + first + ", " + action(depth + 1) + "]";
      if (one_in(3)) return "{group: " + both + "}";
      return one_in(2) ? both : "{repeat: 2, action: " + both + "}";
    }
    if (!mix_.finite && one_in(3)) {
      return any_of({"{wait: \"uniform(0.2, 2)\"}",
                     "{to: {current_speed: 1}, over: 3, ease: in_out}",
                     "{reverse: {by: {mood: 1}, over: 2, ease: in}}"});
    }
    return one_in(2) ? "{do: " + effect(1) + "}"
                     : any_of({"{wait: 0.5}", "{wait: \"randint(1, 2)\"}"});
  }

  std::string restful_scenario() {
    std::string text = "    max_loops: " + any_of({"150", "400"}) + "\n";
    if (!one_in(3)) text += "    max_time: " + any_of({"6", "9.25"}) + "\n";
    if (one_in(4)) text += "    each_loop: " + effect(1) + "\n";
    const std::string stir = effect(1);
    const std::string wait = any_of({"1", "\"randint(1, 40) / 20\"", "\"uniform(0, 2)\""});
    return text + "    timeline: {repeat: forever, action: [{wait: " + wait +
           "}, {do: [fire ping, " + stir + "]}, " + action(1) + "]}\n";
  }

  std::string scenario() {
    if (mix_.restful) return restful_scenario();
    std::string text;
    if (mix_.limited) text += "    max_loops: " + any_of({"6", "12", "25"}) + "\n";
    if (mix_.limited && mix_.loosely_coupled && one_in(2)) {
      text += "    max_time: " + any_of({"1.5", "3", "4.5"}) + "\n";
    } else if (mix_.limited && one_in(4)) {
      text += "    max_time: 9.25\n";
    }
    if (one_in(3))
      text += "    set: " + any_of({"{lever: true}", "{current_speed: 0.5}", "{rc_active: true}"}) +
              "\n";
    if (one_in(5)) text += "    overrides: {walk: wave}\n";
    if (with_cast_ && one_in(3)) text += "    actors: [player, npc, npc]\n";
    if (!one_in(3)) text += "    each_loop: " + effect(0) + "\n";
    if (mix_.reacts) {
      text += "    timeline: " + reacting_timeline() + "\n";
    } else if (one_in(4)) {
      text += "    timeline: {repeat: forever, action: [{wait: 1.5}, " + action(1) + "]}\n";
    } else if (one_in(4)) {
      text += "    timeline: " + action(0) + "\n";
    }
    return text;
  }

  /// Some would fault, and some hold only as a run ends.
  std::string watched() {
    if (one_in(2)) return condition();
    if (one_in(3)) {
      return any_of({"\"not (1 / score > 0.4)\"", "\"actors[3].pep < 1\"", "interrupted",
                     "[flag, 2 / mood < 2]", "integrity == 0"});
    }
    if (mix_.layers && one_in(2)) return any_of({"at('l0/p0')", "at('s0/p0') and not at('l0/p0')"});
    return any_of({"at('s0')", "at('s0/p0')", "not at('s0/p0')", "at('t0')", "at('d0')"});
  }

  std::string promise(const std::string& name, Choices keys, const std::string& more = "") {
    std::string text = "  " + name + ":\n";
    for (const char* key : keys) text += std::string("    ") + key + ": " + watched() + "\n";
    return text + more;
  }

  std::string promises() {
    std::string text = "promises:\n" + promise("plain", {"never"});
    text += one_in(3) ? promise("armed", {"after", "never"})
                      : promise("armed", {"after", "never", "until"});
    text += promise("owed", {"after", "eventually"});
    const std::string within = "    within: " + any_of({"0", "1", "1.5", "4"}) + "\n";
    text += promise("timely", {"after", "eventually"}, within);
    return text + promise("can", {"possible"});
  }

  std::string measures() {
    std::string held = watched();
    if (held.starts_with('[')) held = "flag and 2 / mood < 2";
    const std::string amount =
        !mix_.finite && one_in(2)
            ? any_of(
                  {"luck", "time", "mood * score", "phase_time", "progress", "time - total_loops"})
            : any_of({"score", "mood", "integrity", "min(steps, 4)", "phase_loops", "2 / score",
                      "actors[3].pep", "score - mood", "count(actor.pep < 1)", "7"});
    return "measures:\n  held: " + held + "\n  amount: " + amount + "\n";
  }

  std::mt19937_64 random_;
  SceneMix mix_;
  int stages_;
  bool with_cast_;
  bool only_watches_;
  bool in_layer_ = false;
};

}  // namespace

std::string random_scene(std::uint64_t seed, SceneMix mix) {
  return SceneWriter(seed, mix).scene();
}

std::uint64_t seed_count(std::uint64_t usual) {
  const char* wanted = std::getenv("ANIMBUS_SEEDS");
  return wanted != nullptr ? std::stoull(wanted) : usual;
}

}  // namespace animbus::test
