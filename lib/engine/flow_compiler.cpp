// The one place that knows the order of events in a run, which docs/runs.md describes.

#include "engine/code_compiler.h"
#include "engine/outcome.h"
#include "engine/road_lists.h"
#include "model/walk.h"

namespace animbus {
namespace {

constexpr std::int64_t kNodesPerUnitOfWork = 4;

template <class Item>
std::int32_t keep(std::vector<Item>& pool, const std::type_identity_t<Item>& item) {
  pool.push_back(item);
  return end_of(pool) - 1;
}

class FlowCompiler {
 public:
  FlowCompiler(Program& program, CodeCompiler& code)
      : program_(program),
        scene_(*program.scene),
        code_(code),
        always_(code.conditions(scene_.always)),
        always_source_(keep(program.requirements, &scene_.always)),
        anywhere_(compile_road_list(scene_.from_any, program, code)),
        is_faded_into_(scene_.phases.size()) {}

  void compile() {
    program_.from_any = anywhere_.all;
    for (const Road& road : scene_.roads) {
      if (road.fades()) is_faded_into_[road.to_phase] = true;
    }
    constexpr std::size_t kUsualOpsOfAPhase = 10;
    program_.flow.reserve(kUsualOpsOfAPhase * scene_.phases.size() + 2 * scene_.cells.size() +
                          scene_.roads.size());
    for (CellId id = 0; id < std::ssize(scene_.cells); ++id) add_cell(id);
    for (RoadId id = 0; id < std::ssize(scene_.roads); ++id) add_road(id);
    if (!scene_.promises.empty()) add_watches();
  }

 private:
  using Code = FlowOp::Code;

  /// What a cell or a phase brings to the turns that are taken in it.
  struct Level {
    FlowOp on_update;
    FlowOp on_loop;
    FlowOp on_exit;
    RoadList roads;
  };

  /// A machine in one phase of a stage or a layer.
  struct Situation {
    const Level& stage;
    RoadList scene_from_any;
    const RoadList& stage_from_any;
    bool has_requires;
    Level phase;
    /// The phase's roads to cells, where they may save a cast that does not fit.
    RoadList ways_out;
    bool may_be_fading;
    std::int32_t leaving;
  };

  void add_cell(CellId id) {
    const Cell& cell = scene_.cells[id];
    const Level level{running(Hook::cell_update, cell.hooks.on_update),
                      running(Hook::cell_loop, cell.hooks.on_loop),
                      running(Hook::cell_exit, cell.hooks.on_exit),
                      compile_road_list(cell.roads, program_, code_)};
    const Range on_exit = sequence({level.on_exit});
    program_.cells[id].entry = here();
    add({.code = Code::enter_cell, .id = id});
    add(running(Hook::cell_enter, cell.hooks.on_enter));
    if (cell.kind == CellKind::depot) return end(Ending::depot);
    if (cell.kind == CellKind::ticket) {
      choose(level.roads, Moment::loop_end, keep(program_.leavings, {Range(), on_exit}));
      return end(Ending::no_road_from_ticket);
    }
    add({.code = Code::ignite, .id = id});
    const RoadList from_any = compile_road_list(cell.from_any, program_, code_);
    program_.cells[id].from_any = from_any.all;
    const RoadList anywhere = cell.machine == kBus ? anywhere_ : RoadList();
    for (const PhaseId phase : cell.phases)
      add_phase(phase, {level, anywhere, from_any, !cell.required.empty()});
  }

