//! Modified UTF-8, the encoding of strings in DEX and in class files.

/// Each UTF-16 unit is encoded by itself, so a lone surrogate survives.
pub(crate) fn decode_mutf8(mut bytes: &[u8]) -> Option<Vec<u16>> {
    let mut units = Vec::with_capacity(bytes.len());
    let low = |byte: u8| u16::from(byte & 0x3f);
    loop {
        let (unit, length) = match *bytes {
            [] => return Some(units),
            [a @ 0..0x80, ..] => (a.into(), 1),
            [a @ 0xc0..0xe0, b @ 0x80..0xc0, ..] => (low(a) << 6 | low(b), 2),
            [a @ 0xe0..0xf0, b @ 0x80..0xc0, c @ 0x80..0xc0, ..] => (u16::from(a) << 12 | low(b) << 6 | low(c), 3),
            _ => return None,
        };
        units.push(unit);
        bytes = &bytes[length..];
    }
}

#[cfg(test)]
mod tests {
    use super::decode_mutf8;

    #[test]
    fn modified_utf8_keeps_zeros_and_lone_surrogates() {
        assert_eq!(decode_mutf8(b"a\xc0\x80\xed\xa0\x80\xc3\xa9"), Some(vec![0x61, 0, 0xd800, 0xe9]));
        assert_eq!(decode_mutf8(b"\xf0\x9f\x98\x80"), None);
        assert_eq!(decode_mutf8(b"\xe2\x82"), None);
    }
}
