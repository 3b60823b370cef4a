#pragma once

#include <memory>
#include <optional>
#include <string>
#include <string_view>

#include "base/diagnostic.h"

namespace animbus {

struct Decoded {
  /// Always set. What could not be decoded stands as U+FFFD.
  std::shared_ptr<const Source> source;
  /// The first thing that is not text. With one, the source must not be parsed.
  std::optional<Diagnostic> error;
};

/// Turns UTF-8, UTF-16 or UTF-32, with any line ends and byte order marks, into a `Source`.
Decoded decode(const std::string& name, std::string_view bytes);

/// UTF-8 text in the encoding of a file's bytes.
std::string encoded_like(std::string_view bytes, std::string_view text);

}  // namespace animbus
