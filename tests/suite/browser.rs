//! Drives headless Chromium through its debugging protocol, on a pair of pipes.

use std::io::{BufRead, BufReader, Write};
use std::path::Path;
use std::process::{Child, ChildStdout, Command, Stdio};

use serde_json::{Value, json};
use tempfile::TempDir;

use crate::support::{Outcome, Problem, outside_program};

pub struct Browser {
    child: Child,
    replies: BufReader<ChildStdout>,
    session: Option<Value>,
    serial: u64,
    events: Vec<Value>,
    _profile: TempDir,
}

impl Browser {
    /// Returns once the page has loaded.
    pub fn open(page: &Path) -> Outcome<Self> {
        let (chromium, profile) = (outside_program("chromium")?, tempfile::tempdir()?);
        // Chromium reads the protocol from descriptor 3, and answers on 4. `timeout` ends one that hangs.
        let mut command = Command::new("sh");
        command.args(["-c", "exec timeout 600 \"$@\" 3<&0 4>&1 >&2", "sh"]).arg(chromium.get_program());
        command.args([
            "--headless",
            "--remote-debugging-pipe",
            "--no-sandbox",
            "--disable-gpu",
            "--window-size=1500,900",
        ]);
        command.args(["--disable-background-networking", "--no-proxy-server", "--host-resolver-rules=MAP * ~NOTFOUND"]);
        command.arg(format!("--user-data-dir={}", profile.path().display()));
        let mut child = command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::null()).spawn()?;
        let replies = BufReader::new(child.stdout.take().expect("it is piped"));
        let mut browser = Self { child, replies, session: None, serial: 0, events: Vec::new(), _profile: profile };
        let target = browser.ask("Target.createTarget", json!({ "url": "about:blank" }))?;
        let attached =
            browser.ask("Target.attachToTarget", json!({ "targetId": target["targetId"], "flatten": true }))?;
        browser.session = Some(attached["sessionId"].clone());
        for domain in ["Runtime", "Log", "Network", "Page"] {
            browser.ask(&format!("{domain}.enable"), json!({}))?;
        }
        browser.ask("Page.navigate", json!({ "url": format!("file://{}", page.display()) }))?;
        browser.evaluate(
            "document.readyState == 'complete' || new Promise(done => addEventListener('load', () => done()))",
        )?;
        Ok(browser)
    }

    fn ask(&mut self, method: &str, parameters: Value) -> Outcome<Value> {
        self.serial += 1;
        let mut request = json!({ "id": self.serial, "method": method, "params": parameters });
        if let Some(session) = &self.session {
            request["sessionId"] = session.clone();
        }
        self.child.stdin.as_mut().expect("it is piped").write_all(format!("{request}\0").as_bytes())?;
        loop {
            let mut bytes = Vec::new();
            self.replies.read_until(0, &mut bytes)?;
            let mut message: Value = serde_json::from_slice(bytes.strip_suffix(&[0]).unwrap_or_default())?;
            if message["id"] != self.serial {
                self.events.push(message);
            } else if message["error"].is_null() && message["result"]["exceptionDetails"].is_null() {
                return Ok(message["result"].take());
            } else {
                return Err(Problem::Failed(format!("{request} gave {message}")));
            }
        }
    }

    pub fn evaluate(&mut self, expression: &str) -> Outcome<Value> {
        let parameters = json!({ "expression": expression, "returnByValue": true, "awaitPromise": true });
        Ok(self.ask("Runtime.evaluate", parameters)?["result"]["value"].take())
    }

    /// The text of each element that matches.
    pub fn texts(&mut self, selector: &str) -> Outcome<Vec<String>> {
        let expression = format!("[...document.querySelectorAll({})].map(found => found.textContent)", json!(selector));
        Ok(serde_json::from_value(self.evaluate(&expression)?)?)
    }

    /// Clicks with the mouse on the first element that matches.
    pub fn click(&mut self, selector: &str) -> Outcome {
        let point = self.evaluate(&format!(
            "{{ const found = document.querySelector({}); found.scrollIntoView({{ block: 'center' }});
                const box = found.getClientRects()[0]; [box.x + box.width / 2, box.y + box.height / 2] }}",
            json!(selector)
        ))?;
        for kind in ["mousePressed", "mouseReleased"] {
            let event = json!({ "type": kind, "x": point[0], "y": point[1], "button": "left", "clickCount": 1 });
            self.ask("Input.dispatchMouseEvent", event)?;
        }
        Ok(())
    }

    pub fn press(&mut self, key: &str) -> Outcome {
        self.ask("Input.dispatchKeyEvent", json!({ "type": "keyDown", "key": key })).map(drop)
    }

    pub fn write(&mut self, text: &str) -> Outcome {
        self.ask("Input.insertText", json!({ "text": text })).map(drop)
    }

    /// Each request besides the one for the page, and all that has reached the console or opened a dialog.
    pub fn incidents(&mut self) -> Outcome<Vec<&Value>> {
        self.evaluate("new Promise(done => requestAnimationFrame(() => done()))")?;
        let mut requests = self.events.iter().filter(|event| event["method"] == "Network.requestWillBeSent");
        requests.next().ok_or(Problem::Failed("the request for the page was not seen".into()))?;
        let noise =
            ["Log.entryAdded", "Runtime.consoleAPICalled", "Runtime.exceptionThrown", "Page.javascriptDialogOpening"];
        let noise = self.events.iter().filter(|event| noise.iter().any(|method| event["method"] == *method));
        Ok(requests.chain(noise).collect())
    }
}

impl Drop for Browser {
    fn drop(&mut self) {
        // It ends when its pipe is closed.
        self.child.stdin = None;
        self.child.wait().ok();
    }
}
