#pragma once

#include <string>
#include <string_view>
#include <unordered_map>
#include <vector>

#include "model/expr.h"

namespace animbus {

/// The texts of a scene that a run can compare: names of cells and phases, actor types, literals.
class Symbols {
 public:
  Symbols() { intern(""); }

  Symbol intern(std::string_view text) {
    const auto [entry, is_new] = ids_.emplace(text, static_cast<Symbol>(texts_.size()));
    if (is_new) texts_.emplace_back(text);
    return entry->second;
  }

  const std::string& text(Fixed symbol) const { return texts_[symbol]; }
  std::size_t size() const { return texts_.size(); }

 private:
  std::vector<std::string> texts_;
  std::unordered_map<std::string, Symbol> ids_;
};

}  // namespace animbus
