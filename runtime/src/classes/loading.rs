//! From a name to a linked class: asks the loaders in turn, and loads the supertypes first.

use std::sync::Arc;

use dexlift_compiler::abi::PRIMARY_SUPERS;
use dexlift_compiler::bytecode::limits::HIERARCHY_DEPTH;
use dexlift_compiler::bytecode::{self, Type};

use super::link::{Linker, Supertypes};
use super::members::is_virtual;
use super::{Asker, Class, Classes, Known, LinkError, Loader, Origin, Role, is_reserved};

const MAX_ARRAY_DIMENSIONS: usize = 255;

type Outcome<'vm> = Result<&'vm Class, LinkError>;

/// What a loader makes a class from.
#[derive(Clone)]
pub(crate) struct Definition {
    pub def: Arc<bytecode::Class>,
    pub origin: Origin,
    pub role: Role,
}

impl Classes {
    /// Loads and links a class, an array type or a primitive type, with no access check. For a name that a guest's loader
    /// has not been asked for, the error is an open question.
    pub fn load(&self, loader: Loader, name: &Type) -> Outcome<'_> {
        Loading::new(self).load(loader, name).unwrap_or_else(|TooDeep| Err(LinkError::too_deep(name)))
    }

    /// As [`Classes::load`], where it matters which class a name means, and not whether the loader would give it.
    pub fn identify(&self, loader: Loader, name: &Type) -> Outcome<'_> {
        self.load(if is_reserved(name) { Loader::BOOT } else { loader }, name)
    }

    /// The class that a name in the code of `from` means. A missing one is an open question until an instruction of that
    /// class has failed for it, since the program may still define it.
    pub(super) fn load_for(&self, from: &Class, name: &Type) -> Outcome<'_> {
        let outcome = if from.is_generated() { self.identify(from.loader, name) } else { self.load(from.loader, name) };
        let is_missing = outcome.as_ref().is_err_and(LinkError::is_missing_class);
        if from.loader == Loader::BOOT || !is_missing && from.failed_names.lock().is_empty() {
            return outcome;
        }
        let element = Type::new(name.descriptor().trim_start_matches('['));
        match (from.failed_names.lock().get(&element), outcome) {
            (Some(earlier), _) => Err(earlier.clone()),
            (None, Err(error)) if is_missing && self.defined(from.loader, &element).is_none() => {
                Err(error.into_question(from.loader, vec![element], Asker::Class(from.id)))
            }
            (None, outcome) => outcome,
        }
    }

    /// Adds a class that the program or the VM has made. An earlier answer for its name holds.
    pub fn define(&self, loader: Loader, definition: &Definition) -> Outcome<'_> {
        let outcome = Loading::new(self).link(loader, definition);
        outcome.unwrap_or_else(|TooDeep| Err(LinkError::too_deep(&definition.def.name)))
    }

    /// The class of arrays of `component`. It belongs to the component's loader.
    pub fn array_of(&self, component: &Class) -> Outcome<'_> {
        if let Some(&array) = component.array.get() {
            return Ok(self.class(array));
        }
        let descriptor = component.name.descriptor();
        if descriptor == "V" || descriptor.bytes().take_while(|&byte| byte == b'[').count() == MAX_ARRAY_DIMENSIONS {
            return Err(LinkError::missing_class(&component.name.array(), " (there is no such array type)"));
        }
        let object = self.core(Known::Object);
        let mut display = smallvec::smallvec![object.id];
        for &ancestor in component.display.iter().take(PRIMARY_SUPERS - 1).filter(|&&id| id != component.id) {
            display.push(self.array_of(self.class(ancestor))?.id);
        }
        let interfaces = vec![self.core(Known::Cloneable), self.core(Known::Serializable)];
        let supertypes = Supertypes {
            superclass: Some(object),
            interfaces,
            missing: component.missing_supertype().cloned(),
            lacking: None,
        };
        let link = || Linker::new(self, component.loader).array(component, &supertypes, display);
        let array = self.define_once(component.loader, &component.name.array(), link)?;
        component.array.get_or_init(|| array.id);
        Ok(array)
    }
}

/// The search for supertypes went too deep. That is the fault of the class where it began, not of those on the way.
struct TooDeep;

/// The loading of one class, and of the supertypes that it needs.
struct Loading<'vm> {
    classes: &'vm Classes,
    /// The classes that wait for a supertype, outermost first.
    waiting: Vec<(Loader, Type)>,
}

impl<'vm> Loading<'vm> {
    fn new(classes: &'vm Classes) -> Self {
        Self { classes, waiting: Vec::new() }
    }

