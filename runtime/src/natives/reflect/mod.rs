//! The natives behind reflection. The Java side checks access and types; these trust it.

pub(super) mod annotations;
pub(super) mod classes;
pub(super) mod defining;
pub(super) mod members;
pub(super) mod namespaces;

use crate::classes::{Class, Known};
use crate::exec::{Result, Thread};
use crate::memory::Ref;

/// An array of interned strings and nulls.
pub(super) fn strings(t: &mut Thread, texts: &[Option<String>]) -> Result<Ref> {
    t.new_object_array(Known::StringArray, texts, |t, text| {
        text.as_ref().map_or(Ok(Ref::NULL), |text| interned(t, text))
    })
}

fn interned(t: &mut Thread, text: &str) -> Result<Ref> {
    let string = t.new_string(text)?;
    t.intern(string)
}

fn mirror_or_null<'vm>(t: &mut Thread<'vm>, class: Option<&'vm Class>) -> Result<Ref> {
    class.map_or(Ok(Ref::NULL), |class| t.mirror(class))
}
