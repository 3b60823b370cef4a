#include "run/diff/difference.h"

#include <algorithm>
#include <cmath>

namespace animbus {

std::string Difference::metric() const {
  switch (kind) {
    case Kind::outcome: return "outcomes." + key + ".rate";
    case Kind::depot: return "depots." + key + ".rate";
    case Kind::promise: return "promises." + key + ".broken";
    case Kind::loops: return "loops.mean";
    case Kind::time: return "time.mean";
    case Kind::share: return "phases." + key + ".share";
    case Kind::reached: return "phases." + key + ".reached";
    case Kind::seconds: return "phases." + key + ".seconds";
    case Kind::percentile: return "time." + figure;
    case Kind::place: return "outcomes." + figure + ".where." + key + ".rate";
    case Kind::measure: return "measures." + key + "." + figure;
    case Kind::variable: return "vars." + key + ".mean";
    case Kind::road: break;
  }
  return "roads." + key + ".taken";
}

bool Difference::is_part() const {
  return kind <= Kind::promise || kind == Kind::share || kind == Kind::reached ||
         kind == Kind::place || (kind == Kind::measure && figure == "reached");
}

bool same_figure(double a, double b) {
  return (std::isnan(a) && std::isnan(b)) ||
         std::abs(a - b) <= 1e-9 * std::max(std::abs(a), std::abs(b));
}

}  // namespace animbus
