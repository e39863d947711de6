//! Joins variables into webs: those of a tuple side by side, and a parameter and its arguments in one register.
//!
//! The results of one instruction are always joined. Every other join is a wish, tried in the deepest loops first and
//! given up where ranges would overlap; a move then stands in for it. A tuple source always gets adjacent registers,
//! with room kept in them for the dwords that must be moved in.
//!
//! Last, a result joins the source whose register it must have for a shorter encoding.

mod group;

use std::cmp::Reverse;

use rustc_hash::FxHashMap;
use smallvec::SmallVec;
use wavelift_isa::{Modifiers, Opcode, Processor, Reg};
use wavelift_mir::{Arg, Block, File, Function, Inst, Terminator, Var};

use self::group::{Column, Group, is_free, occupy, occupy_all};
use crate::liveness::{Liveness, Point, Range};
use crate::number_in;
use crate::problem::{Alignment, Problem};

/// A join may widen a web up to this, beyond the wider of the two.
const FREE_WIDTH: usize = 4;

/// The copies for a tuple are kept for this many points, if it is read again.
const COPY_LIFETIME: Point = 16;

/// A variable's index, or past those, a stand-in for the first register of a tuple source.
type Node = u32;

/// A web and a register within it.
#[derive(Clone, Copy, Debug, Default)]
pub struct Place {
    pub web: u32,
    pub column: u32,
}

/// The registers that a tuple source is read from.
#[derive(Clone, Copy)]
pub struct Gathering {
    pub anchor: Node,
    /// An earlier operand has made the copies, and they are still there.
    pub is_filled: bool,
}

pub struct Webs {
    pub problem: Problem,
    /// By node.
    pub places: Vec<Place>,
    /// Where the tuple source at a point and operand index starts, unless that is at its first variable.
    pub gathered: FxHashMap<(Point, u8), Gathering>,
}

/// In the order in which those of one loop depth are tried.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
enum Wish {
    /// An instruction that reads a tuple.
    Sources(Block, usize),
    /// A loop's back edge comes last in it, and is the edge most often taken.
    Edge(Reverse<Block>),
}

