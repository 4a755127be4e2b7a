//! Types, member references, constants and annotations.

use std::borrow::Cow;
use std::sync::Arc;

use super::scanner::{clip, is_name_byte};
use super::{Parser, number};
use crate::limits;
use crate::model::{
    Annotation, CallSite, EncodedValue, FieldRef, HandleKind, HandleTarget, MethodHandle, MethodRef, Name, Proto, Type,
    Visibility,
};
use crate::reading::fault::{Fault, Result, bail};

impl<'a> Parser<'a> {
    /// The text of the descriptor that comes next, if one does.
    fn descriptor(&mut self) -> Option<Cow<'a, str>> {
        let (before, start) = (self.scan.at, self.scan.start());
        let rest = self.scan.rest();
        self.scan.take_while(|byte| byte == b'[');
        let is_complete = match self.scan.rest().bytes().next() {
            Some(b'L') => {
                self.scan.take_quotable(|byte| is_name_byte(byte) || byte == b'/');
                self.scan.eat_adjacent(";")
            }
            _ => ["Z", "B", "C", "S", "I", "J", "F", "D", "V"].iter().any(|letter| self.scan.eat_adjacent(letter)),
        };
        if !is_complete {
            self.scan.at = before;
            return None;
        }
        let text = &rest[..self.scan.at - start];
        Some(if text.contains('`') { text.replace('`', "").into() } else { text.into() })
    }

    pub(super) fn ty(&mut self) -> Result<Type> {
        let Some(descriptor) = self.descriptor() else {
            return Err(self.scan.expected("a type such as `I` or `Ljava/lang/String;`"));
        };
        if let Some(ty) = self.types.get(&descriptor) {
            return Ok(ty.clone());
        }
        let Some(ty) = Type::parse(&descriptor) else {
            bail!(self.scan.at - descriptor.len(), "`{}` is not a type", clip(&descriptor))
        };
        self.types.insert(descriptor, ty.clone());
        Ok(ty)
    }

    pub(super) fn name(&mut self) -> Result<Name> {
        let before = self.scan.at;
        self.scan.start();
        let name = self.scan.take_quotable(|byte| is_name_byte(byte) || matches!(byte, b'<' | b'>'));
        if name.is_empty() {
            self.scan.at = before;
            return Err(self.scan.expected("a name"));
        }
        Ok(name.into())
    }

    pub(super) fn text(&mut self) -> Result<Name> {
        Ok(String::from_utf16_lossy(&self.scan.quoted(b'"')?).into())
    }

    pub(super) fn proto(&mut self) -> Result<Proto> {
        self.scan.expect("(")?;
        let mut params = Vec::new();
        while !self.scan.eat(")") {
            let param = self.ty()?;
            if param.storage().is_none() {
                bail!(self.scan.at - 1, "a parameter cannot be void");
            }
            params.push(param);
        }
        Ok(Proto { params: params.into(), result: self.ty()? })
    }

    /// Whether a type and an arrow come next.
    fn sees_owner(&mut self) -> bool {
        let before = self.scan.at;
        let found = self.descriptor().is_some() && self.scan.eat("->");
        self.scan.at = before;
        found
    }

    /// The class and name of a member. The class being read may be left out.
    fn member(&mut self) -> Result<(Type, Name)> {
        let class = match self.class.clone() {
            Some(class) if !self.sees_owner() => class,
            _ => self.ty().and_then(|class| self.scan.expect("->").map(|()| class))?,
        };
        Ok((class, self.name()?))
    }

    pub(super) fn field_ref(&mut self) -> Result<Arc<FieldRef>> {
        let (class, name) = self.member()?;
        self.scan.expect(":")?;
        Ok(Arc::new(FieldRef { class, name, ty: self.ty()? }))
    }

    pub(super) fn method_ref(&mut self) -> Result<Arc<MethodRef>> {
        let (class, name) = self.member()?;
        Ok(Arc::new(MethodRef { class, name, proto: self.proto()? }))
    }

    pub(super) fn method_handle(&mut self) -> Result<Arc<MethodHandle>> {
        let kind = self.scan.word_as("a kind of method handle", |word| named(&HandleKind::ALL, word))?;
        self.scan.expect("@")?;
        let target = match kind.is_field_access() {
            true => HandleTarget::Field(self.field_ref()?),
            false => HandleTarget::Method(self.method_ref()?),
        };
        Ok(Arc::new(MethodHandle { kind, target }))
    }

    pub(super) fn call_site(&mut self) -> Result<Arc<CallSite>> {
        let _label = self.name()?;
        self.scan.expect("(")?;
        let name = self.text()?;
        self.scan.expect(",")?;
        let proto = self.proto()?;
        let mut arguments = Vec::new();
        while self.scan.eat(",") {
            arguments.push(self.value(1)?);
        }
        self.scan.expect(")")?;
        self.scan.expect("@")?;
        let target = HandleTarget::Method(self.method_ref()?);
        let bootstrap = MethodHandle { kind: HandleKind::InvokeStatic, target };
        Ok(Arc::new(CallSite { bootstrap, name, proto, arguments, constant: None }))
    }

    /// A number, a character, a boolean or null.
    pub(super) fn scalar(&mut self, what: &str) -> Result<EncodedValue> {
        let before = self.scan.at;
        if self.scan.peek() == Some(b'\'') {
            let at = self.scan.at;
            let [unit] = self.scan.quoted(b'\'')?[..] else { bail!(at, "a character literal holds one UTF-16 unit") };
            return Ok(EncodedValue::Char(unit));
        }
        self.scan.at = before;
        self.scan.word_as(what, |word| match word {
            "null" => Some(EncodedValue::Null),
            "true" | "false" => Some(EncodedValue::Boolean(word == "true")),
            _ => number::parse(word),
        })
    }

    pub(super) fn value(&mut self, depth: usize) -> Result<EncodedValue> {
        use EncodedValue as V;
        let at = self.scan.start();
        limits::VALUE_NESTING.check(depth).map_err(|limit| Fault::new(at, limit))?;
        if self.scan.eat_words(&[".enum"]) {
            return Ok(V::Enum(self.field_ref()?));
        }
        if self.scan.eat_words(&[".subannotation"]) {
            return Ok(V::Annotation(self.annotation_body(Visibility::Runtime, "subannotation", depth)?));
        }
        match self.scan.peek() {
            Some(b'"') => return Ok(V::String(self.scan.quoted(b'"')?.into())),
            Some(b'(') => return Ok(V::MethodType(self.proto()?)),
            Some(b'{') => return Ok(V::Array(self.array(depth)?)),
            _ => {}
        }
        // What follows the first name tells the other kinds apart.
        let after_name = self.member().ok().and_then(|_| self.scan.rest().bytes().next());
        self.scan.at = at;
        let is_type = self.descriptor().is_some() && !self.scan.rest().bytes().next().is_some_and(is_name_byte);
        self.scan.at = at;
        Ok(match after_name {
            Some(b'@') => V::MethodHandle(self.method_handle()?),
            Some(b':') => V::Field(self.field_ref()?),
            Some(b'(') => V::Method(self.method_ref()?),
            _ if is_type => V::Type(self.ty()?),
            _ => self.scalar("a value")?,
        })
    }

    fn array(&mut self, depth: usize) -> Result<Vec<EncodedValue>> {
        self.scan.expect("{")?;
        let mut values = Vec::new();
        while !self.scan.eat("}") {
            if !values.is_empty() {
                self.scan.expect(",")?;
            }
            values.push(self.value(depth + 1)?);
        }
        Ok(values)
    }

    /// What follows `.annotation`.
    pub(super) fn annotation(&mut self) -> Result<Annotation> {
        let visibility = self.scan.word_as("`build`, `runtime` or `system`", |word| named(&Visibility::ALL, word))?;
        self.annotation_body(visibility, "annotation", 0)
    }

    fn annotation_body(&mut self, visibility: Visibility, kind: &str, depth: usize) -> Result<Annotation> {
        let class = self.ty()?;
        let mut elements = Vec::new();
        while !self.scan.eat_words(&[".end", kind]) {
            if matches!(self.scan.peek(), None | Some(b'.')) {
                return Err(self.scan.expected(&format!("`.end {kind}`")));
            }
            let name = self.name()?;
            self.scan.expect("=")?;
            elements.push((name, self.value(depth + 1)?));
        }
        Ok(Annotation { visibility, class, elements })
    }

    /// The annotations after a field or a parameter. They are its own only if `.end kind` closes them; else they
    /// belong to the class or method around it.
    pub(super) fn own_annotations(&mut self, kind: &str, outer: &mut Vec<Annotation>) -> Result<Vec<Annotation>> {
        let mut annotations = Vec::new();
        while self.scan.eat_words(&[".annotation"]) {
            annotations.push(self.annotation()?);
        }
        if !self.scan.eat_words(&[".end", kind]) {
            outer.append(&mut annotations);
        }
        Ok(annotations)
    }
}

fn named<T: Copy>(names: &[(T, &str)], word: &str) -> Option<T> {
    names.iter().find(|(_, name)| *name == word).map(|&(value, _)| value)
}
