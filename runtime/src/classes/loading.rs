//! From a name to a linked class: asks the loaders in turn, and loads the supertypes first.

use std::sync::Arc;

use dexlift_compiler::abi::PRIMARY_SUPERS;
use dexlift_compiler::bytecode::limits::HIERARCHY_DEPTH;
use dexlift_compiler::bytecode::{self, Type};

use super::link::{Linker, Supertypes};
use super::{Class, Classes, Known, LinkError, Loader, Origin};

const MAX_ARRAY_DIMENSIONS: usize = 255;

type Outcome<'vm> = Result<&'vm Class, LinkError>;

impl Classes {
    /// Loads and links a class, an array type or a primitive type, with no access check.
    pub fn load(&self, loader: Loader, name: &Type) -> Outcome<'_> {
        Loading::new(self).load(loader, name).unwrap_or_else(|TooDeep| Err(LinkError::too_deep(name)))
    }

    /// Adds a class that the VM generated. An earlier answer for its name holds.
    pub fn define(&self, loader: Loader, def: bytecode::Class, origin: Origin) -> Outcome<'_> {
        let name = def.name.clone();
        let outcome = Loading::new(self).link(loader, &Arc::new(def), origin);
        outcome.unwrap_or_else(|TooDeep| self.define_once(loader, &name, || Err(LinkError::too_deep(&name))))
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
        let supertypes = Supertypes { superclass: Some(object), interfaces, missing: component.broken.clone() };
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
            return Ok(classes.define_once(Loader::Boot, name, || Linker::new(classes, Loader::Boot).primitive(name)));
        }
        if let Some(parent) = loader.parent_for(name) {
            match self.load(parent, name)? {
                Err(error) if error.is_missing_class() => {}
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
            Ok((def, origin)) => self.link(loader, &def, origin),
            // A program can ask for any number of names, so a miss is not kept. The inputs never change.
            Err(error) if error.is_missing_class() => Ok(Err(error)),
            Err(error) => Ok(classes.define_once(loader, name, || Err(error))),
        }
    }

    fn link(&mut self, loader: Loader, def: &Arc<bytecode::Class>, origin: Origin) -> Result<Outcome<'vm>, TooDeep> {
        self.waiting.push((loader, def.name.clone()));
        let outcomes = def.superclass.iter().chain(&def.interfaces).map(|name| self.load(loader, name));
        let outcomes = outcomes.collect::<Result<_, _>>()?;
        self.waiting.pop();
        let (classes, supertypes) = (self.classes, self.gather_supertypes(def, outcomes));
        Ok(classes.define_once(loader, &def.name, || Linker::new(classes, loader).class(def, origin, &supertypes?)))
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
            let missing = match outcome {
                Ok(class) => {
                    if index == 0 {
                        supertypes.superclass = Some(class);
                    } else {
                        supertypes.interfaces.push(class);
                    }
                    class.broken.clone()
                }
                Err(mut error) if error.is_missing_class() => {
                    error.message += &format!(", a supertype of {}", def.name.java_name());
                    Some(error)
                }
                Err(error) => return Err(error),
            };
            supertypes.missing = supertypes.missing.or(missing);
        }
        if supertypes.superclass.is_none() && def.superclass.is_some() {
            supertypes.superclass = Some(self.classes.core(Known::Object));
        }
        Ok(supertypes)
    }
}
