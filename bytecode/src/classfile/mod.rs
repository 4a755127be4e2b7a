//! Reads class files into the DEX model.
//!
//! A class's declarations are read at once. A method's code is decoded and translated to register code when
//! it is loaded. The translation checks only what it needs, which is the shape of the operand stack; types are
//! left to the verifier, which sees the result as it sees any other DEX code.

mod annotations;
mod arrays;
mod body;
mod decode;
mod frame;
mod instructions;
mod pool;
mod subroutines;
#[cfg(test)]
mod tests;
mod translate;

use std::ops::Range;
use std::sync::Arc;

use noak::error::DecodeError;
use noak::reader::{Attribute, AttributeContent, DecodeMany};

use self::pool::Pool;
use super::declarations::{finish_class, finish_method};
use super::limits::Limit;
use super::{
    AccessFlags, Class, Code, CodeSource, EncodedValue, Field, InnerClass, Method, Name, Nesting, Place, Proto,
    ReadError, Type,
};

/// Reads the class in `bytes`. `file` names it in errors.
pub fn read(file: &str, bytes: Arc<[u8]>) -> std::result::Result<Class, ReadError> {
    let read = || {
        let parsed = Parsed::try_new(bytes, |bytes| Pool::new(bytes))?;
        let source = Arc::new(Source { file: file.into(), parsed });
        source.parsed.with_dependent(|bytes, pool| read_class(&source, bytes, pool))
    };
    read().map_err(|fault| fault.in_file(file))
}

/// What is wrong with a class file.
#[derive(Clone, Debug)]
struct Fault {
    message: String,
    offset: Option<usize>,
}

type Result<T> = std::result::Result<T, Fault>;

impl Fault {
    fn new(message: impl Into<String>) -> Self {
        Self { message: message.into(), offset: None }
    }

    /// Gives the fault a place, unless it has a closer one.
    fn at(self, offset: usize) -> Self {
        Self { offset: self.offset.or(Some(offset)), ..self }
    }

    fn in_file(self, file: &str) -> ReadError {
        let place = self.offset.map_or(Place::File, |offset| Place::Offset(offset as u64));
        ReadError { file: file.to_owned(), place, message: self.message }
    }
}

impl From<DecodeError> for Fault {
    fn from(error: DecodeError) -> Self {
        Self { message: format!("bad class file: {}", error.kind()), offset: error.position() }
    }
}

impl From<Limit> for Fault {
    fn from(limit: Limit) -> Self {
        Self::new(limit.to_string())
    }
}

self_cell::self_cell!(
    struct Parsed {
        owner: Arc<[u8]>,
        #[not_covariant]
        dependent: Pool,
    }
);

/// What the methods of one class share.
struct Source {
    file: Box<str>,
    parsed: Parsed,
}

/// A method whose code has not been looked at.
struct LazyCode {
    source: Arc<Source>,
    /// Its place among the class's methods.
    index: usize,
    /// Where the content of its `Code` attribute lies in the file.
    content: Range<usize>,
    name: Name,
    proto: Proto,
    flags: AccessFlags,
}

impl CodeSource for LazyCode {
    fn load(&self) -> std::result::Result<Code, ReadError> {
        let translated = self.source.parsed.with_dependent(|bytes, pool| body::translate(self, bytes, pool));
        translated.map_err(|fault| {
            let message = format!("in {}{}: {}", self.name, self.proto, fault.message);
            Fault { message, ..fault }.at(self.content.start).in_file(&self.source.file)
        })
    }
}

type Attributes<'a> = DecodeMany<'a, Attribute<'a>, u16>;

/// The version of the format from which an attribute has a meaning. In an older file it may hold anything.
fn first_version(attribute: &[u8]) -> u16 {
    match attribute {
        b"Signature" | b"EnclosingMethod" | b"AnnotationDefault" => 49,
        b"RuntimeVisibleAnnotations" | b"RuntimeVisibleParameterAnnotations" => 49,
        b"NestHost" | b"NestMembers" => 55,
        b"Record" => 60,
        b"PermittedSubclasses" => 61,
        _ => 0,
    }
}

