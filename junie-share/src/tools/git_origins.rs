//! Who could have written each of the user's Git settings.
//!
//! In a repository of dotfiles, `~/.gitconfig` leads into the project. Junie can then make it
//! include any file, and Git would read that file for it outside the sandbox.

use std::collections::HashMap;
use std::fs;

use crate::plan::Plan;
use crate::settings::Sandboxing;
use crate::user::User;

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Origin {
    User,
    /// A file in the project, which Junie can read anyway.
    Project,
    /// A file elsewhere that one in the project may have included or linked to.
    NamedByProject,
}

pub(super) struct Origins<'a> {
    /// `None` without a sandbox, where nothing is hidden.
    user: Option<&'a User<'a>>,
    known: HashMap<String, Origin>,
    has_project_included: bool,
}

impl<'a> Origins<'a> {
    pub(super) fn new(plan: &Plan<'a>) -> Self {
        Self {
            user: (plan.sandboxing != Sandboxing::Off).then_some(plan.user),
            known: HashMap::new(),
            has_project_included: false,
        }
    }

    /// Call it for each setting, in the order in which Git lists them.
    pub(super) fn of(&mut self, file: Option<&str>, is_include: bool) -> Origin {
        let (Some(user), Some(file)) = (self.user, file) else {
            return Origin::User;
        };
        let has_project_included = self.has_project_included;
        let origin = *self.known.entry(file.to_owned()).or_insert_with(|| {
            let file = user.project.join(file);
            if fs::canonicalize(&file).is_ok_and(|real| user.is_in_project(&real)) {
                Origin::Project
            } else if has_project_included || user.is_in_project(&file) {
                Origin::NamedByProject
            } else {
                Origin::User
            }
        });
        self.has_project_included |= is_include && origin != Origin::User;
        origin
    }
}
