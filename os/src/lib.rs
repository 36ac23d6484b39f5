//! Every call that is particular to an operating system. A port to another changes this crate alone.

mod cpu;
mod exit;
mod files;
mod host;
mod memory;
mod signals;

pub use cpu::{process_cpu_time, thread_cpu_time};
pub use exit::on_exit;
pub use files::{
    DiskSpace, cache_directory, create_private_directory, create_private_file, disk_space, lock_directory,
    reserve_blocks,
};
pub use host::host_name;
pub use memory::memory_limit;
pub use signals::{Signal, exit_status, forward_signals_to, received_signal, without_write_signals};
