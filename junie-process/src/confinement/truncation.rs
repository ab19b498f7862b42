//! A seccomp filter for the two ways to truncate a file that Landlock's ABI 2 does not see:
//! `truncate` by path, and `O_TRUNC` on a file that is not opened for writing.

use libc::{BPF_ABS, BPF_ALU, BPF_AND, BPF_JEQ, BPF_JGE, BPF_JMP, BPF_LD, BPF_RET, sock_filter};

/// Offsets in the kernel's `seccomp_data`. An argument's low half comes first.
const NUMBER: u32 = 0;
const ARCHITECTURE: u32 = 4;
const ARGUMENTS: u32 = 16;

/// The x32 interface marks its calls with this bit.
const X32: u32 = 0x4000_0000;
/// These take their flags from memory, which a filter cannot read. Callers fall back to `openat`.
/// The numbers are the same on every architecture.
const IO_URING_SETUP: u32 = 425;
const OPENAT2: u32 = 437;

struct SystemCalls {
    /// The kernel's `AUDIT_ARCH_*`.
    architecture: u32,
    truncate: u32,
    /// Each call that opens a file, with the position of its flags.
    opens: &'static [(u32, u32)],
}

fn system_calls() -> Option<SystemCalls> {
    match std::env::consts::ARCH {
        "x86_64" => Some(SystemCalls {
            architecture: 0xc000_003e,
            truncate: 76,
            opens: &[(2, 1), (257, 2)],
        }),
        "aarch64" => Some(SystemCalls {
            architecture: 0xc000_00b7,
            truncate: 45,
            opens: &[(56, 2)],
        }),
        _ => None,
    }
}

/// `None` on an architecture whose calls are not listed here.
pub(super) fn filter() -> Option<Vec<sock_filter>> {
    let calls = system_calls()?;
    let allow = statement(BPF_RET, libc::SECCOMP_RET_ALLOW);
    let mut filter = vec![
        load(ARCHITECTURE),
        jump(BPF_JEQ, calls.architecture, 1, 0),
        fail(libc::ENOSYS),
        load(NUMBER),
        jump(BPF_JGE, X32, 0, 1),
        fail(libc::ENOSYS),
    ];
    for (number, error) in [
        (calls.truncate, libc::EACCES),
        (OPENAT2, libc::ENOSYS),
        (IO_URING_SETUP, libc::ENOSYS),
    ] {
        filter.extend([jump(BPF_JEQ, number, 0, 1), fail(error)]);
    }
    let truncating = |mode: i32| (libc::O_TRUNC | mode).cast_unsigned();
    let both_modes = libc::O_WRONLY | libc::O_RDWR;
    for &(number, position) in calls.opens {
        filter.extend([
            jump(BPF_JEQ, number, 0, 6),
            load(ARGUMENTS + 8 * position),
            statement(BPF_ALU | BPF_AND, truncating(both_modes)),
            jump(BPF_JEQ, truncating(libc::O_RDONLY), 1, 0),
            // With both bits, Linux opens a file for neither reading nor writing.
            jump(BPF_JEQ, truncating(both_modes), 0, 1),
            fail(libc::EACCES),
            allow,
        ]);
    }
    filter.push(allow);
    Some(filter)
}

fn load(offset: u32) -> sock_filter {
    statement(BPF_LD | BPF_ABS, offset)
}

fn fail(error: i32) -> sock_filter {
    statement(BPF_RET, libc::SECCOMP_RET_ERRNO | error.cast_unsigned())
}

/// Skips `if_true` or `if_false` instructions.
fn jump(test: u32, value: u32, if_true: u8, if_false: u8) -> sock_filter {
    sock_filter {
        jt: if_true,
        jf: if_false,
        ..statement(BPF_JMP | test, value)
    }
}

fn statement(code: u32, k: u32) -> sock_filter {
    sock_filter {
        code: code as u16,
        jt: 0,
        jf: 0,
        k,
    }
}
