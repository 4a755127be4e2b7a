//! Class definitions with their members.

use std::collections::HashMap;
use std::sync::Arc;

use super::Dex;
use super::code::CodeItem;
use super::cursor::Cursor;
use crate::model::{AccessFlags, Class, CodeSource, EncodedValue, Field, Method, Nesting, Type};
use crate::reading::declarations::{drop_repeated_members, finish_class, finish_field, finish_method};
use crate::reading::fault::{Fault, Result, bail};

const NO_INDEX: u32 = u32::MAX;

/// Where the annotations of a class are; those of members by field or method index.
#[derive(Default)]
struct Directory {
    class: u32,
    fields: HashMap<u32, u32>,
    methods: HashMap<u32, u32>,
    parameters: HashMap<u32, u32>,
}

/// The start of a member's entry in the class data.
struct Member {
    at: usize,
    index: u32,
    flags: AccessFlags,
}

impl Member {
    /// Each index is stored as the distance from the one before it in its list.
    fn parse(data: &mut Cursor<'_>, index: &mut u32) -> Result<Self> {
        let at = data.at;
        *index = index.saturating_add(data.uleb()?);
        Ok(Self { at, index: *index, flags: AccessFlags::from_bits_truncate(data.uleb()?) })
    }

    fn check_owner(&self, owner: &Type, class: &Type) -> Result<()> {
        if owner != class {
            bail!(self.at, "{class} declares a member of {owner}");
        }
        Ok(())
    }
}

impl Dex {
    pub(super) fn class(self: &Arc<Self>, at: usize) -> Result<Class> {
        let mut definition = Cursor::new(&self.file.bytes, at);
        let mut word = || definition.u32();
        let (name, flags, superclass, interfaces) = (word()?, word()?, word()?, word()?);
        let (source_file, annotations, data, static_values) = (word()?, word()?, word()?, word()?);
        let directory = self.directory(annotations)?;
        let mut class = Class {
            name: self.ty(name, at)?,
            flags: AccessFlags::from_bits_truncate(flags),
            superclass: (superclass != NO_INDEX).then(|| self.ty(superclass, at + 8)).transpose()?,
            interfaces: self.type_list(interfaces)?,
            source_file: self.name(source_file, at).ok(),
            fields: Vec::new(),
            methods: Vec::new(),
            annotations: self.annotation_set(directory.class),
            nesting: Nesting::default(),
        };
        if data != 0 {
            let values = if static_values == 0 { Vec::new() } else { self.array(&mut self.cursor(static_values), 0)? };
            let data = &mut self.cursor(data);
            let [statics, instances, directs, virtuals] = [data.uleb()?, data.uleb()?, data.uleb()?, data.uleb()?];
            class.fields = self.declared_fields(statics, data, &class.name, &directory, values)?;
            class.fields.extend(self.declared_fields(instances, data, &class.name, &directory, Vec::new())?);
            class.methods = self.declared_methods(directs, data, &class.name, &directory)?;
            class.methods.extend(self.declared_methods(virtuals, data, &class.name, &directory)?);
        }
        // As on ART, each listing of a static field writes its value in turn, so the last stays.
        let values = class
            .fields
            .iter()
            .filter_map(|field| Some(((field.name.clone(), field.ty.clone()), field.initial.clone()?)));
        let mut values: HashMap<_, _> = values.collect();
        drop_repeated_members(&mut class);
        for field in class.fields.iter_mut().filter(|field| field.initial.is_some()) {
            field.initial = values.remove(&(field.name.clone(), field.ty.clone()));
        }
        finish_class(&mut class).map_err(|message| Fault::new(at, message))?;
        Ok(class)
    }

    fn directory(&self, offset: u32) -> Result<Directory> {
        if offset == 0 {
            return Ok(Directory::default());
        }
        let cursor = &mut self.cursor(offset);
        let [class, fields, methods, parameters] = [cursor.u32()?, cursor.u32()?, cursor.u32()?, cursor.u32()?];
        let mut pairs =
            |count| self.list(count, cursor, |cursor| Ok((cursor.u32()?, cursor.u32()?))).map(HashMap::from_iter);
        Ok(Directory { class, fields: pairs(fields)?, methods: pairs(methods)?, parameters: pairs(parameters)? })
    }

    fn declared_fields(
        &self,
        count: u32,
        data: &mut Cursor<'_>,
        class: &Type,
        directory: &Directory,
        initial_values: Vec<EncodedValue>,
    ) -> Result<Vec<Field>> {
        let (mut index, mut initial_values) = (0, initial_values.into_iter());
        self.list(count, data, |data| {
            let member = Member::parse(data, &mut index)?;
            let reference = self.field(member.index, member.at)?;
            member.check_owner(&reference.class, class)?;
            let mut field = Field {
                name: reference.name.clone(),
                ty: reference.ty.clone(),
                flags: member.flags,
                initial: initial_values.next(),
                annotations: self.annotation_set(directory.fields.get(&index).copied().unwrap_or(0)),
            };
            finish_field(&mut field).map_err(|message| Fault::new(member.at, message))?;
            Ok(field)
        })
    }

    fn declared_methods(
        self: &Arc<Self>,
        count: u32,
        data: &mut Cursor<'_>,
        class: &Type,
        directory: &Directory,
    ) -> Result<Vec<Method>> {
        let mut index = 0;
        self.list(count, data, |data| {
            let member = Member::parse(data, &mut index)?;
            let reference = self.method(member.index, member.at)?;
            member.check_owner(&reference.class, class)?;
            let (offset, is_static) = (data.uleb()?, member.flags.contains(AccessFlags::STATIC));
            let item = CodeItem { dex: self.clone(), offset, method: reference.clone(), is_static };
            let mut method = Method {
                name: reference.name.clone(),
                proto: reference.proto.clone(),
                flags: member.flags,
                code: (offset != 0).then(|| Arc::new(item) as Arc<dyn CodeSource>),
                annotations: self.annotation_set(directory.methods.get(&index).copied().unwrap_or(0)),
                parameter_annotations: self.annotation_sets(directory.parameters.get(&index).copied().unwrap_or(0)),
            };
            // Many methods can share one long prototype, and each costs time for each parameter, so these count too.
            self.file.spend(method.proto.params.len(), member.at)?;
            if !method.parameter_annotations.is_empty() {
                method.parameter_annotations.resize(method.proto.params.len(), Vec::new());
            }
            finish_method(&mut method).map_err(|message| Fault::new(member.at, message))?;
            Ok(method)
        })
    }
}
