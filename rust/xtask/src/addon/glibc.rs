//! Which C library a Linux binary needs.

use anyhow::{Context, Result, ensure};

/// glibc 2.28 is that of Debian 10 and RHEL 8.
pub const NEWEST_MINOR: u32 = 28;

/// Fails if `binary` asks for a newer symbol version than that. The loader matches versions by
/// name, so each is in the file as a string, such as `GLIBC_2.2.5`.
pub fn check(binary: &[u8]) -> Result<()> {
    let minor_of = |string: &[u8]| -> Option<u32> {
        let version = str::from_utf8(string.strip_prefix(b"GLIBC_2.")?).ok()?;
        version.split('.').next()?.parse().ok()
    };
    let needed = (binary.split(|&byte| byte == 0).filter_map(minor_of).max())
        .context("the library names no version of glibc")?;
    ensure!(
        needed <= NEWEST_MINOR,
        "the library needs glibc 2.{needed}, and must run on 2.{NEWEST_MINOR}"
    );
    Ok(())
}

#[cfg(test)]
mod tests {
    use super::check;

    #[test]
    fn only_old_versions_pass() {
        assert!(check(b"\0GLIBC_2.3.4\0GLIBC_2.28\0GLIBC_2.9\0").is_ok());
        assert!(check(b"\0GLIBC_2.2.5\0GLIBC_2.34\0GLIBC_2.9\0").is_err());
        assert!(check(b"\0libc.so\0").is_err());
    }
}
