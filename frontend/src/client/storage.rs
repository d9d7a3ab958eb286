//! Text under keys in IndexedDB, which one tab at a time may write.
//!
//! The tab that opens the study last owns it. It leaves a fence with the last owner's number, and
//! every write begins by adding the writer's own fence, so an earlier tab's writes all fail. That
//! needs no reading, so it also works while the page is closing, and without Web Locks, which
//! plain HTTP lacks.

use crate::ui::{self, ui};
use js_sys::{Array, Object, Promise};
use leptos::prelude::*;
use std::cell::RefCell;
use unblur_frontend::dom;
use wasm_bindgen::prelude::*;
use wasm_bindgen_futures::JsFuture;
use web_sys::{
    BroadcastChannel, Event, EventTarget, IdbDatabase, IdbKeyRange, IdbRequest, IdbTransaction,
};

const STORE: &str = "text";
const OWNER: &str = "owner";
/// While storage is full, routine saves are tried only this often.
const RETRY_MS: f64 = 20_000.0;

#[wasm_bindgen]
extern "C" {
    type Database;
    #[wasm_bindgen(method, catch)]
    fn transaction(
        this: &Database,
        store: &str,
        mode: &str,
        options: &Object,
    ) -> Result<Transaction, JsValue>;

    #[wasm_bindgen(extends = IdbTransaction, extends = EventTarget)]
    type Transaction;
    #[wasm_bindgen(method, catch)]
    fn commit(this: &Transaction) -> Result<(), JsValue>;
}

/// Sets a key or, with `None`, removes every key that starts with it.
pub type Change = (String, Option<String>);

#[derive(Default)]
struct Storage {
    database: Option<Database>,
    owner: u32,
    /// Numbered changes that no transaction has committed yet. Each transaction writes them all,
    /// so a failed one leaves no hole.
    unsaved: Vec<(u32, Change)>,
    count: u32,
    failed_at: Option<f64>,
}

thread_local!(static STORAGE: RefCell<Storage> = RefCell::default());

/// Makes this tab the owner and returns what is stored, sorted by key.
///
/// A demo has storage of its own: its records must not go out when the site gets a server.
pub async fn open(is_demo: bool) -> Vec<(String, String)> {
    let folder = location().pathname().unwrap_or_default();
    let name =
        [if is_demo { "unblur demo " } else { "unblur " }, folder.trim_end_matches("index.html")]
            .concat();
    let entries = claim(&name).await;
    // Without storage, no other tab can take the run over.
    if let (Ok(_), Ok(channel)) = (&entries, BroadcastChannel::new(&name)) {
        let _ = channel.post_message(&JsValue::NULL);
        dom::listen(&channel, "message", |_: Event| ui::superseded()).keep();
    }
    ui().unsaved.set(entries.is_err());
    entries.unwrap_or_default()
}

async fn claim(name: &str) -> Result<Vec<(String, String)>, JsValue> {
    let opening = window().indexed_db()?.ok_or(JsValue::NULL)?.open(name)?;
    let request = opening.clone();
    let _upgrade = dom::listen(&opening, "upgradeneeded", move |_: Event| {
        let _ = request.result().and_then(|database| {
            database.unchecked_into::<IdbDatabase>().create_object_store(STORE)
        });
    });
    let database: Database = result(&opening).await?.unchecked_into();
    let transaction = database.transaction(STORE, "readwrite", &Object::new())?;
    let store = transaction.object_store(STORE)?;
    let (keys, values) = (store.get_all_keys()?, store.get_all()?);
    let values: Array = result(&values).await?.unchecked_into();
    let keys: Array = keys.result()?.unchecked_into();
    let entries: Vec<_> = dom::strings(&keys).into_iter().zip(dom::strings(&values)).collect();

    let last = entries
        .iter()
        .find(|(key, _)| key == OWNER)
        .and_then(|(_, number)| number.parse().ok())
        .unwrap_or(0);
    store.put_with_key(&"".into(), &fence(last))?;
    store.put_with_key(&(last + 1).to_string().into(), &OWNER.into())?;
    // Storage that is too full even for this can still be read, and its records sent.
    let owner = last + u32::from(settled(&transaction, "complete", "abort").await.is_ok());
    STORAGE.with_borrow_mut(|storage| (storage.database, storage.owner) = (Some(database), owner));
    Ok(entries)
}

/// Writes the changes together, and calls `then` once that has succeeded or failed, unless another
/// tab has taken over.
pub fn write(changes: Vec<Change>, then: Option<Box<dyn FnOnce()>>) {
    let important = then.is_some();
    let started = STORAGE.with_borrow_mut(|storage| storage.begin(changes, important));
    dom::spawn(async move {
        if let Some((started, count)) = started {
            let saved = match started {
                Ok((transaction, outcome)) => match outcome.await {
                    Err(_)
                        if transaction
                            .error()
                            .is_some_and(|error| error.name() == "ConstraintError") =>
                    {
                        return ui::superseded();
                    }
                    outcome => outcome.is_ok(),
                },
                Err(_) => false,
            };
            STORAGE.with_borrow_mut(|storage| {
                storage.unsaved.retain(|(number, _)| !saved || *number > count);
                storage.failed_at = (!saved).then(dom::monotonic_now);
            });
            ui::change(ui().unsaved, !saved);
        }
        then.into_iter().for_each(|then| then());
    });
}

/// Writes to the disk at once, also while routine saves are waiting for room.
pub fn write_durably(changes: Vec<Change>) {
    write(changes, Some(Box::new(|| ())));
}

type Started = Result<(Transaction, JsFuture), JsValue>;

impl Storage {
    fn begin(&mut self, changes: Vec<Change>, important: bool) -> Option<(Started, u32)> {
        self.database.as_ref()?;
        for (key, value) in changes {
            self.unsaved.retain(
                |(_, (old, _))| if value.is_some() { *old != key } else { !old.starts_with(&key) },
            );
            self.count += 1;
            self.unsaved.push((self.count, (key, value)));
        }
        let waiting = self.failed_at.is_some_and(|time| dom::monotonic_now() < time + RETRY_MS);
        (important || !waiting).then(|| (self.transact(important), self.count))
    }

    fn transact(&self, important: bool) -> Started {
        let options =
            dom::object(&[("durability", if important { "strict" } else { "relaxed" }.into())]);
        let transaction = self.database.as_ref().ok_or(JsValue::NULL)?.transaction(
            STORE,
            "readwrite",
            &options,
        )?;
        let store = transaction.object_store(STORE)?;
        store.add_with_key(&"".into(), &fence(self.owner))?;
        store.delete(&fence(self.owner))?;
        for (_, (key, value)) in &self.unsaved {
            match value {
                Some(value) => store.put_with_key(&value.into(), &key.into()),
                None => store
                    .delete(&IdbKeyRange::bound(&key.into(), &[key, "~"].concat().into())?.into()),
            }?;
        }
        transaction.commit()?;
        let outcome = settled(&transaction, "complete", "abort");
        Ok((transaction, outcome))
    }
}

fn fence(owner: u32) -> JsValue {
    format!("fence {owner}").into()
}

async fn result(request: &IdbRequest) -> Result<JsValue, JsValue> {
    settled(request, "success", "error").await?;
    request.result()
}

fn settled(target: &EventTarget, success: &str, failure: &str) -> JsFuture {
    JsFuture::from(Promise::new(&mut |resolve, reject| {
        let _ = target.add_event_listener_with_callback(success, &resolve);
        let _ = target.add_event_listener_with_callback(failure, &reject);
    }))
}
