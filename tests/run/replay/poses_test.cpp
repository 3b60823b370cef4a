#include <fmt/core.h>
#include <gmock/gmock.h>

#include <map>

#include "base/failure.h"
#include "run/replay/frames.h"
#include "run/replay/recording.h"
#include "support/random_scene.h"
#include "support/scenes.h"

namespace animbus {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;
using testing::ThrowsMessage;

std::vector<Frame> frames_of(const Scene& scene, Fixed fps) {
  std::vector<Frame> frames;
  trace_frames(
      compile(scene, scene.scenarios.front()), 0, 0, fps, [](const TraceEvent&) {},
      [&](const Frame& frame) { frames.push_back(frame); });
  return frames;
}

Scene scene_playing(std::string_view clips, std::string_view phases, std::string_view scenario) {
  return test::scene_from(
      fmt::format("clips: {{{}}}\ntickets: {{t: {{roads: s}}}}\nstages: {{s: {{ignitions: a, "
                  "phases: {{{}}}}}}}\n"
                  "scenarios: {{one: {{{}}}}}\n",
                  clips, phases, scenario));
}

/// Twice a second.
std::vector<double> channel_of(const Scene& scene, PoseChannel channel, std::size_t actor = 0) {
  std::vector<double> values;
  for (const Frame& frame : frames_of(scene, 2 * kOne)) {
    values.push_back(to_double(frame.actors.at(actor).pose[channel]));
  }
  return values;
}

TEST(Poses, AToStaysAndAByAddsUpFromLoopToLoop) {
  const Scene scene =
      scene_playing("c: {action: {group: [{to: {rotation: 90}, over: 1}, {by: {x: 2}, over: 1}]}}",
                    "a: {play: c}", "max_loops: 2");
  EXPECT_THAT(channel_of(scene, kRotation), ElementsAre(0, 45, 90, 90, 90));
  EXPECT_THAT(channel_of(scene, kPoseX), ElementsAre(0, 1, 2, 3, 4));
  EXPECT_THAT(channel_of(scene, kScaleY), testing::Each(1));
}

TEST(Poses, AfterAnOffsetTheRestOfTheActionGoesOnFromThePose) {
  for (const char* back : {"to: {x: 0}", "by: {x: -8}"}) {
    const Scene scene = scene_playing(
        fmt::format("out: {{action: {{to: {{x: 8}}, over: 2}}}}, back: {{action: {{{}, over: 2}}}}",
                    back),
        "a: {play: out, roads: {to: b, exit_time: 0.75, offset: 1 - progress}}, b: {play: back}",
        "max_loops: 1");
    EXPECT_THAT(channel_of(scene, kPoseX), ElementsAre(0, 2, 4, 6, 4, 2, 0)) << back;
  }
}

TEST(Poses, AToThatEndsInTheSkippedPartJumps) {
  const Scene scene =
      scene_playing("c: {action: [{to: {x: 10}}, {by: {x: 4}, over: 2}]}",
                    "a: {roads: {to: b, offset: 0.5}}, b: {play: c}", "max_loops: 2");
  EXPECT_THAT(channel_of(scene, kPoseX), ElementsAre(0, 0, 12, 13, 14));
}

TEST(Poses, KeepToALiveSpeedAndLength) {
  const char* clip = "c: {action: {by: {x: 8}, over: 2}}";
  const Scene slowed =
      scene_playing(clip, "a: {play: c, speed: 1 - current_speed}",
                    "max_loops: 1, timeline: [{wait: 0.5}, {do: current_speed = 1}, {wait: 1}, "
                    "{do: current_speed = 0.5}, {wait: 1}, {do: current_speed = 0}]");
  EXPECT_THAT(channel_of(slowed, kPoseX), ElementsAre(0, 2, 2, 2, 3, 4, 6, 8));
  const Scene squeezed = scene_playing(clip, "a: {play: c, length: 1}", "max_loops: 1");
  EXPECT_THAT(channel_of(squeezed, kPoseX), ElementsAre(0, 4, 8));
}

TEST(Poses, ALayerMovesNoActor) {
  const Scene scene = test::scene_from(R"(
clips: {c: {action: {by: {x: 4}, over: 1}}, d: {action: {by: {x: 99}, over: 0.25}}}
tickets: {t: {roads: s}}
stages: {s: {phases: {a: {play: c}}}}
layers: {l: {phases: {p: {play: d, roads: {to: p, transition: d}}}}}
scenarios: {one: {max_loops: 1}})");
  EXPECT_THAT(channel_of(scene, kPoseX), ElementsAre(0, 2, 4));
}

TEST(Recordings, HaveEveryMachineOfGeneratedScenes) {
  for (std::uint64_t seed = 0; seed < test::seed_count(60); ++seed) {
    const Scene scene = test::scene_from(test::random_scene(seed, {.fades = true, .layers = true}));
    const Recording recording = record_run(compile(scene, scene.scenarios.front()), seed, 0, kOne);
    ASSERT_EQ(std::ssize(recording.visits), scene.machine_count());
    for (MachineId id = 0; id < scene.machine_count() && !recording.is_cut; ++id) {
      PhaseId last = kNone;
      for (const Recording::Visit& visit : recording.visits[id]) {
        if (visit.kind == Recording::Visit::Kind::phase) last = visit.id;
        if (visit.kind == Recording::Visit::Kind::cell) last = kNone;
        EXPECT_TRUE(visit.part >= 0 && visit.part <= kOne) << seed;
      }
      EXPECT_EQ(last, recording.end.position(id).phase) << seed;
      EXPECT_TRUE(std::ranges::is_sorted(recording.visits[id], {}, &Recording::Visit::time))
          << seed;
    }
  }
}

TEST(Poses, TheNextClipStartsWhereACutLoopLeftOff) {
  const Scene scene = scene_playing(
      "open: {action: {to: {rotation: 80}, over: 2}}, shut: {action: {to: {rotation: 0}, over: 1}}",
      "a: {play: open, roads: {to: b, when: time >= 1, immediate: true}}, b: {play: shut}",
      "max_loops: 1, timeline: {wait: 1}");
  EXPECT_THAT(channel_of(scene, kRotation), ElementsAre(0, 20, 40, 20, 0));
}

TEST(Poses, EachActorPlaysItsOwnClipForItsOwnLength) {
  const Scene scene = scene_playing(
      "cut: {length: 0.75, action: {repeat: forever, action: {by: {x: 4}, over: 1}}}, "
      "long: {action: {by: {x: 2}, over: 2}}",
      "a: {play: [cut, long]}", "max_loops: 1, actors: [p, q, extra]");
  EXPECT_THAT(channel_of(scene, kPoseX, 0), ElementsAre(0, 2, 3, 3, 3));
  EXPECT_THAT(channel_of(scene, kPoseX, 1), ElementsAre(0, 0.5, 1, 1.5, 2));
  EXPECT_THAT(channel_of(scene, kPoseX, 2), testing::Each(0));
}

TEST(Poses, FollowOverridesSpeedsAndTransitions) {
  const Scene scene = scene_playing(
      "light: 1, heavy: {action: {by: {y: 8}, over: 2}}, drop: {action: {to: {y: 0}, over: 1}}",
      "a: {play: light, speed: 2, roads: {to: b, transition: drop}}, b: ",
      "max_time: 2, overrides: {light: heavy}");
  EXPECT_THAT(channel_of(scene, kPoseY), ElementsAre(0, 4, 8, 4, 0));
  const Frame on_the_way = frames_of(scene, kOne).at(1);
  EXPECT_EQ(on_the_way.phase, kNone);
  EXPECT_EQ(scene.roads.at(on_the_way.road).key, "s/a->s/b");
}

TEST(Poses, AreMeasuredFromTheAnchor) {
  constexpr std::string_view kClips =
      "walk: {action: {by: {x: 2}, over: 1}}, turn: {action: {to: {y: 5, rotation: 180}}}";
  const Scene placed =
      scene_playing(kClips, "a: {play: walk}", "max_loops: 1, anchor: {x: 10, y: 1, angle: 90}");
  EXPECT_EQ(frames_of(placed, kOne).back().actors[0].pose,
            (Pose{10 * kOne, 3 * kOne, 90 * kOne, kOne, kOne}));
  const Scene carried = scene_playing(kClips, "a: {play: [walk, turn]}",
                                      "max_loops: 1, actors: [p, q], anchor: {actor: 2}");
  const Frame last = frames_of(carried, kOne).back();
  EXPECT_EQ(last.actors[0].pose, (Pose{-2 * kOne, 5 * kOne, 180 * kOne, kOne, kOne}));
  EXPECT_EQ(last.actors[1].pose, (Pose{0, 5 * kOne, 180 * kOne, kOne, kOne}));
}

TEST(Poses, StayWithTheirActorsWhenTheCastChanges) {
  const Scene scene = scene_playing(
      "l: {action: {by: {x: -1}, over: 1}}, r: {action: {by: {x: 1}, over: 1}}",
      "a: {play: [l, r], on_loop: [leave 1, join guest]}", "max_loops: 1, actors: [p, q]");
  const Frame last = frames_of(scene, kOne).back();
  ASSERT_EQ(last.actors.size(), 2U);
  EXPECT_EQ(last.actors[0].id, 1);
  EXPECT_EQ(last.actors[0].pose[kPoseX], kOne);
  EXPECT_EQ(last.actors[1].id, 2);
  EXPECT_EQ(last.actors[1].pose, kRestPose);
}

TEST(Poses, DoNotDependOnTheFrameRateOrOnTheStopsOfTheBus) {
  constexpr std::string_view kClips =
      "c: {action: {group: [{to: {x: 3}, over: 1.7, ease: in}, {by: {x: 1}, over: 2.3, ease: "
      "out}]}}";
  const std::vector<Frame> coarse =
      frames_of(scene_playing(kClips, "a: {play: c}", "max_time: 6"), kOne);
  const std::vector<Frame> fine =
      frames_of(scene_playing(kClips, "a: {play: c}",
                              "max_time: 6, timeline: {repeat: forever, action: {wait: 0.13}}"),
                30 * kOne);
  ASSERT_EQ(coarse.size(), 7U);
  for (std::size_t i = 0; i < coarse.size(); ++i) {
    EXPECT_EQ(coarse[i].time, fine.at(30 * i).time);
    EXPECT_EQ(coarse[i].actors[0].pose, fine.at(30 * i).actors[0].pose) << i;
  }
}

TEST(Poses, AnActionThatCannotBePlayedIsRefused) {
  const auto playing = [](std::string_view clip) {
    return [clip] { frames_of(scene_playing(clip, "a: {play: c}", "max_loops: 3"), kOne); };
  };
  EXPECT_THAT(playing("c: {length: 1, action: {repeat: forever, action: {by: {x: 1}}}}"),
              ThrowsMessage<Failure>(HasSubstr("clip `c` repeats with no time passing")));
  EXPECT_THAT(playing("c: {action: {by: {x: 1e12}, over: 1}}"),
              ThrowsMessage<Failure>(HasSubstr("past 10^12")));
  EXPECT_THAT(playing("c: 1e11"), ThrowsMessage<Failure>(HasSubstr("--max-work")));
}

TEST(Frames, FallInOrderAmongTheEventsOfRandomScenes) {
  for (std::uint64_t seed = 0; seed < 60; ++seed) {
    SCOPED_TRACE(seed);
    const Scene scene = test::scene_from(test::random_scene(seed));
    const Program program = compile(scene, scene.scenarios.front());
    Fixed last_event = 0;
    Fixed last_frame = -1;
    std::string phase;
    const auto listen = [&](const TraceEvent& event) {
      EXPECT_TRUE(event.time > last_frame || event.kind == TraceEvent::Kind::end);
      last_event = event.time;
      if (event.kind == TraceEvent::Kind::phase) phase = event.subject;
    };
    const State end = trace_frames(program, 1, seed, 3 * kOne, listen, [&](const Frame& frame) {
      EXPECT_GE(frame.time, last_event);
      EXPECT_GT(frame.time, std::exchange(last_frame, frame.time));
      EXPECT_EQ(frame.phase == kNone ? phase : scene.phases[frame.phase].key, phase);
    });
    EXPECT_EQ(last_frame, end.slots[kTime]);
  }
}

TEST(Recording, EndsWithTheValuesAndCastOfTheRun) {
  for (std::uint64_t seed = 0; seed < 60; ++seed) {
    SCOPED_TRACE(seed);
    const Scene scene = test::scene_from(test::random_scene(seed));
    const Program program = compile(scene, scene.scenarios.front());
    const Recording recording = record_run(program, 1, seed, 10 * kOne);
    if (recording.is_cut) continue;
    std::map<std::string, Fixed> last;
    for (const auto& series : recording.series) last[series.name] = series.values.back().value;
    const State start = initial_state(program, program.scenario->cast);
    for (std::size_t id = 0; id < scene.variables.size(); ++id) {
      if (!scene.variables[id].writable) continue;
      EXPECT_EQ(last.try_emplace(scene.variables[id].name, start.slots[id]).first->second,
                recording.end.slots[id]);
    }
    const auto is_aboard = [](const Recording::Track& track) { return track.left_at == kNever; };
    EXPECT_EQ(std::count_if(recording.tracks.begin(), recording.tracks.end(), is_aboard),
              recording.end.actor_count());
  }
}

TEST(Recording, ALongRunIsCutButKeepsItsEnding) {
  const Scene scene = scene_playing("c: {action: {by: {x: 1}, over: 1}}", "a: {play: c}", "");
  const Program program = compile(scene, scene.scenarios.front());
  for (const RecordingLimits limits : {RecordingLimits{.events = 50}, {.samples = 500}}) {
    const Recording recording = record_run(program, 0, 0, 10 * kOne, limits);
    EXPECT_TRUE(recording.is_cut);
    EXPECT_THAT(recording.until, testing::AllOf(testing::Gt(40 * kOne), testing::Le(50 * kOne)));
    EXPECT_LE(recording.events.back().time, recording.until);
    EXPECT_EQ(recording.tracks[0].keys.back().pose[kPoseX], recording.until);
    EXPECT_THAT(recording.story, HasSubstr("10,000 loops"));
  }
}

TEST(Recording, StillnessTakesNoRoomHoweverLong) {
  const Scene scene = scene_playing("c: {length: 1e9, action: {to: {x: 1}, over: 1}}",
                                    "a: {play: c}", "max_loops: 1");
  const Recording recording = record_run(compile(scene, scene.scenarios.front()), 0, 0, 10 * kOne);
  EXPECT_FALSE(recording.is_cut);
  EXPECT_EQ(recording.tracks[0].keys.size(), 11U);
}

}  // namespace
}  // namespace animbus