struct Builder<'a> {
    function: &'a Function,
    liveness: &'a Liveness,
    file: File,
    processor: &'a Processor,
    groups: Vec<Group>,
    /// By node: its group and column. A variable gets one only when it takes part in a join.
    places: Vec<Option<(u32, i32)>>,
    gathered: FxHashMap<(Point, u8), Gathering>,
    /// The last few tuples that were gathered in the block at hand, each with its anchor and where it was last read.
    recent: SmallVec<[(&'a [Var], Node, Point); 4]>,
}

pub fn build(function: &Function, liveness: &Liveness, file: File, processor: &Processor) -> Webs {
    let places = vec![None; liveness.var_count()];
    let mut builder = Builder {
        function,
        liveness,
        file,
        processor,
        groups: Vec::with_capacity(liveness.var_count() / 4),
        places,
        gathered: FxHashMap::default(),
        recent: SmallVec::new(),
    };
    let loops = function.loops();
    let (mut wishes, mut updates) = (Vec::with_capacity(32), Vec::new());
    for (block, data) in &function.blocks {
        let depth = Reverse(loops[block].map_or(0, |inner| inner.depth));
        // Slots are never in tuples.
        for (index, inst) in data.insts.iter().enumerate().filter(|_| file != File::Slot) {
            let point = liveness.reading(block, index);
            let is_tuple = |arg| function.vars_of(file, arg).len() > 1;
            if inst.is_tied || inst.results().iter().any(is_tuple) {
                builder.join_results(inst, point);
            }
            if inst.sources().iter().any(is_tuple) {
                wishes.push((depth, Wish::Sources(block, index)));
            }
            updates.extend(builder.updated_source(inst).map(|source| (&inst.args[0], source)));
        }
        if !data.args.is_empty() {
            wishes.push((depth, Wish::Edge(Reverse(block))));
        }
    }
    wishes.sort();
    for (_, wish) in wishes {
        match wish {
            Wish::Sources(block, index) => builder.join_sources(block, index),
            Wish::Edge(Reverse(block)) => builder.join_edge(block),
        }
    }
    updates.into_iter().for_each(|(result, source)| builder.join_update(function.vars(result), function.vars(source)));
    builder.finish()
}

impl<'a> Builder<'a> {
    fn tuple_alignment(&self, dwords: usize) -> Alignment {
        let first = if self.file == File::Scalar { Reg::sgpr(0) } else { Reg::vgpr(0) };
        Alignment { step: self.processor.tuple_alignment(first.tuple(dwords as u8)), phase: 0 }
    }

    fn new_group(&mut self, vars: &[Var]) -> u32 {
        let id = self.groups.len() as u32;
        let mut group = Group::empty(0, self.tuple_alignment(vars.len()));
        for (column, var) in (0..).zip(vars) {
            group.members.push(var.index() as Node);
            group.columns.push(Column::from_slice(self.liveness.ranges(var.index())));
            self.places[var.index()] = Some((id, column));
        }
        self.groups.push(group);
        id
    }

    fn place(&mut self, var: Var) -> (u32, i32) {
        self.places[var.index()].unwrap_or_else(|| (self.new_group(&[var]), 0))
    }

    fn join_results(&mut self, inst: &Inst, point: Point) {
        let Self { function, file, .. } = *self;
        for vars in inst.results().iter().map(|arg| function.vars_of(file, arg)).filter(|vars| vars.len() > 1) {
            self.new_group(vars);
        }
        if let (true, [result, ..]) = (inst.is_tied, function.vars_of(self.file, &inst.args[0])) {
            self.place(*result);
            self.gather(function.vars(&inst.args[Inst::TIED]), result.index() as Node, point, Inst::TIED);
        }
    }

    fn join_sources(&mut self, block: Block, index: usize) {
        let (function, point) = (self.function, self.liveness.reading(block, index));
        let inst = &function.blocks[block].insts[index];
        let since = self.liveness.block_start(block).max(point.saturating_sub(COPY_LIFETIME));
        self.recent.retain(|(.., read)| (since..point).contains(read));
        for operand in inst.result_count.into()..inst.args.len() - usize::from(inst.is_tied) {
            let vars = function.vars_of(self.file, &inst.args[operand]);
            if vars.len() < 2 || self.is_in_place(vars) {
                continue;
            } else if let Some(anchor) = self.keep_copies(vars, point) {
                self.gathered.insert((point, operand as u8), Gathering { anchor, is_filled: true });
                continue;
            }
            let (anchor, mut group) =
                (self.places.len() as Node, Group::empty(vars.len(), self.tuple_alignment(vars.len())));
            group.members.push(anchor);
            self.places.push(Some((self.groups.len() as u32, 0)));
            self.groups.push(group);
            self.gather(vars, anchor, point, operand);
            self.recent.push((vars, anchor, point));
        }
    }

    /// The anchor of the same tuple just before, if its copies can last until `point`. Within one instruction they
    /// always can, and must, or the tuple would count twice on the constant bus.
    fn keep_copies(&mut self, vars: &[Var], point: Point) -> Option<Node> {
        let (_, anchor, read) = self.recent.iter_mut().rfind(|(other, ..)| *other == vars)?;
        let (id, first) = self.places[*anchor as usize]?;
        let (group, longer) = (&mut self.groups[id as usize], Range { start: *read + 1, end: point + 1 });
        let copies = (first..)
            .zip(vars)
            .filter(|&(column, var)| *read < point && self.places[var.index()] != Some((id, column)));
        if !copies.clone().all(|(column, _)| group.is_free(column, longer)) {
            return None;
        }
        copies.for_each(|(column, _)| occupy(&mut group.columns[column as usize], longer));
        *read = point;
        Some(*anchor)
    }

    /// Whether the variables are adjacent and aligned already.
    fn is_in_place(&self, vars: &[Var]) -> bool {
        self.places[vars[0].index()].is_some_and(|(group, first)| {
            let alignment = self.groups[group as usize].alignment;
            alignment.and(self.tuple_alignment(vars.len()).lowered(first)) == Some(alignment)
                && (first..).zip(vars).all(|(column, var)| self.places[var.index()] == Some((group, column)))
        })
    }

    /// Brings as many of `vars` as it can into the columns from `anchor` on, and keeps room at `point` for the rest.
    fn gather(&mut self, vars: &[Var], anchor: Node, point: Point, operand: usize) {
        let anchor_place = |builder: &Self| builder.places[anchor as usize].expect("an anchor has a group");
        for (position, &var) in (0..).zip(vars) {
            let Some((group, column)) = self.places[var.index()] else {
                let (group, first) = anchor_place(self);
                self.join_var((group, first + position), var);
                continue;
            };
            let first = column - position;
            let leaves_room = (first..).zip(vars).all(|(column, other)| {
                self.places[other.index()] == Some((group, column))
                    || self.groups[group as usize].is_free(column, Range::at(point))
            });
            if leaves_room {
                self.join(anchor_place(self), (group, first));
            }
        }
        let (group, first) = anchor_place(self);
        for (column, var) in (first..).zip(vars) {
            if self.places[var.index()] != Some((group, column)) {
                occupy(&mut self.groups[group as usize].columns[column as usize], Range::at(point));
            }
        }
        self.gathered.insert((point, operand as u8), Gathering { anchor, is_filled: false });
    }

    fn join_edge(&mut self, block: Block) {
        let data = &self.function.blocks[block];
        let Terminator::Jump(to) = data.terminator else { return };
        for (&param, arg) in self.function.blocks[to].params.iter().zip(&data.args) {
            if let (true, &[arg]) = (param.file() == self.file, self.function.vars_of(self.file, arg)) {
                let (host, guest) = if self.places[arg.index()].is_some() { (arg, param) } else { (param, arg) };
                let place = self.place(host);
                self.join_var(place, guest);
            }
        }
    }

    /// The source that an instruction can update in place to be shorter, or to be no instruction at all.
    fn updated_source<'i>(&self, inst: &'i Inst) -> Option<&'i Arg> {
        let has = |opcode| self.processor.supports(opcode);
        let source = match inst.opcode()? {
            Opcode::v_mad_f32 | Opcode::v_mad_legacy_f16 => &inst.args[3],
            Opcode::v_fma_f32 if has(Opcode::v_fmac_f32) => &inst.args[3],
            Opcode::v_fma_f64 if has(Opcode::v_fmac_f64) => &inst.args[3],
            Opcode::s_mov_b64 => &inst.args[1],
            Opcode::s_add_i32 | Opcode::s_mul_i32 if matches!(inst.args[2], Arg::Const(65.., _)) => &inst.args[1],
            _ => return None,
        };
        let is_own = |arg| !self.function.vars_of(self.file, arg).is_empty();
        (inst.mods == Modifiers::default() && is_own(&inst.args[0]) && is_own(source)).then_some(source)
    }

    /// Four bytes are not worth a register, so this never makes a wider tuple last longer.
    fn join_update(&mut self, result: &[Var], source: &[Var]) {
        let [result_life, source_life] = [result, source].map(|vars| self.liveness.ranges(vars[0].index()));
        let is_harmless = |host: Var, life: &[Range]| {
            self.places[host.index()].is_none_or(|(group, column)| {
                let columns = &self.groups[group as usize].columns;
                let own = &columns[column as usize];
                columns.len() <= result.len() || own[0].start <= life[0].start && life[0].end <= own[own.len() - 1].end
            })
        };
        let dies_here = source_life.iter().any(|range| range.end == result_life[0].start);
        if dies_here && is_harmless(source[0], result_life) && is_harmless(result[0], source_life) {
            let place = self.place(source[0]);
            self.join_var(place, result[0]);
        }
    }

    /// Brings a variable into a column, if there is room for it and for its group.
    fn join_var(&mut self, place: (u32, i32), var: Var) {
        if let Some(own) = self.places[var.index()] {
            return self.join(place, own);
        }
        let (group, ranges) = (&mut self.groups[place.0 as usize], self.liveness.ranges(var.index()));
        let column = &mut group.columns[place.1 as usize];
        if ranges.iter().all(|&range| is_free(column, range)) {
            occupy_all(column, ranges);
            group.members.push(var.index() as Node);
            self.places[var.index()] = Some(place);
        }
    }

    /// Makes two columns one register, if their groups allow it.
    fn join(&mut self, a: (u32, i32), b: (u32, i32)) {
        let size = |(group, _): (u32, i32)| self.groups[group as usize].members.len();
        let ((kept, kept_column), (moved, moved_column)) = if size(a) >= size(b) { (a, b) } else { (b, a) };
        let Ok([large, small]) = self.groups.get_disjoint_mut([kept as usize, moved as usize]) else { return };
        let shift = kept_column - moved_column;
        let lead = (-shift).max(0);
        let width = (lead + (shift + small.columns.len() as i32).max(large.columns.len() as i32)) as usize;
        let Some(alignment) = large.alignment.and(small.alignment.lowered(shift)) else { return };
        let fits = |(column, ranges): (i32, &Column)| ranges.iter().all(|&range| large.is_free(column, range));
        if width > FREE_WIDTH.max(large.columns.len()).max(small.columns.len())
            || !(shift..).zip(&small.columns).all(fits)
        {
            return;
        }
        let mut move_members = |members: &[Node], by: i32| {
            for &node in members {
                let place = &mut self.places[node as usize];
                *place = place.map(|(_, column)| (kept, column + by));
            }
        };
        if lead > 0 {
            move_members(&large.members, lead);
            large.columns.insert_many(0, (0..lead).map(|_| Column::new()));
        }
        move_members(&small.members, lead + shift);
        large.columns.resize(width, Column::new());
        large.alignment = alignment.lowered(lead);
        large.members.append(&mut small.members);
        for (column, ranges) in large.columns[(lead + shift) as usize..].iter_mut().zip(small.columns.drain(..)) {
            occupy_all(column, &ranges);
        }
    }

    fn finish(self) -> Webs {
        let mut problem = Problem {
            webs: Vec::with_capacity(self.places.len()),
            pieces: Vec::with_capacity(self.places.len() + self.places.len() / 4),
            point_count: self.liveness.point_count(),
            peak: self.liveness.peak(),
            budget: 0,
        };
        let mut places = vec![Place::default(); self.places.len()];
        for group in self.groups.iter().filter(|group| !group.members.is_empty()) {
            let web = problem.add_web(group.columns.iter().map(Column::as_slice), group.alignment);
            for &node in &group.members {
                let column = self.places[node as usize].map_or(0, |(_, column)| column as u32);
                places[node as usize] = Place { web, column };
            }
        }
        for var in (0..self.liveness.var_count()).filter(|&var| self.places[var].is_none()) {
            let ranges = self.liveness.ranges(var);
            if !ranges.is_empty() {
                places[var].web = problem.add_web([ranges], Alignment::ANY);
            }
        }
        for (var, reg) in self.boundary() {
            if let (true, Some(number)) = (var.file() == self.file, number_in(self.file, reg)) {
                let Place { web, column } = places[var.index()];
                let web = &mut problem.webs[web as usize];
                let first = number.checked_sub(column).filter(|&first| web.alignment.allows(first));
                web.hint = web.hint.or(first.map(|first| first as u16));
            }
        }
        Webs { problem, places, gathered: self.gathered }
    }

    /// The variables that arrive in a register or must be left in one.
    fn boundary(&self) -> impl Iterator<Item = (Var, Reg)> {
        let function = self.function;
        let exits = function.blocks.values().filter(|data| data.terminator == Terminator::Exit);
        let outputs = exits.flat_map(|data| data.args.iter().zip(&function.outputs));
        let outputs = outputs.filter_map(|(arg, &reg)| if let Arg::Var(var) = *arg { Some((var, reg)) } else { None });
        function.blocks[Block::ENTRY].params.iter().copied().zip(function.inputs.iter().copied()).chain(outputs)
    }
}
