#include "run/tape/native.h"

#ifdef ANIMBUS_XBYAK

#include <xbyak/xbyak.h>

#include <array>
#include <deque>
#include <optional>

#include "engine/program.h"
#include "run/tape/arrangement.h"
#include "run/tape/generator.h"

namespace animbus::tape {
namespace {

using namespace Xbyak::util;

/// rax, rcx and rdx serve one op at a time, and rbx points at the memory.
const std::array kWordRegisters = {rbp, rsi, rdi, r8, r9, r10, r11, r12, r13, r14, r15};
// By the calling convention of System V.
const std::array kCalleeSaved = {rbx, rbp, r12, r13, r14, r15};
const std::array kCallerSaved = {rsi, rdi, r8, r9, r10, r11};

/// Writes a tape as x86-64.
class Assembler {
 public:
  Assembler(const Tape& tape, const Profile& profile, Xbyak::CodeGenerator& out)
      : tape_(tape),
        profile_(profile),
        out_(out),
        held_(busiest_words(tape, profile, kWordRegisters.size())),
        labels_(tape.ops.size()) {}

  static std::size_t most_bytes(const Tape& tape) {
    constexpr std::size_t kMostOfAnOp = 192;
    return kMostOfAnOp * (tape.ops.size() + 8) + sizeof(void*) * tape.cases.size();
  }

  void write() {
    out_.setDefaultJmpNEAR(true);
    write_opening();
    const std::vector<Stretch> order = arranged(tape_, profile_);
    for (std::size_t i = 0; i < order.size(); ++i) {
      follower_ = i + 1 < order.size() ? order[i + 1].begin : kNone;
      out_.L(labels_[order[i].begin]);
      flags_of_ = kNone;
      for (at_ = order[i].begin; at_ < order[i].end; ++at_) {
        const TapeOp& op = tape_.ops[at_];
        write_op(op);
        flags_of_ = op.code == Code::subtract ? op.to : kNone;
      }
      if (!tape_.ops[at_ - 1].is_last()) go_to(at_);
    }
    write_routines();
    out_.align(sizeof(void*));
    out_.L(cases_);
    for (const Target target : tape_.cases) out_.putL(labels_[target]);
  }

 private:
  using Code = TapeOp::Code;
  using Register = Xbyak::Reg64;

  /// A register or a word of memory.
  struct Place {
    std::optional<Register> reg;
    Xbyak::Address address;

    operator const Xbyak::Operand&() const {
      return reg ? static_cast<const Xbyak::Operand&>(*reg) : address;
    }
  };

  static Xbyak::Address memory_of(Word word) { return qword[rbx + sizeof(Fixed) * word]; }

  Place place(Word word) const {
    const std::size_t index = std::ranges::find(held_, word) - held_.begin();
    return {index < held_.size() ? std::optional(kWordRegisters[index]) : std::nullopt,
            memory_of(word)};
  }

  bool is_constant(Word word) const { return tape_.kinds[word] == WordKind::constant; }

  /// If it is a constant that an instruction can hold.
  std::optional<std::int32_t> small(Word word) const {
    const auto narrow = static_cast<std::int32_t>(tape_.memory[word]);
    return is_constant(word) && narrow == tape_.memory[word] ? std::optional(narrow) : std::nullopt;
  }

  /// It leaves the flags alone.
  void fetch(const Register& to, Word word) {
    if (is_constant(word)) {
      out_.mov(to, tape_.memory[word]);
    } else if (place(word).reg != to) {
      out_.mov(to, place(word));
    }
  }

  Register in_register(Word word, const Register& spare) {
    const Register reg = place(word).reg.value_or(spare);
    fetch(reg, word);
    return reg;
  }

  void put(Word to, const Register& from) {
    if (place(to).reg != from) out_.mov(place(to), from);
  }

  /// Where to work out a result while that word is still needed.
  Register work_for(Word to, Word needed = kNone) const {
    return to != needed ? place(to).reg.value_or(rax) : rax;
  }

  /// Calls `instruction` with the two as operands that go together.
  template <class Instruction>
  void combine(const Xbyak::Operand& first, Word second, Instruction instruction) {
    if (const auto constant = small(second)) return instruction(first, *constant);
    if (first.isMEM()) return instruction(first, in_register(second, rcx));
    instruction(first, static_cast<const Xbyak::Operand&>(place(second)));
  }

