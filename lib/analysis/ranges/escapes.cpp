#include "analysis/ranges/escapes.h"

#include <utility>

#include "analysis/ranges/game.h"

namespace animbus {
namespace {

/// One of each band, and for an input that feeds arithmetic its ends and some steps between.
std::vector<Interval> samples_of(const BoxSpace::Content& input, const VariableRole& role,
                                 std::int32_t steps) {
  constexpr Interval kModest = {-1000 * kOne, 1000 * kOne};
  const Fixed unit = role.whole ? kOne : 1;
  const Interval range = input.declared;
  if (role.foreign) return {range};
  const Interval modest = clamped(kModest, range);
  // Nothing is lost with all the integrity that there can be.
  std::vector<Fixed> values = {input.variable == kIntegrity ? kMaxFixed : modest.low};
  if (role.read_exactly || (role.written && input.variable != kIntegrity)) {
    append(values, std::array{modest.high, Fixed{0}, kOne});
    for (std::int32_t i = 1; i < steps; ++i)
      values.push_back(modest.low + (modest.high - modest.low) / steps * i);
  }
  if (input.variable == kIntegrity && role.read) values.push_back(range.low);
  append(values, role.cuts);
  std::vector<Interval> samples;
  for (const Fixed value : values)
    add_once(samples, clamped(point(value + modulo(-value, unit)), range));
  return samples;
}

class EscapeFinder {
 public:
  EscapeFinder(Ranges& ranges, const Usage& usage, Events goal, Cunning cunning, Budget& budget)
      : ranges_(ranges),
        zones_(ranges.zones()),
        goal_(goal),
        cunning_(cunning),
        budget_(budget),
        member_(zones_.size(), kNone) {
    const BoxSpace& space = ranges.space();
    BoxEvaluator& evaluator = ranges.evaluator();
    evaluator.plan = &plan_;
    evaluator.input_samples.clear();
    evaluator.draw_steps = cunning.steps;
    for (Slot slot = 0; slot < std::ssize(space.contents()); ++slot) {
      const BoxSpace::Content& content = space.contents()[slot];
      if (slot >= space.first_input()) {
        evaluator.input_samples.push_back(
            samples_of(content, usage.variables[content.variable], cunning.steps));
      } else if ((content.sum != kNone && content.modulus == 0) ||
                 (content.variable != kNone && !content.is_clock &&
                  content.variable != kCurrentCell && content.variable != kCurrentPhase)) {
        append(ranks_, std::array{Rank{slot, 1}, Rank{slot, -1}});
      }
    }
  }
  EscapeFinder(const EscapeFinder&) = delete;
  EscapeFinder& operator=(const EscapeFinder&) = delete;
  ~EscapeFinder() { ranges_.evaluator().plan = nullptr; }

  std::vector<bool> find(std::vector<bool> known) {
    escapes_ = std::move(known);
    const Digraph graph = ranges_.digraph();
    std::vector<Vertex> next_to_goal;
    for (Vertex id = 0; id < std::ssize(zones_); ++id) {
      if (escapes_[id] || (zones_[id].events & goal_) != 0) next_to_goal.push_back(id);
    }
    // Downstream first, and there the nearest to the goal, so that most zones escape at first try.
    const Components parts = graph.components();
    std::vector<std::vector<Vertex>> members(parts.size());
    for (const Vertex id : graph.reversed().paths_from(next_to_goal).order) {
      if (!escapes_[id]) members[parts.of[id]].push_back(id);
    }
    for (const std::vector<Vertex>& part : members) {
      if (!part.empty() && !budget_.is_spent()) play(part);
    }
    return std::move(escapes_);
  }

 private:
  using Way = Game::Way;

  void play(const std::vector<Vertex>& part) {
    // A way most often differs from doing nothing in one thing only.
    constexpr std::size_t kFewPlans = 10;
    members_ = &part;
    for (Vertex member = 0; member < std::ssize(part); ++member) member_[part[member]] = member;
    Game game(transformed(part, [&](Vertex id) { return &zones_[id].box; }), ranks_, budget_);
    game_ = &game;
    for (const std::size_t most : {part.size() > kFewPlans ? kFewPlans : 0, cunning_.most_plans}) {
      for (Vertex member = 0; member < std::ssize(part) && most > 0; ++member)
        add_ways(member, most);
      game.solve();
    }
    for (Vertex member = 0; member < std::ssize(part); ++member) {
      escapes_[part[member]] = game.is_won(member);
      member_[part[member]] = kNone;
    }
  }

