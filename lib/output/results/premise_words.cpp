#include "output/results/premise_words.h"

#include <fmt/core.h>

#include "base/text.h"
#include "output/results/table.h"
#include "output/results/wording.h"

namespace animbus {
namespace {

std::string some_inputs(const std::vector<std::string>& names,
                        std::string (*quote)(std::string_view) = ticked) {
  constexpr std::size_t kMostInputsNamed = 5;
  return join_some(transformed(names, quote), kMostInputsNamed);
}

/// `solve` would refuse the flag.
std::string_view offered_flag(const Premises& premises) {
  return premises.is_solved ? "sim --random-player" : "--random-player";
}

std::string player_text(const Premises::Player& player) {
  const auto names = transformed(player.inputs, [](const auto& input) { return input.first; });
  std::string text = names.empty() ? "the random player has nothing to drive: the scene reads no "
                                     "trigger or `input: true` variable that is not already driven"
                                   : "a random player drives " + some_inputs(names);
  if (player.default_time) {
    text += fmt::format("; runs stop at {} s unless you give `--max-time`",
                        number_text(*player.default_time));
  }
  return text;
}

}  // namespace

std::string undriven_text(const Premises& premises) {
  if (premises.undriven.empty()) return "";
  return fmt::format("nothing drives this scene: try `{}`, or use `--set` or a scenario for {}",
                     offered_flag(premises), some_inputs(premises.undriven));
}

std::vector<std::string> premise_notes(const Premises& premises) {
  std::vector<std::string> notes;
  if (premises.player) notes.push_back(player_text(*premises.player));
  append(notes, premises.remarks);
  return notes;
}

std::vector<std::string> all_premise_notes(const Premises& premises) {
  std::vector<std::string> notes = premise_notes(premises);
  if (!premises.undriven.empty()) notes.insert(notes.begin(), undriven_text(premises));
  return notes;
}

std::string undriven_opening(const Premises& premises, Style style) {
  if (premises.undriven.empty()) return "";
  return fmt::format("{} Try {} to see it move,\nor use --set or a scenario for {}.\n\n",
                     style.yellow("Nothing drives this scene."), style.cyan(offered_flag(premises)),
                     printable(some_inputs(premises.undriven)));
}

std::string undriven_opening_in_markdown(const Premises& premises) {
  if (premises.undriven.empty()) return "";
  return fmt::format(
      "**Nothing drives this scene.** Try `{}` to see it move, or use `--set` or a "
      "scenario for {}.\n\n",
      offered_flag(premises), some_inputs(premises.undriven, markdown_code));
}

std::string premise_paragraphs(const Premises& premises) {
  std::string text;
  for (const std::string& note : premise_notes(premises))
    text += "\n  note: " + printable(note) + "\n";
  return text;
}

}  // namespace animbus
