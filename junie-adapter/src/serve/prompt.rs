//! Turns a host's message into the text of a task, and the files that the text names.

use base64::Engine;
use base64::engine::general_purpose::STANDARD_PAD_INDIFFERENT as BASE64;
use junie_assets::Attachment;
use junie_env::SessionDir;
use junie_scrub::{KnownSecrets, Scrub};
use junie_session::Error;
use percent_encoding::percent_decode_str;
use serde_json::Value;

/// What one message asks of Junie.
pub(super) struct Prompt {
    pub(super) text: String,
    pub(super) attachments: Vec<Attachment>,
}

impl Prompt {
    pub(super) fn read(
        content: &Value,
        dir: &SessionDir,
        secrets: &KnownSecrets,
    ) -> Result<Self, Error> {
        let mut parts: Vec<String> = content.as_str().map(str::to_owned).into_iter().collect();
        let mut attachments = Vec::new();
        for item in content.as_array().into_iter().flatten() {
            let Some(data) = Data::of(item) else {
                parts.extend(describe(item));
                continue;
            };
            let name = data.file_name(item);
            let attachment = Attachment::new(&secrets.scrub(&name), data.decode(&name)?)?;
            let kind = if item["type"] == "image" {
                "Image"
            } else {
                "File"
            };
            parts.push(format!("[{kind}: {}]", attachment.path(dir).display()));
            attachments.push(attachment);
        }
        let text = parts.join("\n\n").trim().to_owned();
        Ok(Self { text, attachments })
    }
}

/// The content of an image or a file that is within the message.
struct Data<'m> {
    media_type: &'m str,
    encoding: Encoding,
    payload: &'m str,
}

enum Encoding {
    Base64,
    Percent,
    Text,
    Unknown,
}

impl<'m> Data<'m> {
    fn of(item: &'m Value) -> Option<Self> {
        match item["type"].as_str()? {
            "image" => Self::in_url(item["url"].as_str()?),
            "file" => {
                let payload = item["data"].as_str()?;
                let encoding = match item["encoding"].as_str().unwrap_or("base64") {
                    "base64" => Encoding::Base64,
                    "utf8" | "utf-8" => Encoding::Text,
                    _ => Encoding::Unknown,
                };
                let media_type = item["mimeType"].as_str().unwrap_or_default();
                Some(Self {
                    media_type,
                    encoding,
                    payload,
                })
            }
            _ => None,
        }
    }

    fn in_url(url: &'m str) -> Option<Self> {
        let (header, payload) = url.strip_prefix("data:")?.split_once(',')?;
        let encoding = if header.ends_with(";base64") {
            Encoding::Base64
        } else {
            Encoding::Percent
        };
        Some(Self {
            media_type: header.split(';').next().unwrap_or_default(),
            encoding,
            payload,
        })
    }

    /// Junie knows an image by its extension, which a pasted one or a chat's upload may lack.
    fn file_name(&self, item: &Value) -> String {
        let name = first_of(item, &["name", "path"]).unwrap_or("attachment");
        let format = self.media_type.strip_prefix("image/");
        match format.and_then(|format| format.split('+').next()) {
            Some(extension) if !name.contains('.') => format!("{name}.{extension}"),
            _ => name.to_owned(),
        }
    }

    fn decode(&self, name: &str) -> Result<Vec<u8>, Error> {
        let invalid = |problem: &str| {
            let message = format!("the attachment `{name:.100}` {problem}; attach it again");
            Error::new(junie_codes::ATTACHMENT_INVALID, message)
        };
        match self.encoding {
            Encoding::Base64 => {
                let unbroken: String = self.payload.split_ascii_whitespace().collect();
                let bytes = BASE64.decode(unbroken);
                bytes.map_err(|_| invalid("is not valid base64"))
            }
            Encoding::Percent => Ok(percent_decode_str(self.payload).collect()),
            Encoding::Text => Ok(self.payload.into()),
            Encoding::Unknown => Err(invalid("has an `encoding` other than base64 or utf8")),
        }
    }
}

/// Junie takes only text, so an image or a file that lies elsewhere is named for it to open.
fn describe(item: &Value) -> Option<String> {
    let id = |field: &str| first_of(item, &[field]).unwrap_or_default();
    Some(match item["type"].as_str()? {
        "text" => first_of(item, &["text"])?.to_owned(),
        "image" => format!("[Image: {}]", first_of(item, &["path", "url", "name"])?),
        "file" => format!("[File: {}]", first_of(item, &["path", "name"])?),
        "tool_use" => format!(
            "[Tool call {}]: {} {}",
            id("id"),
            id("name"),
            as_text(&item["input"])
        ),
        "tool_result" => format!(
            "[Tool result {}]: {}",
            id("tool_use_id"),
            as_text(&item["content"])
        ),
        _ => return None,
    })
}

fn first_of<'m>(item: &'m Value, fields: &[&str]) -> Option<&'m str> {
    let mut texts = fields.iter().filter_map(|field| item[field].as_str());
    texts.find(|text| !text.trim().is_empty())
}

fn as_text(value: &Value) -> String {
    value
        .as_str()
        .map_or_else(|| value.to_string(), str::to_owned)
}
