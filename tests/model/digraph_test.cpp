#include "model/digraph.h"

#include <gmock/gmock.h>

#include "model/scene_graph.h"
#include "support/scenes.h"

namespace animbus {
namespace {

using testing::ElementsAre;

const Digraph kLasso(5, {{0, 1}, {1, 2}, {2, 3}, {3, 1}, {0, 3}});

TEST(Digraph, ReachesAlongArcsOnly) {
  const std::vector<Vertex> from = {2};
  EXPECT_THAT(kLasso.reachable_from(from), ElementsAre(false, true, true, true, false));
  EXPECT_THAT(kLasso.reversed().reachable_from(from), ElementsAre(true, true, true, true, false));
}

TEST(Digraph, NumbersComponentsAgainstTheArcs) {
  const Components parts = kLasso.components();
  EXPECT_EQ(parts.size(), 3);
  EXPECT_EQ(parts.of[1], parts.of[3]);
  EXPECT_GT(parts.of[0], parts.of[1]);
  EXPECT_TRUE(parts.cyclic[parts.of[1]] && parts.closed[parts.of[1]]);
  EXPECT_FALSE(parts.cyclic[parts.of[0]] || parts.closed[parts.of[0]]);
}

TEST(Digraph, FindsShortestPathsAndCycles) {
  const PathTree tree = kLasso.paths_from(std::vector<Vertex>{0});
  EXPECT_THAT(tree.order, ElementsAre(0, 1, 3, 2));
  EXPECT_THAT(kLasso.path_to(tree, 3), ElementsAre(4));
  EXPECT_THAT(kLasso.path_to(tree, 2), ElementsAre(0, 1));
  EXPECT_THAT(kLasso.cycle_through(2), ElementsAre(2, 3, 1));
  EXPECT_THAT(kLasso.cycle_through(0), ElementsAre());
}

TEST(Digraph, TakesALongRingWithoutRecursing) {
  constexpr Vertex kCount = 200'000;
  std::vector<Arc> arcs(kCount);
  for (Vertex vertex = 0; vertex < kCount; ++vertex) arcs[vertex] = {vertex, (vertex + 1) % kCount};
  const Digraph ring(kCount, arcs);
  EXPECT_EQ(ring.components().size(), 1);
  EXPECT_EQ(ring.cycle_through(0).size(), kCount);
}

TEST(SceneGraph, LeadsFromAnyRoadsThroughAHub) {
  const Scene scene = test::scene_from(R"(
tickets: {start: {roads: floor}}
from_any: [bow]
stages:
  floor:
    ignitions: [a]
    from_any: [b]
    phases: {a: , b: , c: }
depots: {bow: }
)");
  const SceneGraph graph(scene);
  const std::vector<bool> reached =
      graph.digraph().reachable_from(cells_of_kind(scene, CellKind::ticket));
  EXPECT_TRUE(reached[2]);
  EXPECT_TRUE(reached[graph.phase_vertex(1)]);
  EXPECT_FALSE(reached[graph.phase_vertex(2)]);
  EXPECT_EQ(graph.arc_of(0).from, graph.hub(kNone));
  EXPECT_EQ(graph.phase_at(graph.hub(kNone)), kNone);
}

}  // namespace
}  // namespace animbus
