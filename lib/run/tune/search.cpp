#include "run/tune/search.h"

#include <algorithm>
#include <cmath>
#include <numeric>
#include <utility>

#include "base/lists.h"
#include "run/sim/seeded_chance.h"

// The search bisects along each knob; then it shifts one knob and bisects along another; then it
// puts one back and lets the others make up for it. A gap is dropped when the figures at its ends
// show that nothing in it can win. If no point fits with room, it starts again from up to four
// Latin hypercubes. If none fits at all, it looks closely along each knob, and then at a grid of
// the roundest points.

namespace animbus::tuning {
namespace {

// Rounds of bisection that ask for no promise: about 9 values of a knob, and about 130.
constexpr int kGlance = 3;
constexpr int kCloseLook = 7;

/// The roundest first, and of those the nearest.
std::vector<std::size_t> notches_by_roundness(const Knob& knob) {
  std::vector<std::size_t> order(knob.notches.size());
  std::iota(order.begin(), order.end(), 0);
  std::ranges::stable_sort(order, {}, [&](std::size_t notch) {
    return std::pair(knob.notches[notch].oddness, knob.notches[notch].cost);
  });
  return order;
}

/// A grid of as many round values as keep it within `most` points. That may be all there are.
std::vector<Point> round_points(std::span<const Knob> knobs, std::size_t most) {
  std::vector<std::size_t> counts(knobs.size(), 1);
  std::size_t size = 1;
  for (std::size_t before = 0; std::exchange(before, size) != size;) {
    for (std::size_t i = 0; i < knobs.size(); ++i) {
      const std::size_t grown = size / counts[i] * (counts[i] + 1);
      if (counts[i] == knobs[i].notches.size() || grown > most) continue;
      size = grown;
      ++counts[i];
    }
  }
  std::vector<Point> points(size);
  std::size_t stride = 1;
  for (std::size_t i = 0; i < knobs.size(); ++i) {
    const std::vector<std::size_t> notches = notches_by_roundness(knobs[i]);
    for (std::size_t point = 0; point < size; ++point)
      points[point].push_back(notches[point / stride % counts[i]]);
    stride *= counts[i];
  }
  return points;
}

/// The points that differ from `base` in one knob only.
struct Line {
  Point base;
  std::size_t knob = 0;
  /// Rising.
  std::vector<std::size_t> tried;

  Point at(std::size_t notch) const {
    Point point = base;
    point[knob] = notch;
    return point;
  }
};

class Search {
 public:
  Search(std::span<const Knob> knobs, std::uint64_t seed, Race& race)
      : knobs_(knobs), race_(race), chance_(seed, 0) {}

  Point find() {
    Point best = home_of(knobs_);
    race_.enter({&best, 1});
    race_.run(known_points(), best);
    descend(best);
    start_elsewhere(best);
    if (!race_.fits(best)) move_one(best, kCloseLook);
    if (!race_.fits(best)) try_round_points(best);
    if (!race_.fits(best)) {
      race_.give_up();
      race_.run(known_points(), best);
    }
    descend(best);
    return best;
  }

 private:
  std::vector<Point> known_points() const {
    return transformed(race_.trials(), [](const auto& entry) { return entry.first; });
  }

  /// The notches from `first` to before `end` that change little enough to beat `leader`.
  std::vector<std::size_t> affordable(const Line& line, std::size_t first, std::size_t end,
                                      const Point& leader) const {
    const std::vector<Notch>& notches = knobs_[line.knob].notches;
    const double limit =
        race_.cost_limit(leader) - cost_of(knobs_, line.base) + notches[line.base[line.knob]].cost;
    std::vector<std::size_t> found;
    for (std::size_t notch = first; notch < end; ++notch) {
      if (notches[notch].cost < limit) found.push_back(notch);
    }
    return found;
  }

  std::vector<std::size_t> first_notches(const Line& line, const Point& leader) const {
    const Knob& knob = knobs_[line.knob];
    const std::vector<std::size_t> all = affordable(line, 0, knob.notches.size(), leader);
    if (all.empty()) return {};
    return {all.front(), all.back(), knob.home, line.base[line.knob]};
  }

  /// A notch in each gap between those that are tried, if the gap may hold a better point.
  std::vector<std::size_t> next_notches(const Line& line, bool every_gap,
                                        const Point& leader) const {
    const Knob& knob = knobs_[line.knob];
    std::vector<std::size_t> next;
    for (std::size_t i = 1; i < line.tried.size(); ++i) {
      const std::size_t left = line.tried[i - 1];
      const std::size_t right = line.tried[i];
      const std::vector<std::size_t> gap = affordable(line, left + 1, right, leader);
      if (gap.empty()) continue;
      const std::size_t cheapest =
          std::ranges::min(gap, {}, [&](std::size_t notch) { return knob.notches[notch].cost; });
      if (every_gap || race_.may_win_between(line.at(left), line.at(right),
                                             cost_of(knobs_, line.at(cheapest)), leader)) {
        next.push_back(knob.round_middle(gap));
      }
    }
    return next;
  }

