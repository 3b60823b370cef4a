#include "run/replay/frames.h"

#include "engine/scenario_world.h"
#include "engine/stepper.h"
#include "run/figures/result.h"
#include "run/replay/follower.h"
#include "run/sim/seeded_chance.h"

namespace animbus {
namespace {

class Camera : public PoseFollower {
 public:
  Camera(const Program& code, Fixed fps, const std::function<void(const Frame&)>& watch)
      : PoseFollower(code), clock_(fps), watch_(watch) {}

  void time_passed(const State& state, Fixed seconds) {
    PoseFollower::time_passed(state, seconds);
    constexpr Int128 kWorkPerPose = 50;
    const std::int64_t end = clock_.first_from(state.slots[kTime]);
    poses.spend(kWorkPerPose * (end - next_) * (state.actor_count() + std::ssize(state.layers)));
    for (; next_ < end; ++next_) shoot(state, static_cast<Fixed>(clock_.time_of(next_)));
  }

  void shoot(const State& state, Fixed time) {
    watch_({time, state.cell, state.road == kNone ? state.phase : kNone, state.road, poses.at(time),
            transformed(state.layers, [](const Parked& layer) { return layer.position; })});
  }

 private:
  FrameClock clock_;
  const std::function<void(const Frame&)>& watch_;
  std::int64_t next_ = 0;
};

template <class Thing>
Json key_json(const std::vector<Thing>& things, std::int32_t id) {
  return id == kNone ? Json() : Json(things[id].key);
}

}  // namespace

State trace_frames(const Program& program, std::uint64_t seed, std::uint64_t run, Fixed fps,
                   const std::function<void(const TraceEvent&)>& listen,
                   const std::function<void(const Frame&)>& watch) {
  // A second bus on the same run, which keeps up with the one that tells the events.
  Camera camera(program, fps, watch);
  Stepper<SeededChance, ScenarioWorld, Camera&> bus(program, initial_state(program),
                                                    SeededChance(seed, run), {}, camera);
  return trace_run(program, seed, run, [&](const TraceEvent& event) {
    while (!bus.state.ended() && bus.state.slots[kTime] < event.time) bus.step();
    if (event.kind == TraceEvent::Kind::end) {
      bus.finish();
      camera.shoot(bus.state, event.time);
    }
    listen(event);
  });
}

Json to_json(const Scene& scene, const Frame& frame) {
  constexpr std::array<const char*, kPoseChannels> kNames = {"x", "y", "rotation", "scale_x",
                                                             "scale_y"};
  Json::Array actors;
  for (const PosedActor& actor : frame.actors) {
    Json::Object fields = {
        {"id", actor.id + 1},
        {"type", scene.symbols.text(actor.type)},
        {"clip", actor.clip == kNone ? Json() : Json(scene.clips[actor.clip].name)}};
    for (std::size_t i = 0; i < kNames.size(); ++i) {
      fields.emplace_back(kNames.at(i), value_json(Type::number, actor.pose.at(i)));
    }
    actors.emplace_back(std::move(fields));
  }
  Json::Object layers;
  for (std::size_t i = 0; i < frame.layers.size(); ++i) {
    const MachineState& at = frame.layers[i];
    layers.emplace_back(
        scene.cells[scene.layers[i]].key,
        Json::Object{{"phase", key_json(scene.phases, at.road == kNone ? at.phase : kNone)},
                     {"road", key_json(scene.roads, at.road)}});
  }
  Json::Object out = {{"time", value_json(Type::number, frame.time)},
                      {"event", "frame"},
                      {"cell", key_json(scene.cells, frame.cell)},
                      {"phase", key_json(scene.phases, frame.phase)},
                      {"road", key_json(scene.roads, frame.road)},
                      {"actors", std::move(actors)}};
  if (!layers.empty()) out.emplace_back("layers", std::move(layers));
  return out;
}

}  // namespace animbus
