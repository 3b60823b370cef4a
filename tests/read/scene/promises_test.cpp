#include "model/print.h"
#include "read/scene/loading.h"
#include "support/scenes.h"

namespace animbus::test {
namespace {

std::string with_promises(const std::string& promises) {
  return "vars: {x: 0, at: false}\ntickets: {t: {roads: ring}}\n"
         "stages: {ring: {phases: {grab: , a.b: }}}\npromises: {" +
         promises + "}\n";
}

TEST(ReadPromises, ErrorsSayWhereAndWhatToWrite) {
  const std::vector<Fault> faults = {
      {"p: ", "bad-value p", "`{never: B}`"},
      {"p: x > 0", "bad-value x > 0", "`{never: B}`"},
      {"p: {after: at}", "bad-value p", "has no `never`"},
      {"p: {nevr: at}", "unknown-key nevr", "did you mean `never`?"},
      {"p: {when: at, eventually: at}", "unknown-key when", "did you mean `after`?"},
      {"p: {never: }", "bad-value never", "is empty"},
      {"p: {after: [], never: at}", "bad-value after", "is empty"},
      {"p: {never: at, possible: at}", "bad-value possible", "two promises"},
      {"p: {eventually: at}", "bad-value eventually", "needs an `after`"},
      {"p: {never: at, until: at}", "bad-value until", "needs an `after`"},
      {"p: {after: at, eventually: at, until: at}", "bad-value until", "only with `never`"},
      {"p: {after: at, never: at, within: 1}", "bad-value within", "only with `eventually`"},
      {"p: {after: at, possible: at}", "bad-value after", "beside `possible`"},
      {"p: {after: at, eventually: at, within: -1}", "bad-value -1", "negative"},
      {"p: {never: x}", "type-mismatch x", "`x > 0`"},
      {"p: {never: 'uniform(0, 1) > x'}", "bad-value uniform(0, 1)", "cannot be used here"},
  };
  for (const Fault& fault : faults) expect_one_finding(with_promises(fault.text), fault);
}

TEST(ReadPromises, AtTakesAKey) {
  const std::vector<Fault> faults = {
      {"at('ring/grap')", "unknown-name 'ring/grap'", "did you mean `ring/grab`?"},
      {"at('grab')", "unknown-name 'grab'", "without its stage; did you mean `ring/grab`?"},
      {"at('ring/a.b')", "unknown-name 'ring/a.b'", "ring/`a.b`"},
      {"at(ring)", "syntax at(ring)", "in quotes"},
      {"at()", "syntax at()", "in quotes"},
      {"\"at('ring', 'grab')\"", "syntax ,", "one key"},
  };
  for (const Fault& fault : faults)
    expect_one_finding(with_promises("p: {never: " + fault.text + "}"), fault);
}

TEST(ReadPromises, AtPrintsAsItIsWritten) {
  for (const std::string text :
       {"at('ring')", "not at('ring/grab') or at", "at('ring/`a.b`') == at"}) {
    const Scene scene = scene_from(with_promises("p: {never: \"" + text + "\"}"));
    EXPECT_EQ(conditions_text(scene, scene.promises[0].target), text);
  }
}

TEST(ReadPromises, UseWhatTheyNameAndAddNothingThatCanBeNamed) {
  const std::string text = with_promises("p: {never: x > 0, description: d, allow: r}");
  const Scene scene = scene_from(text);
  EXPECT_TRUE(scene.variables[kBuiltinCount].used);
  EXPECT_EQ(scene.scopes[scene.promises[0].scope].allows[0].rule, "r");
  const std::string flag = scene.variables[scene.promises[0].flag].name;
  expect_one_finding(text + "remote: " + flag, {flag, "unknown-name " + flag, "no variable"});
}

TEST(ReadPromises, AreMetricsUnlessNoRunCanBreakThem) {
  const std::vector<Fault> faults = {
      {"promises.kpet.broken < 1%", "unknown-name kpet", "`kept`"},
      {"promises.can.broken == 0", "bad-value can", "only `lint`"},
  };
  const std::string text = with_promises("kept: {never: at}, can: {possible: at}");
  for (const Fault& fault : faults)
    expect_one_finding(text + "scenarios: {a: {expect: " + fault.text + "}}", fault);
}

}  // namespace
}  // namespace animbus::test
