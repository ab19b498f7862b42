//! The seccomp filter, as a table and as the BPF program that is made from it. It does no I/O.

use std::ops::Range;

use libc::{c_long, sock_filter};

/// The descriptors that datagram sockets get. A filter cannot see what a descriptor is, only its
/// number, and this spares every other `write` the trip to the supervisor. `select` can take them.
pub(super) const DATAGRAM_SLOTS: Range<i32> = 896..1024;

/// `AUDIT_ARCH_X86_64` and `AUDIT_ARCH_AARCH64`. Both are little-endian.
pub(super) const ARCHITECTURE: Option<u32> = match () {
    () if cfg!(target_arch = "x86_64") => Some(0xc000_003e),
    () if cfg!(all(target_arch = "aarch64", target_endian = "little")) => Some(0xc000_00b7),
    () => None,
};

/// The x32 calls, which share the architecture of x86-64, have numbers from here on.
const FIRST_X32_CALL: u32 = 0x4000_0000;

/// Offsets in `struct seccomp_data`.
const NUMBER: u32 = 0;
const ARCH: u32 = 4;
const ARGUMENTS: u32 = 16;

/// A test of the low 32 bits of one argument.
#[derive(Clone, Copy)]
enum When {
    Always,
    HasAnyBit { argument: u32, bits: u32 },
    FirstIsDatagramSlot,
}

const SUPERVISE: u32 = libc::SECCOMP_RET_USER_NOTIF;

const fn fail(errno: i32) -> u32 {
    libc::SECCOMP_RET_ERRNO | errno.cast_unsigned()
}

const fn has(argument: u32, bits: u32) -> When {
    When::HasAnyBit { argument, bits }
}

const FAST_OPEN: u32 = libc::MSG_FASTOPEN.cast_unsigned();
const NEW_LISTENER: u32 = libc::SECCOMP_FILTER_FLAG_NEW_LISTENER as u32;

/// The first row that matches decides, and a call that matches none runs.
#[rustfmt::skip]
const TABLE: &[(c_long, When, u32)] = &[
    // TCP Fast Open connects without `connect`.
    (libc::SYS_sendto, has(3, FAST_OPEN), fail(libc::EOPNOTSUPP)),
    (libc::SYS_sendmsg, has(2, FAST_OPEN), fail(libc::EOPNOTSUPP)),
    (libc::SYS_sendmmsg, has(3, FAST_OPEN), fail(libc::EOPNOTSUPP)),
    // A ring makes calls that no filter sees.
    (libc::SYS_io_uring_setup, When::Always, fail(libc::ENOSYS)),
    (libc::SYS_io_uring_enter, When::Always, fail(libc::ENOSYS)),
    (libc::SYS_io_uring_register, When::Always, fail(libc::ENOSYS)),
    // Once the supervisor has gone, a program could otherwise become its own.
    (libc::SYS_seccomp, has(1, NEW_LISTENER), fail(libc::EBUSY)),

    (libc::SYS_socket, When::Always, SUPERVISE),
    (libc::SYS_socketpair, When::Always, SUPERVISE),
    (libc::SYS_bind, When::Always, SUPERVISE),
    (libc::SYS_listen, When::Always, SUPERVISE),
    (libc::SYS_connect, When::Always, SUPERVISE),

    // These rows only find the sends that the supervisor must make. One that they miss fails.
    (libc::SYS_sendto, has(5, u32::MAX), SUPERVISE),
    (libc::SYS_sendto, When::FirstIsDatagramSlot, SUPERVISE),
    (libc::SYS_sendmsg, When::FirstIsDatagramSlot, SUPERVISE),
    (libc::SYS_sendmmsg, When::FirstIsDatagramSlot, SUPERVISE),
    (libc::SYS_write, When::FirstIsDatagramSlot, SUPERVISE),
    (libc::SYS_writev, When::FirstIsDatagramSlot, SUPERVISE),
];

