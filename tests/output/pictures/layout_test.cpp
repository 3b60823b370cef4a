#include "output/pictures/layout.h"

#include <fmt/core.h>
#include <gmock/gmock.h>

#include <cmath>

#include "base/filter.h"
#include "support/random_scene.h"
#include "support/scenes.h"

namespace animbus {
namespace {

using std::chrono::milliseconds;
using std::chrono::seconds;

double distance_to(const Layout::Box& box, Layout::Point point) {
  return std::hypot(std::max({box.corner.x - point.x, point.x - box.corner.x - box.size.x, 0.0}),
                    std::max({box.corner.y - point.y, point.y - box.corner.y - box.size.y, 0.0}));
}

void expect_true_to(const Diagram& diagram, const Layout& layout) {
  constexpr double kSlack = 4;
  ASSERT_EQ(layout.missing, "");
  for (std::size_t id = 0; id < diagram.nodes.size(); ++id) {
    const std::int32_t stage = diagram.nodes[id].stage;
    const Layout::Box around = stage == kNone ? Layout::Box{{}, layout.size} : layout.stages[stage];
    EXPECT_LT(distance_to(around, layout.nodes[id].corner), kSlack);
  }
  const auto box_at = [&](Diagram::End end) {
    return end.stage == kNone ? layout.nodes[end.node] : layout.stages[end.stage];
  };
  for (std::size_t id = 0; id < diagram.edges.size(); ++id) {
    const Layout::Route& route = layout.routes[id];
    ASSERT_FALSE(route.curve.empty()) << "road " << id;
    EXPECT_LT(distance_to(box_at(diagram.edges[id].from), route.curve.front()), kSlack) << id;
    EXPECT_LT(distance_to(box_at(diagram.edges[id].to), route.tip), kSlack) << id;
  }
}

/// Each phase has a road to the next and `jumps` more.
Diagram tangle(int phases, int jumps) {
  std::string yaml =
      "tickets: {start: {roads: s}}\nstages:\n  s:\n    ignitions: p0\n    phases:\n";
  for (int i = 0; i < phases; ++i) {
    yaml += fmt::format("      p{}: {{roads: [p{}", i, (i + 1) % phases);
    for (int k = 1; k <= jumps; ++k) yaml += fmt::format(", p{}", (i * (6 * k + 1) + k) % phases);
    yaml += "]}\n";
  }
  return diagram_of(test::scene_from(yaml), kRoomOnPage);
}

TEST(Layout, EveryRoadOfARandomSceneJoinsItsEnds) {
  std::vector<Diagram> diagrams;
  for (std::uint64_t seed = 0; seed < 20; ++seed) {
    diagrams.push_back(diagram_of(test::scene_from(test::random_scene(seed)), kRoomOnPage));
  }
  const std::vector<Layout> layouts = lay_out(diagrams, 2);
  for (std::size_t seed = 0; seed < diagrams.size(); ++seed) {
    SCOPED_TRACE(seed);
    expect_true_to(diagrams[seed], layouts[seed]);
  }
}

TEST(Layout, ALargeGraphKeepsTheDirectionsOfItsRoads) {
  const Diagram diagram = tangle(200, 1);
  expect_true_to(diagram, lay_out({&diagram, 1}, 1).front());
}

TEST(Layout, AGraphPastTheBoundIsLeftOutAndTheOthersAreNot) {
  const std::vector<Diagram> diagrams = {tangle(300, 20), tangle(3, 0), tangle(2001, 0)};
  const std::vector<Layout> layouts = lay_out(diagrams, 1);
  EXPECT_THAT(layouts[0].missing, testing::HasSubstr("too large"));
  EXPECT_THAT(layouts[2].missing, testing::HasSubstr("too large"));
  expect_true_to(diagrams[1], layouts[1]);
}

TEST(Filter, PassesMoreThanABufferHolds) {
  const std::string text(3'000'000, 'x');
  const Filtered result = run_filter({"cat"}, text, seconds(60));
  EXPECT_EQ(result.status, Filtered::Status::done);
  EXPECT_TRUE(result.output == text);
}

TEST(Filter, KeepsErrorsApartAndCanPassOutputOn) {
  std::string passed;
  const Filtered result = run_filter({"sh", "-c", "echo oh >&2; cat"}, "text", seconds(60),
                                     [&](std::string_view piece) { passed += piece; });
  EXPECT_EQ(passed, "text");
  EXPECT_EQ(result.output, "");
  EXPECT_EQ(result.errors, "oh\n");
}

TEST(Filter, TellsHowAProgramLetItDown) {
  const std::string text(3'000'000, 'x');
  EXPECT_EQ(run_filter({"animbus-no-such-program"}, "", seconds(60)).status,
            Filtered::Status::not_found);
  EXPECT_EQ(run_filter({"false"}, text, seconds(60)).status, Filtered::Status::failed);
  EXPECT_EQ(run_filter({"sleep", "60"}, text, milliseconds(50)).status, Filtered::Status::too_slow);
}

}  // namespace
}  // namespace animbus
