#pragma once

#include <map>
#include <optional>
#include <set>
#include <string>
#include <string_view>
#include <vector>

#include "model/scene.h"
#include "read/expr/complaints.h"
#include "read/expr/lexer.h"

namespace animbus::reading {

inline constexpr int kMaxExprNesting = 100;

/// The stages and depots of libraries that a scene does not lead to.
struct LeftOut {
  std::set<std::string> cells;
  std::set<std::string> phases;
  /// By key: the names of the cell, and of the phase if any.
  std::map<std::string, std::pair<std::string, std::string>> places;
};

/// What the names in a scene's expressions mean, and where their trees and findings go.
struct ExprContext {
  std::vector<Expr>& exprs;
  Symbols& symbols;
  std::vector<Variable>& variables;
  std::vector<Variable>& actor_variables;
  const std::vector<Cell>& cells;
  const std::vector<Phase>& phases;
  Complaints& complaints;
  /// Without the built-in ones that can be hidden.
  NameTable variable_names;
  NameTable actor_variable_names;
  /// What `current_cell` and `current_phase` can be.
  NameTable cell_names;
  NameTable phase_names;
  /// The keys of the cells, then of the phases. Filled when `at` first needs them.
  NameTable place_keys;
  /// Whose roads and hooks are being read.
  MachineId machine = kBus;
  /// The key under which an unknown name should be declared.
  std::string_view home_of_names = "vars";
  /// A library may name these. No bus is ever there.
  const LeftOut* left_out = nullptr;
  std::vector<const Source*> libraries;
  /// How often it has.
  std::size_t left_out_named = 0;
};

/// What an expression may use where it stands.
struct Liberties {
  bool random = false;
  bool actor_at_hand = false;
};

/// `role` is what messages call the whole: "a condition". Returns `kNone` after an error, and
/// throws `Failure` past a limit.
ExprId parse_expr(ExprContext& context, const ExprText& text, Type type, std::string_view role,
                  Liberties liberties = {});

/// The same for what may be a number or a boolean.
ExprId parse_number_or_boolean(ExprContext& context, const ExprText& text, std::string_view role);

/// An effect that is written as text. Errors are as for `parse_expr`.
std::optional<Effect> parse_effect(ExprContext& context, const ExprText& text, bool actor_at_hand);

/// A variable of the bus, or `kNone`.
VarId find_variable(const ExprContext& context, const std::string& name);
/// Finds a variable of the bus and marks it as used, or reports it and returns `kNone`.
VarId use_variable(ExprContext& context, const std::string& name, Span span);

/// Whether `variable` can be written; reports it if not.
bool check_writable(ExprContext& context, VarId variable, Span span);

/// The value of an expression of constants alone, or nothing after reporting why it has none.
std::optional<Fixed> fold(ExprContext& context, ExprId expr, std::string_view role);

/// Reports a number that is too large or too small, and returns whether it is fine.
bool check_literal(Complaints& complaints, const ParsedFixed& parsed, Span span);

/// `true`, `yes`, `on` and their opposites, in any letter case.
std::optional<bool> parse_boolean(std::string_view text);

/// `a number`, `a boolean` or `text`.
std::string_view type_noun(Type type);

}  // namespace animbus::reading
