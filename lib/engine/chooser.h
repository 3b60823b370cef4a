#pragma once

#include <algorithm>
#include <span>
#include <type_traits>
#include <vector>

#include "engine/interpreter.h"
#include "engine/timing.h"

namespace animbus {

/// Chooses roads and ignitions for the machine at hand.
template <class Chance, class World, class Observer>
class Chooser : public Interpreter<Chance, World, Observer> {
  using Base = Interpreter<Chance, World, Observer>;

 public:
  using Base::chance;
  using Base::observer;
  using Base::program;
  using Base::state;
  using Base::world;

  /// The scene has a ticket.
  Chooser(const Program& code, State start, Chance draws, World outside, Observer listener)
      : Base(code, std::move(start), std::forward<Chance>(draws), std::forward<World>(outside),
             std::forward<Observer>(listener)),
        options_(code.widest_pick),
        sums_(code.widest_pick) {}

 protected:
  using Base::holds;
  using Base::spend;
  using Base::value;
  using Base::weight_of;

  const CellCode& cell() const { return program.cells[state.cell]; }
  const PhaseCode& phase() const { return program.phases[state.phase]; }
  Fixed length_of(const Length& length) const {
    return program.length(length, state.actor_count());
  }
  Fixed loop_length() const { return program.is_plain ? length_of(phase().play) : state.length; }
  bool fits(CellId id) const { return cast_fits(state, program.scene->cells[id]); }

  /// `kNone` if no road is open, or after a fault.
  [[gnu::always_inline]] RoadId choose_among(const FlowOp& op, bool on_time) {
    Fixed now = kNoMoment;
    if (op.id != kNone) {
      if (on_time) now = loop_length() - state.left;
      const Range indexed = program.timetables[op.id].due_roads;
      if (!indexed.empty() && op.moment != Moment::loop_end &&
          !std::remove_cvref_t<World>::kGuessesCandidates)
        return choose_among_due(indexed, now);
      if (!spend(indexed.size())) return kNone;
    }
    for (std::int32_t group = op.range.begin; group < op.range.end; ++group) {
      const RoadId road = choose(program.groups[group], now);
      if (road != kNone || state.ended()) return road;
    }
    return kNone;
  }

  /// The same for one of the lists of the fade at hand.
  [[gnu::noinline]] RoadId choose_in_fade(FadeList list, Moment moment, bool on_time) {
    const Fixed now = on_time ? loop_length() - state.left : kNoMoment;
    if (list.whose >= FadeList::Whose::source &&
        !spend(std::ssize(program.candidates_in(list.groups))))
      return kNone;
    for (const Group all :
         std::span(program.groups).subspan(list.groups.begin, list.groups.size())) {
      const Group group = world.candidates(all);
      std::size_t count = 0;
      for (std::int32_t i = group.begin; i < group.end; ++i) {
        Candidate candidate = program.candidates[i];
        if (!is_due_in_fade(candidate, list.whose, moment)) {
          close(candidate, Verdict::not_due);
        } else if (!consider(candidate, now, count)) {
          return kNone;
        }
      }
      const RoadId road = state.ended() ? kNone : pick_road(all, count);
      if (road != kNone || state.ended()) return road;
    }
    return kNone;
  }

  /// `kNone` after a fault.
  PhaseId pick_ignition() {
    const Range all = cell().ignitions;
    const Site site{Site::Kind::ignition, state.cell};
    if (cell().fixed_ignitions) {
      const std::span<const Fixed> sums(&program.ignition_sums[all.begin], all.size());
      return program.ignitions[all.begin + (all.size() > 1 ? chance.pick(sums, site) : 0)].phase;
    }
    std::size_t count = 0;
    for (std::int32_t i = all.begin; i < all.end && !state.ended(); ++i) {
      const Fixed weight = weight_of(program.ignitions[i].weight);
      if (weight != 0) add_option(count, program.ignitions[i].phase, weight);
    }
    if (count == 0) state.end(Ending::no_ignition);
    return state.ended() ? kNone : pick_option(count, site);
  }

 private:
  /// For a look at which no road's exit part is due.
  static constexpr Fixed kNoMoment = -1;

  bool is_due_in_fade(Candidate& candidate, FadeList::Whose whose, Moment moment) const {
    const Scene& scene = *program.scene;
    const Road& road = scene.roads[candidate.road];
    const Fade& fade = state.fade;
    const DueInFade due = due_in_fade(program, candidate, whose, moment, fade.road);
    if (due != DueInFade::by_source) return due == DueInFade::as_ever;
    if (scene.source_clock_is_unknown) {
      candidate.chance = {kNone, kOne / 2};
      return true;
    }
    return fade.source_played != kNone && state.is_on_time &&
           next_due(road, fade.source_length, fade.source_played) == fade.source_played;
  }

