//! Chooses the registers of the operands that Ion cannot: those whose dwords must be adjacent, and tied ones.
//!
//! Their webs are placed by first fit. Under a limit, a web that finds no room goes where it overlaps the others
//! least, in the lowest window, and Ion then moves values out of each other's way. All that it cannot mend is a clash
//! among the operands of one instruction, so such operands are given other registers here.

use cranelift_entity::SecondaryMap;
use rustc_hash::FxHashMap;
use smallvec::SmallVec;
use wavelift_mir::{Constraint, Inst, Op, Var};

use super::calls::Calls;
use super::context::Context;
use super::pairs::PlacedPair;
use super::window::Window;
use crate::fixed::{clobbers, fixed_operands};
use crate::index::{RegNumber, VarMap, WebId};
use crate::occupancy::Occupancy;
use crate::points::{Interval, Point};
use crate::policy::first_fit::{self, Order};
use crate::problem::{Segment, Solution};
use crate::webs::{Gathering, Node, OperandAt};

/// Where an operand must be.
#[derive(Clone, Copy)]
pub struct Position {
    pub first: RegNumber,
    /// If it is a source that is read from the registers that coalescing kept for it.
    pub gathering: Option<Gathering>,
}

pub struct Tuples {
    /// That of each variable whose web is placed here.
    pub registers: VarMap<Option<RegNumber>>,
    /// The operands that are not simply where their variables are.
    positions: FxHashMap<OperandAt, Position>,
    /// The highest register that an operand takes, plus one.
    pub extent: u32,
    /// How many of the variables are in pairs that Ion has placed.
    pub in_pairs: usize,
    /// Whether every web has its registers to itself, so that its variables can stay in them.
    pub are_disjoint: bool,
}

impl Tuples {
    /// No two webs overlap. These pairs keep their registers. Assumes that only calls name fixed registers.
    ///
    /// Gives nothing if a web ends up in the way of a copy into one of those.
    pub fn place(context: &Context, pairs: &[PlacedPair]) -> Option<Self> {
        let problem = &context.webs.problem;
        let mut solution = problem.blank_solution();
        let mut occupancy = Occupancy::empty(problem);
        let calls = Calls::of(context);
        calls.reserve_registers(context, &mut occupancy);
        let mut is_placed_by_ion = SecondaryMap::<WebId, bool>::new();
        for &PlacedPair { web, first } in pairs {
            // Ion derives a pair's life from its operands, so its answer is held against the web's own segments.
            if occupancy.has_room(first, problem.segments(web)) {
                occupancy.take(first, problem.segments(web));
                solution[web] = first;
                is_placed_by_ion[web] = true;
            }
        }
        let mut others = preplaced(context);
        others.retain(|&web| !is_placed_by_ion[web]);
        first_fit::place(problem, others, context.order, &mut occupancy, &mut solution);
        let in_pairs = 2 * is_placed_by_ion.values().filter(|&&is_placed| is_placed).count();
        let placed = context.webs.problem.webs.iter().filter(|&(id, _)| context.is_preplaced[id]);
        let extent = placed.map(|(id, web)| solution[id].extent(web.width.into())).max().unwrap_or(0);
        let mut tuples = Self { in_pairs, ..Self::new(context, &solution, extent) };
        tuples.positions.extend(calls.operands().map(|(at, first)| (at, Position { first, gathering: None })));
        calls.have_room_for_copies(context, &tuples.registers, &occupancy).then_some(tuples)
    }

    /// Gives nothing if the operands of some instruction do not fit below the limit.
    pub fn place_within(context: &Context, limit: u32) -> Option<Self> {
        let problem = &context.webs.problem;
        let lowest_window = limit.min(Window::MOST_REGISTERS);
        let mut occupancy = occupancy_of_fixed_registers(context);
        let mut solution = problem.blank_solution();
        let mut order = preplaced(context);
        let mut are_disjoint = true;
        Order::WidestFirst.sort(problem, &mut order);
        for id in order {
            let web = &problem.webs[id];
            let segments = problem.segments(id);
            let width = u32::from(web.width);
            solution[id] = web.choose_register(|first| occupancy.has_room(first, segments));
            if solution[id].extent(width) > limit {
                are_disjoint = false;
                let firsts = RegNumber::below((lowest_window + 1).saturating_sub(width));
                let aligned = firsts.filter(|first| web.alignment.allows(first.0));
                let least_overlap = aligned.min_by_key(|&first| occupancy.overlap(first, segments));
                solution[id] = least_overlap.unwrap_or(RegNumber(web.alignment.phase.into()));
            }
            occupancy.take(solution[id], segments);
        }

        let mut tuples = Self { are_disjoint, ..Self::new(context, &solution, 0) };
        for (block, data) in &context.function.blocks {
            for (index, inst) in data.insts.iter().enumerate() {
                tuples.resolve_clashes(context, inst, context.liveness.points.reading(block, index), limit)?;
            }
        }
        Some(tuples)
    }

