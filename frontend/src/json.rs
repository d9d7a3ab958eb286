//! Reads JSON with the browser's parser. serde_json's, with its messages, would be a tenth of the
//! client, which reads only what Unblur itself wrote.

use js_sys::{Array, JSON, Object};
use serde::de::value::{MapDeserializer, SeqDeserializer};
use serde::de::{DeserializeOwned, Deserializer, IntoDeserializer, Visitor};
use wasm_bindgen::{JsCast, JsValue};

pub fn parse<T: DeserializeOwned>(text: &str) -> Option<T> {
    T::deserialize(Value(JSON::parse(text).ok()?)).ok()
}

struct Value(JsValue);

#[derive(Debug)]
struct Mismatch;

impl std::fmt::Display for Mismatch {
    fn fmt(&self, f: &mut std::fmt::Formatter) -> std::fmt::Result {
        f.write_str("unexpected JSON")
    }
}

impl std::error::Error for Mismatch {}

impl serde::de::Error for Mismatch {
    fn custom<T>(_: T) -> Self {
        Mismatch
    }
}

impl Value {
    fn text(&self) -> Result<String, Mismatch> {
        self.0.as_string().ok_or(Mismatch)
    }

    fn items(array: &Array) -> std::vec::IntoIter<Value> {
        Vec::from_iter((0..array.length()).map(|index| Value(array.get(index)))).into_iter()
    }
}

impl IntoDeserializer<'_, Mismatch> for Value {
    type Deserializer = Value;
    fn into_deserializer(self) -> Value {
        self
    }
}

type Read<'de, V> = Result<<V as Visitor<'de>>::Value, Mismatch>;

impl<'de> Deserializer<'de> for Value {
    type Error = Mismatch;

    /// All numbers that the client reads are whole.
    fn deserialize_any<V: Visitor<'de>>(self, visitor: V) -> Read<'de, V> {
        visitor.visit_i64(self.0.as_f64().ok_or(Mismatch)? as i64)
    }

    fn deserialize_bool<V: Visitor<'de>>(self, visitor: V) -> Read<'de, V> {
        visitor.visit_bool(self.0.as_bool().ok_or(Mismatch)?)
    }

    fn deserialize_string<V: Visitor<'de>>(self, visitor: V) -> Read<'de, V> {
        visitor.visit_string(self.text()?)
    }

    fn deserialize_identifier<V: Visitor<'de>>(self, visitor: V) -> Read<'de, V> {
        visitor.visit_str(&self.text()?)
    }

    fn deserialize_option<V: Visitor<'de>>(self, visitor: V) -> Read<'de, V> {
        if self.0.is_null() { visitor.visit_none() } else { visitor.visit_some(self) }
    }

    fn deserialize_seq<V: Visitor<'de>>(self, visitor: V) -> Read<'de, V> {
        visitor.visit_seq(SeqDeserializer::new(Value::items(self.0.dyn_ref().ok_or(Mismatch)?)))
    }

    fn deserialize_tuple<V: Visitor<'de>>(self, _: usize, visitor: V) -> Read<'de, V> {
        self.deserialize_seq(visitor)
    }

    fn deserialize_struct<V: Visitor<'de>>(self, _: &str, _: &[&str], visitor: V) -> Read<'de, V> {
        let object: &Object = self.0.dyn_ref().ok_or(Mismatch)?;
        let (keys, values) =
            (Value::items(&Object::keys(object)), Value::items(&Object::values(object)));
        visitor.visit_map(MapDeserializer::new(keys.zip(values)))
    }

    fn deserialize_enum<V: Visitor<'de>>(self, _: &str, _: &[&str], visitor: V) -> Read<'de, V> {
        visitor.visit_enum(self.text()?.as_str().into_deserializer())
    }

    fn deserialize_ignored_any<V: Visitor<'de>>(self, visitor: V) -> Read<'de, V> {
        visitor.visit_unit()
    }

    serde::forward_to_deserialize_any! {
        i8 i16 i32 i64 u8 u16 u32 u64 f32 f64 char str bytes byte_buf unit unit_struct
        newtype_struct tuple_struct map
    }
}
