//! What surrounds the contents: a magic number and two versions before them, and a checksum after.

use super::formats;
use crate::SIMULATION_VERSION;
use crate::error::{Error, Result};
use crate::state::require;

const MAGIC: [u8; 8] = *b"SKERRYSN";

/// What an envelope that is whole holds. Both of its versions are known to this release.
pub(super) struct Opened<'a> {
    pub format: u32,
    pub simulation_version: u32,
    pub contents: &'a [u8],
}

pub(super) fn seal(simulation_version: u32, contents: impl FnOnce(&mut Vec<u8>)) -> Vec<u8> {
    let mut bytes = [&MAGIC[..], &formats::NEWEST.to_le_bytes(), &simulation_version.to_le_bytes()].concat();
    contents(&mut bytes);
    bytes.extend(crc32(&bytes).to_le_bytes());
    bytes
}

pub(super) fn open(bytes: &[u8]) -> Result<Opened<'_>> {
    require(bytes.iter().zip(MAGIC).all(|(&byte, magic)| byte == magic), "it does not begin as a snapshot does")?;
    let parts = bytes.split_first_chunk::<16>().and_then(|(header, rest)| Some((header, rest.split_last_chunk()?)));
    let Some((header, (contents, checksum))) = parts else {
        return Err(Error::BadSnapshot("it is cut short".into()));
    };
    let [format, simulation_version] = [2, 3].map(|word| u32::from_le_bytes(header.as_chunks().0[word]));
    // A later format may have another checksum.
    check_version("format", format, formats::NEWEST)?;
    let is_whole = crc32(&bytes[..bytes.len() - 4]) == u32::from_le_bytes(*checksum);
    require(is_whole, "the checksum is wrong, so it is damaged or cut short")?;
    check_version("simulation version", simulation_version, SIMULATION_VERSION)?;
    Ok(Opened { format, simulation_version, contents })
}

fn check_version(name: &str, version: u32, newest: u32) -> Result<()> {
    if (1..=newest).contains(&version) {
        return Ok(());
    }
    Err(Error::BadSnapshot(format!("its {name} is {version}, and the newest that this release knows is {newest}")))
}

/// The CRC-32 of zip and PNG.
fn crc32(bytes: &[u8]) -> u32 {
    const TABLE: [u32; 256] = {
        let mut table = [0; 256];
        let mut byte = 0;
        while byte < 256 {
            let mut remainder = byte as u32;
            let mut bit = 0;
            while bit < 8 {
                remainder = (remainder >> 1) ^ ((remainder & 1) * 0xedb8_8320);
                bit += 1;
            }
            table[byte] = remainder;
            byte += 1;
        }
        table
    };
    !bytes.iter().fold(!0, |crc: u32, &byte| TABLE[usize::from(crc as u8 ^ byte)] ^ (crc >> 8))
}
