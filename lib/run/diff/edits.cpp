#include "run/diff/edits.h"

#include <algorithm>
#include <array>
#include <deque>
#include <map>
#include <set>

#include "base/text.h"
#include "model/params.h"
#include "run/diff/outline.h"
#include "run/diff/renames.h"

namespace animbus {
namespace {

using EditChange = SceneEdit::Change;

SceneEdit whole_part_edit(EditChange change, const OutlinePart& part) {
  std::vector<std::string> facts;
  if (!part.contents.empty()) facts.push_back(part.contents);
  for (const Field& field : part.fields) {
    // The key says where a road leads.
    if (field.is_default || (field.key == "to" && part.key.find("->") != std::string::npos))
      continue;
    facts.push_back(field.key.empty() ? field.text : field.key + ": " + field.text);
  }
  SceneEdit edit{change, part.kind, part.noun, part.key};
  (change == EditChange::added ? edit.after : edit.before) = join(facts, ", ");
  edit.span = part.span;
  return edit;
}

class OutlineComparer {
 public:
  OutlineComparer(const Outline& before, const Outline& after)
      : before_(before), after_(after), old_of_(after.size()), is_kept_(before.size()) {
    std::size_t passes = 0;
    for (const OutlinePart& part : after) passes = std::max(passes, part.identities.size());
    for (std::size_t pass = 0; pass < passes; ++pass) match(pass);
  }

  std::vector<SceneEdit> edits() {
    for (std::size_t i = 0; i < after_.size(); ++i) {
      if (old_of_[i] != nullptr) {
        compare_fields(*old_of_[i], after_[i]);
      } else {
        add_whole(EditChange::added, after_[i]);
      }
    }
    compare_orders();
    for (std::size_t i = 0; i < before_.size(); ++i) {
      if (!is_kept_[i]) add_whole(EditChange::removed, before_[i]);
    }
    return std::move(edits_);
  }

 private:
  using Identity = std::array<std::string_view, 3>;

  static bool has_identity(const OutlinePart& part, std::size_t pass) {
    return pass < part.identities.size() && (pass == 0 || !part.identities[pass].empty());
  }

  void match(std::size_t pass) {
    std::map<Identity, std::deque<std::size_t>> waiting;
    for (std::size_t i = 0; i < before_.size(); ++i) {
      const OutlinePart& part = before_[i];
      if (!is_kept_[i] && has_identity(part, pass))
        waiting[{part.kind, part.list, part.identities[pass]}].push_back(i);
    }
    for (std::size_t i = 0; i < after_.size(); ++i) {
      const OutlinePart& part = after_[i];
      if (old_of_[i] != nullptr || !has_identity(part, pass)) continue;
      const auto found = waiting.find({part.kind, part.list, part.identities[pass]});
      if (found == waiting.end() || found->second.empty()) continue;
      old_of_[i] = &before_[found->second.front()];
      is_kept_[found->second.front()] = true;
      found->second.pop_front();
    }
  }

  void compare_fields(const OutlinePart& old, const OutlinePart& now) {
    // A check may be spelt in several ways.
    if (now.kind == "check" && old.identities == now.identities) return;
    const auto add = [&](const std::string& field, std::string_view from, std::string_view to,
                         Span span) {
      if (from == to) return;
      edits_.push_back({EditChange::changed, now.kind, now.noun, now.key, field, std::string(from),
                        std::string(to), span.source != nullptr ? span : now.span});
    };
    for (const Field& field : now.fields) {
      const auto was = std::ranges::find(old.fields, field.key, &Field::key);
      add(field.key, was != old.fields.end() ? was->text : kAbsent, field.text, field.span);
    }
    for (const Field& field : old.fields) {
      if (std::ranges::find(now.fields, field.key, &Field::key) == now.fields.end())
        add(field.key, field.text, kAbsent, {});
    }
  }

  /// What comes and goes with its cell, or goes with its phase, is no edit of its own.
  void add_whole(EditChange change, const OutlinePart& part) {
    std::set<std::string>& holders = change == EditChange::added ? new_holders_ : gone_holders_;
    if (holders.contains(part.cell) || holders.contains(part.phase)) return;
    const bool is_cell = part.kind != "road" && !part.label.empty();
    if (is_cell || (part.kind == "phase" && change == EditChange::removed))
      holders.insert(part.key);
    edits_.push_back(whole_part_edit(change, part));
  }

