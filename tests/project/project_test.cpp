#include "project/project.h"

#include <gmock/gmock.h>

#include "project/lint_files.h"
#include "project/selection.h"

namespace animbus {
namespace {

using ::testing::ElementsAre;
using ::testing::HasSubstr;
using ::testing::IsEmpty;

constexpr const char* kUnsaved = R"(vars: {turns: 0}
tickets: {start: {roads: floor}}
stages: {floor: {phases: {waltz: }, roads: bow}}
depots: {bow: }
scenarios: {calm: , wild: }
)";

/// As an editor would use it: on text that is in no file, with nothing printed.
struct UnsavedText : ::testing::Test {
  std::vector<std::string> said;
  Sink listen = [this](std::string_view text) { said.emplace_back(text); };
  Project project{{.no_config = true}, {listen, listen, listen, [](auto /*findings*/) {}}};
  Inputs inputs{{{.path = "no/such.yaml", .name = "no/such.yaml", .bytes = kUnsaved}}};
};

TEST_F(UnsavedText, IsLinted) {
  const LintedFiles linted = lint_files(project, inputs, {}, [](double /*done*/) {});
  ASSERT_EQ(linted.files.size(), 1U);
  ASSERT_EQ(linted.files[0].findings.size(), 1U);
  EXPECT_EQ(linted.files[0].findings[0].diagnostic.rule, "unused-var");
  EXPECT_THAT(said, IsEmpty());
}

TEST_F(UnsavedText, GivesStudiesAndTellsItsListener) {
  const Studies studies = select_studies(
      project, inputs, {{{{"--scenario", {"wild"}}, {"--sweep", {"current_speed=0,2"}}}}});
  EXPECT_EQ(studies.all.size(), 2U);
  EXPECT_EQ(studies.all[1].scenario->name, "wild");
  EXPECT_THAT(said, ElementsAre(HasSubstr("2 is clamped")));
}

}  // namespace
}  // namespace animbus