    fn new(context: &Context, solution: &Solution, extent: u32) -> Self {
        let Context { webs, liveness, is_preplaced, .. } = context;
        let register = |node: Node| solution[webs.places[node].web] + webs.places[node].offset;
        let is_placed = |var: Var| is_preplaced[webs.places[var.into()].web] && !liveness.range(var).is_empty();
        let position =
            |gathering: Gathering| Position { first: register(gathering.anchor), gathering: Some(gathering) };
        Self {
            registers: liveness.vars().map(|var| is_placed(var).then(|| register(var.into()))).collect(),
            positions: webs.gatherings.iter().map(|(&at, &gathering)| (at, position(gathering))).collect(),
            extent,
            in_pairs: 0,
            are_disjoint: true,
        }
    }

    /// Nothing for an operand that may be in any register. `vars` are its variables, of which it must have some.
    #[inline]
    pub fn position(&self, inst: &Inst, at: OperandAt, vars: &[Var]) -> Option<Position> {
        if vars.len() == 1 && !inst.is_tied && !inst.names_fixed_registers() {
            return None;
        }
        let is_with_its_web = vars.len() > 1 || inst.is_tied && at.operand == 0;
        let of_web = || self.registers[vars[0]].filter(|_| is_with_its_web);
        self.positions.get(&at).copied().or_else(|| Some(Position { first: of_web()?, gathering: None }))
    }

    /// Keeps each operand where its web is, as far as the others allow. Failing that, it packs them all afresh.
    fn resolve_clashes(&mut self, context: &Context, inst: &Inst, point: Point, limit: u32) -> Option<()> {
        let mut demands = self.demands(context, inst, point);
        if demands.is_empty() {
            return Some(());
        }
        let firsts = Claims::new(context, inst, limit).meet(&demands, Preference::Kept).or_else(|| {
            demands.sort_by_key(|demand| (!demand.is_fixed, std::cmp::Reverse(demand.vars.len())));
            Claims::new(context, inst, limit).meet(&demands, Preference::Ignored)
        })?;
        for (demand, first) in demands.iter().zip(firsts) {
            self.extent = self.extent.max(first.extent(demand.vars.len() as u32));
            self.are_disjoint &= first == demand.wanted;
            if demand.is_fixed || first != demand.wanted {
                let tied = inst.is_tied && demand.operand == 0;
                for operand in [Some(demand.operand), tied.then_some(Inst::TIED)].into_iter().flatten() {
                    let at = OperandAt { point, operand: operand as u8 };
                    self.positions.insert(at, Position { first, gathering: None });
                }
            }
        }
        Some(())
    }

    /// The fixed operands come first. A tied source goes with its result.
    fn demands<'a>(&self, context: &Context<'a>, inst: &'a Inst, point: Point) -> SmallVec<[Demand<'a>; 4]> {
        let Context { function, request, .. } = *context;
        let mut demands = SmallVec::<[Demand; 4]>::new();
        for (operand, arg) in inst.args.iter().enumerate() {
            let vars = function.vars_of(request.file, arg);
            if vars.is_empty() || inst.is_tied && operand == Inst::TIED {
                continue;
            }
            let fixed = match function.constraint(inst, operand) {
                Constraint::Fixed(first) => RegNumber::of(first, request.file),
                _ => None,
            };
            let position = self.position(inst, OperandAt { point, operand: operand as u8 }, vars);
            if let Some(wanted) = fixed.or(position.map(|position| position.first)) {
                demands.push(Demand { operand, vars, wanted, is_fixed: fixed.is_some() });
            }
        }
        demands.sort_by_key(|demand| !demand.is_fixed);
        demands
    }
}

fn preplaced(context: &Context) -> Vec<WebId> {
    context.webs.problem.webs.keys().filter(|&web| context.is_preplaced[web]).collect()
}

