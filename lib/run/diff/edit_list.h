#pragma once

#include <functional>
#include <span>
#include <string>
#include <vector>

#include "run/diff/edits.h"
#include "run/diff/pairing.h"

namespace animbus {

struct ListedEdit : SceneEdit {
  /// In place of the span. Empty and 0 if the model does not know.
  std::string file;
  std::uint32_t line = 0;
  /// Those that it touches: rising indices into `EditList::scenes`.
  std::vector<std::size_t> scenes;
};

/// The edits between two sides, each once, however many scenes and scenarios share it.
struct EditList {
  /// For each scene that has an edit, one of its results on the new side.
  std::vector<const Snapshot*> scenes;
  std::vector<ListedEdit> edits;
  /// Beside the pairs: those that bear on each, as indices into `edits`.
  std::vector<std::vector<std::size_t>> of_pairs;
};

/// Every snapshot has its `study`. `old_name` says what people call a file of the old side.
EditList list_edits(std::span<const SnapshotPair> pairs,
                    const std::function<std::string(const std::string&)>& old_name);

}  // namespace animbus
