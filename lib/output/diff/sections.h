#pragma once

#include <set>
#include <string>
#include <vector>

#include "output/results/table.h"
#include "run/diff/diff.h"

// A comparison in words and rows, for text and Markdown alike.

namespace animbus {

struct DiffSection {
  std::string title;
  std::vector<Row> rows;
  /// `and 3 more`, if any are folded away.
  std::string rest;
};

class DiffWording {
 public:
  using Escape = std::string (*)(std::string_view);

  /// All that it returns is escaped: names and values by `code`, and the titles of results by
  /// `prose`.
  DiffWording(const Diff& diff, Escape code, Escape prose, bool in_full);

  /// `1 check now fails; 2 edits; figures moved in 1 of 3 results`.
  std::string verdict() const;
  /// `5 real differences in the figures of 3 results`.
  std::string summary() const;

  /// Rows of the result, the check, and its figures.
  DiffSection checks(CheckChange::Kind kind) const;
  /// One for each set of scenes that share edits, with rows of the part, the edit and its place.
  std::vector<DiffSection> edits() const;
  /// Rows of the figure, old, new and the change.
  DiffSection real_figures(const ResultDiff& result) const;
  DiffSection undecided_figures(const ResultDiff& result) const;
  DiffSection noise(const ResultDiff& result) const;
  /// Rows of the results, and what their figures rest on.
  DiffSection premises() const;

  std::string title(const Snapshot& result) const;
  /// `old.yaml (exact) → new.yaml (10,000 runs, seed 0)`.
  std::string sides(const ResultDiff& result) const;
  /// `phase floor/fast, road a->b`; empty if the edits have said that.
  std::string parts(const std::vector<ScenePart>& all) const;
  /// Keeps the first `most` rows.
  void fold(DiffSection& section, std::size_t most) const;

 private:
  std::string scene_name(const Snapshot& result) const;
  Row edit_row(const ListedEdit& edit) const;
  DiffSection figures(std::string title, const ResultDiff& result,
                      bool (*is_wanted)(const Difference&)) const;

  const Diff& diff_;
  Escape code_;
  Escape prose_;
  bool in_full_;
  /// Those that scenes in several files have.
  std::set<std::string> shared_names_;
  /// Only their settings tell some results apart.
  bool is_sweep_ = false;
};

inline constexpr std::array kCheckChanges = {
    CheckChange::Kind::now_fails, CheckChange::Kind::still_fails,
    CheckChange::Kind::no_longer_judged, CheckChange::Kind::now_passes};

inline constexpr std::string_view kNoEditsOfResults =
    "Edits cannot be shown, since saved results do not hold the scene.";

}  // namespace animbus
