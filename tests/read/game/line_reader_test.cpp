#include "read/game/line_reader.h"

#include <gtest/gtest.h>
#include <unistd.h>

#include <filesystem>
#include <random>

#include "base/text.h"
#include "support/random_scene.h"

namespace animbus::unity {
namespace {

class RandomLines : public testing::Test {
 protected:
  void TearDown() override { std::filesystem::remove(path_); }

  /// Several blocks' worth, in which one line in fifty has a `!`.
  void write(std::uint64_t seed, std::size_t longest) {
    std::mt19937 luck(seed);
    const char* const end = seed % 2 == 0 ? "\n" : "\r\n";
    std::string text;
    lines_.clear();
    starts_.clear();
    while (text.size() < 400'000) {
      lines_.emplace_back(1 + luck() % longest, static_cast<char>('a' + luck() % 26));
      if (luck() % 50 == 0) lines_.back()[luck() % lines_.back().size()] = '!';
      starts_.push_back(text.size());
      text += lines_.back() + end;
    }
    std::ofstream(path_, std::ios::binary) << (seed % 3 == 0 ? trim(text) : text);
  }

  std::string path_ =
      std::filesystem::temp_directory_path() / ("animbus-lines-" + std::to_string(getpid()));
  std::vector<std::string> lines_;
  std::vector<std::uint64_t> starts_;
};

TEST_F(RandomLines, ComeWholeAndInTheirPlaces) {
  for (std::uint64_t seed = 0; seed < test::seed_count(12); ++seed) {
    write(seed, 200);
    LineReader reader(path_);
    for (std::size_t i = 0; i < lines_.size(); ++i) {
      const std::string_view line = reader.next().value_or("");
      ASSERT_EQ(line, lines_[i]) << seed;
      ASSERT_EQ(reader.offset_of(line), starts_[i]) << seed;
    }
    EXPECT_FALSE(reader.next());
    EXPECT_FALSE(reader.has_failed());
  }
}

TEST_F(RandomLines, AreSkippedUpToEachMark) {
  for (std::uint64_t seed = 0; seed < test::seed_count(12); ++seed) {
    write(seed, 2000);
    LineReader reader(path_);
    for (const std::string& line : lines_) {
      if (!contains(line, '!')) continue;
      reader.skip_to_line_with('!');
      ASSERT_EQ(reader.next(), line) << seed;
    }
  }
}

TEST_F(RandomLines, AreFoundAgainByOffsetHoweverLong) {
  for (std::uint64_t seed = 0; seed < test::seed_count(12); ++seed) {
    write(seed, seed < 6 ? 200 : 200'000);
    const std::vector<LineOfFile> found = lines_at(path_, starts_);
    for (std::size_t i = 0; i < lines_.size(); ++i) {
      ASSERT_EQ(found[i].number, i + 1) << seed;
      ASSERT_TRUE(lines_[i].starts_with(found[i].text)) << seed;
    }
  }
}

TEST(LineReader, FailsOnAFileThatIsNotThere) {
  LineReader reader("no/such/file");
  EXPECT_FALSE(reader.next());
  EXPECT_TRUE(reader.has_failed());
}

}  // namespace
}  // namespace animbus::unity
