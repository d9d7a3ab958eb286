//! The study's server, as the researcher uses it.

use crate::data::Item;
use crate::state::{self, api, state};
use crate::words;
use leptos::prelude::*;
use std::cell::Cell;
use unblur_frontend::dom;
use unblur_frontend::http::{self, Api, Reply};
use unblur_shared::api::{Erasure, Summaries};
use unblur_shared::study::PublicStudy;
use wasm_bindgen::{JsCast, JsValue};
use wasm_bindgen_futures::JsFuture;
use web_sys::Response;

const REFRESH_MS: i32 = 3000;
/// Kept for this tab alone, so that a reload does not ask again.
const TOKEN_KEY: &str = "unblur token";

thread_local! {
    /// The cursor, and how many participants were erased when it was given.
    static SEEN: Cell<(u64, u64)> = Cell::default();
}

/// Finds the site's server, and connects if the link or this tab has a token.
pub async fn open() {
    let fragment = location().hash().unwrap_or_default();
    let linked =
        fragment.strip_prefix("#token=").and_then(|token| js_sys::decode_uri_component(token).ok());
    if linked.is_some() {
        let bare = location().pathname().ok();
        let _ = window().history().and_then(|history| {
            history.replace_state_with_url(&JsValue::NULL, "", bare.as_deref())
        });
    }
    state()
        .server
        .set(http::get("study.json").await.json::<PublicStudy>().and_then(|study| study.server));
    let kept = || window().session_storage().ok()??.get_item(TOKEN_KEY).ok()?;
    if let Some(token) = linked.map(String::from).or_else(kept) {
        connect(token).await;
    }
}

pub async fn connect(token: String) {
    let Some(server) = state().server.get_untracked() else { return };
    let api = Api { server, bearer: token.trim().into() };
    state().status.set(Some("Loading the records…".into()));
    let mut outcome = if api.bearer.is_ascii() {
        refresh(&api).await
    } else {
        Err(Reply { status: 401, ..Reply::default() })
    };
    state().status.set(None);
    state().error.set(outcome.as_ref().err().map(explain));
    if outcome.is_err() || state().token.get_untracked().is_some() {
        return;
    }
    if let Ok(Some(storage)) = window().session_storage() {
        let _ = storage.set_item(TOKEN_KEY, &api.bearer);
    }
    state().token.set(Some(api.bearer.clone()));
    state::update(|_| ());
    loop {
        dom::sleep(REFRESH_MS).await;
        let before = std::mem::replace(&mut outcome, refresh(&api).await);
        if before.is_err() || outcome.is_err() {
            state().error.set(
                outcome
                    .as_ref()
                    .err()
                    .map(|reply| explain(reply) + " What you see may be out of date."),
            );
        }
    }
}

/// Fetches what came after the cursor, or everything once someone was erased.
async fn refresh(api: &Api) -> Result<(), Reply> {
    let (mut cursor, mut erased) = SEEN.get();
    let mut summaries = Vec::new();
    loop {
        let reply = api.call("GET", &format!("summaries?after={cursor}"), None).await;
        let page: Summaries = serde_json::from_str(&reply.text).map_err(|_| reply)?;
        if page.erased != erased {
            (cursor, erased) = (0, page.erased);
            summaries.clear();
        } else if page.records.is_empty() {
            break;
        } else {
            cursor = page.cursor;
            summaries.extend(page.records);
        }
    }
    let (_, erased_before) = SEEN.replace((cursor, erased));
    if erased != erased_before || !summaries.is_empty() {
        state::update(|data| {
            if erased != erased_before {
                data.keep_files();
            }
            if let Some(error) = summaries
                .into_iter()
                .filter_map(|summary| data.add(Item::new(summary, None)).err())
                .last()
            {
                state().error.set(Some(format!("A file and the server disagree: {error}.")));
            }
        });
    }
    Ok(())
}

pub async fn record(id: &str) -> Result<String, String> {
    let response = fetch(&format!("records/{id}")).await?;
    let text =
        response.text().map(JsFuture::from).map_err(unreachable)?.await.map_err(unreachable)?;
    Ok(text.as_string().unwrap_or_default())
}

pub async fn download() {
    state().status.set(Some("Downloading the records…".into()));
    let blob = async {
        fetch("records")
            .await?
            .blob()
            .map(JsFuture::from)
            .map_err(unreachable)?
            .await
            .map_err(unreachable)
    };
    match blob.await {
        Ok(blob) => dom::save_as("records.jsonl", blob.unchecked_ref()),
        Err(error) => state().error.set(Some(error)),
    }
    state().status.set(None);
}

pub async fn erase(participant: String) {
    let Some(api) = api() else { return };
    let reply = api.call("DELETE", &format!("participants/{participant}"), None).await;
    match reply.json() {
        Some(Erasure { erased }) => {
            let _ = refresh(&api).await;
            let (records, id) = (words::count(erased, "record"), words::short(&participant));
            state().status.set(Some(format!("Erased {records} of participant {id}.")));
        }
        None => state().error.set(Some(explain(&reply))),
    }
}

/// A request with no time limit, for answers that may be large.
async fn fetch(path: &str) -> Result<Response, String> {
    let request =
        api().ok_or_else(|| unreachable(JsValue::NULL))?.fetch(path, Vec::new(), Vec::new());
    let response: Response = JsFuture::from(request).await.map_err(unreachable)?.unchecked_into();
    if response.ok() {
        Ok(response)
    } else {
        Err(explain(&Reply { status: response.status(), ..Reply::default() }))
    }
}

fn unreachable(_: JsValue) -> String {
    explain(&Reply::default())
}

fn explain(reply: &Reply) -> String {
    match reply.status {
        0 => "The server cannot be reached.".into(),
        401 => "The server does not accept this token. The right one is in UNBLUR_TOKEN, or in the file “token” in its data folder.".into(),
        status => format!("The server answered with status {status}."),
    }
}
