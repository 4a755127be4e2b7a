//! What `java.lang.Class` asks of the VM.

use dexlift_compiler::abi::{ClassRecord, PRIMARY_SUPERS};
use dexlift_compiler::bytecode::{AccessFlags, EncodedValue, Type};

use super::{interned, mirror_or_null, strings};
use crate::classes::{Class, Kind, Known, Loader, Origin, Role};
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
    "jdk/internal/core/reflect/Classes.link(Ljava/lang/Class;)V" => link,
    "jdk/internal/core/reflect/Classes.initialize(Ljava/lang/Class;)Z" => initialize,
    "jdk/internal/core/reflect/Classes.nesting(Ljava/lang/Class;)[Ljava/lang/String;" => nesting,
    "jdk/internal/core/reflect/Classes.related(Ljava/lang/Class;Z)[Ljava/lang/String;" => related,
    "jdk/internal/core/reflect/Access.caller(I)Ljava/lang/Class;" => caller,
    "java/lang/reflect/Array.allocate(Ljava/lang/Class;I)Ljava/lang/Object;" => new_array,
    "jdk/internal/core/reflect/Access.nearestOfProgram()Ljava/lang/Class;" => nearest_of_program,
    "java/lang/invoke/Site.findHolder()Ljava/lang/Class;" => site_holder,
    "jdk/internal/core/reflect/Classes.host(Ljava/lang/Class;)Ljava/lang/Class;" =>
        |t: &mut Thread, mirror: Ref| t.mirror(t.classes.acts_for(t.class_of_mirror(mirror))),
    "jdk/internal/core/reflect/Classes.subtypeTest(Ljava/lang/Class;)I" => subtype_test,
    "jdk/internal/core/reflect/Classes.lacks(Ljava/lang/Class;Ljava/lang/String;)Z" =>
        |t: &mut Thread, mirror: Ref, name: Ref| t.classes.lacks_member(t.class_of_mirror(mirror), &t.string(name)),
    "jdk/internal/core/reflect/Classes.hasInitializer(Ljava/lang/Class;)Z" =>
        |t: &mut Thread, mirror: Ref| t.class_of_mirror(mirror).initializer().is_some(),
    "jdk/internal/core/reflect/Classes.serialVersionInJdk(Ljava/lang/Class;)[J" => serial_version_in_jdk,
};

/// The classes whose frames lie between a caller and the check of its access.
const REFLECTION: [&str; 5] = [
    "Ljava/lang/Class;",
    "Ljava/lang/reflect/",
    "Ljava/lang/invoke/",
    "Ljdk/internal/core/reflect/",
    "Ljdk/internal/reflect/",
];

fn primitive(t: &mut Thread, name: Ref) -> Result<Ref> {
    let name = t.string(name);
    let descriptor =
        ["Z", "B", "C", "S", "I", "J", "F", "D", "V"].into_iter().find(|&d| Type::new(d).java_name() == name);
    let class = descriptor.map(|descriptor| t.load(Loader::BOOT, &Type::new(descriptor))).transpose()?;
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
        element.is_internal,
        class.def.is_some() && class.is_generated(),
        element.flags.contains(AccessFlags::PUBLIC),
        class.def.is_some() && inner.is_some(),
        true,
        class.role != Role::Named && class.superclass.is_none_or(|parent| !t.classes.class(parent).is(Known::Proxy)),
        element.origin == Origin::Core,
        class.broken.is_some() || class.lacking.is_some(),
    ];
    let modifiers = modifiers.bits() as i32 & 0xffff;
    Ok((16..).zip(traits).fold(modifiers, |bits, (shift, holds)| bits | i32::from(holds) << shift))
}

