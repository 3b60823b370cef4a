#include "read/unity/asset.h"

#include <gtest/gtest.h>

#include <cmath>
#include <random>

#include "read/unity/clip.h"
#include "read/unity/names.h"
#include "read/unity/unity.h"

namespace animbus::unity {
namespace {

constexpr std::string_view kLamp = R"(%YAML 1.1
%TAG !u! tag:unity3d.com,2011:
--- !u!1102 &-9223372036854775808
AnimatorState:
  m_Name: "\uD83D\uDCA1 on \ud83d\udca1"
  m_Speed: .5
  m_Tag: plain \uD83D\uDCA1 "text
  m_Transitions:
  - {fileID: 3}
--- !u!91 &9100000
AnimatorController:
  m_AnimatorParameters:
  - m_Name: lit
    m_Type: 4
  m_AnimatorLayers:
  - m_Name: Lamp
    m_StateMachine: {fileID: 2}
--- !u!1107 &2
AnimatorStateMachine:
  m_ChildStates:
  - m_State: {fileID: -9223372036854775808}
--- !u!1101 &3 stripped
AnimatorStateTransition:
  m_Conditions:
  - m_ConditionMode: 2
    m_ConditionEvent: lit
  m_IsExit: 1
  m_ExitTime: NaN
)";

TEST(UnityAsset, FindsObjectsByTheirIds) {
  const Asset asset("Lamp.controller", kLamp);
  ASSERT_EQ(asset.objects().size(), 4U);
  EXPECT_EQ(asset.first(ClassId::controller)->id, 9100000);
  EXPECT_EQ(asset.find(3)->header.text(), "--- !u!1101 &3 stripped");
  EXPECT_TRUE(std::isnan(number_in(asset.find(3)->fields["m_ExitTime"])));
  EXPECT_EQ(asset.find(4), nullptr);
}

TEST(UnityAsset, JoinsSurrogatesOnlyInDoubleQuotes) {
  const Asset asset("Lamp.controller", kLamp);
  const YamlNode& fields = asset.find(INT64_MIN)->fields;
  EXPECT_EQ(fields["m_Name"].text(), "\U0001F4A1 on \U0001F4A1");
  EXPECT_EQ(fields["m_Tag"].text(), R"(plain \uD83D\uDCA1 "text)");
  EXPECT_EQ(fields["m_Speed"].span.place(), "Lamp.controller:6:12");
}

TEST(UnityClip, LastsFromItsStartToItsStop) {
  const auto clip = read_clip(
      "AnimationClip:\n  m_Name: 'Wave: left'\n  m_AnimationClipSettings:\n"
      "    m_StartTime: 0.5\n    m_StopTime: 2\n");
  ASSERT_TRUE(clip);
  EXPECT_EQ(clip->name, "Wave: left");
  EXPECT_EQ(clip->seconds, 1.5);
  EXPECT_FALSE(read_clip("AnimationClip:\n  m_Name: Wave\n"));
}

TEST(UnityNames, NeverRepeat) {
  UniqueNames names;
  EXPECT_EQ(names.claim("a_2"), "a_2");
  EXPECT_EQ(names.claim("a"), "a");
  EXPECT_EQ(names.claim("a"), "a_3");
  EXPECT_EQ(names.claim("\u00e9"), "\u00e9");
  EXPECT_EQ(names.claim("e\u0301"), "\u00e9_2");
}

TEST(UnityScene, PointsIntoTheController) {
  Projects projects;
  const std::vector<Document> documents = load_controller("Lamp.controller", kLamp, projects);
  ASSERT_EQ(documents.size(), 1U);
  const Scene& scene = documents[0].scene;
  EXPECT_EQ(scene.origin->phase, "state");
  EXPECT_EQ(scene.span.text(), "Lamp");
  EXPECT_EQ(scene.variables.back().span.text(), "lit");
  EXPECT_EQ(scene.phases.at(0).span.start().line, 5U);
  EXPECT_EQ(scene.phases.at(0).speed, kOne / 2);
  EXPECT_EQ(scene.roads.back().span.text(), "--- !u!1101 &3 stripped");
  EXPECT_EQ(scene.exprs.at(scene.roads.back().when.at(0)).span, scene.roads.back().span);
}

TEST(UnityScene, ADamagedFileLoadsOrSaysWhyNot) {
  std::mt19937 random(1);
  Projects projects;
  for (int round = 0; round < 1500; ++round) {
    std::string text(kLamp);
    const std::size_t at = random() % text.size();
    text.replace(at, random() % 12, text.substr(random() % text.size(), random() % 12));
    for (const Document& document : load_controller("/Lamp.controller", text, projects)) {
      EXPECT_TRUE(document.loads || document.diagnostics.size() == 1) << text;
      // The scene built for a layer always loads.
      EXPECT_TRUE(document.loads || document.scene.name == "/Lamp.controller") << text;
    }
  }
}

}  // namespace
}  // namespace animbus::unity
