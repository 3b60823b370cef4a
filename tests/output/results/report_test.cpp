#include <gtest/gtest.h>

#include <random>

#include "output/results/table.h"
#include "output/results/wording.h"
#include "support/scenes.h"

namespace animbus {
namespace {

TEST(Table, ColoursTakeNoRoomAndWideLettersTakeTwo) {
  EXPECT_EQ(text_table({{"\x1b[1ma\x1b[0m", "1"}, {"扉扉", "22"}}, "lr", 1),
            " \x1b[1ma\x1b[0m      1\n 扉扉  22\n");
}

TEST(Table, NamesStayText) {
  EXPECT_EQ(csv_text("=SUM(A1)"), "'=SUM(A1)");
  EXPECT_EQ(csv_text(" @x"), "' @x");
  EXPECT_EQ(csv_text("a,\"b\"\n"), "\"a,\"\"b\"\"\\n\"");
  EXPECT_EQ(markdown_text("<b>|*"), "\\<b\\>\\|\\*");
  EXPECT_EQ(markdown_code("`a|b"), "`` `a\\|b ``");
}

TEST(Wording, OnlyCertaintyReadsAsAllOrNothing) {
  EXPECT_EQ(percent_text(0.165), "16.5%");
  EXPECT_EQ(percent_text(0.0001), "0.010%");
  EXPECT_EQ(percent_text(0.9999), "99.990%");
  EXPECT_EQ(percent_text(1e-15), "1e-13%");
  EXPECT_EQ(percent_text(1 - 1e-15), ">99.9999%");
}

TEST(Wording, AnOpenEndedRangeKeepsItsStart) {
  EXPECT_EQ(loops_text({.mean = 4.5, .min = 3}), "mean 4.5, at least 3");
  EXPECT_EQ(time_text({.mean = 4.5, .min = 3}), "mean 4.5 s, at least 3 s");
}

TEST(Wording, BinsHoldEveryRun) {
  const auto scene =
      std::make_shared<const Scene>(test::scene_from("tickets: {t: {roads: d}}\ndepots: {d: }"));
  std::mt19937_64 random(1);
  for (int round = 0; round < 300; ++round) {
    Result result({.scene = scene});
    std::uint64_t loops = random() % 5;
    for (std::uint64_t bars = 1 + random() % 40; bars > 0;
         --bars, loops += 1 + random() % (1 + round)) {
      result.loops.histogram.push_back({loops, 1});
      if (bars > 2) result.loops.p99 = loops;
      ++result.runs;
    }
    const std::vector<LoopBin> bins = loop_bins(result, 12);
    double all = 0;
    for (const LoopBin& bin : bins) all += bin.part;
    ASSERT_LE(bins.size(), 12U);
    ASSERT_NEAR(all, 1, 1e-12);
  }
}

}  // namespace
}  // namespace animbus