/// Calls `visit` with each attribute that the file's version knows, and its name.
fn each_attribute<'a>(
    bytes: &[u8],
    pool: &Pool<'a>,
    attributes: &Attributes<'a>,
    mut visit: impl FnMut(&[u8], &Attribute<'a>) -> Result<()>,
) -> Result<()> {
    attributes.iter().try_for_each(|attribute| {
        let attribute = attribute?;
        let visited = pool.text(attribute.name()).and_then(|name| {
            let is_known = first_version(name.as_bytes()) <= pool.file.version().major;
            if is_known { visit(name.as_bytes(), &attribute) } else { Ok(()) }
        });
        visited.map_err(|fault| fault.at(range_in(bytes, attribute.content()).start))
    })
}

/// Where `part` lies in `whole`.
fn range_in(whole: &[u8], part: &[u8]) -> Range<usize> {
    let start = part.as_ptr().addr() - whole.as_ptr().addr();
    start..start + part.len()
}

fn flags(flags: noak::AccessFlags) -> AccessFlags {
    AccessFlags::from_bits_truncate(flags.bits().into())
}

fn read_class<'a>(source: &Arc<Source>, bytes: &[u8], pool: &Pool<'a>) -> Result<Class> {
    let file = &pool.file;
    let named = |index| pool.class(index);
    if file.buffer_size() != bytes.len() {
        return Err(Fault::new("there are bytes after the end of the class").at(file.buffer_size()));
    }
    let mut class = Class {
        name: named(file.this_class())?,
        // On a class this bit is `ACC_SUPER`, which has long been implied.
        flags: flags(file.access_flags()) - AccessFlags::SYNCHRONIZED,
        superclass: file.super_class().map(named).transpose()?,
        interfaces: file.interfaces().iter().map(|index| named(index?)).collect::<Result<_>>()?,
        source_file: None,
        fields: file.fields().iter().map(|field| read_field(bytes, pool, &field?)).collect::<Result<_>>()?,
        methods: Vec::new(),
        annotations: Vec::new(),
        nesting: Nesting::default(),
    };
    // Compilers before Java 6 could leave this flag out.
    if class.flags.contains(AccessFlags::INTERFACE) {
        class.flags |= AccessFlags::ABSTRACT;
    }
    let mut defaults = Vec::new();
    for (index, method) in file.methods().iter().enumerate() {
        class.methods.push(read_method(source, bytes, pool, (index, &method?), &mut defaults)?);
    }
    if !defaults.is_empty() {
        class.annotations.push(annotations::defaults(class.name.clone(), defaults));
    }
    each_attribute(bytes, pool, &file.attributes(), |name, attribute| match name {
        b"SourceFile" | b"NestHost" | b"NestMembers" | b"EnclosingMethod" | b"InnerClasses" => {
            read_class_attribute(&mut class, pool, attribute.read_content(pool.entries())?)
        }
        _ => annotations::collect(bytes, pool, name, attribute, &mut class.annotations),
    })?;
    finish_class(&mut class).map_err(Fault::new)?;
    Ok(class)
}

fn read_class_attribute<'a>(class: &mut Class, pool: &Pool<'a>, content: AttributeContent<'a>) -> Result<()> {
    let nesting = &mut class.nesting;
    match content {
        AttributeContent::SourceFile(content) => class.source_file = Some(pool.name(content.source_file())?),
        AttributeContent::NestHost(content) => nesting.nest_host = Some(pool.class(content.host_class())?),
        AttributeContent::NestMembers(content) => {
            nesting.nest_members = content.classes().iter().map(|index| pool.class(index?)).collect::<Result<_>>()?;
        }
        AttributeContent::EnclosingMethod(content) => {
            nesting.enclosing_class = Some(pool.class(content.class())?);
            nesting.enclosing_method =
                content.method().map(|member| pool.method_of(content.class(), member)).transpose()?;
        }
        AttributeContent::InnerClasses(content) => {
            for entry in content.classes() {
                let entry = entry?;
                let inner = pool.class(entry.inner_class())?;
                let outer = entry.outer_class().map(|index| pool.class(index)).transpose()?;
                if inner == class.name {
                    let simple_name = entry.inner_name().map(|index| pool.name(index)).transpose()?;
                    nesting.inner = Some(InnerClass { simple_name, flags: flags(entry.inner_access_flags()) });
                    nesting.enclosing_class = outer.or(nesting.enclosing_class.take());
                } else if outer.as_ref() == Some(&class.name) {
                    nesting.member_classes.push(inner);
                }
            }
        }
        _ => {}
    }
    Ok(())
}

