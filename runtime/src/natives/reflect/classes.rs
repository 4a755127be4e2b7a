//! What `java.lang.Class` asks of the VM.

use dexlift_compiler::bytecode::{AccessFlags, Proto, Type, proxy_class};

use super::{interned, mirror_or_null, strings};
use crate::classes::{Class, Kind, Known, Loader, Origin};
use crate::exec::{Native, Result, Thread, natives, traces};
use crate::memory::Ref;

pub(crate) const NATIVES: &[Native] = natives! {
    "java/lang/Class.getPrimitiveClass(Ljava/lang/String;)Ljava/lang/Class;" => primitive,
    "jdk/internal/core/reflect/Classes.traits(Ljava/lang/Class;)I" => traits,
    "jdk/internal/core/reflect/Classes.name(Ljava/lang/Class;)Ljava/lang/String;" => name,
    "jdk/internal/core/reflect/Classes.descriptor(Ljava/lang/Class;)Ljava/lang/String;" => descriptor,
    "jdk/internal/core/reflect/Classes.superclass(Ljava/lang/Class;)Ljava/lang/Class;" => superclass,
    "jdk/internal/core/reflect/Classes.interfaces(Ljava/lang/Class;)[Ljava/lang/Class;" => interfaces,
    "jdk/internal/core/reflect/Classes.component(Ljava/lang/Class;)Ljava/lang/Class;" => component,
    "jdk/internal/core/reflect/Classes.arrayOf(Ljava/lang/Class;)Ljava/lang/Class;" => array_type,
    "jdk/internal/core/reflect/Classes.nestHost(Ljava/lang/Class;)Ljava/lang/Class;" => nest_host,
    "jdk/internal/core/reflect/Classes.isSubtype(Ljava/lang/Class;Ljava/lang/Class;)Z" => is_subtype,
    "jdk/internal/core/reflect/Classes.load(Ljava/lang/String;)Ljava/lang/Class;" => load,
    "jdk/internal/core/reflect/Classes.find(Ljava/lang/String;)Ljava/lang/Class;" => find,
    "jdk/internal/core/reflect/Classes.link(Ljava/lang/Class;)V" => link,
    "jdk/internal/core/reflect/Classes.initialize(Ljava/lang/Class;)V" => initialize,
    "jdk/internal/core/reflect/Classes.nesting(Ljava/lang/Class;)[Ljava/lang/String;" => nesting,
    "jdk/internal/core/reflect/Classes.related(Ljava/lang/Class;Z)[Ljava/lang/String;" => related,
    "jdk/internal/core/reflect/Access.caller(I)Ljava/lang/Class;" => caller,
    "java/lang/reflect/Array.allocate(Ljava/lang/Class;I)Ljava/lang/Object;" => new_array,
    "java/lang/reflect/ProxyClass.define(Ljava/lang/String;[Ljava/lang/Class;[Ljava/lang/String;)Ljava/lang/Class;" =>
        define_proxy,
};

/// The classes whose frames lie between a caller and the check of its access.
const REFLECTION: [&str; 5] = [
    "Ljava/lang/Class;",
    "Ljava/lang/reflect/",
    "Ljava/lang/invoke/MethodHandles;",
    "Ljdk/internal/core/reflect/",
    "Ljdk/internal/reflect/",
];

fn primitive(t: &mut Thread, name: Ref) -> Result<Ref> {
    let name = t.string(name);
    let descriptor =
        ["Z", "B", "C", "S", "I", "J", "F", "D", "V"].into_iter().find(|&d| Type::new(d).java_name() == name);
    let class = descriptor.map(|descriptor| t.load(Loader::Boot, &Type::new(descriptor))).transpose()?;
    mirror_or_null(t, class)
}

/// The bits that `Classes` names.
fn traits(t: &mut Thread, mirror: Ref) -> Result<i32> {
    let class = t.non_null(mirror).map(|mirror| t.class_of_mirror(mirror))?;
    let element = t.classes.innermost(class);
    let inner = element.def.as_ref().and_then(|def| def.nesting.inner.as_ref());
    let mut modifiers = inner.map_or(element.flags, |inner| inner.flags) - AccessFlags::SYNCHRONIZED;
    if class.def.is_none() {
        modifiers &= AccessFlags::PUBLIC | AccessFlags::PROTECTED | AccessFlags::PRIVATE;
        modifiers |= AccessFlags::ABSTRACT | AccessFlags::FINAL;
    } else {
        // What the VM acts on outweighs what an annotation says.
        let binding = AccessFlags::INTERFACE | AccessFlags::ABSTRACT | AccessFlags::ENUM;
        modifiers = (modifiers - binding) | (class.flags & binding);
    }
    let traits = [
        class.kind == Kind::Array,
        class.kind == Kind::Primitive,
        element.origin != Origin::App,
        element.is_internal(),
        class.def.is_some() && class.is_generated(),
        element.flags.contains(AccessFlags::PUBLIC),
        class.def.is_some() && inner.is_some(),
        true,
    ];
    let modifiers = modifiers.bits() as i32 & 0xffff;
    Ok((16..).zip(traits).fold(modifiers, |bits, (shift, holds)| bits | i32::from(holds) << shift))
}

