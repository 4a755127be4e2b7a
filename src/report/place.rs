//! Places in the program, and the short names by which people know its parts.

use std::fmt;
use std::sync::Arc;

use serde_json::json;

use crate::bytecode::{FieldRef, MethodRef, Name, Pc, Type};
use crate::contract::host::{Host, MethodId};
use crate::ir::{Graph, Pos};

/// An instruction of the program. It is shown as `Cart.java:41`, or as `Cart.add+0x1c` without debug information.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub struct Place {
    /// The method that holds it.
    pub method: Arc<MethodRef>,
    /// Its index in that method.
    pub pc: Pc,
    /// Its offset in the input: code units in DEX and smali, bytes in a class file.
    pub offset: u32,
    /// Its smali or source file, and its line there.
    pub line: Option<(Name, u32)>,
    /// The call through which it was inlined.
    pub caller: Option<Arc<Place>>,
}

impl Place {
    /// Describes an instruction that is not inlined.
    pub fn new(host: &dyn Host, method: MethodId, pc: Pc) -> Self {
        let (info, code) = (host.method(method), host.code(method).unwrap_or_default());
        let line = code.smali_lines.get(pc as usize).copied().or_else(|| code.line_at(pc));
        Self {
            method: info.reference.clone(),
            pc,
            offset: code.offsets.get(pc as usize).copied().unwrap_or(pc),
            line: host.source_file(info.holder).zip(line),
            caller: None,
        }
    }

    /// This place, then the calls through which it was inlined.
    pub fn chain(&self) -> impl Iterator<Item = &Self> {
        std::iter::successors(Some(self), |place| place.caller.as_deref())
    }

    /// Its file without the folders.
    pub(super) fn file_name(&self) -> Option<&str> {
        self.line.as_ref().and_then(|(file, _)| file.rsplit('/').next())
    }

    pub(super) fn json(&self) -> serde_json::Value {
        let frame = |place: &Self| {
            let (file, line) = place.line.as_ref().map(|(file, line)| (&**file, line)).unzip();
            json!({ "method": place.method.to_string(), "offset": place.offset, "file": file, "line": line })
        };
        let mut json = frame(self);
        json["inlined_at"] = self.chain().skip(1).map(frame).collect();
        json
    }
}

impl fmt::Display for Place {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.file_name().zip(self.line.as_ref()) {
            Some((file, (_, line))) => write!(f, "{file}:{line}"),
            None => write!(f, "{}+{:#x}", method_name(&self.method), self.offset),
        }
    }
}

/// The place of each position of a graph.
#[derive(Clone, Debug, Default)]
pub struct Places(pub Vec<Arc<Place>>);

impl Places {
    pub fn new(graph: &Graph) -> Self {
        let mut places: Vec<Arc<Place>> = Vec::new();
        for position in &graph.positions {
            let caller = position.caller.map(|caller| places[caller as usize].clone());
            places.push(Arc::new(Place { caller, ..Place::new(graph.host, position.method, position.pc) }));
        }
        Self(places)
    }
}

impl std::ops::Index<Pos> for Places {
    type Output = Arc<Place>;

    fn index(&self, pos: Pos) -> &Arc<Place> {
        &self.0[pos.0 as usize]
    }
}

/// A type without its package.
pub fn class_name(class: &Type) -> String {
    let descriptor = class.descriptor();
    match descriptor.rsplit_once('/') {
        Some((package, name)) => {
            let dimensions = package.len() - package.trim_start_matches('[').len();
            name.trim_end_matches(';').to_owned() + &"[]".repeat(dimensions)
        }
        None => class.java_name(),
    }
}

pub fn method_name(method: &MethodRef) -> String {
    format!("{}.{}", class_name(&method.class), method.name)
}

pub fn field_name(field: &FieldRef) -> String {
    format!("{}.{}", class_name(&field.class), field.name)
}
