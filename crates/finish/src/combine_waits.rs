//! Lets one `s_waitcnt` do the work of later ones, where the results that those wait for are due by then anyway.
//!
//! A wait for one load shows how long loads take: those issued N instructions after it arrive about N instructions
//! later. So a run of loads needs a number of waits that grows only with the logarithm of its length.
//!
//! Assumes that the waits are in place. Only makes a wait stricter, and drops those that it then implies.

use wavelift_isa::{Flow, Inst, Waitcnt};

use crate::code::{Code, Machine};
use crate::waits::sends_message;

/// How many instructions later a load may be due. Each wait that is dropped makes up for one.
const TOLERATED_DELAY: usize = 2;

/// The counters whose loads return in order.
#[derive(Clone, Copy)]
enum Counter {
    VectorMemory,
    Lds,
}

impl Counter {
    fn field(self, wait: &mut Waitcnt) -> &mut Option<u8> {
        match self {
            Self::VectorMemory => &mut wait.vm,
            Self::Lds => &mut wait.lgkm,
        }
    }

    fn counts(self, inst: &Inst) -> bool {
        match self {
            Self::VectorMemory => inst.row().format.counts_on_vmcnt(),
            Self::Lds => inst.row().format.counts_on_lgkmcnt() || sends_message(inst),
        }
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
        let mut waits: Vec<Option<Waitcnt>> = insts.iter().map(|inst| inst.as_waitcnt(generation)).collect();
        if waits.iter().flatten().nth(1).is_none() {
            continue;
        }
        for counter in [Counter::VectorMemory, Counter::Lds] {
            combine(insts, &mut waits, counter);
        }
        let mut waits = waits.into_iter();
        insts.retain_mut(|inst| {
            let Some(wait) = waits.next().flatten() else { return true };
            *inst = Inst::waitcnt(wait, generation);
            wait != Waitcnt::NONE
        });
    }
}

/// Time counts instructions, and leaves out waits.
fn combine(insts: &[Inst], waits: &mut [Option<Waitcnt>], counter: Counter) {
    let mut issue_times = Vec::new();
    let mut now = 0;
    // How long the last load that was waited for had been under way by then.
    let mut latency = None;
    let mut open: Option<OpenWait> = None;
    for (index, inst) in insts.iter().enumerate() {
        let Some(wait) = &mut waits[index] else {
            now += 1;
            if counter.counts(inst) {
                issue_times.push(now);
                latency = None;
                open = None;
            } else if inst.row().flow != Flow::Next {
                open = None;
            }
            continue;
        };
        let Some(count) = *counter.field(wait) else { continue };
        let Some(&issued) = issue_times.iter().rev().nth(count.into()) else { continue };
        if let Some(earlier) = open.as_ref().filter(|earlier| issued <= earlier.due_until) {
            *counter.field(wait) = None;
            latency = latency.min(Some(earlier.time.saturating_sub(issued)));
            if let Some(field) = waits[earlier.index].as_mut().map(|wait| counter.field(wait)) {
                *field = (*field).min(Some(count));
            }
        } else {
            let shortest = latency.unwrap_or(usize::MAX).min(now - issued);
            latency = Some(shortest);
            open = Some(OpenWait { index, time: now, due_until: now - shortest + TOLERATED_DELAY });
        }
    }
}
