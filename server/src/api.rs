//! The endpoints under `/api`. `docs/http.md` describes them.

use crate::auth::{Caller, Token};
use crate::handouts::Handouts;
use crate::refusal::Refusal;
use crate::store::{Part, Row, Store, Stored};
use crate::upload::Intake;
use axum::body::Body;
use axum::extract::{DefaultBodyLimit, FromRequestParts, Path, Query, State};
use axum::http::{HeaderMap, Method, StatusCode, header, request::Parts};
use axum::response::IntoResponse;
use axum::routing::{delete, get, post, put};
use axum::{Json, Router};
use governor::{DefaultKeyedRateLimiter, Quota};
use serde::Deserialize;
use std::net::IpAddr;
use std::num::NonZero;
use std::path::PathBuf;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError, mpsc};
use std::time::{Duration, Instant};
use tower_http::cors::{Any, CorsLayer};
use unblur_shared::api::{Assignment, Exit, Recruitment, Summary};
use unblur_shared::record::{Record, whole_run};
use unblur_study::Study;

/// For each address. Behind a proxy, or in a class, everyone shares one.
const RATE: Quota =
    Quota::per_second(NonZero::new(500).unwrap()).allow_burst(NonZero::new(20_000).unwrap());
const REMEMBERED_ADDRESSES: usize = 10_000;

type Result<T> = std::result::Result<T, Refusal>;
type Shared = State<Arc<App>>;

struct App {
    study: Study,
    token: Token,
    intake: Intake,
    rate: DefaultKeyedRateLimiter<IpAddr>,
    /// Rows that wait for the ledger. Whoever gets it next commits them all with one disk flush.
    pending: Mutex<Vec<(Row, mpsc::Sender<Result<Stored>>)>>,
    ledger: Mutex<Ledger>,
}

/// Under one lock, so that a task never counts as both handed out and stored.
struct Ledger {
    store: Store,
    handouts: Handouts,
}

pub fn router(
    study: Study,
    store: Store,
    handouts: Handouts,
    token: Token,
    data: PathBuf,
) -> Router {
    let app = App {
        study,
        token,
        intake: Intake::new(data),
        rate: DefaultKeyedRateLimiter::keyed(RATE),
        pending: Mutex::default(),
        ledger: Mutex::new(Ledger { store, handouts }),
    };
    // Any site may call: a request proves itself by its header, never by a cookie.
    let cors = CorsLayer::new()
        .allow_origin(Any)
        .allow_methods([Method::GET, Method::POST, Method::PUT, Method::DELETE])
        .allow_headers([header::AUTHORIZATION, header::CONTENT_TYPE, header::CONTENT_ENCODING])
        .max_age(Duration::from_hours(2));
    Router::new()
        .route("/records", get(download))
        .route("/records/{id}", put(upload).get(one_record))
        .route("/summaries", get(summaries))
        .route("/participants/{id}", delete(erase))
        .route("/assignment", post(assign))
        .route("/completion", get(completion))
        .route("/refusal", post(refusal).layer(DefaultBodyLimit::max(64 << 10)))
        .layer(axum::middleware::map_response(async |response: axum::response::Response| {
            ([(header::CACHE_CONTROL, "no-store")], response)
        }))
        .layer(cors)
        .with_state(Arc::new(app))
}

impl FromRequestParts<Arc<App>> for Caller {
    type Rejection = Refusal;

    async fn from_request_parts(parts: &mut Parts, app: &Arc<App>) -> Result<Caller> {
        let caller = app.token.caller(&parts.headers)?;
        if let (Caller::Participant(_), Some(address)) = (&caller, parts.extensions.get::<IpAddr>())
        {
            if app.rate.len() > REMEMBERED_ADDRESSES {
                app.rate.retain_recent();
            }
            let refusal = |_| {
                Refusal::new(StatusCode::TOO_MANY_REQUESTS, "too many requests from this address")
            };
            app.rate.check_key(address).map_err(refusal)?;
        }
        Ok(caller)
    }
}

fn gone() -> Refusal {
    Refusal::new(StatusCode::GONE, "this participant's data was erased")
}

fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    // A panic rolls its transaction back, so the data behind a poisoned lock is sound.
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

/// Runs to its end even when the client hangs up or the server is told to stop.
async fn blocking<T: Send + 'static>(
    work: impl FnOnce() -> Result<T> + Send + 'static,
) -> Result<T> {
    tokio::task::spawn_blocking(work).await.map_err(std::io::Error::from)?
}

impl App {
    async fn with_ledger<T: Send + 'static>(
        self: &Arc<Self>,
        work: impl FnOnce(&mut Ledger) -> rusqlite::Result<T> + Send + 'static,
    ) -> Result<T> {
        let app = self.clone();
        blocking(move || Ok(work(&mut lock(&app.ledger))?)).await
    }

    fn commit(&self, row: Row) -> Result<Stored> {
        let (reply, outcome) = mpsc::channel();
        lock(&self.pending).push((row, reply));
        let mut ledger = lock(&self.ledger);
        if let Ok(done_by_another) = outcome.try_recv() {
            return done_by_another;
        }
        let (rows, replies): (Vec<_>, Vec<_>) = lock(&self.pending).drain(..).unzip();
        let stored = ledger.store.insert(&rows).map_err(Refusal::from);
        for (index, (row, reply)) in rows.iter().zip(replies).enumerate() {
            let stored = stored.as_ref().map(|all| all[index]).map_err(Refusal::clone);
            if matches!(stored, Ok(Stored::New)) {
                let task = row.covers.as_ref().map(|(task, _)| task.as_str());
                ledger.handouts.stored(&row.participant, task, Instant::now());
            }
            let _ = reply.send(stored);
        }
        outcome.try_recv().map_err(std::io::Error::other)?
    }
}

