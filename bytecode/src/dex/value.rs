//! Encoded values and annotations.

use super::Dex;
use super::cursor::Cursor;
use crate::fault::{Fault, Result, bail};
use crate::{Annotation, EncodedValue, Proto, Visibility, limits};

impl Dex {
    pub(super) fn array(&self, cursor: &mut Cursor<'_>, depth: usize) -> Result<Vec<EncodedValue>> {
        self.list(cursor.uleb()?, cursor, |cursor| self.value(cursor, depth + 1))
    }

    pub(super) fn annotation_set(&self, offset: u32) -> Result<Vec<Annotation>> {
        let mut set = self.cursor(offset);
        let count = if offset == 0 { 0 } else { set.u32()? };
        self.list(count, &mut set, |set| {
            let mut item = self.cursor(set.u32()?);
            let number = item.u8()?;
            let Some(&(visibility, _)) = Visibility::ALL.get(usize::from(number)) else {
                bail!(item.at - 1, "{number} is not the visibility of an annotation")
            };
            self.annotation(&mut item, visibility, 0)
        })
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
