#include "run/diff/checks.h"

namespace animbus {
namespace {

std::optional<CheckChange::Kind> change_between(const Snapshot::Verdict* old,
                                                const Snapshot::Verdict* now) {
  using Kind = CheckChange::Kind;
  const bool failed = old != nullptr && old->passed == false;
  // That a passing check was deleted or reworded is an edit, and no more.
  if (now == nullptr) return failed ? std::optional(Kind::no_longer_judged) : std::nullopt;
  if (now->passed == false) return failed ? Kind::still_fails : Kind::now_fails;
  if (now->passed) return failed ? std::optional(Kind::now_passes) : std::nullopt;
  return old != nullptr && old->passed ? std::optional(Kind::no_longer_judged) : std::nullopt;
}

}  // namespace

std::vector<CheckChange> compare_checks(const SnapshotPair& pair) {
  const std::vector<Snapshot::Verdict> none;
  std::vector<CheckChange> changes;
  for_each_key(pair.before != nullptr ? pair.before->verdicts : none,
               pair.after != nullptr ? pair.after->verdicts : none,
               [&](const Snapshot::Verdict* old, const Snapshot::Verdict* now) {
                 if (const auto kind = change_between(old, now))
                   changes.push_back({*kind, old, now});
               });
  return changes;
}

}  // namespace animbus
