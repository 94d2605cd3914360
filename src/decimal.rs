//! A number as a decimal string, for `#[serde(with = "decimal")]`, since JSON's numbers end at 2^53.

use num_bigint::BigUint;
use serde::de::Error;
use serde::{Deserialize, Deserializer, Serializer};

pub fn serialize<S: Serializer>(number: &BigUint, serializer: S) -> Result<S::Ok, S::Error> {
    serializer.collect_str(number)
}

pub fn deserialize<'de, D: Deserializer<'de>>(deserializer: D) -> Result<BigUint, D::Error> {
    String::deserialize(deserializer)?.parse().map_err(D::Error::custom)
}
