#include "engine/program.h"

#include <algorithm>

#include "engine/code_compiler.h"

namespace animbus {
namespace {

template <class T>
std::int32_t end_of(const std::vector<T>& pool) {
  return static_cast<std::int32_t>(pool.size());
}

/// Sorts and thins what was added to `pool` since `begin`.
template <class T>
Range distinct_since(std::vector<T>& pool, std::int32_t begin) {
  std::sort(pool.begin() + begin, pool.end());
  pool.erase(std::unique(pool.begin() + begin, pool.end()), pool.end());
  return {begin, end_of(pool)};
}

class ProgramCompiler {
 public:
  explicit ProgramCompiler(Program& program)
      : program_(program), scene_(*program.scene), scenario_(*program.scenario), code_(program) {
    for (const Clip& clip : scene_.clips) clip_lengths_.push_back(clip.length);
    for (const Override& change : scenario_.overrides) {
      clip_lengths_[change.from] = scene_.clips[change.to].length;
    }
  }

  void compile() {
    for (const Variable& of : scene_.variables) program_.ranges.push_back({of.min, of.max});
    for (const Variable& of : scene_.actor_variables) {
      program_.actor_ranges.push_back({of.min, of.max});
    }
    program_.always = code_.conditions(scene_.always);
    program_.from_any = roads(scene_.from_any);
    add_scenario();
    program_.roads.reserve(scene_.roads.size());
    program_.phases.reserve(scene_.phases.size());
    for (const Road& road : scene_.roads) add_road(road);
    for (const Cell& cell : scene_.cells) add_cell(cell);
    for (const Phase& phase : scene_.phases) add_phase(phase);
  }

 private:
  void add_scenario() {
    Limits& limits = program_.limits;
    limits.max_time = scenario_.max_time.value_or(kNever);
    if (scenario_.max_loops) {
      limits.max_loops = *scenario_.max_loops * kOne;
    } else if (!scenario_.max_time) {
      limits.max_loops = Limits::kDefaultLoops;
    }
    for (const Cell& cell : scene_.cells) program_.tickets.end += cell.kind == CellKind::ticket;
    if (scenario_.ticket != kNone) program_.tickets = {scenario_.ticket, scenario_.ticket + 1};
    program_.each_loop = code_.effects(scenario_.each_loop);
    if (scenario_.timeline) {
      program_.timeline = compile_timeline(
          *scenario_.timeline, [&](const Effects& effects) { return code_.effects(effects); });
    }
  }

  void add_road(const Road& road) {
    const std::int32_t first_trigger = end_of(program_.triggers);
    for (const ExprId part : road.when) add_triggers(part);
    program_.roads.push_back({.to_cell = road.to_cell,
                              .to_phase = road.to_phase,
                              .triggers = distinct_since(program_.triggers, first_trigger),
                              .effects = code_.effects(road.effects),
                              .transition = length(road.transition, kOne),
                              .transition_share = road.transition_share});
  }

  void add_triggers(ExprId id) {
    if (id == kNone) return;
    const Expr& expr = scene_.exprs[id];
    if (expr.op == Op::variable && scene_.variables[expr.value].trigger) {
      program_.triggers.push_back(static_cast<VarId>(expr.value));
    }
    for (const ExprId operand : {expr.a, expr.b, expr.c}) add_triggers(operand);
  }

  void add_cell(const Cell& cell) {
    CellCode code{.kind = cell.kind,
                  .symbol = cell.symbol,
                  .has_requires = !cell.required.empty(),
                  .fixed_ignitions = true,
                  .hooks = hooks(cell.hooks),
                  .roads = roads(cell.roads),
                  .from_any = roads(cell.from_any)};
    code.ignitions.begin = end_of(program_.ignitions);
    Fixed sum = 0;
    for (const PhaseId phase : cell.ignitions) {
      const Operand weight = code_.operand(scene_.phases[phase].weight, kOne);
      code.fixed_ignitions &= weight.constant > 0 && in_bounds(sum + weight.constant);
      if (code.fixed_ignitions) sum += weight.constant;
      program_.ignitions.push_back({phase, weight});
      program_.ignition_sums.push_back(sum);
    }
    code.ignitions.end = end_of(program_.ignitions);
    if (!code.fixed_ignitions) widen_pick(code.ignitions);
    program_.cells.push_back(code);
  }

