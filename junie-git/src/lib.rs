#![doc = include_str!("../README.md")]

mod checkout;
mod files;
mod repository;

pub use checkout::Checkout;
pub use repository::Repository;
