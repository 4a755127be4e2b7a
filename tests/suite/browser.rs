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
        command.args(["--headless", "--remote-debugging-pipe", "--no-sandbox", "--disable-gpu"]);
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
        let screen = json!({ "width": 1280, "height": 720, "deviceScaleFactor": 1, "mobile": false });
        browser.ask("Emulation.setDeviceMetricsOverride", screen)?;
        browser.load(&format!("file://{}", page.display()))?;
        Ok(browser)
    }

    /// Loads an address afresh, as one who is sent a link does.
    pub fn load(&mut self, address: &str) -> Outcome {
        for url in ["about:blank", address] {
            self.ask("Page.navigate", json!({ "url": url }))?;
            self.evaluate(
                "document.readyState == 'complete' || new Promise(done => addEventListener('load', () => done()))",
            )?;
        }
        self.settle()
    }

    /// Waits until the page has done what it was asked to, and has drawn that.
    fn settle(&mut self) -> Outcome {
        let frame = "await new Promise(requestAnimationFrame)";
        loop {
            let is_busy =
                self.evaluate(&format!("(async () => {{ {frame}; {frame}; return document.body.ariaBusy }})()"))?;
            match self.events.iter().find(|event| event["method"] == "Runtime.exceptionThrown") {
                Some(exception) => return Err(Problem::Failed(exception.to_string())),
                None if is_busy.is_null() => return Ok(()),
                None => {}
            }
        }
    }

    pub fn address(&mut self) -> Outcome<String> {
        Ok(serde_json::from_value(self.evaluate("location.href")?)?)
    }

    /// Goes back within the page.
    pub fn back(&mut self) -> Outcome {
        self.evaluate("new Promise(done => { addEventListener('popstate', () => done()); history.back() })")?;
        self.settle()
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

    /// The text of the first element that matches.
    pub fn text(&mut self, selector: &str) -> Outcome<String> {
        self.texts(selector)?.into_iter().next().ok_or_else(|| Problem::Failed(format!("nothing matches {selector}")))
    }

    pub fn width(&mut self, selector: &str) -> Outcome<f64> {
        let expression = format!("document.querySelector({}).getBoundingClientRect().width", json!(selector));
        Ok(serde_json::from_value(self.evaluate(&expression)?)?)
    }

    /// Whether all of the first element that matches lies within its pane.
    pub fn is_in_sight(&mut self, selector: &str) -> Outcome<bool> {
        let is_inside = self.evaluate(&format!(
            "{{ const found = document.querySelector({});
                const [box, pane] = [found, found.closest('.pane')].map(it => it.getBoundingClientRect());
                box.height > 0 && box.top >= pane.top && box.bottom <= pane.bottom
                    && box.left >= pane.left && box.right <= pane.right }}",
            json!(selector)
        ))?;
        Ok(is_inside == true)
    }

    /// Clicks with the mouse on the first element that matches.
    pub fn click(&mut self, selector: &str) -> Outcome {
        self.drag(selector, 0.0)
    }

    /// Drags the first element that matches to the right.
    pub fn drag(&mut self, selector: &str, distance: f64) -> Outcome {
        let found = format!("document.querySelector({})", json!(selector));
        self.evaluate(&format!("{found}.scrollIntoView({{ block: 'nearest', inline: 'nearest' }})"))?;
        self.settle()?;
        let middle =
            format!("{{ const box = {found}.getClientRects()[0]; [box.x + box.width / 2, box.y + box.height / 2] }}");
        let [x, y]: [f64; 2] = serde_json::from_value(self.evaluate(&middle)?)?;
        for (kind, x) in [("mousePressed", x), ("mouseMoved", x + distance), ("mouseReleased", x + distance)] {
            let event = json!({ "type": kind, "x": x, "y": y, "button": "left", "clickCount": 1 });
            self.ask("Input.dispatchMouseEvent", event)?;
        }
        self.settle()
    }

    /// Presses keys whose names are parted by spaces.
    pub fn press(&mut self, keys: &str) -> Outcome {
        for key in keys.split(' ') {
            // The browser itself acts only on a key that has its code.
            let code = [("Tab", 9), ("Escape", 27)].iter().find(|&&(name, _)| name == key).map_or(0, |&(_, code)| code);
            for kind in ["keyDown", "keyUp"] {
                self.ask("Input.dispatchKeyEvent", json!({ "type": kind, "key": key, "windowsVirtualKeyCode": code }))?;
            }
            self.settle()?;
        }
        Ok(())
    }

    pub fn write(&mut self, text: &str) -> Outcome {
        self.ask("Input.insertText", json!({ "text": text })).map(drop)
    }

    /// Each request for something outside the page, and all that has reached the console or opened a dialog.
    pub fn incidents(&mut self) -> Outcome<Vec<&Value>> {
        self.settle()?;
        fn url(request: &Value) -> &str {
            request["params"]["request"]["url"].as_str().unwrap_or_default()
        }
        let mut requests = self.events.iter().filter(|event| event["method"] == "Network.requestWillBeSent");
        let page = requests.next().ok_or(Problem::Failed("the request for the page was not seen".into()))?;
        let requests = requests.filter(|request| url(request) != url(page) && !url(request).starts_with("data:"));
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
