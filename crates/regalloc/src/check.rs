//! Proves that allocated code has the data flow of the code that went in.
//!
//! It shares nothing with the allocator but the two functions. Walking backwards, it keeps for each register and slot
//! the one value that later code expects there: a source adds an expectation, a move hands it to its source, a jump
//! replaces a parameter by its argument, and a result must meet it. It fails if
//! - one place is expected to hold two values, or is overwritten by another value than the one expected;
//! - a value is expected anywhere before its definition, or at the entry where it does not arrive;
//! - an instruction is lost, added or changed, or a tuple is misaligned or beyond the budget;
//! - an operand is not in its fixed register, or a value is expected to outlive a clobber.
//!
//! On an edge that skips a definition, the value is not expected: no lane that needs it comes that way.

use cranelift_entity::SecondaryMap;
use rustc_hash::FxHashMap;
use wavelift_mir::{Arg, Block, Constraint, Function, Inst, Op, Terminator, Var};

use crate::index::RegNumber;
use crate::request::Request;

/// For each register or slot, the variable or constant that it must hold.
type Expectations = FxHashMap<Arg, Arg>;

#[derive(Clone, Copy)]
enum Definition {
    /// With its position among the block's parameters.
    Param(Block, usize),
    /// With its bits, if it is a constant.
    Result(Block, Option<u32>),
}

struct Checker<'a> {
    before: &'a Function,
    after: &'a Function,
    request: &'a Request<'a>,
    definitions: FxHashMap<Var, Definition>,
}

pub fn check(before: &Function, after: &Function, request: &Request) -> Result<(), String> {
    let mut definitions = FxHashMap::default();
    for (block, data) in &before.blocks {
        definitions.extend(data.params.iter().enumerate().map(|(index, &var)| (var, Definition::Param(block, index))));
        for inst in &data.insts {
            let definition = Definition::Result(block, inst.as_constant().map(|(_, bits)| bits));
            before.visit_vars(request.file, inst.results(), |var| _ = definitions.insert(var, definition));
        }
    }
    let checker = Checker { before, after, request, definitions };
    let mut at_starts = SecondaryMap::<Block, Expectations>::new();
    let mut changed = true;
    while std::mem::take(&mut changed) {
        for block in before.blocks.keys().rev() {
            let found = checker.walk(block, &at_starts).map_err(|fault| format!("in {block}: {fault}"))?;
            changed |= found.len() != at_starts[block].len();
            at_starts[block] = found;
        }
    }
    let inputs = || before.inputs.iter().zip(&before.blocks[Block::ENTRY].params);
    for (&place, &value) in &at_starts[Block::ENTRY] {
        if !inputs().any(|(&reg, &param)| (Arg::Reg(reg), Arg::Var(param)) == (place, value)) {
            return Err(checker.describe(place, value, "nothing at the entry"));
        }
    }
    Ok(())
}

