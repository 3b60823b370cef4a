#include "read/scene/mends.h"

#include <algorithm>
#include <map>
#include <set>
#include <tuple>

#include "base/failure.h"
#include "base/text.h"

namespace animbus::reading {
namespace {

/// By line. The mends of one trial are on different lines.
using Trial = std::map<std::uint32_t, Diagnostic*>;
using ErrorKey = std::tuple<std::uint32_t, std::string, std::string>;

ErrorKey key_of_error(const Diagnostic& error) {
  return {error.span.start().line, error.rule, error.message};
}

template <class Documents, class Visit>
void for_each_error(Documents& documents, const Source& source, Visit visit) {
  for (auto& document : documents) {
    for (auto& found : document.diagnostics) {
      if (found.severity == Severity::error && found.span.file() == source.name()) visit(found);
    }
  }
}

void withdraw(Diagnostic& error) {
  error.edit.reset();
  if (!error.help_without_mend.empty()) error.help = error.help_without_mend;
}

std::string with_mends(const Source& source, const Trial& trial) {
  std::string text;
  std::size_t copied = 0;
  for (const auto& [line, error] : trial) {
    const Edit& edit = error->edit.value();
    text.append(source.text(), copied, edit.span.begin - copied).append(edit.text);
    copied = edit.span.end;
  }
  return text.append(source.text(), copied);
}

/// An error further along the line, with a mend of its own, is a slip that the first one hid.
bool is_another_slip(const Diagnostic& later, const Diagnostic& mended) {
  const std::string_view before = mended.span.source->line(mended.span.start().line);
  const std::string after = mended.mended_line();
  const auto same_tail =
      std::mismatch(after.rbegin(), after.rend(), before.rbegin(), before.rend()).first;
  const std::size_t changed = count_characters(after.substr(0, after.rend() - same_tail));
  return later.edit && later.span.start().column > changed + 1;
}

}  // namespace

void withdraw_failed_mends(std::vector<Document>& documents, const Source& source,
                           const std::function<std::vector<Document>(std::string_view)>& load) {
  // Each trial reads the whole file, so a line with more mends than this loses the rest.
  constexpr std::size_t kMostTrials = 4;
  std::vector<Trial> trials;
  for_each_error(documents, source, [&](Diagnostic& error) {
    if (!error.edit || error.edit->is_safe) return;
    const std::uint32_t line = error.edit->span.start().line;
    const auto free =
        std::ranges::find_if(trials, [&](const Trial& one) { return !one.contains(line); });
    if (free == trials.end() && trials.size() == kMostTrials) return withdraw(error);
    (free == trials.end() ? trials.emplace_back() : *free)[line] = &error;
  });
  if (trials.empty()) return;
  std::set<ErrorKey> known;
  for_each_error(documents, source,
                 [&](const Diagnostic& error) { known.insert(key_of_error(error)); });
  for (const Trial& trial : trials) {
    std::vector<Document> mended;
    try {
      mended = load(with_mends(source, trial));
    } catch (const Failure&) {
      // The errors hid a limit, which is no fault of their mends.
      return;
    }
    for_each_error(mended, source, [&](const Diagnostic& later) {
      const auto mend = trial.find(later.span.start().line);
      if (mend == trial.end() || known.contains(key_of_error(later))) return;
      if (!is_another_slip(later, *mend->second)) withdraw(*mend->second);
    });
  }
}

}  // namespace animbus::reading
