//! Frames on a pair of streams. tower-lsp's own loop stops at the first malformed message,
//! and lets handlers overtake one another.

use std::io::{self, BufRead, Read, Write};
use std::process::ExitCode;
use std::sync::{Arc, Mutex, PoisonError};

use futures::{FutureExt, SinkExt, StreamExt};
use serde::{Deserialize, Serialize};
use serde_json::Value;
use tokio::sync::mpsc;
use tower_lsp_server::jsonrpc::{Error, Id, Request, Response};
use tower_lsp_server::ls_types::{DidChangeTextDocumentParams, Uri};
use tower_lsp_server::{ClientSocket, LspService};
use tower_service::Service;

use super::backend::Backend;
use super::repair;

const LARGEST_MESSAGE_BYTES: u64 = 200_000_000;
const LONGEST_HEADER_BYTES: u64 = 1000;

enum Incoming {
    Request(Request),
    Response(Response),
    /// The error to answer it with.
    Malformed(Response),
    /// The same, for a message so broken that it may have been an edit to any document.
    Unreadable(Response),
    /// A `didChange` that cannot be applied, and its document if that much can be read.
    LostEdit(Option<Uri>),
}

fn refusal(id: Id, error: Error, cause: impl std::fmt::Display) -> Response {
    // The cause may quote the message.
    tracing::warn!(code = error.code.code(), "refused a malformed message");
    let message = format!("{}: {cause}", error.message).into();
    Response::from_error(id, Error { message, ..error })
}

fn unreadable(error: Error, cause: impl std::fmt::Display) -> Incoming {
    Incoming::Unreadable(refusal(Id::Null, error, cause))
}

fn decode(body: &[u8]) -> Incoming {
    let mut value: Value =
        match serde_json::from_slice(body).or_else(|_| serde_json::from_str(&repair::json(body))) {
            Ok(value) => value,
            Err(cause) => return unreadable(Error::parse_error(), cause),
        };
    repair::escape_uris(&mut value);
    // tower-lsp drops a notification that it cannot read, and tells nobody.
    if value["method"] == "textDocument/didChange"
        && (value["jsonrpc"] != "2.0"
            || value.get("id").is_some()
            || DidChangeTextDocumentParams::deserialize(&value["params"]).is_err())
    {
        return Incoming::LostEdit(Uri::deserialize(&value["params"]["textDocument"]["uri"]).ok());
    }
    let id = Id::deserialize(&value["id"]).unwrap_or(Id::Null);
    let is_response = value.get("result").or(value.get("error")).is_some();
    let decoded = if is_response {
        Response::deserialize(value).map(Incoming::Response)
    } else {
        Request::deserialize(value).map(Incoming::Request)
    };
    decoded.unwrap_or_else(|cause| Incoming::Malformed(refusal(id, Error::invalid_request(), cause)))
}

/// `None` at the end of the input.
fn read(input: &mut impl BufRead) -> Option<Incoming> {
    let mut length: Option<u64> = None;
    loop {
        let mut line = Vec::new();
        input.take(LONGEST_HEADER_BYTES).read_until(b'\n', &mut line).ok().filter(|&count| count > 0)?;
        let line = String::from_utf8_lossy(&line).to_ascii_lowercase();
        // Searching, and not matching the start, finds the next frame after a body of unknown length.
        match line.rsplit_once("content-length:") {
            Some((_, value)) => length = value.trim().parse().ok(),
            None if line.trim().is_empty() => break,
            None => {}
        }
    }
    let Some(length) = length else {
        return Some(unreadable(Error::parse_error(), "there is no valid Content-Length header"));
    };
    if length > LARGEST_MESSAGE_BYTES {
        io::copy(&mut input.take(length), &mut io::sink()).ok()?;
        return Some(unreadable(
            Error::invalid_request(),
            format_args!("the message is over the limit of {LARGEST_MESSAGE_BYTES} bytes"),
        ));
    }
    let mut body = vec![0; length as usize];
    input.read_exact(&mut body).ok()?;
    Some(decode(&body))
}

#[derive(Clone)]
struct Output(Arc<Mutex<dyn Write + Send>>);

impl Output {
    fn write(&self, message: &impl Serialize) {
        let body = serde_json::to_string(message).expect("messages are plain data");
        let frame = format!("Content-Length: {}\r\n\r\n{body}", body.len());
        let mut output = self.0.lock().unwrap_or_else(PoisonError::into_inner);
        // With nobody listening, the end of the input follows.
        let _ = output.write_all(frame.as_bytes()).and_then(|()| output.flush());
    }
}

pub async fn run(
    mut service: LspService<Backend>,
    socket: ClientSocket,
    input: impl Read + Send + 'static,
    output: impl Write + Send + 'static,
) -> ExitCode {
    let (output, (outgoing, mut responses)) = (Output(Arc::new(Mutex::new(output))), socket.split());
    let requests = output.clone();
    tokio::spawn(outgoing.map(move |request| requests.write(&request)).collect::<()>());
    let (sender, mut incoming) = mpsc::unbounded_channel();
    std::thread::spawn(move || {
        let mut input = io::BufReader::new(input);
        while read(&mut input).is_some_and(|message| sender.send(message).is_ok()) {}
    });
    let mut shut_down = false;
    while let Some(message) = incoming.recv().await {
        match message {
            Incoming::Malformed(response) => output.write(&response),
            Incoming::Unreadable(response) => {
                service.inner().lose_edit(None);
                output.write(&response);
            }
            Incoming::LostEdit(uri) => service.inner().lose_edit(uri.as_ref()),
            Incoming::Response(response) => _ = responses.send(response).await,
            Incoming::Request(request) if request.method() == "exit" => {
                return ExitCode::from(u8::from(!shut_down));
            }
            // tower-lsp would leave it unanswered.
            Incoming::Request(request) if request.method().starts_with("$/") && request.id().is_some() => {
                output.write(&Response::from_error(
                    request.id().cloned().unwrap_or(Id::Null),
                    Error::method_not_found(),
                ));
            }
            Incoming::Request(request) => {
                tracing::trace!(method = request.method(), "received");
                shut_down |= request.method() == "shutdown";
                let _ = std::future::poll_fn(|context| service.poll_ready(context)).await;
                let output = output.clone();
                let mut handling = service
                    .call(request)
                    .map(move |result| result.iter().flatten().for_each(|reply| output.write(reply)));
                // Running each handler up to its first await, here, keeps edits and requests in order.
                if (&mut handling).now_or_never().is_none() {
                    tokio::spawn(handling);
                }
            }
        }
    }
    ExitCode::SUCCESS
}
