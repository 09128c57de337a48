//! Playing a web export in headless Chromium, from a server on loopback.
//!
//! The page is `tests/scratch/shell.html`, which posts the game's output back to that server.

use std::ffi::OsString;
use std::fs::File;
use std::path::Path;
use std::process::Command;
use std::sync::mpsc;

use anyhow::{Result, anyhow};
use tiny_http::{Header, Request, Response, Server};

use super::export::Export;
use crate::process::{self, Log, PATIENCE, Running};
use crate::{files, paths};

/// WebGL is drawn in software, and no host but loopback can be reached by name.
const FLAGS: [&str; 9] = [
    "--headless",
    "--enable-unsafe-swiftshader",
    "--window-size=1280,900",
    "--no-first-run",
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-quic",
    "--disable-sync",
    "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1",
];

fn program() -> OsString {
    paths::variable("CHROMIUM").map_or("chromium".into(), OsString::from)
}

pub fn require() -> Result<()> {
    let advice = "On Debian, install chromium. CHROMIUM can name another program, such as Chrome";
    process::require(program(), advice)
}

/// With a `picture`, the frame that the witness measured last is saved there.
pub fn play(
    export: &Export,
    args: &[&str],
    picture: Option<&Path>,
    mut on_line: impl FnMut(&str),
) -> Result<Log> {
    let server = Server::http("127.0.0.1:0").map_err(|error| anyhow!(error))?;
    let profile = tempfile::tempdir()?;
    let (sender, _chromiums_own_log) = mpsc::channel();
    let mut chromium = chromium(profile.path())?;
    chromium.arg(format!("http://{}/index.html", server.server_addr()));
    let _chromium = Running::start(&mut chromium, sender)?;

    let all_args = [&["--audio-driver", "Dummy", "--disable-render-loop"], args].concat();
    let mut lines = Vec::new();
    let failure = loop {
        // An engine that is built without optimisation takes minutes over the longest tests.
        let Some(mut request) = server.recv_timeout(PATIENCE * 5)? else {
            break Some(format!("hung: silent for {:?}", PATIENCE * 5));
        };
        let mut body = Vec::new();
        request.as_reader().read_to_end(&mut body)?;
        let text = String::from_utf8_lossy(&body);
        match (request.url(), picture) {
            ("/args", _) => request.respond(Response::from_data(serde_json::to_vec(&all_args)?))?,
            ("/log", _) => {
                lines.extend(text.lines().inspect(|line| on_line(line)).map(String::from));
                request.respond(Response::empty(204))?;
            }
            ("/picture", Some(path)) => {
                files::write(path, &body)?;
                request.respond(Response::empty(204))?;
            }
            ("/end", _) => break (!text.is_empty()).then(|| text.into_owned()),
            _ => serve_file(request, export.folder.path())?,
        }
    };
    Ok(without_the_engines_own(Log { lines, failure }))
}

/// Two faults of the engine as it quits, which do not come from the extension.
fn without_the_engines_own(mut log: Log) -> Log {
    // Without threads, it never frees the record of a group of tasks.
    const LEAK: &str =
        "ERROR: Pages in use exist at exit in PagedAllocator: N16WorkerThreadPool5GroupE";
    // When all else is shut down, a debug template gives `memdelete` an object that `new` made.
    const ABORT: &str = "RuntimeError: Aborted(native code called abort())";
    let has_shut_down = log.lines.iter().any(|line| line == LEAK);
    log.lines.retain(|line| line != LEAK);
    log.failure
        .take_if(|failure| has_shut_down && failure.starts_with(ABORT));
    log
}

fn chromium(profile: &Path) -> Result<Command> {
    let mut chromium = Command::new(program());
    chromium
        .args(FLAGS)
        .arg(format!("--user-data-dir={}", profile.display()));
    // Chromium's sandbox does not start as root.
    if process::output(Command::new("id").arg("-u"))? == "0" {
        chromium.arg("--no-sandbox");
    }
    Ok(chromium)
}

/// An export has no folders, so only the last part of the address counts.
fn serve_file(request: Request, folder: &Path) -> Result<()> {
    let path = folder.join(Path::new(request.url()).file_name().unwrap_or_default());
    if !path.is_file() {
        return Ok(request.respond(Response::empty(404))?);
    }
    let kind = match path.extension().and_then(|extension| extension.to_str()) {
        Some("html") => "text/html",
        Some("js") => "text/javascript",
        Some("wasm") => "application/wasm",
        _ => "application/octet-stream",
    };
    let header = Header::from_bytes("Content-Type", kind).map_err(|()| anyhow!("a bad header"))?;
    Ok(request.respond(Response::from_file(File::open(path)?).with_header(header))?)
}
