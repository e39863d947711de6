//! Holds an instruction against its row in the instruction table.
//!
//! Its virtual registers get physical stand-ins, and then the encoder's own check is asked. So classes, the constant bus,
//! literals and modifiers have no second set of rules here.

use smallvec::SmallVec;
use wavelift_isa::{self as isa, Feature, Form, Opcode, Operand, Processor, Reg, RegRange};

use super::fault::{Checked, counted, ensure};
use super::scope::Stage;
use crate::function::Function;
use crate::inst::Inst;
use crate::operand::Arg;
use crate::register::{Class, File, Var};

/// Stand-ins start at multiples of this, which suits every tuple.
const ALIGNMENT: u16 = 4;

#[derive(Clone, Copy)]
pub struct Encoding<'a> {
    pub function: &'a Function,
    pub processor: &'a Processor,
    pub stage: Stage,
}

impl Encoding<'_> {
    /// Checks the operands and modifiers of `inst` as those of `opcode`, in the form given or else in the shortest.
    pub fn check(self, inst: &Inst, opcode: Opcode, form: Option<Form>) -> Checked {
        let count = opcode.row().operands().len();
        ensure!(self.processor.supports(opcode), "{} has no such instruction", self.processor.name);
        let untied_count = count - usize::from(inst.has_tied_addend());
        let has_no_more = inst.untied_args().iter().skip(untied_count).all(|&arg| arg == Arg::Off);
        ensure!(has_no_more, "it takes {}", counted(count, "operand"));

        self.check_with(inst, opcode, form, Class::Vgpr)?;
        let is_either = |arg: &Arg| self.function.common_class(self.function.vars(arg)) == Some(Class::VgprOrAgpr);
        if inst.args.iter().any(is_either) {
            self.check_with(inst, opcode, form, Class::Agpr)?;
        }
        Ok(())
    }

    /// `either` is the class that is tried for the registers that may be VGPRs or AGPRs.
    fn check_with(self, inst: &Inst, opcode: Opcode, form: Option<Form>, either: Class) -> Checked {
        let mut stand_ins = StandIns { encoding: self, either, given: SmallVec::new() };
        let machine = inst.to_machine(opcode, self.function.wave_size, |arg| stand_ins.operand(arg));
        let mut machine = machine.ok_or("its operands are too wide")?;
        machine.form = form.unwrap_or(machine.form);
        self.check_results(inst, &machine)?;
        self.check_widths(inst, &machine)?;
        if inst.matrix().is_some() && self.stage < Stage::AccumulatorsPlaced {
            self.assume_agprs(&mut machine);
        }
        machine.shorten(self.processor);
        machine.check(self.processor).map_err(|illegal| illegal.to_string())
    }

    /// Where D and C must be in AGPRs, they may still be in VGPRs until `accumulators` has run.
    fn assume_agprs(self, machine: &mut isa::Inst) {
        if self.processor.has(Feature::UnifiedVectorFile) {
            return;
        }
        for index in [0, Inst::ADDEND] {
            if let Some(number) = machine.operands[index].reg().and_then(Reg::as_vgpr) {
                machine.operands[index] = Reg::agpr(number).into();
            }
        }
    }

    fn check_results(self, inst: &Inst, machine: &isa::Inst) -> Checked {
        let row = machine.row();
        // A buffer atomic gives the old value in the registers of its data.
        let updates_data = row.result_count == 0 && !row.operands().is_empty() && machine.is_written(0);
        let results = row.result_count + u8::from(updates_data);
        ensure!(inst.result_count == results, "it has {}", counted(results, "result"));

        let reads_result = updates_data || results > 0 && row.operands()[0].is_read;
        let is_virtual = !self.function.vars(&inst.args[0]).is_empty();
        ensure!(!(reads_result && is_virtual) || inst.is_tied, "it reads its result, which must be tied");

        let writes_source = (usize::from(results)..row.operands().len()).any(|index| machine.is_written(index));
        let is_allocated = self.stage.has_allocated(File::Vector);
        ensure!(!writes_source || is_allocated, "it writes a source, which SSA form cannot say");
        Ok(())
    }

    fn check_widths(self, inst: &Inst, machine: &isa::Inst) -> Checked {
        for (index, arg) in inst.row_args().iter().enumerate().take(machine.row().operands().len()) {
            let given = self.function.vars(arg).len();
            let wanted = machine.dwords(index);
            let fits = given == 0 || given == usize::from(wanted);
            ensure!(fits, "operand {index} must have {}, not {given}", counted(wanted, "dword"));
            // Liveness knows VCC only as a whole.
            let is_part_of_vcc = *arg == Arg::VCC && wanted != self.function.wave_size.mask_dwords();
            ensure!(!is_part_of_vcc || self.stage >= Stage::Allocated, "operand {index} names only a part of VCC");
        }
        Ok(())
    }
}

/// The physical registers that stand in for the virtual ones of one instruction.
struct StandIns<'a> {
    encoding: Encoding<'a>,
    either: Class,
    given: SmallVec<[StandIn; isa::MAX_OPERANDS]>,
}

struct StandIn {
    vars: SmallVec<[Var; 4]>,
    range: RegRange,
}

impl StandIns<'_> {
    /// The operand with physical registers, which only operands with the same dwords share. Nothing if none are left.
    fn operand(&mut self, arg: Arg) -> Option<Operand> {
        let Encoding { function, processor, .. } = self.encoding;
        let vars = function.vars(&arg);
        let Some(class) = function.common_class(vars) else { return arg.to_operand() };
        if let Some(known) = self.given.iter().find(|known| known.vars[..] == *vars) {
            return Some(known.range.first.into());
        }
        let register = match if class == Class::VgprOrAgpr { self.either } else { class } {
            Class::Sgpr => Reg::sgpr,
            Class::Agpr => Reg::agpr,
            _ => Reg::vgpr,
        };
        let is_free = |range: &RegRange| self.given.iter().all(|taken| !taken.range.overlaps(*range));
        // No file has fewer registers than the scalar one.
        let numbers = (0..processor.addressable_sgprs).step_by(ALIGNMENT.into());
        let range = numbers.map(|number| register(number).tuple(vars.len() as u8)).find(is_free)?;
        self.given.push(StandIn { vars: vars.into(), range });
        Some(range.first.into())
    }
}
