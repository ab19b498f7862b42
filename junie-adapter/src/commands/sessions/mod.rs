//! `sessions`: what is stored for a project.

mod belongings;
mod facts;
mod list;
mod show;
mod tidy;

use junie_scrub::KnownSecrets;
use junie_session::Error;
use junie_store::StoredSession;

use crate::cli::{SessionsAction, SessionsArgs};
use crate::status::Status;

pub(crate) async fn sessions(args: &SessionsArgs, secrets: &KnownSecrets) -> Result<Status, Error> {
    let state_dir = args.place.state_dir()?;
    let existing = |name: &String| -> Result<StoredSession, Error> {
        Ok(StoredSession::existing(&state_dir, name.parse()?)?)
    };
    let each = |names: &[String]| names.iter().map(existing).collect::<Result<Vec<_>, _>>();
    match &args.action {
        SessionsAction::List { json, all: false } => list::one_project(&state_dir, *json, secrets),
        SessionsAction::List { json, all: true } => list::all_projects(&state_dir, *json, secrets),
        SessionsAction::Show { name, json } => show::show(&existing(name)?, *json, secrets),
        SessionsAction::Clean { names, .. } if names.is_empty() => {
            tidy::clean_idle(&state_dir, secrets)
        }
        SessionsAction::Clean { names, .. } => tidy::clean(&each(names)?, secrets),
        SessionsAction::Remove { names } => tidy::remove(&each(names)?, secrets).await,
        SessionsAction::Prune {
            older_than,
            dry_run,
        } => tidy::prune(&state_dir, older_than, *dry_run, secrets).await,
    }
}