/// The mark in a generated class's name is left out for a proxy, and is a slash for the others, as on HotSpot.
fn name(t: &mut Thread, mirror: Ref) -> Result<Ref> {
    let class = t.class_of_mirror(mirror);
    let mut name = class.java_name();
    if class.is_generated()
        && let Some((before, after)) = name.rsplit_once('.')
    {
        name = [before, if before.ends_with("$Proxy") { "" } else { "/" }, after].concat();
    }
    interned(t, &name)
}

fn descriptor(t: &mut Thread, mirror: Ref) -> Result<Ref> {
    t.new_string(t.class_of_mirror(mirror).name.descriptor())
}

/// A class whose supertype is missing would give a false answer.
fn whole<'vm>(t: &mut Thread<'vm>, mirror: Ref) -> Result<&'vm Class> {
    t.class_of_mirror(mirror).require_whole().map_err(|error| t.raise(&error))
}

fn superclass(t: &mut Thread, mirror: Ref) -> Result<Ref> {
    let class = whole(t, mirror)?;
    mirror_or_null(t, class.superclass.filter(|_| !class.is_interface()).map(|id| t.classes.class(id)))
}

fn interfaces(t: &mut Thread, mirror: Ref) -> Result<Ref> {
    let class = whole(t, mirror)?;
    t.new_object_array(Known::ClassArray, &class.interfaces, |t, &id| t.mirror(t.classes.class(id)))
}

fn component(t: &mut Thread, mirror: Ref) -> Result<Ref> {
    mirror_or_null(t, t.class_of_mirror(mirror).component.map(|id| t.classes.class(id)))
}

fn array_type(t: &mut Thread, mirror: Ref) -> Result<Ref> {
    mirror_or_null(t, t.classes.array_of(t.class_of_mirror(mirror)).ok())
}

fn nest_host(t: &mut Thread, mirror: Ref) -> Result<Ref> {
    t.mirror(t.classes.nest_host(t.classes.acts_for(t.class_of_mirror(mirror))))
}

fn is_subtype(t: &mut Thread, class: Ref, supertype: Ref) -> bool {
    t.classes.is_subtype(t.class_of_mirror(class), t.class_of_mirror(supertype))
}

fn load(t: &mut Thread, descriptor: Ref) -> Result<Ref> {
    let class = t.load(Loader::App, &Type::new(t.string(descriptor)))?;
    t.mirror(class)
}

fn find(t: &mut Thread, descriptor: Ref) -> Result<Ref> {
    match Type::parse(&t.string(descriptor)).map(|name| t.classes.load(Loader::App, &name)) {
        Some(Ok(class)) => t.mirror(class),
        Some(Err(error)) if !error.is_missing_class() => Err(t.raise(&error)),
        _ => Ok(Ref::NULL),
    }
}

fn link(t: &mut Thread, mirror: Ref) -> Result<()> {
    t.classes.link_fully(t.class_of_mirror(mirror)).map_err(|error| t.raise(&error))
}

fn initialize(t: &mut Thread, mirror: Ref) -> Result<()> {
    t.initialize(t.class_of_mirror(mirror))
}

fn nesting(t: &mut Thread, mirror: Ref) -> Result<Ref> {
    let Some(def) = &t.class_of_mirror(mirror).def else { return strings(t, &[None, None, None, None]) };
    let method = def.nesting.enclosing_method.as_ref();
    let class = def.nesting.enclosing_class.as_ref().or(method.map(|method| &method.class));
    let simple_name = def.nesting.inner.as_ref().and_then(|inner| inner.simple_name.as_deref());
    let (name, proto) = method.map(|method| (method.name.to_string(), method.proto.to_string())).unzip();
    strings(t, &[simple_name.map(str::to_owned), class.map(Type::to_string), name, proto])
}

fn related(t: &mut Thread, mirror: Ref, members: bool) -> Result<Ref> {
    let nesting = t.class_of_mirror(mirror).def.iter().map(|def| &def.nesting);
    let classes = nesting.flat_map(|nesting| if members { &nesting.member_classes } else { &nesting.nest_members });
    strings(t, &classes.map(|class| Some(class.to_string())).collect::<Vec<_>>())
}

fn caller(t: &mut Thread, skip: i32) -> Result<Ref> {
    let is_reflection = |class: &Class| REFLECTION.iter().any(|prefix| class.name.descriptor().starts_with(prefix));
    let mut skipped = 0..skip;
    let caller = traces::find_caller(t, |class| !is_reflection(class) && skipped.next().is_none());
    mirror_or_null(t, caller)
}

fn new_array(t: &mut Thread, array_class: Ref, length: i32) -> Result<Ref> {
    t.new_array(t.class_of_mirror(array_class), length)
}

fn define_proxy(t: &mut Thread, descriptor: Ref, interfaces: Ref, signatures: Ref) -> Result<Ref> {
    let interfaces = t.space().to_vec(interfaces).into_iter().map(|mirror| t.class_of_mirror(mirror).name.clone());
    let signatures: Vec<_> = t.space().to_vec(signatures).into_iter().map(|text| t.string(text)).collect();
    let methods = signatures.as_chunks().0.iter().map(|[name, proto]| Some((name.as_str(), Proto::parse(proto)?)));
    let name = Type::new(t.string(descriptor));
    let def = methods.collect::<Option<Vec<_>>>().and_then(|methods| proxy_class(name, interfaces.collect(), methods));
    let def = def.ok_or_else(|| t.throw(Known::IllegalArgumentException, "a method has too many parameters"))?;
    let class = t.classes.define(Loader::App, def, Origin::App).map_err(|error| t.raise(&error))?;
    t.mirror(class)
}
