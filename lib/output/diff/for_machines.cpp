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

}  // namespace

Json to_json(const ResultDiff& result) {
  Json::Array differences;
  for (const Difference& one : result.differences) {
    differences.emplace_back(Json::Object{{"metric", one.metric()},
                                          {"old", one.before},
                                          {"new", one.after},
                                          {"real", one.real},
                                          {"p_value", one.p_value}});
  }
  return Json::Object{{"format", kDiffFormat},
                      {"scene", result.latest().scene},
                      {"scenario", result.latest().scenario},
                      {"status", diff_status(result)},
                      {"old", side_json(result.before)},
                      {"new", side_json(result.after)},
                      {"differences", std::move(differences)},
                      {"added", parts_json(result.added)},
                      {"removed", parts_json(result.removed)}};
}

}  // namespace animbus
