//! The viewer: one HTML file that holds its styles, its script and its data.
//!
//! Text from the input reaches the page only as data, and the script makes only text nodes of it.
//! `viewer/data.js` describes that data.

mod method;
mod ranking;

use base64::prelude::{BASE64_STANDARD, Engine};
use serde_json::{Map, Value as Json, json};

use self::ranking::Ranking;
use super::place::class_name;
use super::runs::Runs;
use super::{MethodReport, Sources};
use crate::bytecode::MethodRef;
use crate::bytecode::text::one_line;

macro_rules! viewer_files {
    ($($name:literal),*) => { &[$(($name, include_str!(concat!("../viewer/", $name)))),*] };
}

const TEMPLATE: &str = include_str!("../viewer/page.html");
const STYLES: &[(&str, &str)] = viewer_files!["theme.css", "frame.css", "code.css", "remarks.css", "graph.css"];
const MODULES: &[(&str, &str)] = viewer_files![
    "address.js",
    "assembly.js",
    "attribution.js",
    "bytecode.js",
    "data.js",
    "dom.js",
    "fate.js",
    "graph.js",
    "ir.js",
    "keys.js",
    "layout.js",
    "list.js",
    "main.js",
    "model.js",
    "names.js",
    "remarks.js",
    "screen.js",
    "selection.js",
    "splitters.js",
    "summary.js",
    "text.js",
    "value.js",
    "zoom.js"
];
/// Of deflate's levels, from 0 to 10.
const COMPRESSION: u8 = 4;

/// A page that explores some compiled methods, and works offline.
pub struct Page {
    sources: Sources,
    index: Vec<Json>,
    /// One element for each method, which is unpacked when the method is opened.
    data: String,
    /// Only for code that has counted its run.
    ranking: Option<Ranking>,
    failures: Vec<Json>,
}

impl Page {
    /// It shows the lines that it finds in `sources` beside the bytecode.
    pub fn new(sources: Sources) -> Self {
        Self { sources, index: Vec::new(), data: String::new(), ranking: None, failures: Vec::new() }
    }

    /// Adds a method that was compiled with [`Detail::for_page`](super::Detail::for_page). `note` stands below its name.
    ///
    /// If its code has run under [`Detail::work`](super::Detail::work), the page opens on what ran most often.
    pub fn add(&mut self, report: &MethodReport, note: &str) {
        let (number, runs) = (self.index.len(), Runs::of(report));
        if let Some(runs) = &runs {
            self.ranking.get_or_insert_default().add(number, report, runs);
        }
        self.data += &data_element(&format!("method-{number}"), &method::json(report, runs.as_ref(), &self.sources));
        let loop_entry = report.loop_entry.as_ref().map(one_line);
        self.index.push(json!({ "name": name(&report.method), "loop": loop_entry, "note": one_line(note) }));
    }

    /// Adds a method that the compiler gave up on to the summary of a run.
    pub fn add_failure(&mut self, method: &MethodRef, reason: &str) {
        self.ranking.get_or_insert_default();
        self.failures.push(json!({ "name": name(method), "reason": one_line(reason) }));
    }

    /// The whole file. `notice` stands above the list of methods.
    pub fn finish(self, title: &str, notice: &str) -> String {
        let index = json!({
            "title": one_line(title),
            "notice": one_line(notice),
            "methods": self.index,
            "ranking": self.ranking.map(|ranking| ranking.json(&self.sources)),
            "failures": self.failures,
        });
        let styles: String = STYLES.iter().map(|&(_, text)| text).collect();
        let head = format!("<style>\n{styles}</style>\n<script type=\"importmap\">{}</script>", import_map());
        let data = data_element("index", &index) + &self.data;
        TEMPLATE.replacen("<!-- styles and modules -->", &head, 1).replacen("<!-- data -->", &data, 1)
    }
}

/// Lets the modules import each other, as `viewer/NAME`, without being files.
fn import_map() -> Json {
    let entry = |&(name, text): &(&str, &str)| {
        let text = format!("{text}//# sourceURL=viewer/{name}");
        (format!("viewer/{name}"), json!(format!("data:text/javascript;base64,{}", BASE64_STANDARD.encode(text))))
    };
    json!({ "imports": MODULES.iter().map(entry).collect::<Map<_, _>>() })
}

fn data_element(id: &str, json: &Json) -> String {
    let packed = miniz_oxide::deflate::compress_to_vec_zlib(json.to_string().as_bytes(), COMPRESSION);
    format!("<script type=\"text/plain\" id=\"{id}\">{}</script>\n", BASE64_STANDARD.encode(packed))
}

/// The parts from which the script makes a name that is just long enough to differ from the others.
fn name(method: &MethodRef) -> Json {
    json!({
        "class": one_line(class_name(&method.class)),
        "qualifiedClass": one_line(method.class.java_name()),
        "member": one_line(&method.name),
        "parameters": method.proto.params.iter().map(class_name).map(one_line).collect::<Json>(),
        "result": one_line(class_name(&method.proto.result)),
        "descriptor": one_line(method),
    })
}
