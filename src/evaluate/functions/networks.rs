//! Functions of address ranges.

use core::net::{IpAddr, Ipv4Addr, Ipv6Addr};

use super::{Answer, Refusal, string, valid, whole};
use crate::evaluate::Value;

#[derive(Clone, Copy)]
struct Network {
    first: u128,
    /// The bits after the prefix.
    free: u32,
    /// 32 or 128.
    bits: u32,
}

pub fn call(name: &str, arguments: &[Value]) -> Answer {
    let network = || Network::parse(&string(valid(arguments.first())?)?);
    Ok(match (name, arguments) {
        ("cidrsubnet", [_, more, number]) => {
            let (outer, number) = (network()?, valid(number.to_index())? as u128);
            let inner = outer.narrowed(more)?;
            valid((number >> (outer.free - inner.free) == 0).then_some(()))?;
            Network { first: outer.first | number << inner.free, ..inner }.spelled()
        }
        ("cidrsubnets", [_, sizes @ ..]) => {
            let (outer, mut offset, mut made) = (network()?, 0u128, Vec::new());
            for more in sizes {
                let inner = outer.narrowed(more)?;
                let start = offset.next_multiple_of(1 << inner.free);
                valid((start >> outer.free == 0).then_some(()))?;
                made.push(Network { first: outer.first | start, ..inner }.spelled());
                offset = start + (1 << inner.free);
            }
            Value::list(made)
        }
        ("cidrhost", [_, number]) => {
            let (network, number) = (network()?, i128::from(whole(number)?));
            let offset = if number < 0 { number + (1 << network.free) } else { number };
            valid((offset >> network.free == 0).then_some(()))?;
            network.address(network.first | offset as u128).to_string().into()
        }
        ("cidrnetmask", [_]) => {
            let network = valid(Some(network()?).filter(|network| network.bits == 32))?;
            network.address(u128::MAX << network.free).to_string().into()
        }
        _ => return Err(Refusal::Unknown),
    })
}

impl Network {
    fn parse(text: &str) -> Answer<Network> {
        let (address, prefix) = valid(text.split_once('/'))?;
        // Terraform takes leading zeros, which Rust does not.
        let (address, bits) = match address.parse().map_err(|_| Refusal::Unknown)? {
            IpAddr::V4(address) => (u128::from(address.to_bits()), 32u32),
            IpAddr::V6(address) => (address.to_bits(), 128),
        };
        let free = valid(prefix.parse().ok().and_then(|prefix| bits.checked_sub(prefix)))?;
        if free > 126 { Err(Refusal::Unknown) } else { Ok(Network { first: address >> free << free, free, bits }) }
    }

    fn narrowed(self, more: &Value) -> Answer<Network> {
        let more = valid(u32::try_from(whole(more)?).ok())?;
        Ok(Network { free: valid(self.free.checked_sub(more))?, ..self })
    }

    fn address(self, bits: u128) -> IpAddr {
        if self.bits == 32 { Ipv4Addr::from_bits(bits as u32).into() } else { Ipv6Addr::from_bits(bits).into() }
    }

    fn spelled(self) -> Value {
        format!("{}/{}", self.address(self.first), self.bits - self.free).into()
    }
}
