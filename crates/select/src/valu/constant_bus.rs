//! Counts what one vector instruction reads over the constant bus: SGPRs, masks and its literal.

use smallvec::SmallVec;
use wavelift_isa::{Processor, Row};
use wavelift_lir::Value;

pub struct ConstantBus<'a> {
    free_slots: u8,
    /// Sources with the same dwords share a slot.
    shared: SmallVec<[&'a [Value]; 2]>,
}

impl<'a> ConstantBus<'a> {
    pub fn new(processor: &Processor) -> Self {
        Self { free_slots: processor.constant_bus_limit, shared: SmallVec::new() }
    }

    /// For an instruction that may have less than the whole bus.
    pub fn of_row(processor: &Processor, row: &Row) -> Self {
        Self { free_slots: processor.scalar_source_limit(row), shared: SmallVec::new() }
    }

    /// Takes a slot that no other source can share. Returns whether one was free.
    pub fn take_slot(&mut self) -> bool {
        let is_free = self.free_slots > 0;
        self.free_slots -= u8::from(is_free);
        is_free
    }

    /// Finds or takes a slot for a scalar source. Returns whether it got one.
    pub fn admit(&mut self, words: &'a [Value]) -> bool {
        if self.shared.contains(&words) {
            return true;
        }
        let is_admitted = self.take_slot();
        if is_admitted {
            self.shared.push(words);
        }
        is_admitted
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn equal_sources_share_a_slot_up_to_the_limit() {
        let mut bus = ConstantBus { free_slots: 2, shared: SmallVec::new() };
        assert!(bus.admit(&[Value::ZERO]));
        assert!(bus.admit(&[Value::ZERO]));
        assert!(bus.admit(&[Value::ZERO, Value::ONE]));
        assert!(!bus.admit(&[Value::ONE]));
        assert!(!bus.take_slot());
        assert!(bus.admit(&[Value::ZERO]));
    }
}
