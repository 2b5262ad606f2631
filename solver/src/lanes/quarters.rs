//! Transposes on x86, whose wide registers shuffle cheaply only within each group of four lanes. Each such group is
//! therefore transposed by itself.

use super::wide::Vector;
use fearless_simd::prelude::*;

/// Whether [`transpose`] serves this vector. It is a constant, so that no lane's code is compiled for both layouts.
pub const fn applies<S: Simd, V: Vector<S>>() -> bool {
    cfg!(target_arch = "x86_64") && V::LEN >= 8
}

/// Transposes each group of four lanes of four rows.
#[inline(always)]
#[cfg_attr(not(target_arch = "x86_64"), allow(unused_variables))]
pub fn transpose<S: Simd, V: Vector<S>>(simd: S, rows: [V; 4]) -> [V; 4] {
    #[cfg(target_arch = "x86_64")]
    if const { V::LEN == 8 } {
        if let fearless_simd::Level::Avx2(token) = simd.level() {
            return avx2::transpose(token, rows);
        }
    } else if let fearless_simd::Level::Avx512(token) = simd.level() {
        return avx512::transpose(token, rows);
    }
    by_element(simd, rows)
}

/// For a vector that is wider than its level's registers, as only tests use.
fn by_element<S: Simd, V: Vector<S>>(simd: S, rows: [V; 4]) -> [V; 4] {
    std::array::from_fn(|row| V::from_fn(simd, |lane| rows[lane % 4][lane / 4 * 4 + row]))
}

macro_rules! level {
    ($module:ident: $token:ident, $vector:ident, $raw:ident, $low:ident, $high:ident, $shuffle:ident) => {
        #[cfg(target_arch = "x86_64")]
        mod $module {
            use super::Vector;
            use fearless_simd::{prelude::*, $token, $vector};
            use std::arch::x86_64::{$high, $low, $raw, $shuffle};

            #[inline(always)]
            pub fn transpose<S: Simd, V: Vector<S>>(token: $token, [a, b, c, d]: [V; 4]) -> [V; 4] {
                let simd = a.token();
                let [a, b, c, d] = shuffle(token, [raw(token, a), raw(token, b), raw(token, c), raw(token, d)]);
                [typed(simd, token, a), typed(simd, token, b), typed(simd, token, c), typed(simd, token, d)]
            }

            #[inline(always)]
            fn raw<S: Simd, V: Vector<S>>(token: $token, row: V) -> $raw {
                $vector::from_slice(token, row.as_slice()).into()
            }

            #[inline(always)]
            fn typed<S: Simd, V: Vector<S>>(simd: S, token: $token, row: $raw) -> V {
                V::from_slice(simd, $vector::simd_from(token, row).as_slice())
            }

            fearless_simd::kernel!(
                #[inline(always)]
                fn shuffle(_token: $token, rows: [$raw; 4]) -> [$raw; 4] {
                    let low = [$low(rows[0], rows[1]), $low(rows[2], rows[3])];
                    let high = [$high(rows[0], rows[1]), $high(rows[2], rows[3])];
                    [
                        $shuffle::<0x44>(low[0], low[1]),
                        $shuffle::<0xee>(low[0], low[1]),
                        $shuffle::<0x44>(high[0], high[1]),
                        $shuffle::<0xee>(high[0], high[1]),
                    ]
                }
            );
        }
    };
}

level!(avx2: Avx2, f32x8, __m256, _mm256_unpacklo_ps, _mm256_unpackhi_ps, _mm256_shuffle_ps);
level!(avx512: Avx512, f32x16, __m512, _mm512_unpacklo_ps, _mm512_unpackhi_ps, _mm512_shuffle_ps);
