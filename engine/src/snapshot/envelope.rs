//! What surrounds the contents: a magic number and two versions before them, and a CRC-32 after.

use crate::SIMULATION_VERSION;
use crate::error::{Error, Result};
use crate::state::require;

const MAGIC: [u8; 8] = *b"SKERRYSN";
/// The format that is written.
const FORMAT: u32 = 3;

/// What an envelope that is whole holds. Both of its versions are known to this release.
pub(super) struct Opened<'a> {
    pub format: u32,
    pub simulation_version: u32,
    pub contents: &'a [u8],
}

pub(super) fn seal(simulation_version: u32, contents: impl FnOnce(&mut Vec<u8>)) -> Vec<u8> {
    let mut bytes = [&MAGIC[..], &FORMAT.to_le_bytes(), &simulation_version.to_le_bytes()].concat();
    contents(&mut bytes);
    bytes.extend(crc32fast::hash(&bytes).to_le_bytes());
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
    check_version("format", format, FORMAT)?;
    let is_whole = crc32fast::hash(&bytes[..bytes.len() - 4]) == u32::from_le_bytes(*checksum);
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
