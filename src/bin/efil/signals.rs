//! The signals that ask a command to stop.

use std::ffi::c_int;
use std::sync::Arc;
use std::sync::atomic::AtomicBool;

use signal_hook::{consts, flag};

#[cfg(unix)]
const STOPPING: &[c_int] = &[consts::SIGINT, consts::SIGTERM, consts::SIGHUP];
#[cfg(not(unix))]
const STOPPING: &[c_int] = &[consts::SIGINT, consts::SIGTERM];

/// Makes each stopping signal set `arrived`, except one that was ignored at start, as a hang-up is under `nohup`.
pub fn listen(arrived: &Arc<AtomicBool>) {
    // Without a handler the signal still stops the program, only less gracefully.
    for &signal in STOPPING.iter().filter(|&&signal| !is_ignored(signal)) {
        let _ = flag::register(signal, arrived.clone());
    }
    // A write past `ulimit -f` then fails as one to a full disk does, and its temporary file is removed.
    #[cfg(unix)]
    let _ = flag::register(consts::SIGXFSZ, Arc::default());
}

#[cfg(unix)]
#[expect(unsafe_code, reason = "no safe call reads a signal's action without changing it")]
fn is_ignored(signal: c_int) -> bool {
    // SAFETY: all zeros is a valid `sigaction`, and with no new action the call only fills it in.
    unsafe {
        let mut action: libc::sigaction = std::mem::zeroed();
        libc::sigaction(signal, std::ptr::null(), &mut action) == 0 && action.sa_sigaction == libc::SIG_IGN
    }
}

#[cfg(not(unix))]
fn is_ignored(_: c_int) -> bool {
    false
}
