//! Landlock can only grant, and a grant covers all that is beneath it. So hiding a path means
//! granting its siblings, and those of each folder above it. This works out which; it does no I/O.

use std::collections::{BTreeMap, BTreeSet};
use std::ffi::OsStr;
use std::path::Path;

use crate::{Access, Plan};

/// What may be read: each of these paths, without the entries that are named for it.
pub(super) type Readable<'p> = BTreeMap<&'p OsStr, BTreeSet<&'p OsStr>>;

pub(super) fn readable(plan: &Plan) -> Readable<'_> {
    let root = Path::new("/");
    let mut readable = Readable::new();
    for path in plan.rules().map(|(path, _)| path).chain([root]) {
        match plan.access_of_real(path) {
            Access::Read => drop(readable.entry(path.as_os_str()).or_default()),
            Access::Hidden => leave_out(path, plan, &mut readable),
            Access::Write => {}
        }
    }
    readable
}

fn leave_out<'p>(hidden: &'p Path, plan: &Plan, readable: &mut Readable<'p>) {
    for step in hidden.ancestors() {
        if let (Some(folder), Some(name)) = (step.parent(), step.file_name())
            && plan.access_of_real(folder) == Access::Read
            && !readable.entry(folder.as_os_str()).or_default().insert(name)
        {
            // Another hidden path has been this way.
            return;
        }
    }
}

#[cfg(test)]
mod tests {
    use std::path::PathBuf;

    use proptest::prelude::*;

    use super::*;

    fn path() -> impl Strategy<Value = PathBuf> {
        "(/[abc]){1,4}|/".prop_map(PathBuf::from)
    }

    /// As the kernel sees it: a grant on the file, or on any folder above it.
    fn is_granted(readable: &Readable<'_>, file: &Path) -> bool {
        readable.iter().any(|(folder, except)| {
            let first = file.strip_prefix(folder).map(|rest| rest.iter().next());
            first.is_ok_and(|name| name.is_none_or(|name| !except.contains(name)))
        })
    }

    proptest! {
        #![proptest_config(junie_fixtures::seeded())]

        #[test]
        fn exactly_what_is_not_hidden_is_granted(
            visibility in prop::collection::btree_map(
                path().prop_map(PathBuf::into_os_string), prop::sample::select(&[Access::Hidden, Access::Read][..]), 0..12),
            folders in prop::collection::vec(path(), 20),
        ) {
            let plan = Plan { visibility, ..Plan::default() };
            let readable = readable(&plan);
            for file in folders.iter().map(|folder| folder.join("file")) {
                prop_assert_eq!(is_granted(&readable, &file), plan.access(&file) == Access::Read);
            }
        }
    }
}
