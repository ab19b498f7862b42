//! One Works' `permissions`, which stand beside `adapters` in its config.

use junie_policy::Lists;
use junie_protocol::{PermissionMode, Problem};
use serde::Deserialize;
use serde_json::Value;

use crate::Error;
use crate::reading::without_value;
use crate::unknown_keys::{likeliest, misspelt, unread};

pub(crate) const KEY: &str = "permissions";
const OWN_KEYS: [&str; 4] = ["allow", "ask", "deny", "defaultMode"];

/// The `permissions` of the One Works configs that were read as files. A host passes its own.
#[derive(Clone, Debug, Default)]
pub struct Permissions {
    /// The lists of all the files together.
    pub lists: Lists,
    /// The last `defaultMode`.
    pub mode: Option<PermissionMode>,
}

impl Permissions {
    /// Adds those of one more file, and returns a warning for each key that has no effect.
    pub(crate) fn add(&mut self, document: &Value) -> Result<Vec<Problem>, Error> {
        let mut top = document.as_object().into_iter().flatten();
        // `permissionMode` has advice of its own.
        let is_slip =
            |key: &str| key != KEY && key != "permissionMode" && likeliest(key, &[KEY]).is_some();
        if let Some((key, _)) = top.find(|(key, _)| is_slip(key)) {
            return Err(misspelt(key, KEY));
        }
        let section = match &document[KEY] {
            Value::Null => return Ok(Vec::new()),
            Value::Object(section) => section,
            _ => {
                let message = "`permissions` is invalid: expected a map of keys, as in `permissions: {deny: [Bash]}`";
                return Err(Error::invalid(message));
            }
        };
        let mut warnings = Vec::new();
        for (key, value) in section.iter().filter(|(_, value)| !value.is_null()) {
            let path = format!("{KEY}.{key}");
            match key.as_str() {
                "allow" => self.lists.allow.extend(read::<Vec<String>>(&path, value)?),
                "ask" => self.lists.ask.extend(read::<Vec<String>>(&path, value)?),
                "deny" => self.lists.deny.extend(read::<Vec<String>>(&path, value)?),
                "defaultMode" => self.mode = Some(read(&path, value)?),
                _ => match likeliest(key, &OWN_KEYS) {
                    Some(meant) => return Err(misspelt(&path, meant)),
                    None => warnings.push(unread(&path)),
                },
            }
        }
        Ok(warnings)
    }
}

fn read<'v, T: Deserialize<'v>>(path: &str, value: &'v Value) -> Result<T, Error> {
    T::deserialize(value).map_err(|error| {
        let reason = without_value(&error.to_string());
        Error::invalid(format!("`{path}` is invalid: {reason}"))
    })
}
