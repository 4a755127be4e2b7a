//! SIGHUP, SIGINT and SIGTERM end a program as they end `java`: its shutdown hooks run, and the exit status is 128
//! plus the signal's number.

use std::ffi::c_int;
use std::sync::OnceLock;

use signal_hook::consts::{SIGHUP, SIGINT, SIGTERM};
use signal_hook::iterator::Signals;

use super::Result;
use crate::Canceller;

static STATUS: OnceLock<u8> = OnceLock::new();

static VM: OnceLock<Canceller> = OnceLock::new();

/// Ends the process at once, and leaves none of the program's private files behind.
pub fn exit(status: u8) -> ! {
    VM.get().into_iter().for_each(Canceller::remove_private_files);
    std::process::exit(status.into())
}

/// The exit status for the signal that has come, if one has.
pub fn exit_status() -> Option<u8> {
    STATUS.get().copied()
}

/// From now on, the first signal shuts the VM down. Later ones do nothing, since tools such as `timeout` send two.
pub fn forward_to(vm: Canceller) -> Result<()> {
    VM.get_or_init(|| vm.clone());
    let mut signals = Signals::new([SIGHUP, SIGINT, SIGTERM].into_iter().filter(|&signal| !is_ignored(signal)))?;
    std::thread::Builder::new().name("signals".to_owned()).spawn(move || {
        let Some(signal) = signals.forever().next() else { return };
        let status = *STATUS.get_or_init(|| 128 + signal as u8);
        // A command whose call has been ended goes on to write its reports. Any other may be waiting for ever.
        if !vm.shut_down(status.into()) {
            exit(status);
        }
    })?;
    Ok(())
}

/// `nohup`, and a shell that starts a background job, ask for a signal to be ignored.
#[expect(unsafe_code, reason = "only the C library can say")]
fn is_ignored(signal: c_int) -> bool {
    // SAFETY: zeros are a valid `sigaction`, and with no new action the call only fills it in.
    unsafe {
        let mut action: libc::sigaction = std::mem::zeroed();
        libc::sigaction(signal, std::ptr::null(), &mut action) == 0 && action.sa_sigaction == libc::SIG_IGN
    }
}