/// The answer repeats the id, so that a client can tell it from a captive portal's "200 OK".
async fn upload(
    State(app): Shared,
    caller: Caller,
    Path(id): Path<String>,
    headers: HeaderMap,
    body: Body,
) -> Result<(StatusCode, String)> {
    let confirmation = id.clone();
    let mut upload = app.intake.receive(&headers, body).await?;
    let stored = blocking(move || {
        let row = upload.check()?;
        caller.acts_for(&row.participant)?;
        if row.id != id {
            return Err(Refusal::new(
                StatusCode::BAD_REQUEST,
                "the record's `id` is not the one in the URL",
            ));
        }
        app.commit(row)
    });
    match stored.await? {
        Stored::New => Ok((StatusCode::CREATED, confirmation)),
        Stored::Repeat => Ok((StatusCode::OK, confirmation)),
        Stored::Conflict => {
            Err(Refusal::new(StatusCode::CONFLICT, "another record is stored under this id"))
        }
        Stored::Erased => Err(gone()),
    }
}

/// The length is stated, so that a download that is cut short shows as such through any proxy.
async fn download(State(app): Shared, caller: Caller) -> Result<impl IntoResponse> {
    caller.researcher()?;
    let (last, length) = app.with_ledger(|ledger| ledger.store.extent()).await?;
    let pages = futures_util::stream::try_unfold(0, move |cursor| {
        let app = app.clone();
        async move {
            let page =
                app.with_ledger(move |ledger| ledger.store.page(Part::Record, cursor, last, b'\n'));
            let (page, cursor) = page.await.map_err(|_| "storage failed")?;
            Ok::<_, &str>((!page.is_empty()).then_some((page, cursor)))
        }
    });
    let headers = [
        (header::CONTENT_TYPE, "application/jsonl".into()),
        (header::CONTENT_LENGTH, length.to_string()),
    ];
    Ok((headers, Body::from_stream(pages)))
}

async fn one_record(
    State(app): Shared,
    caller: Caller,
    Path(id): Path<String>,
) -> Result<impl IntoResponse> {
    caller.researcher()?;
    let record = app.with_ledger(move |ledger| ledger.store.record(&id)).await?;
    let record = record.ok_or(Refusal::new(StatusCode::NOT_FOUND, "no record has this id"))?;
    Ok(([(header::CONTENT_TYPE, "application/json")], record))
}

#[derive(Deserialize)]
struct Cursor {
    #[serde(default)]
    after: i64,
}

/// Answers with [`unblur_shared::api::Summaries`], put together from the stored JSON.
async fn summaries(
    State(app): Shared,
    caller: Caller,
    Query(Cursor { after }): Query<Cursor>,
) -> Result<impl IntoResponse> {
    caller.researcher()?;
    let query = move |Ledger { store, .. }: &mut Ledger| {
        Ok((store.page(Part::Summary, after, i64::MAX, b',')?, store.erased_count()?))
    };
    let ((mut page, cursor), erased) = app.with_ledger(query).await?;
    page.pop();
    let start = format!(r#"{{"cursor":{cursor},"erased":{erased},"records":["#);
    Ok(([(header::CONTENT_TYPE, "application/json")], [start.as_bytes(), &page, b"]}"].concat()))
}

async fn erase(
    State(app): Shared,
    caller: Caller,
    Path(id): Path<String>,
) -> Result<impl IntoResponse> {
    caller.acts_for(&id)?;
    let erased = app.with_ledger(move |ledger| {
        ledger.handouts.release(&id);
        ledger.store.erase(&id)
    });
    Ok(Json(unblur_shared::api::Erasure { erased: erased.await? }))
}

async fn assign(State(app): Shared, caller: Caller) -> Result<Json<Assignment>> {
    let participant = caller.participant()?;
    let assign = |Ledger { store, handouts }: &mut Ledger| {
        Ok(handouts.assign(participant, &store.coverage()?, Instant::now()))
    };
    app.with_ledger(assign).await.map(Json)
}

async fn completion(State(app): Shared, caller: Caller) -> Result<Json<Exit>> {
    let participant = caller.participant()?;
    let summaries = app.with_ledger(move |ledger| ledger.store.summaries_of(&participant)).await?;
    let summaries = summaries.ok_or_else(gone)?;
    let parsed =
        summaries.iter().map(|json| serde_json::from_slice::<Summary>(json).map(Record::from));
    let records = parsed.collect::<serde_json::Result<Vec<_>>>().map_err(std::io::Error::from)?;
    match whole_run(&Vec::from_iter(&records)) {
        Some(run) => Ok(Json(app.study.completion.filled(&run.recruitment))),
        None => Err(Refusal::new(StatusCode::CONFLICT, "not all of this run's records are stored")),
    }
}

async fn refusal(State(app): Shared, Json(recruitment): Json<Recruitment>) -> Json<Exit> {
    Json(app.study.refusal.filled(&recruitment))
}
