#include "output/diff/excerpts.h"

#include <algorithm>

#include "base/text.h"

namespace animbus {

std::pair<std::string, std::string> differing_excerpts(std::string_view before,
                                                       std::string_view after) {
  constexpr std::size_t kShortText = 40;
  constexpr std::ptrdiff_t kWordsAround = 3;
  constexpr std::ptrdiff_t kMostWords = 20;
  if (std::max(before.size(), after.size()) <= kShortText)
    return {std::string(before), std::string(after)};
  const std::vector<std::string_view> old = split(before, ' ');
  const std::vector<std::string_view> now = split(after, ' ');
  const std::ptrdiff_t head = std::ranges::mismatch(old, now).in1 - old.begin();
  const std::ptrdiff_t tail =
      std::mismatch(old.rbegin(), old.rend() - head, now.rbegin(), now.rend() - head).first -
      old.rbegin();
  // One word is no longer than the mark for it.
  const auto left_out = [&](std::ptrdiff_t same) {
    return same > kWordsAround + 1 ? same - kWordsAround : 0;
  };
  const auto excerpt = [&](const std::vector<std::string_view>& words) {
    const auto first = words.begin() + left_out(head);
    const auto end = first + std::min(words.end() - left_out(tail) - first, kMostWords);
    std::vector<std::string> kept(first, end);
    if (first != words.begin()) kept.insert(kept.begin(), "…");
    if (end != words.end()) kept.emplace_back("…");
    return join(kept, " ");
  };
  return {excerpt(old), excerpt(now)};
}

}  // namespace animbus
