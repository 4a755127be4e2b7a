//! The inner loops of ciphers, digests and modular powers, from crates that use the processor's instructions.

use aes::cipher::consts::U16;
use aes::cipher::{
    BlockCipherDecrypt, BlockCipherEncrypt, BlockModeDecrypt, BlockModeEncrypt, InnerIvInit, IvState, KeyInit,
    StreamCipherCore,
};
use aes::{Aes128, Aes192, Aes256, Block};
use ctr::CtrCore;
use ctr::flavors::Ctr128BE;
use ghash::GHash;
use ghash::universal_hash::UniversalHash;

use crate::classes::Known;
use crate::exec::{Native, Result, Thread, natives};
use crate::memory::{Ref, Scalar};

pub(super) const NATIVES: &[Native] = natives! {
    "sun/security/provider/SHA.compress([I[BI)V" => |t: &mut Thread, state: Ref, bytes: Ref, offset: i32| {
        compress(t, sha1::block_api::compress, state, bytes, offset)
    },
    "sun/security/provider/SHA2.compress([I[BI)V" => |t: &mut Thread, state: Ref, bytes: Ref, offset: i32| {
        compress(t, sha2::block_api::compress256, state, bytes, offset)
    },
    "com/sun/crypto/provider/AesModes.slice([BI[B[BII[BI)V" => aes_slice,
    "com/sun/crypto/provider/GHASH.processBlocks([BII[J[J)V" => ghash_blocks,
    "java/math/BigInteger.montgomeryProduct([I[I[IIJ[I)V" => montgomery,
};

/// The modes that `AesModes` names. Any other is the counter mode.
const ECB_ENCRYPT: i32 = 0;
const ECB_DECRYPT: i32 = 1;
const CBC_ENCRYPT: i32 = 2;
const CBC_DECRYPT: i32 = 3;

const BLOCK_SIZE: usize = 16;

/// The JDK has checked each range, but a race on a cipher can spoil that.
fn check_range(t: &mut Thread, array: Ref, start: i32, count: usize) -> Result<u32> {
    let length = t.non_null(array).map(|array| t.space().length(array))?;
    let start = u32::try_from(start).ok().filter(|&start| u64::from(start) + count as u64 <= length.into());
    start.ok_or_else(|| t.throw_bare(Known::ArrayIndexOutOfBoundsException))
}

fn read<T: Scalar>(t: &mut Thread, array: Ref, start: i32, out: &mut [T]) -> Result<()> {
    check_range(t, array, start, out.len()).map(|start| t.space().read_elements(array, start, out))
}

fn read_vec<T: Scalar>(t: &mut Thread, array: Ref, start: i32, count: usize) -> Result<Vec<T>> {
    check_range(t, array, start, count)?;
    let mut values = vec![T::default(); count];
    read(t, array, start, &mut values).map(|()| values)
}

fn write<T: Scalar>(t: &mut Thread, array: Ref, start: i32, values: &[T]) -> Result<()> {
    check_range(t, array, start, values.len()).map(|start| t.space().write_elements(array, start, values))
}

fn compress<const WORDS: usize>(
    t: &mut Thread,
    function: fn(&mut [u32; WORDS], &[[u8; 64]]),
    state: Ref,
    bytes: Ref,
    offset: i32,
) -> Result<()> {
    let (mut words, mut block) = ([0; WORDS], [0; 64]);
    read(t, state, 0, &mut words)?;
    read(t, bytes, offset, &mut block)?;
    function(&mut words, &[block]);
    write(t, state, 0, &words)
}

#[expect(clippy::too_many_arguments, reason = "they are those of the JDK's modes")]
fn aes_slice(
    t: &mut Thread,
    key: Ref,
    mode: i32,
    state: Ref,
    input: Ref,
    from: i32,
    length: i32,
    output: Ref,
    to: i32,
) -> Result<()> {
    let key: Vec<u8> = t.non_null(key).map(|key| t.space().to_vec(key))?;
    let (mut bytes, mut carried) = (read_vec(t, input, from, length as usize)?, Block::default());
    if !state.is_null() {
        read(t, state, 0, &mut carried)?;
    }
    let run = match key.len() {
        16 => run_mode::<Aes128>,
        24 => run_mode::<Aes192>,
        _ => run_mode::<Aes256>,
    };
    run(&key, mode, &mut carried, Block::slice_as_chunks_mut(&mut bytes).0)
        .ok_or_else(|| t.throw(Known::IllegalStateException, "the cipher has no valid key"))?;
    if !state.is_null() {
        write(t, state, 0, &carried)?;
    }
    write(t, output, to, &bytes)
}

