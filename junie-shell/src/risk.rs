//! The things that a command can do which are hard to undo, and what to tell an agent about each.

/// A reason to look at an action before it runs.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Risk {
    /// Pushes to a remote.
    Push,
    /// Publishes or releases.
    Publish,
    /// Merges a pull request.
    Merge,
    /// Changes live infrastructure or a remote service.
    Live,
    /// Discards work in version control.
    Discard,
    /// Destroys stored data.
    Data,
    /// Deletes recursively.
    DeleteTree,
    /// Changes files outside the project.
    Outside,
    /// Writes to a path that the line does not show.
    UnknownTarget,
    /// Changes the inside of `.git`, or what Git runs.
    GitFolder,
    /// Changes a config that restricts the agent.
    GuardFile,
    /// Changes the machine.
    Machine,
    /// Runs as another user.
    Root,
    /// Runs code from the network.
    Download,
    /// Reads credentials.
    Credentials,
    /// Cannot be parsed.
    Unparsed,
    /// Is past a limit.
    TooLarge,
    /// Runs a command that the line does not spell out.
    Computed,
}

impl Risk {
    /// What the call does, and what to do instead.
    pub fn reason(self) -> &'static str {
        match self {
            Self::Push => "this pushes to a remote; commit locally and leave the push to a person",
            Self::Publish => {
                "this publishes or releases; prepare the release, or try a dry run, and leave the rest to a person"
            }
            Self::Merge => "this merges a pull request; leave the merge to a person",
            Self::Live => {
                "this changes live infrastructure or a remote service; show the plan and leave the change to a person"
            }
            Self::Discard => "this discards work; keep it with `git stash` or a commit instead",
            Self::Data => "this destroys stored data; leave that to a person",
            Self::DeleteTree => {
                "this deletes recursively, and not only build output; delete single files by name instead"
            }
            Self::Outside => {
                "this writes or deletes outside the project; work in the project or in the temporary folder"
            }
            Self::UnknownTarget => {
                "this writes to a path that the line does not show; spell the path out"
            }
            Self::GitFolder => {
                "this changes the inside of `.git` or what git runs; use git's everyday commands instead"
            }
            Self::GuardFile => {
                "this changes a config with safety settings; tell a person what to change"
            }
            Self::Machine => {
                "this changes the machine, not the project; tell a person what is needed"
            }
            Self::Root => {
                "this runs as root or as another user; do without, or tell a person what to run"
            }
            Self::Download => {
                "this runs code straight from the network; save it and show it to a person first"
            }
            Self::Credentials => {
                "this reads credentials; use a sample such as `.env.example`, or ask a person for what you need"
            }
            Self::Unparsed => {
                "this line cannot be parsed; check its quotes and brackets, or send simpler commands"
            }
            Self::TooLarge => {
                "this line is too long or too deeply nested to judge; send smaller commands"
            }
            Self::Computed => {
                "the command's name comes from a variable or another command; write it out"
            }
        }
    }
}
