//! Lets one wait do the work of later ones, where the results that those wait for are due by then anyway.
//!
//! A wait for one load shows how long loads take: those issued N instructions after it arrive about N instructions
//! later. So a run of loads needs a number of waits that grows only with the logarithm of its length.
//!
//! Assumes that the waits are in place. Only makes a wait stricter, and drops those that it then implies.

use wavelift_isa::{Counter, CounterInfo, Event, Flow, Format, Inst, Waits};

use crate::code::{Code, Machine};
use crate::waits::counter_waits;

/// How many instructions later a load may be due. Each wait that is dropped makes up for one.
const TOLERATED_DELAY: usize = 2;

/// Whether the hardware may count an instruction, which is more than the `waits` pass relies on.
fn may_count(info: &CounterInfo, inst: &Inst) -> bool {
    match inst.event() {
        None => false,
        Some(Event::Invalidate) => info.counter == Counter::Load,
        Some(event) => info.counts(event) || inst.row().format == Format::Flat && inst.mods.known_global,
    }
}

/// A wait that can be made stricter, as nothing has been issued since.
struct OpenWait {
    index: usize,
    time: usize,
    /// The instructions that were issued up to this time are due.
    due_until: usize,
}

pub fn combine_waits(code: &mut Code, machine: Machine) {
    let generation = machine.processor.generation;
    for insts in code.blocks.values_mut() {
        let mut waits: Vec<Option<Waits>> = insts.iter().map(|inst| counter_waits(inst, generation)).collect();
        if waits.iter().flatten().nth(1).is_none() {
            continue;
        }
        // These are the loads that return in order.
        for info in [Event::VectorLoad, Event::Lds].into_iter().flat_map(|event| generation.counters_of(event)) {
            combine(insts, &mut waits, info);
        }
        let mut waits = waits.into_iter();
        insts.retain_mut(|inst| {
            let Some(wait) = waits.next().flatten() else { return true };
            // No wait has gained a counter, so it is still one instruction at most.
            Inst::for_waits(wait, generation, |stricter| *inst = stricter);
            wait != Waits::NONE
        });
    }
}

/// Time counts instructions, and leaves out waits.
fn combine(insts: &[Inst], waits: &mut [Option<Waits>], info: &CounterInfo) {
    let counter = info.counter;
    let mut issue_times = Vec::new();
    let mut now = 0;
    // How long the last load that was waited for had been under way by then.
    let mut latency = None;
    let mut open: Option<OpenWait> = None;
    for (index, inst) in insts.iter().enumerate() {
        let Some(wait) = &mut waits[index] else {
            now += 1;
            if may_count(info, inst) {
                issue_times.push(now);
                latency = None;
                open = None;
            } else if inst.row().flow != Flow::Next {
                open = None;
            }
            continue;
        };
        let Some(count) = wait[counter] else { continue };
        let Some(&issued) = issue_times.iter().rev().nth(count.into()) else { continue };
        if let Some(earlier) = open.as_ref().filter(|earlier| issued <= earlier.due_until) {
            wait[counter] = None;
            latency = latency.min(Some(earlier.time.saturating_sub(issued)));
            waits[earlier.index] = waits[earlier.index].map(|wait| wait.and(counter, count));
        } else {
            let shortest = latency.unwrap_or(usize::MAX).min(now - issued);
            latency = Some(shortest);
            open = Some(OpenWait { index, time: now, due_until: now - shortest + TOLERATED_DELAY });
        }
    }
}
