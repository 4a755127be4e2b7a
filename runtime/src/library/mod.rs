//! The core library, embedded in compiled form. Its sources are in `runtime/library`.

#[cfg(test)]
mod tests;

/// Class files by internal name, sorted.
static CLASSES: &[(&str, &[u8])] = include!(concat!(env!("OUT_DIR"), "/core_classes.rs"));

/// The class file of the core class with an internal name such as `java/lang/String`.
pub fn class_file(name: &str) -> Option<&'static [u8]> {
    CLASSES.binary_search_by_key(&name, |&(name, _)| name).ok().map(|index| CLASSES[index].1)
}
