//! A class file's constant pool, as the model's names and references.

use std::sync::{Arc, Mutex, OnceLock, PoisonError};

use noak::MStr;
use noak::reader::attributes::BootstrapMethods;
use noak::reader::cpool::{self, ConstantPool, Index, Item, MethodKind};
use rustc_hash::FxHashMap;

use super::fault::{Fault, Result};
use crate::limits::{SITE_ARGUMENTS, VALUE_NESTING};
use crate::model::well_known::STRING;
use crate::model::{
    CallSite, EncodedValue, FieldRef, HandleKind, HandleTarget, JavaString, MethodHandle, MethodRef, Name, Proto,
    Storage, Type,
};
use crate::reading::mutf8::decode_mutf8;

/// The JVM's limit on the slots that a method's parameters take.
const MAX_PARAMETER_SLOTS: usize = 255;

pub(super) type Text<'a> = Index<cpool::Utf8<'a>>;

/// A cache of converted entries, by index. Many uses share one copy, so memory stays in proportion to the file.
struct Memo<T>(Mutex<FxHashMap<u16, T>>);

impl<T> Default for Memo<T> {
    fn default() -> Self {
        Self(Mutex::default())
    }
}

impl<T: Clone> Memo<T> {
    fn get<I>(&self, index: Index<I>, convert: impl FnOnce() -> Result<T>) -> Result<T> {
        let mut known = self.0.lock().unwrap_or_else(PoisonError::into_inner);
        if let Some(value) = known.get(&index.as_u16()) {
            return Ok(value.clone());
        }
        let value = convert()?;
        known.insert(index.as_u16(), value.clone());
        Ok(value)
    }
}

/// An entry of the `BootstrapMethods` attribute.
struct Bootstrap<'a> {
    handle: Index<cpool::MethodHandle<'a>>,
    arguments: Vec<Index<Item<'a>>>,
}

/// How far the arguments of one site have been followed. Dynamic constants can share theirs, and form cycles.
#[derive(Default)]
pub(super) struct Unfolding {
    depth: usize,
    values: usize,
}

/// A parsed class file whose constants are converted when they are asked for.
pub(super) struct Pool<'a> {
    pub(super) file: noak::reader::Class<'a>,
    names: Memo<Name>,
    strings: Memo<JavaString>,
    classes: Memo<Type>,
    descriptors: Memo<Type>,
    protos: Memo<Proto>,
    fields: Memo<Arc<FieldRef>>,
    methods: Memo<Arc<MethodRef>>,
    bootstraps: OnceLock<Result<Vec<Bootstrap<'a>>>>,
    declared_methods: OnceLock<Result<Vec<noak::reader::Method<'a>>>>,
}

impl<'a> Pool<'a> {
    pub(super) fn new(bytes: &'a [u8]) -> Result<Self> {
        Ok(Self {
            file: noak::reader::Class::new(bytes)?,
            names: Memo::default(),
            strings: Memo::default(),
            classes: Memo::default(),
            descriptors: Memo::default(),
            protos: Memo::default(),
            fields: Memo::default(),
            methods: Memo::default(),
            bootstraps: OnceLock::new(),
            declared_methods: OnceLock::new(),
        })
    }

    /// The methods that the class declares. In the file, one is found only by passing all before it.
    pub(super) fn declared_methods(&self) -> Result<&[noak::reader::Method<'a>]> {
        let read = || self.file.methods().iter().map(|method| Ok(method?)).collect();
        self.declared_methods.get_or_init(read).as_deref().map_err(Fault::clone)
    }

