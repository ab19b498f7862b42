//! Which family a process belongs to, as two numbers that its children inherit.
//!
//! They are kept in `RLIMIT_LOCKS`, a limit that Linux stores but does not enforce. It survives
//! `setsid`, a double fork, `env -i` and closed descriptors, and it needs no variable in the
//! child's environment and no change to the owner's process.
//!
//! Families nest, as when a child is an owner too, and an outer one includes those inside it.

/// Above any limit that a person would set, and above every path.
const LOWEST_ROOT: u64 = 1 << 62;
/// The path of an outermost family.
const TOP: u64 = 10_u64.pow(18);
/// A nested family fills the next of two fields, of nine decimal digits each.
const FIELD: u64 = 10_u64.pow(9);
/// The path of a process that is in no family.
const OUTSIDE: u64 = 2 * TOP;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct Mark {
    /// The hard limit: a random number for the outermost family. It can only ever be lowered.
    pub(super) root: u64,
    /// The soft limit.
    pub(super) path: u64,
}

impl Mark {
    /// For a new family whose owner has this mark.
    ///
    /// A fourth level starts a new root. The outer families then end it only through its
    /// watchdog, by ending its owner.
    pub(super) fn below(self, random: u64) -> Self {
        if self.is_in_a_family() && self.span() > 1 {
            let field = 1 + random % (FIELD - 1);
            return Self {
                path: self.path + field * (self.span() / FIELD),
                ..self
            };
        }
        let room = self.root.clamp(LOWEST_ROOT + 1, 2 * LOWEST_ROOT) - LOWEST_ROOT;
        Self {
            root: LOWEST_ROOT + random % room,
            path: TOP,
        }
    }

    /// For a helper that no family should count.
    pub(super) fn outside(self) -> Option<Self> {
        self.is_in_a_family().then_some(Self {
            path: OUTSIDE,
            ..self
        })
    }

    pub(super) fn includes(self, other: Self) -> bool {
        other.root == self.root && (self.path..self.path + self.span()).contains(&other.path)
    }

    /// Matches the line of `/proc/<pid>/limits` of any mark that this one includes.
    pub(super) fn pattern(self) -> String {
        let (prefix, root) = (self.path / self.span(), self.root);
        format!("^Max file locks *{prefix}[0-9]* *{root} ")
    }

    fn is_in_a_family(self) -> bool {
        (LOWEST_ROOT..2 * LOWEST_ROOT).contains(&self.root) && (TOP..OUTSIDE).contains(&self.path)
    }

    /// How many paths belong to this one.
    fn span(self) -> u64 {
        let mut spans = [TOP, FIELD].into_iter();
        let span = spans.find(|&span| self.path.is_multiple_of(span));
        span.unwrap_or(1)
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    const UNLIMITED: Mark = Mark {
        root: u64::MAX,
        path: u64::MAX,
    };

    proptest! {
        #![proptest_config(junie_fixtures::seeded())]

        #[test]
        fn a_family_includes_those_below_it_and_no_others(randoms: [u64; 4], other: u64) {
            let mut line = vec![UNLIMITED];
            for random in randoms {
                let owner = line[line.len() - 1];
                let (mark, sibling) = (owner.below(random), owner.below(other));
                prop_assert!(mark.path <= mark.root && mark.root <= owner.root);
                prop_assert!(!mark.includes(sibling) && !mark.includes(owner));
                line.push(mark);
            }
            for outer in 1..=3 {
                for inner in outer..=3 {
                    prop_assert!(line[outer].includes(line[inner]));
                    prop_assert!(line[inner].outside().is_some_and(|helper| !line[outer].includes(helper)));
                }
            }
        }
    }
}
