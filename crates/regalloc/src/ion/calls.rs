//! Keeps the tuples out of the way of calls, for runs in which nothing is split.
//!
//! Such a run copies each operand of a call to its fixed register, one after the other, unless it is there already.
//! So no other value may be in that register when the call reads, and none in a result's or a clobbered one when it
//! writes. Ion sees to that for the values that it places.

use wavelift_mir::{Constraint, Var};

use super::context::Context;
use crate::fixed::clobbers;
use crate::index::{RegNumber, VarMap};
use crate::occupancy::Occupancy;
use crate::points::{Interval, Point};
use crate::problem::Segment;
use crate::webs::OperandAt;

/// One dword of an operand, and the register that the call wants it in.
struct Source {
    var: Var,
    register: RegNumber,
    reading: Point,
}

/// What the calls of a function ask of one register file.
#[derive(Default)]
pub struct Calls {
    operands: Vec<(OperandAt, RegNumber)>,
    sources: Vec<Source>,
    written: Vec<(RegNumber, Point)>,
}

impl Calls {
    pub fn of(context: &Context) -> Self {
        let Context { function, liveness, request, .. } = *context;
        let mut calls = Self::default();
        for (block, data) in function.blocks.iter().filter(|_| context.fixed.exist) {
            for (index, inst) in data.insts.iter().enumerate().filter(|(_, inst)| inst.names_fixed_registers()) {
                let reading = liveness.points.reading(block, index);
                calls.written.extend(clobbers(function, inst, request.file).map(|number| (number, reading.writing())));
                for (operand, arg) in inst.args.iter().enumerate() {
                    let Constraint::Fixed(first) = function.constraint(inst, operand) else { continue };
                    let Some(first) = RegNumber::of(first, request.file) else { continue };
                    calls.operands.push((OperandAt { point: reading, operand: operand as u8 }, first));
                    for (offset, &var) in (0..).zip(function.vars_of(request.file, arg)) {
                        let register = first + offset;
                        if operand < inst.result_count.into() {
                            calls.written.push((register, reading.writing()));
                        } else {
                            calls.sources.push(Source { var, register, reading });
                        }
                    }
                }
            }
        }
        calls
    }

    /// Each fixed operand, with its first register.
    pub fn operands(&self) -> impl Iterator<Item = (OperandAt, RegNumber)> {
        self.operands.iter().copied()
    }

    /// Leaves out the registers in which a source arrived at the function's entry, as it is likely to stay there.
    pub fn reserve_registers(&self, context: &Context, occupancy: &mut Occupancy) {
        let copied = self.sources.iter().filter(|source| !source.is_hinted(context));
        for (register, point) in copied.map(|source| (source.register, source.reading)).chain(self.written.clone()) {
            occupancy.take(register, &[Segment { offset: 0, interval: Interval::at(point) }]);
        }
    }

    /// Whether each register that was left out holds its source, or else nothing.
    pub fn have_room_for_copies(
        &self,
        context: &Context,
        registers: &VarMap<Option<RegNumber>>,
        occupancy: &Occupancy,
    ) -> bool {
        self.sources.iter().filter(|source| source.is_hinted(context)).all(|source| {
            registers[source.var] == Some(source.register)
                || occupancy.is_free(source.register, Interval::at(source.reading))
        })
    }
}

impl Source {
    fn is_hinted(&self, context: &Context) -> bool {
        let place = context.webs.places[self.var.into()];
        context.webs.problem.webs[place.web].hint.is_some_and(|first| first + place.offset == self.register)
    }
}
