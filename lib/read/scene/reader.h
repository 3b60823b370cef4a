#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <unordered_set>
#include <utility>
#include <vector>

#include "model/builder.h"
#include "model/params.h"
#include "read/expr/parse.h"
#include "read/yaml/tree.h"

namespace animbus::reading {

enum class Sign : std::uint8_t { any, not_negative, positive };

/// An entry of a mapping from names to things.
struct Named {
  std::string name;
  const YamlNode& key;
  const YamlNode& value;
};

/// An empty value, `~`, `null` or `[]`.
bool is_absent(const YamlNode& node);
/// `a list`, `a mapping`, `nothing`, or the text in backticks.
std::string described(const YamlNode& node);
/// A scalar that is the text of `span`, for what comes from a flag.
YamlNode scalar_at(Span span);
ExprText expr_text_of(const YamlNode& scalar);

/// What all parts of reading a scene share: the scene so far, its names, and the reading of plain
/// values. A method that finds a flaw reports it and returns nothing; `role` names the value in
/// the message.
class Reader {
 public:
  /// Takes up the names that `target` already has.
  Reader(Scene& target, std::vector<Diagnostic>& diagnostics, std::size_t text_size);
  Reader(const Reader&) = delete;
  Reader& operator=(const Reader&) = delete;

  Diagnostic& bad_value(Span span, std::string message, std::string help);
  void wrong_kind(const YamlNode& node, std::string_view role, std::string_view wanted);
  void duplicate(std::string message, Span second, Span first, std::string help);
  /// Excuses every name within a node that will not be read.
  void excuse_all(const YamlNode& node);
  /// The node is reported already, and is passed over.
  void spoil(const YamlNode& node) { spoilt_.insert(&node); }
  bool is_spoilt(const YamlNode& node) const { return !spoilt_.empty() && spoilt_.contains(&node); }

  /// The entries of a list, or the one that stands alone.
  std::vector<const YamlNode*> items(const YamlNode& node);
  /// Without repeated names. `noun` is what one entry is: "phase".
  std::vector<Named> table(const YamlNode& node, std::string_view noun);

  std::optional<std::string> name(const YamlNode& node, std::string_view role);
  /// Whether the node is this word, in any letter case.
  bool is_keyword(const YamlNode& node, std::string_view keyword);
  /// False if absent.
  bool flag(const YamlNode& node, std::string_view role);
  /// The node as a number; `not_a_number` is left to the caller to report.
  ParsedFixed literal(const YamlNode& node, Unit unit);
  /// These take an expression of params, and return nothing for an absent value too.
  std::optional<Fixed> number(const YamlNode& node, std::string_view role, Sign sign = Sign::any,
                              Unit unit = Unit::none);
  std::optional<std::int64_t> whole_number(const YamlNode& node, std::string_view role, Sign sign);
  ExprId expression(const YamlNode& node, Type type, std::string_view role, Unit unit = Unit::none,
                    Liberties liberties = {});
  ExprId number_or_boolean(const YamlNode& node, std::string_view role, Unit unit = Unit::none);
  /// Those that a scalar would name, if it were an expression.
  std::vector<VarId> params_in(const YamlNode& node) const;
  /// Empty if none is spelt nearly so.
  std::string_view closest_param(std::string_view name);
  ExprId constant(Fixed value, Span span);
  bool check_sign(Fixed value, Sign sign, Span span, std::string_view role);
  /// A variable of the bus, named by a key or in a list.
  VarId variable(const YamlNode& node);
  /// A key may spell it as an expression does.
  std::string variable_name_in(std::string text) const;
  /// Tickets come first among the cells and their names.
  std::size_t ticket_count() const;

  Scene& scene;
  SceneBuilder builder{scene};
  Complaints complaints;
  ExprContext context;
  NameTable clip_names;
  /// Without one, any name is a clip.
  bool has_clip_table = false;
  bool has_params = false;
  /// Where a road can lead; filled when an error first needs it.
  std::vector<std::string_view> target_names;
  /// The names of the libraries' promises and measures that are left out.
  std::vector<std::string> left_out_watchers;
  std::vector<std::string> remarks;
  /// The scene of the Unity controller that is included, or null.
  const Scene* controller = nullptr;
  /// Null unless the scene is being read again.
  const ParamChoice* choice = nullptr;
  /// An error may have cost some road its key.
  bool roads_in_doubt = false;

 private:
  std::unordered_set<const YamlNode*> spoilt_;
};

/// Puts what is read meanwhile in a scope.
class InScope {
 public:
  InScope(Reader& reader, ScopeId scope)
      : current_(reader.complaints.scope), outer_(std::exchange(current_, scope)) {}
  InScope(const InScope&) = delete;
  InScope& operator=(const InScope&) = delete;
  ~InScope() { current_ = outer_; }

 private:
  ScopeId& current_;
  ScopeId outer_;
};

}  // namespace animbus::reading