impl Checker<'_> {
    fn describe(&self, place: Arg, expected: Arg, found: impl std::fmt::Display) -> String {
        let place = self.after.display_arg(place);
        let expected = self.before.display_arg(expected);
        format!("{place} must hold {expected}, but has {found}")
    }

    fn expect(&self, expectations: &mut Expectations, place: Arg, value: Arg) -> Result<(), String> {
        match expectations.insert(place, value) {
            Some(other) if other != value => Err(self.describe(place, other, self.before.display_arg(value))),
            _ => Ok(()),
        }
    }

    /// Accounts for `place` being given `value`.
    fn write(&self, expectations: &mut Expectations, place: Arg, value: Arg) -> Result<(), String> {
        let Some(expected) = expectations.remove(&place) else { return Ok(()) };
        let is_made_again = matches!((expected, value), (Arg::Var(var), Arg::Const(bits, _))
            if matches!(self.definitions.get(&var), Some(&Definition::Result(_, Some(own))) if own == bits));
        if expected == value || is_made_again {
            return Ok(());
        }
        Err(self.describe(place, expected, self.before.display_arg(value)))
    }

    /// What is expected at the start of a block.
    fn walk(&self, block: Block, at_starts: &SecondaryMap<Block, Expectations>) -> Result<Expectations, String> {
        let mut expectations = self.at_end(block, at_starts)?;
        let mut originals = self.before.blocks[block].insts.iter().rev();
        for inst in self.after.blocks[block].insts.iter().rev() {
            let outcome = match inst.op {
                Op::Move | Op::Swap => self.undo_move(&mut expectations, inst),
                _ => match originals.next() {
                    Some(original) => self.undo_inst(&mut expectations, original, inst),
                    None => Err("it was not there before".into()),
                },
            };
            outcome.map_err(|fault| format!("at `{}`: {fault}", self.after.display_inst(inst)))?;
        }
        if let Some(lost) = originals.next() {
            return Err(format!("`{}` is lost", self.before.display_inst(lost)));
        }
        let is_made_here =
            |value: &Arg| matches!(self.definition(*value), Some(Definition::Result(home, _)) if home == block);
        match expectations.iter().find(|(_, value)| is_made_here(value)) {
            Some((&place, &value)) => Err(self.describe(place, value, "not been given it")),
            None => Ok(expectations),
        }
    }

    fn definition(&self, value: Arg) -> Option<Definition> {
        if let Arg::Var(var) = value { self.definitions.get(&var).copied() } else { None }
    }

    fn at_end(&self, block: Block, at_starts: &SecondaryMap<Block, Expectations>) -> Result<Expectations, String> {
        let data = &self.before.blocks[block];
        let mut expectations = Expectations::default();
        if data.terminator != self.after.blocks[block].terminator {
            return Err("the terminator has changed".into());
        } else if data.terminator == Terminator::Exit {
            let outputs = self.before.outputs.iter().zip(&data.args);
            let own = outputs.filter(|&(&reg, _)| RegNumber::of(reg, self.request.file).is_some());
            expectations.extend(own.map(|(&reg, &value)| (Arg::Reg(reg), value)));
        }
        for to in data.terminator.successors() {
            for (&place, &value) in &at_starts[to] {
                match self.definition(value) {
                    Some(Definition::Param(home, index)) if home == to => {
                        self.expect(&mut expectations, place, data.args[index])?;
                    }
                    Some(Definition::Param(home, _) | Definition::Result(home, _)) if home > block => {}
                    _ => self.expect(&mut expectations, place, value)?,
                }
            }
        }
        Ok(expectations)
    }

    fn undo_move(&self, expectations: &mut Expectations, inst: &Inst) -> Result<(), String> {
        let [to, from, ..] = inst.args;
        self.check_bounds(to, 1)?;
        if inst.op == Op::Swap {
            let exchanged = [(from, expectations.remove(&to)), (to, expectations.remove(&from))];
            expectations.extend(exchanged.into_iter().filter_map(|(place, value)| Some((place, value?))));
            Ok(())
        } else if matches!(from, Arg::Reg(_) | Arg::Slot(_)) {
            expectations.remove(&to).map_or(Ok(()), |value| self.expect(expectations, from, value))
        } else {
            self.write(expectations, to, from)
        }
    }

    fn undo_inst(&self, expectations: &mut Expectations, original: &Inst, inst: &Inst) -> Result<(), String> {
        // A tie in a file that is allocated later is not met yet.
        let has_physical_tie = inst.is_tied && matches!(inst.args[0], Arg::Reg(_));
        let breaks_tie = has_physical_tie && inst.args[Inst::TIED] != inst.args[0];
        if original.op != inst.op || original.mods != inst.mods || breaks_tie {
            return Err(format!("it stands for `{}`", self.before.display_inst(original)));
        }
        let result_count = usize::from(inst.result_count);
        let mut written = Vec::new();
        for operand in 0..result_count {
            for (place, var) in self.operand_places(original, inst, operand)? {
                if written.contains(&place) {
                    return Err(format!("{} overlaps a result", self.after.display_arg(place)));
                }
                written.push(place);
                self.write(expectations, place, var.into())?;
            }
        }
        let clobbers = self.before.fixed_registers(original).into_iter().flat_map(|fixed| &fixed.clobbers);
        for place in clobbers.flat_map(|range| range.regs()).map(Arg::Reg) {
            if let Some(&value) = expectations.get(&place) {
                return Err(self.describe(place, value, "been clobbered"));
            }
        }
        for operand in result_count..inst.args.len() {
            for (place, var) in self.operand_places(original, inst, operand)? {
                if original.clobbers_early && written.contains(&place) {
                    return Err(format!("{} overlaps a result", self.after.display_arg(place)));
                }
                self.expect(expectations, place, var.into())?;
            }
        }
        Ok(())
    }

    /// Each variable of the operand with this index, with the register that the allocated instruction has it in.
    fn operand_places(&self, original: &Inst, inst: &Inst, operand: usize) -> Result<Vec<(Arg, Var)>, String> {
        let old = &original.args[operand];
        let new = inst.args[operand];
        let vars = self.before.vars_of(self.request.file, old);
        let first = match new {
            _ if vars.is_empty() && *old == new => return Ok(Vec::new()),
            Arg::Reg(first) if !vars.is_empty() => first,
            _ => return Err(format!("operand {operand} was {}", self.before.display_arg(*old))),
        };
        if let Constraint::Fixed(fixed) = self.before.constraint(original, operand)
            && fixed != first
        {
            return Err(format!("operand {operand} must be in {fixed}"));
        }
        self.check_bounds(new, vars.len() as u8)?;
        Ok(first.tuple(vars.len() as u8).regs().map(Arg::Reg).zip(vars.iter().copied()).collect())
    }

    fn check_bounds(&self, place: Arg, dwords: u8) -> Result<(), String> {
        let Arg::Reg(first) = place else { return Ok(()) };
        let tuple = first.tuple(dwords);
        match RegNumber::of(first, self.request.file).map(|number| number.0) {
            Some(number) if number % u32::from(self.request.processor.tuple_alignment(tuple)) != 0 => {
                Err(format!("{tuple} is misaligned"))
            }
            Some(number) if number + u32::from(dwords) <= self.request.budget => Ok(()),
            _ => Err(format!("{tuple} is beyond the budget of {}", self.request.budget)),
        }
    }
}

