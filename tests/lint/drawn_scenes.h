#pragma once

#include <cstdint>
#include <string>

namespace animbus::test {

/// The text of a scene of one of several kinds, each of which lint has its own means for. With
/// `promises`, most kinds have one of each form.
std::string scene_for_lint(std::uint64_t seed, bool promises = false);

}  // namespace animbus::test
