//! Decodes the machine instructions of both targets.

use iced_x86::{Decoder, DecoderOptions, Formatter, IntelFormatter, Mnemonic, OpKind};
use yaxpeax_arch::{Decoder as _, U8Reader};
use yaxpeax_arm::armv8::a64::{InstDecoder, Opcode, Operand};

use super::decode::{Decoded, Flow, TARGET};

pub fn x86_64(code: &[u8], offset: u32) -> Decoded {
    let inst = Decoder::with_ip(64, &code[offset as usize..], offset.into(), DecoderOptions::NONE).decode();
    let mut formatter = IntelFormatter::new();
    let options = formatter.options_mut();
    options.set_hex_prefix("0x");
    options.set_hex_suffix("");
    options.set_uppercase_hex(false);
    options.set_small_hex_numbers_in_decimal(true);
    options.set_branch_leading_zeros(false);
    options.set_show_branch_size(false);
    options.set_space_after_operand_separator(true);
    let mut text = String::new();
    formatter.format(&inst, &mut text);
    let is_near = inst.op_count() > 0 && inst.op0_kind() == OpKind::NearBranch64;
    let flow = match inst.mnemonic() {
        Mnemonic::Call => Flow::Call,
        Mnemonic::Ud2 => Flow::Trap,
        _ if is_near => Flow::Branch,
        Mnemonic::Jmp => Flow::TableJump,
        _ => Flow::Next,
    };
    let mut target = None;
    if is_near {
        target = Some(inst.near_branch_target() as u32);
        text.replace_range(text.rfind(' ').map_or(0, |space| space + 1).., TARGET);
    } else if let Some((open, close)) = text.find('[').zip(text.find(']')).filter(|_| inst.is_ip_rel_memory_operand()) {
        target = Some(inst.ip_rel_memory_address() as u32);
        text.replace_range(open + 1..close, TARGET);
    }
    Decoded { size: inst.len().max(1) as u32, text, flow, target, part_of: None }
}

pub fn aarch64(code: &[u8], offset: u32) -> Decoded {
    let mut decoded = Decoded { size: 4, text: "udf".into(), flow: Flow::Trap, target: None, part_of: None };
    let Ok(inst) = InstDecoder::default().decode(&mut U8Reader::new(&code[offset as usize..])) else { return decoded };
    decoded.text = inst.to_string();
    for operand in inst.operands {
        if let (Operand::PCOffset(distance), Some(start)) = (operand, decoded.text.find('$')) {
            decoded.target = Some(offset.wrapping_add(distance as u32));
            decoded.text.replace_range(start.., TARGET);
        }
    }
    decoded.flow = match inst.opcode {
        Opcode::BLR | Opcode::BL => Flow::Call,
        Opcode::BR => Flow::TableJump,
        Opcode::UDF => Flow::Trap,
        Opcode::B | Opcode::Bcc(_) | Opcode::CBZ | Opcode::CBNZ | Opcode::TBZ | Opcode::TBNZ => Flow::Branch,
        _ => Flow::Next,
    };
    decoded.part_of = built_number(code, offset as usize);
    decoded
}

/// A `movz` or a `movk`.
struct WideMove {
    keeps_rest: bool,
    register: u32,
    part: u32,
    bits: u64,
}

fn wide_move(code: &[u8], offset: usize) -> Option<WideMove> {
    let word = u32::from_le_bytes(*code.get(offset..)?.first_chunk()?);
    let (keeps_rest, part) = (word >> 29 & 1 == 1, word >> 21 & 3);
    let bits = u64::from(word >> 5 & 0xffff) << (16 * part);
    (word & 0x5f80_0000 == 0x5280_0000).then_some(WideMove { keeps_rest, register: word & 31, part, bits })
}

fn built_number(code: &[u8], offset: usize) -> Option<(u64, u32)> {
    let this = wide_move(code, offset)?;
    let of_same = |offset: usize| wide_move(code, offset).filter(|other| other.register == this.register);
    let mut start = offset;
    while of_same(start)?.keeps_rest {
        start = start.checked_sub(4)?;
    }
    let rest = (start + 4..).step_by(4).map_while(of_same).take_while(|next| next.keeps_rest);
    Some((rest.fold(of_same(start)?.bits, |number, next| number | next.bits), this.part))
}