#[cfg(test)]
mod tests {
    use wavelift_isa::{Opcode, Reg};
    use wavelift_mir::{BlockData, File, FixedRegisters};

    use super::*;
    use crate::request::Strategy;

    /// `a = 1; b = 2; jump next(b); next(p): store (a, p)`, with these operands for `a`, `b` and the pair.
    fn program(function: &Function, [a, b, pair]: [Arg; 3], param: Option<Var>, moves: &[Inst]) -> Function {
        let mut function = function.without_blocks();
        let mut insts =
            vec![Inst::new(Opcode::v_not_b32, &[a, Arg::dword(1)]), Inst::new(Opcode::v_not_b32, &[b, Arg::dword(2)])];
        insts.extend(moves);
        let (terminator, args) = (Terminator::Jump(Block::from_u32(1)), param.map(|_| b).into_iter().collect());
        function.blocks.push(BlockData { params: Vec::new(), insts, terminator, args, ..BlockData::default() });
        let insts = vec![Inst::new(Opcode::flat_store_dwordx2, &[Arg::Off, pair])];
        function.blocks.push(BlockData { params: param.into_iter().collect(), insts, ..BlockData::default() });
        function
    }

    fn v(number: u16) -> Arg {
        Arg::Reg(Reg::vgpr(number))
    }

