#include "output/findings/junit.h"

#include <fmt/core.h>

#include "base/text.h"

namespace animbus {
namespace {

struct JunitCounts {
  std::size_t tests = 0;
  std::size_t failures = 0;
  std::size_t errors = 0;
  std::size_t skipped = 0;

  void add(const JunitSuite& suite) {
    for (const JunitCase& test : suite.cases) {
      ++tests;
      failures += test.result == JunitCase::Result::failed ? 1 : 0;
      errors += test.result == JunitCase::Result::error ? 1 : 0;
      skipped += test.result == JunitCase::Result::skipped ? 1 : 0;
    }
  }
};

void append_xml_run(std::string& out, std::string_view run) {
  // These two are valid UTF-8, but no characters of XML.
  const std::string text = replace_all(replace_all(printable(run), "\xef\xbf\xbe", "\\ufffe"),
                                       "\xef\xbf\xbf", "\\uffff");
  for (const char byte : text) {
    switch (byte) {
      case '&': out += "&amp;"; break;
      case '<': out += "&lt;"; break;
      case '>': out += "&gt;"; break;
      case '"': out += "&quot;"; break;
      default: out += byte;
    }
  }
}

std::string optional_attribute(std::string_view name, std::string_view value) {
  return value.empty() ? "" : fmt::format(" {}=\"{}\"", name, xml_attribute(value));
}

std::string junit_verdict(const JunitCase& test) {
  const std::string message = optional_attribute("message", test.message);
  if (test.result == JunitCase::Result::skipped) return fmt::format("<skipped{}/>", message);
  if (test.result == JunitCase::Result::passed) {
    return fmt::format("<system-out>{}</system-out>", xml_text(test.details));
  }
  // GitLab shows only the element's text, so that has the message too.
  const bool says_it = test.details.find(test.message) != std::string::npos;
  const std::string text = says_it ? test.details : test.message + "\n" + test.details;
  return fmt::format("<{0}{1}{2}>{3}</{0}>",
                     test.result == JunitCase::Result::failed ? "failure" : "error", message,
                     optional_attribute("type", test.type), xml_text(trim(text)));
}

std::string junit_case(const JunitCase& test) {
  const std::string start =
      fmt::format(R"(    <testcase name="{}" classname="{}"{}{})", xml_attribute(test.name),
                  xml_attribute(test.class_name), optional_attribute("file", test.file),
                  optional_attribute("line", test.line > 0 ? std::to_string(test.line) : ""));
  if (test.result == JunitCase::Result::passed && test.details.empty()) return start + "/>\n";
  return fmt::format("{}>\n      {}\n    </testcase>\n", start, junit_verdict(test));
}

}  // namespace

std::string xml_text(std::string_view text) {
  std::string out;
  while (true) {
    const std::size_t space = text.find_first_of("\t\n");
    append_xml_run(out, text.substr(0, space));
    if (space == std::string_view::npos) return out;
    out += text[space];
    text.remove_prefix(space + 1);
  }
}

std::string xml_attribute(std::string_view text) {
  return replace_all(replace_all(xml_text(text), "\n", "&#10;"), "\t", "&#9;");
}

std::string render_junit(std::string_view name, const std::vector<JunitSuite>& suites) {
  JunitCounts all;
  std::string body;
  for (const JunitSuite& suite : suites) {
    JunitCounts own;
    own.add(suite);
    all.add(suite);
    body += fmt::format(
        "  <testsuite name=\"{}\" tests=\"{}\" failures=\"{}\" errors=\"{}\" skipped=\"{}\">\n",
        xml_attribute(suite.name), own.tests, own.failures, own.errors, own.skipped);
    for (const JunitCase& test : suite.cases) body += junit_case(test);
    body += "  </testsuite>\n";
  }
  return fmt::format(
      "<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n"
      "<testsuites name=\"{}\" tests=\"{}\" failures=\"{}\" errors=\"{}\">\n{}</testsuites>\n",
      xml_attribute(name), all.tests, all.failures, all.errors, body);
}

}  // namespace animbus
