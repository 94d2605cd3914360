mod samples;

use super::*;

fn try_read(text: impl AsRef<[u8]>) -> Result<Pattern> {
    parse(text.as_ref(), &ReadOptions::default())
}
