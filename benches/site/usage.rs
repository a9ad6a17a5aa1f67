//! The time and memory that work has used.

use std::fs;
use std::process::Command;
use std::time::{Duration, Instant};

pub use crate::support::process::peak_megabytes;

/// Prints a row of a table.
pub fn timed(name: &str, work: impl FnOnce()) {
    let started = Instant::now();
    work();
    println!("| {name} | {:.2} |", started.elapsed().as_secs_f64());
}

pub fn cpu(process: u32) -> Duration {
    let stat = fs::read_to_string(format!("/proc/{process}/stat")).unwrap();
    let hundredths: u64 = stat
        .split(' ')
        .skip(13)
        .take(2)
        .map(|ticks| ticks.parse::<u64>().unwrap())
        .sum();
    Duration::from_millis(10 * hundredths)
}

/// Gives its peak memory in megabytes.
pub fn run_to_end(mut command: Command) -> usize {
    let (mut child, mut peak) = (command.spawn().unwrap(), 0);
    while child.try_wait().unwrap().is_none() {
        peak = peak_megabytes(child.id()).max(peak);
        std::thread::sleep(Duration::from_millis(50));
    }
    assert!(child.wait().unwrap().success());
    peak
}
