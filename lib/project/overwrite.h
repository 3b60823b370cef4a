#pragma once

#include <string>
#include <string_view>

// Which files a command's output may replace.

namespace animbus {

/// What a command writes.
enum class Product {
  results,
  scene,
  baseline,
  /// A file of the user's, which the command is there to write.
  source,
};

/// Throws `Failure` if the file at `path` has been read, or named to be read, by this command.
void refuse_to_replace_an_input(const std::string& path);

/// Throws `Failure` if the file at `path` is one that people write and `product` is not of its
/// kind. A flag whose value was forgotten takes the first input for it, which is then never read.
void refuse_to_replace_a_source(const std::string& path, Product product,
                                std::string_view flag = "-o");

}  // namespace animbus
