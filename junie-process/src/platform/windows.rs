//! A job object, which Windows itself empties when its owner dies.

use std::io::PipeWriter;
use std::os::windows::io::{AsRawHandle, FromRawHandle, OwnedHandle};
use std::os::windows::process::CommandExt;
use std::path::Path;
use std::process::ExitStatus;
use std::sync::{Mutex, MutexGuard, PoisonError};
use std::{io, ptr};

use tokio::process::{Child, Command};
use windows_sys::Win32::Foundation::{
    ERROR_ACCESS_DENIED, HANDLE, INVALID_HANDLE_VALUE, STILL_ACTIVE,
};
use windows_sys::Win32::System::Console::{CTRL_BREAK_EVENT, GenerateConsoleCtrlEvent};
use windows_sys::Win32::System::Diagnostics::ToolHelp as tool_help;
use windows_sys::Win32::System::{JobObjects as jobs, Threading as threads};

use crate::escalation::Signal;

/// Whether a process with this id exists.
pub fn is_alive(pid: u32) -> bool {
    // SAFETY: the call takes no pointer.
    match owned(unsafe { threads::OpenProcess(threads::PROCESS_QUERY_LIMITED_INFORMATION, 0, pid) })
    {
        Ok(process) => {
            let mut code = 0;
            // SAFETY: the handle is open, and `code` outlives the call.
            unsafe { threads::GetExitCodeProcess(process.as_raw_handle(), &mut code) };
            code == STILL_ACTIVE.cast_unsigned()
        }
        Err(error) => error.raw_os_error() == Some(ERROR_ACCESS_DENIED.cast_signed()),
    }
}

/// Makes `command` start a helper that outlives this process and its console.
pub fn detach(command: &mut std::process::Command) {
    command.creation_flags(threads::DETACHED_PROCESS | threads::CREATE_NEW_PROCESS_GROUP);
}

/// Windows has no death by signal.
pub(crate) fn signal_of(_status: ExitStatus) -> Option<i32> {
    None
}

pub(crate) struct Tree {
    job: Mutex<Option<OwnedHandle>>,
    /// The child's console group. At a terminal it shares ours, and has none.
    group: Option<u32>,
}

impl Tree {
    pub(crate) fn spawn(
        command: &mut Command,
        shares_terminal: bool,
        _held_pipe: Option<PipeWriter>,
    ) -> io::Result<(Child, Self)> {
        let job = create_job()?;
        let own_group = if shares_terminal {
            0
        } else {
            threads::CREATE_NEW_PROCESS_GROUP
        };
        // Suspended, so that it cannot start a process before it is in the job.
        let child = command
            .creation_flags(threads::CREATE_SUSPENDED | own_group)
            .spawn()?;
        let (pid, process) = child
            .id()
            .zip(child.raw_handle())
            .ok_or(io::ErrorKind::NotFound)?;
        // SAFETY: both handles are open.
        check(unsafe { jobs::AssignProcessToJobObject(job.as_raw_handle(), process) })?;
        resume(pid)?;
        Ok((
            child,
            Self {
                job: Mutex::new(Some(job)),
                group: (!shares_terminal).then_some(pid),
            },
        ))
    }

    pub(crate) fn signal(&self, signal: Signal) {
        let was_asked = match (signal, self.group) {
            // SAFETY: the call takes no pointer.
            (Signal::Interrupt, Some(group)) => unsafe {
                GenerateConsoleCtrlEvent(CTRL_BREAK_EVENT, group) != 0
            },
            _ => false,
        };
        if !was_asked {
            self.kill_survivors();
        }
    }

    pub(crate) fn kill_survivors(&self) -> bool {
        let Some(job) = &*self.job() else {
            return false;
        };
        let mut counts = jobs::JOBOBJECT_BASIC_ACCOUNTING_INFORMATION::default();
        // SAFETY: the handle is open, and `counts` has the type and size that this class fills.
        unsafe {
            jobs::TerminateJobObject(job.as_raw_handle(), 1);
            jobs::QueryInformationJobObject(
                job.as_raw_handle(),
                jobs::JobObjectBasicAccountingInformation,
                (&raw mut counts).cast(),
                size_of_val(&counts) as u32,
                ptr::null_mut(),
            );
        }
        counts.ActiveProcesses > 0
    }

    /// Windows has no documented way to stop a process for a while.
    pub(crate) fn suspend(&self) {}

    pub(crate) fn resume(&self) {}

    pub(crate) fn survivors(&self) -> Vec<String> {
        let Some(job) = &*self.job() else {
            return Vec::new();
        };
        let mut list = ProcessList {
            _assigned: 0,
            count: 0,
            ids: [0; _],
        };
        // SAFETY: the handle is open, and `list` has the layout that this class fills.
        unsafe {
            jobs::QueryInformationJobObject(
                job.as_raw_handle(),
                jobs::JobObjectBasicProcessIdList,
                (&raw mut list).cast(),
                size_of_val(&list) as u32,
                ptr::null_mut(),
            );
        }
        let ids = list.ids.iter().take(list.count as usize);
        ids.filter_map(|&id| program_name(id as u32)).collect()
    }

    pub(crate) fn leave(&self) {
        if let Some(job) = self.job().take() {
            // If this fails, they end with the job as they would have without the call.
            let _ = set_limits(&job, 0);
        }
    }

    pub(crate) fn release(&self) {
        self.job().take();
    }

    fn job(&self) -> MutexGuard<'_, Option<OwnedHandle>> {
        self.job.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

/// `JOBOBJECT_BASIC_PROCESS_ID_LIST` with room for its ids.
#[repr(C)]
struct ProcessList {
    _assigned: u32,
    count: u32,
    ids: [usize; 1024],
}

fn program_name(pid: u32) -> Option<String> {
    let access = threads::PROCESS_QUERY_LIMITED_INFORMATION;
    // SAFETY: the call takes no pointer.
    let process = owned(unsafe { threads::OpenProcess(access, 0, pid) }).ok()?;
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

fn create_job() -> io::Result<OwnedHandle> {
    // SAFETY: null asks for default security and no name.
    let job = owned(unsafe { jobs::CreateJobObjectW(ptr::null(), ptr::null()) })?;
    set_limits(&job, jobs::JOB_OBJECT_LIMIT_KILL_ON_JOB_CLOSE)?;
    Ok(job)
}

fn set_limits(job: &OwnedHandle, flags: jobs::JOB_OBJECT_LIMIT) -> io::Result<()> {
    let mut limits = jobs::JOBOBJECT_EXTENDED_LIMIT_INFORMATION::default();
    limits.BasicLimitInformation.LimitFlags = flags;
    // SAFETY: the handle is open, and `limits` has the type and size that this class reads.
    check(unsafe {
        jobs::SetInformationJobObject(
            job.as_raw_handle(),
            jobs::JobObjectExtendedLimitInformation,
            (&raw const limits).cast(),
            size_of_val(&limits) as u32,
        )
    })
}

/// std closes the handle of the child's first thread, so it has to be looked up.
fn resume(pid: u32) -> io::Result<()> {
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
fn owned(handle: HANDLE) -> io::Result<OwnedHandle> {
    check(i32::from(
        !handle.is_null() && handle != INVALID_HANDLE_VALUE,
    ))?;
    // SAFETY: the handle is valid, and nothing else owns it.
    Ok(unsafe { OwnedHandle::from_raw_handle(handle) })
}

fn check(succeeded: i32) -> io::Result<()> {
    if succeeded == 0 {
        Err(io::Error::last_os_error())
    } else {
        Ok(())
    }
}
