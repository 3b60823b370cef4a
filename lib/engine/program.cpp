#include "engine/program.h"

#include "engine/code_compiler.h"

namespace animbus {
namespace {

class ProgramCompiler {
 public:
  ProgramCompiler(Program& program, std::span<const Measure> measures)
      : program_(program), scene_(*program.scene), scenario_(*program.scenario), code_(program) {
    program_.keeps_phase_time = scene_.variables[kPhaseTime].used;
    program_.keeps_progress = scene_.variables[kProgress].used;
    for (const Measure& measure : measures) {
      program_.measures.push_back(code_.add_nodes(measure.nodes));
      program_.keeps_phase_time |= measure.reads(kPhaseTime);
      program_.keeps_progress |= measure.reads(kProgress);
    }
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
    add_scenario();
    program_.roads.reserve(scene_.roads.size());
    program_.phases.reserve(scene_.phases.size());
    for (const Road& road : scene_.roads) add_road(road);
    for (const Cell& cell : scene_.cells) add_cell(cell);
    for (const Phase& phase : scene_.phases) {
      program_.phases.push_back({.symbol = phase.symbol, .play = length(phase.play, phase.speed)});
      program_.is_plain &= !phase.is_live();
    }
    program_.is_plain &= scene_.layers.empty() && !program_.keeps_phase_time &&
                         !program_.keeps_progress && !program_.timeline.reacts;
    compile_flow(program_, code_);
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
          *scenario_.timeline, {[&](const Effects& effects) { return code_.effects(effects); },
                                [&](const Conditions& all) { return code_.conditions(all); }});
    }
  }

  void add_road(const Road& road) {
    const std::int32_t first_trigger = end_of(program_.triggers);
    for (const ExprId part : road.when) add_triggers(part);
    program_.roads.push_back({.to_cell = road.to_cell,
                              .to_phase = road.to_phase,
                              .triggers = distinct_since(program_.triggers, first_trigger),
                              .transition = length(road.transition, kOne),
                              .transition_share = road.transition_share,
                              .offset = code_.operand(road.offset, 0)});
    program_.is_plain &= !road.fades() && road.offset == kNone;
    program_.keeps_sources |= road.can_be_cut_by_source() || road.cuts_fades;
    program_.keeps_source_lengths |= program_.keeps_sources || road.fade_share > 0;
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
    CellCode code{.kind = cell.kind, .symbol = cell.symbol, .fixed_ignitions = true};
    for (const RoadId id : cell.from_any) code.cuts_fades |= scene_.roads[id].cuts_fades;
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
    if (!code.fixed_ignitions)
      program_.widest_pick = std::max(program_.widest_pick, code.ignitions.size());
    program_.cells.push_back(code);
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

  Program& program_;
  const Scene& scene_;
  const Scenario& scenario_;
  CodeCompiler code_;
  std::vector<Fixed> clip_lengths_;
};

}  // namespace

Program compile(const Scene& scene, const Scenario& scenario, std::span<const Measure> measures) {
  Program program{.scene = &scene, .scenario = &scenario};
  ProgramCompiler(program, measures).compile();
  return program;
}

}  // namespace animbus
