//! The embedded client and a study's public part: served, or written as a static site.

use anyhow::{Context, Result};
use axum::Router;
use axum::body::Bytes;
use axum::http::{HeaderMap, StatusCode, header};
use axum::response::{IntoResponse, Response};
use axum::routing::get;
use include_dir::{Dir, include_dir};
use std::hash::{BuildHasher, BuildHasherDefault, DefaultHasher};
use std::io::Read;
use std::path::Path;
use std::sync::Arc;

static CLIENT: Dir = include_dir!("$OUT_DIR/client");

/// Best first. `build.rs` uses these as file extensions.
const ENCODINGS: [&str; 2] = ["br", "gzip"];
/// The page can call nobody but this server.
const POLICY: &str = "default-src 'self'; script-src 'self' 'unsafe-inline' 'wasm-unsafe-eval'; \
    style-src 'self' 'unsafe-inline'; img-src 'self' data:; base-uri 'none'";

struct Asset {
    name: &'static str,
    plain: Bytes,
    encoded: Vec<(&'static str, Bytes)>,
    etag: String,
}

fn assets(study_json: &str) -> Result<Vec<Asset>> {
    let asset = |name, plain: Bytes, encoded| {
        let etag =
            format!("W/\"{:x}\"", BuildHasherDefault::<DefaultHasher>::new().hash_one(&plain));
        Asset { name, plain, encoded, etag }
    };
    let mut gzip = Vec::new();
    flate2::read::GzEncoder::new(study_json.as_bytes(), flate2::Compression::best())
        .read_to_end(&mut gzip)?;
    let mut assets =
        vec![asset("study.json", study_json.to_owned().into(), vec![("gzip", gzip.into())])];
    for name in CLIENT.files().filter_map(|file| file.path().to_str()) {
        let bytes =
            |name: &str| CLIENT.get_file(name).map(|file| Bytes::from_static(file.contents()));
        let encoded = ENCODINGS
            .iter()
            .filter_map(|encoding| Some((*encoding, bytes(&format!("{name}.{encoding}"))?)));
        let encoded: Vec<_> = encoded.collect();
        // The compressed copies have no compressed copies, and are no assets themselves.
        assets.extend(
            bytes(name).filter(|_| !encoded.is_empty()).map(|plain| asset(name, plain, encoded)),
        );
    }
    Ok(assets)
}

pub fn write(out: &Path, study_json: &str) -> Result<()> {
    let cannot = || format!("cannot write to {}", out.display());
    std::fs::create_dir_all(out).with_context(cannot)?;
    assets(study_json)?.iter().try_for_each(|asset| {
        std::fs::write(out.join(asset.name), &asset.plain).with_context(cannot)
    })
}

pub fn router(study_json: &str) -> Result<Router> {
    let mut router = Router::new();
    for asset in assets(study_json)? {
        let (name, asset) = (asset.name, Arc::new(asset));
        let handler = get(async move |request: HeaderMap| asset.respond(&request));
        if name == "index.html" {
            router = router.route("/", handler.clone());
        }
        router = router.route(&format!("/{name}"), handler);
    }
    Ok(router)
}

impl Asset {
    fn respond(&self, request: &HeaderMap) -> Response {
        let lists = |name, wanted: &str| {
            let list = request.get(name).and_then(|value| value.to_str().ok()).unwrap_or_default();
            list.split(',').any(|item| item.trim() == wanted)
        };
        let content_type = match self.name.rsplit('.').next() {
            Some("html") => "text/html; charset=utf-8",
            Some("css") => "text/css",
            Some("js") => "text/javascript",
            Some("wasm") => "application/wasm",
            _ => "application/json",
        };
        // Trunk puts the hash of their content into these names.
        let never_changes = self.name.starts_with("client-");
        let headers = [
            (header::CONTENT_TYPE, content_type),
            (
                header::CACHE_CONTROL,
                if never_changes { "public, max-age=31536000, immutable" } else { "no-cache" },
            ),
            (header::ETAG, &self.etag),
            (header::VARY, "accept-encoding"),
            (header::CONTENT_SECURITY_POLICY, POLICY),
            (header::X_CONTENT_TYPE_OPTIONS, "nosniff"),
        ];
        if lists(header::IF_NONE_MATCH, &self.etag) {
            return (StatusCode::NOT_MODIFIED, headers).into_response();
        }
        match self.encoded.iter().find(|(encoding, _)| lists(header::ACCEPT_ENCODING, encoding)) {
            Some((encoding, bytes)) => {
                (headers, [(header::CONTENT_ENCODING, *encoding)], bytes.clone()).into_response()
            }
            None => (headers, self.plain.clone()).into_response(),
        }
    }
}