pub(super) fn program(architecture: u32) -> Vec<sock_filter> {
    // A 32-bit program has other numbers for its calls, so it cannot run at all.
    let mut program = vec![
        load(ARCH),
        jump(libc::BPF_JEQ, architecture, 1, 0),
        give(libc::SECCOMP_RET_KILL_PROCESS),
        load(NUMBER),
        jump(libc::BPF_JGE, FIRST_X32_CALL, 0, 1),
        give(fail(libc::ENOSYS)),
    ];
    for &(call, when, action) in TABLE {
        // A test that fails skips the action.
        let test = match when {
            When::Always => Vec::new(),
            When::HasAnyBit { argument, bits } => vec![
                load(ARGUMENTS + 8 * argument),
                jump(libc::BPF_JSET, bits, 0, 1),
            ],
            When::FirstIsDatagramSlot => vec![
                load(ARGUMENTS),
                jump(libc::BPF_JGE, DATAGRAM_SLOTS.start.cast_unsigned(), 0, 2),
                jump(libc::BPF_JGE, DATAGRAM_SLOTS.end.cast_unsigned(), 1, 0),
            ],
        };
        let rest_of_row = test.len() as u8 + 1;
        program.extend([
            load(NUMBER),
            jump(libc::BPF_JEQ, call as u32, 0, rest_of_row),
        ]);
        program.extend(test);
        program.push(give(action));
    }
    program.push(give(libc::SECCOMP_RET_ALLOW));
    program
}

fn load(offset: u32) -> sock_filter {
    instruction(libc::BPF_LD | libc::BPF_W | libc::BPF_ABS, offset, 0, 0)
}

fn jump(test: u32, value: u32, skip_if_true: u8, skip_if_false: u8) -> sock_filter {
    instruction(libc::BPF_JMP | test, value, skip_if_true, skip_if_false)
}

pub(super) fn give(action: u32) -> sock_filter {
    instruction(libc::BPF_RET, action, 0, 0)
}

fn instruction(code: u32, k: u32, jt: u8, jf: u8) -> sock_filter {
    let code = code as u16;
    sock_filter { code, jt, jf, k }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    const NATIVE: u32 = 0xc000_003e;

    /// Runs the program as the kernel would.
    fn run(architecture: u32, call: u32, arguments: [u32; 6]) -> u32 {
        let (program, mut next, mut value) = (program(NATIVE), 0, 0);
        loop {
            let sock_filter { code, jt, jf, k } = program[next];
            let skip = |holds| usize::from(if holds { jt } else { jf });
            next += 1;
            match u32::from(code) {
                libc::BPF_RET => return k,
                libc::BPF_ABS if k == NUMBER => value = call,
                libc::BPF_ABS if k == ARCH => value = architecture,
                libc::BPF_ABS => value = arguments[(k - ARGUMENTS) as usize / 8],
                code if code == libc::BPF_JMP | libc::BPF_JEQ => next += skip(value == k),
                code if code == libc::BPF_JMP | libc::BPF_JGE => next += skip(value >= k),
                code if code == libc::BPF_JMP | libc::BPF_JSET => next += skip(value & k != 0),
                code => panic!("unknown instruction {code}"),
            }
        }
    }

    fn arguments() -> impl Strategy<Value = [u32; 6]> {
        let edges = vec![0, 895, 896, 1023, 1024, FAST_OPEN, NEW_LISTENER];
        proptest::array::uniform6(prop_oneof![proptest::sample::select(edges), any::<u32>()])
    }

    proptest! {
        #![proptest_config(junie_fixtures::seeded())]

        #[test]
        fn the_program_does_what_the_table_says(arguments in arguments()) {
            for call in 0..500 {
                let first_match = TABLE.iter().find(|(number, when, _)| *number == call && match *when {
                    When::Always => true,
                    When::HasAnyBit { argument, bits } => arguments[argument as usize] & bits != 0,
                    When::FirstIsDatagramSlot => DATAGRAM_SLOTS.contains(&arguments[0].cast_signed()),
                });
                let expected = first_match.map_or(libc::SECCOMP_RET_ALLOW, |row| row.2);
                prop_assert_eq!(run(NATIVE, call as u32, arguments), expected);
            }
        }

        #[test]
        fn no_32_bit_call_runs(call in 0..600_u32, arguments in arguments()) {
            let i386 = 0x4000_0003;
            prop_assert_eq!(run(i386, call, arguments), libc::SECCOMP_RET_KILL_PROCESS);
            prop_assert_eq!(run(NATIVE, FIRST_X32_CALL | call, arguments), fail(libc::ENOSYS));
        }
    }
}