    fn verdict(registers: [u16; 3], moves: &[Inst]) -> Result<(), String> {
        let mut blank = Function::default();
        let [a, b, p] = std::array::from_fn(|_| blank.new_var(File::Vector));
        let before = program(&blank, [a.into(), b.into(), Arg::Pair([a, p])], Some(p), &[]);
        check(&before, &program(&blank, registers.map(v), None, moves), &Request::for_test(&Strategy::default()))
    }

    #[test]
    fn right_assignments_pass() {
        assert_eq!(verdict([0, 1, 0], &[]), Ok(()));
        assert_eq!(verdict([1, 0, 0], &[Inst::pseudo(Op::Swap, 2, &[v(0), v(1)])]), Ok(()));
        assert_eq!(verdict([0, 3, 0], &[Inst::copy(Arg::Slot(0), v(3)), Inst::copy(v(1), Arg::Slot(0))]), Ok(()));
    }

    #[test]
    fn two_live_values_in_one_register_are_named() {
        let fault = verdict([0, 0, 0], &[Inst::copy(v(1), v(0))]).unwrap_err();
        assert!(fault.ends_with("v0 must hold %v0, but has %v1"), "{fault}");
    }

    #[test]
    fn a_missing_edge_move_is_found() {
        assert_eq!(verdict([0, 3, 0], &[]), Err("in b0: v1 must hold %v1, but has not been given it".into()));
    }

    #[test]
    fn a_reload_from_the_wrong_slot_is_found() {
        let fault = verdict([0, 3, 0], &[Inst::copy(Arg::Slot(0), v(3)), Inst::copy(v(1), Arg::Slot(1))]);
        assert!(fault.unwrap_err().contains("slot1 must hold %v1"));
    }

    #[test]
    fn a_tuple_past_the_budget_is_found() {
        assert!(verdict([3, 4, 3], &[]).unwrap_err().ends_with("v[3:4] is beyond the budget of 4"));
    }

    /// Checks `a = not 1; b = not a; store (a, b)` in these registers. The second instruction has the fixed registers.
    fn verdict_with(fixed: FixedRegisters, registers: [u16; 2]) -> Result<(), String> {
        let mut blank = Function::default();
        let vars = std::array::from_fn(|_| Arg::Var(blank.new_var(File::Vector)));
        let constrained = blank.with_fixed_registers(Inst::new(Opcode::v_not_b32, &[]), fixed);
        let program = |[a, b]: [Arg; 2]| {
            let insts = vec![
                Inst::new(Opcode::v_not_b32, &[a, Arg::dword(1)]),
                Inst { fixed: constrained.fixed, ..Inst::new(Opcode::v_not_b32, &[b, a]) },
                Inst::new(Opcode::ds_write_b32, &[a, b]),
            ];
            let mut function = blank.without_blocks();
            function.blocks.push(BlockData { insts, ..BlockData::default() });
            function
        };
        check(&program(vars), &program(registers.map(v)), &Request::for_test(&Strategy::default()))
    }

    #[test]
    fn a_missed_fixed_operand_is_found() {
        for (operand, fault) in ["operand 0 must be in v2", "operand 1 must be in v2"].into_iter().enumerate() {
            let mut fixed = FixedRegisters::default();
            fixed.operands[operand] = Some(Reg::vgpr(2));
            assert_eq!(verdict_with(fixed.clone(), [[0, 2], [2, 0]][operand]), Ok(()));
            assert!(verdict_with(fixed, [0, 1]).unwrap_err().ends_with(fault));
        }
    }

    #[test]
    fn a_value_that_outlives_a_clobber_is_found() {
        let mut fixed = FixedRegisters::default();
        fixed.clobbers.push(Reg::vgpr(2).tuple(2));
        assert_eq!(verdict_with(fixed.clone(), [0, 1]), Ok(()));
        assert!(verdict_with(fixed, [3, 1]).unwrap_err().ends_with("v3 must hold %v0, but has been clobbered"));
    }
}
