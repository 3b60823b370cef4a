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
    std::vector<PhaseId> shown(setup_.program.scene->machine_count(), kNone);
    std::vector<PhaseId> sent = shown;
    for (Packet packet = next_change(); packet.sent < last.sent; packet = next_change()) {
      while (const BusEvent* event = bus_.next(packet.sent)) sent[event->machine] = event->id;
      for (MachineId id = 0; id < std::ssize(sent); ++id) {
        if (sent[id] != shown[id]) setup_.screens.copy_enters(packet.arrival, id, sent[id]);
      }
      shown = sent;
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
