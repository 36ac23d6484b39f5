//! How much memory this process may use.

/// Where a container sees its own limit, under cgroups 2 and 1.
const CGROUP_LIMITS: [&str; 2] = ["/sys/fs/cgroup/memory.max", "/sys/fs/cgroup/memory/memory.limit_in_bytes"];

/// In bytes: the least of the machine's memory, the container's limit and `ulimit -m`.
pub fn memory_limit() -> u64 {
    let mut resident = libc::rlimit { rlim_cur: libc::RLIM_INFINITY, rlim_max: libc::RLIM_INFINITY };
    // SAFETY: the only pointer is to a live `rlimit`.
    let (pages, page_bytes) = unsafe {
        libc::getrlimit(libc::RLIMIT_RSS, &mut resident);
        (libc::sysconf(libc::_SC_PHYS_PAGES), libc::sysconf(libc::_SC_PAGESIZE))
    };
    let machine = (pages as u64).saturating_mul(page_bytes as u64);
    let container = CGROUP_LIMITS.iter().filter_map(|path| std::fs::read_to_string(path).ok()?.trim().parse().ok());
    container.fold(machine.min(resident.rlim_cur), u64::min)
}
