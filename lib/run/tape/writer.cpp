#include "run/tape/writer.h"

#include <utility>

#include "analysis/intervals.h"
#include "engine/program.h"
#include "run/tape/polish.h"

namespace animbus::tape {

std::optional<bool> Condition::answer() const {
  if (a.is_constant() && b.is_constant())
    return holds(relation, a.range.low, b.range.low) != negated;
  if (relation == Relation::equal && a.word == b.word) return !negated;
  if (relation == Relation::equal && is_empty(overlap(a.range, b.range))) return negated;
  if (relation == Relation::less && a.range.high < b.range.low) return !negated;
  if (relation == Relation::less && a.range.low >= b.range.high) return negated;
  return std::nullopt;
}

TapeWriter::TapeWriter() : next_local_(kFirstLocal), opening_(label()) {
  while (end_of(tape_.memory) <= Tape::kPlayers) spare_word();
  jump(opening_);
}

Word TapeWriter::add_word(Fixed value, WordKind kind) {
  tape_.memory.push_back(value);
  tape_.kinds.push_back(kind);
  return end_of(tape_.memory) - 1;
}

Value TapeWriter::word(Fixed start, Interval range) {
  return starts_.emplace_back(spare_word().within(hull(range, point(start))), start).first;
}

Word TapeWriter::array(std::size_t size) {
  const Word first = end_of(tape_.memory);
  for (std::size_t i = 0; i < size; ++i) add_word(0, WordKind::kept);
  return first;
}

Word TapeWriter::word_of(Value value) {
  if (!value.is_constant()) return value.word;
  const auto [known, is_new] = constants_.try_emplace(value.range.low);
  if (is_new) known->second = add_word(value.range.low, WordKind::constant);
  return known->second;
}

void TapeWriter::add_op(const TapeOp& op) {
  if (!is_reached_) return;
  tape_.ops.push_back(op);
  is_reached_ = !op.is_last();
}

void TapeWriter::set(Value to, Value value) {
  if (!to.is_constant() && to.word != word_of(value))
    add_op({.code = Code::copy, .to = to.word, .a = word_of(value)});
}

Value TapeWriter::apply(Code code, Value a, Value b) {
  if (!is_reached_) return local();
  if (a.is_constant() && b.is_constant()) return result_of(code, a.range.low, b.range.low);
  const Value result = local();
  add_op({.code = code, .to = result.word, .a = word_of(a), .b = word_of(b)});
  return result;
}

Value TapeWriter::add(Value a, Value b) {
  return a.is(0) ? b : b.is(0) ? a : apply(Code::add, a, b);
}

Value TapeWriter::min(Value a, Value b) {
  if (a.range.high <= b.range.low) return a;
  if (b.range.high <= a.range.low) return b;
  return apply(Code::min, a, b)
      .within({std::min(a.range.low, b.range.low), std::min(a.range.high, b.range.high)});
}

Value TapeWriter::max(Value a, Value b) {
  if (a.range.low >= b.range.high) return a;
  if (b.range.low >= a.range.high) return b;
  return apply(Code::max, a, b)
      .within({std::max(a.range.low, b.range.low), std::max(a.range.high, b.range.high)});
}

Value TapeWriter::ratio(Value a, Value b, Value c) {
  if (!is_reached_ || a.is(0) || b.is(0)) return 0;
  if (a.is_constant()) std::swap(a, b);
  if (a.is_constant() && c.is_constant()) return ratio_of(a.range.low, b.range.low, c.range.low);
  if (b.is_constant() && c.is_constant() && b.range.low % c.range.low == 0) {
    const Fixed factor = b.range.low / c.range.low;
    if (factor == 1 ||
        (in_bounds(Int128{a.range.low} * factor) && in_bounds(Int128{a.range.high} * factor)))
      return times(a, factor);
  }
  const Value result = local();
  const bool has_no_sign = std::min({a.range.low, b.range.low, c.range.low}) >= 0;
  const auto size = [](Value x) { return std::max(-Int128{x.range.low}, Int128{x.range.high}); };
  const bool is_narrow = c.range.low > 0 && size(a) * size(b) < kAnyWord.high / 2;
  add_op({Code::ratio, has_no_sign ? Relation::below : Relation::less, result.word, word_of(a),
          word_of(b), word_of(c), kNone, is_narrow});
  return result;
}

Value TapeWriter::select(Condition condition, Value yes, Value no) {
  if (const std::optional<bool> answer = condition.answer()) return *answer ? yes : no;
  if (condition.negated) std::swap(yes, no);
  const Value result = local(hull(yes.range, no.range));
  add_op({Code::select, condition.relation, result.word, word_of(condition.a), word_of(condition.b),
          word_of(yes), word_of(no)});
  return result;
}

void TapeWriter::count_if(Condition condition, Value count) {
  add_op({Code::count, Relation::below, count.word, word_of(condition.a), word_of(condition.b)});
}

Value TapeWriter::load(Word array, Value index) {
  if (!is_reached_) return local();
  if (index.is_constant()) return {array + static_cast<Word>(index.range.low), kAnyWord};
  const Value result = local();
  add_op({.code = Code::load, .to = result.word, .a = index.word, .b = array});
  return result;
}

void TapeWriter::store(Word array, Value index, Value value) {
  if (index.is_constant()) return set(load(array, index), value);
  add_op({.code = Code::store, .a = index.word, .b = array, .c = word_of(value)});
}

Value TapeWriter::draw() {
  const Value result = local();
  add_op({.code = Code::draw, .to = result.word});
  return result;
}

Label TapeWriter::label() {
  places_.emplace_back();
  return Label{end_of(places_) - 1};
}

void TapeWriter::bind(Label label) {
  places_[index_of(label)].target = end_of(tape_.ops);
  is_reached_ |= is_led_to(label);
}

Label TapeWriter::later(Body body) {
  places_.push_back({.body = std::move(body)});
  return Label{end_of(places_) - 1};
}

std::int32_t TapeWriter::lead_to(Label label) {
  Place& place = places_[index_of(label)];
  if (is_reached_ && !std::exchange(place.is_led_to, true) && place.body) waiting_.push_back(label);
  return index_of(label);
}

void TapeWriter::jump(Label to) { add_op({.code = Code::jump, .c = lead_to(to)}); }

void TapeWriter::branch(Condition condition, Label yes, Label no) {
  if (const std::optional<bool> answer = condition.answer()) return jump(*answer ? yes : no);
  if (condition.negated) std::swap(yes, no);
  add_op({Code::branch, condition.relation, kNone, word_of(condition.a), word_of(condition.b),
          lead_to(yes), lead_to(no)});
}

void TapeWriter::jump_if(Condition condition, Label to) {
  if (condition.answer() == false) return;
  const Label next = label();
  branch(condition, to, next);
  bind(next);
}

void TapeWriter::jump_by(Value index, const std::vector<Label>& cases) {
  constexpr std::size_t kFewCases = 4;
  if (cases.size() <= kFewCases || index.is_constant())
    return jump_among(index, cases, 0, cases.size());
  jump_by_table(index, cases);
}

void TapeWriter::jump_by_table(Value index, const std::vector<Label>& cases) {
  if (!is_reached_) return;
  const std::int32_t begin = end_of(tape_.cases);
  for (const Label one : cases) tape_.cases.push_back(lead_to(one));
  add_op({.code = Code::jump_by, .a = index.word, .c = begin, .d = end_of(tape_.cases)});
}

void TapeWriter::jump_among(Value index, const std::vector<Label>& cases, std::size_t begin,
                            std::size_t end) {
  if (end - begin == 1) return jump(cases[begin]);
  const std::size_t half = (begin + end) / 2;
  when(
      index < static_cast<Fixed>(half), [&] { jump_among(index, cases, begin, half); },
      [&] { jump_among(index, cases, half, end); });
}

void TapeWriter::when(Condition condition, const Body& body, const Body& otherwise) {
  const Label skipped = label();
  const Label done = label();
  jump_if(!condition, skipped);
  if (is_reached_) body();
  if (otherwise) jump(done);
  bind(skipped);
  if (is_reached_ && otherwise) otherwise();
  bind(done);
}

std::optional<Tape> TapeWriter::finish(Label first, std::size_t most_ops) {
  is_reached_ = true;
  lead_to(first);
  for (is_reached_ = false; !waiting_.empty();) {
    if (tape_.ops.size() + tape_.cases.size() > most_ops) return std::nullopt;
    const Label next = waiting_.back();
    waiting_.pop_back();
    bind(next);
    std::exchange(places_[index_of(next)].body, {})();
  }
  bind(opening_);
  for (const auto& [word, start] : starts_) set(word, start);
  jump(first);
  for (TapeOp& op : tape_.ops)
    for_each_target(tape_, op, [&](Target& target) { target = places_[target].target; });
  polish(tape_, next_local_);
  return std::move(tape_);
}

}  // namespace animbus::tape
