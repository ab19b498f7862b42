//! What a preset objects to, and what it tells the agent.

/// A reason for `guarded` to ask.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Concern {
    Push,
    Publish,
    Merge,
    Live,
    Discard,
    Data,
    DeleteTree,
    Outside,
    UnknownTarget,
    GitFolder,
    GuardFile,
    Machine,
    Root,
    Download,
    Credentials,
    Unparsed,
    TooLarge,
    Computed,
}

impl Concern {
    /// What the call does, and what to do instead.
    pub(crate) fn reason(self) -> &'static str {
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
                "this changes a config that holds guards; tell a person what to change"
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
            Self::Computed => "the command that this runs is computed; spell it out",
        }
    }
}
