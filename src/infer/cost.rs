//! Improbability as an integer, so that every platform makes the same guess.

use super::weights::Weights;

/// Minus the natural logarithm of a probability, in hundredths.
pub type Cost = i32;

/// The cost of something that Terraform's rules do not allow.
pub const IMPLAUSIBLE: Cost = 1500;

/// The cost of one choice among `count`, to within a hundredth.
pub fn ln(count: u32) -> Cost {
    let count = count.max(1);
    let whole = count.ilog2();
    let fraction = (count << (31 - whole) >> 21) & 1023;
    let bulge = (fraction * (1024 - fraction) * 355) >> 20;
    (((whole * 1024 + fraction + bulge) * 4436) >> 16) as Cost
}

pub fn percent(share: Cost, of: Cost) -> Cost {
    share * of / 100
}

/// The likelihood of a choice whose best rival costs `margin` more.
pub fn confidence(weights: &Weights, margin: Cost) -> f32 {
    let even = weights.likelihood_without_margin as f32 / 100.0;
    let share = even + (1.0 - even) * margin as f32 / (margin.abs() + weights.margin_of_half_doubt.max(1)) as f32;
    (share.clamp(0.05, 0.97) * 100.0).round() / 100.0
}

/// How many candidates each of `count` nodes can weigh, for the whole to stay quick.
pub fn window(count: usize) -> usize {
    (500_000 / count.max(1)).max(4)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn ln_is_close_to_the_real_logarithm() {
        for count in (1..2000).chain([65_536, 1_000_003, u32::MAX]) {
            assert!((f64::from(ln(count)) - f64::from(count).ln() * 100.0).abs() < 2.0, "{count}");
        }
    }
}
