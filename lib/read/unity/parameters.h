#pragma once

#include <functional>
#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "read/unity/controller.h"
#include "read/yaml/tree.h"

namespace animbus::unity {

/// "a Float".
std::string_view words_for(Parameter::Kind kind);
/// The Animator's method.
std::string_view setter_of(Parameter::Kind kind);
/// For the text of `m_Type`; a Float for what is no type.
Parameter::Kind kind_of_parameter(std::string_view code);

/// A controller's parameters, by the names that Unity knows them by.
class Parameters {
 public:
  explicit Parameters(const YamlNode& list);

  const std::vector<Parameter>& all() const { return all_; }
  /// Sentences on those that had to be given another name.
  const std::vector<std::string>& remarks() const { return remarks_; }

  /// Marks it as used. Null if there is none of that name.
  const Parameter* use(std::string_view name);
  /// The same for a clip's curve.
  void animate(std::string_view name);
  /// The index of a parameter that `use` gave.
  std::size_t index_of(const Parameter& parameter) const { return &parameter - all_.data(); }
  /// What a blend tree reads for `name`: the first Float, if that is of another type. Nothing if
  /// it reads 0.
  std::optional<std::size_t> use_for_blend(std::string_view name);
  /// Without marking it as used.
  std::optional<std::size_t> find(std::string_view name) const;
  /// For each text in `node`, since only its script knows which fields of a behaviour are names.
  void use_all_named_in(const YamlNode& node);

  /// Reads one of `m_Conditions`, or reports its fault in words that begin with `subject`.
  std::optional<Condition> read_condition(const YamlNode& fields, const std::string& subject,
                                          std::vector<Diagnostic>& diagnostics);

 private:
  Diagnostic unknown(const YamlNode& fields, const std::string& subject) const;

  std::vector<Parameter> all_;
  std::map<std::string, std::size_t, std::less<>> by_name_;
  std::vector<std::string> remarks_;
};

}  // namespace animbus::unity
