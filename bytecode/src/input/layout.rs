//! Which files of a folder or an archive are code, and in what order they count. It goes by their paths alone.
//!
//! An app may lie in any folder of the input, packed or not, and a file that is known to mark one tells where:
//!
//! | Mark | Code |
//! | --- | --- |
//! | `AndroidManifest.xml` and `classes.dex` | `classes.dex`, `classes2.dex` and on, up to the first gap |
//! | `apktool.yml`, or `AndroidManifest.xml` and `smali/` | `smali/`, `smali_classes2/` and on, and DEX files that were not decoded |
//! | `BundleConfig.pb` | Each module's `dex/classes.dex` and on, the module `base` first |
//! | `toc.pb` and `splits/` | The split APKs; bundletool's other APKs repeat them |
//!
//! All else in an app is data. Outside an app any file may be code.

use std::cmp::Ordering;
use std::collections::{BTreeMap, HashSet};
use std::ops::Bound;

use super::files::{dex_number, has_extension};

pub(super) const ANDROID_MANIFEST: &str = "AndroidManifest.xml";
const FIRST_DEX: &str = "classes.dex";
/// It describes a module, not a class.
pub(super) const MODULE_INFO: &str = "module-info.class";

/// What a folder is known to be. Where it has several marks, the earliest of these holds.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Role {
    /// It has no code, as the `assets` beside a `classes.dex`.
    Data,
    Bundle,
    ApkSet,
    Apktool,
    Apk,
}

pub(super) struct Layout<'a> {
    /// The paths of all files, sorted.
    paths: &'a [&'a str],
    /// By the folder's path, with its final slash. None lies inside another.
    roles: BTreeMap<String, Role>,
    /// The DEX files that Android reaches by counting up from a `classes.dex`.
    counted_dex: HashSet<String>,
}

impl<'a> Layout<'a> {
    /// `paths` are sorted. `is_archive` makes a `classes.dex` at the top mark an APK whatever else is there, as for ART.
    pub fn new(paths: &'a [&'a str], is_archive: bool) -> Self {
        let mut layout = Self { paths, roles: BTreeMap::new(), counted_dex: HashSet::new() };
        for path in paths {
            layout.note_mark(path);
        }
        if layout.has_folder("smali/") {
            layout.note_data("", &["assets/", "build/", "dist/", "original/", "res/", "smali_assets/", "unknown/"]);
        }
        if is_archive && layout.has("", FIRST_DEX) {
            layout.roles.insert(String::new(), Role::Apk);
        }
        let mut outer: Option<String> = None;
        layout.roles.retain(|folder, _| {
            let is_inside = outer.as_ref().is_some_and(|outer| folder.starts_with(outer));
            if !is_inside {
                outer = Some(folder.clone());
            }
            !is_inside
        });
        layout
    }

    /// Whether the whole input is one app.
    pub fn is_app(&self) -> bool {
        self.roles.contains_key("")
    }

    /// Whether the file at `path` is code, if it is of a kind that can be.
    pub fn allows_code(&self, path: &str) -> bool {
        let before = self.roles.range::<str, _>((Bound::Unbounded, Bound::Included(path))).next_back();
        let Some((folder, role)) = before.filter(|(folder, _)| path.starts_with(*folder)) else {
            return self.allows_loose_code(path);
        };
        let below = &path[folder.len()..];
        match (role, below.split_once('/')) {
            (Role::Apk, None) => self.counted_dex.contains(path),
            (Role::Apktool, None) => dex_number(below).is_some(),
            (Role::Apktool, Some((top, _))) => smali_number(top).is_some() && has_extension(path, &["smali"]),
            (Role::Bundle, Some((_, in_module))) => {
                in_module.strip_prefix("dex/").and_then(dex_number).is_some() && self.counted_dex.contains(path)
            }
            (Role::ApkSet, Some((top, _))) => top == "splits",
            (Role::Data, _) | (Role::Apk, Some(_)) | (Role::Bundle | Role::ApkSet, None) => false,
        }
    }

    /// The folders below the top whose files are at the top of an APK once the app is built.
    pub fn resource_folders(&self) -> Vec<String> {
        let mut folders = Vec::new();
        for (folder, role) in &self.roles {
            match role {
                Role::Apk => folders.push(folder.to_owned()),
                Role::Apktool => folders.extend(["", "unknown/", "original/"].map(|name| format!("{folder}{name}"))),
                Role::ApkSet | Role::Data => {}
                Role::Bundle => {
                    let tops = self.below(folder).filter_map(|path| path[folder.len()..].split_once('/'));
                    let mut modules: Vec<_> = tops.map(|(module, _)| module).collect();
                    modules.dedup();
                    modules.sort_by_key(|&module| module != "base");
                    let parts = |module| ["root/", ""].map(|part| format!("{folder}{module}/{part}"));
                    folders.extend(modules.into_iter().flat_map(parts));
                }
            }
        }
        folders.retain(|folder| !folder.is_empty() && self.has_folder(folder));
        folders
    }

    fn allows_loose_code(&self, path: &str) -> bool {
        let (folder, name) = split_name(path);
        let is_metadata = path.split('/').any(|part| matches!(part, "META-INF" | "__MACOSX" | MODULE_INFO));
        // An APK with no `classes.dex` has no code, whatever other DEX files it has.
        let is_stray_dex = has_extension(name, &["dex"]) && self.has(folder, ANDROID_MANIFEST);
        // An OBB is an archive with a game's data.
        !is_metadata && !is_stray_dex && !has_extension(name, &["obb"])
    }

    fn note_mark(&mut self, path: &str) {
        let (folder, name) = split_name(path);
        match name {
            "BundleConfig.pb" => self.note(folder, Role::Bundle),
            "toc.pb" if self.has_folder(&format!("{folder}splits/")) => self.note(folder, Role::ApkSet),
            "apktool.yml" => self.note(folder, Role::Apktool),
            ANDROID_MANIFEST if self.has_folder(&format!("{folder}smali/")) => self.note(folder, Role::Apktool),
            ANDROID_MANIFEST => self.note_data(folder, &["assets/", "res/"]),
            FIRST_DEX => {
                let later = (2..).map(|number| format!("{folder}classes{number}.dex"));
                let later = later.take_while(|path| self.paths.binary_search(&path.as_str()).is_ok());
                self.counted_dex.extend(later.chain([path.to_owned()]));
                self.note_data(folder, &["assets/", "res/"]);
                if self.has(folder, ANDROID_MANIFEST) {
                    self.note(folder, Role::Apk);
                } else if folder == "base/dex/" {
                    self.note("", Role::Bundle);
                }
            }
            _ => {}
        }
    }

    fn note(&mut self, folder: &str, role: Role) {
        self.roles.entry(folder.to_owned()).and_modify(|other| *other = role.min(*other)).or_insert(role);
    }

    fn note_data(&mut self, folder: &str, names: &[&str]) {
        names.iter().for_each(|name| self.note(&format!("{folder}{name}"), Role::Data));
    }

    fn has(&self, folder: &str, name: &str) -> bool {
        self.paths.binary_search(&format!("{folder}{name}").as_str()).is_ok()
    }

    fn has_folder(&self, folder: &str) -> bool {
        self.below(folder).next().is_some()
    }

    fn below(&self, folder: &str) -> impl Iterator<Item = &'a str> {
        let start = self.paths.partition_point(|path| *path < folder);
        self.paths[start..].iter().copied().take_while(move |path| path.starts_with(folder))
    }
}

