#pragma once

#include <functional>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "run/tune/aims.h"
#include "run/tune/knob.h"
#include "run/tune/options.h"

namespace animbus::tuning {

/// One scenario at one point.
struct Experiment {
  Point point;
  std::size_t scenario = 0;
  std::uint64_t seed = 0;
  /// Unless it is solved.
  std::uint64_t runs = 0;
  /// Solving is then worth more work.
  bool confirms = false;
};

struct Answer {
  std::optional<Result> result;
  /// Why there is none.
  std::string failure;
};

/// Gets results by `sim` or by `solve`, whichever suits, on all threads, and keeps the account.
class Laboratory {
 public:
  /// It is called from any thread.
  using Receiver = std::function<void(std::size_t experiment, Answer answer)>;

  /// `options` has its runs and its budget, of which `kept` is not for searching or confirming.
  Laboratory(std::span<const Study> studies, std::span<const Knob> knobs,
             const TuneOptions& options, std::uint64_t kept);

  /// The studies as they are given. This comes first, since it settles which of them are solved.
  /// Throws `Failure` if one has no result.
  std::vector<Result> present_results();

  void carry_out(std::span<const Experiment> experiments, const Receiver& receive);
  std::vector<Answer> answers_to(std::span<const Experiment> experiments);
  std::vector<Experiment> in_every_scenario(const Point& point, std::uint64_t seed,
                                            std::uint64_t runs) const;

  std::span<const Study> studies() const { return studies_; }
  std::span<const Knob> knobs() const { return knobs_; }
  const TuneOptions& options() const { return options_; }
  std::span<const Aim> aims(std::size_t scenario) const { return aims_[scenario]; }

  const TuneEffort& effort() const { return effort_; }
  /// Of the budget, without the part that is kept.
  std::uint64_t runs_left() const { return left_after(effort_.runs); }
  /// Likewise, with exact results and failures counted as runs too.
  std::uint64_t budget_left() const { return left_after(spent_); }

 private:
  /// What an experiment took.
  struct Bill {
    std::uint64_t runs = 0;
    bool solved = false;
    /// Whatever else it did, in runs.
    std::uint64_t extra = 0;
  };

  std::optional<Result> solved(const Study& study, std::int64_t work, Bill& bill) const;
  Result sampled(const Study& study, std::uint64_t seed, std::uint64_t runs, unsigned jobs,
                 Bill& bill) const;
  Result result_of(const Experiment& experiment, unsigned jobs, Bill& bill) const;
  void pay(const Bill& bill);
  std::uint64_t left_after(std::uint64_t spent) const;

  std::span<const Study> studies_;
  std::span<const Knob> knobs_;
  const TuneOptions& options_;
  std::uint64_t kept_;
  /// By scenario.
  std::vector<Method> methods_;
  std::vector<std::vector<Aim>> aims_;
  TuneEffort effort_;
  std::uint64_t spent_ = 0;
};

}  // namespace animbus::tuning
