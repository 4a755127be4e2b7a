use super::open;
use crate::error::{Place, ReadError};
use crate::model::{Class, EncodedValue, Insn};
use crate::smali;

/// `rare-syntax.smali`, assembled by smali for API level 28.
const RARE_SYNTAX: &[u8] = include_bytes!("../../../tests/data/rare-syntax.dex");
const FROM_D8: &[u8] = include_bytes!("../../../tests/programs/optimizer/Branches.d8.dex");

fn read_all(bytes: Vec<u8>) -> Result<Vec<Class>, ReadError> {
    let classes: Vec<_> = open("a.dex", bytes)?.iter().map(|(_, class)| class.read()).collect::<Result<_, _>>()?;
    let sources = classes.iter().flat_map(|class| &class.methods).flat_map(|method| &method.code);
    sources.map(|source| source.load()).collect::<Result<Vec<_>, _>>()?;
    Ok(classes)
}

fn patched(bytes: &[u8], at: usize, patch: &[u8]) -> Vec<u8> {
    let mut bytes = bytes.to_vec();
    bytes[at..at + patch.len()].copy_from_slice(patch);
    bytes
}

#[test]
fn dex_and_smali_give_the_same_class() {
    let text = smali::read("K.smali", include_bytes!("../../../tests/data/rare-syntax.smali")).unwrap();
    assert_eq!(smali::print_class(&read_all(RARE_SYNTAX.to_vec()).unwrap()[0]), smali::print_class(&text[0]));
}

#[test]
fn a_container_lists_the_classes_of_each_header() {
    // Two new headers over the same data. The first covers it all, so the second follows it.
    let size = FROM_D8.len().next_multiple_of(4);
    let mut header = patched(&FROM_D8[..0x78], 4, b"041");
    header[0x70..0x74].copy_from_slice(&(size as u32 + 0x78).to_le_bytes());
    let mut bytes = patched(FROM_D8, 0, &header[..0x74]);
    bytes.resize(size, 0);
    bytes.extend(patched(&header, 32, &0x78u32.to_le_bytes()));
    assert_eq!(open("a.dex", bytes).unwrap().len(), 2 * open("a.dex", FROM_D8.to_vec()).unwrap().len());
}

#[test]
fn a_bad_header_is_refused_with_its_offset() {
    let cases = [
        (patched(FROM_D8, 4, b"099"), 4, "version 099 is not supported"),
        (FROM_D8[..1000].to_vec(), 32, "but there are 1000"),
        (patched(FROM_D8, 56, &[0xff; 4]), 56, "the string table runs past the end"),
    ];
    for (bytes, offset, message) in cases {
        let error = read_all(bytes).err().unwrap();
        assert!(error.place == Place::Offset(offset) && error.message.contains(message), "{error}");
    }
}

#[test]
fn damage_to_any_byte_is_survived() {
    for (original, value) in [(RARE_SYNTAX, 0xff), (RARE_SYNTAX, 0x1c), (FROM_D8, 0x80)] {
        let refused = (0..original.len()).filter(|&at| read_all(patched(original, at, &[value])).is_err()).count();
        assert!(refused > original.len() / 4);
    }
}

/// A file whose first class has these bytes as its static values.
fn with_static_values(values: &[u8]) -> Vec<u8> {
    let word = |at: usize| u32::from_le_bytes(RARE_SYNTAX[at..at + 4].try_into().unwrap()) as usize;
    let first_class = word(100);
    [&patched(RARE_SYNTAX, first_class + 28, &(RARE_SYNTAX.len() as u32).to_le_bytes()), values].concat()
}

#[test]
fn nesting_is_limited() {
    let arrays = [vec![1], [0x1c, 1].repeat(100_000)].concat();
    assert!(read_all(with_static_values(&arrays)).err().unwrap().message.contains("limit on the nesting"));
}

#[test]
fn what_shared_data_unfolds_to_is_limited() {
    // A thousand classes name one list of ten thousand interfaces.
    let (list, count) = (FROM_D8.len() as u32, 10_000u32);
    let mut bytes = [FROM_D8, &count.to_le_bytes(), &vec![0; 2 * count as usize]].concat();
    let table = [1000, bytes.len() as u32].map(u32::to_le_bytes);
    let definition = [0, 0, 0, list, 0, 0, 0, 0].map(u32::to_le_bytes);
    bytes.extend(definition.as_flattened().repeat(1000));
    let classes = open("a.dex", patched(&bytes, 96, table.as_flattened())).unwrap();
    let mut errors = classes.iter().filter_map(|(_, class)| class.read().err());
    assert!(errors.any(|error| error.message.contains("limit on the expansion")));
}

/// `tests/data/odd.smali` assembled, with bytes patched to what no assembler writes.
fn odd(original: &[u8], patch: &[u8]) -> Class {
    const ODD: &[u8] = include_bytes!("../../../tests/data/odd.dex");
    let at = ODD.windows(original.len()).position(|bytes| bytes == original).unwrap();
    read_all(patched(ODD, at, patch)).unwrap().remove(0)
}

#[test]
fn a_static_field_that_is_listed_twice_gets_the_last_value() {
    // The class data: two static fields and two direct methods. The second field's index then stays that of the first.
    let class = odd(&[2, 0, 2, 0, 0, 8, 1, 8], &[2, 0, 2, 0, 0, 8, 0, 8]);
    let fields: Vec<_> = class.fields.iter().map(|field| (&*field.name, field.initial.clone())).collect();
    assert_eq!(fields, [("a", Some(EncodedValue::Int(2)))]);
}

#[test]
fn of_a_method_that_is_listed_twice_the_first_counts() {
    // The second method is native, with the flags 0x108.
    let class = odd(&[1, 0x88, 2, 0], &[0, 0x88, 2, 0]);
    assert!(matches!(&class.methods[..], [only] if &*only.name == "f" && only.code.is_some()));
}

#[test]
fn unused_array_data_may_have_any_width() {
    // The payload has three elements of two bytes.
    for (width, count) in [(0, 0xff), (3, 2), (6, 1)] {
        let class = odd(&[0, 3, 2, 0, 3, 0, 0, 0], &[0, 3, width, 0, count, 0, 0, 0]);
        assert_eq!(class.methods[0].code.as_ref().unwrap().load().unwrap().insns[0], Insn::ReturnVoid);
    }
}

#[test]
fn a_damaged_annotation_leaves_the_class_readable() {
    // The element's value is the int 0x55. No kind of value has the number 5.
    let class = odd(&[0x04, 0x55], &[0x05, 0x55]);
    assert!(matches!(&class.annotations[0].elements[0].1, EncodedValue::Damaged(cause) if cause.contains("0x5")));
}
