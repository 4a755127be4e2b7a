//! Annotations, and the attributes that DEX keeps as annotations.

use std::sync::Arc;

use noak::reader::attributes::Record;
use noak::reader::cpool::Index;
use noak::reader::{Attribute, AttributeContent};

use super::attributes::{Kind, each_attribute};
use super::fault::{Fault, Result};
use super::pool::Pool;
use crate::limits::VALUE_NESTING;
use crate::model::{Annotation, EncodedValue, FieldRef, Name, SystemAnnotation, Type, Visibility};

/// The number that DEX gives to [`Visibility::Runtime`].
const RUNTIME_VISIBILITY: i8 = 1;

/// Adds the annotations that an attribute stands for, if any.
pub(super) fn collect<'a>(
    bytes: &[u8],
    pool: &Pool<'a>,
    kind: Kind,
    attribute: &Attribute<'a>,
    annotations: &mut Vec<Annotation>,
) -> Result<()> {
    if kind == Kind::Annotations {
        let read = Cursor { pool, rest: attribute.content() }.list(|cursor| cursor.annotation(0));
        annotations.extend(read.unwrap_or_else(damaged));
    }
    if kind == Kind::TypeAnnotations {
        let read = Cursor { pool, rest: attribute.content() }.list(Cursor::annotation_on_type);
        let damaged = |fault: Fault| EncodedValue::Damaged(fault.message.into());
        let value = read.map_or_else(damaged, |pairs| EncodedValue::Array(pairs.into_flattened()));
        annotations.push(Annotation::system(SystemAnnotation::TypeAnnotations, [("value", value)]));
    }
    if !matches!(
        kind,
        Kind::Signature | Kind::Exceptions | Kind::PermittedSubclasses | Kind::MethodParameters | Kind::Record
    ) {
        return Ok(());
    }
    let class = |index| Ok(EncodedValue::Type(pool.class(index)?));
    annotations.push(match attribute.read_content(pool.entries())? {
        AttributeContent::Signature(content) => {
            let text = EncodedValue::String(pool.string(content.signature())?);
            Annotation::system(SystemAnnotation::Signature, [("value", EncodedValue::Array(vec![text]))])
        }
        AttributeContent::Exceptions(content) => Annotation::system(
            SystemAnnotation::Throws,
            [("value", array(content.exceptions(), |index| class(index?))?)],
        ),
        AttributeContent::PermittedSubclasses(content) => Annotation::system(
            SystemAnnotation::PermittedSubclasses,
            [("value", array(content.classes(), |index| class(index?))?)],
        ),
        AttributeContent::MethodParameters(content) => {
            let flags = array(content.parameters(), |entry| Ok(EncodedValue::Int(entry?.access_flags().bits().into())));
            let names = array(content.parameters(), |entry| {
                entry?.name().map_or(Ok(EncodedValue::Null), |name| pool.string(name).map(EncodedValue::String))
            });
            // HotSpot loads a class whose names of parameters are damaged. Like debug information, they are dropped.
            let (Ok(flags), Ok(names)) = (flags, names) else { return Ok(()) };
            Annotation::system(SystemAnnotation::MethodParameters, [("accessFlags", flags), ("names", names)])
        }
        AttributeContent::Record(content) => record(bytes, pool, &content)?,
        _ => return Ok(()),
    });
    Ok(())
}

/// The annotations of each parameter.
pub(super) fn of_parameters<'a>(pool: &Pool<'a>, attribute: &Attribute<'a>) -> Vec<Vec<Annotation>> {
    let mut cursor = Cursor { pool, rest: attribute.content() };
    let read =
        cursor.take().and_then(|[count]| (0..count).map(|_| cursor.list(|cursor| cursor.annotation(0))).collect());
    read.unwrap_or_else(|fault| vec![damaged(fault)])
}

/// The value in an `AnnotationDefault` attribute.
pub(super) fn default_value<'a>(pool: &Pool<'a>, attribute: &Attribute<'a>) -> EncodedValue {
    let read = Cursor { pool, rest: attribute.content() }.value(1);
    read.unwrap_or_else(|fault| EncodedValue::Damaged(fault.message.into()))
}

/// What stands for a list of annotations that cannot be read.
fn damaged(fault: Fault) -> Vec<Annotation> {
    vec![Annotation::damaged(Visibility::Runtime, &fault.message)]
}

/// The annotation in which DEX gathers the defaults of all elements of the interface `class`.
pub(super) fn defaults(class: Type, elements: Vec<(Name, EncodedValue)>) -> Annotation {
    let values = Annotation { visibility: Visibility::Runtime, class, elements };
    Annotation::system(SystemAnnotation::AnnotationDefault, [("value", EncodedValue::Annotation(values))])
}

fn array<T>(items: impl IntoIterator<Item = T>, value: impl FnMut(T) -> Result<EncodedValue>) -> Result<EncodedValue> {
    items.into_iter().map(value).collect::<Result<_>>().map(EncodedValue::Array)
}

