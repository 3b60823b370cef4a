#include "base/source.h"

#include <fmt/core.h>

#include <algorithm>

#include "base/text.h"

namespace animbus {
namespace {

constexpr std::uint32_t kSourceBlock = 256;

}  // namespace

std::uint32_t FileLayout::size_of(std::string_view text) const {
  if (unit == 1) return static_cast<std::uint32_t>(text.size());
  const auto needs_a_pair = [&](char byte) { return unit == 2 && (byte & 0xf8) == 0xf0; };
  return unit * (count_characters(text) + std::ranges::count_if(text, needs_a_pair));
}

Source::Source(std::string name, std::string text, FileLayout layout)
    : name_(std::move(name)), text_(std::move(text)), layout_(std::move(layout)), line_starts_{0} {
  for (auto at = text_.find('\n'); at != std::string::npos; at = text_.find('\n', at + 1)) {
    line_starts_.push_back(static_cast<std::uint32_t>(at + 1));
  }
  std::uint32_t characters = 0;
  for (std::size_t at = 0; at <= text_.size(); at += kSourceBlock) {
    characters_before_block_.push_back(characters);
    characters += count_characters(std::string_view(text_).substr(at, kSourceBlock));
  }
}

std::uint32_t Source::characters_before(std::uint32_t offset) const {
  const std::uint32_t rest = offset % kSourceBlock;
  return characters_before_block_[offset / kSourceBlock] +
         count_characters(std::string_view(text_).substr(offset - rest, rest));
}

Position Source::position(std::uint32_t offset) const {
  offset = std::min(offset, static_cast<std::uint32_t>(text_.size()));
  const auto next = std::upper_bound(line_starts_.begin(), line_starts_.end(), offset);
  return {static_cast<std::uint32_t>(next - line_starts_.begin()),
          characters_before(offset) - characters_before(*(next - 1)) + 1};
}

std::uint32_t Source::line_start(std::uint32_t number) const {
  const bool exists = number >= 1 && number <= line_starts_.size();
  return exists ? line_starts_[number - 1] : static_cast<std::uint32_t>(text_.size());
}

std::uint32_t Source::offset_in_file(std::uint32_t offset) const {
  const auto [from, in_file] =
      std::ranges::upper_bound(layout_.anchors, std::pair(offset, UINT32_MAX))[-1];
  return in_file + layout_.size_of(std::string_view(text_).substr(from, offset - from));
}

std::string_view Source::line(std::uint32_t number) const {
  const std::uint32_t start = line_start(number);
  const bool has_line_end = number >= 1 && number < line_starts_.size();
  return std::string_view(text_).substr(
      start, has_line_end ? line_starts_[number] - 1 - start : std::string_view::npos);
}

std::string_view Span::text() const {
  if (source == nullptr || begin > source->text().size()) return {};
  return std::string_view(source->text()).substr(begin, end - begin);
}

Position Span::start() const { return source != nullptr ? source->position(begin) : Position{}; }

Position Span::finish() const { return source != nullptr ? source->position(end) : Position{}; }

std::string Span::place() const {
  if (source == nullptr) return {};
  const Position at = start();
  return fmt::format("{}:{}:{}", source->name(), at.line, at.column);
}

Span span_in(const Source& source, std::size_t begin, std::size_t end) {
  const std::string& text = source.text();
  begin = std::min(begin, text.size());
  end = std::clamp(end, begin, text.size());
  while (begin > 0 && is_continuation(text[begin])) --begin;
  while (is_continuation(text[end])) ++end;
  return {&source, static_cast<std::uint32_t>(begin), static_cast<std::uint32_t>(end)};
}

std::string Edit::line() const {
  // A file on one line must not be copied once for each finding.
  constexpr std::size_t kReach = 300;
  if (span.source == nullptr || span.end - span.begin > kReach) return {};
  for (const std::string_view part : {span.text(), std::string_view(text)}) {
    if (part.find('\n') != std::string_view::npos) return {};
  }
  const std::string_view whole = span.source->text();
  const std::size_t from = span.begin - std::min<std::size_t>(span.begin, kReach);
  std::string_view before = whole.substr(from, span.begin - from);
  std::string_view after = whole.substr(std::min<std::size_t>(span.end, whole.size()), kReach);
  before.remove_prefix(before.rfind('\n') + 1);
  after = after.substr(0, after.find('\n'));
  if (before.size() == kReach || after.size() == kReach) return {};
  return fmt::format("{}{}{}", before, text, after);
}

std::optional<Edit> replacing(Span span, std::string_view text) {
  Edit edit{span, std::string(text)};
  return edit.line().empty() ? std::nullopt : std::optional(std::move(edit));
}

}  // namespace animbus
