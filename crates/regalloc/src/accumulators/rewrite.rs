//! Gives accumulators their AGPR variables, and adds the copies to and from them.
//!
//! A copy out of an AGPR goes before the first use in each block, and a copy into one just after the source's
//! definition, so that the value spends little time in a VGPR. Either leaves the loops that do not define its source.

use rustc_hash::FxHashMap;
use smallvec::SmallVec;
use wavelift_isa::Feature;
use wavelift_isa::Opcode::{v_accvgpr_read_b32, v_readlane_b32};
use wavelift_mir::{Arg, Block, Class, File, Function, Inst, Op, Terminator, Var};

use super::room::AccumulatorRoom;
use super::sites::{Site, Sites};
use super::webs::addend_index;
use crate::agpr_copies::copy_to_agpr;
use crate::index::VarMap;
use crate::insertions::Insertions;

type Vars = SmallVec<[Var; 16]>;

/// The AGPR variable that has taken the place of a VGPR one.
#[derive(Clone, Copy)]
struct Moved {
    agpr: Var,
    /// It is only passing through, and is copied out as soon as it is defined.
    is_transient: bool,
}

/// What a copy into an AGPR is for.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Purpose {
    /// This dword of a C that the instruction leaves as it is.
    KeptAddend(usize),
    /// A C that the instruction overwrites.
    TiedAddend,
    /// The C of an instruction whose web stays in VGPRs.
    TransientAddend,
    JumpArgument,
}

/// At one site, AGPRs are emptied before others are filled.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Direction {
    Out,
    In,
}

struct PlacedCopy {
    site: Site,
    direction: Direction,
    inst: Inst,
}

pub struct Rewriter<'a> {
    function: &'a mut Function,
    sites: &'a Sites,
    room: AccumulatorRoom,
    /// These two cover the VGPR variables that the function came with.
    moved: VarMap<Option<Moved>>,
    constants: VarMap<Option<u32>>,
    /// The copy that a block has made of a moved variable.
    reads: FxHashMap<(Block, Var), Var>,
    /// The copies into AGPRs that several uses may share, by block, source and the dword of the addend.
    shared_writes: FxHashMap<(Block, Var, Option<usize>), Var>,
    copies: Vec<PlacedCopy>,
}

impl<'a> Rewriter<'a> {
    pub fn new(function: &'a mut Function, sites: &'a Sites, room: AccumulatorRoom) -> Self {
        let var_count = function.var_count(File::Vector);
        let mut constants = VarMap::filled(None, var_count);
        let insts = function.blocks.values().flat_map(|data| &data.insts);
        for (var, bits) in insts.filter_map(Inst::as_constant).filter(|(var, _)| var.file() == File::Vector) {
            constants[var] = Some(bits);
        }
        Self {
            function,
            sites,
            room,
            moved: VarMap::filled(None, var_count),
            constants,
            reads: FxHashMap::default(),
            shared_writes: FxHashMap::default(),
            copies: Vec::new(),
        }
    }

    /// `in_agprs` tells the variables of the chosen webs.
    pub fn rewrite(mut self, in_agprs: impl Fn(Var) -> bool) {
        for block in self.function.blocks.keys() {
            for position in 0..self.function.blocks[block].params.len() {
                let param = self.function.blocks[block].params[position];
                if in_agprs(param) {
                    self.function.blocks[block].params[position] = self.move_to_agprs(&[param], false)[0];
                }
            }
        }
        for block in self.function.blocks.keys() {
            for index in 0..self.function.blocks[block].insts.len() {
                let inst = self.function.blocks[block].insts[index];
                self.function.blocks[block].insts[index] = self.rewrite_inst(inst, Site { block, index }, &in_agprs);
            }
            self.rewrite_args(block);
        }
        self.insert_copies();
        remove_unused_constants(self.function);
    }

