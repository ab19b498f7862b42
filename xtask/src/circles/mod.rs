//! `circles`: no two modules of a crate may import each other, however indirectly.
//!
//! An import through a re-export counts as one of the module that defines the item. A folder
//! counts as one unit beside its siblings. A parent that only declares and re-exports imports
//! nothing.

mod check;
mod graph;
mod modules;

pub(crate) use check::check;
