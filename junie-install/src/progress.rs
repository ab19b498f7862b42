/// What an installer is busy with.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Progress {
    /// Another installer is at work.
    Waiting,
    /// The archive is arriving.
    Downloading {
        /// Bytes so far.
        done: u64,
        /// Bytes in all, or 0 if the server does not say.
        total: u64,
    },
    /// The archive is being unpacked.
    Unpacking,
    /// npm is running.
    RunningNpm,
    /// Junie is being asked for its version.
    Probing,
}
