//! Single processes on Windows, and their handles.

use std::io;
use std::os::windows::io::{AsRawHandle, FromRawHandle, OwnedHandle};
use std::os::windows::process::CommandExt;
use std::path::Path;
use std::sync::LazyLock;

use windows_sys::Win32::Foundation::{
    ERROR_ACCESS_DENIED, HANDLE, INVALID_HANDLE_VALUE, STILL_ACTIVE,
};
use windows_sys::Win32::System::Diagnostics::ToolHelp as tool_help;
use windows_sys::Win32::System::Threading as threads;

/// Whether a process with this id exists.
pub fn is_alive(pid: u32) -> bool {
    match open_process(pid) {
        Ok(process) => is_running(&process),
        Err(error) => error.raw_os_error() == Some(ERROR_ACCESS_DENIED.cast_signed()),
    }
}

/// The id of the process that started this one, for as long as that runs.
pub fn parent_id() -> Option<u32> {
    // The open handle keeps the id from going to another process.
    static PARENT: LazyLock<io::Result<(u32, OwnedHandle)>> = LazyLock::new(|| {
        let pid = first_parent_id()?;
        Ok((pid, open_process(pid)?))
    });
    let (pid, process) = PARENT.as_ref().ok()?;
    is_running(process).then_some(*pid)
}

/// Makes `command` start a helper that outlives this process and its console.
pub fn detach(command: &mut std::process::Command) {
    command.creation_flags(threads::DETACHED_PROCESS | threads::CREATE_NEW_PROCESS_GROUP);
}

fn open_process(pid: u32) -> io::Result<OwnedHandle> {
    // SAFETY: the call takes no pointer.
    owned(unsafe { threads::OpenProcess(threads::PROCESS_QUERY_LIMITED_INFORMATION, 0, pid) })
}

fn is_running(process: &OwnedHandle) -> bool {
    let mut code = 0;
    // SAFETY: the handle is open, and `code` outlives the call.
    unsafe { threads::GetExitCodeProcess(process.as_raw_handle(), &mut code) };
    code == STILL_ACTIVE.cast_unsigned()
}

fn first_parent_id() -> io::Result<u32> {
    // SAFETY: the call takes no pointer.
    let snapshot =
        owned(unsafe { tool_help::CreateToolhelp32Snapshot(tool_help::TH32CS_SNAPPROCESS, 0) })?;
    let mut entry = tool_help::PROCESSENTRY32W {
        dwSize: size_of::<tool_help::PROCESSENTRY32W>() as u32,
        ..Default::default()
    };
    // SAFETY: the handle is open, and `entry` says its own size and outlives the calls.
    unsafe {
        check(tool_help::Process32FirstW(
            snapshot.as_raw_handle(),
            &mut entry,
        ))?;
        while entry.th32ProcessID != std::process::id() {
            check(tool_help::Process32NextW(
                snapshot.as_raw_handle(),
                &mut entry,
            ))?;
        }
    }
    Ok(entry.th32ParentProcessID)
}

pub(super) fn program_name(pid: u32) -> Option<String> {
    let process = open_process(pid).ok()?;
    let mut path = [0; 1024];
    let mut length = path.len() as u32;
    // SAFETY: the handle is open, and `length` is the size of `path`.
    check(unsafe {
        threads::QueryFullProcessImageNameW(
            process.as_raw_handle(),
            threads::PROCESS_NAME_WIN32,
            path.as_mut_ptr(),
            &mut length,
        )
    })
    .ok()?;
    let path = String::from_utf16_lossy(&path[..length as usize]);
    Some(Path::new(&path).file_stem()?.to_str()?.to_owned())
}

/// std closes the handle of the child's first thread, so it has to be looked up.
pub(super) fn resume(pid: u32) -> io::Result<()> {
    // SAFETY: the call takes no pointer.
    let snapshot =
        owned(unsafe { tool_help::CreateToolhelp32Snapshot(tool_help::TH32CS_SNAPTHREAD, 0) })?;
    let mut entry = tool_help::THREADENTRY32 {
        dwSize: size_of::<tool_help::THREADENTRY32>() as u32,
        ..Default::default()
    };
    // SAFETY: the handles are open, and `entry` says its own size and outlives the calls.
    unsafe {
        check(tool_help::Thread32First(
            snapshot.as_raw_handle(),
            &mut entry,
        ))?;
        while entry.th32OwnerProcessID != pid {
            check(tool_help::Thread32Next(
                snapshot.as_raw_handle(),
                &mut entry,
            ))?;
        }
        let thread = owned(threads::OpenThread(
            threads::THREAD_SUSPEND_RESUME,
            0,
            entry.th32ThreadID,
        ))?;
        check(i32::from(
            threads::ResumeThread(thread.as_raw_handle()) != u32::MAX,
        ))
    }
}

/// Takes over a handle that a call has just returned.
pub(super) fn owned(handle: HANDLE) -> io::Result<OwnedHandle> {
    check(i32::from(
        !handle.is_null() && handle != INVALID_HANDLE_VALUE,
    ))?;
    // SAFETY: the handle is valid, and nothing else owns it.
    Ok(unsafe { OwnedHandle::from_raw_handle(handle) })
}

pub(super) fn check(succeeded: i32) -> io::Result<()> {
    if succeeded == 0 {
        Err(io::Error::last_os_error())
    } else {
        Ok(())
    }
}
