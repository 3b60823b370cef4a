#include "lint/rules/dead_road_reasons.h"

#include <fmt/core.h>

#include "lint/closure.h"
#include "lint/rules/lost_exit_time.h"
#include "lint/rules/rivals.h"
#include "lint/words.h"
#include "model/print.h"

namespace animbus {
namespace {

constexpr std::size_t kMostRivalNotes = 4;

/// Finds the plainest true thing to say about one dead road.
class ReasonFinder {
 public:
  ReasonFinder(Analysis& analysis, RoadId id, const Box& looks)
      : analysis_(analysis),
        scene_(analysis.scene),
        ranges_(analysis.ranges_for(id)),
        id_(id),
        road_(scene_.roads[id]),
        looks_(looks) {}

  DeadRoadReason find() {
    const Box anywhere = ranges_.space().anywhere();
    if (const auto closure = find_closure(scene_, ranges_, anywhere, id_)) {
      return closed_everywhere(*closure, anywhere);
    }
    ways_in_ = entrances_that_always_miss(analysis_, id_);
    if (!ways_in_.empty() && road_.exit_time > kOne)
      return missed("its one exit time always passes during a fade");
    rivals_.emplace(analysis_, id_);
    if (looks_.empty()) return never_looked_at();
    if (const auto closure = find_closure(scene_, ranges_, looks_, id_))
      return closed_here(*closure);
    if (leads_only_to_itself()) {
      return {looker_ + " is always there already when it looks", advice(&Origin::to_restart)};
    }
    const Box open = ranges_.evaluator().split(looks_, road_.when).yes;
    if (const std::vector<RoadId> winners = rivals_->winners(open); !winners.empty())
      return beaten_by(winners);
    const std::vector<RoadId> earlier = rivals_->earlier(open);
    if (!analysis_.proved_by_search(id_))
      return ranges_.stepper().was_always_false(id_) ? always_false() : in_general(earlier);
    if (analysis_.seen().verdicts[id_] < Sightings::bit(Verdict::condition_false)) {
      return earlier.empty() ? never_looked_at() : beaten_by(earlier);
    }
    DeadRoadReason reason = as_the_search_saw();
    if (reason.notes.empty() && !earlier.empty()) {
      reason.notes = pointing_at_rivals(earlier);
      reason.help = "narrow what comes first, or else " + reason.help;
    }
    return reason;
  }

 private:
  std::string advice(std::string_view Origin::*which) const {
    return std::string(scene_.origin->*which);
  }

  Note pointing_at(RoadId id, std::string_view remark) const {
    return {fmt::format("{} {}", road_words(scene_, id), remark), scene_.roads[id].span};
  }

  /// "`x > 1` never holds".
  std::string clause_for(const Closure& closure, std::string_view where) const {
    if (closure.kind == Closure::Kind::weight)
      return fmt::format("its `weight` is always 0{}", where);
    if (closure.kind == Closure::Kind::chance)
      return fmt::format("its `chance` is always 0{}", where);
    const std::string part = condition_words(scene_, {closure.culprit});
    if (closure.kind == Closure::Kind::condition)
      return fmt::format("{} never holds{}", part, where);
    return fmt::format("{} and {} never hold together{}", condition_words(scene_, closure.against),
                       part, where);
  }

  DeadRoadReason closed_everywhere(const Closure& closure, const Box& anywhere) const {
    DeadRoadReason reason = {clause_for(closure, ""), advice(&Origin::to_correct)};
    if (closure.kind == Closure::Kind::contradiction) return reason;
    if (closure.kind != Closure::Kind::condition) reason.help = "raise it, or delete the road";
    if (closure.culprit != kNone && scene_.exprs[closure.culprit].written != kNone) {
      reason.help = "give its params other values in a scenario's `set`, or delete the road";
    }
    if (compares_integrity_with_its_max(closure.culprit)) {
      reason.clause += ", as `integrity` never passes `integrity_max`";
      return reason;
    }
    for (const VarId id : variables_in(scene_, {closure.culprit})) {
      const Variable& variable = variable_at(scene_, id);
      const VariableRole& role = analysis_.usage.variables[id];
      if (id >= kBuiltinCount && !role.input && !role.written) {
        const std::string start = value_text(scene_, variable.type, variable.start);
        reason.clause += fmt::format(", as nothing writes {}", ticked(variable.name));
        reason.notes.push_back(
            {fmt::format("{} stays {}", ticked(variable.name), start), variable.span});
        reason.help = fmt::format(
            "if the game writes it, say so: `{}: {{start: {}, input: true}}`; else add the effect",
            variable.name, start);
        return reason;
      }
      if (id == kIntegrity || id == kInterrupted) {
        reason.clause += id == kIntegrity ? ", as the bus crashes the moment that `integrity` is 0"
                                          : ", as a run ends the moment that it is interrupted";
        reason.help = id == kIntegrity ? "leave while some integrity is left, or delete the road"
                                       : "use a variable of your own, or delete the road";
        if (id == kInterrupted || is_below_integrity(closure.culprit)) return reason;
        reason = {clause_for(closure, ""), "correct the condition, or delete the road"};
      }
      if (id >= kBuiltinCount && variable.type == Type::number && !scene_.origin->has_only_phases) {
        reason.notes.push_back({ticked(variable.name) + " gets its range here", variable.span});
      }
    }
    const std::string values = describe_values(scene_, ranges_, anywhere, closure.culprit);
    if (!values.empty()) reason.clause += ", as " + values;
    return reason;
  }

