//! Measures a whole process, from its start to its exit.

use std::process::{Command, Stdio};
use std::time::Duration;

use wait4::Wait4;

/// A command is not run again once its runs have taken this long.
pub const TIME_BUDGET: Duration = Duration::from_millis(500);

#[derive(Clone, Copy)]
pub struct Cost {
    /// User and system time, over all threads.
    pub cpu: Duration,
    pub peak_bytes: u64,
}

/// The cheapest of up to `runs` runs.
pub fn measure(command: &mut Command, runs: u32) -> Result<Cost, String> {
    let mut best = once(command)?;
    let mut spent = best.cpu;
    for _ in 1..runs {
        if spent >= TIME_BUDGET {
            break;
        }
        let cost = once(command)?;
        spent += cost.cpu;
        best = Cost { cpu: best.cpu.min(cost.cpu), peak_bytes: best.peak_bytes.min(cost.peak_bytes) };
    }
    Ok(best)
}

fn once(command: &mut Command) -> Result<Cost, String> {
    let program = command.get_program().display().to_string();
    let used = command.stdout(Stdio::null()).spawn().and_then(|child| child.wait4());
    let used = used.map_err(|error| format!("cannot run {program}: {error}"))?;
    if !used.status.success() {
        return Err(format!("{program} failed ({}): {command:?}", used.status));
    }
    Ok(Cost { cpu: used.rusage.utime + used.rusage.stime, peak_bytes: used.rusage.maxrss })
}
