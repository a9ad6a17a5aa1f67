//! Lets small Rust types stand in SQL columns, on either database.

/// A wrapper around an `i64` that reads and writes as a `BIGINT`, or around another integer with its SQL type.
macro_rules! integer_column {
    ($(#[$doc:meta])* $name:ident) => {
        integer_column!($(#[$doc])* $name: i64 as BigInt);
    };
    ($(#[$doc:meta])* $name:ident: $integer:ident as $sql_type:ident) => {
        $(#[$doc])*
        #[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, serde::Serialize, serde::Deserialize)]
        #[derive(diesel::expression::AsExpression, diesel::deserialize::FromSqlRow)]
        #[diesel(sql_type = diesel::sql_types::$sql_type)]
        pub struct $name(pub $integer);

        const _: () = {
            use diesel::{backend::Backend, deserialize, serialize, sql_types::$sql_type};

            impl<DB: Backend> serialize::ToSql<$sql_type, DB> for $name where $integer: serialize::ToSql<$sql_type, DB> {
                fn to_sql<'b>(&'b self, out: &mut serialize::Output<'b, '_, DB>) -> serialize::Result {
                    self.0.to_sql(out)
                }
            }

            impl<DB: Backend> deserialize::FromSql<$sql_type, DB> for $name where $integer: deserialize::FromSql<$sql_type, DB> {
                fn from_sql(value: DB::RawValue<'_>) -> deserialize::Result<Self> {
                    $integer::from_sql(value).map(Self)
                }
            }

            impl From<$name> for i64 {
                fn from(value: $name) -> Self {
                    value.0.into()
                }
            }
        };
    };
}

/// An enum that reads and writes as a `SMALLINT`. The numbers are stored, so they never change.
macro_rules! enum_column {
    ($(#[$doc:meta])* $name:ident { $($(#[$variant_doc:meta])* $variant:ident = $number:literal),+ $(,)? }) => {
        $(#[$doc])*
        #[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, serde::Serialize, serde::Deserialize)]
        #[derive(diesel::expression::AsExpression, diesel::deserialize::FromSqlRow)]
        #[diesel(sql_type = diesel::sql_types::SmallInt)]
        #[serde(rename_all = "snake_case")]
        pub enum $name { $($(#[$variant_doc])* $variant = $number),+ }

        const _: () = {
            use diesel::{backend::Backend, deserialize, serialize, sql_types::SmallInt};

            impl<DB: Backend> serialize::ToSql<SmallInt, DB> for $name where i16: serialize::ToSql<SmallInt, DB> {
                fn to_sql<'b>(&'b self, out: &mut serialize::Output<'b, '_, DB>) -> serialize::Result {
                    let number: &'static i16 = match self { $(Self::$variant => &$number),+ };
                    number.to_sql(out)
                }
            }

            impl<DB: Backend> deserialize::FromSql<SmallInt, DB> for $name where i16: deserialize::FromSql<SmallInt, DB> {
                fn from_sql(value: DB::RawValue<'_>) -> deserialize::Result<Self> {
                    match i16::from_sql(value)? {
                        $($number => Ok(Self::$variant),)+
                        other => Err(format!("{other} is no {}", stringify!($name)).into()),
                    }
                }
            }
        };
    };
}

pub(crate) use {enum_column, integer_column};
