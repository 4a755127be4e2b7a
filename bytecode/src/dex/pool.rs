//! The tables that instructions and declarations index. Each entry is decoded once, and then shared.

use std::sync::{Arc, Mutex, PoisonError};

use rustc_hash::FxHashMap;

use super::cursor::Cursor;
use super::{Dex, Table};
use crate::model::{
    CallSite, EncodedValue, FieldRef, HandleKind, HandleTarget, JavaString, MethodHandle, MethodRef, Name, Proto, Type,
};
use crate::reading::fault::{Fault, Result, bail};
use crate::reading::mutf8::decode_mutf8;

type Cache<T> = Mutex<FxHashMap<u32, Result<T>>>;

#[derive(Default)]
pub(super) struct Caches {
    strings: Cache<JavaString>,
    names: Cache<Name>,
    types: Cache<Type>,
    protos: Cache<Arc<Proto>>,
    fields: Cache<Arc<FieldRef>>,
    methods: Cache<Arc<MethodRef>>,
    call_sites: Cache<Arc<CallSite>>,
}

/// In each lookup, `from` is the position of the index, where a bad one is reported.
impl Dex {
    /// An entry's decoder never asks for an entry of its own table, so it can run under the table's lock.
    fn cached<T: Clone>(
        &self,
        (table, cache): (&Table, &Cache<T>),
        index: u32,
        from: usize,
        decode: impl FnOnce(Cursor<'_>, usize) -> Result<T>,
    ) -> Result<T> {
        let entry = self.entry(table, index, from)?;
        let at = entry.at;
        let mut cache = cache.lock().unwrap_or_else(PoisonError::into_inner);
        cache.entry(index).or_insert_with(|| decode(entry, at)).clone()
    }

    /// The encoded characters of the string whose table entry is given, and their position.
    fn string_data(&self, mut entry: Cursor<'_>) -> Result<(&[u8], usize)> {
        let mut data = self.cursor(entry.u32()?);
        data.uleb()?;
        let at = data.at;
        self.file.spend(0, at)?;
        let bytes = data.terminated();
        self.file.spend(bytes.as_ref().map_or(self.file.bytes.len() - at, |bytes| bytes.len()), at)?;
        Ok((bytes?, at))
    }

    pub(super) fn string(&self, index: u32, from: usize) -> Result<JavaString> {
        self.cached((&self.strings, &self.caches.strings), index, from, |entry, _| {
            let (bytes, at) = self.string_data(entry)?;
            Ok(decode_mutf8(bytes).ok_or_else(|| Fault::new(at, "a string is not in modified UTF-8"))?.into())
        })
    }

    fn text(&self, entry: Cursor<'_>) -> Result<Name> {
        let (bytes, at) = self.string_data(entry)?;
        match str::from_utf8(bytes) {
            Ok(text) => Ok(text.into()),
            Err(_) => match decode_mutf8(bytes).map(|units| String::from_utf16(&units)) {
                Some(Ok(text)) => Ok(text.into()),
                _ => bail!(at, "a name is not valid Unicode"),
            },
        }
    }

    pub(super) fn name(&self, index: u32, from: usize) -> Result<Name> {
        self.cached((&self.strings, &self.caches.names), index, from, |entry, _| self.text(entry))
    }

    pub(super) fn ty(&self, index: u32, from: usize) -> Result<Type> {
        self.cached((&self.types, &self.caches.types), index, from, |mut entry, at| {
            let descriptor = self.text(self.entry(&self.strings, entry.u32()?, at)?)?;
            Type::parse(&descriptor)
                .ok_or_else(|| Fault::new(at, format!("{descriptor:.200?} is not a type descriptor")))
        })
    }

    pub(super) fn type_list(&self, offset: u32) -> Result<Vec<Type>> {
        let mut list = self.cursor(offset);
        let count = if offset == 0 { 0 } else { list.u32()? };
        self.list(count, &mut list, |list| self.ty(list.u16()?.into(), list.at - 2))
    }

    pub(super) fn proto(&self, index: u32, from: usize) -> Result<Arc<Proto>> {
        self.cached((&self.protos, &self.caches.protos), index, from, |mut entry, at| {
            let (_shorty, result, params) = (entry.u32()?, entry.u32()?, self.type_list(entry.u32()?)?);
            if params.iter().any(|param| param.storage().is_none()) {
                bail!(at, "a prototype has a void parameter");
            }
            Ok(Arc::new(Proto { params: params.into(), result: self.ty(result, at)? }))
        })
    }

    pub(super) fn field(&self, index: u32, from: usize) -> Result<Arc<FieldRef>> {
        self.cached((&self.fields, &self.caches.fields), index, from, |mut entry, at| {
            let (class, ty) = (self.ty(entry.u16()?.into(), at)?, self.ty(entry.u16()?.into(), at)?);
            Ok(Arc::new(FieldRef { class, ty, name: self.name(entry.u32()?, at)? }))
        })
    }

    pub(super) fn method(&self, index: u32, from: usize) -> Result<Arc<MethodRef>> {
        self.cached((&self.methods, &self.caches.methods), index, from, |mut entry, at| {
            let (class, proto) = (self.ty(entry.u16()?.into(), at)?, self.proto(entry.u16()?.into(), at)?);
            Ok(Arc::new(MethodRef { class, proto: Proto::clone(&proto), name: self.name(entry.u32()?, at)? }))
        })
    }

    pub(super) fn method_handle(&self, index: u32, from: usize) -> Result<Arc<MethodHandle>> {
        let mut entry = self.entry(&self.method_handles, index, from)?;
        let at = entry.at;
        let (number, _, member) = (entry.u16()?, entry.u16()?, entry.u16()?.into());
        let Some(&(kind, _)) = HandleKind::ALL.get(usize::from(number)) else {
            bail!(at, "{number} is not a kind of method handle")
        };
        let target = match kind.is_field_access() {
            true => HandleTarget::Field(self.field(member, at)?),
            false => HandleTarget::Method(self.method(member, at)?),
        };
        Ok(Arc::new(MethodHandle { kind, target }))
    }

    pub(super) fn call_site(&self, index: u32, from: usize) -> Result<Arc<CallSite>> {
        use EncodedValue as V;
        self.cached((&self.call_sites, &self.caches.call_sites), index, from, |mut entry, at| {
            let values = self.array(&mut self.cursor(entry.u32()?), 0)?;
            let [V::MethodHandle(bootstrap), V::String(name), V::MethodType(proto), arguments @ ..] = &values[..]
            else {
                bail!(at, "a call site does not start with a method handle, a name and a prototype")
            };
            self.file.spend(name.len(), at)?;
            let (bootstrap, name) = (MethodHandle::clone(bootstrap), String::from_utf16_lossy(name).into());
            Ok(Arc::new(CallSite {
                bootstrap,
                name,
                proto: proto.clone(),
                arguments: arguments.to_vec(),
                constant: None,
            }))
        })
    }
}