  void compare_orders() {
    std::map<std::pair<std::string_view, std::string_view>, std::vector<std::size_t>> lists;
    for (std::size_t i = 0; i < after_.size(); ++i) {
      if (old_of_[i] != nullptr && !after_[i].ties.empty())
        lists[{after_[i].kind, after_[i].list}].push_back(i);
    }
    for (const auto& entry : lists) {
      if (is_reordered(entry.second)) add_order(entry.second);
    }
  }

  bool is_reordered(const std::vector<std::size_t>& list) const {
    std::map<std::pair<std::string_view, std::string_view>, const OutlinePart*> last_tied;
    for (const std::size_t i : list) {
      for (std::size_t tie = 0; tie < after_[i].ties.size(); ++tie) {
        const OutlinePart*& last = last_tied[{old_of_[i]->ties[tie], after_[i].ties[tie]}];
        if (last != nullptr && last > old_of_[i]) return true;
        last = old_of_[i];
      }
    }
    return false;
  }

  void add_order(const std::vector<std::size_t>& list) {
    std::vector<const OutlinePart*> parts =
        transformed(list, [&](std::size_t i) { return old_of_[i]; });
    const auto labels = [&] {
      return join(transformed(parts, [](const OutlinePart* part) { return part->label; }), ", ");
    };
    const OutlinePart& first = after_[list.front()];
    SceneEdit edit{EditChange::changed, first.kind, first.noun,
                   first.kind == "road" ? first.list : "", "order"};
    edit.after = labels();
    std::ranges::sort(parts);
    edit.before = labels();
    edit.span = first.span;
    edits_.push_back(std::move(edit));
  }

  const Outline& before_;
  const Outline& after_;
  /// Beside `after_`, and beside `before_`.
  std::vector<const OutlinePart*> old_of_;
  std::vector<bool> is_kept_;
  std::set<std::string> new_holders_;
  std::set<std::string> gone_holders_;
  std::vector<SceneEdit> edits_;
};

void add_unpaired(EditChange change, const Scene& own, const Scene& other,
                  std::vector<SceneEdit>& edits) {
  for (const Scenario& scenario : own.scenarios) {
    if (std::ranges::count(other.scenarios, scenario.name, &Scenario::name) == 0)
      edits.push_back(whole_part_edit(change, outline_of(own, scenario).front()));
  }
}

}  // namespace

Study with_params_of(const Study& after, const Study& before) {
  const Scene& old = *before.scene;
  const ParamValues own = present_params(old);
  ParamValues values = own;
  for (auto& [id, value] : values) {
    const Variable& param = old.variables[id];
    const std::vector<Variable>& now = after.scene->variables;
    const auto same = std::ranges::find(now, param.name, &Variable::name);
    if (same != now.end() && same->is_param && same->type == param.type) value = same->start;
  }
  if (values == own) return before;
  const Variant variant = old.recipe->read({before.scenario->name, values});
  if (!variant.loads) return before;
  const auto scenario =
      std::ranges::find(variant.scene->scenarios, before.scenario->name, &Scenario::name);
  return {.scene = variant.scene, .scenario = {variant.scene, &*scenario}};
}

std::vector<SceneEdit> scene_edits(const Study& before, const Study& after) {
  const Renaming renaming = follow_renames(*before.scene, *after.scene);
  std::vector<SceneEdit> edits = renaming.edits;
  const Outline old = outline_of(renaming.scene ? *renaming.scene : *before.scene);
  const Outline now = outline_of(*after.scene);
  append(edits, OutlineComparer(old, now).edits());
  return edits;
}

std::vector<SceneEdit> scenario_edits(const Study& before, const Study& after) {
  const Outline old = outline_of(*before.scene, *before.scenario);
  const Outline now = outline_of(*after.scene, *after.scenario);
  return OutlineComparer(old, now).edits();
}

std::vector<SceneEdit> unpaired_scenarios(const Scene& before, const Scene& after) {
  std::vector<SceneEdit> edits;
  add_unpaired(EditChange::added, after, before, edits);
  add_unpaired(EditChange::removed, before, after, edits);
  return edits;
}

}  // namespace animbus