fn read_field<'a>(bytes: &[u8], pool: &Pool<'a>, field: &noak::reader::Field<'a>) -> Result<Field> {
    let (name, ty) = (pool.name(field.name())?, pool.value_type(field.descriptor())?);
    let mut read = Field { name, ty, flags: flags(field.access_flags()), initial: None, annotations: Vec::new() };
    each_attribute(bytes, pool, &field.attributes(), |name, attribute| {
        if name == b"ConstantValue"
            && read.flags.contains(AccessFlags::STATIC)
            && let AttributeContent::ConstantValue(content) = attribute.read_content(pool.entries())?
        {
            read.initial = Some(typed_constant(&read.ty, pool.constant(content.value())?)?);
        }
        annotations::collect(bytes, pool, name, attribute, &mut read.annotations)
    })?;
    Ok(read)
}

/// Gives a constant of the pool, where everything smaller is an int, the type that it is declared with.
fn typed_constant(ty: &Type, value: EncodedValue) -> Result<EncodedValue> {
    Ok(match (ty.descriptor(), value) {
        ("Z", EncodedValue::Int(value)) => EncodedValue::Boolean(value & 1 != 0),
        ("B", EncodedValue::Int(value)) => EncodedValue::Byte(value as i8),
        ("C", EncodedValue::Int(value)) => EncodedValue::Char(value as u16),
        ("S", EncodedValue::Int(value)) => EncodedValue::Short(value as i16),
        ("I", value @ EncodedValue::Int(_))
        | ("J", value @ EncodedValue::Long(_))
        | ("F", value @ EncodedValue::Float(_))
        | ("D", value @ EncodedValue::Double(_))
        | ("Ljava/lang/String;", value @ EncodedValue::String(_)) => value,
        _ => return Err(Fault::new(format!("the constant is not of the type {}", ty.java_name()))),
    })
}

fn read_method<'a>(
    source: &Arc<Source>,
    bytes: &[u8],
    pool: &Pool<'a>,
    (index, method): (usize, &noak::reader::Method<'a>),
    defaults: &mut Vec<(Name, EncodedValue)>,
) -> Result<Method> {
    let (name, proto) = (pool.name(method.name())?, pool.proto(method.descriptor())?);
    let mut flags = flags(method.access_flags());
    if &*name == "<clinit>" {
        flags = AccessFlags::STATIC;
    }
    if flags.contains(AccessFlags::SYNCHRONIZED) {
        flags |= AccessFlags::DECLARED_SYNCHRONIZED;
        flags.set(AccessFlags::SYNCHRONIZED, flags.contains(AccessFlags::NATIVE));
    }
    let mut read =
        Method { name, proto, flags, code: None, annotations: Vec::new(), parameter_annotations: Vec::new() };
    each_attribute(bytes, pool, &method.attributes(), |name, attribute| {
        match name {
            b"Code" if read.code.is_some() => return Err(Fault::new("a method has two Code attributes")),
            b"Code" => {
                let content = range_in(bytes, attribute.content());
                let (name, proto) = (read.name.clone(), read.proto.clone());
                read.code = Some(Arc::new(LazyCode { source: source.clone(), index, content, name, proto, flags }));
            }
            b"AnnotationDefault" => defaults.push((read.name.clone(), annotations::default_value(pool, attribute))),
            b"RuntimeVisibleParameterAnnotations" => {
                read.parameter_annotations = annotations::of_parameters(pool, attribute);
            }
            _ => annotations::collect(bytes, pool, name, attribute, &mut read.annotations)?,
        }
        Ok(())
    })?;
    finish_method(&mut read).map_err(Fault::new)?;
    Ok(read)
}
