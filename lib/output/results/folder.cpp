#include "output/results/folder.h"

namespace animbus {
namespace {

constexpr std::size_t kLongestPeriod = 512;
// In rounds. A gap of a round or two would hide more than it saves.
constexpr std::size_t kShownFirst = 3;
constexpr std::size_t kShownLast = 2;
constexpr std::size_t kSmallestGap = 5;

}  // namespace

Folder::Folder(Sink out, std::function<void(std::uint64_t)> gap)
    : out_(std::move(out)), gap_(std::move(gap)), matches_(kLongestPeriod) {}

void Folder::add(std::string text, std::size_t shape) {
  follow(shape);
  if (period_ > 0 && matches_[period_ - 1] == 0) finish();
  if (period_ == 0) period_ = oldest_period();
  if (period_ == 0) return out_(text);
  held_.push_back(std::move(text));
  if (left_out_ == 0 && held_.size() < (kShownLast + kSmallestGap) * period_) return;
  for (; held_.size() >= (kShownLast + 1) * period_; ++left_out_) {
    held_.erase(held_.begin(), held_.begin() + static_cast<std::ptrdiff_t>(period_));
  }
}

void Folder::finish() {
  if (left_out_ > 0) gap_(left_out_);
  for (const std::string& text : held_) out_(text);
  held_.clear();
  left_out_ = period_ = 0;
}

void Folder::follow(std::size_t shape) {
  auto matches = matches_.begin();
  for (const std::size_t earlier : shapes_) {
    *matches = earlier == shape ? *matches + 1 : 0;
    ++matches;
  }
  shapes_.push_front(shape);
  if (shapes_.size() > kLongestPeriod) shapes_.pop_back();
}

/// Of those that have shown their first rounds, the one that has held longest, so that a cycle wins
/// over a stretch within it. 0 if there is none.
std::size_t Folder::oldest_period() const {
  std::size_t oldest = 0;
  for (std::size_t period = 1; period <= shapes_.size(); ++period) {
    const std::uint64_t matches = matches_[period - 1];
    if (matches > (kShownFirst - 1) * period && (oldest == 0 || matches > matches_[oldest - 1]))
      oldest = period;
  }
  return oldest;
}

}  // namespace animbus
