//! A uniform loop that reads the active lanes of a wave, from the lowest up.

use wavelift_lir::{Builder, Edge, Op, Relation, Sign, Terminator, Value, Wave, Words};

pub struct LaneLoop {
    header: wavelift_lir::Block,
    /// The mask of the lanes that are still to be read.
    unread: Vec<Value>,
    /// What has been made of the earlier lanes.
    pub total: Vec<Value>,
    /// The number of the lane at hand.
    pub lane: Value,
}

impl LaneLoop {
    /// Goes on inside the loop.
    pub fn enter(builder: &mut Builder, lanes: u32, start: &[Value]) -> Self {
        let active = builder.op64(Op::Wave(Wave::Ballot), &[Value::TRUE]);
        let active = &active[..(lanes / u32::BITS) as usize];
        let state = [active, start].concat();
        let header = builder.block_like(&state);
        builder.jump(header, &state);
        let mut unread = builder.enter(header);
        let total = unread.split_off(active.len());
        let lane = builder.trailing_zeros(&unread, lanes, false);
        Self { header, unread, total, lane }
    }

    /// Goes on after the loop. `total` is what has been made of the lanes up to the one at hand.
    pub fn leave(self, builder: &mut Builder, total: &[Value]) {
        // Taking one away clears the lowest set bit, and sets only bits below it.
        let one = builder.constant_words(1, self.unread.len());
        let less = builder.sub_words(&self.unread, &one);
        let unread: Words = builder.bitwise(Op::And, &self.unread, &less);
        let none = builder.constant_words(0, unread.len());
        let has_more = builder.compare_words(Relation::Unequal, &unread, &none);
        let back_edge = Edge { to: self.header, args: [&unread[..], total].concat() };
        let exit = builder.function.new_block();
        builder.terminate(Terminator::Branch(has_more, [back_edge, Edge::plain(exit)]));
        builder.block = exit;
    }
}

/// The highest unsigned value among the active lanes.
pub fn maximum(builder: &mut Builder, lanes: u32, value: Value) -> Value {
    let each = LaneLoop::enter(builder, lanes, &[Value::ZERO]);
    let next = builder.op(Op::ReadLane, &[value, each.lane]);
    let highest = builder.op(Op::Max(Sign::Unsigned), &[each.total[0], next]);
    each.leave(builder, &[highest]);
    highest
}