    /// Makes a register of AGPRs for these VGPR variables.
    fn move_to_agprs(&mut self, vars: &[Var], is_transient: bool) -> Vars {
        let agprs: Vars = self.function.new_vreg(Class::Agpr, vars.len() as u8).vars().collect();
        for (&var, &agpr) in vars.iter().zip(&agprs) {
            self.function.set_line_of(agpr, self.function.line_of(var));
            self.moved[var] = Some(Moved { agpr, is_transient });
        }
        agprs
    }

    fn moved(&self, var: Var) -> Option<Moved> {
        if var.file() == File::Vector { self.moved[var] } else { None }
    }

    fn rewrite_inst(&mut self, mut inst: Inst, site: Site, in_agprs: impl Fn(Var) -> bool) -> Inst {
        let result: Vars = self.function.vars(&inst.args[0]).into();
        let needs_agprs = !self.room.processor.has(Feature::UnifiedVectorFile);
        let stays_in_agprs = result.first().is_some_and(|&var| var.file() == File::Accumulator || in_agprs(var));
        let mut addend = addend_index(&inst).filter(|_| needs_agprs || stays_in_agprs);
        let is_transient = addend.is_some() && !stays_in_agprs;
        if is_transient && !inst.is_tied && !inst.names_fixed_registers() {
            // Its C will be a copy of its own, so one set of AGPRs is enough.
            inst = inst.accumulating_in_place();
            addend = Some(Inst::TIED);
        }

        // A fence keeps alive the very copy that a lane is read from.
        let needs_inactive_lanes = inst.opcode() == Some(v_readlane_b32) || inst.op == Op::Fence;
        for operand in inst.result_count.into()..inst.args.len() {
            let mut vars: Vars = self.function.vars_of(File::Vector, &inst.args[operand]).into();
            let is_addend = Some(operand) == addend;
            if vars.is_empty() || !is_addend && vars.iter().all(|&var| self.moved(var).is_none()) {
                continue;
            }
            for (dword, var) in vars.iter_mut().enumerate() {
                *var = match is_addend {
                    false => self.in_vgpr(*var, site, needs_inactive_lanes),
                    true if is_transient => self.in_agpr(*var, site, Purpose::TransientAddend),
                    true if inst.is_tied => self.in_agpr(*var, site, Purpose::TiedAddend),
                    true => self.in_agpr(*var, site, Purpose::KeptAddend(dword)),
                };
            }
            inst.args[operand] = self.function.tuple(&vars);
        }
        if addend.is_some() && result[0].file() == File::Vector {
            let agprs = self.move_to_agprs(&result, is_transient);
            inst.args[0] = self.function.tuple(&agprs);
        }
        inst
    }

    fn rewrite_args(&mut self, block: Block) {
        let site = Site { block, index: self.function.blocks[block].insts.len() };
        for position in 0..self.function.blocks[block].args.len() {
            let data = &self.function.blocks[block];
            let Arg::Var(var) = data.args[position] else { continue };
            if var.file() != File::Vector {
                continue;
            }
            let goes_to_agpr = matches!(data.terminator, Terminator::Jump(target)
                if self.function.blocks[target].params[position].file() == File::Accumulator);
            self.function.blocks[block].args[position] = match self.constants[var] {
                Some(bits) if goes_to_agpr => Arg::dword(bits),
                _ if goes_to_agpr => self.in_agpr(var, site, Purpose::JumpArgument).into(),
                _ => self.in_vgpr(var, site, false).into(),
            };
        }
    }

    /// A VGPR variable that has the value of `var` at the site of a use.
    fn in_vgpr(&mut self, var: Var, used_at: Site, needs_inactive_lanes: bool) -> Var {
        let Some(Moved { agpr, is_transient }) = self.moved(var) else { return var };
        // A copy takes only the active lanes, and at the definition those are all that have the value.
        let site = if is_transient || needs_inactive_lanes {
            self.sites.after_definition(var).min(used_at)
        } else {
            self.sites.before_loops(var, used_at.block).unwrap_or(used_at)
        };
        if let Some(&known) = self.reads.get(&(site.block, var)) {
            return known;
        }
        let copy = self.new_var_like(var, File::Vector);
        let read = Inst::new(v_accvgpr_read_b32, &[copy.into(), agpr.into()]);
        self.add_copy(site, Direction::Out, var, read, is_transient);
        self.reads.insert((site.block, var), copy);
        copy
    }

