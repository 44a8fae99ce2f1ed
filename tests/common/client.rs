//! An editor's side of the protocol, with real framing over pipes.

use std::collections::{HashMap, VecDeque};
use std::io::{BufRead, BufReader, Read, Write};
use std::path::Path;
use std::process::Child;
use std::sync::mpsc::{self, Receiver};
use std::time::Duration;

use serde_json::{Value, json};

pub struct Client {
    /// The server's, if it has one of its own.
    pub process: Option<Child>,
    /// Each document's latest diagnostics.
    pub shown: HashMap<String, Vec<Value>>,
    input: Box<dyn Write>,
    messages: Receiver<Value>,
    unread: VecDeque<Value>,
    next_id: u64,
}

pub fn uri(path: &Path) -> String {
    tower_lsp_server::ls_types::Uri::from_file_path(path).unwrap().to_string()
}

pub fn range(line: usize, start: usize, end: usize) -> Value {
    json!({ "start": { "line": line, "character": start }, "end": { "line": line, "character": end } })
}

impl Client {
    /// `input` and `output` are the server's.
    pub fn over(
        input: impl Write + 'static,
        output: impl Read + Send + 'static,
        mut initialize: Value,
    ) -> Self {
        let (mut output, (sender, messages)) = (BufReader::new(output), mpsc::channel());
        // Anything on standard output that is not a frame ends this thread, and so fails the test.
        std::thread::spawn(move || {
            let mut header = String::new();
            while output.read_line(&mut header).unwrap() > 0 {
                let mut body =
                    vec![
                        0;
                        2 + header.strip_prefix("Content-Length: ").unwrap().trim().parse::<usize>().unwrap()
                    ];
                output.read_exact(&mut body).unwrap();
                let _ = sender.send(serde_json::from_slice(&body).unwrap());
                header.clear();
            }
        });
        let mut client = Self {
            process: None,
            shown: HashMap::new(),
            input: Box::new(input),
            messages,
            unread: VecDeque::new(),
            next_id: 0,
        };
        // As editors do, unless a test says otherwise.
        let capabilities = &mut initialize["capabilities"];
        let literals = json!({ "codeActionLiteralSupport": { "codeActionKind": { "valueSet": [] } } });
        for (group, name, usual) in
            [("workspace", "applyEdit", json!(true)), ("textDocument", "codeAction", literals)]
        {
            if capabilities[group][name].is_null() {
                capabilities[group][name] = usual;
            }
        }
        client.request("initialize", initialize);
        client.notify("initialized", json!({}));
        client
    }

    pub fn hang_up(&mut self) {
        self.input = Box::new(std::io::sink());
    }

    pub fn send_raw(&mut self, body: impl AsRef<[u8]>) {
        let header = format!("Content-Length: {}\r\n\r\n", body.as_ref().len());
        self.input.write_all(&[header.as_bytes(), body.as_ref()].concat()).unwrap();
    }

    fn send(&mut self, mut message: Value) {
        message["jsonrpc"] = json!("2.0");
        message.as_object_mut().unwrap().retain(|_, value| !value.is_null());
        self.send_raw(message.to_string());
    }

    pub fn notify(&mut self, method: &str, params: Value) {
        self.send(json!({ "method": method, "params": params }));
    }

    fn react_to(&mut self, message: &Value) {
        let (method, params) = (&message["method"], &message["params"]);
        if let (Some(uri), Some(diagnostics)) = (params["uri"].as_str(), params["diagnostics"].as_array()) {
            self.shown.insert(uri.to_owned(), diagnostics.clone());
        } else if method.is_string() && !message["id"].is_null() {
            let result = (method == "workspace/applyEdit").then(|| json!({ "applied": true }));
            self.send_raw(json!({ "jsonrpc": "2.0", "id": message["id"], "result": result }).to_string());
        }
    }

