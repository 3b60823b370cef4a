#include "output/pictures/diagram.h"

#include <gmock/gmock.h>

#include "base/text.h"
#include "lint/lint.h"
#include "support/scenes.h"

namespace animbus {
namespace {

using testing::ElementsAre;
using testing::IsEmpty;

Diagram linted_diagram(std::string_view yaml) {
  const Document document = load_scenes("scene.yaml", yaml).at(0);
  Diagram diagram = diagram_of(document.scene, kRoomInExport);
  mark_findings(diagram, document.scene, lint(document).findings);
  return diagram;
}

std::vector<std::string> rules_of(const Diagram::Marks& marks) { return with_marks({}, marks); }

TEST(Caption, ALongNameKeepsBothItsEnds) {
  EXPECT_EQ(clipped("short", 9), "short");
  EXPECT_EQ(clipped("Locomotion_Left_02", 12), "Locomot…t_02");
  EXPECT_EQ(clipped("a\nb", 9), "a\\nb");
}

TEST(Caption, NoTextOverflowsItsRoom) {
  for (const std::string piece : {"x", "é", "歩く", "a b", "e\u0301", "\x1b", " and "}) {
    std::string text;
    for (int count = 0; count < 60; ++count, text += piece) {
      const std::string name = clipped(text, 12);
      EXPECT_LE(display_width(name), 12U) << text;
      EXPECT_EQ(printable(name), name) << "a character was split";
      const std::vector<std::string> lines = wrapped({text}, kRoomOnPage);
      EXPECT_LE(lines.size(), kRoomOnPage.label_lines);
      for (const std::string& line : lines) EXPECT_LE(display_width(line), kRoomOnPage.label_width);
    }
  }
}

TEST(Caption, AConditionBreaksBeforeItsAnd) {
  EXPECT_THAT(wrapped({"speed > 0.5 and health >= 10", "chance 5%"}, kRoomOnPage),
              ElementsAre("speed > 0.5", "and health >= 10", "chance 5%"));
}

TEST(Diagram, ARoadCarriesAllThatDecidesIt) {
  const Diagram diagram = diagram_of(test::scene_from(R"(
tickets: {start: {roads: {to: end, name: quit, when: [time > 1, integrity < 5], chance: 15%,
                          weight: 2, priority: 3, transition: [bow, 0.5]}}}
depots: {end: }
)"),
                                     kRoomInExport);
  EXPECT_THAT(diagram.edges.at(0).label,
              ElementsAre("quit:", "time > 1 and integrity < 5", "chance 15%", "weight 2",
                          "priority 3", "via bow, 0.5 s"));
}

TEST(Diagram, RoadsStartAtPhasesBordersOrHubs) {
  const Diagram diagram = diagram_of(test::scene_from(R"(
from_any: end
tickets: {start: {roads: s}}
stages: {s: {ignitions: b, roads: [end, s], from_any: a, phases: {a: , b: {roads: a}}}}
depots: {end: }
)"),
                                     kRoomInExport);
  const auto place = [&](Diagram::End end) {
    return end.stage == kNone ? diagram.nodes[end.node].name : "border";
  };
  std::vector<std::string> roads;
  roads.reserve(diagram.edges.size());
  for (const auto& edge : diagram.edges) roads.push_back(place(edge.from) + ">" + place(edge.to));
  EXPECT_THAT(roads, ElementsAre("any stage>end", "start>border", "border>end", "any phase>b",
                                 "any phase>a", "b>a"));
  EXPECT_EQ(diagram.nodes[0].kind, Diagram::Node::Kind::phase);
  EXPECT_EQ(diagram.nodes[1].kind, Diagram::Node::Kind::ignition);
}

TEST(Marks, EachFindingGoesOnWhatItIsAbout) {
  const Diagram diagram = linted_diagram(R"(
vars: {spare: 0}
tickets: {start: {roads: s}}
stages:
  s:
    ignitions: a
    roads: {to: end, immediate: true, chance: 0.5}
    phases: {a: , orphan: }
  island: {phases: {c: }, roads: end}
depots: {end: }
)");
  EXPECT_THAT(diagram.nodes[0].marks, IsEmpty());
  EXPECT_THAT(rules_of(diagram.nodes[1].marks), ElementsAre("error: unreachable-phase"));
  EXPECT_THAT(rules_of(diagram.stages[1].marks), ElementsAre("error: unreachable-stage"));
  EXPECT_THAT(rules_of(diagram.edges[1].marks), ElementsAre("warning: immediate-chance"));
  EXPECT_THAT(rules_of(diagram.marks), ElementsAre("warning: unused-var"));
}

TEST(Marks, OfTwoThingsThatShareTheirTextOnlyTheOneAtFaultIsMarked) {
  const Diagram diagram = linted_diagram(R"(
endless: true
tickets: {start: {roads: s}}
stages:
  s:
    phases:
      a: {roads: &late {to: c, when: current_phase == 'a'}}
      b: {roads: *late}
      c: {roads: [a, b]}
)");
  EXPECT_THAT(diagram.edges[1].marks, IsEmpty());
  EXPECT_THAT(rules_of(diagram.edges[2].marks), ElementsAre("error: dead-road"));
}

}  // namespace
}  // namespace animbus