fn run_mode<C>(key: &[u8], mode: i32, carried: &mut Block, blocks: &mut [Block]) -> Option<()>
where
    C: KeyInit + BlockCipherEncrypt<BlockSize = U16> + BlockCipherDecrypt,
{
    let cipher = C::new_from_slice(key).ok()?;
    match mode {
        ECB_ENCRYPT => cipher.encrypt_blocks(blocks),
        ECB_DECRYPT => cipher.decrypt_blocks(blocks),
        CBC_ENCRYPT => {
            let mut chain = cbc::Encryptor::inner_iv_init(cipher, carried);
            chain.encrypt_blocks(blocks);
            *carried = chain.iv_state();
        }
        CBC_DECRYPT => {
            let mut chain = cbc::Decryptor::inner_iv_init(cipher, carried);
            chain.decrypt_blocks(blocks);
            *carried = chain.iv_state();
        }
        _ => {
            let mut counter = CtrCore::<_, Ctr128BE>::inner_iv_init(cipher, carried);
            counter.apply_keystream_blocks(blocks);
            *carried = counter.iv_state();
        }
    }
    Some(())
}

/// The JDK keeps the state and the key as two longs each, the high one first.
fn ghash_blocks(t: &mut Thread, input: Ref, offset: i32, count: i32, state: Ref, key: Ref) -> Result<()> {
    let mut read_wide = |array| {
        let mut halves = [0u64; 2];
        read(t, array, 0, &mut halves).map(|()| u128::from(halves[0]) << 64 | u128::from(halves[1]))
    };
    let (so_far, key) = (read_wide(state)?, read_wide(key)?);
    let mut bytes = read_vec(t, input, offset, count.max(0) as usize * BLOCK_SIZE)?;
    let Some(first) = bytes.first_chunk_mut() else { return Ok(()) };
    // A hash that starts from zero goes on from a state if that is added to its first block.
    *first = (u128::from_be_bytes(*first) ^ so_far).to_be_bytes();
    let mut hash = GHash::new(&key.to_be_bytes().into());
    hash.update_padded(&bytes);
    let sum = u128::from_be_bytes(hash.finalize().into());
    write(t, state, 0, &[(sum >> 64) as u64, sum as u64])
}

/// The JDK's numbers are 32-bit words, the highest first.
fn montgomery(t: &mut Thread, a: Ref, b: Ref, modulus: Ref, length: i32, inverse: i64, out: Ref) -> Result<()> {
    let mut limbs = |array| -> Result<Vec<u64>> {
        let words: Vec<u32> = read_vec(t, array, 0, length as usize)?;
        Ok(words.rchunks_exact(2).map(|pair| u64::from(pair[0]) << 32 | u64::from(pair[1])).collect())
    };
    let product = montgomery_product(&limbs(a)?, &limbs(b)?, &limbs(modulus)?, inverse as u64);
    let words: Vec<_> = product.iter().rev().map(|&limb| [(limb >> 32) as u32, limb as u32]).collect();
    write(t, out, 0, words.as_flattened())
}

/// `a * b / 2^(64 * limbs)` modulo `modulus`, for factors below that. Limbs go from the lowest up, and `inverse` times
/// the modulus is -1 in the lowest limb.
fn montgomery_product(a: &[u64], b: &[u64], modulus: &[u64], inverse: u64) -> Vec<u64> {
    let count = modulus.len();
    let (mut sum, mut overflow, b) = (vec![0u64; count], false, &b[..count]);
    // Each turn adds one row of the product, and the multiple of the modulus that clears the lowest limb, which it drops.
    for &factor in a {
        let (lowest, mut row_carry) = factor.carrying_mul(b[0], sum[0]);
        let multiple = lowest.wrapping_mul(inverse);
        let (_, mut modulus_carry) = multiple.carrying_mul(modulus[0], lowest);
        for index in 1..count {
            let limb;
            (limb, row_carry) = factor.carrying_mul_add(b[index], sum[index], row_carry);
            (sum[index - 1], modulus_carry) = multiple.carrying_mul_add(modulus[index], limb, modulus_carry);
        }
        (sum[count - 1], overflow) = row_carry.carrying_add(modulus_carry, overflow);
    }
    if overflow || sum.iter().rev().ge(modulus.iter().rev()) {
        let mut borrow = false;
        sum.iter_mut().zip(modulus).for_each(|(limb, &taken)| (*limb, borrow) = limb.borrowing_sub(taken, borrow));
    }
    sum
}