    pub fn wait(&mut self, wanted: impl Fn(&Value) -> bool) -> Value {
        if let Some(place) = self.unread.iter().position(&wanted) {
            return self.unread.remove(place).unwrap();
        }
        loop {
            let message = self
                .messages
                .recv_timeout(Duration::from_secs(40))
                .unwrap_or_else(|error| panic!("{error}; unread: {:?}", self.unread));
            self.react_to(&message);
            if wanted(&message) {
                return message;
            }
            self.unread.push_back(message);
        }
    }

    pub fn next(&mut self, method: &str) -> Value {
        self.wait(|message| message["method"] == method)["params"].take()
    }

    pub fn ask(&mut self, method: &str, params: Value) -> u64 {
        self.next_id += 1;
        self.send(json!({ "id": self.next_id, "method": method, "params": params }));
        self.next_id
    }

    pub fn response(&mut self, id: u64) -> Value {
        self.wait(|message| message["id"] == id && message["method"].is_null())
    }

    pub fn request(&mut self, method: &str, params: Value) -> Value {
        let id = self.ask(method, params);
        let mut response = self.response(id);
        assert!(response["error"].is_null(), "{response}");
        response["result"].take()
    }

    pub fn about(&mut self, method: &str, uri: &str, mut params: Value) -> Value {
        params["textDocument"] = json!({ "uri": uri });
        self.request(&format!("textDocument/{method}"), params)
    }

    pub fn actions(&mut self, uri: &str, range: &Value) -> Vec<Value> {
        serde_json::from_value(self.about(
            "codeAction",
            uri,
            json!({ "range": range, "context": { "diagnostics": [] } }),
        ))
        .unwrap()
    }

    pub fn removal(&mut self, uri: &str, range: &Value) -> Value {
        self.actions(uri, range).into_iter().find(|action| action["title"] == "この文を削除する").unwrap()
    }

    pub fn execute(&mut self, command: &Value) -> Value {
        self.request("workspace/executeCommand", command.clone())
    }

    /// Runs a command that takes only a document.
    pub fn command(&mut self, name: &str, uri: &str) -> Value {
        self.execute(&json!({ "command": format!("tsunagari.{name}"), "arguments": [{ "uri": uri }] }))
    }

    pub fn open_unawaited(&mut self, uri: &str, text: &str) {
        self.notify(
            "textDocument/didOpen",
            json!({ "textDocument": { "uri": uri, "languageId": "markdown", "version": 1, "text": text } }),
        );
    }

    pub fn open(&mut self, uri: &str, text: &str) -> Vec<Value> {
        self.open_unawaited(uri, text);
        self.diagnostics(uri, 1)
    }

    pub fn change(&mut self, uri: &str, version: usize, range: &Value, text: &str) {
        self.notify("textDocument/didChange", json!({ "textDocument": { "uri": uri, "version": version }, "contentChanges": [{ "range": range, "text": text }] }));
    }

    pub fn save(&mut self, uri: &str) {
        self.notify("textDocument/didSave", json!({ "textDocument": { "uri": uri } }));
    }

    pub fn close(&mut self, uri: &str) {
        self.notify("textDocument/didClose", json!({ "textDocument": { "uri": uri } }));
    }

    pub fn diagnostics(&mut self, uri: &str, version: usize) -> Vec<Value> {
        let mut message =
            self.wait(|message| message["params"]["uri"] == uri && message["params"]["version"] == version);
        serde_json::from_value(message["params"]["diagnostics"].take()).unwrap()
    }

    /// Everything that the server has sent and no test has waited for, once a round trip is done.
    pub fn drain(&mut self) -> Vec<Value> {
        self.about("codeLens", "untitled:none", json!({}));
        self.unread.drain(..).collect()
    }
}

impl Drop for Client {
    fn drop(&mut self) {
        if let Some(process) = &mut self.process {
            let _ = process.kill().and_then(|()| process.wait());
        }
    }
}