  bool compares_integrity_with_its_max(ExprId condition) const {
    if (condition == kNone || !is_comparison(scene_.exprs[condition].op)) return false;
    const VarId a = variable_named(scene_, scene_.exprs[scene_.exprs[condition].a]);
    const VarId b = variable_named(scene_, scene_.exprs[scene_.exprs[condition].b]);
    return (a == kIntegrity && b == kIntegrityMax) || (a == kIntegrityMax && b == kIntegrity);
  }

  bool is_below_integrity(ExprId condition) const {
    Box crashed = ranges_.space().anywhere();
    ranges_.space().set(crashed, kIntegrity, point(0));
    return !ranges_.evaluator().split(crashed, condition).yes.empty();
  }

  DeadRoadReason closed_here(const Closure& closure) {
    DeadRoadReason reason = {clause_for(closure, " here"),
                             "correct the condition, or delete the road"};
    const std::string values = describe_values(scene_, ranges_, looks_, closure.culprit);
    if (!values.empty()) reason.clause += ", as " + values;
    blame_others({closure.culprit}, reason);
    return reason;
  }

  /// Points at the roads that keep a count from getting far enough, or else at a write.
  void blame_others(const Conditions& parts, DeadRoadReason& reason) const {
    const std::vector<VarId> own = variables_in(scene_, parts);
    const BoxSpace& space = ranges_.space();
    Box later = looks_;
    bool counts = false;
    for (const VarId id : own) {
      const Effect* write = analysis_.usage.variables[id].first_write;
      const bool steps = write != nullptr && write->kind != Effect::Kind::assign;
      if (steps) space.set(later, id, space.declared(id));
      if (id >= kCellLoops && id <= kTime)
        space.set(later, id, {space.get(later, id).low, kMaxFixed});
      counts |= steps || (id >= kCellLoops && id <= kTime);
      if (write != nullptr && !steps && reason.notes.size() < kMostRivalNotes) {
        reason.notes.push_back(
            {ticked(variable_at(scene_, id).name) + " is written here", write->span});
      }
    }
    if (!counts || ranges_.evaluator().split(later, parts).yes.empty()) return;
    for (const RoadId id : rivals_->early_leavers(own)) {
      if (reason.notes.size() == kMostRivalNotes) break;
      reason.notes.push_back(pointing_at(id, "takes " + looker_ + " away first"));
      reason.help =
          "let this road open sooner, or give the other a `chance` or a stricter condition";
    }
  }

  DeadRoadReason missed(std::string clause) const {
    DeadRoadReason reason = {std::move(clause),
                             "shorten the fade or the offset, or give this a later exit time"};
    for (std::size_t i = 0; i < std::min(ways_in_.size(), kMostRivalNotes); ++i) {
      const Road& way_in = scene_.roads[ways_in_[i]];
      reason.notes.push_back(pointing_at(
          ways_in_[i], way_in.offset == kNone ? "fades in for longer" : "gets past that moment"));
    }
    return reason;
  }

  DeadRoadReason never_looked_at() {
    if (!ways_in_.empty()) {
      return missed("its exit time is lost to a fade or an offset, and " + looker_ +
                    " has left before it comes again");
    }
    const std::vector<RoadId> immediate = rivals_->immediate();
    if (!immediate.empty()) return beaten_by(immediate);
    return {"the run always ends before " + looker_ + " looks at it",
            "look at the effects that run here and at `always`, or delete the road"};
  }

