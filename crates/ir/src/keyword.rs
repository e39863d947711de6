//! Enums and flags whose members each stand for one keyword of the text format.

/// Defines an enum with `ALL`, `keyword` and `from_keyword`, so that parser and printer share one spelling.
macro_rules! keyword_enum {
    ($(#[$meta:meta])* $name:ident { $($(#[$doc:meta])* $variant:ident = $keyword:literal,)* }) => {
        $(#[$meta])*
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
        pub enum $name {
            $($(#[$doc])* $variant,)*
        }

        impl $name {
            /// Every variant.
            pub const ALL: &[Self] = &[$(Self::$variant,)*];

            /// The spelling in the text format.
            pub fn keyword(self) -> &'static str {
                match self {
                    $(Self::$variant => $keyword,)*
                }
            }

            /// The variant with this spelling.
            #[inline]
            pub fn from_keyword(keyword: &str) -> Option<Self> {
                match keyword {
                    $($keyword => Some(Self::$variant),)*
                    _ => None,
                }
            }
        }

        impl std::fmt::Display for $name {
            fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
                f.write_str(self.keyword())
            }
        }
    };
}

/// Gives a set of flags a constant table of spellings and a function that looks one up.
macro_rules! flag_spellings {
    ($name:ident, $table:ident, $lookup:ident { $($flag:ident = $spelling:literal,)* }) => {
        impl $name {
            pub(crate) const $table: &[(Self, &str)] = &[$((Self::$flag, $spelling),)*];

            #[inline]
            pub(crate) fn $lookup(spelling: &str) -> Option<Self> {
                match spelling {
                    $($spelling => Some(Self::$flag),)*
                    _ => None,
                }
            }
        }
    };
}

pub(crate) use {flag_spellings, keyword_enum};
