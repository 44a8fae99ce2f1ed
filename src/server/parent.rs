//! An editor that dies normally closes our input, but a process that it started may hold the pipe open.

#[cfg(target_os = "linux")]
pub fn exit_with_parent() {
    use rustix::event::{PollFd, PollFlags, poll};
    use rustix::process::{PidfdFlags, getppid, pidfd_open};

    let Some(parent) = getppid().and_then(|pid| pidfd_open(pid, PidfdFlags::empty()).ok()) else { return };
    std::thread::spawn(move || {
        if rustix::io::retry_on_intr(|| poll(&mut [PollFd::new(&parent, PollFlags::IN)], None)).is_ok() {
            std::process::exit(1);
        }
    });
}

#[cfg(not(target_os = "linux"))]
pub fn exit_with_parent() {}