    fn load(&mut self, loader: Loader, name: &Type) -> Result<Outcome<'vm>, TooDeep> {
        let classes = self.classes;
        if let Some(outcome) = classes.defined(loader, name) {
            return Ok(outcome);
        }
        if let Some(component) = name.component() {
            return Ok(self.load(loader, &component)?.and_then(|component| classes.array_of(component)));
        }
        if !name.is_reference() {
            return Ok(classes.define_once(Loader::BOOT, name, || Linker::new(classes, Loader::BOOT).primitive(name)));
        }
        if loader.is_guest() {
            return Ok(Err(LinkError::missing_class(name, "").into_question(
                loader,
                vec![name.clone()],
                Asker::Anyone,
            )));
        }
        if loader == Loader::APP && classes.sources.asks_boot_first(name) {
            match self.load(Loader::BOOT, name)? {
                Err(error) if error.is_missing_class() => {}
                Ok(class) if class.origin == Origin::Jdk && !classes.sources.is_on_platform(name) => {}
                outcome => return Ok(outcome),
            }
        }
        if self.waiting.iter().any(|(other_loader, other)| (*other_loader, other) == (loader, name)) {
            return Ok(Err(LinkError::new(Known::ClassCircularityError, name.java_name())));
        }
        if self.waiting.len() > HIERARCHY_DEPTH.most {
            return Err(TooDeep);
        }
        match classes.sources.find(loader, name) {
            Ok((def, origin)) => self.link(loader, &Definition { def, origin, role: Role::Named }),
            // A program can ask for any number of names, so a miss is not kept.
            Err(error) if error.is_missing_class() => Ok(Err(error)),
            Err(error) => Ok(classes.define_once(loader, name, || Err(error))),
        }
    }

    fn link(&mut self, loader: Loader, definition: &Definition) -> Result<Outcome<'vm>, TooDeep> {
        let (classes, def) = (self.classes, &definition.def);
        self.waiting.push((loader, def.name.clone()));
        let asked = |name| if definition.role.is_generated() && is_reserved(name) { Loader::BOOT } else { loader };
        let outcomes = def.superclass.iter().chain(&def.interfaces).map(|name| self.load(asked(name), name));
        let outcomes = outcomes.collect::<Result<_, _>>()?;
        self.waiting.pop();
        let supertypes = self.gather_supertypes(def, outcomes);
        let supertypes = supertypes.and_then(|found| self.bind_overrides(loader, def, &found).map(|()| found));
        Ok(match supertypes {
            Err(error) if error.is_open() => Err(error),
            _ => {
                classes.define_once(loader, &def.name, || Linker::new(classes, loader).class(definition, &supertypes?))
            }
        })
    }

    /// A missing supertype leaves a class that has statics only. Any other fault is the class's too.
    fn gather_supertypes(
        &self,
        def: &bytecode::Class,
        outcomes: Vec<Outcome<'vm>>,
    ) -> Result<Supertypes<'vm>, LinkError> {
        let mut supertypes = Supertypes::default();
        if def.superclass.is_none() != (Known::named(&def.name) == Some(Known::Object)) {
            return Err(LinkError::malformed(format_args!("{} has no superclass", def.name.java_name())));
        }
        for (index, outcome) in outcomes.into_iter().enumerate() {
            let (missing, lacking) = match outcome {
                Ok(class) => {
                    match index {
                        0 => supertypes.superclass = Some(class),
                        _ => supertypes.interfaces.push(class),
                    }
                    (class.broken.clone(), class.lacking.clone())
                }
                Err(mut error) if error.is_missing_class() && !error.is_open() => {
                    error.message += &format!(", a supertype of {}", def.name.java_name());
                    match index > 0 && self.classes.sources.platform.tolerates_missing(&def.interfaces[index - 1]) {
                        true => (None, Some(error)),
                        false => (Some(error), None),
                    }
                }
                Err(error) => return Err(error),
            };
            (supertypes.missing, supertypes.lacking) = (supertypes.missing.or(missing), supertypes.lacking.or(lacking));
        }
        if supertypes.superclass.is_none() && def.superclass.is_some() {
            supertypes.superclass = Some(self.classes.core(Known::Object));
        }
        Ok(supertypes)
    }

    /// A method gets the arguments that were checked for the one that it overrides, so their loaders must agree.
    fn bind_overrides(
        &self,
        loader: Loader,
        def: &bytecode::Class,
        supertypes: &Supertypes<'_>,
    ) -> Result<(), LinkError> {
        let ancestors = supertypes.superclass.into_iter().flat_map(|parent| self.classes.ancestry(parent));
        for ancestor in ancestors.filter(|ancestor| ancestor.loader != loader) {
            for method in def.methods.iter().filter(|method| is_virtual(&method.name, method.flags)) {
                if ancestor.method(&method.name, &method.proto).is_some_and(|inherited| inherited.is_virtual()) {
                    self.classes.agree([loader, ancestor.loader], method.proto.types())?;
                }
            }
        }
        Ok(())
    }
}
