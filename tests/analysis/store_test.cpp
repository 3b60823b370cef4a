#include <gtest/gtest.h>

#include "analysis/answer_sequences.h"
#include "analysis/packing.h"
#include "analysis/state_store.h"

namespace animbus {
namespace {

TEST(AnswerSequences, GoesThroughAnUnevenTreeOnceAndCanBeUsedAgain) {
  AnswerSequences replay;
  for (int round = 0; round < 2; ++round) {
    std::vector<std::string> seen;
    do {
      const std::int64_t first = replay.choose(3);
      seen.push_back(std::to_string(first));
      if (first == 1) seen.back() += std::to_string(replay.choose(2));
      EXPECT_EQ(replay.choices().size(), seen.back().size());
    } while (replay.next());
    EXPECT_EQ(seen, (std::vector<std::string>{"0", "10", "11", "2"}));
  }
}

TEST(AnswerSequences, StartsAfreshAfterAReset) {
  AnswerSequences replay;
  replay.choose(5);
  ASSERT_TRUE(replay.next());
  replay.reset();
  EXPECT_EQ(replay.choose(1), 0);
  EXPECT_FALSE(replay.next());
}

TEST(StateStore, NumbersKeysInTheOrderFirstSeenAcrossGrowth) {
  StateStore store;
  const auto key_of = [](StateId id) { return std::string(id % 3, '\0') + std::to_string(id); };
  for (const bool is_new : {true, false}) {
    for (StateId id = 0; id < 1000; ++id)
      ASSERT_EQ(store.intern(key_of(id)), std::pair(id, is_new));
  }
  EXPECT_EQ(store.size(), 1000);
  EXPECT_EQ(store.key(767), key_of(767));
  EXPECT_EQ(store.intern(""), std::pair(StateId{1000}, true));
}

TEST(PackedWords, ComeBackAndAreShortWhenSmall) {
  const std::vector<Fixed> words = {
      0,         1,         -1,         kOne,          -kOne,        kOne / 2,
      31 * kOne, kMaxFixed, -kMaxFixed, kMaxFixed - 1, 1 - kMaxFixed};
  std::string key;
  for (const Fixed word : words) pack_word(key, word);
  std::string_view rest = key;
  for (const Fixed word : words) EXPECT_EQ(unpack_word(rest), word);
  EXPECT_TRUE(rest.empty());

  key.clear();
  pack_word(key, 31 * kOne);
  pack_word(key, kNone);
  EXPECT_EQ(key.size(), 2);
}

}  // namespace
}  // namespace animbus
