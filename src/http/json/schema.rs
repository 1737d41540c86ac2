//! Schemas that utoipa cannot derive: those of tuples, and of values that take several forms.

/// The `type` of a value that answers give in several forms. It is then left out, and generators make the field an
/// `Object` or an `Any`. For a union they make code that does not compile.
pub const ANY_TYPE: Option<&str> = None;

/// Gives a type its OpenAPI schema, written as JSON, under the name `$title`. `using` lists the types that it refers to.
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

pub(in crate::http) use schema;
