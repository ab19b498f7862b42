//! Puts the rules and the watcher's answers together, and tells the watcher of each thing once.

use std::collections::{HashMap, HashSet};
use std::sync::{Arc, Mutex, MutexGuard, OnceLock, PoisonError};

use crate::{Denial, Destination, Permit, Rules, Watcher};

/// A program can make up names without end. Past this many, they are closed with no word.
const MAX_TARGETS: usize = 1000;

/// Who listens at an address of this machine.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[cfg_attr(not(target_os = "linux"), allow(dead_code))]
pub(crate) enum Owner {
    Nobody,
    /// A program inside the fence.
    Insider,
    Outsider,
}

pub(crate) struct Judge {
    pub(crate) rules: Rules,
    watcher: Option<Arc<dyn Watcher>>,
    answers: Mutex<HashMap<String, Arc<OnceLock<bool>>>>,
    denied: Mutex<HashSet<String>>,
    reached: Mutex<HashSet<String>>,
}

impl Judge {
    pub(crate) fn new(rules: Rules, watcher: Option<Arc<dyn Watcher>>) -> Self {
        Self {
            rules,
            watcher,
            answers: Mutex::default(),
            denied: Mutex::default(),
            reached: Mutex::default(),
        }
    }

    /// `None`, with the denial reported, if it stays closed. It blocks while the watcher decides.
    pub(crate) fn permit(&self, destination: &Destination) -> Option<Permit> {
        let asked = || self.ask(destination).then_some(Permit::Anywhere);
        let permit = self.rules.permit(destination).or_else(asked);
        if permit.is_none() {
            self.deny(&Denial::Host(destination.clone()));
        }
        permit
    }

    /// A package manager opens many connections at once, and they all wait for the one answer.
    fn ask(&self, destination: &Destination) -> bool {
        let Some(watcher) = &self.watcher else {
            return false;
        };
        let (mut answers, key) = (locked(&self.answers), destination.key());
        if answers.len() >= MAX_TARGETS && !answers.contains_key(&key) {
            return false;
        }
        let answer = Arc::clone(answers.entry(key).or_default());
        drop(answers);
        *answer.get_or_init(|| watcher.ask(destination))
    }

    pub(crate) fn deny(&self, denial: &Denial) {
        if let Some(watcher) = &self.watcher
            && is_new(&self.denied, denial.key())
        {
            watcher.denied(denial);
        }
    }

    pub(crate) fn note_reached(&self, destination: &Destination) {
        if let Some(watcher) = &self.watcher
            && is_new(&self.reached, destination.key())
        {
            watcher.reached(destination);
        }
    }
}

fn is_new(seen: &Mutex<HashSet<String>>, key: String) -> bool {
    let mut seen = locked(seen);
    seen.len() < MAX_TARGETS && seen.insert(key)
}

/// The values behind this crate's locks are whole after every step, so a panic spoils none.
pub(crate) fn locked<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}