  void compare(const Xbyak::Operand& first, Word second) {
    combine(first, second, [&](const auto& x, const auto& y) { out_.cmp(x, y); });
  }

  /// What the flags show if a relation holds.
  enum class Flag : std::uint8_t { equal, less, greater, below, negative };

  Flag compare(const TapeOp& op) {
    const bool is_turned = op.relation != Relation::below && is_constant(op.a);
    const Word first = is_turned ? op.b : op.a;
    const Word second = is_turned ? op.a : op.b;
    if (op.relation == Relation::less && op.a == flags_of_ && small(op.b) == 0)
      return Flag::negative;
    compare(place(first), second);
    if (op.relation == Relation::less) return is_turned ? Flag::greater : Flag::less;
    return op.relation == Relation::equal ? Flag::equal : Flag::below;
  }

  void write_op(const TapeOp& op) {
    switch (op.code) {
      case Code::copy: return write_copy(op);
      case Code::add:
      case Code::join_bits:
      case Code::subtract: return write_sum(op);
      case Code::times:
      case Code::min:
      case Code::max: return write_symmetric(op);
      case Code::modulo: return write_modulo(op);
      case Code::scale:
        fetch(rax, op.b);
        out_.mul(place(op.a));
        return put(op.to, rdx);
      case Code::ratio: return write_ratio(op);
      case Code::select: return write_select(op);
      case Code::count: compare(place(op.a), op.b); return out_.adc(place(op.to), 0);
      case Code::load: out_.mov(work_for(op.to), element(op)); return put(op.to, work_for(op.to));
      case Code::store: return write_to(element(op), op.c);
      case Code::draw:
        if (profile_.uses[at_] > 0) return write_draw(work_for(op.to), op.to);
        out_.call(draw_);
        return put(op.to, rax);
      case Code::call: return out_.call(labels_[op.c]);
      case Code::unwind: return out_.mov(rsp, memory_of(Tape::kPlayers));
      case Code::branch: return write_branch(op);
      case Code::jump: return go_to(op.c);
      case Code::jump_by:
        out_.lea(rcx, ptr[rip + cases_]);
        return out_.jmp(qword[rcx + in_register(op.a, rax) * 8 + sizeof(void*) * op.c]);
      case Code::go_back: return out_.ret();
      case Code::stop: return write_closing();
    }
  }

  Xbyak::Address element(const TapeOp& op) {
    return qword[rbx + in_register(op.a, rax) * 8 + sizeof(Fixed) * op.b];
  }

  void write_copy(const TapeOp& op) {
    if (const std::optional<Register> reg = place(op.to).reg) return fetch(*reg, op.a);
    write_to(memory_of(op.to), op.a);
  }

  void write_to(const Xbyak::Address& address, Word word) {
    if (const auto constant = small(word)) return out_.mov(address, Fixed{*constant});
    out_.mov(address, in_register(word, rcx));
  }

  void write_sum(TapeOp op) {
    const bool adds = op.code == Code::add;
    if (adds && (op.to == op.b || is_constant(op.a))) std::swap(op.a, op.b);
    const auto sum = [&](const auto& x, const auto& y) {
      adds ? out_.add(x, y) : op.code == Code::subtract ? out_.sub(x, y) : out_.or_(x, y);
    };
    if (op.to == op.a) return combine(place(op.to), op.b, sum);
    const Register work = work_for(op.to, op.b);
    const std::optional<Register> first = place(op.a).reg;
    const std::optional<Register> second = place(op.b).reg;
    if (adds && first && (second || small(op.b))) {
      out_.lea(work, second ? ptr[*first + *second] : ptr[*first + *small(op.b)]);
    } else {
      fetch(work, op.a);
      combine(work, op.b, sum);
    }
    put(op.to, work);
  }

  void write_symmetric(TapeOp op) {
    if (op.to == op.b) std::swap(op.a, op.b);
    const Register work = work_for(op.to, op.b);
    fetch(work, op.a);
    if (op.code == Code::times) {
      out_.imul(work, place(op.b));
    } else {
      const Place other = place(op.b);
      out_.cmp(work, other);
      op.code == Code::min ? out_.cmovg(work, other) : out_.cmovl(work, other);
    }
    put(op.to, work);
  }

