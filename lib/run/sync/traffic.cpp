#include "run/sync/traffic.h"

#include <algorithm>

namespace animbus {
namespace {

// The layout that docs/sync.md describes.
constexpr std::int64_t kHeaderBytes = 3;
constexpr std::int64_t kPositionBytes = 4;
constexpr std::int64_t kLayerBytes = 2;
constexpr std::int64_t kNumberBits = 32;
constexpr std::int64_t kTriggerBits = 8;
constexpr std::int64_t kChoiceBytes = 6;
constexpr std::int64_t kRandomNumberBytes = 8;
constexpr std::int64_t kCastChangeBytes = 3;

std::int64_t bits_of(const Variable& variable) {
  if (variable.trigger) return kTriggerBits;
  return variable.type == Type::boolean ? 1 : kNumberBits;
}

std::int64_t whole_bytes(std::int64_t bits) { return (bits + 7) / 8; }

bool draws_a_number(const Scene& scene, Site site) {
  if (site.kind != Site::Kind::expression || site.id == kNone) return false;
  const Op op = scene.exprs[site.id].op;
  return op == Op::randint || op == Op::uniform;
}

}  // namespace

PacketLayout::PacketLayout(const Scene& scene, Send send)
    : holds(scene.variables.size(), send == Send::all),
      holds_actors(send == Send::all && !scene.actor_variables.empty()) {
  if (send == Send::remote) {
    for (const VarId id : scene.remote) holds[id] = true;
  }
  std::int64_t bits = 0;
  for (VarId id = 0; id < std::ssize(holds); ++id) {
    // The copy keeps its own counters, and its `rc_active`.
    if (!scene.variables[id].writable || id == kRcActive) holds[id] = false;
    if (!holds[id]) continue;
    variables.push_back(id);
    bits += bits_of(scene.variables[id]);
  }
  const std::int64_t positions = kPositionBytes + kLayerBytes * std::ssize(scene.layers);
  fixed_bytes = kHeaderBytes + (send == Send::position ? positions : whole_bytes(bits));
  if (!holds_actors) return;
  std::int64_t actor_bits = 0;
  for (const Variable& variable : scene.actor_variables) actor_bits += bits_of(variable);
  bytes_per_actor = whole_bytes(actor_bits);
}

void Traffic::begin(Fixed end) {
  closing_ = packets_.number_at(end);
  actors_ = std::ssize(program_.scenario->cast);
  bytes_ = Int128{layout_.fixed_bytes + layout_.bytes_per_actor * actors_} * packets_from(0);
  picks_ = 0;
  sites_before_joining_.clear();
}

void Traffic::add(const BusEvent& event) {
  if (event.kind == BusEvent::Kind::pick) {
    add_pick(event);
  } else if (event.kind == BusEvent::Kind::join || event.kind == BusEvent::Kind::leave) {
    repeat_until_heard(event.time, kCastChangeBytes);
  } else if (event.kind == BusEvent::Kind::boarded) {
    bytes_ += Int128{layout_.bytes_per_actor} * (event.value - actors_) * packets_from(event.time);
    actors_ = event.value;
  }
}

void Traffic::add_pick(const BusEvent& pick) {
  // Of the picks before its time, a late copy is sent one for each site.
  if (pick.time < link_.join_at && !sites_before_joining_.insert(key_of(pick.site)).second) return;
  ++picks_;
  repeat_until_heard(
      pick.time, draws_a_number(*program_.scene, pick.site) ? kRandomNumberBytes : kChoiceBytes);
}

void Traffic::repeat_until_heard(Fixed time, std::int64_t size) {
  const std::int64_t last = std::min(packets_.carrying(time).sent / link_.interval, closing_);
  bytes_ += Int128{size} * (last - packets_.number_at(time) + 1);
}

std::int64_t Traffic::packets_from(Fixed time) const {
  return std::max<std::int64_t>(closing_ - packets_.number_at(time), 0);
}

}  // namespace animbus