  void add_ways(Vertex member, std::size_t most_plans) {
    plan_.begin();
    do {
      if (budget_.is_spent() || game_->is_won(member)) return;
      if (std::optional<Way> way = way_of_plan((*members_)[member]))
        game_->add(member, std::move(*way));
    } while (plan_.next(most_plans));
  }

  /// The plan is kept to as long as fewer and fewer states come back to the zone.
  std::optional<Way> way_of_plan(Vertex from) {
    constexpr int kMostRepeats = 12;
    Box box = zones_[from].box;
    box.moved.assign(box.slots.size(), point(0));
    Way way;
    std::optional<Way> once;
    for (int repeats = 0; repeats < kMostRepeats; ++repeats) {
      const Events events = ranges_.stepper().step(zones_[from].place, box, goal_, leads_);
      Box come_back;
      if ((events & kEnds & ~goal_) != 0 || budget_.is_spent() || !add_leads(from, way, come_back))
        break;
      if (come_back.empty()) return way;
      if (!once) {
        once = way;
        once->push_back({member_[from], come_back.moved});
        if (repeat_until_it_leaves(from, come_back, *once)) break;
      }
      if (!has_shrunk(box, come_back)) break;
      box = std::move(come_back);
    }
    return once;
  }

  /// Whether the second has lost more than it would by counting up without end.
  static bool has_shrunk(const Box& before, const Box& after) {
    return !std::ranges::equal(before.slots, after.slots, [](Interval a, Interval b) {
      return size_of(a) >= kFarOff || b.high - b.low >= a.high - a.low;
    });
  }

  /// Returns false if one of them leads where nothing can be proved.
  bool add_leads(Vertex from, Way& way, Box& come_back) {
    for (BoxStepper::Lead& lead : leads_) {
      const Vertex to = ranges_.zone_of(lead);
      if (to == kNone) return false;
      const Vertex member = member_[to];
      if (escapes_[to] || (member != kNone && game_->is_won(member))) continue;
      if (member == kNone) return false;
      std::vector<Interval>& moved = lead.box.moved;
      for (std::size_t slot = 0; slot < moved.size(); ++slot) {
        const Interval between = change_from(zones_[from].box.slots[slot], lead.box.slots[slot]);
        moved[slot] = clamped(moved[slot], between);
      }
      const auto same = std::ranges::find(way, member, &Game::Landing::zone);
      if (to == from) {
        merge(come_back, lead.box);
      } else if (same == way.end()) {
        way.push_back({member, std::move(moved)});
      } else {
        std::ranges::transform(same->moved, moved, same->moved.begin(), hull);
      }
    }
    return true;
  }

  /// A step that comes back to its zone only so often can be taken until it does not. Returns
  /// whether it is such a step; its last landing is the way back.
  bool repeat_until_it_leaves(Vertex from, const Box& come_back, Way& way) const {
    std::optional<Fixed> most_times;
    for (const Rank rank : ranks_) {
      const Interval band = rank.of(come_back.slots);
      const Fixed least_step = rank.of(come_back.moved).low;
      if (least_step <= 0 || band.high >= kFarOff) continue;
      const Fixed times = std::min((band.high - band.low) / least_step + 1, kMaxFixed / kOne);
      most_times = std::min(most_times.value_or(times), times);
    }
    if (!most_times) return false;
    const std::vector<Interval>& each_time = come_back.moved;
    way.pop_back();
    const Interval times = {0, *most_times * kOne};
    for (Game::Landing& landing : way) {
      for (std::size_t slot = 0; slot < each_time.size(); ++slot) {
        landing.moved[slot] =
            clamped(sum_of(landing.moved[slot], surviving(Op::multiply, each_time[slot], times)),
                    change_from(zones_[from].box.slots[slot],
                                zones_[(*members_)[landing.zone]].box.slots[slot]));
      }
    }
    return true;
  }

  Ranges& ranges_;
  const std::vector<Ranges::Zone>& zones_;
  Events goal_;
  Cunning cunning_;
  Budget& budget_;
  std::vector<Rank> ranks_;
  Plan plan_;
  std::vector<BoxStepper::Lead> leads_;
  std::vector<bool> escapes_;

  /// For the component at hand: its zones by their numbers in the game, and the other way round.
  Game* game_ = nullptr;
  const std::vector<Vertex>* members_ = nullptr;
  std::vector<Vertex> member_;
};

}  // namespace

std::vector<bool> find_escapes(Ranges& ranges, const Usage& usage, Events goal,
                               std::vector<bool> known, Cunning cunning, Budget& budget) {
  return EscapeFinder(ranges, usage, goal, cunning, budget).find(std::move(known));
}

}  // namespace animbus