  /// The same without going through the roads that are due at other moments.
  [[gnu::noinline]] RoadId choose_among_due(Range indexed, Fixed now) {
    const std::span all(program.due_roads.data() + indexed.begin, indexed.size());
    const auto timed =
        std::ranges::partition_point(all, [](const DueRoad& one) { return one.exit_part == 0; });
    const auto moment_of = [length = loop_length()](const DueRoad& one) {
      return exit_moment(one.exit_part, length);
    };
    const auto first = std::ranges::lower_bound(timed, all.end(), now, {}, moment_of);
    due_.assign(all.begin(), timed);
    due_.insert(due_.end(), first, std::ranges::upper_bound(first, all.end(), now, {}, moment_of));
    std::ranges::sort(due_, {}, &DueRoad::candidate);
    if (!spend(std::ssize(due_))) return kNone;
    for (auto one = due_.begin(); one != due_.end();) {
      const std::int32_t group = one->group;
      world.candidates(program.groups[group]);
      std::size_t count = 0;
      for (; one != due_.end() && one->group == group; ++one) {
        if (!consider(program.candidates[one->candidate], now, count)) return kNone;
      }
      const RoadId road = pick_road(program.groups[group], count);
      if (road != kNone || state.ended()) return road;
    }
    return kNone;
  }

  /// `kNone` if none is open, or after a fault.
  [[gnu::always_inline]] RoadId choose(Group all, Fixed now) {
    const Group group = world.candidates(all);
    std::size_t count = 0;
    for (std::int32_t i = group.begin; i < group.end; ++i) {
      if (!consider(program.candidates[i], now, count)) return kNone;
    }
    return pick_road(all, count);
  }

  /// Adds it to the options if it is open. Returns whether the run goes on.
  [[gnu::always_inline]] bool consider(const Candidate& candidate, Fixed now, std::size_t& count) {
    const Fixed weight = may_take(candidate, now) ? open_weight(candidate) : 0;
    return !state.ended() && (weight == 0 || add_option(count, candidate.road, weight));
  }

  [[gnu::always_inline]] RoadId pick_road(Group all, std::size_t count) {
    const Site site{Site::Kind::road, program.candidates[all.begin].road};
    if constexpr (requires { chance.pick_pooled(site); }) {
      if (const auto index = chance.pick_pooled(site))
        return *index < count ? options_[*index] : kNone;
    }
    return count == 0 ? kNone : pick_option(count, site);
  }

  bool close(const Candidate& candidate, Verdict why, Fixed number = 0) {
    if (!state.ended()) observer.judged(state, candidate.road, why, number);
    return false;
  }

  [[gnu::always_inline]] bool may_take(const Candidate& candidate, Fixed now) {
    if (candidate.is_restricted() && !passes_restrictions(candidate, now)) return false;
    return holds(candidate.when) || close(candidate, Verdict::condition_false);
  }

  bool passes_restrictions(const Candidate& candidate, Fixed now) {
    if (candidate.exit_part != 0 &&
        (now == kNoMoment || now != exit_moment(candidate.exit_part, loop_length()))) {
      return close(candidate, Verdict::not_due);
    }
    if (candidate.is_closed_in(state.cell, state.phase))
      return close(candidate, Verdict::already_there);
    return candidate.must_fit == kNone || fits(candidate.must_fit) ||
           close(candidate, Verdict::cast_does_not_fit);
  }

  /// For a road that the bus may take: 0 if its weight or its chance closes it.
  Fixed open_weight(const Candidate& candidate) {
    const Fixed weight = weight_of(candidate.weight);
    const Fixed p = weight != 0 ? value(candidate.chance) : 0;
    if (state.ended()) return 0;
    if (weight == 0) {
      close(candidate, Verdict::no_weight);
    } else if (p < kOne && !Base::succeeds(p, program.scene->roads[candidate.road].chance)) {
      close(candidate, Verdict::chance_failed, p);
    } else if (!state.ended()) {
      observer.judged(state, candidate.road, Verdict::open, weight);
      return weight;
    }
    return 0;
  }

  bool add_option(std::size_t& count, std::int32_t option, Fixed weight) {
    options_[count] = option;
    sums_[count] = weight + (count > 0 ? sums_[count - 1] : 0);
    return sums_[count++] <= kMaxFixed || state.end(Ending::overflow);
  }

  std::int32_t pick_option(std::size_t count, Site site) {
    return options_[count > 1 ? chance.pick(std::span<const Fixed>(sums_.data(), count), site) : 0];
  }

  /// The open roads or the ignitions of the pick at hand, with the running sums of their weights.
  std::vector<std::int32_t> options_;
  std::vector<Fixed> sums_;
  std::vector<DueRoad> due_;
};

}  // namespace animbus
