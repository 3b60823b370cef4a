#pragma once

#include <optional>
#include <string>
#include <string_view>

namespace animbus::cli {

/// With the header that says how long it is.
std::string framed(std::string_view body);

/// Cuts what comes from a file descriptor into the bodies of such frames.
class FrameReader {
 public:
  explicit FrameReader(int from) : descriptor(from) {}

  const int descriptor;

  /// Takes in what has come, and waits if nothing has. False at the end.
  bool receive();
  /// Nothing until one is whole. Throws `Failure` for a bad header, after which no frame can be
  /// found.
  std::optional<std::string> next();

 private:
  std::string pending_;
};

}  // namespace animbus::cli
