//! What a module of the JDK declares in its `module-info.class`.

use noak::error::DecodeError;
use noak::reader::attributes::Module as Attribute;
use noak::reader::cpool::{Index, Utf8};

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

pub(super) fn read(name: &str, bytes: &[u8]) -> Result<Module, DecodeError> {
    let file = noak::reader::Class::new(bytes)?;
    let pool = file.pool();
    let text = |index: Index<Utf8>| Ok::<String, DecodeError>(pool.get(index)?.content.chars_lossy().collect());
    let mut module = Module { name: name.to_owned(), exports: Vec::new(), provides: Vec::new() };
    let Some(declared) = file.attributes().find_attribute::<Attribute>(pool)? else { return Ok(module) };
    for export in declared.exports() {
        let export = export?;
        if export.exports_to().iter().next().is_none() {
            module.exports.push(text(pool.get(export.index())?.name)?);
        }
    }
    for provided in declared.provides() {
        let provided = provided?;
        for provider in provided.provides_with() {
            module.provides.push((text(pool.get(provided.index())?.name)?, text(pool.get(provider?)?.name)?));
        }
    }
    Ok(module)
}
