//! Reads record and spans files a piece at a time. Events stay in the file until a replay needs them.

use crate::data::Item;
use crate::remote;
use crate::state::{self, state};
use js_sys::Uint8Array;
use leptos::prelude::*;
use unblur_shared::entry::Entry;
use unblur_shared::limits::RECORD_BYTES;
use unblur_shared::record::{Attempt, Record};
use unblur_shared::spans::Spans;
use wasm_bindgen_futures::JsFuture;
use web_sys::{Blob, FileList};

const PIECE_BYTES: f64 = 4e6;

pub fn open_all(files: Option<FileList>) {
    let files: Vec<_> = files
        .iter()
        .flat_map(|list| (0..list.length()).filter_map(|index| list.get(index)))
        .collect();
    state().error.set(None);
    leptos::task::spawn_local(async move {
        for file in files {
            open(&file.name(), &file).await;
        }
    });
}

/// Adds all of a file or, if a line is bad, none of it.
pub async fn open(name: &str, file: &Blob) {
    let added = read(name, file).await.and_then(|(items, spans)| {
        state::update(|data| {
            spans.into_iter().for_each(|spans| data.add_spans(spans));
            items.into_iter().filter_map(|item| data.add(item).err()).last().map_or(Ok(()), Err)
        })
    });
    state().status.set(None);
    if let Err(error) = added {
        state().error.update(|all| {
            *all = Some(format!("{}{name}: {error}. ", all.take().unwrap_or_default()))
        });
    }
}

async fn read(name: &str, file: &Blob) -> Result<(Vec<Item>, Vec<Spans>), String> {
    let (mut items, mut spans) = (Vec::new(), Vec::new());
    // `pending` holds the bytes from `start` on that are read but not parsed.
    let (mut start, mut pending, mut number) = (0.0, Vec::new(), 0);
    while start < file.size() {
        state().status.set(Some(format!("Reading {name}… {:.0}%", 100.0 * start / file.size())));
        let read_to = start + pending.len() as f64;
        pending.extend(bytes(&slice(file, read_to, read_to + PIECE_BYTES)?).await?);
        let at_end = read_to + PIECE_BYTES >= file.size();
        let whole = if at_end {
            pending.len()
        } else {
            pending.iter().rposition(|byte| *byte == b'\n').map_or(0, |last| last + 1)
        };
        for line in pending[..whole].split_inclusive(|byte| *byte == b'\n') {
            number += 1;
            let end = start + line.len() as f64;
            match parse(line).map_err(|error| format!("line {number} is no record: {error}"))? {
                Some(Entry::Record(record)) => {
                    items.push(Item::new(record.into(), Some(slice(file, start, end)?)))
                }
                Some(Entry::Spans(line)) => spans.push(*line),
                Some(Entry::Patch(_)) | None => {}
            }
            start = end;
        }
        pending.drain(..whole);
        if pending.len() > RECORD_BYTES {
            return Err(format!("line {} is longer than any record", number + 1));
        }
    }
    if items.is_empty() && spans.is_empty() {
        Err("it holds no records and no spans".into())
    } else {
        Ok((items, spans))
    }
}

/// An attempt with its events, from its file or from the server.
pub async fn whole_attempt(id: &str) -> Result<Attempt, String> {
    let line = match state::peek(|data| data.item(id).and_then(|item| item.line.clone())) {
        Some(line) => bytes(&line).await?,
        None => remote::record(id).await?.into_bytes(),
    };
    match parse(&line)? {
        Some(Entry::Record(Record::Attempt(attempt))) => Ok(*attempt),
        _ => Err("this record is no attempt".into()),
    }
}

fn parse(line: &[u8]) -> Result<Option<Entry>, String> {
    let text = str::from_utf8(line)
        .map_err(|_| "it is not UTF-8 text")?
        .trim_start_matches('\u{feff}')
        .trim();
    (!text.is_empty()).then(|| Entry::parse(text)).transpose()
}

fn slice(file: &Blob, start: f64, end: f64) -> Result<Blob, String> {
    file.slice_with_f64_and_f64(start, end).map_err(unreadable)
}

async fn bytes(blob: &Blob) -> Result<Vec<u8>, String> {
    Ok(Uint8Array::new(&JsFuture::from(blob.array_buffer()).await.map_err(unreadable)?).to_vec())
}

fn unreadable(_: wasm_bindgen::JsValue) -> String {
    "the file cannot be read; if it has changed, open it again".into()
}
