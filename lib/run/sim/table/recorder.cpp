#include "run/sim/table/recorder.h"

#include <algorithm>
#include <optional>

#include "analysis/packing.h"
#include "engine/stepper.h"
#include "run/sim/table/questions.h"

namespace animbus {

class TableRecorder::Work final : public TableOracle {
 public:
  Work(const Program& program, const TablePlan& plan, Table& table, TableCursor& cursor)
      : plan_(plan),
        table_(table),
        cursor_(cursor),
        packer_(plan.program, plan.relevance),
        questioner_(program, plan, *this),
        start_(initial_state(plan.program)),
        stepper_(plan.program, start_, questioner_, questioner_, questioner_) {
    questioner_.attach(stepper_.state);
  }

  Step step;
  std::int64_t work_done = 0;

  TableOp* start() { return start_.ended() ? nullptr : rest_op(start_, cursor_.fresh_meters()); }

  TableOp* fill(TableOp* hole, bool may_grow) {
    hole_ = may_grow && table_.has_room_for(1) ? hole : nullptr;
    const bool last_step = table_.note(hole).last_step;
    too_late_ = false;
    return_to_rest_of(hole);
    take_step();
    work_done = state().work;
    if (too_late_) return_to_rest_of(hole);
    if (hole_ == nullptr || too_late_ || last_step || work_done > TableCursor::kMostWork)
      return hand_over();
    look_ahead();
    return commit();
  }

  std::int64_t answer(const TableQuestion& question) override {
    if (looking_ahead_) {
      if (!next_question_) remember(question);
      return 0;
    }
    // A step that is called off still tests its promises.
    if (too_late_) return 0;
    const std::int64_t result = path_.empty() ? answer_anew(question) : answer_again();
    // Time passes first in a step, so the step can be called off with nothing done.
    too_late_ = question.op.passes_time() && result == TableOp::kTooNearTheLimit;
    return too_late_ ? std::int64_t{TableOp::kEnded} : result;
  }

 private:
  using Code = TableOp::Code;

  State& state() { return stepper_.state; }