    /// An AGPR variable that has the value of `var` at the site of a use.
    fn in_agpr(&mut self, var: Var, used_at: Site, purpose: Purpose) -> Var {
        if let Some(moved) = self.moved(var).filter(|moved| !moved.is_transient) {
            return moved.agpr;
        }
        let site = self.write_site(var, used_at, purpose);
        let key = match purpose {
            Purpose::KeptAddend(dword) if site.block != used_at.block => Some((site.block, var, Some(dword))),
            Purpose::JumpArgument => Some((site.block, var, None)),
            _ => None,
        };
        if let Some(&known) = key.and_then(|key| self.shared_writes.get(&key)) {
            return known;
        }
        let source = match self.constants[var] {
            Some(bits) => Arg::dword(bits),
            None => self.in_vgpr(var, site, false).into(),
        };
        let copy = self.new_var_like(var, File::Accumulator);
        for inst in copy_to_agpr(self.function, self.room.processor, copy.into(), source) {
            self.add_copy(site, Direction::In, var, inst, purpose == Purpose::TransientAddend);
        }
        self.shared_writes.extend(key.map(|key| (key, copy)));
        copy
    }

    fn write_site(&self, var: Var, used_at: Site, purpose: Purpose) -> Site {
        if !self.room.copies_early || purpose == Purpose::TransientAddend {
            return used_at;
        }
        let defined_at = self.sites.after_definition(var);
        let is_in_same_loop = self.sites.loops[defined_at.block] == self.sites.loops[used_at.block];
        match self.sites.before_loops(var, used_at.block) {
            Some(hoisted) if matches!(purpose, Purpose::KeptAddend(_)) => hoisted,
            _ if is_in_same_loop && self.constants[var].is_none() => defined_at.min(used_at),
            _ => used_at,
        }
    }

    fn new_var_like(&mut self, var: Var, file: File) -> Var {
        let new = self.function.new_var(file);
        self.function.set_line_of(new, self.function.line_of(var));
        new
    }

    /// Transient copies are ordered, or the scheduler could mix those of two instructions and so need more AGPRs.
    fn add_copy(&mut self, site: Site, direction: Direction, var: Var, inst: Inst, is_transient: bool) {
        let inst = Inst { line: self.function.line_of(var), is_ordered: is_transient, ..inst };
        self.copies.push(PlacedCopy { site, direction, inst });
    }

    fn insert_copies(&mut self) {
        self.copies.sort_by_key(|copy| (copy.site, copy.direction));
        let mut insertions = Insertions::default();
        for copies in self.copies.chunk_by(|one, other| one.site.block == other.site.block) {
            for copy in copies {
                insertions.insts.push(copy.inst);
                insertions.place_before(copy.site.index);
            }
            insertions.insert_into(&mut self.function.blocks[copies[0].site.block].insts);
        }
    }
}

/// Constants go straight to AGPRs, which leaves some of their VGPRs unread.
fn remove_unused_constants(function: &mut Function) {
    let mut is_used = VarMap::filled(false, function.var_count(File::Vector));
    for data in function.blocks.values() {
        for args in data.insts.iter().map(Inst::sources).chain([&data.args[..]]) {
            function.visit_vars(File::Vector, args, |var| is_used[var] = true);
        }
    }
    let is_unused =
        |inst: &Inst| inst.as_constant().is_some_and(|(var, _)| var.file() == File::Vector && !is_used[var]);
    for data in function.blocks.values_mut() {
        data.insts.retain(|inst| inst.is_ordered || !is_unused(inst));
    }
}
