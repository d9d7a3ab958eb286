//! The events of an attempt's log.

use crate::line::Edit;
use crate::units::{Column, LineNumber, Ms, TokenIndex};
use serde::{Deserialize, Serialize};
use smallvec::SmallVec;

#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(try_from = "Stored", into = "Stored")]
pub struct Event {
    pub t: Ms,
    pub kind: EventKind,
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum EventKind {
    Unblur(Unblur),
    Blur(BlurCause),
    Edit(Edit, EditCause),
    /// The tab was hidden.
    Hidden,
    Visible,
    /// Another window took the keyboard.
    FocusLost,
    Focus,
    /// This many characters were pasted.
    Paste(u32),
    Viewport(Viewport),
    /// The page did not respond for this long, up to the event.
    Stall(Ms),
    /// The page was closed for this long, while the clock stood still.
    Resume(Ms),
}

/// A default window's tokens fit without an allocation.
pub type WindowTokens = SmallVec<[TokenIndex; 7]>;

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Unblur {
    /// The original tokens in the window, in ascending order.
    pub tokens: WindowTokens,
    pub line: LineNumber,
    /// The sharp text's start and end in the line as it then stood.
    pub columns: [Column; 2],
    /// `None` when the token at the centre is not an original one.
    pub centre: Option<TokenIndex>,
    pub by: Input,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Input {
    Pointer,
    Caret,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum BlurCause {
    Idle,
    /// The pointer left the text, or the caret came to a line without any.
    OffText,
    OutOfView,
    Hidden,
    FocusLost,
    /// The page was closed.
    Closed,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum EditCause {
    Typing,
    Paste,
    Undo,
    Redo,
    Reset,
}

/// The page's size in CSS pixels.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Viewport {
    pub width: u32,
    pub height: u32,
    /// Device pixels per 100 CSS pixels: the browser's zoom times the screen's density.
    pub zoom: u32,
}

#[derive(Clone, Copy, Default, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
enum Type {
    Unblur,
    Blur,
    Edit,
    Hidden,
    #[default]
    Visible,
    FocusLost,
    Focus,
    Paste,
    Viewport,
    Stall,
    Resume,
}

macro_rules! stored {
    ($($field:ident: $type:ty),* $(,)?) => {
        /// An event as JSON. One flat struct parses in a single pass, where a tagged enum would
        /// buffer every event, and it makes a smaller client.
        #[derive(Default, Serialize, Deserialize)]
        struct Stored {
            t: Ms,
            r#type: Type,
            $(#[serde(skip_serializing_if = "Option::is_none")] $field: Option<$type>,)*
        }
    };
}

stored! {
    tokens: WindowTokens,
    line: LineNumber,
    columns: [Column; 2],
    centre: TokenIndex,
    by: Input,
    reason: BlurCause,
    at: Column,
    remove: usize,
    insert: String,
    origins: Vec<Option<Column>>,
    cause: EditCause,
    length: u32,
    width: u32,
    height: u32,
    zoom: u32,
    ms: Ms,
}

impl From<Event> for Stored {
    fn from(event: Event) -> Stored {
        let mut s = Stored { t: event.t, ..Stored::default() };
        s.r#type = match event.kind {
            EventKind::Unblur(Unblur { tokens, line, columns, centre, by }) => {
                (s.tokens, s.line, s.columns) = (Some(tokens), Some(line), Some(columns));
                (s.centre, s.by) = (centre, Some(by));
                Type::Unblur
            }
            EventKind::Blur(reason) => {
                s.reason = Some(reason);
                Type::Blur
            }
            EventKind::Edit(Edit { at, remove, insert, origins }, cause) => {
                (s.at, s.remove, s.insert) = (Some(at), Some(remove), Some(insert));
                (s.origins, s.cause) = ((!origins.is_empty()).then_some(origins), Some(cause));
                Type::Edit
            }
            EventKind::Hidden => Type::Hidden,
            EventKind::Visible => Type::Visible,
            EventKind::FocusLost => Type::FocusLost,
            EventKind::Focus => Type::Focus,
            EventKind::Paste(length) => {
                s.length = Some(length);
                Type::Paste
            }
            EventKind::Viewport(Viewport { width, height, zoom }) => {
                (s.width, s.height, s.zoom) = (Some(width), Some(height), Some(zoom));
                Type::Viewport
            }
            EventKind::Stall(ms) => {
                s.ms = Some(ms);
                Type::Stall
            }
            EventKind::Resume(ms) => {
                s.ms = Some(ms);
                Type::Resume
            }
        };
        s
    }
}

impl TryFrom<Stored> for Event {
    type Error = &'static str;

    fn try_from(s: Stored) -> Result<Event, Self::Error> {
        macro_rules! need {
            ($field:ident) => {
                s.$field.ok_or(concat!("an event lacks `", stringify!($field), "`"))?
            };
        }
        let kind = match s.r#type {
            Type::Unblur => EventKind::Unblur(Unblur {
                tokens: need!(tokens),
                line: need!(line),
                columns: need!(columns),
                centre: s.centre,
                by: need!(by),
            }),
            Type::Blur => EventKind::Blur(need!(reason)),
            Type::Edit => {
                let origins = s.origins.unwrap_or_default();
                let edit =
                    Edit { at: need!(at), remove: need!(remove), insert: need!(insert), origins };
                EventKind::Edit(edit, need!(cause))
            }
            Type::Hidden => EventKind::Hidden,
            Type::Visible => EventKind::Visible,
            Type::FocusLost => EventKind::FocusLost,
            Type::Focus => EventKind::Focus,
            Type::Paste => EventKind::Paste(need!(length)),
            Type::Viewport => EventKind::Viewport(Viewport {
                width: need!(width),
                height: need!(height),
                zoom: need!(zoom),
            }),
            Type::Stall => EventKind::Stall(need!(ms)),
            Type::Resume => EventKind::Resume(need!(ms)),
        };
        Ok(Event { t: s.t, kind })
    }
}
