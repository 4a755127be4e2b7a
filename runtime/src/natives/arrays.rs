//! `System.arraycopy`, with the platform's checks and then HotSpot's. Compiled code does the common cases itself.

use dexlift_compiler::bytecode::Storage;

use crate::classes::{Class, CopyEnd, Known};
use crate::exec::{Native, Result, Thread, Thrown, natives};
use crate::memory::Ref;

pub(super) const NATIVES: &[Native] = natives! {
    "java/lang/System.arraycopy(Ljava/lang/Object;ILjava/lang/Object;II)V" => copy,
};

fn copy(t: &mut Thread, source: Ref, from: i32, destination: Ref, to: i32, count: i32) -> Result<()> {
    let platform = t.classes.sources.platform;
    if let Some((class, message)) = platform.copy_fault(end(t, source, from), end(t, destination, to), count) {
        return Err(t.throw(class, message));
    }
    t.non_null(source)?;
    t.non_null(destination)?;
    let (source_class, destination_class) = (t.class_of(source), t.class_of(destination));
    let source_element = element(t, "source", source_class)?;
    let destination_element = element(t, "destination", destination_class)?;
    if source_element != destination_element {
        return Err(mismatch(t, kind_name(source_element), kind_name(destination_element)));
    }

    let space = t.space();
    let ends = [("source", from, space.length(source)), ("destination", to, space.length(destination))];
    if let Some(fault) = bounds_fault(ends, count, source_element) {
        return Err(t.throw(Known::ArrayIndexOutOfBoundsException, format_args!("arraycopy: {fault}")));
    }
    let (from, to, count) = (from as u32, to as u32, count as u32);

    let classes = t.classes;
    let components = source_class.component.zip(destination_class.component);
    let components = components.map(|(given, wanted)| (classes.class(given), classes.class(wanted)));
    let Some((given, wanted)) =
        components.filter(|(given, wanted)| given.id != wanted.id && !classes.is_subtype(given, wanted))
    else {
        space.copy_elements(source, from, destination, to, count);
        return Ok(());
    };

    // Each element is read once, so that another thread cannot change it between its check and its store.
    for index in 0..count {
        let value: Ref = space.element(source, from + index);
        if !value.is_null() && !classes.is_subtype(t.class_of(value), wanted) {
            return Err(match platform.copied_element_message(from + index, t.class_of(value), destination_class) {
                Some(message) => t.throw(Known::ArrayStoreException, message),
                None => element_mismatch(t, given, wanted),
            });
        }
        space.set_element(destination, to + index, value);
    }
    Ok(())
}

fn end<'vm>(t: &Thread<'vm>, object: Ref, start: i32) -> CopyEnd<'vm> {
    let class = (!object.is_null()).then(|| t.class_of(object));
    CopyEnd { class, length: class.and_then(Class::element).map_or(0, |_| t.space().length(object)), start }
}

fn element(t: &mut Thread, role: &str, class: &Class) -> Result<Storage> {
    class.element().ok_or_else(|| store_fault(t, format!("{role} type {} is not an array", class.java_name())))
}

/// What is wrong with copying `count` elements, given each array's role, start and length.
fn bounds_fault(ends: [(&str, i32, u32); 2], count: i32, element: Storage) -> Option<String> {
    let outside = |prefix: &str, role: &str, index: i64, length: u32| {
        format!("{prefix}{role} index {index} out of bounds for {}[{length}]", kind_name(element))
    };
    if let Some(&(role, start, length)) = ends.iter().find(|&&(_, start, _)| start < 0) {
        return Some(outside("", role, start.into(), length));
    }
    if count < 0 {
        return Some(format!("length {count} is negative"));
    }
    ends.into_iter().find_map(|(role, start, length)| {
        let end = i64::from(start) + i64::from(count);
        (end > length.into()).then(|| outside("last ", role, end, length))
    })
}

fn kind_name(element: Storage) -> &'static str {
    match element {
        Storage::Boolean => "boolean",
        Storage::Byte => "byte",
        Storage::Char => "char",
        Storage::Short => "short",
        Storage::Int => "int",
        Storage::Long => "long",
        Storage::Float => "float",
        Storage::Double => "double",
        Storage::Reference => "object array",
    }
}

fn element_mismatch(t: &mut Thread, given: &Class, wanted: &Class) -> Thrown {
    let (given_name, wanted_name) = (given.java_name(), wanted.java_name());
    if !t.classes.is_subtype(wanted, given) {
        return mismatch(t, &given_name, &wanted_name);
    }
    let what = format!("one of the elements of {given_name}[] to the type of the destination array, {wanted_name}");
    store_fault(t, format!("element type mismatch: can not cast {what}"))
}

fn mismatch(t: &mut Thread, given: &str, wanted: &str) -> Thrown {
    store_fault(t, format!("type mismatch: can not copy {given}[] into {wanted}[]"))
}

fn store_fault(t: &mut Thread, fault: String) -> Thrown {
    t.throw(Known::ArrayStoreException, format_args!("arraycopy: {fault}"))
}
