//! Joins variables into webs: those of a tuple side by side, and a parameter and its arguments in one register.
//!
//! The results of one instruction are always joined. Every other join is a wish, tried in the deepest loops first and
//! given up where ranges would overlap; a move then stands in for it. A tuple source always gets adjacent registers,
//! with room kept in them for the dwords that must be moved in.
//!
//! A result that is otherwise on its own takes over from a source that dies. That suits the two-address encodings, and
//! leaves a policy far fewer webs to place.

use std::cmp::Reverse;

use rustc_hash::FxHashMap;
use smallvec::{SmallVec, smallvec};
use wavelift_isa::{Processor, Reg};
use wavelift_mir::{Arg, Block, File, Function, Inst, Terminator, Var};

use crate::liveness::{Liveness, Point, Range};
use crate::number_in;
use crate::problem::{Alignment, Problem};

/// A join may widen a web up to this, beyond the wider of the two.
const FREE_WIDTH: usize = 4;

/// A variable's index, or past those, a stand-in for the first register of a tuple source.
type Node = u32;

/// A web and a register within it.
#[derive(Clone, Copy, Debug, Default)]
pub struct Place {
    pub web: u32,
    pub column: u32,
}

pub struct Webs {
    pub problem: Problem,
    /// By node.
    pub places: Vec<Place>,
    /// Where the tuple source at a point and operand index starts, unless that is at its first variable.
    pub gathered: FxHashMap<(Point, u8), Node>,
}

/// Disjoint ranges in rising order.
type Column = SmallVec<[Range; 2]>;

fn is_free(column: &[Range], range: Range) -> bool {
    column.get(column.partition_point(|taken| taken.end <= range.start)).is_none_or(|next| next.start >= range.end)
}

fn occupy(column: &mut Column, range: Range) {
    let at = column.partition_point(|taken| taken.end <= range.start);
    let joins_next = column.get(at).is_some_and(|next| next.start == range.end);
    match (at > 0 && column[at - 1].end == range.start, joins_next) {
        (true, true) => column[at - 1].end = column.remove(at).end,
        (true, false) => column[at - 1].end = range.end,
        (false, true) => column[at].start = range.start,
        (false, false) => column.insert(at, range),
    }
}

/// A web that is still growing. One that was joined into another is left empty.
struct Group {
    members: SmallVec<[Node; 4]>,
    columns: SmallVec<[Column; 2]>,
    alignment: Alignment,
}

impl Group {
    fn empty(width: usize, alignment: Alignment) -> Self {
        Self { members: SmallVec::new(), columns: smallvec![Column::new(); width], alignment }
    }

    fn is_free(&self, column: i32, range: Range) -> bool {
        self.columns.get(column as usize).is_none_or(|taken| is_free(taken, range))
    }
}

struct Builder<'a> {
    function: &'a Function,
    liveness: &'a Liveness,
    file: File,
    processor: &'a Processor,
    groups: Vec<Group>,
    /// By node: its group and column. A variable gets one only when it takes part in a join.
    places: Vec<Option<(u32, i32)>>,
    gathered: FxHashMap<(Point, u8), Node>,
}

pub fn build(function: &Function, liveness: &Liveness, file: File, processor: &Processor) -> Webs {
    let places = vec![None; liveness.var_count()];
    let mut builder =
        Builder { function, liveness, file, processor, groups: Vec::new(), places, gathered: FxHashMap::default() };
    for (block, data) in &function.blocks {
        for (index, inst) in data.insts.iter().enumerate() {
            builder.join_results(inst, liveness.reading(block, index));
        }
    }
    let loops = function.loops();
    let depth = |&block: &Block| loops[block].map_or(0, |inner| inner.depth);
    let mut blocks: Vec<Block> = function.blocks.keys().collect();
    blocks.sort_by_key(|block| Reverse(depth(block)));
    for level in blocks.chunk_by(|a, b| depth(a) == depth(b)) {
        level.iter().for_each(|&block| builder.join_sources(block));
        // A loop's back edge comes last in it and is the edge most often taken.
        level.iter().rev().for_each(|&block| builder.join_edge(block));
    }
    builder.finish()
}