/// Puts files in the order in which they count: by name, with the files of a folder before its folders. Numbered DEX
/// files and smali folders go by their numbers, and the base of an app goes before its splits. `assets` goes last, so
/// that a plugin there replaces no class.
///
/// `package` is the name of the app, if it is known. An XAPK names its base APK so.
pub(super) fn sort<T>(files: &mut [T], path_of: impl Fn(&T) -> &str, package: Option<&str>) {
    // The base takes the place of the first APK in its folder.
    let mut first_apks = BTreeMap::new();
    for (folder, name) in files.iter().map(|file| split_name(path_of(file))).filter(|file| is_apk(file.1)) {
        first_apks.entry(folder.to_owned()).or_insert_with(|| name.to_owned());
    }
    files.sort_by_cached_key(|file| {
        let (folder, name) = split_name(path_of(file));
        let folders = folder.split_terminator('/').map(|name| match smali_number(name) {
            Some(number) => (Ordering::Equal, "smali".to_owned(), number),
            None if name == "base" => (Ordering::Less, String::new(), 0),
            None if name == "assets" => (Ordering::Greater, String::new(), 0),
            None => (Ordering::Equal, name.to_owned(), 0),
        });
        let place = match dex_number(name) {
            Some(number) => (FIRST_DEX.to_owned(), number),
            None if is_base_apk(name, package) => (first_apks[folder].clone(), 0),
            None => (name.to_owned(), 1),
        };
        (folders.collect::<Vec<_>>(), place)
    });
}

fn is_apk(name: &str) -> bool {
    has_extension(name, &["apk"])
}

/// Devices and APKMirror call it `base.apk`, and bundletool `base-master.apk`.
fn is_base_apk(name: &str, package: Option<&str>) -> bool {
    let is_base =
        |stem: &str| ["base", "base-master"].into_iter().chain(package).any(|base| base.eq_ignore_ascii_case(stem));
    is_apk(name) && name.rsplit_once('.').is_some_and(|(stem, _)| is_base(stem))
}

/// The number of the DEX file that apktool decoded into a folder of this name.
fn smali_number(name: &str) -> Option<u32> {
    if name == "smali" { Some(1) } else { dex_number(&format!("{}.dex", name.strip_prefix("smali_")?)) }
}

/// Splits a path after its last slash.
fn split_name(path: &str) -> (&str, &str) {
    path.split_at(path.rfind('/').map_or(0, |slash| slash + 1))
}