  TableOp* rest_op(const State& rest, const TableMeters& meters) {
    key_.clear();
    packer_.pack(rest, key_);
    pack_word(key_, rest.instant_moves);
    pack_word(key_, rest.instant_steps);
    pack_word(key_, rest.roads_since_loop);
    for (const Fixed value : questioner_.measured_values) pack_word(key_, value);
    if (plan_.fixed_meters) {
      for (const Fixed word : {static_cast<Fixed>(meters.counts_left >> 32),
                               static_cast<Fixed>(meters.counts_left & 0xffff'ffff),
                               meters.seconds_left, Fixed{meters.phases}}) {
        pack_word(key_, word);
      }
    }
    return table_.rest(key_);
  }

  void return_to_rest_of(const TableOp* op) {
    path_.clear();
    for (; table_.note(op).parent != nullptr; op = table_.note(op).parent)
      path_.push_back(table_.note(op).origin);
    std::string_view key = table_.key_of_rest(table_.note(op).origin);
    packer_.unpack(key, state());
    state().instant_moves = unpack_word(key);
    state().instant_steps = unpack_word(key);
    state().roads_since_loop = unpack_word(key);
    for (Fixed& value : questioner_.measured_values) value = unpack_word(key);
    loops_before_ = state().slots[kTotalLoops];
    horizon_before_ = horizon();
    questioner_.events.clear();
    questioner_.began_stretch = false;
  }

  void take_step() {
    questioner_.begin_step(horizon());
    stepper_.step();
  }

  Fixed horizon() {
    return plan_.loose_clock ? 0 : state().slots[kTime] + plan_.time_ahead(state());
  }

  std::int64_t loops_done() { return (state().slots[kTotalLoops] - loops_before_) / kOne; }

  bool place(const TableQuestion& question, TableOp* at) {
    if (question.is_too_wide() || !table_.has_room_for(question.answers)) return false;
    *at = question.op;
    table_.unify_draw(*at);
    if (at->has_list()) at->list = {table_.keep(question.sums), question.sums.size()};
    table_.note(at).subject = question.phase;
    at->next = table_.add_holes(question.answers, at);
    return true;
  }

  std::int64_t answer_again() {
    const std::int64_t known = path_.back();
    path_.pop_back();
    return known;
  }

  std::int64_t answer_anew(const TableQuestion& question) {
    if (hole_ != nullptr && !place(question, hole_)) hole_ = nullptr;
    if (hole_ == nullptr) return answer_unrecorded(question);
    const TableOp* first = hole_->next;
    hole_ = cursor_.follow(hole_);
    return hole_ - first;
  }

  std::int64_t answer_unrecorded(const TableQuestion& question) {
    TableOp op = question.op;
    if (op.has_list()) {
      op.list = {question.sums.data(), question.sums.size()};
      return cursor_.run_on_machine(op);
    }
    if (!question.sums.empty())
      return static_cast<std::int64_t>(cursor_.chance().pick(question.sums, {}));
    if (question.is_too_wide() || question.op.code == Code::pick)
      return cursor_.chance().range(question.answers, {});
    std::array<TableOp, TableOp::kTooNearTheLimit + 1> holes{};
    op.next = holes.data();
    const std::int64_t answer = cursor_.follow(&op) - holes.data();
    if (op.passes_time() && question.phase != kNone) {
      questioner_.events.push_back(
          {TallyEvent::Kind::seconds, question.phase, static_cast<Fixed>(op.stretch.sum)});
    }
    return answer;
  }

  void remember(const TableQuestion& question) {
    next_sums_.assign(question.sums.begin(), question.sums.end());
    next_question_ = question;
    next_question_->sums = next_sums_;
  }

  /// Takes the steps that ask nothing, and stays at the rest before the first that does.
  void look_ahead() {
    // Each rest holds a whole state, so large ones must lie further apart.
    const std::size_t most_steps = std::max<std::size_t>(64, state().timeline.size() / 8);
    next_question_.reset();
    looking_ahead_ = true;
    for (std::size_t steps = 0;
         steps < most_steps && !state().ended() && !state().stands && !next_question_; ++steps) {
      saved_ = state();
      saved_values_ = questioner_.measured_values;
      const std::size_t events = questioner_.events.size();
      const bool began_stretch = questioner_.began_stretch;
      take_step();
      work_done = state().work;
      if (!next_question_ && state().work <= TableCursor::kMostWork) continue;
      state() = saved_;
      questioner_.measured_values = saved_values_;
      questioner_.events.resize(events);
      questioner_.began_stretch = began_stretch;
      break;
    }
    looking_ahead_ = false;
  }

  TableOp* commit() {
    TableOp op{.code = Code::commit};
    op.steps.counts =
        static_cast<std::uint64_t>(loops_done()) << 32 | static_cast<std::uint64_t>(state().work);
    op.steps.seconds = horizon() - horizon_before_;
    op.steps.thresholds[0] = questioner_.began_stretch ? 0 : ~std::uint64_t{0};
    bool needs_visit = false;
    for (const TallyEvent& event : questioner_.events) {
      if (event.kind != TallyEvent::Kind::entry) continue;
      const std::uint32_t bit = table_.bit_of(event.id);
      op.phases |= bit;
      needs_visit |= bit == 0;
    }
    *hole_ = op;
    const Range events = table_.keep(questioner_.events);
    table_.note(hole_).events = events;

    TableOp* last = hole_;
    if (needs_visit) {
      last = hole_->next = table_.add_holes(1, nullptr);
      last->code = Code::visit;
      table_.note(last).events = events;
      if (state().ended()) last = last->next = table_.add_holes(1, nullptr);
    }
    if (state().ended()) {
      make_end(*last);
    } else {
      lead_to_rest(*last);
    }
    return hole_;
  }

  void make_end(TableOp& op) {
    std::vector<TallyEvent> finals;
    for (const VarId variable : plan_.tabled_results) {
      finals.push_back({TallyEvent::Kind::final_value, variable,
                        state().slots[variable] - start_.slots[variable]});
    }
    op.code = Code::end;
    Table::Note& note = table_.note(&op);
    const std::vector<Promise>& promises = plan_.program.scene->promises;
    for (std::int32_t id = 0; id < std::ssize(promises); ++id) {
      if (!promises[id].is_broken_in(state().slots)) continue;
      finals.push_back({TallyEvent::Kind::broken_promise, id});
      note.breaks_promises = true;
    }
    const Range kept = table_.keep(finals);
    // The step's own events, if this op has them, were kept just before.
    note.events = {&op == hole_ ? note.events.begin : kept.begin, kept.end};
    note.ending = state().ending;
    note.subject = place_number(*plan_.program.scene, state().place());
  }

  void lead_to_rest(TableOp& op) {
    const TableMeters& before = cursor_.meters();
    TableOp* rest = rest_op(
        state(), {before.counts_left - hole_->steps.counts,
                  before.seconds_left - hole_->steps.seconds, before.phases | hole_->phases});
    if (rest->code == Code::hole && next_question_) place(*next_question_, rest);
    op.next = rest;
    // With no question ahead, a draw at the rest belongs to a later step.
    const bool is_bare_draw =
        (rest->code == Code::flip || rest->code == Code::pick) && next_question_;
    if (op.code != Code::commit || !is_bare_draw || plan_.loose_clock) return;
    op.code = rest->code;
    op.range = rest->range;
    op.steps.thresholds = rest->steps.thresholds;
    op.next = rest->next;
  }

  TableOp* hand_over() {
    step.handover = {state(), loops_done(), state().work, horizon() - horizon_before_,
                     questioner_.began_stretch};
    step.events = questioner_.events;
    if (hole_ == nullptr) return nullptr;
    hole_->code = Code::hand_over;
    table_.note(hole_).events = table_.keep(step.events);
    table_.note(hole_).subject = table_.keep(step.handover);
    return hole_;
  }

  const TablePlan& plan_;
  Table& table_;
  TableCursor& cursor_;
  StatePacker packer_;
  Questioner questioner_;
  State start_;
  Stepper<Questioner&, Questioner&, Questioner&> stepper_;

  /// Where the next op goes; null once the step is not being recorded.
  TableOp* hole_ = nullptr;
  /// The answers that lead to the hole, last first.
  std::vector<std::int64_t> path_;
  Fixed loops_before_ = 0;
  Fixed horizon_before_ = 0;
  bool looking_ahead_ = false;
  bool too_late_ = false;
  std::optional<TableQuestion> next_question_;
  std::vector<Fixed> next_sums_;
  State saved_;
  std::vector<Fixed> saved_values_;
  std::string key_;
};

TableRecorder::TableRecorder(const Program& program, const TablePlan& plan, Table& table,
                             TableCursor& cursor)
    : work_(std::make_unique<Work>(program, plan, table, cursor)) {}
TableRecorder::~TableRecorder() = default;
TableOp* TableRecorder::start() { return work_->start(); }
TableOp* TableRecorder::fill(TableOp* hole, bool may_grow) { return work_->fill(hole, may_grow); }
const TableRecorder::Step& TableRecorder::unrecorded() const { return work_->step; }
std::int64_t TableRecorder::last_work() const { return work_->work_done; }

}  // namespace animbus