    pub(super) fn entries(&self) -> &ConstantPool<'a> {
        self.file.pool()
    }

    pub(super) fn entry<I: cpool::TryFromItem<'a>>(&self, index: Index<I>) -> Result<&I> {
        let unusable = |_| Fault::new(format!("constant {} is missing or of the wrong kind", index.as_u16()));
        self.entries().get(index).map_err(unusable)
    }

    pub(super) fn text(&self, index: Text<'a>) -> Result<&'a MStr> {
        Ok(self.entry(index)?.content)
    }

    pub(super) fn name(&self, index: Text<'a>) -> Result<Name> {
        self.names.get(index, || {
            let text = self.text(index)?;
            Ok(text.to_str().map_or_else(|| text.chars_lossy().collect::<String>().into(), Name::from))
        })
    }

    /// A string literal, which may hold lone surrogates.
    pub(super) fn string(&self, index: Text<'a>) -> Result<JavaString> {
        self.strings.get(index, || {
            let units = decode_mutf8(self.text(index)?.as_bytes());
            Ok(units.ok_or_else(|| Fault::new("a string is not modified UTF-8"))?.into())
        })
    }

    pub(super) fn class(&self, index: Index<cpool::Class<'a>>) -> Result<Type> {
        let text = self.entry(index)?.name;
        self.classes.get(text, || {
            let name = self.name(text)?;
            let parsed = if name.starts_with('[') { Type::parse(&name) } else { Type::of_class(&name) };
            parsed.ok_or_else(|| Fault::new(format!("{name:?} is not a class name")))
        })
    }

    /// A type descriptor, which may be `V`.
    pub(super) fn descriptor(&self, index: Text<'a>) -> Result<Type> {
        self.descriptors.get(index, || {
            let text = self.name(index)?;
            Type::parse(&text).ok_or_else(|| Fault::new(format!("{text:?} is not a type descriptor")))
        })
    }

    /// The descriptor of a type that a variable can have.
    pub(super) fn value_type(&self, index: Text<'a>) -> Result<Type> {
        let ty = self.descriptor(index)?;
        if ty.storage().is_some() { Ok(ty) } else { Err(Fault::new("a value cannot have the type void")) }
    }

    pub(super) fn proto(&self, index: Text<'a>) -> Result<Proto> {
        self.protos.get(index, || {
            let text = self.name(index)?;
            Proto::parse(&text)
                .filter(|proto| proto.register_count() <= MAX_PARAMETER_SLOTS)
                .ok_or_else(|| Fault::new(format!("{text:?} is not a method descriptor")))
        })
    }

    pub(super) fn field(&self, index: Index<cpool::FieldRef<'a>>) -> Result<Arc<FieldRef>> {
        self.fields.get(index, || {
            let entry = self.entry(index)?;
            let member = self.entry(entry.name_and_type)?;
            let (name, ty) = (self.name(member.name)?, self.value_type(member.descriptor)?);
            Ok(Arc::new(FieldRef { class: self.class(entry.class)?, name, ty }))
        })
    }

    /// A method of a class or of an interface.
    pub(super) fn method<I>(&self, index: Index<I>) -> Result<Arc<MethodRef>> {
        self.methods.get(index, || match self.entry::<Item<'a>>(Index::new(index.as_u16())?)? {
            Item::MethodRef(entry) => self.method_of(entry.class, entry.name_and_type),
            Item::InterfaceMethodRef(entry) => self.method_of(entry.class, entry.name_and_type),
            _ => Err(Fault::new(format!("constant {} is not a method", index.as_u16()))),
        })
    }

    pub(super) fn method_of(
        &self,
        class: Index<cpool::Class<'a>>,
        member: Index<cpool::NameAndType<'a>>,
    ) -> Result<Arc<MethodRef>> {
        let member = self.entry(member)?;
        let (name, proto) = (self.name(member.name)?, self.proto(member.descriptor)?);
        Ok(Arc::new(MethodRef { class: self.class(class)?, name, proto }))
    }

    fn handle(&self, entry: &cpool::MethodHandle<'a>) -> Result<MethodHandle> {
        let field = || Ok::<_, Fault>(HandleTarget::Field(self.field(Index::new(entry.reference.as_u16())?)?));
        let method = || self.method(entry.reference).map(HandleTarget::Method);
        let (kind, target) = match entry.kind {
            MethodKind::GetField => (HandleKind::InstanceGet, field()?),
            MethodKind::GetStatic => (HandleKind::StaticGet, field()?),
            MethodKind::PutField => (HandleKind::InstancePut, field()?),
            MethodKind::PutStatic => (HandleKind::StaticPut, field()?),
            MethodKind::InvokeVirtual => (HandleKind::InvokeInstance, method()?),
            MethodKind::InvokeStatic => (HandleKind::InvokeStatic, method()?),
            MethodKind::InvokeSpecial => (HandleKind::InvokeDirect, method()?),
            MethodKind::NewInvokeSpecial => (HandleKind::InvokeConstructor, method()?),
            MethodKind::InvokeInterface => (HandleKind::InvokeInterface, method()?),
        };
        Ok(MethodHandle { kind, target })
    }

    /// A constant that needs no bootstrap method.
    pub(super) fn constant(&self, index: Index<Item<'a>>) -> Result<EncodedValue> {
        Ok(match self.entry(index)? {
            Item::Integer(entry) => EncodedValue::Int(entry.value),
            Item::Long(entry) => EncodedValue::Long(entry.value),
            Item::Float(entry) => EncodedValue::Float(entry.value),
            Item::Double(entry) => EncodedValue::Double(entry.value),
            Item::String(entry) => EncodedValue::String(self.string(entry.string)?),
            Item::Class(_) => EncodedValue::Type(self.class(Index::new(index.as_u16())?)?),
            Item::MethodType(entry) => EncodedValue::MethodType(self.proto(entry.descriptor)?),
            Item::MethodHandle(entry) => EncodedValue::MethodHandle(Arc::new(self.handle(entry)?)),
            _ => return Err(Fault::new(format!("constant {} is not a value", index.as_u16()))),
        })
    }

    /// A constant as a value of `ty`. The pool stores booleans, bytes, chars and shorts as ints.
    pub(super) fn typed_constant(&self, ty: &Type, index: Index<Item<'a>>) -> Result<EncodedValue> {
        Ok(match (ty.storage(), self.constant(index)?) {
            (Some(Storage::Boolean), EncodedValue::Int(value)) => EncodedValue::Boolean(value & 1 != 0),
            (Some(Storage::Byte), EncodedValue::Int(value)) => EncodedValue::Byte(value as i8),
            (Some(Storage::Char), EncodedValue::Int(value)) => EncodedValue::Char(value as u16),
            (Some(Storage::Short), EncodedValue::Int(value)) => EncodedValue::Short(value as i16),
            (Some(Storage::Int), value @ EncodedValue::Int(_))
            | (Some(Storage::Long), value @ EncodedValue::Long(_))
            | (Some(Storage::Float), value @ EncodedValue::Float(_))
            | (Some(Storage::Double), value @ EncodedValue::Double(_)) => value,
            (_, value @ EncodedValue::String(_)) if ty.descriptor() == STRING => value,
            _ => return Err(Fault::new(format!("the constant is not of the type {}", ty.java_name()))),
        })
    }

    fn bootstrap(&self, number: u16) -> Result<&Bootstrap<'a>> {
        let read = || {
            let table = self.file.attributes().find_attribute::<BootstrapMethods<'a>>(self.entries())?;
            let entries = table.into_iter().flat_map(|table| table.methods()).map(|entry| {
                let entry = entry?;
                let arguments = entry.arguments().iter().collect::<std::result::Result<_, _>>()?;
                Ok(Bootstrap { handle: entry.method_ref(), arguments })
            });
            entries.collect()
        };
        let table = self.bootstraps.get_or_init(read).as_ref().map_err(Fault::clone)?;
        table.get(usize::from(number)).ok_or_else(|| Fault::new(format!("there is no bootstrap method {number}")))
    }

    /// The site of `invokedynamic`.
    pub(super) fn call_site(&self, index: Index<cpool::InvokeDynamic<'a>>) -> Result<CallSite> {
        let entry = self.entry(index)?;
        let member = self.entry(entry.name_and_type)?;
        self.site(entry.bootstrap_method_attr, member.name, self.proto(member.descriptor)?, &mut Unfolding::default())
    }

    /// A dynamic constant, as a call site that takes nothing and gives the constant.
    pub(super) fn constant_site(
        &self,
        index: Index<Item<'a>>,
        entry: &cpool::Dynamic<'a>,
        unfolding: &mut Unfolding,
    ) -> Result<CallSite> {
        let member = self.entry(entry.name_and_type)?;
        let proto = Proto { params: Arc::default(), result: self.value_type(member.descriptor)? };
        let site = self.site(entry.bootstrap_method_attr, member.name, proto, unfolding)?;
        Ok(CallSite { constant: Some(index.as_u16()), ..site })
    }

    fn site(&self, number: u16, name: Text<'a>, proto: Proto, unfolding: &mut Unfolding) -> Result<CallSite> {
        let Bootstrap { handle, arguments } = self.bootstrap(number)?;
        (unfolding.depth, unfolding.values) = (unfolding.depth + 1, unfolding.values + arguments.len());
        VALUE_NESTING.check(unfolding.depth)?;
        SITE_ARGUMENTS.check(unfolding.values)?;
        let arguments = arguments.iter().map(|&index| match self.entry(index)? {
            Item::Dynamic(entry) if let Some(label) = self.switch_label(entry) => Ok(label),
            Item::Dynamic(entry) => Ok(EncodedValue::Dynamic(Arc::new(self.constant_site(index, entry, unfolding)?))),
            _ => self.constant(index),
        });
        let (arguments, bootstrap) = (arguments.collect::<Result<_>>()?, self.handle(self.entry(*handle)?)?);
        unfolding.depth -= 1;
        Ok(CallSite { bootstrap, name: self.name(name)?, proto, arguments, constant: None })
    }

    /// The enum constant that javac spells as `EnumDesc.of(ClassDesc.of(class), name)`.
    fn switch_label(&self, entry: &cpool::Dynamic<'a>) -> Option<EncodedValue> {
        let string = |index| match self.entry(index).ok()? {
            Item::String(entry) => self.name(entry.string).ok(),
            _ => None,
        };
        let &[class, name] = self.factory_arguments(entry, "Ljava/lang/Enum$EnumDesc;")? else { return None };
        let Item::Dynamic(class) = self.entry(class).ok()? else { return None };
        let &[class] = self.factory_arguments(class, "Ljava/lang/constant/ClassDesc;")? else { return None };
        let class = Type::of_class(&string(class)?.replace('.', "/"))?;
        Some(EncodedValue::Enum(Arc::new(FieldRef { class: class.clone(), name: string(name)?, ty: class })))
    }

    /// The arguments of a dynamic constant that is computed by the method `of` in the class `factory`.
    fn factory_arguments(&self, entry: &cpool::Dynamic<'a>, factory: &str) -> Option<&[Index<Item<'a>>]> {
        let names = |handle: &cpool::MethodHandle<'a>, class: &str, name: &str| {
            self.method(handle.reference)
                .is_ok_and(|method| method.class.descriptor() == class && &*method.name == name)
        };
        let bootstrap = self.bootstrap(entry.bootstrap_method_attr).ok()?;
        let (&target, arguments) = bootstrap.arguments.split_first()?;
        let Item::MethodHandle(target) = self.entry(target).ok()? else { return None };
        let invokes = names(self.entry(bootstrap.handle).ok()?, "Ljava/lang/invoke/ConstantBootstraps;", "invoke");
        (invokes && names(target, factory, "of")).then_some(arguments)
    }
}
