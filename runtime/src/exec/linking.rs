//! Settles the questions of [`crate::classes`] that need a running thread, and reports what an answer depends on.

use dexlift_compiler::bytecode::Type;

use super::{Result, Thread, Thrown, Value};
use crate::classes::{Asker, Cause, Class, Known, KnownMethod, LinkError, Loader, Origin, Question};
use crate::gaps::Influence;

impl<'vm> Thread<'vm> {
    /// Repeats a request until no question is open, and throws its error if it has one. It may run a guest's loader.
    #[inline]
    pub fn linking<T>(&mut self, mut request: impl FnMut() -> std::result::Result<T, LinkError>) -> Result<T> {
        loop {
            match request() {
                Ok(answer) => return Ok(answer),
                Err(LinkError { cause: Cause::Open(question), .. }) => settle(self, &question)?,
                Err(error) => return Err(self.raise(&error)),
            }
        }
    }

    /// Loads a class, an array type or a primitive type, with no access check.
    pub fn load(&mut self, loader: Loader, name: &Type) -> Result<&'vm Class> {
        let classes = self.classes;
        self.linking(|| classes.load(loader, name))
    }

    /// As [`Thread::load`], but a class that is missing is no error.
    pub fn find(&mut self, loader: Loader, name: &Type) -> Result<Option<&'vm Class>> {
        match self.classes.load(loader, name) {
            Ok(class) => Ok(Some(class)),
            Err(LinkError { cause: Cause::Open(question), .. }) => {
                if ask(self, loader, &question.names[0])? {
                    self.load(loader, name).map(Some)
                } else {
                    Ok(None)
                }
            }
            Err(error) if error.is_missing_class() => {
                self.note_cause(&error);
                Ok(None)
            }
            Err(error) => Err(self.raise(&error)),
        }
    }

    /// Records that the answer being worked out depends on something, and so do the classes being initialized.
    pub fn note(&mut self, influence: &Influence) {
        let innermost = self.initializing.last().map(|&class| self.classes.class(class).origin);
        // The library's initializers seed their own generators, which an answer rarely uses.
        if matches!(influence, Influence::Gap(_)) || innermost.is_none_or(|origin| origin == Origin::App) {
            self.vm.influences.add(influence);
            self.initializing.iter().for_each(|&class| self.classes.taint(class, influence));
        }
    }

    pub fn note_gap(&mut self, text: impl std::fmt::Display) {
        self.note(&Influence::Gap(text.to_string().into()));
    }

    /// A class has turned out to be no subtype of another. On a device it may be one, by way of a type that we lack.
    pub fn note_doubt(&mut self, class: &Class, supertype: &Class) {
        let lacking = class.broken.as_ref().or(class.lacking.as_ref().filter(|_| supertype.is_interface()));
        if let Some(lacking) = lacking.filter(|_| supertype.origin != Origin::App) {
            self.note_cause(lacking);
        }
    }

    /// Records the gap behind an error, if there is one.
    pub fn note_cause(&mut self, error: &LinkError) {
        if let Cause::Gap(text) = &error.cause {
            self.note(&Influence::Gap(text.clone()));
        }
    }
}

#[cold]
fn settle(t: &mut Thread<'_>, question: &Question) -> Result<()> {
    for name in &question.names {
        let is_found = match ask(t, question.loader, name) {
            // The verifier asks for more than runs, and the instruction that does need the class asks again.
            Err(Thrown) if question.asker == Asker::Verifier && is_linkage_error(t) => t.catch().map(|_| false),
            outcome => outcome,
        };
        if !is_found? {
            t.classes.give_up(question, name).map_err(|error| t.raise(&error))?;
        }
    }
    Ok(())
}

fn is_linkage_error(t: &Thread<'_>) -> bool {
    t.pending().is_some_and(|thrown| t.classes.is_subtype(t.class_of(thrown), t.classes.core(Known::LinkageError)))
}

/// Calls a guest's loader for a class, and keeps its answer. Returns whether it had one.
fn ask(t: &mut Thread<'_>, loader: Loader, name: &Type) -> Result<bool> {
    // No loader knows the names of generated classes.
    if !loader.is_guest() || name.descriptor().contains('.') {
        return Ok(false);
    }
    let text = t.new_string(&name.java_name())?;
    let mirror =
        t.call(KnownMethod::LoadForVm, &[Value::Ref(t.classes.loader_object(loader)), Value::Ref(text)])?.object();
    match (!mirror.is_null()).then(|| t.class_of_mirror(mirror)).filter(|class| class.name == *name) {
        Some(class) => t.classes.record(loader, name, class).map(|()| true).map_err(|error| t.raise(&error)),
        None => Ok(false),
    }
}
