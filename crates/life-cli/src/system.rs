//! Two system calls that safe Rust cannot make: asking whether a signal is ignored, and duplicating an inherited
//! descriptor by its number.
#![allow(unsafe_code)]

/// Whether the caller has set `signal` to be ignored, as `nohup` does with SIGHUP.
pub(crate) fn is_ignored(signal: libc::c_int) -> bool {
    // SAFETY: all zeros is a valid `sigaction`, and with a null new action the call only fills in the old one.
    unsafe {
        let mut action: libc::sigaction = std::mem::zeroed();
        libc::sigaction(signal, std::ptr::null(), &mut action) == 0 && action.sa_sigaction == libc::SIG_IGN
    }
}

/// A second handle on descriptor `number`, which shares its offset and its append mode.
pub(crate) fn duplicate_descriptor(number: libc::c_int) -> std::io::Result<std::fs::File> {
    // SAFETY: `dup` accepts any number. What it returns on success is a new descriptor that nothing else owns.
    unsafe {
        match libc::dup(number) {
            -1 => Err(std::io::Error::last_os_error()),
            copy => Ok(std::os::fd::FromRawFd::from_raw_fd(copy)),
        }
    }
}
