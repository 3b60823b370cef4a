#include "run/tape/polish.h"

#include <algorithm>
#include <set>

#include "engine/program.h"

namespace animbus::tape {
namespace {

class Polisher {
 public:
  Polisher(Tape& tape, Word end)
      : tape_(tape),
        ops_(tape.ops),
        first_local_(end_of(tape.memory)),
        word_count_(first_local_ + end - kFirstLocal),
        is_dropped_(ops_.size()) {}

  void polish() {
    drop_unread();
    drop_copies();
    drop_jumps();
    close_gaps();
    place_locals();
  }

 private:
  using Code = TapeOp::Code;

  /// All words in one row.
  std::int32_t number(Word word) const {
    return word < kFirstLocal ? word : word - kFirstLocal + first_local_;
  }

  void drop_unread() {
    std::vector<bool> is_read(word_count_);
    for (Word word = 0; word < first_local_; ++word)
      is_read[word] = tape_.kinds[word] != WordKind::inner || word <= Tape::kDrawsHigh;
    is_dropped_.assign(ops_.size(), true);
    for (bool grew = true; std::exchange(grew, false);) {
      for (Target at = end_of(ops_) - 1; at >= 0; --at) {
        const TapeOp& op = ops_[at];
        if (!is_dropped_[at] || (op.is_pure() && !is_read[number(op.to)])) continue;
        is_dropped_[at] = false;
        grew = true;
        for_each_read(op, [&](Word word) { is_read[number(word)] = true; });
      }
    }
  }

  /// A local that is made only to be copied is made in its place.
  void drop_copies() {
    std::vector<std::int32_t> reads(word_count_);
    std::vector<bool> is_target(ops_.size());
    for (const TapeOp& op : ops_) {
      for_each_read(op, [&](Word word) { ++reads[number(word)]; });
      for_each_target(tape_, op, [&](Target target) { is_target[target] = true; });
    }
    for (Target at = end_of(ops_) - 1; at > 0; --at) {
      const TapeOp& op = ops_[at];
      if (is_dropped_[at] || op.code != Code::copy || op.a < kFirstLocal || is_target[at] ||
          reads[number(op.a)] > 1 || ops_[at - 1].to != op.a || ops_[at - 1].code == Code::count)
        continue;
      ops_[at - 1].to = op.to;
      is_dropped_[at] = true;
    }
  }

  Target first_kept(Target at) const {
    while (is_dropped_[at]) ++at;
    return at;
  }

  void drop_jumps() {
    // A cycle of jumps has no end.
    constexpr int kMostHops = 16;
    for (TapeOp& op : ops_) {
      for_each_target(tape_, op, [&](Target& target) {
        target = first_kept(target);
        for (int hop = 0; hop < kMostHops && ops_[target].code == Code::jump; ++hop)
          target = first_kept(ops_[target].c);
      });
    }
    for (Target at = end_of(ops_) - 2; at >= 0; --at) {
      if (ops_[at].code == Code::jump && ops_[at].c == first_kept(at + 1)) is_dropped_[at] = true;
    }
  }

  void close_gaps() {
    std::vector<Target> moved(ops_.size());
    Target kept = 0;
    for (Target at = 0; at < end_of(ops_); ++at) {
      moved[at] = kept;
      if (!is_dropped_[at]) ops_[kept++] = ops_[at];
    }
    ops_.resize(kept);
    for (TapeOp& op : ops_)
      for_each_target(tape_, op, [&](Target& target) { target = moved[target]; });
  }

  struct Life {
    Target first = kNone;
    Target last = kNone;
    /// A routine may use any memory that is shared.
    bool spans_a_call = false;
    Word word = kNone;
  };

  template <class Visit>
  void for_each_local(TapeOp& op, std::vector<Life>& lives, Visit visit) {
    const auto if_local = [&](Word& word) {
      if (word >= kFirstLocal) visit(word, lives[word - kFirstLocal]);
    };
    for_each_read(op, if_local);
    if_local(op.to);
  }

  std::vector<Life> find_lives() {
    std::vector<Life> lives(word_count_ - first_local_);
    std::vector<Target> calls;
    // Where to, and from where.
    std::vector<std::pair<Target, Target>> ways_back;
    for (Target at = 0; at < end_of(ops_); ++at) {
      for_each_local(ops_[at], lives, [&](Word /*word*/, Life& life) {
        if (life.first == kNone) life.first = at;
        life.last = at;
      });
      if (ops_[at].code == Code::call) calls.push_back(at);
      for_each_target(tape_, ops_[at], [&](Target target) {
        if (target <= at) ways_back.emplace_back(target, at);
      });
    }
    std::ranges::sort(ways_back);
    for (Life& life : lives) {
      auto loop = std::ranges::lower_bound(ways_back, std::pair(life.first + 1, 0));
      for (; loop != ways_back.end() && loop->first <= life.last; ++loop)
        life.last = std::max(life.last, loop->second);
      const auto call = std::ranges::lower_bound(calls, life.first);
      life.spans_a_call = call != calls.end() && *call < life.last;
    }
    return lives;
  }

  /// Each takes the lowest word that is free, so that a few words get most of the use.
  void place_locals() {
    std::vector<Life> lives = find_lives();
    std::set<Word> free;
    // By the op from which they are free.
    std::set<std::pair<Target, Word>> taken;
    for (Target at = 0; at < end_of(ops_); ++at) {
      for (; !taken.empty() && taken.begin()->first <= at; taken.erase(taken.begin()))
        free.insert(taken.begin()->second);
      for_each_local(ops_[at], lives, [&](Word& word, Life& life) {
        if (life.word == kNone) {
          const bool is_new = free.empty() || life.spans_a_call;
          life.word = is_new ? add_word() : free.extract(free.begin()).value();
          if (!life.spans_a_call) taken.emplace(life.last, life.word);
        }
        word = life.word;
      });
    }
  }

  Word add_word() {
    tape_.memory.push_back(0);
    tape_.kinds.push_back(WordKind::local);
    return end_of(tape_.memory) - 1;
  }

  Tape& tape_;
  std::vector<TapeOp>& ops_;
  std::int32_t first_local_;
  std::int32_t word_count_;
  std::vector<bool> is_dropped_;
};

}  // namespace

void polish(Tape& tape, Word end) { Polisher(tape, end).polish(); }

}  // namespace animbus::tape
