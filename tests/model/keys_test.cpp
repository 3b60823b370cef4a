#include "model/keys.h"

#include <gmock/gmock.h>

namespace animbus {
namespace {

TEST(Keys, QuoteOnlyNamesThatHoldASeparator) {
  EXPECT_EQ(key_part("big-dog `1` > 2"), "big-dog `1` > 2");
  EXPECT_EQ(key_part("a->`b`"), "`a->``b```");
  for (const char* name : {"a/b", "a.b", "a#2", "*"}) {
    EXPECT_EQ(key_part(name), std::string("`").append(name).append("`"));
  }
}

TEST(Keys, ARepeatSkipsANumberThatANameHasTaken) {
  Scene scene{.cells = {{.name = "d"}}};
  for (const char* name : {"a#2", "a", "a", "a#3"})
    scene.roads.push_back({.name = name, .to_cell = 0});
  assign_keys(scene);
  EXPECT_EQ(scene.roads[2].key, "a#3");
  EXPECT_EQ(scene.roads[3].key, "a#3#2");
}

}  // namespace
}  // namespace animbus
