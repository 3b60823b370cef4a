#include <array>

#include "output/diff/reports.h"

namespace animbus {
namespace {

constexpr int kDiffFormat = 1;

Json side_json(const Snapshot* side) {
  if (side == nullptr) return nullptr;
  Json::Object out = {{"file", side->file},
                      {"scene", side->scene},
                      {"scenario", side->scenario},
                      {"set", side->set},
                      {"method", side->exact() ? "exact" : "sim"}};
  if (!side->exact()) out.insert(out.end(), {{"seed", side->seed}, {"runs", side->runs}});
  if (!side->commit.empty()) out.emplace_back("commit", side->commit);
  append(out, premises_json(side->premises));
  return out;
}

Json parts_json(const std::vector<ScenePart>& parts) {
  Json::Array out;
  for (const ScenePart& part : parts) {
    out.emplace_back(Json::Object{{"kind", part.kind}, {"key", part.key}});
  }
  return out;
}

std::string_view diff_status(const ResultDiff& result) {
  if (!result.paired()) return result.after != nullptr ? "added" : "removed";
  if (result.real_differences() > 0) return "changed";
  return result.differences.empty() ? "same" : "noise";
}

Json difference_json(const Difference& one) {
  return Json::Object{{"metric", one.metric()},
                      {"old", one.before},
                      {"new", one.after},
                      {"real", one.is_undecided ? Json() : Json(one.real)},
                      {"p_value", one.p_value}};
}

Json verdict_json(const Snapshot::Verdict* verdict) {
  if (verdict == nullptr) return nullptr;
  return Json::Object{{"value", verdict->value},
                      {"passed", verdict->passed},
                      {"inconclusive", verdict->inconclusive}};
}

Json check_change_json(const CheckChange& change) {
  constexpr std::array kKinds = {"expect", "promise", "fault"};
  constexpr std::array kChanges = {"now_fails", "still_fails", "no_longer_judged", "now_passes"};
  return Json::Object{{"change", kChanges.at(static_cast<std::size_t>(change.kind))},
                      {"kind", kKinds.at(static_cast<std::size_t>(change.latest().kind))},
                      {"check", change.latest().name},
                      {"old", verdict_json(change.before)},
                      {"new", verdict_json(change.after)}};
}

Json listed_edit_json(const ListedEdit& edit) {
  using Change = SceneEdit::Change;
  constexpr std::array kChanges = {"changed", "added", "removed"};
  const auto unless = [](bool is_absent, const Json& value) { return is_absent ? Json() : value; };
  return Json::Object{{"change", kChanges.at(static_cast<std::size_t>(edit.change))},
                      {"kind", edit.kind},
                      {"key", unless(edit.key.empty(), edit.key)},
                      {"field", unless(edit.field.empty(), edit.field)},
                      {"old", unless(edit.change == Change::added, edit.before)},
                      {"new", unless(edit.change == Change::removed, edit.after)},
                      {"file", unless(edit.file.empty(), edit.file)},
                      {"line", unless(edit.file.empty(), edit.line)}};
}

Json edits_json(const std::optional<EditList>& list, std::size_t index) {
  if (!list) return nullptr;
  return transformed(list->of_pairs[index],
                     [&](std::size_t edit) { return listed_edit_json(list->edits[edit]); });
}

}  // namespace

Json to_json(const Diff& diff, std::size_t index) {
  const ResultDiff& result = diff.results[index];
  return Json::Object{{"format", kDiffFormat},
                      {"scene", result.latest().scene},
                      {"scenario", result.latest().scenario},
                      {"status", diff_status(result)},
                      {"old", side_json(result.before)},
                      {"new", side_json(result.after)},
                      {"checks", transformed(result.checks, check_change_json)},
                      {"edits", edits_json(diff.edits, index)},
                      {"differences", transformed(result.differences, difference_json)},
                      {"details", transformed(result.details, difference_json)},
                      {"added", parts_json(result.added)},
                      {"removed", parts_json(result.removed)}};
}

}  // namespace animbus
