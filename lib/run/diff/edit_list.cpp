#include "run/diff/edit_list.h"

#include <algorithm>
#include <map>
#include <set>
#include <tuple>

namespace animbus {
namespace {

/// The results of one scene on one side.
struct SceneResults {
  /// One for each scenario.
  std::vector<const Snapshot*> firsts;
  /// The same scene on the other side.
  const SceneResults* partner = nullptr;
  /// The indices of the pairs that they are in.
  std::vector<std::size_t> pairs;

  const Snapshot* under(const std::string& scenario) const {
    const auto found = std::ranges::find(firsts, scenario, &Snapshot::scenario);
    return found != firsts.end() ? *found : nullptr;
  }
};

class EditLister {
 public:
  using Namer = std::function<std::string(const std::string&)>;

  EditLister(std::span<const SnapshotPair> pairs, const Namer& old_name)
      : pairs_(pairs), old_name_(old_name) {
    list_.of_pairs.resize(pairs.size());
  }

  EditList list() {
    for (std::size_t i = 0; i < pairs_.size(); ++i) {
      const SceneResults* old = enter(before_, pairs_[i].before, i);
      SceneResults* now = enter(after_, pairs_[i].after, i);
      if (now != nullptr && now->partner == nullptr) now->partner = old;
      if (now != nullptr && now->pairs.size() == 1) in_order_.push_back(now);
    }
    // No scenario need be left of a scene, for it to be the same one.
    for (auto& entry : after_) {
      const auto namesake = before_.find(entry.first);
      if (entry.second.partner == nullptr && namesake != before_.end())
        entry.second.partner = &namesake->second;
    }
    for (const SceneResults* now : in_order_) {
      if (now->partner != nullptr) compare_scene(*now->partner, *now);
    }
    for (std::vector<std::size_t>& edits : list_.of_pairs) sort_unique(edits);
    return std::move(list_);
  }

 private:
  using Side = std::map<std::pair<std::string, std::string>, SceneResults>;
  using Subject = std::tuple<SceneEdit::Change, std::string_view, std::string, std::string>;

  static SceneResults* enter(Side& side, const Snapshot* result, std::size_t pair) {
    if (result == nullptr) return nullptr;
    SceneResults& scene = side[{result->file, result->scene}];
    if (scene.under(result->scenario) == nullptr) scene.firsts.push_back(result);
    scene.pairs.push_back(pair);
    return &scene;
  }

  void compare_scene(const SceneResults& old, const SceneResults& now) {
    compared_.clear();
    subjects_.clear();
    for (const Snapshot* result : now.firsts) {
      if (const Snapshot* was = old.under(result->scenario)) compare_studies(*was, *result, now);
    }
    const Snapshot& first = *now.firsts.front();
    const Study& was = *old.firsts.front()->study;
    if (pairs_.size() == 1 && compared_.empty()) {
      // Two lone results are a pair whatever their scenarios are called.
      return compare_studies(*old.firsts.front(), first, now);
    }
    if (compared_.empty()) compare_bodies(with_params_of(*first.study, was), *first.study, now);
    for (const SceneEdit& edit : unpaired_scenarios(*was.scene, *first.study->scene))
      tell_pairs(add(edit, now), edit.change == SceneEdit::Change::added ? now : old, edit.key);
  }

  void compare_studies(const Snapshot& old, const Snapshot& now, const SceneResults& scene) {
    const Study aligned = with_params_of(*now.study, *old.study);
    compare_bodies(aligned, *now.study, scene);
    for (const SceneEdit& edit : scenario_edits(aligned, *now.study))
      tell_pairs(add(edit, scene), scene, now.scenario);
  }

  /// Under each scenario's params, since an edit may show under some alone. The first that shows it
  /// gives its numbers.
  void compare_bodies(const Study& old, const Study& now, const SceneResults& scene) {
    if (!compared_.insert(now.scene.get()).second) return;
    std::set<Subject> subjects;
    for (const SceneEdit& edit : scene_edits(old, now)) {
      const Subject subject{edit.change, edit.kind, edit.key, edit.field};
      if (subjects_.contains(subject)) continue;
      subjects.insert(subject);
      const std::size_t index = add(edit, scene);
      for (const std::size_t pair : scene.pairs) list_.of_pairs[pair].push_back(index);
    }
    subjects_.merge(subjects);
  }

  void tell_pairs(std::size_t edit, const SceneResults& scene, const std::string& scenario) {
    for (const std::size_t pair : scene.pairs) {
      const SnapshotPair& both = pairs_[pair];
      if ((both.after != nullptr ? both.after : both.before)->scenario == scenario)
        list_.of_pairs[pair].push_back(edit);
    }
  }

  /// Returns its index.
  std::size_t add(const SceneEdit& edit, const SceneResults& scene) {
    ListedEdit listed{edit};
    listed.span = {};
    if (const Source* source = edit.span.source) {
      const bool is_gone = edit.change == SceneEdit::Change::removed;
      listed.file = is_gone ? old_name_(source->name()) : source->name();
      listed.line = edit.span.start().line;
    }
    const auto [known, is_new] = indices_.try_emplace(
        {{edit.change, edit.kind, edit.key, edit.field}, edit.before, edit.after, listed.file},
        list_.edits.size());
    if (is_new) list_.edits.push_back(std::move(listed));
    if (list_.scenes.empty() || list_.scenes.back() != scene.firsts.front())
      list_.scenes.push_back(scene.firsts.front());
    add_once(list_.edits[known->second].scenes, list_.scenes.size() - 1);
    return known->second;
  }

  std::span<const SnapshotPair> pairs_;
  const Namer& old_name_;
  Side before_;
  Side after_;
  std::vector<const SceneResults*> in_order_;
  EditList list_;
  std::map<std::tuple<Subject, std::string, std::string, std::string>, std::size_t> indices_;
  /// Of the scene at hand: its variants that have been compared, and what they showed.
  std::set<const Scene*> compared_;
  std::set<Subject> subjects_;
};

}  // namespace

EditList list_edits(std::span<const SnapshotPair> pairs,
                    const std::function<std::string(const std::string&)>& old_name) {
  return EditLister(pairs, old_name).list();
}

}  // namespace animbus