  DeadRoadReason beaten_by(const std::vector<RoadId>& rivals) const {
    const Road& first = scene_.roads[rivals.front()];
    const bool same_list = first.from_cell == road_.from_cell &&
                           first.from_phase == road_.from_phase && first.from_any == road_.from_any;
    std::string winner = road_words(scene_, rivals.front());
    if (winner == road_words(scene_, id_)) winner = "another to the same place";
    const bool sooner = (first.immediate && !road_.immediate) ||
                        (first.exit_time && first.exit_time != road_.exit_time);
    DeadRoadReason reason = {rivals.size() == 1 ? winner + " always comes first"
                                                : "whenever it is open, another comes first",
                             sooner      ? advice(&Origin::to_delay_a_rival)
                             : same_list ? advice(&Origin::to_outrank_a_rival)
                                         : advice(&Origin::to_narrow_an_earlier_list)};
    reason.notes = pointing_at_rivals(rivals);
    reason.winners = rivals;
    return reason;
  }

  std::vector<Note> pointing_at_rivals(const std::vector<RoadId>& rivals) const {
    std::vector<Note> notes;
    for (std::size_t i = 0; i < std::min(rivals.size(), kMostRivalNotes); ++i) {
      const std::string when = condition_words(scene_, scene_.roads[rivals[i]].when);
      notes.push_back(pointing_at(rivals[i], when.empty() ? "comes first, and has no condition"
                                                          : "comes first when " + when));
    }
    return notes;
  }

  /// Where the proof shows no single reason.
  DeadRoadReason in_general(const std::vector<RoadId>& earlier) const {
    return {"wherever " + looker_ + " looks at it, it is closed or another comes first",
            "correct its conditions, or delete it", pointing_at_rivals(earlier)};
  }

  DeadRoadReason always_false() const {
    return {fmt::format("{} is false whenever {} looks at it", condition_words(scene_, road_.when),
                        looker_),
            advice(&Origin::to_correct)};
  }

  DeadRoadReason as_the_search_saw() {
    if (analysis_.seen().verdicts[id_] >= Sightings::bit(Verdict::no_weight)) {
      return {"whenever its conditions hold, its `weight` or `chance` is 0",
              "raise it, or delete the road"};
    }
    const Conditions parts = conjuncts(scene_, road_.when);
    DeadRoadReason reason = always_false();
    // A later part is tested only where the earlier ones hold.
    const auto failing = std::ranges::find_if(parts, [&](ExprId part) {
      const Expr& node = scene_.exprs[part];
      return node.op == Op::logical_not ? analysis_.seen().truths[node.a] == Sightings::kSeenTrue
                                        : analysis_.seen().truths[part] == Sightings::kSeenFalse;
    });
    if (failing == parts.begin() && failing != parts.end()) {
      reason.clause = clause_for({Closure::Kind::condition, *failing}, " here");
    } else if (failing != parts.end()) {
      reason.clause =
          clause_for({Closure::Kind::contradiction, *failing, {parts.begin(), failing}}, " here");
    }
    if (failing == parts.begin() || parts.size() == 1) blame_others(parts, reason);
    return reason;
  }

  bool leads_only_to_itself() const {
    if (!road_.from_any || road_.self) return false;
    const Reach& possible = analysis_.possible();
    if (road_.to_phase != kNone) {
      const std::vector<PhaseId>& phases = scene_.cells[road_.from_cell].phases;
      return std::ranges::none_of(
          phases, [&](PhaseId id) { return id != road_.to_phase && possible.phases[id]; });
    }
    const std::vector<CellId> stages = cells_of_kind(scene_, CellKind::stage);
    return std::ranges::none_of(
        stages, [&](CellId id) { return id != road_.to_cell && possible.cells[id]; });
  }

  /// All the roads into its phase, if each misses its first moment.
  std::vector<RoadId> ways_in_;
  Analysis& analysis_;
  const Scene& scene_;
  Ranges& ranges_;
  RoadId id_;
  const Road& road_;
  const Box& looks_;
  const std::string looker_ = machine_words(scene_, road_.from_cell);
  std::optional<Rivals> rivals_;
};

}  // namespace

DeadRoadReason why_dead(Analysis& analysis, RoadId road, const Box& looks) {
  return ReasonFinder(analysis, road, looks).find();
}

}  // namespace animbus
