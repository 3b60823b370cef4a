#include "run/tape/native.h"

#include <gtest/gtest.h>

#include <random>

#include "support/random_scene.h"

namespace animbus::tape {
namespace {

/// Ops of every kind that makes a value, and branches over them, on more words than there are
/// registers. They often name one word twice.
class RandomTape {
 public:
  explicit RandomTape(std::uint64_t seed) : random_(seed) {
    add_words(Tape::kPlayers + 1, WordKind::inner);
    inner_ = add_words(kWords, WordKind::inner);
    kept_ = add_words(kWords, WordKind::kept);
    constants_ = add_words(kNumbers.size(), WordKind::constant);
    std::ranges::copy(kNumbers, tape.memory.begin() + constants_);
    for (const Word word : {Tape::kDrawsLow, Tape::kDrawsHigh}) copy(word, constant());
    for (Word i = 0; i < kWords; ++i) copy(inner_ + i, constant());
    for (int i = 0; i < 40; ++i) add_op();
    for (Word i = 0; i < kWords; ++i)
      tape.ops.push_back({Code::add, {}, kept_ + i, kept_ + i, inner_ + i});
    tape.ops.push_back({.code = Code::stop});
  }

  std::span<const Fixed> results(const std::vector<Fixed>& memory) const {
    return {&memory[kept_], kWords};
  }

  Tape tape;

 private:
  using Code = TapeOp::Code;

  static constexpr Word kWords = 16;
  /// Those from the third on can be divided by.
  static constexpr std::array<Fixed, 13> kNumbers = {0,
                                                     -1,
                                                     1,
                                                     3,
                                                     -7,
                                                     kOne,
                                                     kOne / 2,
                                                     -kOne,
                                                     INT32_MAX,
                                                     INT32_MIN,
                                                     Fixed{1} << 31,
                                                     kMaxFixed,
                                                     -4 * kMaxFixed};

  Word add_words(std::size_t count, WordKind kind) {
    const auto first = static_cast<Word>(tape.memory.size());
    tape.memory.resize(first + count);
    tape.kinds.resize(first + count, kind);
    return first;
  }
  Word below(std::size_t count) { return static_cast<Word>(random_() % count); }
  Word constant() { return constants_ + below(kNumbers.size()); }
  Word variable() {
    return below(2) == 0 ? inner_ + below(2) : inner_ + below(std::size_t{2} * kWords);
  }
  Word operand() { return below(3) == 0 ? constant() : variable(); }
  void copy(Word to, Word from) { tape.ops.push_back({.code = Code::copy, .to = to, .a = from}); }

  void add_op() {
    const auto code = static_cast<Code>(below(static_cast<std::size_t>(Code::count) + 2));
    TapeOp op = {code, static_cast<Relation>(below(3)), variable(), operand(), operand()};
    if (code > Code::count) op = {.code = Code::draw, .to = op.to};
    if (code == Code::select) op = {code, op.relation, op.to, op.a, op.b, operand(), operand()};
    if (code == Code::modulo || code == Code::ratio) {
      const Word divisor = variable();
      copy(divisor, constants_ + 2 + below(kNumbers.size() - 2));
      (code == Code::modulo ? op.b : op.c) = below(2) == 0 ? divisor : tape.ops.back().a;
      op.relation = Relation::less;
    }
    tape.ops.push_back(op);
    if (below(3) > 0) return;
    const auto next = static_cast<Target>(tape.ops.size() + 1);
    tape.ops.push_back({Code::branch, static_cast<Relation>(below(3)), kNone, op.to,
                        below(2) == 0 ? constants_ : operand(), next, next + 1});
    if (below(2) == 0) std::swap(tape.ops.back().a, tape.ops.back().b);
    copy(variable(), operand());
  }

  std::mt19937_64 random_;
  Word inner_ = 0;
  Word kept_ = 0;
  Word constants_ = 0;
};

TEST(NativeCode, DoesWhatTheInterpreterDoes) {
  if (!has_native_code()) GTEST_SKIP() << "this build makes no native code";
  for (std::uint64_t seed = 0; seed < 10 * test::seed_count(100); ++seed) {
    const RandomTape random(seed);
    std::vector<Fixed> played = random.tape.memory;
    Profile profile(random.tape);
    play(random.tape, played, profile);
    // With an empty profile, no word gets a register.
    for (const Profile& guide : {profile, Profile(random.tape)}) {
      const NativeCode code = native_code(random.tape, guide);
      ASSERT_NE(code.play, nullptr);
      std::vector<Fixed> memory = random.tape.memory;
      code.play(memory.data());
      ASSERT_TRUE(std::ranges::equal(random.results(memory), random.results(played))) << seed;
    }
  }
}

}  // namespace
}  // namespace animbus::tape
