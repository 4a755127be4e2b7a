//! Classes and their fields.

use super::Parser;
use super::spelling::MODIFIERS;
use crate::model::{AccessFlags, Annotation, Class, Field};
use crate::reading::declarations::{drop_repeated_members, finish_class, finish_field};
use crate::reading::fault::{Fault, Result, bail};

impl Parser<'_> {
    pub(super) fn classes(&mut self) -> Result<Vec<Class>> {
        let mut classes = vec![self.class()?];
        while self.scan.peek().is_some() {
            classes.push(self.class()?);
        }
        Ok(classes)
    }

    fn class(&mut self) -> Result<Class> {
        let source_file = if self.scan.eat_words(&[".source"]) { Some(self.text()?) } else { None };
        let start = self.scan.start();
        self.scan.word_as("`.class`", |word| (word == ".class").then_some(()))?;
        let flags = self.modifiers();
        let mut class = Class { source_file, ..Class::empty(self.ty()?, flags) };
        self.class = Some(class.name.clone());
        while self.scan.peek().is_some() {
            let at = self.scan.at;
            match self.scan.word() {
                ".super" if class.superclass.is_some() => bail!(at, "the class already has a superclass"),
                ".super" => class.superclass = Some(self.ty()?),
                ".implements" => class.interfaces.push(self.ty()?),
                ".source" => class.source_file = Some(self.text()?),
                ".annotation" => class.annotations.push(self.annotation()?),
                ".field" => class.fields.push(self.field(at, &mut class.annotations)?),
                ".method" => class.methods.push(self.method(at, &class.name)?),
                word => {
                    self.scan.at = at;
                    if word == ".class" {
                        break;
                    }
                    return Err(self.scan.expected("a directive such as `.field` or `.method`"));
                }
            }
        }
        drop_repeated_members(&mut class);
        finish_class(&mut class).map_err(|message| Fault::new(start, message))?;
        Ok(class)
    }

    pub(super) fn modifiers(&mut self) -> AccessFlags {
        let mut flags = AccessFlags::empty();
        loop {
            let before = self.scan.at;
            let word = self.scan.word();
            // A member may be named like a modifier.
            let is_name = self.scan.rest().starts_with([':', '(']);
            match MODIFIERS.iter().find(|modifier| modifier.1 == word) {
                Some(modifier) if !is_name => flags |= modifier.0,
                None if !is_name && is_hidden_api_restriction(word) => {}
                _ => {
                    self.scan.at = before;
                    return flags;
                }
            }
        }
    }

    fn field(&mut self, at: usize, class_annotations: &mut Vec<Annotation>) -> Result<Field> {
        let (flags, name) = (self.modifiers(), self.name()?);
        self.scan.expect(":")?;
        let ty = self.ty()?;
        let initial = if self.scan.eat("=") { Some(self.value(1)?) } else { None };
        let annotations = self.own_annotations("field", class_annotations)?;
        let mut field = Field { name, ty, flags, initial, annotations };
        finish_field(&mut field).map_err(|message| Fault::new(at, message))?;
        Ok(field)
    }
}

/// These mark members of Android's own classes, and mean nothing elsewhere.
fn is_hidden_api_restriction(word: &str) -> bool {
    matches!(word, "whitelist" | "greylist" | "blacklist" | "core-platform-api" | "test-api")
        || word.starts_with("greylist-max-")
}
