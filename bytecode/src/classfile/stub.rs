//! Writes a class's declarations as a class file with no code, for a compiler to compile against.

use std::collections::HashMap;

use crate::model::{AccessFlags, Class, Type};

/// Java 8, whose interfaces may have static and default methods.
const VERSION: u16 = 52;

#[derive(Default)]
struct Pool {
    bytes: Vec<u8>,
    /// By an entry's bytes.
    indexes: HashMap<Vec<u8>, u16>,
}

impl Pool {
    fn add(&mut self, entry: Vec<u8>) -> Option<u16> {
        let next = u16::try_from(self.indexes.len() + 2).ok()? - 1;
        Some(*self.indexes.entry(entry).or_insert_with_key(|entry| {
            self.bytes.extend(entry);
            next
        }))
    }

    fn text(&mut self, text: &str) -> Option<u16> {
        let encoded = noak::MString::from(text);
        let length = u16::try_from(encoded.as_bytes().len()).ok()?;
        self.add([&[1][..], &length.to_be_bytes(), encoded.as_bytes()].concat())
    }

    fn class(&mut self, class: &Type) -> Option<u16> {
        let name = self.text(class.descriptor().strip_prefix('L')?.strip_suffix(';')?)?;
        self.add([&[7][..], &name.to_be_bytes()].concat())
    }
}

/// A class file that declares what `class` does. Nested classes are top-level ones with `$` in their names, and there are
/// no generic types. `None` if it is too large for a class file.
pub fn stub(class: &Class) -> Option<Vec<u8>> {
    let (mut pool, mut words) = (Pool::default(), Vec::new());
    // javac passes over what is marked as synthetic, and an obfuscator may mark everything.
    let flags = |flags: AccessFlags| (flags - AccessFlags::SYNTHETIC).bits() as u16;
    let superclass = class.superclass.as_ref().map_or(Some(0), |name| pool.class(name))?;
    words.extend([flags(class.flags), pool.class(&class.name)?, superclass, class.interfaces.len().try_into().ok()?]);
    for interface in &class.interfaces {
        words.push(pool.class(interface)?);
    }
    let fields = class.fields.iter().map(|field| (field.flags, &field.name, field.ty.to_string()));
    let methods = class.methods.iter().map(|method| (method.flags, &method.name, method.proto.to_string()));
    for members in [fields.collect::<Vec<_>>(), methods.collect()] {
        words.push(members.len().try_into().ok()?);
        for (own_flags, name, descriptor) in members {
            words.extend([flags(own_flags), pool.text(name)?, pool.text(&descriptor)?, 0]);
        }
    }
    let head = [0xcafe, 0xbabe, 0, VERSION, pool.indexes.len() as u16 + 1].map(u16::to_be_bytes);
    let body = words.into_iter().chain([0]).flat_map(u16::to_be_bytes);
    Some(head.into_iter().flatten().chain(pool.bytes).chain(body).collect())
}
