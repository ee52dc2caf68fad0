//! How much it takes to change something. Two of the cheapest changes cost more than one ordinary change, so that
//! fewer lines win unless the one line is structural.

pub const REUSE: u32 = 120;
/// It keeps the wait for what the value comes from, which a repeated value does not.
pub const NARROW: u32 = 112;
pub const ALIAS: u32 = 122;
pub const BUILD: u32 = 124;
pub const DEPENDS_ON: u32 = 134;
pub const SEPARATE: u32 = 138;
/// It waits for something that permits, as is usual.
pub const USUAL_DEPENDS_ON: u32 = 140;
pub const SPLIT: u32 = 145;
/// Its author wrote a comment on why it is there, or picked out one instance.
pub const EXPLAINED_DEPENDS_ON: u32 = 155;
pub const DROP_LABEL: u32 = 160;
/// Its type is known to need it.
pub const KNOWN_DEPENDS_ON: u32 = 165;
/// The value is kept, but an order that may have mattered is not.
pub const UNORDERED: u32 = 168;
pub const WHOLE_MODULE: u32 = 172;
pub const BACK_REFERENCE: u32 = 175;
pub const MENTION: u32 = 185;
/// A provider that is configured from what it manages is wrong at that end.
pub const PROVIDER_SETTING: u32 = 190;
pub const ORDINARY: u32 = 200;
pub const LINK: u32 = 225;
pub const STRUCTURAL: u32 = 450;
/// Added to a loss on an old line, where a new one closed the loop.
pub const OLD_LINE: u32 = 300;
/// A wait that is only a guess may not be there at all, but any real change comes before that hope.
pub const GUESS: u32 = 100_000;
