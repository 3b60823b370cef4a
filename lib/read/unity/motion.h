#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "base/fixed.h"
#include "base/source.h"
#include "read/unity/clip.h"

namespace animbus::unity {

struct Motion;
using MotionPtr = std::shared_ptr<const Motion>;

/// What a state plays, as far as its length goes.
struct Motion {
  enum class Kind : std::uint8_t {
    clip,
    /// Blend trees: 1D, 2D and Direct.
    line,
    plane,
    direct,
    /// A state's own motion and a synced layer's, with `x` as the second child's weight.
    mix,
  };

  /// Why a length may not be Unity's.
  enum Guess : std::uint8_t {
    /// A clip was not found, and counts as 1 s.
    unread = 1,
    usual_frame_rate = 2,
    /// A 2D tree that is not Freeform Cartesian.
    other_weights = 4,
    /// A tree is too large to follow, and lasts the mean of its children.
    too_large = 8,
    /// Scripts can change it.
    synced_weight = 16,
  };

  struct Child {
    /// Null for an empty slot, which has a weight and no length.
    MotionPtr motion;
    /// Above 0.
    double time_scale = 1;
    /// Its threshold, or its position.
    Fixed x = 0;
    Fixed y = 0;
    /// Its weight in a Direct tree. Here and below, a missing parameter reads 0.
    std::optional<std::size_t> parameter;

    /// Unless its motion varies.
    double seconds() const { return motion ? motion->seconds / time_scale : 0; }
  };

  Kind kind = Kind::clip;
  /// Unless it varies. It may be 0.
  double seconds = 0;
  /// Its length follows parameters.
  bool varies = false;
  /// A set of `Guess`es, its children's included.
  unsigned guesses = 0;

  /// Of a clip that was read; unique in the controller.
  std::string clip;
  ClipSource source = ClipSource::asset;
  bool loops = true;
  /// It is known to show one pose all through, or none.
  bool is_still = false;

  /// In a 1D tree, by rising threshold.
  std::vector<Child> children;
  std::optional<std::size_t> x_parameter;
  std::optional<std::size_t> y_parameter;
  /// A Direct tree's weights are divided by their sum, whatever that is.
  bool is_normalised = false;
  /// How many levels of blends it has.
  int depth = 0;
  /// Bounds for the expression of its length: how many terms it has, and how deep they nest.
  std::size_t terms = 1;
  int nesting = 0;

  /// How long a state plays it, unless it varies. Above 0.
  Fixed playing_time() const;
  bool is_absent() const { return kind == Kind::clip && clip.empty() && guesses == 0; }
};

/// A reference to a motion in another file, which was not found or could not be read.
struct UnfoundMotion {
  std::string guid;
  Span span;
};

/// The least that a motion of any length lasts.
inline constexpr Fixed kShortestMotion = kOne / 1000;

/// What a state without a motion plays.
MotionPtr no_motion();

/// Works out the rest of a blend from its kind, children and parameters.
MotionPtr finish_blend(Motion blend);

/// `weight` is that of `synced`.
MotionPtr mix_of(MotionPtr own, MotionPtr synced, Fixed weight);

/// Adds the parameters that its length follows.
void add_parameters_of(const Motion& motion, std::vector<std::size_t>& parameters);

}  // namespace animbus::unity