  void add_phase(PhaseId id, Situation at) {
    const Phase& phase = scene_.phases[id];
    at.phase = {running(Hook::phase_update, phase.hooks.on_update),
                running(Hook::phase_loop, phase.hooks.on_loop),
                running(Hook::phase_exit, phase.hooks.on_exit),
                compile_road_list(phase.roads, program_, code_)};
    at.leaving = keep(program_.leavings, {sequence({at.phase.on_exit}),
                                          sequence({at.phase.on_exit, at.stage.on_exit})});
    at.may_be_fading = is_faded_into_[id];
    if (at.has_requires) at.ways_out = roads_to_cells(phase);
    PhaseCode& own = program_.phases[id];
    own.roads = at.phase.roads.all;
    const FlowOp first_frame = running(Hook::first_frame, phase.hooks.on_first_frame);
    own.on_first_frame = first_frame.range;
    for (const RoadList& list :
         {at.scene_from_any, at.stage.roads, at.stage_from_any, at.phase.roads}) {
      own.has_exit_parts |= list.timetable != kNone;
      own.work += list.work;
    }
    // These are worked out anew at every stop, and a blend tree's can be large.
    std::int64_t nodes = 0;
    for (const ExprId live : {phase.live_speed, phase.live_length})
      for_each_node(scene_, live, [&](ExprId /*id*/) { ++nodes; });
    own.work += nodes / kNodesPerUnitOfWork;

    own.entry = here();
    add({.code = Code::enter_phase, .id = id});
    add(running(Hook::phase_enter, phase.hooks.on_enter));
    if (!first_frame.range.empty()) sequence({{.code = Code::unless_held}, first_frame});
    look(at, Moment::entry);
    add({.code = Code::begin_loop, .moment = Moment::entry});

    own.at_stop = here();
    look(at, Moment::stop);
    add({.code = Code::rest});

    own.at_loop_end = here();
    add({.code = Code::count_loop});
    add(at.phase.on_loop);
    add(at.stage.on_loop);
    if (scene_.cells[phase.stage].kind == CellKind::stage)
      sequence({{.code = Code::let_world_act}, {.code = Code::change_cast}});
    look(at, Moment::loop_end);
    add({.code = Code::begin_loop, .moment = Moment::loop_end});
  }

  RoadList roads_to_cells(const Phase& phase) {
    std::vector<RoadId> roads = phase.roads;
    std::erase_if(roads, [&](RoadId id) { return scene_.roads[id].to_cell == kNone; });
    return compile_road_list(roads, program_, code_);
  }

  void look(const Situation& at, Moment moment) {
    add(at.phase.on_update);
    add(at.stage.on_update);
    if (always_ != kHolds) add({.code = Code::require, .id = always_, .detail = always_source_});
    if (at.may_be_fading) add({.code = Code::if_fading, .moment = moment, .detail = at.leaving});
    choose(at.scene_from_any, moment, at.leaving);
    choose(at.stage.roads, moment, at.leaving);
    if (moment == Moment::loop_end && at.has_requires) {
      add({.code = Code::require_fit,
           .moment = moment,
           .range = at.ways_out.all,
           .detail = at.leaving});
    }
    choose(at.stage_from_any, moment, at.leaving);
    choose(at.phase.roads, moment, at.leaving);
  }

  void add_road(RoadId id) {
    RoadCode& road = program_.roads[id];
    road.departure = here();
    add(running(Hook::road, scene_.roads[id].effects));
    add({.code = Code::begin_transition, .id = id});
    road.arrival = road.to_phase != kNone ? program_.phases[road.to_phase].entry
                                          : program_.cells[road.to_cell].entry;
  }

  void add_watches() {
    for (const Occasion occasion : kOccasions) {
      const FlowId begin = here();
      for (const Promise& promise : scene_.promises)
        add(running(Hook::watch, promise.tests[index_of(occasion)]));
      program_.watches[index_of(occasion)] = {begin, here()};
    }
    for (const Promise& promise : scene_.promises) {
      if (promise.age != kNone) program_.clocks.push_back(promise.age);
    }
  }

  FlowOp running(Hook hook, const Effects& effects) {
    if (effects.empty()) return {.code = Code::run};
    return {.code = Code::run,
            .hook = hook,
            .range = code_.effects(effects),
            .detail = keep(program_.effect_lists, &effects)};
  }

  void choose(const RoadList& list, Moment moment, std::int32_t leaving) {
    const Range groups = moment == Moment::loop_end ? list.all : list.within_loop;
    add({.code = Code::choose,
         .moment = moment,
         .id = list.timetable,
         .range = groups,
         .detail = leaving});
  }

  void end(Ending ending) { add({.code = Code::end, .id = static_cast<std::int32_t>(ending)}); }

  Range sequence(std::initializer_list<FlowOp> ops) {
    const FlowId begin = here();
    for (const FlowOp& op : ops) add(op);
    return {begin, here()};
  }

  void add(const FlowOp& op) {
    const bool does_nothing = (op.code == Code::run || op.code == Code::choose) && op.range.empty();
    if (!does_nothing) program_.flow.push_back(op);
  }

  FlowId here() const { return end_of(program_.flow); }

  Program& program_;
  const Scene& scene_;
  CodeCompiler& code_;
  TestId always_;
  std::int32_t always_source_;
  RoadList anywhere_;
  std::vector<bool> is_faded_into_;
};

}  // namespace

void compile_flow(Program& program, CodeCompiler& code) { FlowCompiler(program, code).compile(); }

}  // namespace animbus
