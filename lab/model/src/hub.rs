//! Downloads a model's files from Hugging Face into the cache that its Python tools use.
//!
//! hf-hub's own client is not used. Its light one ignores the system's certificates and fails on
//! mirrors that name the commit only in answer to `HEAD`; its other one needs 200 crates.

use anyhow::{Context, Result, bail, ensure};
use indicatif::{ProgressBar, ProgressStyle};
use std::path::PathBuf;
use std::time::Duration;
use unblur_files::output::write_whole;
use ureq::http::{Request, Response};
use ureq::tls::{RootCerts, TlsConfig};

/// One commit of a model, so that all of its files belong together.
pub struct Snapshot {
    pub commit: String,
    pub folder: PathBuf,
    remote: Remote,
}

struct Remote {
    agent: ureq::Agent,
    url: String,
    token: Option<String>,
}

impl Snapshot {
    /// A revision keeps the commit that it first had, so later runs agree and need no network.
    pub fn open(name: &str, revision: &str) -> Result<Self> {
        let is_word = |part: &str| {
            part.starts_with(|c: char| c.is_ascii_alphanumeric())
                && part.chars().all(|c| c.is_ascii_alphanumeric() || "-_.".contains(c))
        };
        ensure!(
            name.splitn(2, '/').all(is_word),
            "this is neither a folder nor a Hugging Face name such as OWNER/MODEL"
        );
        ensure!(revision.split('/').all(is_word), "`{revision}` is not a revision");
        let cache = match std::env::var_os("HF_HUB_CACHE") {
            Some(folder) => hf_hub::Cache::new(folder.into()),
            None => hf_hub::Cache::from_env(),
        };
        let remote = Remote::new(name, std::env::var("HF_TOKEN").ok().or_else(|| cache.token()));
        let repo =
            hf_hub::Repo::with_revision(name.into(), hf_hub::RepoType::Model, revision.into());
        let cache = cache.repo(repo);
        let known = cache.get("config.json");
        let commit = match known.as_ref().and_then(|file| file.parent()?.file_name()?.to_str()) {
            Some(commit) => commit.into(),
            None => {
                let commit = remote.commit(revision)?;
                cache.create_ref(&commit).context("cannot write to the Hugging Face cache")?;
                commit
            }
        };
        Ok(Snapshot { folder: cache.pointer_path(&commit), commit, remote })
    }

    /// `None` if the model has no such file.
    pub fn download(&self, file: &str) -> Result<Option<PathBuf>> {
        let Some(response) = self.remote.ask("GET", &self.commit, file)? else { return Ok(None) };
        let style = ProgressStyle::with_template("{msg} {wide_bar} {bytes}/{total_bytes}")?;
        let progress = ProgressBar::new(response.body().content_length().unwrap_or(0));
        let progress = progress.with_style(style).with_message(file.to_string());
        let mut body = progress.wrap_read(response.into_body().into_reader());
        let path = self.folder.join(file);
        write_whole(&path, |out| std::io::copy(&mut body, out).with_context(|| failed(file)))?;
        Ok(Some(path))
    }
}

impl Remote {
    fn new(name: &str, token: Option<String>) -> Self {
        let patience = Some(Duration::from_secs(120));
        let config = ureq::Agent::config_builder()
            .tls_config(TlsConfig::builder().root_certs(RootCerts::PlatformVerifier).build())
            .redirect_auth_headers(ureq::config::RedirectAuthHeaders::SameHost)
            .timeout_connect(patience);
        let endpoint = std::env::var("HF_ENDPOINT").unwrap_or("https://huggingface.co".into());
        let url = format!("{}/{name}/resolve", endpoint.trim_end_matches('/'));
        Remote { agent: config.build().into(), url, token }
    }

    fn commit(&self, revision: &str) -> Result<String> {
        let response = self.ask("HEAD", &revision.replace('/', "%2F"), "config.json")?;
        let response = response.context("Hugging Face has no such model or revision")?;
        let commit = response.headers().get("x-repo-commit").and_then(|value| value.to_str().ok());
        let commit = commit.filter(|commit| commit.bytes().all(|byte| byte.is_ascii_hexdigit()));
        Ok(commit.context("the server did not name the model's commit")?.into())
    }

    fn ask(
        &self,
        method: &str,
        revision: &str,
        file: &str,
    ) -> Result<Option<Response<ureq::Body>>> {
        let url = format!("{}/{revision}/{file}", self.url);
        let mut request = Request::builder().method(method).uri(url);
        if let Some(token) = self.token.as_ref().filter(|token| !token.is_empty()) {
            request = request.header("Authorization", format!("Bearer {token}"));
        }
        match self.agent.run(request.body(())?) {
            Ok(response) => Ok(Some(response)),
            Err(ureq::Error::StatusCode(404)) => Ok(None),
            Err(ureq::Error::StatusCode(401 | 403)) => bail!(
                "Hugging Face refused {file}; check the name, and set HF_TOKEN if the model is \
                 gated or private"
            ),
            Err(error) => Err(error).with_context(|| failed(file)),
        }
    }
}

fn failed(file: &str) -> String {
    format!("the download of {file} failed (try again, or give --model a folder)")
}
