#include "output/diff/sections.h"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <map>

#include "output/diff/excerpts.h"
#include "output/diff/figure_rows.h"
#include "output/results/premise_words.h"
#include "output/results/wording.h"

namespace animbus {
namespace {

using CheckKind = CheckChange::Kind;
using VerdictKind = Snapshot::Verdict::Kind;

std::string check_change_text(CheckKind kind, std::size_t count) {
  const std::string_view ending = count == 1 ? "s" : "";
  switch (kind) {
    case CheckKind::now_fails: return fmt::format("now fail{}", ending);
    case CheckKind::still_fails: return fmt::format("still fail{}", ending);
    case CheckKind::no_longer_judged: return "no longer judged";
    case CheckKind::now_passes: break;
  }
  return count == 1 ? "now passes" : "now pass";
}

std::string checks_verdict(const Diff& diff) {
  std::vector<std::string> parts;
  for (const CheckKind kind : kCheckChanges) {
    const std::size_t count = diff.count(kind);
    if (count == 0) continue;
    parts.push_back((parts.empty() ? counted(count, "check") : with_commas(count)) + " " +
                    check_change_text(kind, count));
  }
  std::size_t passed = 0;
  std::size_t skipped = 0;
  for (const ResultDiff& result : diff.results) {
    if (result.after == nullptr) continue;
    for (const Snapshot::Verdict& verdict : result.after->verdicts) {
      if (verdict.kind != VerdictKind::fault) ++(verdict.passed ? passed : skipped);
    }
  }
  if (parts.empty() && passed + skipped == 0) return "No checks to judge";
  if (parts.empty()) parts = {counted(passed, "check") + (passed == 1 ? " passes" : " pass")};
  if (skipped > 0) parts.push_back(with_commas(skipped) + " skipped");
  return join(parts, ", ");
}

std::string verdict_figure(const Snapshot::Verdict* verdict) {
  if (verdict == nullptr) return "absent";
  if (!verdict->passed) return "skipped";
  const bool is_part = verdict->kind != VerdictKind::expect || verdict->name.ends_with('%');
  return (is_part ? percent_text(verdict->value) : number_text(verdict->value)) +
         (verdict->inconclusive ? " (inconclusive)" : "");
}

struct DiffCounts {
  explicit DiffCounts(const Diff& diff) {
    for (const ResultDiff& result : diff.results) {
      ++(result.paired() ? pairs : result.before == nullptr ? added : removed);
      const std::size_t own = result.real_differences() + result.real_details();
      const std::size_t own_undecided =
          std::ranges::count(result.details, true, &Difference::is_undecided);
      moved += own > 0 ? 1 : 0;
      real += own;
      undecided += own_undecided;
      noise += result.differences.size() + result.details.size() - own - own_undecided;
    }
  }

