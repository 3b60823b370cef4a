#include "output/results/folder.h"

#include <gtest/gtest.h>

#include <random>

namespace animbus {
namespace {

/// Each letter is a passage, and a gap is its number of rounds in brackets.
std::string folded(std::string_view passages) {
  std::string text;
  Folder folder([&](std::string_view part) { text += part; },
                [&](std::uint64_t rounds) { text += "[" + std::to_string(rounds) + "]"; });
  for (const char passage : passages) folder.add({passage}, passage);
  folder.finish();
  return text;
}

std::string times(int count, const std::string& round) {
  std::string all;
  for (int i = 0; i < count; ++i) all += round;
  return all;
}

TEST(Folder, ShowsTheFirstAndLastRoundsOfAnyCycle) {
  EXPECT_EQ(folded("x" + times(100, "a") + "y"), "xaaa[95]aay");
  EXPECT_EQ(folded(times(100, "abc") + "ay"), "abcabcabc[95]abcabcay");
  EXPECT_EQ(folded(times(9, "ab")), times(9, "ab"));
}

TEST(Folder, ACycleWinsOverTheStretchesInIt) {
  EXPECT_LT(folded(times(1000, times(20, "a") + times(30, "b"))).size(), 250);
}

TEST(Folder, LosesNothingButWholeRounds) {
  std::mt19937 random(1);
  for (int trial = 0; trial < 200; ++trial) {
    std::string round;
    for (std::size_t size = 1 + random() % 6; round.size() < size;)
      round += static_cast<char>('a' + round.size());
    const std::string all = "x" + times(static_cast<int>(random() % 30), round) + "y";
    std::string text = folded(all);
    if (const std::size_t gap = text.find('['); gap != std::string::npos) {
      text.replace(gap, text.find(']') + 1 - gap, times(std::stoi(text.substr(gap + 1)), round));
    }
    EXPECT_EQ(text, all);
  }
}

}  // namespace
}  // namespace animbus
