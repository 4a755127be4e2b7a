//! What a module of the JDK declares in its `module-info.class`.

use noak::reader::cpool::{Class, Index, Package, Utf8};

/// A module of a JDK. Packages and classes are spelled with slashes.
#[derive(Debug)]
#[non_exhaustive]
pub struct Module {
    /// Its name, such as `java.sql`.
    pub name: String,
    /// The packages that it exports to everyone.
    pub exports: Vec<String>,
    /// Each service that it provides, with a class that provides it.
    pub provides: Vec<(String, String)>,
}

/// Walks the `Module` attribute, which is all 16-bit words. `noak` refuses a requirement that names no version.
pub(super) fn read(name: &str, bytes: &[u8]) -> Option<Module> {
    let file = noak::reader::Class::new(bytes).ok()?;
    let pool = file.pool();
    let text = |index: Index<Utf8>| Some(pool.get(index).ok()?.content.chars_lossy().collect::<String>());
    let package = |index| text(pool.get(Index::<Package>::new(index).ok()?).ok()?.name);
    let class = |index| text(pool.get(Index::<Class>::new(index).ok()?).ok()?.name);
    let attribute = file.attributes().iter().flatten().find(|it| text(it.name()).as_deref() == Some("Module"))?;
    let words: Vec<_> = attribute.content().as_chunks().0.iter().map(|&word| u16::from_be_bytes(word)).collect();

    let mut module = Module { name: name.to_owned(), exports: Vec::new(), provides: Vec::new() };
    // After its name, flags and version.
    let rest = &mut words.get(3..)?;
    let _requires = table(rest, 3)?;
    for _ in 0..*rest.split_off_first()? {
        let exported = rest.split_off(..2)?[0];
        if table(rest, 1)?.is_empty() {
            module.exports.push(package(exported)?);
        }
    }
    for _ in 0..*rest.split_off_first()? {
        let _opened = (rest.split_off(..2)?, table(rest, 1)?);
    }
    let _uses = table(rest, 1)?;
    for _ in 0..*rest.split_off_first()? {
        let service = class(*rest.split_off_first()?)?;
        for &provider in table(rest, 1)? {
            module.provides.push((service.clone(), class(provider)?));
        }
    }
    Some(module)
}

/// Takes a count, and that many rows of `width` words.
fn table<'a>(words: &mut &'a [u16], width: usize) -> Option<&'a [u16]> {
    let rows = usize::from(*words.split_off_first()?);
    words.split_off(..rows * width)
}
