#include <fmt/core.h>

#include "lint/closure.h"
#include "lint/gaps.h"
#include "lint/rules/checks.h"
#include "lint/search/shortcuts.h"
#include "lint/story.h"
#include "lint/words.h"

namespace animbus {

void check_always(Analysis& analysis, Findings& findings) {
  // Which condition an incident breaks shows only when it is played.
  constexpr std::size_t kMostPlayed = 24;
  const Scene& scene = analysis.scene;
  Conditions reported;
  for (StateGraph& search : analysis.searches()) {
    const std::vector<StateGraph::Incident> all = search.incidents(kBrokenAlways);
    for (std::size_t i = 0; i < all.size(); i += all.size() / kMostPlayed + 1) {
      if (reported.size() == scene.always.size()) return;
      Witness witness = search.witness(search.route_to(all[i]));
      if (!witness.holds || contains(reported, witness.broken)) continue;
      const Witness shorter = search.witness(shortcut_to(search, all[i], analysis.renew_budget(4)));
      if (shorter.broken == witness.broken) witness = shorter;
      reported.push_back(witness.broken);
      // Every machine's look tests it, so another may have come first.
      if (findings.has(kAlwaysBroken, scene.exprs[witness.broken].span)) continue;
      const std::string values =
          final_values(scene, witness, variables_in(scene, {witness.broken}));
      findings
          .add(kAlwaysBroken, scene.exprs[witness.broken],
               fmt::format("{} can be false in {}{}, and then the run ends in a fault",
                           condition_words(scene, {witness.broken}),
                           witness.end.phase != kNone ? phase_words(scene, witness.end.phase)
                                                      : cell_words(scene, witness.end.cell),
                           values.empty() ? "" : ", as " + values),
               "close the way that leads there, or correct the condition")
          .notes = tell(scene, analysis.usage, witness, way_in_heading(search), {witness.broken});
    }
  }
  if (reported.empty() && analysis.has_witnessed(kBrokenAlways))
    analysis.note_doubt(kAlwaysBroken, {}, std::string(kNoReplay));
}

}  // namespace animbus
