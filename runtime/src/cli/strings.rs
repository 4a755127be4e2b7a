//! `dexlift strings`

use std::collections::HashSet;
use std::fs::{self, File};
use std::io::{self, BufWriter, Write};
use std::path::{Path, PathBuf};
use std::time::Duration;

use indicatif::{ProgressBar, ProgressStyle};

use super::arguments::Strings;
use super::call::json::Json;
use super::output::{Stdout, complain, note, printable};
use super::surroundings::report_gaps;
use super::{Failure, Result, status};
use crate::compiler::bytecode::{Class, smali};
use crate::compiler::report::one_line;
use crate::strings::{Search, Site, patch, recover};
use crate::{Influence, Vm};

const DEFAULT_TIMEOUT: Duration = Duration::from_secs(5);
/// The most bytes of a class's name that go into one file's or folder's name.
const LONGEST_NAME: usize = 200;

pub fn strings(arguments: &Strings) -> Result<u8> {
    let builder = arguments.execution.configure(arguments.inputs.builder()?.timeout(DEFAULT_TIMEOUT))?;
    // What a decryptor prints is no result, and would come twice for each site.
    let vm = builder.stdin(io::empty()).stdout(io::sink()).stderr(io::sink()).build()?;
    arguments.execution.with_stats(vm, |vm| {
        if let Some(folder) = &arguments.patch {
            refuse_taken_files(vm, folder)?;
        }
        let sites = search(vm, &arguments.methods)?;
        let mut out = BufWriter::new(Stdout);
        match arguments.json {
            true => sites.iter().try_for_each(|site| writeln!(out, "{}", as_json(site)))?,
            false => write_listing(&mut out, &sites)?,
        }
        out.flush()?;
        if !arguments.json {
            summarize(&sites, &arguments.methods);
        }
        arguments.patch.iter().try_for_each(|folder| write_patched(vm, &sites, folder))?;
        Ok(status::SUCCESS)
    })
}

fn search(vm: &mut Vm, patterns: &[String]) -> Result<Vec<Site>> {
    let style = ProgressStyle::with_template("Decrypting {wide_bar} {pos}/{len} sites, {eta} left");
    let progress = ProgressBar::new(0).with_style(style.expect("the template is valid"));
    progress.enable_steady_tick(Duration::from_millis(200));
    let outcome = recover(vm, &Search { methods: patterns.to_vec() }, |done, total| {
        progress.update(|state| {
            state.set_len(total as u64);
            state.set_pos(done as u64);
        });
    });
    progress.finish_and_clear();
    match outcome? {
        sites if sites.is_empty() && !patterns.is_empty() => {
            Err(Failure::new(format_args!("no call that gives a string matches `{}`", patterns.join("` or `"))))
        }
        sites => Ok(sites),
    }
}

fn is_gap(influence: &Influence) -> bool {
    matches!(influence, Influence::Gap(_))
}

fn as_json(site: &Site) -> Json {
    let mut members = vec![
        ("site", Json::text(&site.method)),
        ("offset", Json::word(site.offset)),
        ("source", Json::text(&site.source)),
        site.value
            .as_ref()
            .map_or_else(|reason| ("reason", Json::text(reason)), |it| ("value", Json::String(it.clone()))),
    ];
    let texts = |of_gaps| {
        site.influences.iter().filter(|it| is_gap(it) == of_gaps).map(|it| Json::text(&it.to_string())).collect()
    };
    let values = site.values.iter().cloned().map(Json::String).collect();
    let lists: [(_, Vec<_>); 3] = [("values", values), ("gaps", texts(true)), ("depends_on", texts(false))];
    members.extend(lists.into_iter().filter(|(_, list)| !list.is_empty()).map(|(key, list)| (key, Json::Array(list))));
    Json::Object(members.into_iter().map(|(key, value)| (key.to_owned(), value)).collect())
}

fn write_listing(out: &mut impl Write, sites: &[Site]) -> io::Result<()> {
    let quoted = |text: &Vec<u16>| printable(&Json::String(text.clone()).to_string());
    for sites in sites.chunk_by(|a, b| a.method == b.method) {
        writeln!(out, "{}", one_line(&sites[0].method))?;
        for site in sites {
            let outcome = site.value.as_ref().map_or_else(|reason| format!("unsolved: {}", one_line(reason)), quoted);
            let mut causes: Vec<_> =
                site.influences.iter().map(|it| if is_gap(it) { "a gap".to_owned() } else { it.to_string() }).collect();
            causes.sort();
            causes.dedup();
            let caveat =
                if causes.is_empty() { String::new() } else { format!(", depends on {}", causes.join(" and ")) };
            let source = site.source.split(['(', ':']).next().unwrap_or_default();
            writeln!(out, "{:6}  {outcome}  ({}{caveat})", site.offset, one_line(source))?;
            site.values.iter().try_for_each(|text| writeln!(out, "{:10}{}", "", quoted(text)))?;
        }
    }
    Ok(())
}

fn summarize(sites: &[Site], patterns: &[String]) {
    let mut seen = HashSet::new();
    let gaps = sites.iter().flat_map(|site| &site.influences).filter(|&it| is_gap(it) && seen.insert(it));
    report_gaps(&gaps.map(Influence::to_string).collect::<Vec<_>>());
    match sites.iter().filter(|site| site.value.is_ok()).count() {
        0 if patterns.is_empty() && sites.is_empty() => complain("found no decryptor; name one with --method"),
        solved => note(&format!("{solved} of {} sites solved", sites.len())),
    }
}

/// Gives each class a file of its own, also where names are too long, or differ only in case.
struct Files<'a> {
    folder: &'a Path,
    taken: HashSet<String>,
}

impl Files<'_> {
    fn path(&mut self, class: &Class) -> PathBuf {
        // No part of a class's name is empty or has a dot, so the path stays below the folder.
        let name = class.name.java_name().replace(char::is_control, "_");
        let parts: Vec<_> = name.split('.').map(|part| &part[..part.floor_char_boundary(LONGEST_NAME)]).collect();
        let (stem, mut suffix) = (parts.join("/"), String::new());
        for number in 2.. {
            if self.taken.insert(stem.to_lowercase() + &suffix) {
                break;
            }
            suffix = format!(".{number}");
        }
        self.folder.join(format!("{stem}{suffix}.smali"))
    }
}

/// Fails before any work is done, so that no half of a patch is left.
fn refuse_taken_files(vm: &Vm, folder: &Path) -> Result<()> {
    fs::create_dir_all(folder).map_err(|error| Failure::about(folder, error))?;
    let mut files = Files { folder, taken: HashSet::new() };
    match patch(vm, &[]).flatten().map(|class| files.path(&class)).find(|path| path.symlink_metadata().is_ok()) {
        Some(path) => Err(Failure::about(&path, "it exists, and --patch overwrites nothing")),
        None => Ok(()),
    }
}

fn write_patched(vm: &Vm, sites: &[Site], folder: &Path) -> Result<()> {
    let mut files = Files { folder, taken: HashSet::new() };
    for class in patch(vm, sites) {
        let Ok(class) = class.inspect_err(|error| complain(&format!("left out: {error}"))) else { continue };
        let path = files.path(&class);
        let written = fs::create_dir_all(path.parent().unwrap_or(folder))
            .and_then(|()| File::create_new(&path)?.write_all(smali::print_class(&class).as_bytes()));
        written.map_err(|error| Failure::about(&path, error))?;
    }
    note(&format!("wrote {} classes to {}", files.taken.len(), folder.display()));
    Ok(())
}
