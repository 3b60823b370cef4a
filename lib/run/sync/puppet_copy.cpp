#include "run/sync/copy.h"

namespace animbus {
namespace {

class PuppetCopy : public Copy {
 public:
  explicit PuppetCopy(const CopySetup& setup)
      : setup_(setup), bus_(setup.program, setup.seed, {.phases = true}) {}

  Fate follow(const RunPlan& plan) override {
    bus_.begin(plan.run);
    const bool ends = plan.fate.outcome != Outcome::timeout;
    const Packet last = ends ? setup_.packets.carrying(plan.end) : Packet{};
    PhaseId shown = kNone;
    for (Packet packet = next_change(); packet.sent < last.sent; packet = next_change()) {
      PhaseId phase = shown;
      while (const BusEvent* event = bus_.next(packet.sent)) phase = event->id;
      if (phase != shown) setup_.screens.copy_enters(packet.arrival, phase);
      shown = phase;
    }
    if (!last.arrives()) return {};
    setup_.screens.copy_ends(last.arrival, plan.fate);
    return plan.fate;
  }

 private:
  Packet next_change() { return setup_.packets.carrying(bus_.next_time()); }

  CopySetup setup_;
  BusEvents bus_;
};

}  // namespace

std::unique_ptr<Copy> puppet_copy(const CopySetup& setup) {
  return std::make_unique<PuppetCopy>(setup);
}

}  // namespace animbus
