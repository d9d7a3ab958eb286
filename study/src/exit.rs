//! The pages at which a participant leaves: completion, and refusal of consent.

use crate::markdown;
use percent_encoding::{AsciiSet, NON_ALPHANUMERIC, utf8_percent_encode};
use serde::Deserialize;
use unblur_shared::api::Exit;
use unblur_shared::record::Parameter;

const RESERVED: &AsciiSet = &NON_ALPHANUMERIC.remove(b'-').remove(b'_');

/// `code` and `url` may name recorded URL parameters as `{NAME}`.
#[derive(Clone, Debug, Default, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct ExitPage {
    message: Option<String>,
    code: Option<String>,
    url: Option<String>,
}

impl ExitPage {
    /// The page for one participant. A parameter that their link lacked is left empty.
    pub fn filled(&self, recruitment: &[Parameter]) -> Exit {
        let value =
            |name: &str| recruitment.iter().find(|p| p.name == name).map_or("", |p| &p.value);
        let encoded = |name: &str| utf8_percent_encode(value(name), RESERVED).to_string();
        Exit {
            message: self.message.as_deref().map(markdown::to_html),
            code: self.code.as_deref().map(|code| fill(code, |name| value(name).into())),
            url: self.url.as_deref().map(|url| fill(url, encoded)),
        }
    }

    pub(crate) fn fault(&self, parameters: &[String]) -> Option<String> {
        if self.url.as_deref().is_some_and(|url| !markdown::is_web_url(url)) {
            return Some("`url` must start with https:// or http://".into());
        }
        let mut unknown = None;
        for template in self.code.iter().chain(&self.url) {
            fill(template, |name| {
                if !parameters.iter().any(|parameter| parameter == name) {
                    unknown = Some(format!(
                        "{{{name}}} is not recorded; add \"{name}\" to `parameters` under [recruitment]"
                    ));
                }
                String::new()
            });
        }
        unknown
    }
}

/// One pass, so that braces in a participant's value are not filled in again.
fn fill(template: &str, mut value: impl FnMut(&str) -> String) -> String {
    let piece = |piece: &str| match piece.strip_suffix('}').and_then(|open| open.rsplit_once('{')) {
        Some((before, name)) => format!("{before}{}", value(name)),
        None => piece.into(),
    };
    template.split_inclusive('}').map(piece).collect()
}