impl Builder<'_> {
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

    fn join_sources(&mut self, block: Block) {
        let function = self.function;
        for (index, inst) in function.blocks[block].insts.iter().enumerate() {
            for operand in inst.result_count.into()..inst.args.len() - usize::from(inst.is_tied) {
                let vars = function.vars_of(self.file, &inst.args[operand]);
                let point = self.liveness.reading(block, index);
                // The same tuple twice must be the same registers, or it would count twice on the constant bus.
                let twin = (inst.result_count.into()..operand)
                    .find(|&other| vars.len() > 1 && function.vars(&inst.args[other]) == vars);
                if let Some(&anchor) = twin.and_then(|other| self.gathered.get(&(point, other as u8))) {
                    self.gathered.insert((point, operand as u8), anchor);
                } else if vars.len() > 1 && !self.is_in_place(vars) {
                    let (anchor, mut group) =
                        (self.places.len() as Node, Group::empty(vars.len(), self.tuple_alignment(vars.len())));
                    group.members.push(anchor);
                    self.places.push(Some((self.groups.len() as u32, 0)));
                    self.groups.push(group);
                    self.gather(vars, anchor, point, operand);
                }
            }
        }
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
            let (group, column) = self.place(var);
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
        self.gathered.insert((point, operand as u8), anchor);
    }

    fn join_edge(&mut self, block: Block) {
        let data = &self.function.blocks[block];
        let Terminator::Jump(to) = data.terminator else { return };
        for (&param, arg) in self.function.blocks[to].params.iter().zip(&data.args) {
            if let (true, &[arg]) = (param.file() == self.file, self.function.vars_of(self.file, arg)) {
                let places = (self.place(param), self.place(arg));
                self.join(places.0, places.1);
            }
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
            ranges.into_iter().for_each(|range| occupy(column, range));
        }
    }

    fn finish(self) -> Webs {
        let mut problem = Problem { point_count: self.liveness.point_count(), ..Problem::default() };
        let mut places = vec![Place::default(); self.places.len()];
        for group in self.groups.iter().filter(|group| !group.members.is_empty()) {
            let web = problem.add_web(group.columns.iter().map(Column::as_slice), group.alignment);
            for &node in &group.members {
                let column = self.places[node as usize].map_or(0, |(_, column)| column as u32);
                places[node as usize] = Place { web, column };
            }
        }
        let mut is_placed: Vec<bool> = self.places.iter().map(Option::is_some).collect();
        let mut add_single = |problem: &mut Problem, var: Var, heir_to: Option<Var>| {
            let ranges = self.liveness.ranges(var.index());
            if std::mem::replace(&mut is_placed[var.index()], true) {
                return;
            }
            let chained = heir_to.map(|source| places[source.index()].web).filter(|&web| problem.prolong(web, ranges));
            places[var.index()].web = chained.unwrap_or_else(|| problem.add_web([ranges], Alignment::ANY));
        };
        for (block, data) in &self.function.blocks {
            data.params
                .iter()
                .filter(|param| param.file() == self.file)
                .for_each(|&param| add_single(&mut problem, param, None));
            for (index, inst) in data.insts.iter().enumerate() {
                let dying = self.dying_source(inst, self.liveness.reading(block, index));
                self.function.visit_vars(self.file, inst.results(), |var| add_single(&mut problem, var, dying));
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

    /// The last source that is read for the last time here and is in no group. The last is an accumulator's place.
    fn dying_source(&self, inst: &Inst, point: Point) -> Option<Var> {
        inst.sources().iter().rev().find_map(|&arg| {
            let Arg::Var(var) = arg else { return None };
            let is_single = var.file() == self.file && self.places[var.index()].is_none();
            (is_single && matches!(self.liveness.ranges(var.index()), [only] if only.end == point + 1)).then_some(var)
        })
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
