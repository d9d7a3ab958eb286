//! Why a request failed, as a status and one line of plain text.

use axum::http::{HeaderValue, StatusCode, header};
use axum::response::{IntoResponse, Response};
use std::io::ErrorKind;

#[derive(Clone, Debug)]
pub struct Refusal {
    status: StatusCode,
    message: String,
}

impl Refusal {
    pub fn new(status: StatusCode, message: impl Into<String>) -> Self {
        Refusal { status, message: message.into() }
    }

    /// The server's own fault. Clients keep their record and try again.
    fn storage(is_full: bool, error: impl std::fmt::Display) -> Self {
        use std::io::Write;
        // Not `eprintln!`, which panics when the log is on the same full disk.
        let _ = writeln!(std::io::stderr(), "error: storage failed: {error}");
        match is_full {
            true => Refusal::new(StatusCode::INSUFFICIENT_STORAGE, "the server's disk is full"),
            false => Refusal::new(
                StatusCode::SERVICE_UNAVAILABLE,
                "the server cannot use its storage right now",
            ),
        }
    }
}

impl From<rusqlite::Error> for Refusal {
    fn from(error: rusqlite::Error) -> Self {
        Refusal::storage(error.sqlite_error_code() == Some(rusqlite::ErrorCode::DiskFull), error)
    }
}

impl From<std::io::Error> for Refusal {
    fn from(error: std::io::Error) -> Self {
        Refusal::storage(error.kind() == ErrorKind::StorageFull, error)
    }
}

impl IntoResponse for Refusal {
    fn into_response(self) -> Response {
        let mut response = (self.status, self.message + "\n").into_response();
        let (name, value) = match self.status {
            StatusCode::UNAUTHORIZED => (header::WWW_AUTHENTICATE, "Bearer"),
            StatusCode::TOO_MANY_REQUESTS => (header::RETRY_AFTER, "1"),
            _ => return response,
        };
        response.headers_mut().insert(name, HeaderValue::from_static(value));
        response
    }
}
