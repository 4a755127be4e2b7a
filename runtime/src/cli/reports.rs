//! The reports on single methods, which `compile` and `run` both write.

use std::collections::HashMap;
use std::path::PathBuf;

use clap::{Args, ValueEnum};

use super::Result;
use super::arguments::{Emit, Inputs};
use crate::compiler::bytecode::MethodRef;
use crate::compiler::report::{
    Detail, MethodReport, Page, RemarkPrinter, Sources, Subject, c1visualizer_header, c1visualizer_method, one_line,
};

#[derive(Args)]
#[command(next_help_heading = "Reports")]
pub struct ReportOptions {
    /// What to print remarks on [default: allocation,call,load,store,loop]
    #[arg(long, value_name = "WHAT", value_delimiter = ',')]
    remarks: Vec<Topic>,
    /// Quote the .java and .kt files below DIR, besides those among the inputs
    #[arg(long, value_name = "DIR")]
    source_path: Vec<PathBuf>,
    /// The most methods on an HTML page, which keeps the hottest or the largest
    #[arg(long, value_name = "N", default_value_t = 1000, value_parser = clap::value_parser!(u32).range(1..))]
    max_methods: u32,
}

#[derive(Clone, Copy, PartialEq, Eq, ValueEnum)]
enum Topic {
    Allocation,
    Call,
    Load,
    Store,
    /// Whether each innermost loop is vectorized
    Loop,
    /// What was removed, as well as what stays
    Removed,
}

impl Topic {
    fn subject(self) -> Option<Subject> {
        match self {
            Self::Allocation => Some(Subject::Allocation),
            Self::Call => Some(Subject::Call),
            Self::Load => Some(Subject::Load),
            Self::Store => Some(Subject::Store),
            Self::Loop => Some(Subject::Loop),
            Self::Removed => None,
        }
    }
}

impl Emit {
    /// What the compiler must record for it.
    pub fn detail(self) -> Detail {
        let mut detail = Detail::default();
        match self {
            Self::Summary | Self::Json => {}
            Self::Ir => detail.ir = true,
            Self::Clif => detail.clif = true,
            Self::Asm => detail.asm = true,
            Self::Remarks | Self::RemarksJson => detail.remarks = true,
            Self::Cfg => detail.graphs = true,
            Self::Html => detail = Detail::for_page(),
        }
        detail
    }
}

enum Format {
    Listing,
    Remarks(RemarkPrinter),
    RemarksJson(RemarkPrinter),
    /// How often each title has been used.
    Cfg(HashMap<String, u32>),
    Page {
        page: Page,
        title: String,
        most_methods: usize,
        notice: String,
    },
}

/// Turns the reports of methods into one text, piece by piece.
pub struct Document(Format);

impl Document {
    pub fn new(emit: Emit, options: &ReportOptions, inputs: &Inputs) -> Result<Self> {
        let sources = || -> Result<Sources> {
            let mut sources = Sources::default();
            for path in &options.source_path {
                path.metadata().map_err(|error| super::Failure::about(path, error))?;
            }
            inputs.paths.iter().chain(&options.source_path).try_for_each(|path| sources.add_path(path))?;
            Ok(sources)
        };
        let printer = || -> Result<RemarkPrinter> {
            let mut printer = RemarkPrinter::new(sources()?);
            let subjects: Vec<_> = options.remarks.iter().filter_map(|topic| topic.subject()).collect();
            printer.subjects.retain(|subject| subjects.is_empty() || subjects.contains(subject));
            printer.shows_removed = options.remarks.contains(&Topic::Removed);
            Ok(printer)
        };
        Ok(Self(match emit {
            Emit::Summary | Emit::Json | Emit::Ir | Emit::Clif | Emit::Asm => Format::Listing,
            Emit::Remarks => Format::Remarks(printer()?),
            Emit::RemarksJson => Format::RemarksJson(printer()?),
            Emit::Cfg => Format::Cfg(HashMap::new()),
            Emit::Html => Format::Page {
                page: Page::new(sources()?),
                title: inputs.paths[0].file_name().unwrap_or_default().to_string_lossy().into_owned(),
                most_methods: options.max_methods as usize,
                notice: String::new(),
            },
        }))
    }

    /// Drops the methods that a page has no room for, and says so. `order` says which come first.
    pub fn choose<T>(&mut self, methods: &mut Vec<T>, order: &str) {
        if let Format::Page { most_methods, notice, .. } = &mut self.0
            && methods.len() > *most_methods
        {
            let total = methods.len();
            *notice = format!("The {order} {most_methods} of {total} methods. Choose with --method or --max-methods.");
            super::output::note(notice);
            methods.truncate(*most_methods);
        }
    }

    /// What comes before the first method.
    pub fn start(&self) -> String {
        if let Format::Cfg(_) = self.0 { c1visualizer_header() } else { String::new() }
    }

    /// The text for a method, which may be empty. `note` goes with its name.
    pub fn add(&mut self, report: &MethodReport, note: &str) -> String {
        let separator = if note.is_empty() { "" } else { ": " };
        let heading = format!("; {}{separator}{}\n", report.title(), one_line(note));
        match &mut self.0 {
            Format::Listing => {
                let listing = [&report.ir, &report.clif, &report.asm].into_iter().flatten().next();
                format!("{heading}{}\n", listing.map_or("", String::as_str))
            }
            Format::Remarks(printer) => match printer.text(report) {
                text if text.is_empty() => text,
                text => format!("{heading}\n{text}"),
            },
            Format::RemarksJson(printer) => printer.json(report) + "\n",
            Format::Cfg(uses) => match uses.entry(report.title()).and_modify(|count| *count += 1).or_insert(1) {
                1 => c1visualizer_method(&report.title(), report),
                count => c1visualizer_method(&format!("{} #{count}", report.title()), report),
            },
            Format::Page { page, .. } => {
                page.add(report, note);
                String::new()
            }
        }
    }

    /// Notes a method that a run could not compile.
    pub fn add_failure(&mut self, method: &MethodRef, reason: &str) {
        if let Format::Page { page, .. } = &mut self.0 {
            page.add_failure(method, reason);
        }
    }

    /// What comes after the last method.
    pub fn finish(self) -> String {
        match self.0 {
            Format::Page { page, title, notice, .. } => page.finish(&title, &notice),
            _ => String::new(),
        }
    }
}
