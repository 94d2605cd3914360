//! What the machine, and the limits put on this process, allow.

use std::sync::LazyLock;
use std::thread;

use sysinfo::{MemoryRefreshKind, ProcessRefreshKind, ProcessesToUpdate, System};

/// For a system that does not say how much it has.
const ASSUMED_MEMORY: u64 = 8 << 30;

pub(crate) static CORES: LazyLock<usize> = LazyLock::new(|| thread::available_parallelism().map_or(1, usize::from));

/// The lesser of the machine's memory and what this process's cgroup allows.
pub(crate) static MEMORY: LazyLock<u64> = LazyLock::new(|| {
    let Ok(mut system) = System::new() else { return ASSUMED_MEMORY };
    system.refresh_memory_specifics(MemoryRefreshKind::nothing().with_ram());
    let group = this_process(&mut system).and_then(|process| process.cgroup_limits());
    let amounts = group.map(|limits| limits.total_memory).into_iter().chain([system.total_memory()]);
    amounts.filter(|&bytes| bytes > 0).min().unwrap_or(ASSUMED_MEMORY)
});

/// The address space that was left at first use under `ulimit -v` or `-d`, if either is set.
pub(crate) static ADDRESS_SPACE: LazyLock<Option<u64>> = LazyLock::new(address_space);

fn this_process(system: &mut System) -> Option<&sysinfo::Process> {
    let id = sysinfo::get_current_pid().ok()?;
    system.refresh_processes_specifics(
        ProcessesToUpdate::Some(&[id]),
        false,
        ProcessRefreshKind::nothing().without_tasks(),
    );
    system.process(id)
}

/// Each limit has its own measure: `-d` counts only what can be written, which may be a small part of all mappings.
#[cfg(unix)]
fn address_space() -> Option<u64> {
    use rustix::process::{Resource, getrlimit};
    let used = |measure: &str| {
        let status = std::fs::read_to_string("/proc/self/status").ok()?;
        let kilobytes = status.lines().find_map(|line| line.strip_prefix(measure)?.strip_suffix("kB"))?;
        Some(kilobytes.trim().parse::<u64>().ok()? << 10)
    };
    let left = |(resource, measure)| Some(getrlimit(resource).current?.saturating_sub(used(measure).unwrap_or(0)));
    [(Resource::As, "VmSize:"), (Resource::Data, "VmData:")].into_iter().filter_map(left).min()
}

#[cfg(not(unix))]
fn address_space() -> Option<u64> {
    None
}
