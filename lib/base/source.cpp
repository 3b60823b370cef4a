#include "base/source.h"

#include <fmt/core.h>

#include <algorithm>

#include "base/text.h"

namespace animbus {
namespace {

constexpr std::uint32_t kSourceBlock = 256;

}  // namespace

Source::Source(std::string name, std::string text)
    : name_(std::move(name)), text_(std::move(text)), line_starts_{0} {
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
  while (begin > 0 && (text[begin] & 0xc0) == 0x80) --begin;
  while ((text[end] & 0xc0) == 0x80) ++end;
  return {&source, static_cast<std::uint32_t>(begin), static_cast<std::uint32_t>(end)};
}

std::string line_with(Span span, std::string_view replacement) {
  // A file on one line must not be copied once for each finding.
  constexpr std::size_t kReach = 300;
  if (span.source == nullptr || span.end - span.begin > kReach) return {};
  for (const std::string_view part : {span.text(), replacement}) {
    if (part.find('\n') != std::string_view::npos) return {};
  }
  const std::string_view text = span.source->text();
  const std::size_t from = span.begin - std::min<std::size_t>(span.begin, kReach);
  std::string_view before = text.substr(from, span.begin - from);
  std::string_view after = text.substr(std::min<std::size_t>(span.end, text.size()), kReach);
  before.remove_prefix(before.rfind('\n') + 1);
  after = after.substr(0, after.find('\n'));
  if (before.size() == kReach || after.size() == kReach) return {};
  return fmt::format("{}{}{}", before, replacement, after);
}

}  // namespace animbus
