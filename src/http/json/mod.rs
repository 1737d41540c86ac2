//! JSON in and out, in one pass each and with no tree in between.
//!
//! A request is declared once with [`request!`] and an answer with [`answer!`]. Each gives the struct, its
//! reader or writer, and its OpenAPI schema, so the three cannot drift apart.

mod complaint;
mod read;
mod values;
mod write;

pub use complaint::{Complaint, unknown_name};
pub use read::{FromJson, List, Object, Reader, Unread, parse};
pub use values::{Name, whole};
pub use write::{IfAny, ToJson, response, write_list, write_member};

/// Declares a JSON object that clients send. A field is required unless it is an `Option`.
macro_rules! request {
    ($(#[$attribute:meta])* pub struct $name:ident { $($(#[$about:meta])* $field:ident: $type:ty,)* }) => {
        #[derive(utoipa::ToSchema)]
        $(#[$attribute])*
        #[serde(deny_unknown_fields)]
        pub struct $name {
            $($(#[$about])* pub $field: $type,)*
        }

        impl $crate::http::json::FromJson for $name {
            const EXPECTED: &str = "an object";

            fn object<'de, A: serde::de::MapAccess<'de>>(
                mut object: $crate::http::json::Object<'_, A>,
            ) -> Result<Self, A::Error> {
                $(let mut $field = None;)*
                while let Some(name) = object.next_name()? {
                    match &*name {
                        $(stringify!($field) => object.field(&name, &mut $field)?,)*
                        _ => return Err(object.unknown(&name, &[$(stringify!($field),)*])),
                    }
                }
                Ok(Self { $($field: object.finish(stringify!($field), $field)?,)* })
            }
        }
    };
}

/// Declares a JSON object that the server sends. `None` is written as `null`; see [`IfAny`] to leave a field out.
macro_rules! answer {
    (
        $(#[$attribute:meta])*
        pub struct $name:ident$(<$life:lifetime>)? { $($(#[$about:meta])* $field:ident: $type:ty,)* }
    ) => {
        #[derive(utoipa::ToSchema)]
        $(#[$attribute])*
        pub struct $name$(<$life>)? {
            $($(#[$about])* pub $field: $type,)*
        }

        $crate::http::json::members!($name$(<$life>)?: $($field),*);
    };
}

/// Writes a struct as the object of these fields, the first of which is never left out.
macro_rules! members {
    ($name:ident$(<$life:lifetime>)?: $first:ident $(, $field:ident)*) => {
        impl$(<$life>)? $crate::http::json::ToJson for $name$(<$life>)? {
            fn write(&self, out: &mut Vec<u8>) {
                $crate::http::json::write_member(out, concat!("{\"", stringify!($first), "\":"), &self.$first);
                $($crate::http::json::write_member(out, concat!(",\"", stringify!($field), "\":"), &self.$field);)*
                out.push(b'}');
            }
        }
    };
}

/// Gives a type that is not a plain object its OpenAPI schema, written as JSON, under the name `$title`.
macro_rules! schema {
    ($type:ty as $title:literal $(using $($used:ty),+)?: $($schema:tt)+) => {
        impl utoipa::PartialSchema for $type {
            fn schema() -> utoipa::openapi::RefOr<utoipa::openapi::Schema> {
                serde_json::from_value(serde_json::json!($($schema)+)).expect("a valid schema")
            }
        }

        impl utoipa::ToSchema for $type {
            fn name() -> std::borrow::Cow<'static, str> {
                $title.into()
            }

            $(fn schemas(schemas: &mut Vec<(String, utoipa::openapi::RefOr<utoipa::openapi::Schema>)>) {
                $(schemas.push((<$used>::name().into(), <$used as utoipa::PartialSchema>::schema()));
                <$used as utoipa::ToSchema>::schemas(schemas);)+
            })?
        }
    };
}

pub(super) use {answer, members, request, schema};