  void add_phase(const Phase& phase) {
    const Cell& stage = scene_.cells[phase.stage];
    const CellCode& stage_code = program_.cells[phase.stage];
    PhaseCode code{.symbol = phase.symbol,
                   .hooks = hooks(phase.hooks),
                   .roads = roads(phase.roads),
                   .play = length(phase.play, phase.speed)};
    code.looks_at_once = program_.always != kHolds || !code.hooks.on_update.empty() ||
                         !stage_code.hooks.on_update.empty();
    for (const Roads& list :
         {program_.from_any, stage_code.roads, stage_code.from_any, code.roads}) {
      code.has_exit_parts |= !list.exit_parts.empty();
      code.looks_at_once |= !list.at[kImmediateLook].empty();
      // These are paid for as they are looked at.
      code.work -= list.due_roads.size();
    }
    code.work += std::ssize(scene_.from_any) + std::ssize(stage.roads) +
                 std::ssize(stage.from_any) + std::ssize(phase.roads);
    program_.phases.push_back(code);
  }

  HookCode hooks(const Hooks& of) {
    return {code_.effects(of.on_enter), code_.effects(of.on_exit), code_.effects(of.on_loop),
            code_.effects(of.on_update)};
  }

  Length length(const Playback& playback, Fixed speed) {
    const std::int32_t begin = end_of(program_.lengths);
    Fixed longest = 0;
    for (const Playback::Entry& entry : playback.entries) {
      const Fixed seconds = entry.clip == kNone ? entry.seconds : clip_lengths_[entry.clip];
      const Int128 played = std::min<Int128>(divide(seconds, speed), Interval::kBeyond);
      longest = std::max(longest, static_cast<Fixed>(played));
      program_.lengths.push_back(longest);
    }
    if (program_.lengths[begin] != longest) return {longest, {begin, end_of(program_.lengths)}};
    program_.lengths.resize(begin);
    return {longest};
  }

  Roads roads(const std::vector<RoadId>& ids) {
    std::vector<Candidate> all;
    const std::int32_t first_part = end_of(program_.exit_parts);
    for (const RoadId id : ids) {
      all.push_back(candidate(id));
      if (all.back().exit_part != 0) program_.exit_parts.push_back(all.back().exit_part);
    }
    std::stable_sort(all.begin(), all.end(), [&](const Candidate& a, const Candidate& b) {
      return scene_.roads[a.road].priority > scene_.roads[b.road].priority;
    });
    Roads result{.exit_parts = distinct_since(program_.exit_parts, first_part)};
    result.at[kFullLook] = road_list(all);
    std::erase_if(all, [&](const Candidate& one) {
      return !scene_.roads[one.road].immediate && one.exit_part == 0;
    });
    result.at[kImmediateLook] = road_list(all);
    constexpr std::int32_t kFewExitParts = 16;
    if (result.exit_parts.size() > kFewExitParts)
      result.due_roads = due_roads(result.at[kImmediateLook]);
    return result;
  }

  Range due_roads(RoadList list) {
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

  RoadList road_list(const std::vector<Candidate>& sorted) {
    const std::int32_t begin = end_of(program_.groups);
    const Road* previous = nullptr;
    for (const Candidate& one : sorted) {
      const Road& road = scene_.roads[one.road];
      if (previous == nullptr || previous->priority != road.priority) {
        program_.groups.push_back({end_of(program_.candidates)});
      }
      program_.candidates.push_back(one);
      program_.groups.back().end = end_of(program_.candidates);
      widen_pick(program_.groups.back());
      previous = &road;
    }
    return {begin, end_of(program_.groups)};
  }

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

  void widen_pick(Range pick) {
    program_.widest_pick = std::max(program_.widest_pick, pick.size());
  }

  Program& program_;
  const Scene& scene_;
  const Scenario& scenario_;
  CodeCompiler code_;
  std::vector<Fixed> clip_lengths_;
};

}  // namespace

Program compile(const Scene& scene, const Scenario& scenario) {
  Program program{.scene = &scene, .scenario = &scenario};
  ProgramCompiler(program).compile();
  return program;
}

}  // namespace animbus
