/// What becomes of a number such as `1.20`, which JSON's data model would change.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Numbers {
    Parsed,
    AsTyped,
}