  /// Bisects all the lines side by side, for `blind_rounds` whatever their ends promise. Returns
  /// whether there is a new leader.
  bool search_along(std::vector<Line> lines, int blind_rounds, Point& leader) {
    const Point before = leader;
    for (int round = 0; !race_.is_out_of_budget(); ++round) {
      std::vector<Point> points;
      for (Line& line : lines) {
        const std::vector<std::size_t> notches =
            round == 0 ? first_notches(line, leader)
                       : next_notches(line, round <= blind_rounds, leader);
        for (const std::size_t notch : notches) points.push_back(line.at(notch));
        append(line.tried, notches);
        sort_unique(line.tried);
      }
      if (points.empty()) break;
      race_.enter(points);
      race_.run(points, leader);
    }
    return leader != before;
  }

  bool move_one(Point& leader, int blind_rounds = kGlance) {
    std::vector<Line> lines;
    for (std::size_t knob = 0; knob < knobs_.size(); ++knob) lines.push_back({leader, knob});
    return search_along(std::move(lines), blind_rounds, leader);
  }

  /// Where to put a knob, for another to make up for it.
  std::vector<std::size_t> shifts_of(const Knob& knob, std::size_t from) const {
    std::vector<std::size_t> notches = {knob.home};
    for (const double part : {-1.0, -0.25, -0.08, 0.08, 0.25, 1.0})
      notches.push_back(knob.shifted(from, part));
    sort_unique(notches);
    std::erase(notches, from);
    return notches;
  }

  /// A band of rates is a thin sheet among the points, which a move of one knob always leaves.
  bool move_two(Point& leader) {
    std::vector<std::size_t> order(knobs_.size());
    std::iota(order.begin(), order.end(), 0);
    std::ranges::stable_sort(order, std::greater(),
                             [&](std::size_t i) { return knobs_[i].notches[leader[i]].cost; });
    for (const std::size_t shifted : order) {
      std::vector<Line> lines;
      Point base = leader;
      for (const std::size_t notch : shifts_of(knobs_[shifted], leader[shifted])) {
        base[shifted] = notch;
        for (const std::size_t other : order) {
          if (other != shifted) lines.push_back({base, other});
        }
      }
      if (search_along(std::move(lines), 0, leader)) return true;
    }
    return false;
  }

  /// Puts one knob back, and lets all the other changed ones make up for it: they go on as far as
  /// they can, and then come back in turn.
  bool do_without_one(Point& leader) {
    std::vector<std::size_t> changed;
    Point furthest = leader;
    for (std::size_t i = 0; i < knobs_.size(); ++i) {
      if (leader[i] == knobs_[i].home) continue;
      changed.push_back(i);
      furthest[i] = knobs_[i].shifted(leader[i], leader[i] < knobs_[i].home ? -1 : 1);
    }
    // With fewer, that is a move of two.
    if (changed.size() < 3 || !race_.fits(leader)) return false;
    const Point before = leader;
    for (const std::size_t spared : changed) {
      Point rival = furthest;
      rival[spared] = knobs_[spared].home;
      race_.enter({&rival, 1});
      std::vector<std::size_t> others = changed;
      std::erase(others, spared);
      const auto line_along = [&](std::size_t knob) { return Line{rival, knob}; };
      while (search_along(transformed(others, line_along), 0, rival)) {
      }
      race_.run({&rival, 1}, leader);
      if (leader != before) return true;
    }
    return false;
  }

  void descend(Point& leader) {
    while (move_one(leader) || move_two(leader) || do_without_one(leader)) {
    }
  }

  /// A Latin hypercube, on round values.
  std::vector<Point> scattered_points(std::size_t count) {
    std::vector<Point> points(count);
    for (const Knob& knob : knobs_) {
      for (std::size_t i = 0; i < count; ++i) {
        const std::size_t notch = (2 * i + 1) * knob.notches.size() / (2 * count);
        points[i].push_back(knob.shifted(notch, i % 2 == 0 ? -0.03 : 0.03));
        const auto other = SeededChance::below(chance_.next(), static_cast<std::int64_t>(i + 1));
        std::swap(points[i].back(), points[other].back());
      }
    }
    return points;
  }

  void start_elsewhere(Point& best) {
    constexpr std::size_t kStarts = 4;
    constexpr std::size_t kPointsPerKnob = 12;
    for (std::size_t start = 0; start < kStarts && !race_.fits_well(best); ++start) {
      const std::vector<Point> points = scattered_points(kPointsPerKnob * knobs_.size());
      race_.enter(points);
      Point leader;
      race_.run(points, leader);
      if (leader.empty()) continue;
      while (!race_.fits(leader) && (move_one(leader) || move_two(leader))) {
      }
      race_.run({&leader, 1}, best);
    }
  }

  void try_round_points(Point& best) {
    constexpr std::size_t kMostPoints = 1500;
    const std::vector<Point> points = round_points(knobs_, kMostPoints);
    race_.enter(points);
    race_.run(points, best);
  }

  std::span<const Knob> knobs_;
  Race& race_;
  SeededChance chance_;
};

}  // namespace

std::optional<Point> search(std::span<const Knob> knobs, std::uint64_t seed, Race& race) {
  Point best = Search(knobs, seed, race).find();
  if (std::isinf(race.score(best))) return std::nullopt;
  return best;
}

std::uint64_t count_points(std::span<const Knob> knobs, std::uint64_t most) {
  std::uint64_t points = 1;
  for (const Knob& knob : knobs) points = std::min(most, points * knob.notches.size());
  return points;
}

}  // namespace animbus::tuning
