//! The attributes of a class file that the model has a use for.

use std::ops::Range;

use noak::reader::{Attribute, DecodeMany};

use super::fault::Result;
use super::pool::Pool;

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Kind {
    AnnotationDefault,
    Annotations,
    Code,
    ConstantValue,
    EnclosingMethod,
    Exceptions,
    InnerClasses,
    LineNumberTable,
    LocalVariableTable,
    MethodParameters,
    NestHost,
    NestMembers,
    ParameterAnnotations,
    PermittedSubclasses,
    Record,
    Signature,
    SourceFile,
    TypeAnnotations,
}

impl Kind {
    /// In a file that is older than an attribute, its name means nothing, and obfuscators put junk under it.
    fn of(name: &[u8], version: u16) -> Option<Self> {
        let (kind, first_version) = match name {
            b"Code" => (Self::Code, 0),
            b"ConstantValue" => (Self::ConstantValue, 0),
            b"Exceptions" => (Self::Exceptions, 0),
            b"InnerClasses" => (Self::InnerClasses, 0),
            b"LineNumberTable" => (Self::LineNumberTable, 0),
            b"LocalVariableTable" => (Self::LocalVariableTable, 0),
            b"MethodParameters" => (Self::MethodParameters, 0),
            b"SourceFile" => (Self::SourceFile, 0),
            b"AnnotationDefault" => (Self::AnnotationDefault, 49),
            b"EnclosingMethod" => (Self::EnclosingMethod, 49),
            b"RuntimeVisibleAnnotations" => (Self::Annotations, 49),
            b"RuntimeVisibleParameterAnnotations" => (Self::ParameterAnnotations, 49),
            b"RuntimeVisibleTypeAnnotations" => (Self::TypeAnnotations, 49),
            b"Signature" => (Self::Signature, 49),
            b"NestHost" => (Self::NestHost, 55),
            b"NestMembers" => (Self::NestMembers, 55),
            b"Record" => (Self::Record, 60),
            b"PermittedSubclasses" => (Self::PermittedSubclasses, 61),
            _ => return None,
        };
        (first_version <= version).then_some(kind)
    }
}

/// Calls `visit` with each attribute of a known kind. `bytes` are the whole file.
pub(super) fn each_attribute<'a>(
    bytes: &[u8],
    pool: &Pool<'a>,
    attributes: &DecodeMany<'a, Attribute<'a>, u16>,
    mut visit: impl FnMut(Kind, &Attribute<'a>) -> Result<()>,
) -> Result<()> {
    attributes.iter().try_for_each(|attribute| {
        let attribute = attribute?;
        let kind = pool.text(attribute.name()).map(|name| Kind::of(name.as_bytes(), pool.file.version().major));
        let visited = kind.and_then(|kind| kind.map_or(Ok(()), |kind| visit(kind, &attribute)));
        visited.map_err(|fault| fault.at(range_in(bytes, attribute.content()).start))
    })
}

/// Where `part` lies in `whole`.
pub(super) fn range_in(whole: &[u8], part: &[u8]) -> Range<usize> {
    let start = part.as_ptr().addr() - whole.as_ptr().addr();
    start..start + part.len()
}
