//! Bounds-checked reading of DEX's primitive encodings.

use crate::reading::fault::{Fault, Result, bail};

pub(super) struct Cursor<'a> {
    bytes: &'a [u8],
    pub at: usize,
}

impl<'a> Cursor<'a> {
    pub fn new(bytes: &'a [u8], at: usize) -> Self {
        Self { bytes, at }
    }

    pub fn take(&mut self, length: usize) -> Result<&'a [u8]> {
        let taken = self.bytes.get(self.at..).and_then(|rest| rest.get(..length));
        let taken = taken.ok_or_else(|| Fault::new(self.at, "the data runs past the end of the file"))?;
        self.at += length;
        Ok(taken)
    }

    /// A little-endian number of up to 16 bytes.
    pub fn number(&mut self, length: usize) -> Result<u128> {
        Ok(self.take(length)?.iter().rev().fold(0, |number, &byte| number << 8 | u128::from(byte)))
    }

    pub fn u8(&mut self) -> Result<u8> {
        Ok(self.take(1)?[0])
    }

    pub fn u16(&mut self) -> Result<u16> {
        Ok(self.number(2)? as u16)
    }

    pub fn u32(&mut self) -> Result<u32> {
        Ok(self.number(4)? as u32)
    }

    /// A LEB128 number, and how many of its bits were written.
    fn leb(&mut self) -> Result<(u32, u32)> {
        let mut number = 0;
        for shift in [0, 7, 14, 21, 28] {
            let byte = self.u8()?;
            number |= u32::from(byte & 0x7f) << shift;
            if byte < 0x80 {
                return Ok((number, (shift + 7).min(32)));
            }
        }
        bail!(self.at - 5, "a LEB128 number is longer than five bytes")
    }

    pub fn uleb(&mut self) -> Result<u32> {
        Ok(self.leb()?.0)
    }

    pub fn sleb(&mut self) -> Result<i32> {
        let (number, bits) = self.leb()?;
        Ok((number as i32) << (32 - bits) >> (32 - bits))
    }

    /// An index that is stored plus one, so that zero means none.
    pub fn optional_index(&mut self) -> Result<Option<u32>> {
        Ok(self.uleb()?.checked_sub(1))
    }

    /// The bytes up to the next zero.
    pub fn terminated(&mut self) -> Result<&'a [u8]> {
        let rest = self.bytes.get(self.at..).unwrap_or_default();
        let text = std::ffi::CStr::from_bytes_until_nul(rest);
        self.take(text.map_or(usize::MAX, |text| text.count_bytes()))
    }
}
