#include "engine/road_lists.h"

namespace animbus {
namespace {

class RoadListCompiler {
 public:
  RoadListCompiler(Program& program, CodeCompiler& code)
      : program_(program), scene_(*program.scene), code_(code) {}

  RoadList compile(const std::vector<RoadId>& ids) {
    std::vector<Candidate> all;
    const std::int32_t first_part = end_of(program_.exit_parts);
    for (const RoadId id : ids) {
      all.push_back(candidate(id));
      if (all.back().exit_part != 0) program_.exit_parts.push_back(all.back().exit_part);
    }
    std::ranges::stable_sort(all, [&](const Candidate& a, const Candidate& b) {
      return scene_.roads[a.road].priority > scene_.roads[b.road].priority;
    });
    RoadList list{.all = groups_of(all), .work = std::ssize(ids)};
    std::erase_if(all, [&](const Candidate& one) {
      return !scene_.roads[one.road].immediate && one.exit_part == 0;
    });
    list.within_loop = groups_of(all);
    Timetable timetable{.exit_parts = distinct_since(program_.exit_parts, first_part)};
    if (timetable.exit_parts.empty()) return list;
    constexpr std::int32_t kFewExitParts = 16;
    if (timetable.exit_parts.size() > kFewExitParts)
      timetable.due_roads = due_roads(list.within_loop);
    list.work -= timetable.due_roads.size();
    list.timetable = end_of(program_.timetables);
    program_.timetables.push_back(timetable);
    return list;
  }

 private:
  Candidate candidate(RoadId id) {
    const Road& road = scene_.roads[id];
    Candidate result{.road = id,
                     .when = code_.conditions(road.when),
                     .weight = code_.operand(road.weight, kOne),
                     .chance = code_.operand(road.chance, kOne)};
    if (road.from_any && !road.self) {
      result.closed_in_cell = road.to_cell;
      result.closed_in_phase = road.to_phase;
    }
    if (road.to_cell != kNone && !scene_.cells[road.to_cell].required.empty()) {
      result.must_fit = road.to_cell;
    }
    if (road.exit_time) result.exit_part = *road.exit_time % kOne;
    if (road.exit_time > kOne) {
      const Fixed loops = floor_whole(*road.exit_time);
      program_.tests.push_back({kPhaseLoops, kNone, result.when, kFails, {loops, loops}});
      result.when = end_of(program_.tests) - 1;
    }
    return result;
  }

  Range groups_of(const std::vector<Candidate>& sorted) {
    const std::int32_t begin = end_of(program_.groups);
    const Road* previous = nullptr;
    for (const Candidate& one : sorted) {
      const Road& road = scene_.roads[one.road];
      if (previous == nullptr || previous->priority != road.priority) {
        program_.groups.push_back({end_of(program_.candidates)});
      }
      program_.candidates.push_back(one);
      program_.groups.back().end = end_of(program_.candidates);
      program_.widest_pick = std::max(program_.widest_pick, program_.groups.back().size());
      previous = &road;
    }
    return {begin, end_of(program_.groups)};
  }

  Range due_roads(Range list) {
    std::vector<DueRoad>& all = program_.due_roads;
    const std::int32_t begin = end_of(all);
    for (std::int32_t group = list.begin; group < list.end; ++group) {
      for (std::int32_t i = program_.groups[group].begin; i < program_.groups[group].end; ++i) {
        all.push_back({program_.candidates[i].exit_part, i, group});
      }
    }
    std::ranges::stable_sort(all.begin() + begin, all.end(), {}, &DueRoad::exit_part);
    return {begin, end_of(all)};
  }

  Program& program_;
  const Scene& scene_;
  CodeCompiler& code_;
};

}  // namespace

RoadList compile_road_list(const std::vector<RoadId>& roads, Program& program, CodeCompiler& code) {
  return RoadListCompiler(program, code).compile(roads);
}

}  // namespace animbus