/// The mark in a generated class's name is left out for a proxy, and is a slash for the others, as on HotSpot.
fn name(t: &mut Thread, mirror: Ref) -> Result<Ref> {
    let class = t.class_of_mirror(mirror);
    let mut name = class.java_name();
    if t.classes.innermost(class).role != Role::Named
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
    let (classes, class) = (t.classes, t.class_of_mirror(mirror));
    t.linking(|| classes.load_nest_host(class))?;
    t.mirror(classes.nest_host(classes.acts_for(class)))
}

/// Where the record of another class says whether it is a subtype; negated if the slot is only a cache.
fn subtype_test(t: &mut Thread, mirror: Ref) -> i32 {
    let slot = t.space().class_record(t.class_of_mirror(mirror).id).super_slot as usize;
    let offset = (std::mem::offset_of!(ClassRecord, supers) + 4 * slot) as i32;
    if slot < PRIMARY_SUPERS { offset } else { -offset }
}

/// An array of the `serialVersionUID` that the JDK's class of this name declares, or null.
fn serial_version_in_jdk(t: &mut Thread, mirror: Ref) -> Result<Ref> {
    let real = t.classes.sources.jdk().and_then(|jdk| jdk.class(&t.class_of_mirror(mirror).name)?.ok());
    let field = real.into_iter().flat_map(|class| class.fields).find(|field| &*field.name == "serialVersionUID");
    match field.and_then(|field| field.initial) {
        Some(EncodedValue::Long(version)) => t.new_array_of(&[version]),
        _ => Ok(Ref::NULL),
    }
}

fn is_subtype(t: &mut Thread, class: Ref, supertype: Ref) -> bool {
    let (class, supertype) = (t.class_of_mirror(class), t.class_of_mirror(supertype));
    let is_subtype = t.classes.is_subtype(class, supertype);
    if !is_subtype {
        t.note_doubt(class, supertype);
    }
    is_subtype
}

fn link(t: &mut Thread, mirror: Ref) -> Result<()> {
    let (classes, class) = (t.classes, t.class_of_mirror(mirror));
    t.linking(|| classes.link_fully(class))
}

fn initialize(t: &mut Thread, mirror: Ref) -> Result<bool> {
    let class = t.class_of_mirror(mirror);
    t.initialize(class).map(|()| t.classes.is_initialized(class))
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
    let (classes, mut skipped, mut is_indirect) = (t.classes, 0..skip, false);
    let frame = traces::find_frame(t, |method| {
        let class = classes.class(method.holder);
        let is_reflection = REFLECTION.iter().any(|prefix| class.name.descriptor().starts_with(prefix));
        if class.role == Role::Accessor || is_reflection && class.origin != Origin::App {
            let is_native_invoke = &*method.name == "invoke" && method.flags.contains(AccessFlags::NATIVE);
            is_indirect |= class.role == Role::Accessor || is_native_invoke;
            return false;
        }
        let is_skipped = skipped.next().is_some();
        is_indirect &= !is_skipped;
        !is_skipped
    });
    let caller = frame.map(|method| classes.acts_for(classes.class(method.holder)));
    // A program can have the library call any method by reflection, and must not gain the library's rights that way.
    mirror_or_null(t, caller.filter(|class| class.origin == Origin::App || !is_indirect))
}

fn nearest_of_program(t: &mut Thread) -> Result<Ref> {
    let classes = t.classes;
    let frame = traces::find_frame(t, |method| classes.class(method.holder).origin == Origin::App);
    mirror_or_null(t, frame.map(|method| classes.class(method.holder)))
}

/// The generated class whose initializer is making a `Site`; null for any other caller.
fn site_holder(t: &mut Thread) -> Result<Ref> {
    let mut own_frames = 0..2;
    let frame = traces::find_frame(t, |_| own_frames.next().is_none()).filter(|method| &*method.name == "<clinit>");
    mirror_or_null(t, frame.map(|method| t.classes.class(method.holder)).filter(|class| class.is_generated()))
}

fn new_array(t: &mut Thread, array_class: Ref, length: i32) -> Result<Ref> {
    t.new_array(t.class_of_mirror(array_class), length)
}
