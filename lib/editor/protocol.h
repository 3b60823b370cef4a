#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

#include "base/failure.h"
#include "base/json.h"
#include "base/source.h"

// The values of the Language Server Protocol, 3.17.

namespace animbus::editor {

enum class ErrorCode {
  parse_error = -32700,
  invalid_request = -32600,
  method_not_found = -32601,
  invalid_params = -32602,
  internal_error = -32603,
  not_initialized = -32002,
  cancelled = -32800,
  request_failed = -32803,
};

/// Answers a request with an error. Any other `Failure` is `request_failed`.
class RequestError : public Failure {
 public:
  RequestError(ErrorCode kind, const std::string& message) : Failure(message), code(kind) {}
  ErrorCode code;
};

/// What is no character becomes U+FFFD: an editor passes on whatever its buffer holds, and JSON's
/// parser would refuse the whole message. Throws `Failure`.
Json parse_message(std::string_view body);

/// The member at a path such as `textDocument.uri`, or null.
const Json& member(const Json& object, std::string_view path);
bool is_true(const Json& value);
/// These throw `invalid_params`.
const std::string& text_at(const Json& params, std::string_view path);
/// Of a position. Past the end of its line, it is that end.
std::uint32_t offset_at(const Json& params, const std::string& path, const Source& source);

/// A byte order mark counts as a character in an open text. An editor drops that of a file.
Json range_of(const Span& span, bool is_open = true);
Json text_edit(const Span& span, std::string_view text, bool is_open = true);

/// Nothing unless its scheme is `file`.
std::optional<std::string> path_in(std::string_view uri);
std::string uri_of_path(std::string_view path);

}  // namespace animbus::editor
