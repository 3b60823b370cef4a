#include "run/tape/arrangement.h"

#include <algorithm>

#include "engine/program.h"

namespace animbus::tape {
namespace {

/// `kNone` if it is not worth following.
Target likeliest_after(const Tape& tape, const Profile& profile, Target last,
                       const std::vector<bool>& is_placed) {
  const TapeOp& op = tape.ops[last];
  const auto if_free = [&](Target target) { return is_placed[target] ? kNone : target; };
  if (!op.is_last()) return if_free(last + 1);
  if (op.code == TapeOp::Code::jump) return if_free(op.c);
  if (op.code != TapeOp::Code::branch) return kNone;
  const std::uint64_t yeses = profile.yeses[last];
  const std::uint64_t noes = profile.uses[last] - yeses;
  const bool says_yes = yeses != noes ? yeses > noes : op.c == last + 1;
  if (const Target likelier = if_free(says_yes ? op.c : op.d); likelier != kNone) return likelier;
  return std::min(yeses, noes) > 0 || yeses == noes ? if_free(says_yes ? op.d : op.c) : kNone;
}

}  // namespace

std::vector<Stretch> arranged(const Tape& tape, const Profile& profile) {
  std::vector<bool> is_head(tape.ops.size());
  for (const TapeOp& op : tape.ops)
    for_each_target(tape, op, [&](Target target) { is_head[target] = true; });
  std::vector<Target> heads = {0};
  for (const bool is_used : {true, false}) {
    for (Target at = 0; at < end_of(tape.ops); ++at) {
      if (is_head[at] && (profile.uses[at] > 0) == is_used) heads.push_back(at);
    }
  }
  std::vector<bool> is_placed(tape.ops.size());
  std::vector<Stretch> order;
  for (Target at : heads) {
    while (at != kNone && !is_placed[at]) {
      is_placed[at] = true;
      Target last = at;
      while (!tape.ops[last].is_last() && !is_head[last + 1]) ++last;
      order.push_back({at, last + 1});
      at = likeliest_after(tape, profile, last, is_placed);
    }
  }
  return order;
}

std::vector<Word> busiest_words(const Tape& tape, const Profile& profile, std::size_t count) {
  std::vector<std::int64_t> gains(tape.memory.size());
  for (std::size_t at = 0; at < tape.ops.size(); ++at) {
    const auto uses = static_cast<std::int64_t>(profile.uses[at]);
    const TapeOp& op = tape.ops[at];
    for_each_read(op, [&](Word word) { gains[word] += uses; });
    if (op.to != kNone) gains[op.to] += 2 * uses;
    if (op.code != TapeOp::Code::draw) continue;
    for (const Word word : {Tape::kDrawsLow, Tape::kDrawsHigh}) gains[word] += 5 * uses;
  }
  std::vector<Word> words;
  for (Word word = 0; word < end_of(gains); ++word) {
    // The next op waits for a local, as it does not for a counter.
    if (tape.kinds[word] == WordKind::local) gains[word] *= 3;
    const bool is_free = tape.kinds[word] == WordKind::local || tape.kinds[word] == WordKind::inner;
    if (gains[word] > 0 && is_free) words.push_back(word);
  }
  std::ranges::stable_sort(words, std::greater(), [&](Word word) { return gains[word]; });
  words.resize(std::min(words.size(), count));
  return words;
}

}  // namespace animbus::tape
