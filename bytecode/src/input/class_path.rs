//! The JARs and folders that a JAR names in its `Class-Path`, and those that they name in turn.

use std::collections::HashSet;
use std::path::{Component, Path, PathBuf};
use std::sync::{Arc, OnceLock};

use percent_encoding::percent_decode_str;

use super::archive::Archive;
use super::files::{self, Kind};
use super::manifest::Manifest;
use super::root::Root;

/// Nothing is opened until a search gets past the JAR itself.
pub(super) struct ClassPath {
    /// The canonical path of the JAR.
    jar: PathBuf,
    urls: Vec<String>,
    roots: OnceLock<Vec<Root>>,
}

enum Target {
    Jar(PathBuf),
    Folder(PathBuf),
}

impl ClassPath {
    pub fn new(jar: PathBuf, urls: Vec<String>) -> Self {
        Self { jar, urls, roots: OnceLock::new() }
    }

    /// The roots in the order of the search: a JAR's own `Class-Path` comes right after it. As on HotSpot, what is
    /// missing or no archive is passed over.
    pub fn roots(&self) -> &[Root] {
        self.roots.get_or_init(|| {
            let (mut roots, mut seen) = (Vec::new(), HashSet::from([self.jar.clone()]));
            let mut pending: Vec<_> = targets(&self.jar, &self.urls).rev().collect();
            while let Some(target) = pending.pop() {
                let (Target::Jar(path) | Target::Folder(path)) = &target;
                let Some(identity) = path.canonicalize().ok().filter(|path| !seen.contains(path)) else { continue };
                roots.push(match &target {
                    Target::Folder(_) if identity.is_dir() => Root::folder(identity.clone()),
                    Target::Jar(_) if let Some((archive, manifest)) = open_jar(path) => {
                        pending.extend(targets(path, &manifest.class_path).rev());
                        Root::archive(&Arc::new(archive), manifest.is_multi_release, Some(identity.clone()))
                    }
                    Target::Folder(_) | Target::Jar(_) => continue,
                });
                seen.insert(identity);
            }
            roots
        })
    }
}

fn open_jar(path: &Path) -> Option<(Archive, Manifest)> {
    let (Kind::Archive, bytes) = files::read(path.is_file().then_some(path)?, Kind::of_named).ok()?? else {
        return None;
    };
    let archive = Archive::open(&path.to_string_lossy(), bytes).ok()?;
    let manifest = Manifest::of(&archive).ok()?.unwrap_or_default();
    Some((archive, manifest))
}

fn targets<'a>(jar: &'a Path, urls: &'a [String]) -> impl DoubleEndedIterator<Item = Target> + 'a {
    urls.iter().filter_map(|url| resolve(jar, url))
}

/// Where a URL in this JAR's manifest leads, if that is on this machine.
fn resolve(jar: &Path, url: &str) -> Option<Target> {
    let url = match url.split_once(':').filter(|(scheme, _)| !scheme.contains('/')) {
        Some((scheme, rest)) => scheme.eq_ignore_ascii_case("file").then_some(rest)?,
        None => url,
    };
    let url = match url.strip_prefix("//") {
        Some(rest) => Some(rest.strip_prefix("localhost").unwrap_or(rest)).filter(|path| path.starts_with('/'))?,
        None => url,
    };
    // In a URL, `..` takes back the name before it, even that of a link.
    let mut path = PathBuf::new();
    for component in jar.parent()?.join(&*percent_decode_str(url).decode_utf8().ok()?).components() {
        match component {
            Component::ParentDir => drop(path.pop()),
            other => path.push(other),
        }
    }
    let is_folder = matches!(url.rsplit('/').next(), Some("" | "." | ".."));
    Some(if is_folder { Target::Folder(path) } else { Target::Jar(path) })
}
