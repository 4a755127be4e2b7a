//! Reads class files into the DEX model.
//!
//! A class's declarations are read at once. A method's code is decoded and translated to register code when
//! it is loaded. The translation checks only what it needs, which is the shape of the operand stack; types are
//! left to the verifier, which sees the result as it sees any other DEX code.

mod annotations;
mod arrays;
mod attributes;
mod body;
mod code;
mod decode;
mod fault;
mod frame;
mod instructions;
mod pool;
mod stub;
mod subroutines;
#[cfg(test)]
mod tests;
mod translate;

use std::sync::Arc;

use noak::reader::AttributeContent;

use self::attributes::{Kind, each_attribute, range_in};
use self::code::Declaration;
use self::fault::{Fault, Result};
use self::pool::Pool;
pub use self::stub::stub;
use crate::error::ReadError;
use crate::model::well_known::CLASS_INITIALIZER;
use crate::model::{AccessFlags, Class, Code, CodeSource, EncodedValue, Field, InnerClass, Method, Name, Nesting};
use crate::reading::declarations::{finish_class, finish_method};

/// Reads the class in `bytes`. `file` names it in errors.
pub fn read(file: &str, bytes: Arc<[u8]>) -> std::result::Result<Class, ReadError> {
    let read = || {
        let parsed = Parsed::try_new(bytes, |bytes| Pool::new(bytes))?;
        let source = Arc::new(Source { file: file.into(), parsed });
        source.parsed.with_dependent(|bytes, pool| read_class(&source, bytes, pool))
    };
    read().map_err(|fault| fault.in_file(file))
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

/// A method's code, which is translated each time it is loaded.
struct LazyCode {
    source: Arc<Source>,
    method: Declaration,
}

impl CodeSource for LazyCode {
    fn load(&self) -> std::result::Result<Code, ReadError> {
        let translated = self.source.parsed.with_dependent(|bytes, pool| code::translate(&self.method, bytes, pool));
        translated.map_err(|fault| {
            let message = format!("in {}{}: {}", self.method.name, self.method.proto, fault.message);
            Fault { message, ..fault }.at(self.method.content.start).in_file(&self.source.file)
        })
    }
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
    class.methods.shrink_to_fit();
    class.fields.shrink_to_fit();
    if !defaults.is_empty() {
        class.annotations.push(annotations::defaults(class.name.clone(), defaults));
    }
    each_attribute(bytes, pool, &file.attributes(), |kind, attribute| match kind {
        Kind::SourceFile | Kind::NestHost | Kind::NestMembers | Kind::EnclosingMethod | Kind::InnerClasses => {
            read_class_attribute(&mut class, pool, attribute.read_content(pool.entries())?)
        }
        _ => annotations::collect(bytes, pool, kind, attribute, &mut class.annotations),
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
    each_attribute(bytes, pool, &field.attributes(), |kind, attribute| {
        if kind == Kind::ConstantValue
            && read.flags.contains(AccessFlags::STATIC)
            && let AttributeContent::ConstantValue(content) = attribute.read_content(pool.entries())?
        {
            read.initial = Some(pool.typed_constant(&read.ty, content.value())?);
        }
        annotations::collect(bytes, pool, kind, attribute, &mut read.annotations)
    })?;
    Ok(read)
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
    if &*name == CLASS_INITIALIZER {
        flags = AccessFlags::STATIC;
    }
    if flags.contains(AccessFlags::SYNCHRONIZED) {
        flags |= AccessFlags::DECLARED_SYNCHRONIZED;
        flags.set(AccessFlags::SYNCHRONIZED, flags.contains(AccessFlags::NATIVE));
    }
    let mut read =
        Method { name, proto, flags, code: None, annotations: Vec::new(), parameter_annotations: Vec::new() };
    each_attribute(bytes, pool, &method.attributes(), |kind, attribute| {
        match kind {
            Kind::Code if read.code.is_some() => return Err(Fault::new("a method has two Code attributes")),
            Kind::Code => {
                let content = range_in(bytes, attribute.content());
                let (name, proto) = (read.name.clone(), read.proto.clone());
                let method = Declaration { index, content, name, proto, flags };
                read.code = Some(Arc::new(LazyCode { source: source.clone(), method }));
            }
            Kind::AnnotationDefault => defaults.push((read.name.clone(), annotations::default_value(pool, attribute))),
            Kind::ParameterAnnotations => {
                read.parameter_annotations = annotations::of_parameters(pool, attribute);
            }
            _ => annotations::collect(bytes, pool, kind, attribute, &mut read.annotations)?,
        }
        Ok(())
    })?;
    finish_method(&mut read).map_err(Fault::new)?;
    Ok(read)
}