  void write_modulo(const TapeOp& op) {
    fetch(rcx, op.b);
    fetch(rax, op.a);
    out_.cqo();
    out_.idiv(rcx);
    // A rest whose sign is not the divisor's has the divisor added, unless it is 0.
    out_.mov(rax, rdx);
    out_.xor_(rax, rcx);
    out_.sar(rax, 63);
    out_.and_(rax, rcx);
    out_.add(rax, rdx);
    out_.test(rdx, rdx);
    out_.cmovne(rdx, rax);
    put(op.to, rdx);
  }

  /// With a divisor above 0 and a product that fits a word; `ratio_of` does the rest.
  void write_ratio(const TapeOp& op) {
    WideRatio* wide = op.is_narrow ? nullptr : &wide_ratios_.emplace_back(WideRatio{op});
    const bool has_signs = op.relation != Relation::below;
    const bool is_product = small(op.c) == kOne;
    if (is_product) {
      out_.mov(rcx, kOne / 2);
    } else {
      fetch(rcx, op.c);
      out_.sar(rcx, 1);
      if (wide != nullptr) out_.js(wide->begin);
    }
    fetch(rax, op.a);
    if (small(op.b) != 1) {
      out_.imul(rax, place(op.b));
      if (wide != nullptr) out_.jo(wide->begin);
    }
    if (has_signs || !is_product) out_.cqo();
    if (has_signs) {
      out_.xor_(rcx, rdx);
      out_.sub(rcx, rdx);
    }
    out_.add(rax, rcx);
    if (wide != nullptr) out_.jo(wide->begin);
    if (is_product) {
      // As compilers divide by a million.
      if (has_signs) out_.mov(rcx, rdx);
      out_.mov(rdx, 0x431b'de82'd7b6'34db);
      out_.imul(rdx);
      out_.sar(rdx, 18);
      if (has_signs) out_.sub(rdx, rcx);
      out_.mov(rax, rdx);
    } else {
      out_.idiv(place(op.c));
    }
    if (wide != nullptr) out_.L(wide->done);
    put(op.to, rax);
  }

  void write_select(const TapeOp& op) {
    const Flag flag = compare(op);
    const Register work = work_for(op.to, op.c);
    const Place yes = place(op.c);
    fetch(work, op.d);
    switch (flag) {
      case Flag::equal: out_.cmove(work, yes); break;
      case Flag::less: out_.cmovl(work, yes); break;
      case Flag::greater: out_.cmovg(work, yes); break;
      case Flag::below: out_.cmovb(work, yes); break;
      case Flag::negative: out_.cmovs(work, yes); break;
    }
    put(op.to, work);
  }

  /// It does what `Generator::draw` does, and leaves the output in `work`.
  void write_draw(const Register& work, Word to) {
    const Place low = place(Tape::kDrawsLow);
    const Place high = place(Tape::kDrawsHigh);
    out_.mov(rcx, high);
    out_.mov(work, low);
    out_.xor_(work, rcx);
    out_.shr(rcx, 58);
    out_.ror(work, cl);
    to == kNone ? out_.push(work) : put(to, work);
    out_.mov(rcx, qword[rip + multiplier_ + 8]);
    out_.imul(rcx, low);
    out_.mov(rax, qword[rip + multiplier_]);
    const Register next_high = high.reg.value_or(rdx);
    fetch(next_high, Tape::kDrawsHigh);
    out_.imul(next_high, rax);
    out_.add(rcx, next_high);
    out_.mul(low);
    out_.add(rax, qword[rip + increment_]);
    out_.adc(rcx, qword[rip + increment_ + 8]);
    out_.mov(low, rax);
    out_.lea(next_high, ptr[rcx + rdx]);
    put(Tape::kDrawsHigh, next_high);
  }

  void go_to(Target target) {
    if (target != follower_) out_.jmp(labels_[target]);
  }

  void write_branch(const TapeOp& op) {
    const Flag flag = compare(op);
    const bool is_mostly_no = 2 * profile_.yeses[at_] < profile_.uses[at_];
    const bool on_yes = op.c != follower_ && (op.d == follower_ || !is_mostly_no);
    const Xbyak::Label& label = labels_[on_yes ? op.c : op.d];
    switch (flag) {
      case Flag::equal: on_yes ? out_.je(label) : out_.jne(label); break;
      case Flag::less: on_yes ? out_.jl(label) : out_.jge(label); break;
      case Flag::greater: on_yes ? out_.jg(label) : out_.jle(label); break;
      case Flag::below: on_yes ? out_.jb(label) : out_.jae(label); break;
      case Flag::negative: on_yes ? out_.js(label) : out_.jns(label); break;
    }
    go_to(on_yes ? op.d : op.c);
  }

  void write_opening() {
    for (const Register& reg : kCalleeSaved) out_.push(reg);
    out_.mov(rbx, rdi);
    out_.mov(memory_of(Tape::kPlayers), rsp);
  }

  void write_closing() {
    out_.mov(rsp, memory_of(Tape::kPlayers));
    pop_all(kCalleeSaved);
    out_.ret();
  }

  template <class Registers>
  void pop_all(const Registers& pushed) {
    for (auto reg = pushed.rbegin(); reg != pushed.rend(); ++reg) out_.pop(*reg);
  }

  void write_routines() {
    out_.L(draw_);
    write_draw(rax, kNone);
    out_.pop(rax);
    out_.ret();

    Xbyak::Label call_ratio;
    for (auto& [op, wide, done] : wide_ratios_) {
      out_.L(wide);
      fetch(rax, op.a);
      fetch(rcx, op.b);
      fetch(rdx, op.c);
      out_.call(call_ratio);
      out_.jmp(done);
    }
    out_.L(call_ratio);
    for (const Register& reg : kCallerSaved) out_.push(reg);
    out_.push(rbp);
    out_.mov(rbp, rsp);
    out_.and_(rsp, -16);
    out_.mov(rdi, rax);
    out_.mov(rsi, rcx);
    out_.mov(rax, reinterpret_cast<std::uintptr_t>(&ratio_of));
    out_.call(rax);
    out_.leave();
    pop_all(kCallerSaved);
    out_.ret();

    out_.align(sizeof(UInt128));
    for (const auto& [label, number] : {std::pair(&multiplier_, Generator::kMultiplier),
                                        std::pair(&increment_, Generator::kIncrement)}) {
      out_.L(*label);
      out_.dq(static_cast<std::uint64_t>(number));
      out_.dq(static_cast<std::uint64_t>(number >> 64));
    }
  }

  struct WideRatio {
    TapeOp op;
    Xbyak::Label begin;
    Xbyak::Label done;
  };

  const Tape& tape_;
  const Profile& profile_;
  Xbyak::CodeGenerator& out_;
  /// Beside `kWordRegisters`.
  std::vector<Word> held_;
  /// By op.
  std::vector<Xbyak::Label> labels_;
  Xbyak::Label draw_;
  Xbyak::Label multiplier_;
  Xbyak::Label increment_;
  Xbyak::Label cases_;
  std::deque<WideRatio> wide_ratios_;
  Target at_ = 0;
  /// The word whose sign is in the flags.
  Word flags_of_ = kNone;
  /// The first op of the stretch that will stand next.
  Target follower_ = kNone;
};

}  // namespace

bool has_native_code() { return true; }

NativeCode native_code(const Tape& tape, const Profile& profile) {
  try {
    const auto code = std::make_shared<Xbyak::CodeGenerator>(Assembler::most_bytes(tape),
                                                             Xbyak::DontSetProtectRWE);
    Assembler(tape, profile, *code).write();
    code->setProtectModeRE();
    return {code->getCode<decltype(NativeCode::play)>(), code};
  } catch (const Xbyak::Error&) {
    // The system gives no memory that can be run.
    return {};
  }
}

}  // namespace animbus::tape

#else

namespace animbus::tape {

bool has_native_code() { return false; }
NativeCode native_code(const Tape& /*tape*/, const Profile& /*profile*/) { return {}; }

}  // namespace animbus::tape

#endif
