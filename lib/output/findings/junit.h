#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace animbus {

/// Safe as XML 1.0 text. What XML cannot hold is spelt out, as `\u001b`.
std::string xml_text(std::string_view text);
/// The same for a quoted attribute, where line ends and tabs need escaping too.
std::string xml_attribute(std::string_view text);

struct JunitCase {
  /// `failed` is a check that does not hold; `error` is one that could not be made.
  enum class Result { passed, failed, error, skipped };

  std::string name;
  /// CI services group cases by this, and tell them apart by it and the name.
  std::string class_name;
  std::string file;
  /// 0 if unknown.
  unsigned line = 0;
  Result result = Result::passed;
  /// One line on why it did not pass.
  std::string message;
  /// A kind of failure, such as a rule's name.
  std::string type;
  /// Any number of lines.
  std::string details;
};

struct JunitSuite {
  std::string name;
  std::vector<JunitCase> cases;
};

/// A whole JUnit XML document. It holds no clock, so equal results give equal bytes.
std::string render_junit(std::string_view name, const std::vector<JunitSuite>& suites);

}  // namespace animbus
