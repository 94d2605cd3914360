//! What the machine, and the limits put on this process, allow.

use std::path::Path;
use std::sync::LazyLock;
use std::{fs, thread};

use sysinfo::{MemoryRefreshKind, System};

/// For a system that does not say how much it has.
const ASSUMED_MEMORY: u64 = 8 << 30;

pub(crate) static CORES: LazyLock<usize> = LazyLock::new(|| thread::available_parallelism().map_or(1, usize::from));

/// The lesser of the machine's memory and what this process's cgroup allows.
pub(crate) static MEMORY: LazyLock<u64> = LazyLock::new(|| {
    let mut system = System::new();
    system.refresh_memory_specifics(MemoryRefreshKind::nothing().with_ram());
    let groups = fs::read_to_string("/proc/self/cgroup").unwrap_or_default();
    let amounts = cgroup_limit(&groups, Path::new("/sys/fs/cgroup")).into_iter().chain([system.total_memory()]);
    amounts.filter(|&bytes| bytes > 0).min().unwrap_or(ASSUMED_MEMORY)
});

/// The address space that was left at first use under `ulimit -v` or `-d`, if either is set.
pub(crate) static ADDRESS_SPACE: LazyLock<Option<u64>> = LazyLock::new(address_space);

/// The least limit on memory of the cgroups in `groups`, the text of `/proc/self/cgroup`, and of their ancestors.
///
/// Slurm and systemd set limits below the root group. sysinfo reads those from 0.39 on, which needs Rust 1.95.
fn cgroup_limit(groups: &str, mount: &Path) -> Option<u64> {
    let limit = |line: &str| {
        let (root, file, group) = match line.split_once(':')?.1.split_once(":/")? {
            ("", group) => (mount.to_owned(), "memory.max", group),
            ("memory", group) => (mount.join("memory"), "memory.limit_in_bytes", group),
            _ => return None,
        };
        let read = |group| fs::read_to_string(root.join(group).join(file)).ok()?.trim().parse::<u64>().ok();
        Path::new(group).ancestors().filter_map(read).min()
    };
    groups.lines().filter_map(limit).min()
}

/// Each limit has its own measure: `-d` counts only what can be written, which may be a small part of all mappings.
#[cfg(unix)]
fn address_space() -> Option<u64> {
    use rustix::process::{Resource, getrlimit};
    let used = |measure: &str| {
        let status = fs::read_to_string("/proc/self/status").ok()?;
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

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_tightest_cgroup_above_the_process_limits_it() {
        let mount = tempfile::tempdir().unwrap();
        let limits = [
            ("job/memory.max", "3000\n"),
            ("job/step/memory.max", "5000\n"),
            ("job/step/task/memory.max", "max\n"),
            ("memory/memory.limit_in_bytes", "2000\n"),
        ];
        for (file, limit) in limits {
            let path = mount.path().join(file);
            fs::create_dir_all(path.parent().unwrap()).unwrap();
            fs::write(path, limit).unwrap();
        }
        assert_eq!(cgroup_limit("0::/job/step/task\n", mount.path()), Some(3000));
        assert_eq!(cgroup_limit("0::/other\n", mount.path()), None);
        // Under the first version of cgroups, a container finds its own group at the root.
        assert_eq!(cgroup_limit("5:cpu:/job\n4:memory:/docker/1f\n0::/\n", mount.path()), Some(2000));
    }
}