  // Of results.
  std::size_t pairs = 0;
  std::size_t added = 0;
  std::size_t removed = 0;
  std::size_t moved = 0;
  // Of figures.
  std::size_t real = 0;
  std::size_t undecided = 0;
  std::size_t noise = 0;
};

/// `door/shut->open` for `door/shut->door/open`.
std::string short_road_key(const std::string& key) {
  const std::size_t arrow = key.find("->");
  const std::size_t slash = key.find('/', key.starts_with('`') ? key.find('`', 1) : 0);
  if (arrow == std::string::npos || slash > arrow) return key;
  const std::string_view target = std::string_view(key).substr(arrow + 2);
  if (!target.starts_with(key.substr(0, slash + 1))) return key;
  return key.substr(0, arrow + 2).append(target.substr(slash + 1));
}

/// Of a long list, what is new or gone is folded away before what is changed; its roads first.
int urgency_of(const ListedEdit* edit) {
  return edit->change == SceneEdit::Change::changed ? 0 : edit->kind == "road" ? 2 : 1;
}

std::string file_for_people(const Snapshot& result) {
  return result.file_in_commit.empty() ? result.file : result.file_in_commit;
}

}  // namespace

DiffWording::DiffWording(const Diff& diff, Escape code, Escape prose, bool in_full)
    : diff_(diff), code_(code), prose_(prose), in_full_(in_full) {
  std::map<std::string_view, std::string_view> files;
  std::map<std::array<std::string_view, 3>, std::string_view> settings;
  for (const ResultDiff& result : diff.results) {
    const Snapshot& latest = result.latest();
    if (files.try_emplace(latest.scene, latest.file).first->second != latest.file &&
        (result.after != nullptr || !latest.commit.empty()))
      shared_names_.insert(latest.scene);
    const auto first =
        settings.try_emplace({latest.file, latest.scene, latest.scenario}, latest.settings).first;
    is_sweep_ |= first->second != latest.settings;
  }
}

std::string DiffWording::verdict() const {
  const DiffCounts counts(diff_);
  std::vector<std::string> parts = {checks_verdict(diff_)};
  if (!diff_.not_run.empty()) parts.push_back(with_commas(diff_.not_run.size()) + " not run");
  if (diff_.edits) {
    const std::size_t edits = diff_.edits->edits.size();
    parts.push_back(edits == 0 ? "no edit" : counted(edits, "edit"));
  }
  if (counts.moved > 0) {
    parts.push_back(counts.pairs == 1
                        ? "figures moved"
                        : fmt::format("figures moved in {} of {}", with_commas(counts.moved),
                                      counted(counts.pairs, "result")));
  } else if (counts.undecided > 0) {
    parts.emplace_back("some figures may have moved");
  } else if (counts.pairs > 0) {
    parts.emplace_back(counts.noise > 0 ? "no figure moved beyond noise" : "no figure moved");
  }
  if (counts.added > 0) parts.push_back(counted(counts.added, "result") + " added");
  if (counts.removed > 0) parts.push_back(counted(counts.removed, "result") + " removed");
  return join(parts, "; ");
}

std::string DiffWording::summary() const {
  const DiffCounts counts(diff_);
  if (counts.pairs == 0) return "No result is on both sides, so no figure was compared";
  std::string text = counts.real > 0                       ? counted(counts.real, "real difference")
                     : counts.noise + counts.undecided > 0 ? "No real difference"
                                                           : "No difference";
  text += " in the figures of " + counted(counts.pairs, "result");
  if (counts.undecided > 0) text += fmt::format("; {} undecided", with_commas(counts.undecided));
  if (counts.noise > 0) text += fmt::format("; {} within noise", with_commas(counts.noise));
  return text;
}

DiffSection DiffWording::checks(CheckKind kind) const {
  constexpr std::size_t kMostChecks = 20;
  DiffSection section{check_change_text(kind, 1)};
  section.title.front() = static_cast<char>(std::toupper(section.title.front()));
  for (const ResultDiff& result : diff_.results) {
    for (const CheckChange& change : result.checks) {
      if (change.kind != kind) continue;
      const Snapshot::Verdict& check = change.latest();
      const std::string name = check.kind == VerdictKind::fault     ? check.name
                               : check.kind == VerdictKind::promise ? "promise " + code_(check.name)
                                                                    : code_(check.name);
      section.rows.push_back(
          {title(result.latest()), name,
           fmt::format("{}{} → {}", check.kind == VerdictKind::promise ? "broken in " : "",
                       verdict_figure(change.before), verdict_figure(change.after))});
    }
  }
  fold(section, kMostChecks);
  return section;
}

std::vector<DiffSection> DiffWording::edits() const {
  constexpr std::size_t kMostEdits = 40;
  constexpr std::size_t kMostScenes = 6;
  if (!diff_.edits) return {};
  const EditList& list = *diff_.edits;
  std::map<std::vector<std::size_t>, std::vector<const ListedEdit*>> by_scenes;
  for (const ListedEdit& edit : list.edits) by_scenes[edit.scenes].push_back(&edit);
  std::vector<DiffSection> shared;
  std::vector<DiffSection> own;
  for (auto& [scenes, edits] : by_scenes) {
    const std::vector<std::string> names =
        transformed(scenes, [&](std::size_t scene) { return scene_name(*list.scenes[scene]); });
    if (edits.size() > kMostEdits) std::ranges::stable_sort(edits, {}, urgency_of);
    DiffSection section{
        (scenes.size() > 1 ? "Edits shared by " : "Edits to ") +
            join_some(names, in_full_ ? names.size() : kMostScenes),
        transformed(edits, [&](const ListedEdit* edit) { return edit_row(*edit); })};
    fold(section, kMostEdits);
    (scenes.size() > 1 ? shared : own).push_back(std::move(section));
  }
  append(shared, own);
  return shared;
}

Row DiffWording::edit_row(const ListedEdit& edit) const {
  std::string part = edit.kind == "check" ? "scenario" : std::string(edit.noun);
  if (edit.field == "order") {
    part =
        fmt::format("order of the {}s{}", part, edit.key.empty() ? "" : " from " + code_(edit.key));
  } else {
    if (!edit.key.empty())
      part += " " + code_(edit.kind == "road" ? short_road_key(edit.key) : edit.key);
    const std::string field = edit.kind == "check" ? "expect" : edit.field;
    if (!field.empty()) part += ": " + code_(field);
  }
  const auto [before, after] =
      in_full_ ? std::pair(edit.before, edit.after) : differing_excerpts(edit.before, edit.after);
  const auto whole = [&](std::string_view word, const std::string& text) {
    return std::string(word) + (text.empty() ? "" : " (" + code_(text) + ")");
  };
  return {part,
          edit.change == SceneEdit::Change::added     ? whole("added", after)
          : edit.change == SceneEdit::Change::removed ? whole("removed", before)
                                                      : code_(before) + " → " + code_(after),
          edit.file.empty() ? "" : code_(fmt::format("{}:{}", edit.file, edit.line))};
}

DiffSection DiffWording::figures(std::string title, const ResultDiff& result,
                                 bool (*is_wanted)(const Difference&)) const {
  std::vector<const Difference*> all;
  for (const std::vector<Difference>* family : {&result.differences, &result.details}) {
    for (const Difference& one : *family) {
      if (is_wanted(one)) all.push_back(&one);
    }
  }
  const std::vector<const Difference*> shown = in_full_ ? all : most_telling(all);
  DiffSection section{std::move(title), transformed(shown, [&](const Difference* one) {
                        return figure_row(*one, code_);
                      })};
  if (shown.size() < all.size())
    section.rest = fmt::format("and {} smaller", with_commas(all.size() - shown.size()));
  return section;
}

DiffSection DiffWording::real_figures(const ResultDiff& result) const {
  return figures("Changed", result, [](const Difference& one) { return one.real; });
}

DiffSection DiffWording::undecided_figures(const ResultDiff& result) const {
  return figures("Change or noise", result, [](const Difference& one) { return one.is_undecided; });
}

DiffSection DiffWording::noise(const ResultDiff& result) const {
  return figures("Within noise", result,
                 [](const Difference& one) { return !one.real && !one.is_undecided; });
}

DiffSection DiffWording::premises() const {
  constexpr std::size_t kMostNotes = 12;
  const auto notes_of = [](const Snapshot* side) {
    return side != nullptr ? all_premise_notes(side->premises) : std::vector<std::string>();
  };
  std::vector<std::string> notes;
  std::map<std::string, std::vector<std::string>> owners;
  const auto add = [&](const std::string& note, const Snapshot& result) {
    std::vector<std::string>& titles = owners[note];
    if (titles.empty()) notes.push_back(note);
    titles.push_back(title(result));
  };
  for (const ResultDiff& result : diff_.results) {
    const std::vector<std::string> before = notes_of(result.before);
    const std::vector<std::string> after = notes_of(result.after);
    for (const std::string& note : after)
      add(contains(before, note) ? note : "new only: " + note, *result.after);
    for (const std::string& note : before) {
      if (!contains(after, note)) add("old only: " + note, result.latest());
    }
  }
  DiffSection section{"Notes", transformed(notes, [&](const std::string& note) {
                        const std::vector<std::string>& titles = owners[note];
                        const std::string others =
                            titles.size() > 1 ? " and " + counted(titles.size() - 1, "other") : "";
                        return Row{titles.front() + others, prose_(note)};
                      })};
  fold(section, kMostNotes);
  return section;
}

std::string DiffWording::scene_name(const Snapshot& result) const {
  if (!shared_names_.contains(result.scene)) return prose_(result.scene);
  return prose_(fmt::format("{} ({})", result.scene, file_for_people(result)));
}

std::string DiffWording::title(const Snapshot& result) const {
  return scene_name(result) +
         prose_(fmt::format(", scenario {}{}", result.scenario,
                            is_sweep_ && !result.settings.empty() ? ", " + result.settings : ""));
}

std::string DiffWording::sides(const ResultDiff& result) const {
  const auto side_text = [&](const Snapshot& side) {
    std::string facts =
        side.exact() ? "exact" : fmt::format("{}, seed {}", counted(side.runs, "run"), side.seed);
    if (side.scenario != result.after->scenario) facts += ", scenario " + code_(side.scenario);
    if (result.before->settings != result.after->settings &&
        !(is_sweep_ && &side == result.after)) {
      facts += side.settings.empty() ? ", nothing set" : ", " + code_(side.settings);
    }
    return fmt::format("{} ({})", code_(file_for_people(side)), facts);
  };
  return side_text(*result.before) + " → " + side_text(*result.after);
}

std::string DiffWording::parts(const std::vector<ScenePart>& all) const {
  constexpr std::size_t kMostParts = 12;
  if (diff_.edits) return "";
  return join_some(
      transformed(all, [&](const ScenePart& part) { return part.kind + " " + code_(part.key); }),
      in_full_ ? all.size() : kMostParts);
}

void DiffWording::fold(DiffSection& section, std::size_t most) const {
  if (in_full_ || section.rows.size() <= most) return;
  section.rest = fmt::format("and {} more", with_commas(section.rows.size() - most));
  section.rows.resize(most);
}

}  // namespace animbus
