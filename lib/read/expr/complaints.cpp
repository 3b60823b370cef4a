#include "read/expr/complaints.h"

#include <fmt/core.h>

#include <algorithm>
#include <utility>

namespace animbus::reading {

bool NameTable::add(std::string name, std::int32_t id) {
  const auto [entry, is_new] = ids_.try_emplace(std::move(name), id);
  if (is_new) names_.emplace_back(entry->first);
  return is_new;
}

std::int32_t NameTable::find(const std::string& name) const {
  const auto entry = ids_.find(name);
  return entry == ids_.end() ? kNone : entry->second;
}

Complaints::Complaints(std::vector<Diagnostic>& diagnostics, std::size_t text_size)
    : diagnostics_(diagnostics), suggestion_budget_(100'000 + 50 * text_size) {}

Diagnostic& Complaints::error(std::string_view rule, Span span, std::string message,
                              std::string help) {
  has_errors_ = true;
  return diagnostics_.emplace_back(Diagnostic{.rule = std::string(rule),
                                              .span = span,
                                              .message = std::move(message),
                                              .help = std::move(help),
                                              .scope = scope});
}

void Complaints::warning(Diagnostic finding) {
  finding.severity = Severity::warning;
  finding.scope = scope;
  diagnostics_.push_back(std::move(finding));
}

void Complaints::key_case(Span span, std::string_view keyword) {
  const bool has_quotes = span.text().size() == keyword.size() + 2;
  const Span word = has_quotes ? Span{span.source, span.begin + 1, span.end - 1} : span;
  warning({.rule = "key-case",
           .span = span,
           .message = fmt::format("{} is read as `{}`", ticked(word.text()), keyword),
           .help = "write the format's own words in lower case",
           .edit = replacing(word, keyword),
           .fix = Fix::edit});
}

Diagnostic* Complaints::unknown_name(Span span, const std::string& name, std::string_view noun,
                                     std::span<const std::string_view> known,
                                     std::string_view help) {
  if (is_excused(name)) return nullptr;
  Diagnostic& found =
      error("unknown-name", span, fmt::format("no {} is named {}", noun, ticked(name)),
            std::string(help));
  if (const auto reason = explained_.find(name); reason != explained_.end()) {
    found.help = reason->second;
    return &found;
  }
  constexpr std::size_t kMostListed = 8;
  if (!known.empty() && known.size() <= kMostListed) {
    found.help = fmt::format("use {}{}{}", listed(known, "or"), help.empty() ? "" : ", or ", help);
  }
  if (const std::string_view close = suggest(name, known); !close.empty()) {
    found.help_without_mend =
        std::exchange(found.help, fmt::format("did you mean {}?", ticked(close)));
    const bool is_simple = close.find_first_of(" -,:#'\"`[]{}") == std::string_view::npos;
    if (const std::size_t at = span.text().find(name); is_simple && at != std::string_view::npos) {
      found.edit =
          replacing(span_in(*span.source, span.begin + at, span.begin + at + name.size()), close);
    }
  }
  return &found;
}

std::string_view Complaints::suggest(std::string_view name,
                                     std::span<const std::string_view> known) {
  constexpr std::size_t kAlwaysCompared = 20;
  if (known.size() > kAlwaysCompared) {
    const std::size_t letters = std::min<std::size_t>(name.size(), 100);
    const std::size_t cost = known.size() * (letters * letters + 64);
    if (cost > suggestion_budget_) return {};
    suggestion_budget_ -= cost;
  }
  return closest_name(name, known);
}

void Complaints::replace_since(std::size_t size, Diagnostic cause) {
  has_errors_ = true;
  cause.scope = scope;
  diagnostics_.resize(size);
  diagnostics_.push_back(std::move(cause));
}

}  // namespace animbus::reading
