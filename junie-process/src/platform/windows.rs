//! A job object, which Windows itself empties when its owner dies.

use std::io::PipeWriter;
use std::os::windows::io::{AsRawHandle, OwnedHandle};
use std::process::ExitStatus;
use std::sync::{Mutex, MutexGuard, PoisonError};
use std::{io, ptr};

use tokio::process::{Child, Command};
use windows_sys::Win32::System::Console::GetConsoleCP;
use windows_sys::Win32::System::{JobObjects as jobs, Threading as threads};

use super::windows_process::{check, owned, program_name, resume};
use crate::escalation::Signal;

/// Windows has no death by signal.
pub(crate) fn signal_of(_status: ExitStatus) -> Option<i32> {
    None
}

pub(crate) struct Tree {
    job: Mutex<Option<OwnedHandle>>,
}

impl Tree {
    pub(crate) fn spawn(
        command: &mut Command,
        shares_terminal: bool,
        _held_pipe: Option<PipeWriter>,
    ) -> io::Result<(Child, Self)> {
        let job = create_job()?;
        // Suspended, so that it cannot start a process before it is in the job.
        let child = command
            .creation_flags(threads::CREATE_SUSPENDED | console_flags(shares_terminal))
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
            },
        ))
    }

    /// Nothing here asks a program to end. After Ctrl-Break a JVM dumps its threads and works on.
    pub(crate) fn signal(&self, _signal: Signal) {
        self.kill_survivors();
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
        let names = ids.filter_map(|&id| program_name(id as u32));
        // The host of the child's own console ends with its last user.
        names.filter(|name| name != "conhost").collect()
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

fn console_flags(shares_terminal: bool) -> threads::PROCESS_CREATION_FLAGS {
    // SAFETY: the call takes no pointer.
    let has_console = unsafe { GetConsoleCP() } != 0;
    // A group of its own gets no Ctrl-C, which is for the owner to act on.
    let own_group = threads::CREATE_NEW_PROCESS_GROUP;
    match (shares_terminal, has_console) {
        (true, _) => 0,
        (false, true) => own_group,
        // Windows would open a window for the child's console.
        (false, false) => own_group | threads::CREATE_NO_WINDOW,
    }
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