fn record<'a>(bytes: &[u8], pool: &Pool<'a>, record: &Record<'a>) -> Result<Annotation> {
    let [mut names, mut types, mut signatures, mut visibilities, mut annotations] = [const { Vec::new() }; 5];
    for component in record.components() {
        let component = component?;
        let mut found = Vec::new();
        each_attribute(bytes, pool, &component.attributes(), |kind, attribute| match kind {
            Kind::Signature | Kind::Annotations => collect(bytes, pool, kind, attribute, &mut found),
            _ => Ok(()),
        })?;
        let (mut signature, visible): (Vec<_>, Vec<_>) =
            found.into_iter().partition(|annotation| annotation.visibility == Visibility::System);
        names.push(EncodedValue::String(pool.string(component.name())?));
        types.push(EncodedValue::Type(pool.value_type(component.descriptor())?));
        signatures.push(signature.pop().map_or(EncodedValue::Null, |annotation| {
            EncodedValue::Annotation(Annotation { visibility: Visibility::Runtime, ..annotation })
        }));
        visibilities.push(EncodedValue::Array(vec![EncodedValue::Byte(RUNTIME_VISIBILITY); visible.len()]));
        annotations.push(EncodedValue::Array(visible.into_iter().map(EncodedValue::Annotation).collect()));
    }
    let elements = [
        ("componentAnnotationVisibilities", visibilities),
        ("componentAnnotations", annotations),
        ("componentNames", names),
        ("componentSignatures", signatures),
        ("componentTypes", types),
    ];
    Ok(Annotation::system(SystemAnnotation::Record, elements.map(|(name, values)| (name, EncodedValue::Array(values)))))
}

/// Reads an attribute that holds annotations. The `noak` crate would recurse through nested ones with no limit.
struct Cursor<'p, 'a> {
    pool: &'p Pool<'a>,
    rest: &'a [u8],
}

impl Cursor<'_, '_> {
    fn take<const N: usize>(&mut self) -> Result<[u8; N]> {
        let (bytes, rest) = self.rest.split_first_chunk().ok_or_else(|| Fault::new("an annotation is cut short"))?;
        self.rest = rest;
        Ok(*bytes)
    }

    fn index<I>(&mut self) -> Result<Index<I>> {
        Ok(Index::new(u16::from_be_bytes(self.take()?))?)
    }

    fn list<T>(&mut self, mut item: impl FnMut(&mut Self) -> Result<T>) -> Result<Vec<T>> {
        (0..u16::from_be_bytes(self.take()?)).map(|_| item(self)).collect()
    }

    /// The bytes of the target and of the path within its type, and the annotation.
    fn annotation_on_type(&mut self) -> Result<[EncodedValue; 2]> {
        let start = self.rest;
        let target_size = match self.take::<1>()?[0] {
            0x13..=0x15 => 0,
            0x00 | 0x01 | 0x16 => 1,
            0x10..=0x12 | 0x17 => 2,
            tag => return Err(Fault::new(format!("{tag:#x} is no target of an annotation on a declaration's type"))),
        };
        (0..target_size).try_for_each(|_| self.take::<1>().map(drop))?;
        (0..self.take::<1>()?[0]).try_for_each(|_| self.take::<2>().map(drop))?;
        let place = start[..start.len() - self.rest.len()].iter().map(|&byte| EncodedValue::Byte(byte as i8));
        Ok([EncodedValue::Array(place.collect()), EncodedValue::Annotation(self.annotation(1)?)])
    }

    fn annotation(&mut self, depth: usize) -> Result<Annotation> {
        let class = self.pool.value_type(self.index()?)?;
        let elements = self.list(|cursor| Ok((cursor.pool.name(cursor.index()?)?, cursor.value(depth + 1)?)))?;
        Ok(Annotation { visibility: Visibility::Runtime, class, elements })
    }

    fn value(&mut self, depth: usize) -> Result<EncodedValue> {
        VALUE_NESTING.check(depth)?;
        let pool = self.pool;
        Ok(match self.take::<1>()?[0] {
            tag @ (b'Z' | b'B' | b'C' | b'S' | b'I' | b'J' | b'F' | b'D') => {
                pool.typed_constant(&Type::new(char::from(tag).to_string()), self.index()?)?
            }
            b's' => EncodedValue::String(pool.string(self.index()?)?),
            b'c' => EncodedValue::Type(pool.descriptor(self.index()?)?),
            b'e' => {
                let class = pool.value_type(self.index()?)?;
                let name = pool.name(self.index()?)?;
                EncodedValue::Enum(Arc::new(FieldRef { class: class.clone(), name, ty: class }))
            }
            b'@' => EncodedValue::Annotation(self.annotation(depth)?),
            b'[' => EncodedValue::Array(self.list(|cursor| cursor.value(depth + 1))?),
            tag => return Err(Fault::new(format!("{tag:#x} is no kind of annotation value"))),
        })
    }
}