fn occupancy_of_fixed_registers(context: &Context) -> Occupancy {
    let mut occupancy = Occupancy::empty(&context.webs.problem);
    for (block, data) in context.function.blocks.iter().filter(|_| context.fixed.exist) {
        for (index, inst) in data.insts.iter().enumerate() {
            let start = context.liveness.points.reading(block, index);
            let end = start + Point::PER_INST;
            let Context { function, request, .. } = *context;
            // What a call reads is best left where it must be, and may be in a register that it then overwrites.
            // A value that must not move cannot make way for it, though.
            let may_share = inst.op == Op::Call && context.pinned.is_empty();
            let (start, operands) = if may_share { (start.writing(), 0..1) } else { (start, 0..inst.args.len()) };
            let segment = Segment { offset: 0, interval: Interval { start, end } };
            for number in
                fixed_operands(function, inst, operands, request.file).chain(clobbers(function, inst, request.file))
            {
                occupancy.take(number, &[segment]);
            }
        }
    }
    occupancy
}

/// An operand that needs a position.
struct Demand<'a> {
    operand: usize,
    vars: &'a [Var],
    wanted: RegNumber,
    is_fixed: bool,
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Preference {
    Kept,
    Ignored,
}

/// The registers that the operands of one instruction have taken so far.
struct Claims<'a> {
    context: &'a Context<'a>,
    inst: &'a Inst,
    limit: u32,
    /// While it reads, with what each must hold.
    reading: SmallVec<[(RegNumber, Var); 16]>,
    writing: SmallVec<[RegNumber; 16]>,
}

impl<'a> Claims<'a> {
    fn new(context: &'a Context, inst: &'a Inst, limit: u32) -> Self {
        let writing = clobbers(context.function, inst, context.request.file).collect();
        Self { context, inst, limit, reading: SmallVec::new(), writing }
    }

    /// The first register for each demand.
    fn meet(mut self, demands: &[Demand], preference: Preference) -> Option<SmallVec<[RegNumber; 4]>> {
        let mut firsts = SmallVec::<[RegNumber; 4]>::new();
        for demand in demands {
            let width = demand.vars.len() as u32;
            let step = usize::from(self.context.request.tuple_alignment(demand.vars.len()));
            // A tuple that is read twice must be read from one place, or it would count twice on the constant bus.
            let twin = demands.iter().zip(&firsts).find(|(other, _)| other.vars == demand.vars);
            let preferred = twin.map(|(_, &first)| first).or((preference == Preference::Kept).then_some(demand.wanted));
            // Only the lowest window can make room on demand.
            let lowest = RegNumber::below((self.limit.min(Window::MOST_REGISTERS) + 1).saturating_sub(width));
            let mut candidates = preferred.into_iter().chain(lowest.step_by(step));
            let first =
                if demand.is_fixed { demand.wanted } else { candidates.find(|&first| self.allows(demand, first))? };
            self.take(demand, first);
            firsts.push(first);
        }
        Some(firsts)
    }

    fn is_result(&self, demand: &Demand) -> bool {
        demand.operand < self.inst.result_count.into()
    }

    /// What the operand's registers must hold while the instruction reads. An early clobber holds itself.
    fn held_while_reading<'b>(&self, demand: &Demand<'b>) -> &'b [Var]
    where
        'a: 'b,
    {
        match self.is_result(demand) {
            true if self.inst.is_tied => self.context.function.vars(&self.inst.args[Inst::TIED]),
            true if !self.inst.clobbers_early => &[],
            _ => demand.vars,
        }
    }

    fn allows(&self, demand: &Demand, first: RegNumber) -> bool {
        let end = first + demand.vars.len() as u32;
        let is_written_twice = self.is_result(demand) && self.writing.iter().any(|taken| (first..end).contains(taken));
        let clashes = |(offset, var): (u32, &Var)| {
            self.reading.iter().any(|(taken, held)| *taken == first + offset && held != var)
        };
        end.0 <= self.limit && !is_written_twice && !(0..).zip(self.held_while_reading(demand)).any(clashes)
    }

    fn take(&mut self, demand: &Demand, first: RegNumber) {
        let held = self.held_while_reading(demand);
        self.reading.extend((0..).zip(held).map(|(offset, &var)| (first + offset, var)));
        if self.is_result(demand) {
            self.writing.extend((0..demand.vars.len() as u32).map(|offset| first + offset));
        }
    }
}
