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

impl Cost {
    fn least(self, other: Self) -> Self {
        Self { cpu: self.cpu.min(other.cpu), peak_bytes: self.peak_bytes.min(other.peak_bytes) }
    }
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
        best = best.least(cost);
    }
    Ok(best)
}

/// The cheapest of `runs` runs of each command. They take turns, so that a busy spell of the machine slows both.
pub fn measure_by_turns(mut commands: [Command; 2], runs: u32) -> Result<[Cost; 2], String> {
    let mut best = [once(&mut commands[0])?, once(&mut commands[1])?];
    for _ in 1..runs {
        for (command, best) in commands.iter_mut().zip(&mut best) {
            *best = best.least(once(command)?);
        }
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
