//! The program's part of the heap as text that holds no address, so that two runs can be compared.

use std::fmt::Write;

use dexlift_compiler::abi::Address;
use dexlift_compiler::bytecode::Storage;
use dexlift_compiler::host::MethodId;
use rustc_hash::FxHashMap;

use crate::classes::{Known, KnownField, Loader, Origin};
use crate::exec::{Thread, traces};
use crate::memory::Ref;

/// Numbers objects in the order in which it meets them. It reaches no safepoint.
struct Describer<'a, 'vm> {
    thread: &'a Thread<'vm>,
    objects: Vec<Ref>,
    numbers: FxHashMap<Ref, usize>,
    text: String,
}

/// A line for each static of the program that is not zero, then one for each object that those reach.
pub(super) fn describe_heap(thread: &Thread<'_>) -> String {
    let mut describer = Describer { thread, objects: Vec::new(), numbers: FxHashMap::default(), text: String::new() };
    describer.statics().and_then(|()| describer.objects()).expect("a string takes any text");
    describer.text
}

impl Describer<'_, '_> {
    fn statics(&mut self) -> std::fmt::Result {
        let classes = self.thread.classes;
        // Which classes are loaded depends on the compiler, so what loading alone sets is left out.
        for class in classes
            .sources
            .program
            .class_names()
            .filter_map(|name| classes.loaded(Loader::APP, name))
            .filter(|class| class.origin == Origin::App)
        {
            for (field, declared) in class.fields.iter().zip(class.def.iter().flat_map(|def| &def.fields)) {
                if field.is_static()
                    && declared.initial.is_none()
                    && classes.space().load_bits(field.offset, field.storage, false) != 0
                {
                    write!(self.text, "{}.{} =", class.name, field.name)?;
                    self.cell(field.offset, field.storage)?;
                    self.text.push('\n');
                }
            }
        }
        Ok(())
    }

    fn objects(&mut self) -> std::fmt::Result {
        let mut next = 0;
        while let Some(&object) = self.objects.get(next) {
            let locked = if self.thread.mutator.holds_lock(object) { " locked" } else { "" };
            write!(self.text, "#{next} {}{locked}", self.thread.class_of(object).name)?;
            self.contents(object)?;
            self.text.push('\n');
            next += 1;
        }
        Ok(())
    }

    fn contents(&mut self, object: Ref) -> std::fmt::Result {
        let (thread, class) = (self.thread, self.thread.class_of(object));
        match (class.known, class.element()) {
            (Some(Known::String), _) => write!(self.text, " {:?}", thread.string(object)),
            (Some(Known::Class), _) => write!(self.text, " {}", thread.class_of_mirror(object).name),
            (_, Some(element)) => {
                (0..thread.space().length(object)).try_for_each(|index| self.cell(object.cell(index, element), element))
            }
            _ => {
                for field in
                    thread.classes.ancestry(class).flat_map(|class| &class.fields).filter(|field| !field.is_static())
                {
                    write!(self.text, " {}:", field.name)?;
                    let holder = thread.classes.class(field.holder);
                    let is = |class, known| holder.is(class) && field.offset == thread.classes.offset(known);
                    if is(Known::Throwable, KnownField::Backtrace) {
                        self.backtrace(object, thread.space().field(object, field.offset))?;
                    } else if is(Known::NullPointerException, KnownField::NullPointerMethod) {
                        // A method's number depends on the order in which classes were loaded.
                        let id = Some(MethodId(thread.space().field(object, field.offset))).filter(|id| id.0 != 0);
                        write!(self.text, " {:?}", id.map(|id| &*thread.classes.method(id).name))?;
                    } else {
                        self.cell(object.0 + field.offset, field.storage)?;
                    }
                }
                Ok(())
            }
        }
    }

    fn backtrace(&mut self, throwable: Ref, backtrace: Ref) -> std::fmt::Result {
        let thread = self.thread;
        for frame in (0..).map_while(|index| traces::frame(thread, backtrace, index)) {
            write!(self.text, " {}@{}", frame.method.name, frame.pc.map_or(-1, i64::from))?;
        }
        write!(self.text, " {:?}", traces::recorded_locals(thread, throwable))
    }

    fn cell(&mut self, address: Address, storage: Storage) -> std::fmt::Result {
        let bits = self.thread.space().load_bits(address, storage, false);
        match storage {
            // This prints every NaN alike.
            Storage::Float => write!(self.text, " {:?}", f32::from_bits(bits as u32)),
            Storage::Double => write!(self.text, " {:?}", f64::from_bits(bits)),
            Storage::Long => write!(self.text, " {}", bits as i64),
            Storage::Reference if bits == 0 => write!(self.text, " null"),
            Storage::Reference => {
                let number = *self.numbers.entry(Ref(bits as u32)).or_insert_with_key(|&object| {
                    self.objects.push(object);
                    self.objects.len() - 1
                });
                write!(self.text, " #{number}")
            }
            _ => write!(self.text, " {}", bits as i32),
        }
    }
}
