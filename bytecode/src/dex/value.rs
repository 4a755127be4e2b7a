//! Encoded values and annotations.

use super::cursor::Cursor;
use super::{Dex, File};
use crate::limits;
use crate::model::{Annotation, EncodedValue, Proto, Visibility};
use crate::reading::fault::{Fault, Result, bail};

impl Dex {
    pub(super) fn array(&self, cursor: &mut Cursor<'_>, depth: usize) -> Result<Vec<EncodedValue>> {
        self.list(cursor.uleb()?, cursor, |cursor| self.value(cursor, depth + 1))
    }

    /// The annotations at `offset`. A damaged one, or a damaged list, is an error only for whoever asks for it.
    pub(super) fn annotation_set(&self, offset: u32) -> Vec<Annotation> {
        let items =
            self.offsets(offset).map(|items| items.into_iter().map(|item| self.annotation_item(item)).collect());
        items.unwrap_or_else(|fault| vec![Annotation::damaged(Visibility::Runtime, &fault.message)])
    }

    /// The annotations of each of a method's parameters.
    pub(super) fn annotation_sets(&self, offset: u32) -> Vec<Vec<Annotation>> {
        let sets = self.offsets(offset).map(|sets| sets.into_iter().map(|set| self.annotation_set(set)).collect());
        sets.unwrap_or_else(|fault| vec![vec![Annotation::damaged(Visibility::Runtime, &fault.message)]])
    }

    /// A count, and then as many offsets. An `offset` of zero stands for none.
    fn offsets(&self, offset: u32) -> Result<Vec<u32>> {
        let mut list = self.cursor(offset);
        let count = if offset == 0 { 0 } else { list.u32()? };
        let (words, _) = list.take(4 * count as usize)?.as_chunks();
        self.file.spend(File::NODE * words.len(), list.at)?;
        Ok(words.iter().copied().map(u32::from_le_bytes).collect())
    }

    fn annotation_item(&self, offset: u32) -> Annotation {
        let mut item = self.cursor(offset);
        let Some(&(visibility, _)) = item.u8().ok().and_then(|number| Visibility::ALL.get(usize::from(number))) else {
            return Annotation::damaged(Visibility::Runtime, "an annotation has no known visibility");
        };
        self.annotation(&mut item, visibility, 0)
            .unwrap_or_else(|fault| Annotation::damaged(visibility, &fault.message))
    }

    fn annotation(&self, cursor: &mut Cursor<'_>, visibility: Visibility, depth: usize) -> Result<Annotation> {
        let at = cursor.at;
        let class = self.ty(cursor.uleb()?, at)?;
        let element = |cursor: &mut Cursor<'_>| Ok((self.name(cursor.uleb()?, at)?, self.value(cursor, depth + 1)?));
        Ok(Annotation { visibility, class, elements: self.list(cursor.uleb()?, cursor, element)? })
    }

    fn value(&self, cursor: &mut Cursor<'_>, depth: usize) -> Result<EncodedValue> {
        use EncodedValue as V;
        let at = cursor.at;
        limits::VALUE_NESTING.check(depth).map_err(|limit| Fault::new(at, limit))?;
        let tag = cursor.u8()?;
        let (kind, size) = (tag & 0x1f, usize::from(tag >> 5) + 1);
        let largest_size = match kind {
            0x1c => return Ok(V::Array(self.array(cursor, depth)?)),
            0x1d => return Ok(V::Annotation(self.annotation(cursor, Visibility::Runtime, depth)?)),
            0x1e => return Ok(V::Null),
            0x1f => return Ok(V::Boolean(size > 1)),
            0x00 => 1,
            0x02 | 0x03 => 2,
            0x06 | 0x11 => 8,
            _ => 4,
        };
        if size > largest_size {
            bail!(at, "a value of kind {kind:#x} cannot take {size} bytes");
        }
        let unsigned = cursor.number(size)? as u64;
        // Floating-point numbers leave out their low bytes, and integers their high ones.
        let high = unsigned << (64 - 8 * size);
        let (signed, index) = (high as i64 >> (64 - 8 * size), unsigned as u32);
        Ok(match kind {
            0x00 => V::Byte(signed as i8),
            0x02 => V::Short(signed as i16),
            0x03 => V::Char(unsigned as u16),
            0x04 => V::Int(signed as i32),
            0x06 => V::Long(signed),
            0x10 => V::Float(f32::from_bits((high >> 32) as u32)),
            0x11 => V::Double(f64::from_bits(high)),
            0x15 => V::MethodType(Proto::clone(&*self.proto(index, at)?)),
            0x16 => V::MethodHandle(self.method_handle(index, at)?),
            0x17 => V::String(self.string(index, at)?),
            0x18 => V::Type(self.ty(index, at)?),
            0x19 => V::Field(self.field(index, at)?),
            0x1a => V::Method(self.method(index, at)?),
            0x1b => V::Enum(self.field(index, at)?),
            _ => bail!(at, "{kind:#x} is not a kind of value"),
        })
    }
}
